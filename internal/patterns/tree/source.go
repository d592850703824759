package tree

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// A lowering turns one pattern into checks and a Rule.
type lowering struct {
	*builder
	pattern *model.Pattern
	rule    *Rule

	checks    []check
	stage     stage
	rootKinds []*NodeKind // if set, checks[0] tests the root's opcode, once for each

	placeOf   map[*model.Node]*Place
	named     map[string]*model.Node
	coded     []*model.Node // with predicates still to be called
	complexes []*model.Node // still to be called
	called    []*model.Node
	hasChain  bool
	clashes   bool // two checks demand different outcomes of one test

	used, missing    []*Func
	modes            []*Mode
	needsPointerType bool
	reason           tdfront.Diagnostic // why the pattern cannot be selected, if it has a message
}

func (b *builder) newLowering(p *model.Pattern) *lowering {
	return &lowering{
		builder: b, pattern: p, rule: &Rule{Pattern: p},
		placeOf: map[*model.Node]*Place{}, named: map[string]*model.Node{},
	}
}

// lower orders checks in stages, so that code sees only nodes whose shape has
// matched: shapes and conditions, then predicates, then each ComplexPattern.
func (b *builder) lower(p *model.Pattern) *lowering {
	l := b.newLowering(p)
	l.matchRoot(p.Source)
	l.requireConditions(p.Predicates)
	l.requireModes(p)
	for l.callPredicates(); len(l.complexes) > 0; l.callPredicates() {
		next := l.complexes[0]
		l.complexes = l.complexes[1:]
		l.callComplex(next)
	}
	if l.reason.Message == "" {
		l.planResult()
	}
	return l
}

func (l *lowering) refuse(pos tdfront.Pos, format string, args ...any) {
	if l.reason.Message == "" {
		l.reason = tdfront.Errorf(pos, format, args...)
	}
}

func (l *lowering) use(f *Func) *Func {
	l.used = append(l.used, f)
	if f.IsMissing() && !slices.Contains(l.missing, f) {
		l.missing = append(l.missing, f)
	}
	return f
}

// require adds a check that may be made only once the check at index after has passed.
func (l *lowering) require(t Test, outcome Outcome, after checkIndex) checkIndex {
	c := check{test: intern(l.tests, t), outcome: outcome, after: after, stage: l.stage}
	for i, earlier := range l.checks {
		if earlier.test == c.test {
			l.clashes = l.clashes || earlier.outcome != outcome
			return checkIndex(i)
		}
	}
	l.checks = append(l.checks, c)
	return checkIndex(len(l.checks) - 1)
}

func (l *lowering) requireTrue(t Test, after checkIndex) checkIndex {
	return l.require(t, outcomeOf(true), after)
}

func (l *lowering) requireConditions(predicates []*model.Predicate) {
	for _, p := range predicates {
		if p.Cond != nil {
			l.requireTrue(Test{Kind: Holds, Func: l.use(l.conditionFunc(p))}, noCheck)
		}
	}
}

func (l *lowering) matchRoot(n *model.Node) {
	switch n.Kind {
	case model.SDNodeOp:
	case model.IntLeaf:
		l.rootKinds = []*NodeKind{l.genericKind("ISD::Constant")}
	case model.AllOnesLeaf, model.AllZerosLeaf:
		l.rootKinds = l.vectorBuilders()
	case model.ComplexOp, model.ComplexLeaf:
		for _, node := range n.Complex.RootNodes {
			if kind := l.kinds[node.Opcode]; !slices.Contains(l.rootKinds, kind) {
				l.rootKinds = append(l.rootKinds, kind)
			}
		}
	default:
		l.refuse(n.Pos, "the source is only %s, which says nothing of the node to select", n.Spelling)
	}
	guard := noCheck
	if len(l.rootKinds) > 0 {
		guard = l.require(Test{Kind: Opcode, Place: l.root}, Outcome{}, noCheck)
	}
	l.match(n, l.root, guard, known{})
	if n.Complex != nil {
		// The hook may accept any node, but the result replaces only so many values.
		l.require(Test{Kind: NumResults, Place: l.root}, Outcome{Int: int64(len(n.Types))}, guard)
	}
}

func (l *lowering) vectorBuilders() []*NodeKind {
	kinds := []*NodeKind{l.kinds["ISD::BUILD_VECTOR"], l.kinds["ISD::SPLAT_VECTOR"]}
	return slices.DeleteFunc(kinds, func(k *NodeKind) bool { return k == nil })
}

// known is what the DAG's own checks, and those above, ensure about a place.
type known struct {
	typ      *model.ValueType
	maskOf   runtime.Opcode // And or Or, if a constant here is its mask
	leafKind bool           // if a condition code or a type belongs here, then one is here
}

// match adds the checks of n's shape, at a place that exists once guard has passed.
func (l *lowering) match(n *model.Node, at *Place, guard checkIndex, k known) {
	l.placeOf[n] = at
	if n.Name != "" && !l.bind(n, at, guard) {
		return
	}
	shape := guard
	switch n.Kind {
	case model.SDNodeOp:
		shape = l.matchOperator(n, at, guard)
	case model.ComplexOp, model.ComplexLeaf:
		l.complexes = append(l.complexes, n)
	case model.IntLeaf:
		if at != l.root {
			shape = l.requireTrue(Test{Kind: IsConstant, Place: at}, guard)
		}
		if k.maskOf != runtime.NoOpcode && n.Name == "" {
			l.requireMask(Test{Kind: HasMask, Place: at.Parent, Op: k.maskOf, Arg: literal(n)}, shape)
		} else {
			l.require(Test{Kind: Integer, Place: at}, Outcome{Int: literal(n)}, shape)
		}
	case model.CondCodeLeaf:
		cc, ok := runtime.LookupCondCode(n.CondCode.Name)
		if !ok {
			l.refuse(n.Pos, "a DAG cannot hold the condition code %s", n.CondCode.Name)
		}
		l.require(Test{Kind: CondCode, Place: at}, Outcome{Int: int64(cc)}, l.requireLeaf("ISD::CONDCODE", at, guard, k))
	case model.TypeLeaf:
		if n.Name == "" {
			named := n.Type.In(l.pattern.Mode)
			l.noteTypes(named)
			l.require(Test{Kind: TypeOperand, Place: at}, Outcome{Type: named}, l.requireLeaf("ISD::VALUETYPE", at, guard, k))
		}
	case model.AllOnesLeaf:
		l.requireTrue(Test{Kind: IsSplat, Place: at, Arg: -1, Detail: &Detail{Builders: l.vectorBuilders()}}, guard)
	case model.AllZerosLeaf:
		l.requireTrue(Test{Kind: IsSplat, Place: at, Detail: &Detail{Builders: l.vectorBuilders()}}, guard)
	case model.RegisterLeaf:
		l.rule.Copies = append(l.rule.Copies, Copy{n.Register, at})
	case model.ClassLeaf, model.AnyLeaf, model.SrcValueLeaf, model.OperandLeaf:
	default:
		l.refuse(n.Pos, "%s cannot be matched", n.Spelling)
	}
	l.matchTypes(n, at, guard, shape, k)
	l.matchPredicates(n, at, shape)
	if n.Kind == model.SDNodeOp {
		l.matchChildren(n, at, shape)
	}
}

// requireMask adds a test that may have to compute known bits. Most masks of a
// large description are for features that are off, so there it waits for the conditions.
func (l *lowering) requireMask(t Test, after checkIndex) {
	if l.tree.IsLarge() {
		l.stage++
		defer func() { l.stage-- }()
	}
	l.requireTrue(t, after)
}

// bind notes n's name, or checks that it has the same value as before. It
// reports whether n is still to be matched.
func (l *lowering) bind(n *model.Node, at *Place, guard checkIndex) bool {
	first := l.named[n.Name]
	if first == nil {
		l.named[n.Name] = n
		return true
	}
	// The other place may not exist yet, so this waits for the next stage.
	l.stage++
	l.requireTrue(Test{Kind: SameValue, Place: at, Other: l.placeOf[first]}, guard)
	l.stage--
	return n.Complex == nil || n.Complex != first.Complex || len(n.Predicates) > 0
}

// literal returns an integer as a DAG holds it: sign-extended from its type.
func literal(n *model.Node) int64 {
	if len(n.Types) == 0 || n.Types[0].Kind != model.IntType || n.Types[0].Bits >= 64 {
		return n.Int
	}
	shift := 64 - n.Types[0].Bits
	return n.Int << shift >> shift
}

func (l *lowering) requireLeaf(enum string, at *Place, guard checkIndex, k known) checkIndex {
	if k.leafKind {
		return guard
	}
	return l.require(Test{Kind: Opcode, Place: at}, Outcome{Node: l.genericKind(enum)}, guard)
}

// matchOperator returns the check after which n's operands and results exist.
func (l *lowering) matchOperator(n *model.Node, at *Place, guard checkIndex) checkIndex {
	kind := l.kinds[n.SDNode.Opcode]
	if !kind.canBe(n) && !kind.isIndexedStore(n) {
		l.refuse(n.Pos, "%s does not have the operands and results that %s has in a DAG", n.SDNode.Name, kind.Enum)
	}
	shape := l.require(Test{Kind: Opcode, Place: at}, Outcome{Node: kind}, guard)
	if kind.Results != len(n.Types) {
		shape = l.require(Test{Kind: NumResults, Place: at}, Outcome{Int: int64(len(n.Types))}, shape)
	}
	switch count := len(n.Children); {
	case at == l.root && n.SDNode.Properties.Has(model.SDNPVariadic):
		l.rule.Variadic, l.rule.Fixed = true, count
		if count > kind.Operands {
			shape = l.requireTrue(Test{Kind: HasValues, Place: at, Arg: int64(count)}, shape)
		}
	case kind.Properties.Has(runtime.Variadic):
		shape = l.require(Test{Kind: NumValues, Place: at}, Outcome{Int: int64(count)}, shape)
	}
	if at != l.root && len(n.Types) > 1 {
		l.requireTrue(Test{Kind: IsFirstResult, Place: at}, guard)
	}
	if kind.Properties.Has(runtime.HasChain | runtime.InGlue | runtime.OptInGlue) {
		l.fold(at)
	}
	l.hasChain = l.hasChain || kind.Properties.Has(runtime.HasChain)
	return shape
}

// fold notes that the node at a place, and those above it, must vanish into the result.
func (l *lowering) fold(at *Place) {
	for ; at != l.root && !slices.Contains(l.rule.Folded, at); at = at.Parent {
		if at.Hook != nil {
			l.refuse(l.pattern.Pos, "a node with a chain or glue cannot be matched below a ComplexPattern")
		}
		l.rule.Folded = append(l.rule.Folded, at)
	}
}

func (l *lowering) matchChildren(n *model.Node, at *Place, shape checkIndex) {
	kind := l.kinds[n.SDNode.Opcode]
	for i, child := range n.Children {
		k := known{leafKind: kind.Generic == runtime.SetCC && i == 2 || kind.Generic == runtime.SignExtendInReg && i == 1}
		// What code says of the actual mask, such as that it is disjoint, need not hold of the pattern's.
		if i == 1 && (kind.Generic == runtime.And || kind.Generic == runtime.Or) && !hasCode(n) && !hasCode(child) {
			k.maskOf = kind.Generic
		}
		switch {
		case kind.Generic.OperandHasResultType(i) && len(n.Types) > 0:
			k.typ = n.Types[0]
		case kind.Generic == runtime.SetCC && i == 1 && len(n.Children[0].Types) > 0 && n.Children[0].Kind != model.IntLeaf:
			k.typ = n.Children[0].Types[0]
		}
		l.match(child, intern(l.places, Place{Parent: at, Index: kind.operandIndex(n, i)}), shape, k)
	}
}

func (l *lowering) matchTypes(n *model.Node, at *Place, guard, shape checkIndex, k known) {
	for i, t := range n.Types {
		switch {
		case i > 0 && t.Kind == model.PointerType:
			l.refuse(n.Pos, "result %d of %s needs a type other than iPTR", i, n.Spelling)
		case i > 0:
			l.require(Test{Kind: ResultType, Place: at, Arg: int64(i)}, Outcome{Type: t}, shape)
		case t == k.typ || t.Name == "Other" && (shape != guard || k.leafKind):
		case t.Kind != model.PointerType:
			l.require(Test{Kind: Type, Place: at}, Outcome{Type: t}, guard)
		case n.Kind != model.IntLeaf || at == l.root: // Such as an intrinsic's ID, which may have any type.
			l.usePointerType()
			l.requireTrue(Test{Kind: IsPointer, Place: at}, guard)
		}
	}
}
