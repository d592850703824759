package ir

import (
	"strconv"

	"github.com/tdgo/tdgo/runtime"
)

// The operations that no DAG has.
const (
	Param    = runtime.FirstInstruction - 1 - iota // parameter Imm of its block
	Result                                         // result Imm of Args[0], which it follows
	TrapIf                                         // traps with the code Imm if Args[0] is 1
	variable                                       // in a Draft, what a variable holds

	// FirstLowered and the opcodes from it up to these are left to lowering.
	FirstLowered = runtime.FirstInstruction - 16
)

// An Instr is one operation. Beside Param, Result and TrapIf, Op is one of these:
//
//	Constant, ConstantFP   Imm: sign-extended, or the bits
//	FrameIndex             Imm: in Slots
//	GlobalAddress          Imm: in Symbols
//	CopyFromReg            Imm: the number of a pinned register
//	CopyToReg              the same; Args: value
//	Add to Select          Args; Imm: the CondCode of SetCC, the MVT of SignExtendInReg
//	SAddO to UMulO         the same; a Result with Imm 1, the I1 flag, always follows
//	Load to AtomicFence    Args: as in a DAG, with no chain; see Offset and Mem
//	Call                   Args: the address, if indirect; see Callee and List; all its Results follow
//	a target's own node    Args; it has no effects
//	Br                     one edge
//	BrCond                 Args: condition; the edge for 1, then that for 0
//	BrTable                Args: an unsigned index; the edge for one beyond the Table, then the others
//	Return                 see List
//	Trap                   Imm: the code
//
// Unlike a DAG's, a division traps on a zero divisor, SDiv traps on overflow, and
// SRem by -1 gives 0. Saturation is to the whole range of Type.
type Instr struct {
	Op   runtime.Opcode
	Tag  runtime.Tag
	Type runtime.MVT // NoType if it is not a value
	Args [3]Value    // the unused ones are last, and 0
	Imm  int64
}

// Operands returns the Args that are in use.
func (in *Instr) Operands() []Value {
	n := 0
	for n < len(in.Args) && in.Args[n] != 0 {
		n++
	}
	return in.Args[:n]
}

// Access returns the Imm of an operation on memory. Only a Load or Store has an offset.
func Access(mem runtime.MemOperand, offset int32) int64 {
	return int64(uint32(offset)) | int64(uint8(min(mem.Type, 0xff)))<<32 | int64(mem.Ext)<<40 | int64(mem.Ordering)<<48
}

// Offset returns what a Load or Store adds to its address.
func (in *Instr) Offset() int32 { return int32(in.Imm) }

// Mem describes an operation on memory. Only a Load or Store of an integer has a
// narrower type in memory, and a Load is then SignExt or ZeroExt.
func (in *Instr) Mem() runtime.MemOperand {
	return runtime.MemOperand{
		Type:     runtime.MVT(uint8(in.Imm >> 32)),
		Ext:      runtime.Extension(in.Imm >> 40),
		Ordering: runtime.Ordering(in.Imm >> 48),
	}
}

func (in *Instr) span() Span { return Span{int32(in.Imm >> 32), int32(in.Imm)} }

func (s Span) imm() int64 { return int64(s.Start)<<32 | int64(s.End) }

// IsTerminator reports whether in ends its block.
func (in *Instr) IsTerminator() bool {
	return runtime.Br <= in.Op && in.Op <= runtime.Trap && in.Op != runtime.Call
}

// HasEffect reports whether in must run even if its value is not used.
func (in *Instr) HasEffect() bool {
	op := in.Op
	return runtime.Store <= op && op <= runtime.Trap || IsDivision(op) || op == TrapIf || op == runtime.CopyToReg
}

func (in *Instr) hasList() bool { return in.Op == runtime.Call || in.Op == runtime.Return }

// IsDivision reports whether op gives an integer quotient or remainder.
func IsDivision(op runtime.Opcode) bool { return runtime.SDiv <= op && op <= runtime.URem }

// IsChecked reports whether op also gives an overflow flag.
func IsChecked(op runtime.Opcode) bool { return runtime.SAddO <= op && op <= runtime.UMulO }

// IsTargetNode reports whether op is one of a description's own nodes.
func IsTargetNode(op runtime.Opcode) bool { return runtime.FirstTargetNode <= op && op < FirstLowered }

// IsInteger reports whether t is an integer type.
func IsInteger(t runtime.MVT) bool { return runtime.I1 <= t && t <= runtime.I64 }

// IsFloat reports whether t is a float type.
func IsFloat(t runtime.MVT) bool { return t == runtime.F32 || t == runtime.F64 }

func isData(t runtime.MVT) bool { return runtime.I1 <= t && t <= runtime.F64 }

// OpName returns how op is spelt in text and errors.
func OpName(op runtime.Opcode) string {
	switch op {
	case Param:
		return "parameter"
	case Result:
		return "result"
	case TrapIf:
		return "trap_if"
	case runtime.Constant, runtime.ConstantFP:
		return "const"
	case runtime.FrameIndex, runtime.GlobalAddress:
		return "address"
	case runtime.CopyFromReg:
		return "read_pinned"
	case runtime.CopyToReg:
		return "write_pinned"
	case runtime.Br:
		return "jump"
	case runtime.BrCond:
		return "branch"
	case runtime.BrTable:
		return "switch"
	}
	if IsTargetNode(op) {
		return "node"
	}
	return op.String()
}

// A TrapCode says why a function stopped.
type TrapCode uint16

// The codes that operations raise.
const (
	DivideByZero TrapCode = 1 + iota
	IntegerOverflow
	StackOverflow

	FirstUserTrap TrapCode = 16
)

// String returns words such as "integer divide by zero", or "trap 16".
func (c TrapCode) String() string {
	switch c {
	case DivideByZero:
		return "integer divide by zero"
	case IntegerOverflow:
		return "integer overflow"
	case StackOverflow:
		return "stack overflow"
	}
	return "trap " + strconv.Itoa(int(c))
}
