package exectest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A snippet is an instruction between code that loads its registers from a record and code that stores them.
type snippet struct {
	instr isel.Instr
	bytes []byte
	roots []runtime.Reg // the widest registers that it names

	start, at, landing uint64 // the addresses of the loads, of the instruction, and of where it may jump
	trials             []recordTrial
	traps              bool
}

type recordTrial struct {
	offset   int
	outcomes [2]*outcome // by which arm an either takes
}

func (s *snippet) recordSize() int { return (ownRegisters + 8*len(s.roots) + 15) &^ 15 }

// snippets adds an instruction to the program, with several choices of operands.
func (b *bench) snippets(op runtime.Opcode) (found []*snippet, err error) {
	const triesPerSample = 40
	samples := cmp.Or(*samplesFlag, b.Samples, 10)
	err = errors.New("no operands and inputs were found on which its meaning is defined")
	for try := 0; len(found) < samples && try < samples*triesPerSample; try++ {
		length := len(b.code)
		s, refusal := b.sample(op)
		if fault := (*isel.InstrError)(nil); errors.As(refusal, &fault) && fault.Fault == isel.MissingFeature && fault.Instruction == b.desc.OpcodeName(op) {
			return nil, refusal
		}
		if refusal != nil {
			err = refusal
		} else if fault := b.addTrials(s); fault != nil {
			return nil, fault
		}
		if refusal != nil || len(s.trials) == 0 {
			b.code = b.code[:length]
			continue
		}
		if found = append(found, s); s.traps {
			break
		}
	}
	if len(found) == 0 {
		return nil, err
	}
	return found, nil
}

// sample draws operands, and draws again whichever the target refuses.
func (b *bench) sample(op runtime.Opcode) (s *snippet, err error) {
	info := b.desc.Instruction(op)
	infos := slices.Concat(info.Outs, info.Ins)
	s = &snippet{instr: isel.Instr{Opcode: op, Operands: make([]isel.Operand, len(infos))}}
	operands := s.instr.Operands
	for i := range operands {
		operands[i] = b.operand(infos[i], operands[:i])
	}
	for range 200 {
		for i, operand := range infos {
			if operand.TiedTo != 0 {
				operands[i] = operands[operand.TiedTo-1]
			} else if i >= len(info.Outs) && b.Oracle.Table().IsRelative(op, i-len(info.Outs)) {
				operands[i] = isel.Imm(0)
			}
		}
		i := b.random.IntN(max(len(operands), 1))
		if b.Allows != nil && !b.Allows(&s.instr) {
			err = errors.New("no operands are allowed")
		} else if _, err = b.assemble(s.instr); err == nil {
			return s, b.place(s)
		}
		var fault *isel.InstrError
		ok := errors.As(err, &fault)
		if len(operands) == 0 || ok && fault.Fault == isel.MissingFeature {
			break
		}
		if ok && fault.Instruction == info.Name && fault.Operand >= 0 {
			i = fault.Operand
		}
		if infos[i].TiedTo != 0 {
			i = int(infos[i].TiedTo) - 1
		}
		operands[i] = b.operand(infos[i], operands)
	}
	return nil, err
}

func (b *bench) operand(info runtime.OperandInfo, others []isel.Operand) isel.Operand {
	desc, r := b.desc, b.random
	class := desc.Class(info.Class)
	if class == nil {
		switch n := int64(r.Uint64()) >> r.IntN(64); r.IntN(5) {
		case 0:
			return isel.Imm(r.Int64N(17))
		case 1:
			return isel.Imm(1<<r.IntN(64) - r.Int64N(2))
		case 2:
			return isel.Imm(n << r.IntN(5))
		default:
			return isel.Imm(n)
		}
	}
	registers := slices.DeleteFunc(slices.Clone(class.Registers), func(reg runtime.Reg) bool {
		return desc.Overlaps(reg, b.Cursor) || slices.ContainsFunc(b.Avoid, func(avoided runtime.Reg) bool { return desc.Overlaps(reg, avoided) })
	})
	if len(registers) == 0 || r.IntN(8) == 0 && info.TiedTo == 0 && isOptional(info) {
		return isel.Reg(runtime.NoReg)
	}
	if len(others) > 0 && r.IntN(6) == 0 {
		if twin := others[r.IntN(len(others))]; slices.Contains(registers, twin.Reg) {
			return twin
		}
	}
	return isel.Reg(registers[r.IntN(len(registers))])
}

// isOptional reports whether an operand is a part of an address, where the target may take no register.
func isOptional(info runtime.OperandInfo) bool { return strings.Contains(info.Name, ".") }

func (b *bench) assemble(instrs ...isel.Instr) ([]byte, error) {
	code, err := isel.Assemble(b.Target, &isel.List{Instrs: instrs}, nil)
	if err != nil {
		return nil, err
	}
	return code.Bytes, nil
}

// spillClass returns the class with the widest type that can spill a register, or NoClass.
func (b *bench) spillClass(r runtime.Reg) (widest runtime.RegClass) {
	for i, info := range b.desc.Classes {
		class := runtime.RegClass(i + 1)
		if info.CopyCost >= 0 && info.Contains(r) && (widest == runtime.NoClass || b.Oracle.ClassType(class).Bits() > b.Oracle.ClassType(widest).Bits()) {
			widest = class
		}
	}
	return widest
}

// transfers returns code that loads or stores the registers of s.
func (b *bench) transfers(s *snippet, loads bool) []byte {
	var ordinary, special []byte
	for i, r := range s.roots {
		offset, class := int64(ownRegisters+8*i), b.spillClass(r)
		if class == runtime.NoClass {
			special = append(special, b.Transfer(r, offset, loads)...)
			continue
		}
		var list isel.List
		move := b.Target.Spill
		if loads {
			move = b.Target.Reload
		}
		b.must(nil, move(&list, r, class, 0))
		instr := &list.Instrs[0]
		slot := slices.IndexFunc(instr.Operands, func(o isel.Operand) bool { return o.Kind == isel.SlotOperand })
		b.must(nil, b.Target.ResolveSlot(instr, slot, b.Cursor, offset))
		ordinary = b.must(b.Target.Encode(ordinary, instr))
	}
	if loads {
		return append(special, ordinary...)
	}
	return append(ordinary, special...)
}

// place adds the code of s to the program. It may jump backward or forward.
func (b *bench) place(s *snippet) (err error) {
	const longest, alignment = 128, 16
	info := b.desc.Instruction(s.instr.Opcode)
	named := slices.Concat(info.Defs, info.Uses, b.Watch)
	for _, o := range s.instr.Operands {
		named = append(named, o.Reg)
	}
	for _, r := range named {
		if root, _ := b.Oracle.Table().Root(r); r != runtime.NoReg && !slices.Contains(s.roots, root) {
			s.roots = append(s.roots, root)
		}
	}
	here := func() uint64 { return uint64(dataAddress + len(b.code)) }
	pad := func(to uint64) { b.code = append(b.code, make([]byte, to-here())...) }
	stores := b.transfers(s, false)
	landing, isBackward := slices.Concat(stores, b.tails[1]), b.random.IntN(2) == 0
	if isBackward {
		pad((here() + alignment - 1) &^ (alignment - 1))
		s.landing, b.code = here(), append(b.code, landing...)
	}
	s.start, b.code = here(), append(b.code, b.transfers(s, true)...)
	if b.Before != nil {
		b.code = append(b.code, b.must(b.assemble(b.Before(&s.instr)...))...)
	}
	if s.at = here(); !isBackward {
		s.landing = (s.at + longest + uint64(len(landing))) &^ (alignment - 1)
	}
	for i := range info.Ins {
		if b.Oracle.Table().IsRelative(s.instr.Opcode, i) {
			s.instr.Operands[len(info.Outs)+i] = isel.Imm(int64(s.landing - s.at))
		}
	}
	if s.bytes, err = b.assemble(s.instr); err != nil {
		return err
	}
	if b.code = append(b.code, slices.Concat(s.bytes, stores, b.tails[0])...); !isBackward {
		if here() > s.landing {
			return fmt.Errorf("it takes %d bytes", len(s.bytes))
		}
		pad(s.landing)
		b.code = append(b.code, landing...)
	}
	return nil
}
