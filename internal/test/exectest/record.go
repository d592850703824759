package exectest

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An outcome is what a meaning makes of a record.
type outcome struct {
	exit      meaning.Exit
	registers []interp.Value
	memory    []interp.Value // nil if it is not touched
}

// addTrials adds the records of those random inputs on which the meaning of s is defined.
func (b *bench) addTrials(s *snippet) error {
	count := inputsPerSample
	if len(s.roots) == 0 {
		count = 1
	}
	for range count {
		record := b.newRecord(s)
		first, err := b.aim(s, record)
		if first == nil && errors.Is(err, interp.ErrMayTrap) {
			continue
		} else if err != nil {
			return err
		}
		t := recordTrial{len(b.data), [2]*outcome{first}}
		if b.hasChosen {
			t.outcomes[1], _ = b.interpret(s, record, 1)
		}
		s.trials, b.data = append(s.trials, t), append(b.data, record...)
		if s.traps = first.exit.Kind == meaning.Traps; s.traps {
			break
		}
	}
	return nil
}

func (b *bench) newRecord(s *snippet) []byte {
	info, record := b.desc.Instruction(s.instr.Opcode), make([]byte, s.recordSize())
	put := func(offset int, bits uint64) { binary.LittleEndian.PutUint64(record[offset:], bits) }
	var constants []int64
	for _, o := range s.instr.Operands {
		if o.Kind == isel.ImmOperand {
			constants = append(constants, o.Imm)
		}
	}
	inputs := b.Oracle.Inputs(b.random, constants...)
	draw := func(t runtime.MVT) uint64 { return inputs(t).Bits | b.random.Uint64()&^(1<<t.Bits()-1) }

	put(ownCode, s.start)
	infos, types := slices.Concat(info.Outs, info.Ins), []runtime.MVT{b.Pointer}
	for i, root := range s.roots {
		t := b.Pointer
		for j, o := range s.instr.Operands {
			if whole, _ := b.Oracle.Table().Root(o.Reg); whole == root {
				t = b.Oracle.ClassType(infos[j].Class)
			}
		}
		bits := draw(t)
		if root == b.Target.Roles().StackPointer && slices.Contains(info.Uses, root) {
			bits = uint64(recordsAddress + len(b.data) + memoryCentre)
		} else if b.Prepare != nil {
			bits = b.Prepare(root, t, bits)
		}
		put(ownRegisters+8*i, bits)
		types = append(types, t)
	}
	for offset := ownMemory; offset < ownRegisters; offset += 8 {
		put(offset, b.random.Uint64())
	}
	put(memoryCentre, draw(types[b.random.IntN(len(types))]))
	return record
}

// A miss is an access or a jump that is so many bytes short of where the program allows one.
type miss struct {
	by     uint64
	isJump bool
}

func (*miss) Error() string { return "it reaches beyond its record" }

func (*miss) Unwrap() error { return interp.ErrMayTrap }

// aim changes a record until its instruction reaches only the record's memory and the landing, and returns the outcome.
func (b *bench) aim(s *snippet, record []byte) (*outcome, error) {
	result, err := b.interpret(s, record, 0)
	words := []int{memoryCentre}
	for i, r := range s.roots {
		if !isFloat(b.Oracle.ClassType(b.spillClass(r))) && b.spillClass(r) != runtime.NoClass {
			words = append(words, ownRegisters+8*i)
		}
	}
	for _, isJump := range []bool{false, true} {
		var missed *miss
		ok := errors.As(err, &missed)
		if !ok || missed.isJump != isJump {
			continue
		}
		for _, offset := range words {
			old := binary.LittleEndian.Uint64(record[offset:])
			binary.LittleEndian.PutUint64(record[offset:], old+missed.by)
			result, err = b.interpret(s, record, 0)
			if again := (*miss)(nil); err == nil || errors.As(err, &again) && again.isJump && !isJump {
				break
			}
			binary.LittleEndian.PutUint64(record[offset:], old)
		}
	}
	return result, err
}

// interpret runs the meaning of s on the record that is to be added next.
func (b *bench) interpret(s *snippet, record []byte, arm int) (*outcome, error) {
	memory := &recordMemory{code: b.code, landing: s.landing, base: uint64(recordsAddress + len(b.data) + ownMemory), contents: record[ownMemory:ownRegisters]}
	m := b.Oracle.NewMachine(memory)
	b.hasChosen = false
	m.Choose = func() int { b.hasChosen = true; return arm }
	m.Initial = func(root runtime.Reg, _ runtime.MVT) uint64 {
		if i := slices.Index(s.roots, root); i >= 0 {
			return binary.LittleEndian.Uint64(record[ownRegisters+8*i:])
		}
		b.failf(s, "its meaning reads %s, which is not among its operands or Uses", b.desc.Register(root).Name)
		return 0
	}
	exit, err := m.Run(&meaning.Code{Instrs: []isel.Instr{s.instr}, Addresses: []uint64{s.at, s.at + uint64(len(s.bytes))}})
	if err != nil {
		return nil, err
	}
	if exit.Kind != meaning.FallsThrough && exit.Kind != meaning.Traps && exit.Address != s.landing {
		return nil, &miss{s.landing - exit.Address, true}
	}
	result := &outcome{exit: exit}
	for _, r := range s.roots {
		result.registers = append(result.registers, m.Get(r, b.Oracle.ClassType(b.spillClass(r))))
	}
	if memory.bytes != nil {
		result.memory = memory.bytes.Bytes
	}
	return result, nil
}

// A recordMemory is the memory of a record, and the program's code to read.
type recordMemory struct {
	code, contents []byte
	base, landing  uint64
	bytes          *interp.Region
}

func (m *recordMemory) region(address uint64) (*interp.Region, error) {
	// Only the centre is sure to suit an access of any alignment, and the stack grows down from there.
	if centre := m.base + memoryCentre - ownMemory; address != centre && address != centre-8 {
		return nil, &miss{by: centre - address}
	}
	if m.bytes == nil {
		m.bytes = interp.NewRegion(m.base, m.contents)
	}
	return m.bytes, nil
}

func (m *recordMemory) Load(address uint64, t runtime.MVT) (interp.Value, error) {
	if address == m.landing {
		return interp.NewRegion(address, m.code[address-dataAddress:][:8]).Load(address, t)
	}
	region, err := m.region(address)
	if err != nil {
		return interp.Value{}, err
	}
	return region.Load(address, t)
}

func (m *recordMemory) Store(address uint64, v interp.Value) error {
	region, err := m.region(address)
	if err != nil {
		return err
	}
	return region.Store(address, v)
}
