package tree

import (
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// callComplex adds the call of a ComplexPattern, and the checks on what it yields.
func (l *lowering) callComplex(n *model.Node) {
	at := l.placeOf[n]
	l.stage += 2
	if twin := l.twinOf(n); twin != nil {
		// Each call makes its own nodes, so it is the inputs that must be equal.
		l.requireTrue(Test{Kind: SameValue, Place: at, Other: l.placeOf[twin]}, noCheck)
		l.placeOf[n] = l.placeOf[twin]
		return
	}
	l.called = append(l.called, n)
	guard := noCheck
	if n.Complex.Properties.Has(model.SDNPHasChain) {
		guard = l.requireTrue(Test{Kind: HasChain, Place: at}, noCheck)
		l.fold(at)
		l.hasChain = true
	}
	call := l.requireTrue(Test{Kind: Complex, Place: at, Func: l.use(l.complexFunc(n.Complex))}, guard)
	for i := range n.Complex.NumOperands {
		l.output(n, i)
	}
	next := 0
	for _, child := range n.Children {
		if next+child.Width() > n.Complex.NumOperands && child.Complex == nil || next >= n.Complex.NumOperands {
			l.refuse(child.Pos, "%s yields only %d operands", n.Spelling, n.Complex.NumOperands)
			return
		}
		l.matchOutput(child, l.output(n, next), call)
		if next++; child.Kind == model.OperandLeaf {
			next += child.Width() - 1
		}
	}
}

// twinOf returns an earlier use of n's ComplexPattern that names all its outputs as n does.
// A hook that sees its user has no twin, since it may answer differently for each.
func (l *lowering) twinOf(n *model.Node) *model.Node {
	if n.Complex.Properties.Has(model.SDNPWantParent) {
		return nil
	}
	for _, earlier := range l.called {
		if earlier.Complex == n.Complex && len(n.Children) > 0 &&
			slices.EqualFunc(earlier.Children, n.Children, func(a, b *model.Node) bool {
				return a.Name != "" && a.String() == b.String()
			}) {
			return earlier
		}
	}
	return nil
}

func (l *lowering) output(call *model.Node, i int) *Place {
	return intern(l.places, Place{Parent: l.placeOf[call], Index: i, Hook: l.complexFunc(call.Complex)})
}

// matchOutput checks what a hook yields. Hooks give operands in their final
// form, so a bare class or an imm only names one; but every predicate counts.
func (l *lowering) matchOutput(n *model.Node, at *Place, call checkIndex) {
	isImmediate := n.Kind == model.SDNodeOp && strings.HasSuffix(n.SDNode.Opcode, "Constant")
	isName := n.Kind == model.ClassLeaf || n.Kind == model.OperandLeaf || n.Kind == model.AnyLeaf ||
		n.Kind == model.TypeLeaf || n.Kind == model.SDNodeOp && len(n.Children) == 0
	if !isImmediate && (!isName || len(n.Predicates) > 0) {
		l.match(n, at, call, known{})
		return
	}
	l.placeOf[n] = at
	if n.Name != "" {
		l.bind(n, at, call)
		// A symbol has no value yet to compute with.
		if isImmediate && transforms(l.pattern.Result, n.Name) {
			l.requireTrue(Test{Kind: IsConstant, Place: at}, call)
		}
	}
	l.matchPredicates(n, at, call)
}

// transforms reports whether a result gives what a name stands for to a transform.
func transforms(result *model.Node, name string) bool {
	for n := range result.All() {
		if n.Kind == model.TransformOp && n.Children[0].Name == name {
			return true
		}
	}
	return false
}
