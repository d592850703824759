package mctest

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An explorer finds the samples of one instruction.
type explorer struct {
	*comparison
	random   *rand.Rand
	op       runtime.Opcode
	operands []runtime.OperandInfo

	base     []isel.Operand   // the first that are printed
	offered  [][]isel.Operand // for each operand
	allowed  [][]isel.Operand // those of them that are printed
	seen     map[string]bool
	found    []sample
	byLength map[int][][]isel.Operand // the operands of the samples that are encoded
}

func (c *comparison) samples() (samples []sample, probes []probe) {
	desc := c.Target.Description()
	registers, integers := []isel.Operand{isel.Reg(runtime.NoReg)}, boundaries()
	for i := range desc.Registers {
		registers = append(registers, isel.Reg(runtime.Reg(i+1)))
	}
	var explorers []*explorer
	varying := 0
	for i, info := range desc.Instructions {
		if info.Properties.Has(runtime.IsPseudo) {
			continue
		}
		e := &explorer{
			comparison: c, random: rand.New(rand.NewPCG(1, uint64(i))), op: runtime.FirstInstruction + runtime.Opcode(i),
			operands: slices.Concat(info.Outs, info.Ins), seen: map[string]bool{}, byLength: map[int][][]isel.Operand{},
		}
		for _, operand := range e.operands {
			if operand.Class == runtime.NoClass {
				e.offered = append(e.offered, integers)
			} else {
				e.offered = append(e.offered, registers)
			}
		}
		if e.explore() {
			explorers, c.Covered = append(explorers, e), append(c.Covered, e.op)
			varying += min(len(e.byLength)-1, 1)
		}
	}
	for _, e := range explorers {
		if len(e.byLength) > 1 {
			e.mutate(cmp.Or(c.Mutations, 100_000) / varying)
		}
		samples, probes = append(samples, e.found...), append(probes, e.probes()...)
	}
	return samples, probes
}

// boundaries returns the integers at and near each power of two, the smallest first.
func boundaries() (integers []isel.Operand) {
	set := map[int64]bool{}
	for shift := range 64 {
		for _, delta := range [...]int64{-33, -32, -16, -8, -4, -2, -1, 0, 1} {
			set[1<<shift+delta], set[-1<<shift+delta] = true, true
		}
	}
	for value := range int64(40) {
		set[value] = true
	}
	magnitude := func(v int64) int64 { return v ^ v>>63 }
	for _, value := range slices.SortedFunc(maps.Keys(set), func(a, b int64) int {
		return cmp.Or(cmp.Compare(magnitude(a), magnitude(b)), cmp.Compare(b, a))
	}) {
		integers = append(integers, isel.Imm(value))
	}
	return integers
}

// explore tries each operand with the others fixed, then all at random. It reports whether any sample is encoded.
func (e *explorer) explore() bool {
	base, err := e.firstPrinted()
	if fault := (*isel.InstrError)(nil); errors.As(err, &fault) && fault.Fault == isel.MissingFeature {
		e.Unavailable = append(e.Unavailable, e.op)
		return false
	} else if err != nil {
		e.fault(sample{instr: isel.Instr{Opcode: e.op}}, "found no operands for it: %v", err)
		return false
	}
	e.base, e.allowed = base, make([][]isel.Operand, len(base))
	for i := range base {
		for _, o := range e.offered[i] {
			if e.operands[i].TiedTo != 0 {
				break
			}
			if _, ok := e.print(e.with(base, i, o)); ok {
				e.allowed[i] = append(e.allowed[i], o)
			}
		}
	}
	e.try(base)
	for i := range base {
		for _, o := range edges(e.allowed[i]) {
			e.try(e.with(base, i, o))
			if o.Kind == isel.RegOperand {
				e.try(e.with(e.randomOperands(), i, o))
			}
		}
	}
	for range 20 * len(base) {
		e.try(e.randomOperands())
	}
	if len(e.byLength) == 0 {
		e.fault(e.found[0], "no operands are encoded: %v", e.found[0].err)
	}
	return len(e.byLength) > 0
}

// firstPrinted moves on whichever operand the target objects to, until it has no objection.
func (e *explorer) firstPrinted() ([]isel.Operand, error) {
	next := make([]int, len(e.operands))
	operands := make([]isel.Operand, len(next))
	for i, operand := range e.operands {
		if class := e.Target.Description().Class(operand.Class); class != nil && len(class.Registers) > 0 {
			next[i] = int(class.Registers[0])
		}
	}
	for {
		for i := range operands {
			operands[i] = e.offered[i][next[i]]
		}
		_, err := e.Target.AppendAsm(nil, &isel.Instr{Opcode: e.op, Operands: e.tie(operands)})
		var fault *isel.InstrError
		ok := errors.As(err, &fault)
		if !ok || fault.Operand < 0 {
			return operands, err
		}
		i := fault.Operand
		if out := e.operands[i].TiedTo; out != 0 {
			i = int(out) - 1
		}
		if next[i]++; next[i] == len(e.offered[i]) {
			return nil, err
		}
	}
}

func (e *explorer) tie(operands []isel.Operand) []isel.Operand {
	for i, operand := range e.operands {
		if operand.TiedTo != 0 {
			operands[i] = operands[operand.TiedTo-1]
		}
	}
	return operands
}

func (e *explorer) with(operands []isel.Operand, i int, o isel.Operand) []isel.Operand {
	operands = slices.Clone(operands)
	operands[i] = o
	return e.tie(operands)
}

func byValue(a, b isel.Operand) int { return cmp.Compare(a.Imm, b.Imm) }

// edges thins out a long list of integers to its ends and the limits of whole bytes.
func edges(allowed []isel.Operand) []isel.Operand {
	if len(allowed) <= 160 || allowed[0].Kind == isel.RegOperand {
		return allowed
	}
	kept := []isel.Operand{slices.MinFunc(allowed, byValue), slices.MaxFunc(allowed, byValue)}
	for _, limit := range [...]int64{0, 1, math.MaxInt8, math.MaxUint8, math.MaxInt16, math.MaxUint16, math.MaxInt32, math.MaxUint32} {
		kept = append(kept, isel.Imm(limit), isel.Imm(limit+1), isel.Imm(^limit), isel.Imm(^limit-1))
	}
	return kept
}

// randomOperands favours what short forms need: a register used twice, and small numbers.
func (e *explorer) randomOperands() []isel.Operand {
	operands := make([]isel.Operand, len(e.operands))
	for i := range operands {
		if e.allowed[i] != nil {
			operands[i] = e.randomOperand(operands[:i], i)
		}
	}
	return e.tie(operands)
}

func (e *explorer) randomOperand(others []isel.Operand, i int) isel.Operand {
	allowed := e.allowed[i]
	o := allowed[e.random.IntN(len(allowed))]
	switch e.random.IntN(4) {
	case 0:
		return allowed[e.random.IntN(min(len(allowed), 3))]
	case 1:
		if o.Kind == isel.ImmOperand { // any number that is as wide, often a round one
			width := bits.Len64(uint64(o.Imm ^ o.Imm>>63))
			o.Imm = (o.Imm ^ e.random.Int64()&(1<<width-1)) &^ (1<<e.random.IntN(5) - 1)
		} else if len(others) > 0 {
			if twin := others[e.random.IntN(len(others))]; slices.Contains(allowed, twin) {
				return twin
			}
		}
	case 2:
		if o.Kind == isel.ImmOperand {
			return allowed[e.random.IntN(min(len(allowed), 128))]
		}
	}
	return o
}

// mutate changes one operand of a sample at a time. It gives each length of
// encoding as many tries, and so finds the borders between them.
func (e *explorer) mutate(tries int) {
	for range tries {
		lengths := slices.Sorted(maps.Keys(e.byLength))
		samples := e.byLength[lengths[e.random.IntN(len(lengths))]]
		operands := samples[e.random.IntN(len(samples))]
		if i := e.random.IntN(len(operands)); e.allowed[i] == nil || e.random.IntN(4) == 0 {
			e.try(e.randomOperands())
		} else {
			e.try(e.with(operands, i, e.randomOperand(operands, i)))
		}
	}
}

// print reports whether the target prints some operands. If not, it must not encode them.
func (e *explorer) print(operands []isel.Operand) (s sample, ok bool) {
	s.instr = isel.Instr{Opcode: e.op, Operands: operands}
	text, refusal := e.Target.AppendAsm(nil, &s.instr)
	s.text = string(text)
	s.code, s.err = e.Target.Encode(nil, &s.instr)
	if refusal == nil {
		return s, true
	}
	e.Refused++
	if s.err == nil {
		e.fault(s, "we give % x, but will not print it: %v", s.code, refusal)
	}
	return s, false
}

func (e *explorer) try(operands []isel.Operand) {
	s, ok := e.print(operands)
	key := s.text + "\x00" + string(s.code)
	if !ok || e.seen[key] {
		return
	}
	e.seen[key] = true
	e.found = append(e.found, s)
	if s.err == nil {
		e.byLength[len(s.code)] = append(e.byLength[len(s.code)], operands)
	}
}
