package tree

import (
	"encoding/binary"
	"fmt"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// A shape stands for all lists of steps that differ only in their slots.
type shape int32

// A shaper finds shapes. It spells a list as numbers, with a shape for each list within it.
type shaper struct {
	shapes map[string]shape
	users  []int // for each shape, how often other shapes hold it

	numbers  map[any]int // for whatever is compared as a whole
	spelling []byte
	inner    []shape

	// visit, if set, is called for each slot. Lists of one shape give theirs in the same order.
	visit func(Slot, Argument)
	// shapeOfPart returns the shape of a Part that has been met as a step.
	shapeOfPart func(*Part) shape
}

func newShaper() *shaper { return &shaper{shapes: map[string]shape{}, numbers: map[any]int{}} }

func (s *shaper) shapeOf(steps []Step) shape {
	start, firstInner := len(s.spelling), len(s.inner)
	for _, step := range steps {
		s.step(step)
	}
	id, ok := s.shapes[string(s.spelling[start:])]
	if !ok {
		id, s.users = shape(len(s.users)), append(s.users, 0)
		s.shapes[string(s.spelling[start:])] = id
		for _, inner := range s.inner[firstInner:] {
			s.users[inner]++
		}
	}
	s.spelling, s.inner = s.spelling[:start], s.inner[:firstInner]
	return id
}

func (s *shaper) ints(values ...int) {
	for _, v := range values {
		s.spelling = binary.AppendVarint(s.spelling, int64(v))
	}
}

func (s *shaper) flags(flags ...bool) {
	for _, flag := range flags {
		s.ints(int(outcomeOf(flag).Int))
	}
}

// exactly makes a comparable value part of the shape.
func (s *shaper) exactly(value any) {
	number, ok := s.numbers[value]
	if !ok {
		number = len(s.numbers)
		s.numbers[value] = number
	}
	s.ints(number)
}

func (s *shaper) slot(slot Slot, value Argument) {
	if s.visit != nil {
		s.visit(slot, value)
	}
}

// typeSlot is slot for a type, unless that is not a constant in Go.
func (s *shaper) typeSlot(slot Slot, t *model.ValueType) {
	isConstant := t != nil && t.Kind != model.PointerType
	if s.flags(isConstant); isConstant {
		s.slot(slot, t)
	} else {
		s.exactly(t)
	}
}

func (s *shaper) step(step Step) {
	switch step := step.(type) {
	case *Branch:
		s.ints(0, len(step.Cases))
		s.branch(step)
	case *Rule:
		s.ints(1)
		s.rule(step)
	case *Hook:
		s.ints(2)
		s.exactly(step.Func)
	case *Part:
		s.ints(3, int(s.shapeOfPart(step)))
		s.slot(Slot{Part: step}, step)
	}
}

func (s *shaper) branch(b *Branch) {
	if s.flags(b.Test.Detail == nil); b.Test.Detail == nil {
		s.exactly(b.Test)
	} else {
		s.detailed(*b.Test)
	}
	for i := range b.Cases {
		c := &b.Cases[i]
		switch b.Test.Kind {
		case Opcode:
			s.slot(Slot{Case: c}, c.Outcome.Node)
		case Type, ResultType, TypeOperand, MemoryType, MemoryScalar:
			s.typeSlot(Slot{Case: c}, c.Outcome.Type)
		case Integer:
			s.slot(Slot{Case: c}, c.Outcome.Int)
		default:
			s.spelling = binary.AppendVarint(s.spelling, c.Outcome.Int)
		}
		c.shape = s.shapeOf(c.Steps)
		s.ints(int(c.shape))
		s.inner = append(s.inner, c.shape)
	}
}

// detailed spells a test that is not interned.
func (s *shaper) detailed(t Test) {
	detail := t.Detail
	t.Detail = nil
	s.exactly(t)
	s.exactly(fmt.Sprint(detail.AddressSpaces))
	s.ints(len(detail.Operands), len(detail.Builders))
	for _, at := range detail.Operands {
		s.exactly(at)
	}
	for _, kind := range detail.Builders {
		s.exactly(kind)
	}
}

func (s *shaper) rule(r *Rule) {
	s.flags(r.InPlace, r.KeepsChain, r.KeepsGlue, r.Variadic, r.Results == nil)
	s.ints(r.Fixed, len(r.Folded), len(r.Copies), len(r.Results))
	s.ints(r.Results...)
	for _, at := range r.Folded {
		s.exactly(at)
	}
	for _, c := range r.Copies {
		s.exactly(c)
	}
	if r.InPlace {
		s.instr(r.Value.Instr, nil) // The node keeps its types.
	} else {
		s.operand(r.Value)
	}
}

func (s *shaper) instr(instr *Instr, types []*model.ValueType) {
	s.flags(instr.Ordered)
	s.ints(len(types), len(instr.Operands))
	s.slot(Slot{Instr: instr}, instr.Instruction)
	for i, t := range types {
		s.typeSlot(Slot{Instr: instr, Type: 1 + i}, t)
	}
	for _, o := range instr.Operands {
		s.operand(o)
	}
}

func (s *shaper) operand(o *Operand) {
	s.ints(int(o.Kind))
	s.typeSlot(Slot{Operand: o, Type: 1}, o.Type)
	switch o.Kind {
	case Matched, Immediate:
		s.exactly(o.Place)
	case Literal:
		s.slot(Slot{Operand: o}, o.Int)
	case FixedRegister:
		s.exactly(o.Register)
	case ClassNumber:
		s.slot(Slot{Operand: o}, o.Class)
	case SubRegNumber:
		s.slot(Slot{Operand: o}, o.SubReg)
	case Condition:
		s.ints(int(o.Int))
	case NamedType, Undefined:
	case Transformed:
		s.exactly(o.Func)
		s.operand(o.Input)
	case Built:
		s.instr(o.Instr, o.Instr.Types)
	}
}
