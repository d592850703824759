package ir_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/irtext"
)

func TestVerify(t *testing.T) {
	text, err := os.ReadFile("../../testdata/text/every_form.fn")
	if err != nil {
		t.Fatal(err)
	}
	type F = *ir.Function
	first := func(f F, op runtime.Opcode) *ir.Instr {
		for i := range f.Instrs {
			if f.Instrs[i].Op == op {
				return &f.Instrs[i]
			}
		}
		panic(op)
	}
	for want, damage := range map[string]func(F){
		"has not been built":         func(f F) { *f = ir.Function{} },
		"span is out of place":       func(f F) { f.Blocks[1].End = 1000 },
		"parameters are not first":   func(f F) { first(f, runtime.FMA).Op = ir.Param },
		"terminator is not last":     func(f F) { first(f, runtime.FMA).Op = runtime.Trap },
		"list is out of range":       func(f F) { first(f, runtime.Call).Imm = 9 },
		"edge is out of range":       func(f F) { f.Edges[0].To = 9 },
		"predecessors are wrong":     func(f F) { f.Incoming[0]++ },
		"dominator is wrong":         func(f F) { f.Blocks[2].Dominator = 1 },
		"loop is wrong":              func(f F) { f.Blocks[2].LoopDepth = 1 },
		"parameters differ":          func(f F) { f.Signature.Params[0] = runtime.I8 },
		"parameter is malformed":     func(f F) { f.Instrs[2].Imm = 0 },
		"result is apart":            func(f F) { first(f, runtime.SMulO).Op = runtime.Mul },
		"result is missing":          func(f F) { first(f, ir.Result).Type = runtime.I8 },
		"three floats":               func(f F) { first(f, runtime.FMA).Args[1] = 1 },
		"cannot have this operation": func(f F) { first(f, runtime.FMA).Op = runtime.Undef },
		"does not dominate":          func(f F) { first(f, runtime.SMulO).Args[0] = f.Blocks[0].End - 4 },
		"case has no edge":           func(f F) { f.Cases[0] = 9 },
		"results differ":             func(f F) { f.Signature.Results[0] = runtime.I8 },
		"edges do not suit":          func(f F) { *first(f, runtime.BrCond) = ir.Instr{Op: runtime.Br} },
		"arguments of an edge":       func(f F) { f.Lists[len(f.Lists)-1] = 1 },
	} {
		functions, err := irtext.Parse("f", text, &runtime.Description{Nodes: []runtime.NodeInfo{{Name: "minus"}}})
		if err != nil {
			t.Fatal(err)
		}
		f := functions[1]
		if err := ir.Verify(f); err != nil {
			t.Fatal(err)
		}
		damage(f)
		if err := ir.Verify(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
