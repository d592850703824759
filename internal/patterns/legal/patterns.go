package legal

import (
	"slices"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
)

func (d *deriver) addPatterns() {
	skipped := map[*model.Pattern]bool{}
	for _, s := range d.tree.Skipped {
		skipped[s.Pattern] = true
	}
	// A pattern whose result leaves out a value of its source applies only where that has no use.
	for _, row := range d.tree.Rows {
		if slices.ContainsFunc(row.Demands, func(d tree.Demand) bool { return d.Test != nil && d.Test.Kind == tree.ResultUnused }) {
			skipped[row.Step.(*tree.Rule).Pattern] = true //nolint:forcetypeassert // A hook has no such demand.
		}
	}
	promotions := d.readPromotions()
	for _, p := range d.tree.Target.Patterns {
		if skipped[p] || p.Source.RepeatsName() {
			continue
		}
		if mode, ok := d.inMode(p.Mode, p.NotModes); ok {
			d.addSource(slices.Concat(d.when(p.Predicates), mode), p.Source, promotions)
		}
	}
	for _, p := range promotions {
		if !p.isUsed {
			d.unused = append(d.unused, p.Record)
		}
	}
}

func (d *deriver) addSource(g guard, n *model.Node, promotions []*promotion) {
	if n.Complex != nil && isAny(n) {
		for _, root := range n.Complex.RootNodes {
			forms := slices.DeleteFunc(slices.Clone(d.forms[d.tree.NodeKind(root).Generic]), func(f legalize.Form) bool {
				return f.From != runtime.NoType || f.Type != runtime.NoType && f.Type != resultType(n, 0)
			})
			d.add(g, legalize.Fact{Kind: legalize.Selected}, forms...)
		}
	}
	if n.Kind != model.SDNodeOp || n.Intrinsic != nil {
		return
	}
	kind := d.tree.NodeKind(n.SDNode)
	for _, p := range promotions {
		if p.wide == kind {
			d.addPromotion(g, p, n)
		}
	}
	switch op := kind.Generic; {
	case d.forms[op] == nil:
	case op == runtime.Store && len(n.Types) > 0: // An indexed store matches nothing.
	case isAccess(op):
		d.addAccess(g, op, n)
	case op == runtime.ConstantFP && len(n.Predicates) == 1:
		d.addFloatTest(g, n)
	case len(n.Predicates) > 0:
	case op == runtime.AtomicFence:
		d.addFence(g, n)
	case op == runtime.Select || op == runtime.BrCond:
		d.addConditional(g, op, n)
	case op == runtime.FPToSIntSat || op == runtime.FPToUIntSat:
		for _, f := range d.formsOf(op, n) {
			fact := legalize.Fact{Kind: legalize.Selected}
			if t := resultType(n, 0); t != f.Type {
				fact = legalize.Fact{Kind: legalize.Widened, With: t, Wide: op}
			}
			d.add(g, fact, f)
		}
	default:
		d.add(g, legalize.Fact{Kind: legalize.Selected, With: sideType(op, n)}, d.formsOf(op, n)...)
	}
}

func resultType(n *model.Node, i int) runtime.MVT {
	if i >= len(n.Types) {
		return runtime.NoType
	}
	return scalarOf(n.Types[i])
}

// isAny reports whether n matches every value of its type.
func isAny(n *model.Node) bool {
	if len(n.Predicates) > 0 {
		return false
	}
	switch n.Kind {
	case model.ComplexLeaf, model.ComplexOp:
		return n.Complex.Is("Total") && areAny(n.Children)
	case model.SDNodeOp:
		// Nothing else can be where these are.
		return slices.Contains([]string{"ISD::BasicBlock", "ISD::CONDCODE", "ISD::VALUETYPE"}, n.SDNode.Opcode)
	}
	return n.IsWildcard()
}

func areAny(nodes []*model.Node) bool {
	return !slices.ContainsFunc(nodes, func(n *model.Node) bool { return !isAny(n) })
}

// sideType returns the type of the count or boolean of an operation, or NoType if it has neither.
func sideType(op runtime.Opcode, n *model.Node) runtime.MVT {
	var t runtime.MVT
	switch {
	case isShift(op):
		t = resultType(n.Children[1], 0)
	case runtime.SAddO <= op && op <= runtime.UMulO:
		t = resultType(n, 1)
	case op == runtime.SetCC:
		t = resultType(n, 0)
	case op == runtime.Select || op == runtime.BrCond:
		t = resultType(n.Children[0], 0)
	default:
		return runtime.NoType
	}
	return max(t, runtime.Other) // Which no count or boolean has.
}

// formsOf returns the forms of op that n matches whatever their operands. It does not look at n's predicates.
func (d *deriver) formsOf(op runtime.Opcode, n *model.Node) (forms []legalize.Form) {
	for _, f := range d.forms[op] {
		t, operands := resultType(n, 0), legalize.OperandTypes(f, runtime.NoType)
		fits := f.Type == runtime.NoType || op == runtime.SetCC || f.Type == t || saturates(op) && f.Type < t
		for i, child := range n.Children {
			switch {
			case i >= len(operands):
				fits = fits && matchesDetail(child, f)
			case isShift(op) && i == 1:
				fits = fits && isAny(child)
			default:
				fits = fits && isAny(child) && resultType(child, 0) == operands[i]
			}
		}
		if fits {
			forms = append(forms, f)
		}
	}
	return forms
}

func saturates(op runtime.Opcode) bool { return op == runtime.FPToSIntSat || op == runtime.FPToUIntSat }

// matchesDetail reports whether n matches the operand that follows the values of a form.
func matchesDetail(n *model.Node, f legalize.Form) bool {
	switch {
	case n.Kind == model.CondCodeLeaf:
		cc, ok := runtime.LookupCondCode(n.CondCode.Name)
		return ok && f.Op == runtime.SetCC && cc == f.Cond
	case n.Kind == model.TypeLeaf && n.Name == "":
		named := f.From
		if saturates(f.Op) {
			named = f.Type
		}
		return len(n.Type) == 1 && scalarOf(n.Type[0].Value) == named
	}
	return isAny(n)
}

// addConditional handles select and brcond, whose patterns may take in a comparison.
func (d *deriver) addConditional(g guard, op runtime.Opcode, n *model.Node) {
	user, condition := legalize.Form{Op: op, Type: resultType(n, 0)}, n.Children[0]
	fact := legalize.Fact{Kind: legalize.Selected, With: sideType(op, n)}
	switch {
	case !areAny(n.Children[1:]) || op == runtime.Select && user.Type == runtime.NoType:
	case isAny(condition):
		d.add(g, fact, user)
	case condition.Kind == model.SDNodeOp && d.tree.NodeKind(condition.SDNode).Generic == runtime.SetCC && len(condition.Predicates) == 0:
		fact.Kind, fact.Under = legalize.SelectedUnder, user
		d.add(g, fact, d.formsOf(runtime.SetCC, condition)...)
	}
}

func (d *deriver) addFloatTest(g guard, n *model.Node) {
	call := n.Predicates[0]
	if test := d.tree.Predicate(call.NodePredicate); test != nil && call.Uses == model.AnyUses && !call.UsesOperands {
		if forms := d.formsOf(runtime.ConstantFP, n); len(forms) > 0 {
			d.add(g, legalize.Fact{Kind: legalize.Tested, Method: method(&d.Tests, test)}, forms...)
		}
	}
}

// addFence knows the numbers that runtime.DAG.Fence gives to a fence's operands.
func (d *deriver) addFence(g guard, n *model.Node) {
	const acquire, allThreads = 4, 1
	matches := func(child *model.Node, value int64) bool {
		isImmediate := child.Kind == model.SDNodeOp && child.SDNode.Opcode == "ISD::TargetConstant" && len(child.Predicates) == 0
		return isAny(child) || isImmediate || child.Kind == model.IntLeaf && child.Int == value
	}
	var covered legalize.Orderings
	for order := runtime.Acquire; order <= runtime.SequentiallyConsistent; order++ {
		if matches(n.Children[0], acquire+int64(order-runtime.Acquire)) && matches(n.Children[1], allThreads) {
			covered |= 1 << order
		}
	}
	d.add(g, legalize.Fact{Kind: legalize.Selected, Lacks: everyOrdering &^ covered}, d.forms[runtime.AtomicFence]...)
}
