package tree

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
)

// matchPredicates adds the built-in checks of n's fragments, and notes their code for later.
func (l *lowering) matchPredicates(n *model.Node, at *Place, shape checkIndex) {
	for _, call := range n.Predicates {
		switch call.Uses {
		case model.NoUse:
			l.requireTrue(Test{Kind: HasUses, Place: at}, shape)
		case model.OneUse:
			l.requireTrue(Test{Kind: HasUses, Place: at, Arg: 1}, shape)
		case model.AnyUses:
		}
		if call.Memory != nil {
			l.matchMemory(n, call.Memory, at, shape)
		}
	}
	if len(n.Predicates) > 0 {
		l.coded = append(l.coded, n)
	}
}

func hasCode(n *model.Node) bool {
	return slices.ContainsFunc(n.Predicates, func(call model.PredicateCall) bool { return call.Code != nil || call.Immediate != nil })
}

// matchMemory has no check for Unindexed, since a DAG has no indexed access.
func (l *lowering) matchMemory(n *model.Node, m *model.MemoryAccess, at *Place, shape checkIndex) {
	if m.Extension != model.EveryExtension {
		ext := map[model.Extension]runtime.Extension{
			model.NonExtLoad:  runtime.NoExt,
			model.AnyExtLoad:  runtime.AnyExt,
			model.SignExtLoad: runtime.SignExt,
			model.ZeroExtLoad: runtime.ZeroExt,
		}[m.Extension]
		l.require(Test{Kind: Extension, Place: at}, Outcome{Int: int64(ext)}, shape)
	}
	if m.Truncation != model.EveryTruncation {
		if n.Kind != model.SDNodeOp || len(n.Children) == 0 || !n.SDNode.Properties.Has(model.SDNPHasChain) {
			l.refuse(n.Pos, "%s is not a store, so it cannot be tested for truncation", n.Spelling)
		}
		l.require(Test{Kind: Truncates, Place: at}, outcomeOf(m.Truncation == model.TruncStore), shape)
	}
	l.noteTypes(m.Type, m.ScalarType)
	if m.Type != nil {
		l.require(Test{Kind: MemoryType, Place: at}, Outcome{Type: m.Type}, shape)
	}
	if m.ScalarType != nil {
		l.require(Test{Kind: MemoryScalar, Place: at}, Outcome{Type: m.ScalarType}, shape)
	}
	if len(m.AddressSpaces) > 0 {
		l.requireTrue(Test{Kind: InAddressSpace, Place: at, Detail: &Detail{AddressSpaces: m.AddressSpaces}}, shape)
	}
	if m.MinAlignment > 1 {
		l.requireTrue(Test{Kind: IsAligned, Place: at, Arg: int64(m.MinAlignment)}, shape)
	}
	if m.Orderings != 0 {
		l.requireTrue(Test{Kind: HasOrdering, Place: at, Arg: OrderingMask(m.Orderings)}, shape)
	}
}

// OrderingMask returns a set that has bit i if runtime.Ordering i is allowed. A DAG has no Unordered.
func OrderingMask(allowed model.Orderings) (mask int64) {
	for i, o := range [...]model.Orderings{
		runtime.NotAtomic:              model.NotAtomic,
		runtime.Monotonic:              model.Monotonic,
		runtime.Acquire:                model.Acquire,
		runtime.Release:                model.Release,
		runtime.AcquireRelease:         model.AcquireRelease,
		runtime.SequentiallyConsistent: model.SequentiallyConsistent,
	} {
		if allowed&o != 0 {
			mask |= 1 << i
		}
	}
	return mask
}

// callPredicates adds, in a new stage, the code of the predicates met so far:
// operands before their users, and a node's innermost fragment first.
func (l *lowering) callPredicates() {
	l.stage += 2
	after := noCheck
	for i := len(l.coded) - 1; i >= 0; i-- {
		n := l.coded[i]
		for _, call := range n.Predicates {
			if f := l.predicateFunc(call.NodePredicate); f != nil {
				after = l.requireTrue(l.predicateTest(n, call, l.use(f)), after)
			}
		}
	}
	l.coded = l.coded[:0]
}

func (l *lowering) predicateTest(n *model.Node, call model.PredicateCall, f *Func) Test {
	test := Test{Kind: Predicate, Place: l.placeOf[n], Func: f}
	if test.Place.Hook != nil && call.Immediate != nil && !call.IsAPFloat {
		test.Kind = OutputPredicate
	}
	if f.UsesOperands {
		test.Detail = new(Detail)
		for _, operand := range call.Operands {
			at := l.placeOf[operand]
			if at == nil {
				l.refuse(n.Pos, "%s looks at an operand that a ComplexPattern has yet to yield", f.Name)
			}
			test.Detail.Operands = append(test.Detail.Operands, at)
		}
	}
	return test
}
