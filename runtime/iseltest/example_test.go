package iseltest_test

import (
	"fmt"
	"testing"

	"github.com/tdgo/tdgo/runtime/iseltest"
	"github.com/tdgo/tdgo/targets/riscv"
)

// tdgo writes a function that fills in a Suite, and tests like this one that call it.
func Example() {
	suite := &iseltest.Suite[*riscv.Selector]{
		New: func() *riscv.Selector { return new(riscv.Selector) },
		// Patterns, Meanings and Methods are generated.
	}
	test := testing.InternalTest{Name: "TestSelectorPatterns", F: func(t *testing.T) { suite.Test(t) }}
	fmt.Println(test.Name, "tests", suite.New().Description().Name)
	// Output: TestSelectorPatterns tests RISCV
}
