package translate

import (
	"slices"

	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// A dispatch is a br_table on a local at the very top of a loop. That is how
// compilers, Go's among them, spell goto:
//
//	loop block block ... local.get $pc br_table 0 1 ... end ... end ...
//	    i32.const 1 local.set $pc br $loop
//
// Such a branch goes straight to where the table would send it. That saves the
// indirect jump, and keeps every local from being live around the whole loop.
type dispatch struct {
	local uint32
	edges []codegen.Edge // the default is last
}

// dispatchingLoop returns the loop whose dispatch the current br_table is, or nil.
func (t *Translator) dispatchingLoop(index operand) *frame {
	const openerSize = 2 // an opcode and a type
	if index.local == 0 || t.body.OpAt(t.lastOffset) != module.LocalGet {
		return nil
	}
	next := t.lastOffset
	for i := len(t.frames) - 1; i > 0; i-- {
		f := &t.frames[i]
		if f.offset+openerSize != next || len(f.Params) > 0 || f.op != module.Block && f.op != module.Loop {
			return nil
		}
		if f.op == module.Loop {
			return f
		}
		next = f.offset
	}
	return nil
}

// tryFirstCase spares a function that starts at its top the indirect jump.
func (t *Translator) tryFirstCase(index operand, edges []codegen.Edge) {
	if !slices.ContainsFunc(edges[:len(edges)-1], func(e codegen.Edge) bool { return e.Block != edges[0].Block }) {
		return // There is no such jump.
	}
	others := t.b.NewBlock()
	t.b.BranchWith(t.b.SetCC(runtime.SetNE, t.value(index), t.b.Constant(i32, 0)), codegen.Edge{Block: others}, edges[0])
	t.continueIn(others)
}

// shortcut returns the block that d would go to from here, if that is known.
func (t *Translator) shortcut(d *dispatch) codegen.Block {
	if d == nil {
		return noBlock
	}
	l := &t.locals[d.local]
	if l.stretch != t.stretch || !l.held.isConstant() {
		return noBlock
	}
	return d.edges[min(l.held.most, uint64(len(d.edges)-1))].Block
}
