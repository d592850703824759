package impl

import (
	"strings"
	"unicode"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// Rules say when an instruction is well formed.
type Rules struct {
	Description *runtime.Description
	Conditions  []string // the names of the predicates
	Kinds       []Kind
	Signatures  []Signature
	SignatureOf ByInstruction[uint32]
}

// ByInstruction is a table with a row for each instruction.
type ByInstruction[T any] []T

// A Condition is an index in Rules.Conditions.
type Condition uint32

// A Hook numbers a method of the selector, from 1.
type Hook uint32

// A Checker runs the code of a description.
type Checker interface {
	// Holds reports whether a predicate holds on the subtarget.
	Holds(Condition) bool
	// Value returns the bits that stand for an immediate, or refuses it.
	Value(hook Hook, value int64) (bits uint64, ok bool)
}

// A Signature is what some instructions ask of the subtarget and of their operands.
type Signature struct {
	Conditions []Condition
	Params     []Param
	Variadic   bool
	Refusal    string // if not empty, why the instructions cannot be checked
}

// A Param is the place of one operand.
type Param struct {
	Kind   uint32 // an index in Rules.Kinds
	TiedTo uint8  // as in runtime.OperandInfo
}

// A Kind is a set of operands: the registers of Class, or else immediates.
type Kind struct {
	Name  string
	Any   bool // it holds every operand
	Class runtime.RegClass

	Optional bool // it holds NoReg too
	Relative bool // the immediate is a distance from its instruction

	Min, Max int64
	ZeroBits uint8    // how many of the lowest bits must be 0
	Names    []string // if there are any, how each value prints; "?" refuses it
	Leaf     Hook     // must accept the value
	Value    Hook     // must accept the value, and gives its bits
}

// A stage says how much of an instruction must have been decided.
type stage bool

const (
	symbolic stage = false // it may have virtual registers, slots, symbols and the like
	resolved stage = true
)

// A verdict is the outcome of a check. Making one costs nothing, unlike an error.
type verdict struct {
	failed bool
	fault  isel.InstrFault
	at     int // the operand, or the Condition of a MissingFeature
}

func fail(fault isel.InstrFault, at int) verdict { return verdict{true, fault, at} }

func (r *Rules) signature(op runtime.Opcode) *Signature {
	return &r.Signatures[r.SignatureOf[op-runtime.FirstInstruction]]
}

// known returns an error unless op is an instruction of the target.
func (r *Rules) known(op runtime.Opcode) error {
	if r.Description.Instruction(op) == nil {
		return r.refuse(op, "not an instruction of "+r.Description.Name)
	}
	return nil
}

func (r *Rules) check(c Checker, sig *Signature, operands []isel.Operand, stage stage) verdict {
	if sig.Refusal != "" {
		return fail(isel.NotSupported, -1)
	}
	for _, condition := range sig.Conditions {
		if !c.Holds(condition) {
			return fail(isel.MissingFeature, int(condition))
		}
	}
	if len(operands) < len(sig.Params) || len(operands) > len(sig.Params) && !sig.Variadic {
		return fail(isel.WrongCount, -1)
	}
	for i, param := range sig.Params {
		o, k := &operands[i], &r.Kinds[param.Kind]
		if !r.isMember(k, o) && !k.isInRange(o) {
			if fault, ok := r.fits(c, k, o, stage); !ok {
				return fail(fault, i)
			}
		}
		if param.TiedTo != 0 {
			if out := &operands[param.TiedTo-1]; !same(out, o) && isResolved(out) && isResolved(o) {
				return fail(isel.BrokenTie, i)
			}
		}
	}
	return verdict{}
}

func isResolved(o *isel.Operand) bool {
	return o.Kind == isel.ImmOperand || o.Kind == isel.RegOperand && !o.Reg.IsVirtual()
}

// isUnspellable reports whether o is a symbol whose name no assembler would read back.
func isUnspellable(o *isel.Operand) bool {
	return o.Kind == isel.SymbolOperand && (o.Symbol == "" || strings.ContainsFunc(o.Symbol, unicode.IsControl))
}

// same compares resolved operands.
func same(a, b *isel.Operand) bool {
	if a.Kind == isel.RegOperand {
		return b.Kind == isel.RegOperand && a.Reg == b.Reg
	}
	return a.Kind == b.Kind && a.Imm == b.Imm
}

// isMember is the commonest way to fit, and is small enough to be inlined.
func (r *Rules) isMember(k *Kind, o *isel.Operand) bool {
	return k.Class != runtime.NoClass && o.Kind == isel.RegOperand && o.SubReg == 0 && r.Description.Classes[k.Class-1].Members.Has(o.Reg)
}

// isInRange is the next commonest: an integer of a kind that asks nothing more.
func (k *Kind) isInRange(o *isel.Operand) bool {
	return o.Kind == isel.ImmOperand && k.Min <= o.Imm && o.Imm <= k.Max &&
		k.Class == runtime.NoClass && k.ZeroBits == 0 && k.Leaf|k.Value == 0 && k.Names == nil
}

func (r *Rules) fits(c Checker, k *Kind, o *isel.Operand, stage stage) (isel.InstrFault, bool) {
	switch {
	case o.Kind == isel.RegOperand && !o.Reg.IsVirtual():
		if o.SubReg != 0 || k.Class == runtime.NoClass && !k.Any {
			return isel.WrongKind, false
		}
		if k.Any {
			return isel.WrongClass, o.Reg == runtime.NoReg || r.Description.Register(o.Reg) != nil
		}
		return isel.WrongClass, r.isMember(k, o) || k.Optional && o.Reg == runtime.NoReg
	case o.Kind == isel.ImmOperand:
		if k.Class != runtime.NoClass || k.Any {
			return isel.WrongKind, k.Any
		}
		return k.holds(c, o.Imm)
	case stage == resolved || o.Kind > isel.PoolOperand || isUnspellable(o):
		return isel.WrongKind, false
	case k.Any || o.Kind == isel.SlotOperand:
		return isel.WrongKind, true
	}
	return isel.WrongKind, (o.Kind == isel.RegOperand) == (k.Class != runtime.NoClass)
}

func (k *Kind) holds(c Checker, value int64) (isel.InstrFault, bool) {
	switch {
	case value < k.Min || value > k.Max || k.Names != nil && k.Names[value] == "?":
		return isel.OutOfRange, false
	case value&(1<<k.ZeroBits-1) != 0:
		return isel.Misaligned, false
	}
	return isel.OutOfRange, accepts(c, k.Leaf, value) && accepts(c, k.Value, value)
}

func accepts(c Checker, hook Hook, value int64) bool {
	if hook == 0 {
		return true
	}
	_, ok := c.Value(hook, value)
	return ok
}
