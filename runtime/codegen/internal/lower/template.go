package lower

import (
	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A template is instructions whose tags, blocks and virtual registers are indices in an outline's names.
type template struct {
	instrs   mir.Span
	operands int32    // the first
	classes  mir.Span // of its own registers, which are numbered after the names
}

// templates holds their parts, with no pointers.
type templates struct {
	desc *runtime.Description
	copy runtime.Opcode

	instrs   []keptInstr
	operands []keptOperand
	classes  []runtime.RegClass

	renamed []runtime.Reg // by the number of a register, what it is in the template, or NoReg
	isFirst []bool        // likewise: it is the first result of an instruction
	blank   []isel.Operand
}

const maxKeptOperands = 2 * maxMemoized

type keptInstr struct {
	opcode   runtime.Opcode
	mem      runtime.MemOperand
	tag      uint8
	operands uint8
}

type keptOperand struct {
	imm    int64
	reg    runtime.Reg
	subReg runtime.SubRegIndex
	kind   isel.OperandKind
}

// newTemplates makes room for those of so many steps. What is not used is not touched, and costs no memory.
func newTemplates(target isel.Target, steps int) templates {
	return templates{
		desc: target.Description(), copy: target.Roles().Copy,
		instrs: make([]keptInstr, 0, steps/2), operands: make([]keptOperand, 0, 2*steps), blank: make([]isel.Operand, maxKeptOperands),
	}
}

func (t *templates) dropTemplates() {
	t.instrs, t.operands, t.classes = t.instrs[:0], t.operands[:0], t.classes[:0]
}

// keep makes a template of f's instructions, of whose registers the first are named.
func (t *templates) keep(f *mir.Function, named int) (made template) {
	instrs := f.List.Instrs
	made.instrs.Start, made.operands, made.classes.Start = int32(len(t.instrs)), int32(len(t.operands)), int32(len(t.classes))
	t.renamed, t.isFirst = flat.Zeroed(t.renamed, f.Virtuals.Len()), flat.Zeroed(t.isFirst, f.Virtuals.Len())
	for i := range named {
		t.renamed[i] = runtime.Virtual(uint32(i))
	}
	for i := range instrs {
		if instrs[i].Opcode == t.copy && t.spareCopy(f, instrs[i].Operands, named) {
			instrs[i].Opcode = runtime.NoOpcode
		} else if o := instrs[i].Operands; len(o) > 0 && o[0].Reg.IsVirtual() && len(t.desc.Instruction(instrs[i].Opcode).Outs) > 0 {
			t.isFirst[o[0].Reg.Number()] = true
		}
	}
	for i := range instrs {
		instr := &instrs[i]
		if instr.Opcode == runtime.NoOpcode {
			continue
		}
		t.instrs = append(t.instrs, keptInstr{instr.Opcode, instr.Mem, uint8(instr.Tag), uint8(len(instr.Operands))})
		for _, o := range instr.Operands {
			if o.Reg.IsVirtual() {
				renamed := &t.renamed[o.Reg.Number()]
				if *renamed == runtime.NoReg {
					*renamed = runtime.Virtual(uint32(named + len(t.classes) - int(made.classes.Start)))
					t.classes = append(t.classes, f.Virtuals.Class(o.Reg))
				}
				o.Reg = *renamed
			}
			t.operands = append(t.operands, keptOperand{o.Imm, o.Reg, o.SubReg, o.Kind})
		}
	}
	made.instrs.End, made.classes.End = int32(len(t.instrs)), int32(len(t.classes))
	return made
}

// spareCopy has a value made in the register that it is exported in, if it can.
func (t *templates) spareCopy(f *mir.Function, operands []isel.Operand, named int) bool {
	to, from := operands[0], operands[1]
	if !to.Reg.IsVirtual() || int(to.Reg.Number()) >= named || to.SubReg != 0 || from.SubReg != 0 ||
		f.Virtuals.Class(to.Reg) != f.Virtuals.Class(from.Reg) {
		return false
	}
	number := from.Reg.Number()
	if !t.isFirst[number] || t.renamed[number] != runtime.NoReg {
		return false
	}
	t.renamed[number] = to.Reg
	return true
}

// fillIn adds a template's instructions to out, with names for their placeholders.
func (t *templates) fillIn(from *template, names *names, out *mir.Function) {
	for _, class := range t.classes[from.classes.Start:from.classes.End] {
		names.regs = append(names.regs, out.Virtuals.New(class))
	}
	operands := t.operands[from.operands:]
	for i := from.instrs.Start; i < from.instrs.End; i++ {
		kept := &t.instrs[i]
		out.List.Tag = names.tags[kept.tag]
		instr := out.List.Add(kept.opcode, t.blank[:kept.operands]...)
		instr.Mem = kept.mem
		for j := range instr.Operands {
			o, kept := &instr.Operands[j], &operands[j]
			switch o.Kind, o.SubReg, o.Reg, o.Imm = kept.kind, kept.subReg, kept.reg, kept.imm; {
			case kept.reg.IsVirtual():
				o.Reg = names.regs[kept.reg.Number()]
			case kept.kind == isel.BlockOperand:
				o.Imm = int64(names.targets[kept.imm])
			case kept.kind == isel.SymbolOperand:
				o.Symbol = names.symbols[0]
			}
		}
		operands = operands[kept.operands:]
	}
}
