package legalize

import (
	"math"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	rt "github.com/tdgo/tdgo/runtime"
)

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
