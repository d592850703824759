// Package meaning runs DAGs and instructions by the meanings that a description
// states, and checks that a DAG computes the same after each stage.
//
// The original runs with its undefined bits tracked, and what it became runs
// with random bits in their place. The second must agree with the first in
// every bit that the first defines.
package meaning

import (
	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// A Table holds the meanings of a description. It never changes.
type Table struct {
	desc   *runtime.Description
	header *stated.Header

	opcodes      map[runtime.Opcode]*definition
	constants    map[runtime.Reg]*definition
	registers    []register // by Reg
	statesOrders bool
	boundaries   [runtime.FirstTargetType][]interp.Value
}

// A definition is a meaning with its names looked up.
type definition struct {
	*stated.Definition
	body     *expr
	operands []*definition // by Param: the meaning of an operand with parts
	width    int           // how many operands it takes, with each part counted
}

type expr struct {
	*stated.Expr
	args []*expr

	opcode   runtime.Opcode
	callee   *definition
	register runtime.Reg
	cc       runtime.CondCode
}

// A register says which bits of the widest register around it a register is.
type register struct {
	root runtime.Reg
	stated.SubReg
}

// Load reads the meanings in a generated test file.
func Load(text string, desc *runtime.Description) (*Table, error) {
	header, definitions, err := stated.Parse(text)
	if err != nil {
		return nil, err
	}
	t := &Table{desc: desc, header: header, opcodes: map[runtime.Opcode]*definition{}, constants: map[runtime.Reg]*definition{}}
	t.findRoots()
	for mvt := runtime.I1; mvt <= runtime.F64; mvt++ {
		t.boundaries[mvt] = boundary.Values(mvt)
	}
	l := newLinker(desc)
	for _, d := range definitions {
		l.definitions[name{d.Kind, d.Name}] = &definition{Definition: d}
	}
	for _, d := range definitions {
		switch linked := l.link(l.definitions[name{d.Kind, d.Name}]); d.Kind {
		case stated.Instruction, stated.Node:
			t.opcodes[find(l, l.opcodes, d.Kind, d.Name)] = linked
		case stated.Register:
			t.constants[find(l, l.registers, d.Kind, d.Name)] = linked
		default:
		}
	}
	t.statesOrders = l.statesOrders || header.Kept != 0
	if l.err != nil {
		return nil, l.err
	}
	return t, nil
}

func (t *Table) findRoots() {
	t.registers = make([]register, len(t.desc.Registers)+1)
	parts := make([]int, len(t.registers)) // of each one's root
	for i, info := range t.desc.Registers {
		for _, sub := range info.SubRegs {
			if index := int(sub.Index) - 1; len(info.SubRegs) > parts[sub.Reg] && 0 <= index && index < len(t.header.SubRegs) {
				t.registers[sub.Reg], parts[sub.Reg] = register{runtime.Reg(i + 1), t.header.SubRegs[index]}, len(info.SubRegs)
			}
		}
	}
}

// locate returns where r is. A part whose place is not known stands alone.
func (t *Table) locate(r runtime.Reg) register {
	if int64(r) < int64(len(t.registers)) {
		if place := t.registers[r]; isWithinWord(place.SubReg) {
			return place
		}
	}
	return register{r, stated.SubReg{Size: 64}}
}

func isWithinWord(part stated.SubReg) bool {
	return part.Size > 0 && part.Offset >= 0 && part.Size+part.Offset <= 64
}

// Root returns the widest register that r is a part of, or else r, and the bit of it at which r starts.
func (t *Table) Root(r runtime.Reg) (root runtime.Reg, offset int) {
	return t.locate(r).root, t.locate(r).Offset
}

// States reports whether an instruction or node has a Meaning.
func (t *Table) States(op runtime.Opcode) bool {
	return t.opcodes[op] != nil && !t.opcodes[op].Borrowed
}

// IsRelative reports whether a number in an input of an instruction is a distance from it.
func (t *Table) IsRelative(op runtime.Opcode, input int) bool {
	if d := t.opcodes[op]; d != nil {
		for _, p := range d.Params {
			if input -= max(p.Parts, 1); input < 0 {
				return p.Relative
			}
		}
	}
	return false
}

// Unstated returns the names of the instructions that have no Meaning, apart
// from those that every target has.
func (t *Table) Unstated() (names []string) {
	for i, info := range t.desc.Instructions {
		isStandard := info.Properties.Has(runtime.IsPseudo) && t.header.Expanders[info.Name] == ""
		if !isStandard && !t.States(runtime.FirstInstruction+runtime.Opcode(i)) {
			names = append(names, info.Name)
		}
	}
	return names
}
