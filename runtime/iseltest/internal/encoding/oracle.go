// Package encoding is the oracle for encoders.
//
// It encodes samples of each instruction with compression off, and compares
// them: an operand that cannot be read back shows as two samples of one
// instruction with the same bytes. Where Inst gives the bits it also decodes, which
// finds the collisions that no two samples happen on. Compression is checked apart.
package encoding

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/isel"
)

// Tables are the fields of an iseltest.Encodings.
type Tables struct {
	Encoder *impl.Encoder
	Printer *impl.Printer
	Catalog *impl.Catalog
	Hooks   func(impl.Choice) (impl.EncodeHooks, impl.PrintHooks)

	Places impl.ByInstruction[string]
	Shared [][]runtime.Opcode
	Lossy  map[runtime.Opcode][]uint8
}

// An Oracle checks one target. It is for one goroutine.
type Oracle struct {
	Tables
	rules *impl.Rules
	desc  *runtime.Description
	plain impl.Encoder // it never compresses
	forms []*form      // of the instructions that have bytes

	subtargets map[string]*subtarget // by their features
	common     map[uint32]*domain    // by kind, where no hook can make them differ
	faults     []string
	blamed     map[[2]*form]bool
}

// New returns the oracle for some tables.
func New(tables Tables) *Oracle {
	o := &Oracle{
		Tables: tables, rules: tables.Encoder.Rules, desc: tables.Encoder.Rules.Description, plain: *tables.Encoder,
		subtargets: map[string]*subtarget{}, common: map[uint32]*domain{}, blamed: map[[2]*form]bool{},
	}
	o.plain.Encodings = slices.Clone(o.plain.Encodings)
	for i := range o.plain.Encodings {
		o.plain.Encodings[i].Shorter = nil
		if f := o.newForm(i); f != nil {
			o.forms = append(o.forms, f)
		}
	}
	return o
}

// A form is an instruction that has bytes.
type form struct {
	op     runtime.Opcode
	info   *runtime.InstrInfo
	place  string
	layout *impl.Layout
	*impl.Encoding
	*impl.Signature

	fixed, mask uint64 // of Inst, with the first byte lowest
}

func (o *Oracle) newForm(index int) *form {
	f := &form{
		op: runtime.FirstInstruction + runtime.Opcode(index), info: &o.desc.Instructions[index], place: o.Places[index],
		Encoding: &o.Encoder.Encodings[index], Signature: &o.rules.Signatures[o.rules.SignatureOf[index]],
	}
	f.layout = &o.Encoder.Layouts[f.Layout]
	if f.layout.Refusal != "" || f.layout.Size == 0 && !f.isHooked() {
		return nil
	}
	mask := ones(8 * f.layout.Size)
	for _, field := range f.layout.Fields {
		mask &^= ones(field.Width) << field.To
	}
	f.fixed, f.mask = o.reorder(f, f.Bits), o.reorder(f, mask)
	return f
}

func (f *form) isHooked() bool { return f.layout.Hook != 0 }

func (f *form) operandName(i int) string {
	if name := slices.Concat(f.info.Outs, f.info.Ins)[i].Name; name != "" {
		return fmt.Sprintf("operand %d ($%s)", i, name)
	}
	return "operand " + strconv.Itoa(i)
}

// A value is an operand: a runtime.Reg or an immediate, as its kind has it.
type value int64

// A sample is an instruction with its operands.
type sample struct {
	*form
	values []value
}

func (a sample) equals(b sample) bool { return a.form == b.form && slices.Equal(a.values, b.values) }

// tied gives each tied input its output's value.
func (a sample) tied() sample {
	for i, param := range a.Params {
		if param.TiedTo != 0 {
			a.values[i] = a.values[param.TiedTo-1]
		}
	}
	return a
}

func (a sample) with(i int, v value) sample {
	a.values = slices.Clone(a.values)
	a.values[i] = v
	return a.tied()
}

// owner returns the operand that decides operand i.
func (f *form) owner(i int) int { return cmp.Or(int(f.Params[i].TiedTo), i+1) - 1 }

func (a sample) swapped(i, j int) sample { return a.with(i, a.values[j]).with(j, a.values[i]) }

func (o *Oracle) isRegister(f *form, i int) bool {
	return o.rules.Kinds[f.Params[i].Kind].Class != runtime.NoClass
}

// fill makes instr the instruction that a stands for.
func (o *Oracle) fill(instr *isel.Instr, a sample) *isel.Instr {
	instr.Opcode, instr.Operands = a.op, instr.Operands[:0]
	for i, v := range a.values {
		if o.isRegister(a.form, i) {
			instr.Operands = append(instr.Operands, isel.Reg(runtime.Reg(v)))
		} else {
			instr.Operands = append(instr.Operands, isel.Imm(int64(v)))
		}
	}
	return instr
}

// spell returns a sample by the names of the description.
func (o *Oracle) spell(a sample) string {
	words := make([]string, len(a.values))
	for i, v := range a.values {
		switch {
		case !o.isRegister(a.form, i):
			words[i] = strconv.FormatInt(int64(v), 10)
		case runtime.Reg(v) == runtime.NoReg:
			words[i] = "zero_reg"
		default:
			words[i] = o.desc.Register(runtime.Reg(v)).Name
		}
	}
	return "(" + strings.TrimSpace(a.info.Name+" "+strings.Join(words, ", ")) + ")"
}

// takeFaults returns the faults found since it was last called.
func (o *Oracle) takeFaults() []string {
	faults := o.faults
	o.faults = nil
	clear(o.blamed)
	return faults
}

func ones(n uint8) uint64 { return 1<<n - 1 }
