package riscv_test

import (
	"testing"

	"github.com/tdgo/tdgo/internal/test/tblgentest"
)

func TestPatternsAgreeWithLLVM(t *testing.T) { tblgentest.ComparePatterns(t, "riscv") }

func TestVetFindsNothing(t *testing.T) { tblgentest.Vet(t, "riscv") }
