package iseltest_test

import (
	"fmt"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/iseltest"
)

// printingT prints what a test would report.
type printingT struct{ testing.TB }

func (printingT) Helper()             {}
func (printingT) Logf(string, ...any) {}
func (printingT) Error(args ...any)   { fmt.Println(args...) }

// A generated test fills in the tables, and calls Test. Here the description
// gives two instructions the same byte.
func ExampleEncodings_Test() {
	rules := &impl.Rules{
		Description: &runtime.Description{Instructions: []runtime.InstrInfo{{Name: "HALT"}, {Name: "WAIT"}}},
		Signatures:  []impl.Signature{{}},
		SignatureOf: []uint32{0, 0},
	}
	encodings := iseltest.Encodings{
		Encoder: &impl.Encoder{Rules: rules, Layouts: []impl.Layout{{Size: 1}}, Encodings: []impl.Encoding{{Bits: 0x76}, {Bits: 0x76}}},
		Printer: &impl.Printer{Rules: rules, Tails: []impl.Tail{{}}, Spellings: []impl.Spelling{{Head: "halt"}, {Head: "wait"}}},
		Catalog: &impl.Catalog{},
		Hooks:   func(impl.Choice) (impl.EncodeHooks, impl.PrintHooks) { return nil, nil },
		Places:  []string{"toy.td:7", "toy.td:8"},
	}
	encodings.Test(printingT{})
	// Output:
	// HALT has the bytes of WAIT, and no SharedEncoding allows it
	// (HALT)	76	halt
	// (WAIT)	76	wait
	// features: none
	// blame: toy.td:8: WAIT, or toy.td:7: HALT
}
