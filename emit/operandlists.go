package emit

import (
	"math"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/model"
)

// operandLists holds the Outs and Ins of each instruction as Go. A large target has
// thousands of instructions with equal lists, so there each list is a variable.
type operandLists struct {
	outs, ins []string // by instruction; empty if there are none

	names, literals []string // of the variables
}

func (b *Backend) newOperandLists() *operandLists {
	l, nameOf := new(operandLists), map[string]string{}
	spell := func(parts []machine.Part, outs int) string {
		if len(parts) == 0 {
			return ""
		}
		literal := "[]" + runtimeName("OperandInfo") + braces(spelt(parts, func(part machine.Part) string { return b.operandInfo(part, outs) }))
		if !b.tree.IsLarge() {
			return literal
		}
		if nameOf[literal] == "" {
			nameOf[literal] = b.names.global(goname.Reserved+"Operands"+strconv.Itoa(len(l.names)), b.tree.Target.Pos)
			l.names, l.literals = append(l.names, nameOf[literal]), append(l.literals, literal)
		}
		return nameOf[literal]
	}
	for _, instr := range b.tree.Target.Instructions {
		parts, outs := machine.Parts(instr)
		l.outs, l.ins = append(l.outs, spell(parts[:outs], outs)), append(l.ins, spell(parts[outs:], outs))
	}
	return l
}

func (l *operandLists) fields(instr *model.Instruction) (fields []string) {
	if outs := l.outs[instr.Index]; outs != "" {
		fields = append(fields, "Outs: "+outs)
	}
	if ins := l.ins[instr.Index]; ins != "" {
		fields = append(fields, "Ins: "+ins)
	}
	return fields
}

func (l *operandLists) declare(f *jen.File) {
	for i, name := range l.names {
		f.Var().Id(name).Op("= " + l.literals[i])
	}
}

// operandInfo spells a runtime.OperandInfo.
func (b *Backend) operandInfo(part machine.Part, outs int) string {
	name := part.Name
	if name == "" {
		name = part.Whole.Name + "." + strconv.Itoa(part.Index-part.Whole.Index)
	}
	fields := []string{"Name: " + strconv.Quote(name)}
	if class := part.Kind.Class.In(nil); class != nil {
		fields = append(fields, "Class: "+b.names.defs[&class.Def])
	}
	if 0 < part.TiedTo && part.TiedTo <= min(outs, math.MaxUint8) {
		fields = append(fields, "TiedTo: "+strconv.Itoa(part.TiedTo))
	}
	if part.EarlyClobber || part.Whole.EarlyClobber {
		fields = append(fields, "EarlyClobber: true")
	}
	return braces(fields)
}
