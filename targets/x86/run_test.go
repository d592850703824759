package x86_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/targets/x86"
)

var randomBlocks = flag.Int("blocks", 30, "how many random blocks to run")

func TestPromisedOperations(t *testing.T) {
	onHost(t, func(t *testing.T, s *x86.Selector) {
		m := systemV(s)
		m.Run(t, m.Operations(s.Promised()))
		m.RunTrap(t)
	})
}

func TestCorpus(t *testing.T) {
	onHost(t, func(t *testing.T, s *x86.Selector) {
		systemV(s).Run(t, slices.DeleteFunc(exectest.Corpus(), func(f *exectest.Function) bool {
			return !s.Subtarget.HasFMA && strings.Contains(f.Name, "fma")
		}))
	})
}

func TestRandomBlocks(t *testing.T) {
	onHost(t, func(t *testing.T, s *x86.Selector) {
		m := systemV(s)
		m.Run(t, m.Random(*randomBlocks, 40, slices.Concat(integers, floats)...))
	})
}

func TestTangledBlocks(t *testing.T) {
	onHost(t, func(t *testing.T, s *x86.Selector) {
		m := systemV(s)
		m.Run(t, m.Tangled(*randomBlocks, 16, slices.Concat(integers, floats)...))
	})
}

func TestNoLongerThanLLC(t *testing.T) {
	systemV(selector(t, v3)).CompareWithLLC(t, "x86_64", "-mcpu="+v3)
}
