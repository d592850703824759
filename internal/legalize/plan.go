package legalize

import (
	"math"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	rt "github.com/tdgo/tdgo/runtime"
)

// typeRules says which types a target has, and what it uses them for.
type typeRules struct {
	legal   [rt.FirstTargetType]bool
	pointer rt.MVT // the widest legal integer
	boolean rt.MVT
	count   rt.MVT // NoType if a count has the type of what it shifts
}

func (r *typeRules) isLegal(t rt.MVT) bool { return t < rt.FirstTargetType && r.legal[t] }

// isNarrow reports whether values of type t travel in a wider integer.
func (r *typeRules) isNarrow(t rt.MVT) bool { return rt.I1 <= t && t < r.pointer && !r.legal[t] }

// isMissing reports whether t is a scalar that no register can hold.
func (r *typeRules) isMissing(t rt.MVT) bool { return t.Bits() > 0 && !r.legal[t] && !r.isNarrow(t) }

// isAwkward reports whether t is narrow or missing.
func (r *typeRules) isAwkward(t rt.MVT) bool {
	return rt.I1 <= t && t < rt.FirstTargetType && !r.legal[t]
}

// lacksTypeOf reports whether no register can hold some value of f.
func (r *typeRules) lacksTypeOf(f Form) bool {
	held := f.registerTypes()
	return r.isMissing(held[0]) || r.isMissing(held[1]) || r.boolean == rt.NoType && (f.Op == rt.SetCC || f.Op == rt.Select)
}

// holder returns the type in which values of type t travel.
func (r *typeRules) holder(t rt.MVT) rt.MVT {
	for r.isNarrow(t) {
		t++
	}
	return t
}

// wider returns the legal integers that are wider than the integer t. I16 comes
// last, since a target that has I32 as well is faster with that.
func (r *typeRules) wider(t rt.MVT) (types []rt.MVT) {
	for _, wide := range [...]rt.MVT{rt.I8, rt.I32, rt.I64, rt.I16} {
		if isIntegerType(t) && wide > t && r.legal[wide] {
			types = append(types, wide)
		}
	}
	return types
}

// countType returns the type of the count that shifts a t, which may be narrow.
func (r *typeRules) countType(t rt.MVT) rt.MVT {
	if r.count == rt.NoType || r.isNarrow(t) {
		return t
	}
	return r.count
}

// A Plan says how one subtarget comes by each form. It works that out when
// first asked, so one goroutine may use it at a time.
type Plan struct {
	types    typeRules
	choices  flat.Table[formKey, *choice]
	fusions  flat.Table[formKey, *fusion]
	covered  map[formKey]Orderings
	widened  map[formKey]rt.Opcode
	contexts map[[2]formKey]bool
	tests    []planHook
	hooks    []planHook
	hooked   [rt.FirstTargetNode + 1]bool // by opcode; the last stands for all the target's
}

type planHook struct {
	Form
	method  int
	isTotal bool
}

func (h *planHook) sees(f Form) bool {
	if f.Op == rt.SetCC {
		f.Type = f.From
	}
	return h.Op == f.Op && (h.Type == rt.NoType || h.Type == f.Type)
}

// A choice is the cheapest way to do a form.
type choice struct {
	Form
	isNative, isOffered, isTaken bool

	wide      rt.Opcode    // the target's node, if it has one for a narrow type
	expansion *expansion   // or else
	shortcuts []*expansion // for special operands, in order

	// cost is also the rank: each form that the expansion or a shortcut needs has
	// a lower one. So expanding ends.
	cost workCost
}

// A workCost estimates work in sixteenths of an instruction.
type workCost int32

const (
	instructionCost workCost = 16
	impossible      workCost = math.MaxInt32
)

// A formKey is what matters of a Form to a plan, in a type that maps are fast with.
type formKey uint64

func (f Form) key() formKey {
	if f.Op == rt.SetCC || f.Op == rt.BrCond || isAddressLeaf(f.Op) {
		f.Type = rt.NoType
	}
	return formKey(f.Op)<<48 | formKey(f.Type)<<32 | formKey(f.From)<<16 | formKey(f.Ext)<<8 | formKey(f.Cond)
}

// NewPlan returns the plan of a subtarget, given which of t's conditions hold there.
func NewPlan(t *LegalTable, holds []bool) *Plan {
	p := &Plan{
		covered: map[formKey]Orderings{},
		widened: map[formKey]rt.Opcode{}, contexts: map[[2]formKey]bool{},
	}
	t.eachFact(holds, p.types.learn)
	if !p.types.isLegal(p.types.boolean) {
		p.types.boolean = p.types.pointer
	}
	if !p.types.isLegal(p.types.count) {
		p.types.count = rt.NoType
	}
	t.eachFact(holds, p.learn)
	return p
}

func (t *LegalTable) eachFact(holds []bool, learn func(*Fact, Form)) {
	for i := range t.Facts {
		if fact := &t.Facts[i]; allHold(fact.When, holds) {
			for _, f := range fact.Forms {
				learn(fact, f)
			}
		}
	}
}

func (r *typeRules) learn(fact *Fact, f Form) {
	switch {
	case fact.Kind == InRegisters && f.Type.Bits() > 1:
		if r.legal[f.Type] = true; isIntegerType(f.Type) {
			r.pointer = max(r.pointer, f.Type)
		}
	case fact.Kind == BooleanType:
		r.boolean = f.Type
	case fact.Kind == ShiftCountType:
		r.count = f.Type
	}
}

// with returns the type that a fact about f must have been stated with.
func (r *typeRules) with(kind FactKind, f Form) rt.MVT {
	switch held := f.registerTypes(); {
	case kind == Widened && r.isNarrow(held[0]):
		return r.holder(held[0])
	case kind == Widened:
		return r.holder(held[1])
	case f.shape() == shapeShift:
		return r.countType(f.Type)
	}
	return r.boolean
}

func (p *Plan) learn(fact *Fact, f Form) {
	if fact.With != rt.NoType && fact.With != p.types.with(fact.Kind, f) {
		return
	}
	switch fact.Kind {
	case Selected:
		p.covered[f.key()] |= ^fact.Lacks
	case SelectedUnder:
		p.contexts[[2]formKey{fact.Under.key(), f.key()}] = true
	case Tested:
		p.tests = append(p.tests, planHook{Form: f, method: fact.Method})
	case Widened:
		p.widened[f.key()] = fact.Wide
	case Offered, Taken:
		p.hooks = append(p.hooks, planHook{f, fact.Method, fact.Kind == Taken})
		p.hooked[min(f.Op, rt.FirstTargetNode)] = true
	}
}

// isHooked reports whether a lower hook may want to see a node.
func (p *Plan) isHooked(op rt.Opcode) bool { return p.hooked[min(op, rt.FirstTargetNode)] }

// A fusion is how the patterns of a select or branch take in a comparison.
type fusion struct {
	exists                bool
	cc                    rt.CondCode
	isSwapped, isInverted bool
}

func (p *Plan) fusionOf(user, comparison Form) *fusion {
	key := user.key() | comparison.key()&(1<<32-1)
	way, ok := p.fusions.Get(key)
	if !ok {
		way = p.findFusion(user, comparison)
		p.fusions.Set(key, way)
	}
	return way
}

func (p *Plan) findFusion(user, f Form) *fusion {
	kind, wanted := rt.Integer, f.Cond
	if isFloatType(f.From) {
		if kind = rt.Float; wanted <= rt.SetGE {
			wanted = orderedCondition(wanted)
		}
	}
	inverse := wanted.Inverse(kind)
	for _, way := range [...]fusion{
		{cc: f.Cond}, {cc: wanted}, {cc: inverse, isInverted: true},
		{cc: wanted.Swapped(), isSwapped: true}, {cc: inverse.Swapped(), isSwapped: true, isInverted: true},
	} {
		other := Form{Op: rt.SetCC, From: f.From, Cond: way.cc}
		if way.exists = p.contexts[[2]formKey{user.key(), other.key()}] && (!way.isInverted || user.Op == rt.Select); way.exists {
			return &way
		}
	}
	return &fusion{}
}

// PointerType returns the type of an address: the widest integer that a register holds.
func (p *Plan) PointerType() rt.MVT { return p.types.pointer }

// ShiftType implements Legality.
func (p *Plan) ShiftType(t rt.MVT) rt.MVT { return p.types.countType(t) }

// SetCCType implements Legality.
func (p *Plan) SetCCType(rt.MVT) rt.MVT { return p.types.boolean }

// Support implements Legality.
func (p *Plan) Support(f Form) Support {
	if !f.isScalar() {
		return Unsupported
	}
	c, best := p.choose(f), Native
	if (f.Op == rt.SetCC || f.Op == rt.BrCond) && f.Type != p.types.boolean && f.Type != rt.NoType {
		best = Promoted
	}
	switch {
	case c.cost == impossible:
		return Unsupported
	case c.isNative:
		return best
	case c.isTaken:
		return min(Lowered, best)
	case f.Op == rt.BrTable:
		return Expanded
	case c.expansion == nil:
		return Promoted
	case c.expansion.promotes != nil:
		return min(Promoted, p.Support(c.expansion.promotes.Form))
	}
	return Expanded
}

// isScalar reports whether f is a generic operation on no types but the seven scalars.
func (f Form) isScalar() bool {
	isScalar := func(t rt.MVT) bool { return t == rt.NoType || t.Bits() > 0 }
	return f.shape() != shapeOther && isScalar(f.Type) && isScalar(f.From)
}

// choose returns the way to do a scalar form.
func (p *Plan) choose(f Form) *choice {
	if c, ok := p.choices.Get(f.key()); ok {
		return c
	}
	var s planSearch
	c := s.visit(p, f)
	s.solve()
	return c
}

// A planSearch holds the forms that are being chosen for together, since they
// may be made of each other.
type planSearch struct {
	open       []*choice
	candidates [][]*expansion
}

func (s *planSearch) visit(p *Plan, f Form) *choice {
	if c, ok := p.choices.Get(f.key()); ok {
		return c
	}
	if f.Op == rt.SetCC {
		f.Type = rt.I1
	}
	c := p.directChoice(f)
	p.choices.Set(f.key(), c)
	if c.cost != impossible || p.types.lacksTypeOf(f) {
		return c
	}
	candidates := expansionsOf(f, &p.types)
	for _, e := range candidates {
		for i := range e.steps {
			if step := &e.steps[i]; step.Op != rt.Constant {
				step.need = s.visit(p, step.Form)
			}
		}
	}
	s.open, s.candidates = append(s.open, c), append(s.candidates, candidates)
	return c
}

// directChoice returns the way to do f that needs no expansion, or one that is impossible.
func (p *Plan) directChoice(f Form) *choice {
	c := &choice{Form: f, cost: impossible}
	r, held := &p.types, f.registerTypes()
	for _, h := range p.hooks {
		if h.sees(f) {
			c.isOffered, c.isTaken = true, c.isTaken || h.isTotal
		}
	}
	isNarrow := r.isNarrow(held[0]) || r.isNarrow(held[1])
	switch needed := f.orderings(); {
	case r.lacksTypeOf(f):
		c.isOffered, c.isTaken = false, false
	case !isNarrow && p.covered[f.key()]&needed == needed:
		c.isNative, c.cost = true, nativeCost(f.Op)
	case isNarrow && (f.Op == rt.Truncate || f.Op == rt.AnyExtend && r.isNarrow(f.From)):
		c.cost = 0
	case isNarrow && (f.Op == rt.Constant || f.Op == rt.Undef):
		c.cost = p.directChoice(Form{Op: f.Op, Type: r.holder(f.Type)}).cost
	case c.isTaken:
		c.cost = nativeCost(f.Op) + instructionCost/2
	case isNarrow && p.widened[f.key()] != rt.NoOpcode:
		c.wide, c.cost = p.widened[f.key()], nativeCost(f.Op)
	case f.Op == rt.BrTable:
		c.cost = max(p.choose(Form{Op: rt.Br}).cost, p.choose(Form{Op: rt.BrCond}).cost,
			p.choose(Form{Op: rt.SetCC, From: r.pointer, Cond: rt.SetEQ}).cost)
	}
	return c
}

func nativeCost(op rt.Opcode) workCost {
	switch op {
	case rt.Truncate, rt.AnyExtend, rt.ConstantPool:
		return 0
	case rt.Mul, rt.MulHS, rt.MulHU, rt.Select:
		return 2 * instructionCost
	}
	return instructionCost
}

// solve lowers costs until none falls. An expansion costs more than anything it
// needs, so no cycle of them is ever the cheapest.
func (s *planSearch) solve() {
	for fell := true; fell; {
		fell = false
		for i, c := range s.open {
			for _, e := range s.candidates[i] {
				if cost := e.cost(); e.only == nil && cost < c.cost {
					c.cost, fell = cost, true
				}
			}
		}
	}
	for i, c := range s.open {
		for _, e := range s.candidates[i] {
			switch cost := e.cost(); {
			case cost == impossible || cost > c.cost:
			case e.only != nil:
				c.shortcuts = append(c.shortcuts, e)
			case c.expansion == nil:
				c.expansion = e
			}
		}
	}
}

func (e *expansion) cost() workCost {
	var sum, rank workCost
	for _, step := range e.steps {
		switch {
		case step.need == nil:
			sum += constantCost(step.imm)
			continue
		case step.need.cost == impossible:
			return impossible
		case step.Op != rt.ZeroExtend || step.args[0].Op != rt.SetCC: // That is 0 or 1 already.
			sum += step.need.cost
		}
		rank = max(rank, step.need.cost)
	}
	return max(sum, rank) + 1
}

func constantCost(value int64) workCost {
	switch {
	case -2048 <= value && value < 2048:
		return 0
	case value == int64(int32(value)):
		return instructionCost
	}
	return 3 * instructionCost
}

// missingFeatures returns few features that would let a subtarget do f, or nil if none would.
func (t *LegalTable) missingFeatures(holds []bool, f Form) (features []string) {
	for i, name := range t.Conditions {
		if name != "" && !holds[i] && !slices.Contains(features, name) {
			features = append(features, name)
		}
	}
	suffice := func(features []string) bool {
		more := slices.Clone(holds)
		for i, name := range t.Conditions {
			more[i] = more[i] || slices.Contains(features, name)
		}
		return NewPlan(t, more).Support(f) != Unsupported
	}
	if !suffice(features) {
		return nil
	}
	for i := len(features) - 1; i >= 0; i-- {
		if fewer := slices.Delete(slices.Clone(features), i, i+1); suffice(fewer) {
			features = fewer
		}
	}
	return features
}
