package meaning

import (
	"fmt"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/runtime"
)

type name struct {
	kind stated.Kind
	text string
}

type linker struct {
	definitions  map[name]*definition
	opcodes      map[name]runtime.Opcode
	registers    map[name]runtime.Reg
	statesOrders bool
	err          error
}

func newLinker(desc *runtime.Description) *linker {
	l := &linker{definitions: map[name]*definition{}, opcodes: map[name]runtime.Opcode{}, registers: map[name]runtime.Reg{}}
	for i, info := range desc.Instructions {
		l.opcodes[name{stated.Instruction, info.Name}] = runtime.FirstInstruction + runtime.Opcode(i)
	}
	for i, info := range desc.Nodes {
		l.opcodes[name{stated.Node, info.Name}] = runtime.FirstTargetNode + runtime.Opcode(i)
	}
	for i, info := range desc.Registers {
		l.registers[name{stated.Register, info.Name}] = runtime.Reg(i + 1)
	}
	return l
}

func find[T any](l *linker, in map[name]T, kind stated.Kind, text string) T {
	found, ok := in[name{kind, text}]
	if !ok {
		l.err = fmt.Errorf("the generated meanings name the %s %s, which the back end lacks; run go generate", kind, text)
	}
	return found
}

func (l *linker) link(d *definition) *definition {
	d.body, d.operands = l.expr(d.Body), make([]*definition, len(d.Params))
	for i, p := range d.Params {
		d.operands[i] = l.definitions[name{stated.Operand, p.Operand}]
		d.width += max(p.Parts, 1)
	}
	return d
}

func (l *linker) expr(from *stated.Expr) *expr {
	e := &expr{Expr: from}
	for _, arg := range from.Args {
		e.args = append(e.args, l.expr(arg))
	}
	switch e.Op {
	case stated.Generic:
		e.opcode, _ = runtime.LookupOpcode(e.Name)
	case stated.Call:
		e.callee = find(l, l.definitions, e.Kind, e.Name)
	case stated.Read:
		e.register = find(l, l.registers, stated.Register, e.Name)
	case stated.KeepOrders:
		l.statesOrders = true
	case stated.Condition:
		e.cc, _ = runtime.LookupCondCode(e.Name)
	default:
	}
	return e
}
