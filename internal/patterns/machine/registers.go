package machine

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/runtime"
)

// A Register says what a register is made of.
type Register struct {
	SubRegs []runtime.SubReg
	Units   []runtime.RegUnit
}

// Reg returns the number of r in generated code.
func Reg(r *model.Register) runtime.Reg { return runtime.Reg(r.Index + 1) }

// Members returns the registers of a class as a set.
func Members(class *model.RegisterClass) runtime.RegSet {
	var set []byte
	for _, member := range class.Members {
		r := int(Reg(member))
		set = append(set, make([]byte, max(0, r/8+1-len(set)))...)
		set[r/8] |= 1 << (r % 8)
	}
	return runtime.RegSet(set)
}

func subRegIndex(index *model.SubRegIndex) runtime.SubRegIndex {
	return runtime.SubRegIndex(index.Index + 1)
}

func (r *reader) readRegisters() {
	// Each register with no parts is a unit, and so is each pair of Aliases.
	r.Registers = make([]Register, len(r.target.Registers))
	var unit runtime.RegUnit
	share := func(registers ...*model.Register) {
		for _, register := range registers {
			r.Registers[register.Index].Units = append(r.Registers[register.Index].Units, unit)
		}
		unit++
	}
	for _, register := range r.target.Registers {
		if len(register.SubRegs) == 0 {
			share(register)
		}
		for _, alias := range register.Aliases {
			share(register, alias)
		}
	}

	closure := subRegClosure{r, map[[2]runtime.SubRegIndex]runtime.SubRegIndex{}, map[*model.Register]bool{}}
	for _, index := range r.target.SubRegIndices {
		if of := index.ComposedOf; len(of) == 2 {
			closure.composed[[2]runtime.SubRegIndex{subRegIndex(of[0]), subRegIndex(of[1])}] = subRegIndex(index)
		}
	}
	for _, register := range r.target.Registers {
		closure.complete(register)
	}
	for _, class := range r.target.RegisterClasses {
		r.SpillSizes = append(r.SpillSizes, (spillBits(class)+7)/8)
	}
}

// readClobbers adds the registers that optional outputs name to those that instructions set.
// Such an output is an input of an isel.Instr, so nothing else says that it is overwritten.
func (r *reader) readClobbers() {
	hasOptionalDef := make([]bool, len(r.target.Instructions))
	add := func(instr *model.Instruction, value *model.Node) {
		if value.Kind == model.RegisterLeaf {
			place(&r.Clobbers[instr.Index], value.Register)
		}
	}
	isOptionalDef := func(o *model.Operand) bool { return o != nil && o.Kind.HasDefault && o.Kind.Is("OptionalDefOperand") }
	for i, instr := range r.target.Instructions {
		r.Clobbers = append(r.Clobbers, slices.Clip(instr.Defs))
		optionalDefs := slices.DeleteFunc(slices.Clone(instr.Ins), func(o *model.Operand) bool { return !isOptionalDef(o) })
		hasOptionalDef[i] = len(optionalDefs) > 0
		for _, o := range slices.Concat(instr.Outs, optionalDefs) {
			for _, value := range o.Kind.Default {
				add(instr, value)
			}
		}
	}
	// A pattern may give a register to one that is among the ins.
	if !slices.Contains(hasOptionalDef, true) {
		return
	}
	for _, p := range r.target.Patterns {
		for n := range p.Result.All() {
			if n.Kind != model.InstructionOp || !hasOptionalDef[n.Instruction.Index] {
				continue
			}
			for _, input := range n.Inputs() {
				if isOptionalDef(input.Operand) {
					add(n.Instruction, input.Value)
				}
			}
		}
	}
}

// A subRegClosure gives each register the parts and units of its parts.
type subRegClosure struct {
	*reader
	composed map[[2]runtime.SubRegIndex]runtime.SubRegIndex
	finished map[*model.Register]bool // false while its parts are being completed
}

func (c subRegClosure) complete(register *model.Register) {
	if finished, started := c.finished[register]; started {
		if !finished {
			c.errorf(register.Pos, "%s is among its own sub-registers", register.Name)
		}
		return
	}
	c.finished[register] = false
	whole := &c.Registers[register.Index]
	add := func(index runtime.SubRegIndex, part runtime.Reg) {
		if !slices.ContainsFunc(whole.SubRegs, func(s runtime.SubReg) bool { return s.Index == index }) {
			whole.SubRegs = append(whole.SubRegs, runtime.SubReg{Index: index, Reg: part})
		}
	}
	for _, sub := range register.SubRegs {
		c.complete(sub.Register)
		add(subRegIndex(sub.Index), Reg(sub.Register))
	}
	for _, sub := range register.SubRegs {
		part := c.Registers[sub.Register.Index]
		whole.Units = append(whole.Units, part.Units...)
		for _, inner := range part.SubRegs {
			if index, ok := c.composed[[2]runtime.SubRegIndex{subRegIndex(sub.Index), inner.Index}]; ok {
				inner.Index = index
			}
			add(inner.Index, inner.Reg)
		}
	}
	slices.Sort(whole.Units)
	whole.Units = slices.Compact(whole.Units)
	c.finished[register] = true
}

func spillBits(class *model.RegisterClass) int {
	size := 0
	if infos := optional.Def(class.Record, "RegInfos"); infos != nil {
		for _, info := range optional.Defs(infos, "Objects") {
			size = max(size, optional.Int(info, "SpillSize", 0))
		}
		return size
	}
	if size = optional.Int(class.Record, "Size", 0); size > 0 {
		return size
	}
	// LLVM looks at the first type only, but a slot must hold a value of any.
	for _, types := range class.Types {
		for _, t := range types {
			size = max(size, t.Value.Bits)
		}
	}
	return size
}
