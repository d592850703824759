package impl

import (
	"encoding/binary"
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An Encoder turns instructions into bytes.
type Encoder struct {
	Rules     *Rules
	Refusal   string // if not empty, why nothing can be encoded
	BigEndian bool
	Layouts   []Layout
	Encodings ByInstruction[Encoding]
}

// An Encoding is that of one instruction.
type Encoding struct {
	Bits    uint64 // those that no operand gives
	Layout  uint32 // an index in Encoder.Layouts
	Format  uint32 // for the layout's hook
	Shorter []Compression
}

// A Layout says where operands go, or names a hook that knows.
type Layout struct {
	Size    uint8 // in bytes
	Fields  []Field
	Hook    Hook
	Refusal string // if not empty, why there is no encoding
}

// A Field is a run of an operand's bits in an instruction.
type Field struct{ Operand, From, Width, To uint8 }

// A Compression is another instruction that can stand for one with certain operands.
type Compression struct {
	To         runtime.Opcode
	Conditions []Condition
	Match      []Arg // what each operand of the original must be
	Build      []Arg // what each operand of To is
}

// An Arg is an operand in a Compression.
type Arg struct {
	Same uint8  // if not 0, 1 + the index of the original's operand that it equals
	Kind uint32 // if not 0, 1 + the index of a Kind that holds it

	Fixed bool // it is Reg or, if that is NoReg, Imm
	Reg   runtime.Reg
	Imm   int64
}

func (a *Arg) fixed() isel.Operand {
	if a.Reg != runtime.NoReg {
		return isel.Reg(a.Reg)
	}
	return isel.Imm(a.Imm)
}

// is reports whether a resolved operand is the fixed one.
func (a *Arg) is(o *isel.Operand) bool {
	if a.Reg != runtime.NoReg {
		return o.Kind == isel.RegOperand && o.Reg == a.Reg
	}
	return o.Kind == isel.ImmOperand && o.Imm == a.Imm
}

// EncodeHooks runs the code that encoding needs.
type EncodeHooks interface {
	Checker
	Encode(hook Hook, code []byte, instr *isel.Instr, format uint32) ([]byte, error)
}

// A Scratch is the memory that an Encoder reuses. The zero Scratch is ready.
type Scratch struct {
	short isel.Instr
	busy  bool
}

// Encode appends the bytes of instr. On an error it returns code as it was.
func (e *Encoder) Encode(hooks EncodeHooks, scratch *Scratch, code []byte, instr *isel.Instr) ([]byte, error) {
	r, op := e.Rules, instr.Opcode
	if op == runtime.NoOpcode {
		return code, nil
	}
	if err := r.known(op); err != nil {
		return code, err
	}
	if e.Refusal != "" {
		return code, r.refuse(op, e.Refusal)
	}
	encoding := &e.Encodings[op-runtime.FirstInstruction]
	if why := e.Layouts[encoding.Layout].Refusal; why != "" {
		return code, r.refuse(op, why)
	}
	if v := r.check(hooks, r.signature(op), instr.Operands, resolved); v.failed {
		return code, r.explain(instr, v)
	}
	if scratch.busy { // A hook has called Encode.
		scratch = new(Scratch)
	}
	for i := range encoding.Shorter {
		if e.compress(hooks, &encoding.Shorter[i], instr, &scratch.short) {
			scratch.busy = true
			longer, err := e.write(hooks, code, &scratch.short)
			scratch.busy = false
			if err == nil {
				return longer, nil
			}
		}
	}
	longer, err := e.write(hooks, code, instr)
	if err != nil {
		if _, ok := err.(*isel.InstrError); !ok { //nolint:errorlint // a wrapped one is about another instruction
			err = &isel.InstrError{Instruction: r.Description.OpcodeName(op), Operand: -1, Fault: isel.RefusedByHook, Err: err}
		}
		return code, err
	}
	return longer, nil
}

// compress reports whether c applies to instr, and if so leaves the result in short.
func (e *Encoder) compress(hooks Checker, c *Compression, instr, short *isel.Instr) bool {
	for _, condition := range c.Conditions {
		if !hooks.Holds(condition) {
			return false
		}
	}
	for i := range c.Match {
		arg, o := &c.Match[i], &instr.Operands[i]
		if arg.Same != 0 && !same(o, &instr.Operands[arg.Same-1]) || arg.Fixed && !arg.is(o) || arg.Kind != 0 && !e.inKind(hooks, arg, o) {
			return false
		}
	}
	short.Opcode, short.Tag, short.Mem, short.Operands = c.To, instr.Tag, instr.Mem, short.Operands[:0]
	for i := range c.Build {
		arg := &c.Build[i]
		if arg.Fixed {
			short.Operands = append(short.Operands, arg.fixed())
		} else {
			short.Operands = append(short.Operands, instr.Operands[arg.Same-1])
		}
		if arg.Kind != 0 && !e.inKind(hooks, arg, &short.Operands[i]) {
			return false
		}
	}
	return !e.Rules.check(hooks, e.Rules.signature(c.To), short.Operands, resolved).failed
}

func (e *Encoder) inKind(hooks Checker, arg *Arg, o *isel.Operand) bool {
	k := &e.Rules.Kinds[arg.Kind-1]
	if k.Class != runtime.NoClass && !k.Optional {
		return e.Rules.isMember(k, o)
	}
	_, ok := e.Rules.fits(hooks, k, o, resolved)
	return ok
}

// write encodes an instruction that has been checked.
func (e *Encoder) write(hooks EncodeHooks, code []byte, instr *isel.Instr) ([]byte, error) {
	encoding := &e.Encodings[instr.Opcode-runtime.FirstInstruction]
	layout := &e.Layouts[encoding.Layout]
	if layout.Hook != 0 {
		return hooks.Encode(layout.Hook, code, instr, encoding.Format)
	}
	word, params := encoding.Bits, e.Rules.signature(instr.Opcode).Params
	for _, f := range layout.Fields {
		var value uint64
		if o := &instr.Operands[f.Operand]; o.Kind == isel.ImmOperand {
			value = uint64(o.Imm)
			if hook := e.Rules.Kinds[params[f.Operand].Kind].Value; hook != 0 {
				value, _ = hooks.Value(hook, o.Imm)
			}
		} else if o.Reg != runtime.NoReg {
			value = e.Rules.Description.Registers[o.Reg-1].Encoding
		}
		word |= value >> f.From & (1<<f.Width - 1) << f.To
	}
	if e.BigEndian {
		word = bits.ReverseBytes64(word << (64 - 8*layout.Size))
	}
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], word)
	return append(code, bytes[:layout.Size]...), nil
}
