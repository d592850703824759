package x86_test

import (
	"testing"

	"github.com/tdgo/tdgo/internal/test/tblgentest"
)

func TestVetIsClean(t *testing.T) { tblgentest.Vet(t, "x86") }

func TestPatternsAgreeWithLLVM(t *testing.T) { tblgentest.ComparePatterns(t, "x86") }
