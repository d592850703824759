package oracle

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
)

// A Move is a copy between two registers of a class, or a spill of one and a reload of the other.
type Move struct {
	Features backend.Features
	Class    runtime.RegClass
	Type     runtime.MVT
	From, To runtime.Reg
	Spills   bool
	Offset   int64 // of the slot from the stack pointer
}

// Moves returns those that an allocator may ask for: of each register, in each class whose
// type some pattern gives, with all features and none, and with each of them alone on or off.
func (c *Checker) Moves() (moves []Move) {
	b := c.backend
	if b.Table.IsPartial {
		return nil
	}
	none := b.Named(nil)
	sets := append([]backend.Features{none}, b.Richest()...)
	for i := range b.Fields {
		sets = append(sets, b.Flip(none, i))
	}
	slices.SortFunc(sets, func(x, y backend.Features) int {
		return strings.Count(string(x), "\x01") - strings.Count(string(y), "\x01")
	})
	offsets := []int64{0, 8, 120, 128, 2040, -8, 1 << 20}
	for _, features := range sets {
		sub := b.Subtarget(features)
		for _, t := range sub.Types {
			if !slices.ContainsFunc(b.Table.Patterns, func(p *plain.Pattern) bool {
				return len(p.Source.Types) > 0 && sub.Type(p.Source.Types[0]) == t && sub.Holds(p.Needs)
			}) {
				continue
			}
			for i, info := range b.Desc.Classes {
				class := runtime.RegClass(i + 1)
				free := slices.DeleteFunc(slices.Clone(info.Registers), func(r runtime.Reg) bool {
					return slices.ContainsFunc(sub.Selector.Roles().Reserved, func(other runtime.Reg) bool { return b.Desc.Overlaps(r, other) })
				})
				if !info.Allocatable || info.CopyCost < 0 || !sub.ClassHolds(class, t) {
					continue
				}
				for j, from := range free {
					m := Move{Features: features, Class: class, Type: t, From: from, To: free[(j+1)%len(free)]}
					if m.From != m.To && b.Table.Copy != "" {
						moves = append(moves, m)
					}
					if m.Spills, m.Offset = true, offsets[j%len(offsets)]; b.Table.Spill != "" && b.Table.Reload != "" {
						moves = append(moves, m)
					}
				}
			}
		}
	}
	return moves
}

// CheckMove asks the hooks for m, and runs what they give.
func (c *Checker) CheckMove(m Move) (f *Failure) {
	c.sub = c.backend.Subtarget(m.Features)
	desc, table, selector := c.sub.Desc, c.sub.Table, c.sub.Selector
	what, hooks := "copying %s to %s", "the hook "+table.Copy
	if m.Spills {
		what, hooks = "spilling %s and reloading %s", "the hook "+table.Spill+" or "+table.Reload
	}
	var spill, fill isel.List
	fail := func(oracle Kind, details ...string) *Failure {
		what := fmt.Sprintf(what, desc.Register(m.From).Name, desc.Register(m.To).Name)
		return &Failure{
			Oracle: oracle, Problem: fmt.Sprintf("%s, of %s, goes wrong", what, desc.Class(m.Class).Name), Blame: hooks, InHook: true,
			Details: slices.Concat([]string{"features: " + strings.Join(c.sub.FeatureNames(m.Features), ", ")}, c.spellCode(&spill), c.spellCode(&fill), details),
		}
	}
	defer func() {
		if fault := recover(); fault != nil {
			f = fail(Structure, newTrace().lines(fault)...)
		}
	}()
	var err error
	if m.Spills {
		err = errors.Join(selector.Spill(&spill, m.From, m.Class, 0), selector.Reload(&fill, m.To, m.Class, 0))
	} else {
		err = selector.Copy(&fill, m.To, m.From)
	}
	move := meaning.Move{From: m.From, To: m.To, Type: m.Type}
	if err == nil && m.Spills {
		move.SlotSize, move.Offset = desc.Class(m.Class).SpillSize, m.Offset
		move.Spill, err = c.finish(&spill, m.Offset)
	}
	if err == nil {
		move.Fill, err = c.finish(&fill, m.Offset)
	}
	if err != nil {
		return fail(Structure, err.Error())
	}
	if c.meanings != nil {
		if problem := c.meaningOracle().CheckMove(move, uint64(m.From)); problem != "" {
			return fail(Meaning, problem)
		}
	}
	return nil
}

// finish takes instructions as far towards bytes as the target can, and checks them on the way.
func (c *Checker) finish(list *isel.List, offset int64) ([]isel.Instr, error) {
	var out isel.List
	selector := c.sub.Selector
	isSlot := func(o isel.Operand) bool { return o.Kind == isel.SlotOperand }
	for i := range list.Instrs {
		instr := &list.Instrs[i]
		if at := slices.IndexFunc(instr.Operands, isSlot); at >= 0 && selector.Roles().StackPointer != runtime.NoReg {
			_ = selector.ResolveSlot(instr, at, selector.Roles().StackPointer, offset) // A slot that is out of reach stays as it is.
		}
		if instr.Opcode == runtime.NoOpcode {
			out.Append(instr)
		} else if err := selector.Expand(&out, instr); err != nil {
			return nil, err
		}
	}
	for _, instr := range out.Instrs {
		if instr.Opcode == runtime.NoOpcode {
			continue
		}
		if need := c.sub.Unmet(c.sub.Instruction(instr.Opcode).Needs); need != nil {
			return nil, fmt.Errorf("%s needs %s", c.instructionPlace(instr.Opcode), need.Conditions[0].Record)
		}
		if slices.ContainsFunc(instr.Operands, func(o isel.Operand) bool { return isSlot(o) || o.IsRelative() }) {
			continue
		}
		var refusal *isel.InstrError
		if _, err := selector.Encode(nil, &instr); errors.As(err, &refusal) && slices.Contains(operandFaults(), refusal.Fault) {
			return nil, err
		}
	}
	return out.Instrs, nil
}

func operandFaults() []isel.InstrFault {
	return []isel.InstrFault{isel.WrongCount, isel.WrongKind, isel.WrongClass, isel.BrokenTie, isel.OutOfRange, isel.Misaligned}
}

func (c *Checker) spellCode(list *isel.List) (lines []string) {
	for _, instr := range list.Instrs {
		var operands []string
		for _, o := range instr.Operands {
			switch info := c.sub.Desc.Register(o.Reg); {
			case info != nil:
				operands = append(operands, info.Name)
			case o.Kind == isel.ImmOperand:
				operands = append(operands, fmt.Sprint(o.Imm))
			case o.Kind == isel.SlotOperand:
				operands = append(operands, "slot")
			default:
				operands = append(operands, "_")
			}
		}
		lines = append(lines, "  "+c.sub.Desc.OpcodeName(instr.Opcode)+" "+strings.Join(operands, ", "))
	}
	return lines
}
