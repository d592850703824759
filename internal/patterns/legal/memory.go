package legal

import (
	"slices"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
)

const everyOrdering legalize.Orderings = 1<<(runtime.SequentiallyConsistent+1) - 1

func isAccess(op runtime.Opcode) bool { return runtime.Load <= op && op <= runtime.AtomicLoadUMax }

// accessesOf returns the forms of a memory access whose value has the type t.
func accessesOf(op runtime.Opcode, t runtime.MVT) (forms []legalize.Form) {
	for _, inMemory := range scalars() {
		switch f := (legalize.Form{Op: op, Type: t, From: inMemory}); {
		case isInteger(inMemory) != isInteger(t) || inMemory > t || inMemory == runtime.I1:
			// An i1 in memory is left to the legalizer, which keeps its byte 0 or 1.
		case inMemory == t || op != runtime.Load && op != runtime.AtomicLoad:
			forms = append(forms, f)
		default:
			for f.Ext = runtime.AnyExt; f.Ext == runtime.AnyExt || isInteger(t) && f.Ext <= runtime.ZeroExt; f.Ext++ {
				forms = append(forms, f)
			}
		}
	}
	return forms
}

func (d *deriver) addAccess(g guard, op runtime.Opcode, n *model.Node) {
	t, address := resultType(n, 0), 0
	if op == runtime.Store || op == runtime.AtomicStore {
		value := d.tree.OperandIndex(n, 0) - 1
		t, address = resultType(n.Children[value], 0), 1-value
	}
	for i, child := range n.Children {
		if isAddress := i == address && child.Complex != nil && len(child.Predicates) == 0; !isAddress && !isAny(child) {
			return
		}
	}
	forms, covered := accessesOf(op, t), everyOrdering
	for _, call := range n.Predicates {
		m := call.Memory
		if m == nil || call.Code != nil || call.Uses != model.AnyUses || len(m.AddressSpaces) > 0 || m.MinAlignment > 1 {
			return
		}
		forms = slices.DeleteFunc(forms, func(f legalize.Form) bool { return !allows(m, f) })
		if m.Orderings != 0 {
			covered &= legalize.Orderings(tree.OrderingMask(m.Orderings))
		}
	}
	d.add(g, legalize.Fact{Kind: legalize.Selected, Lacks: everyOrdering &^ covered}, forms...)
}

func allows(m *model.MemoryAccess, f legalize.Form) bool {
	extension := [...]model.Extension{
		runtime.NoExt: model.NonExtLoad, runtime.AnyExt: model.AnyExtLoad,
		runtime.SignExt: model.SignExtLoad, runtime.ZeroExt: model.ZeroExtLoad,
	}[f.Ext]
	return (m.Extension == model.EveryExtension || m.Extension == extension) &&
		(m.Truncation == model.EveryTruncation || m.Truncation == model.TruncStore == (f.From != f.Type)) &&
		(m.Type == nil || scalarOf(m.Type) == f.From) && (m.ScalarType == nil || scalarOf(m.ScalarType) == f.From)
}
