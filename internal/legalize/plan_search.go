package legalize

import (
	rt "github.com/tdgo/tdgo/runtime"
)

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
