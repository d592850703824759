// Package hooks is the part of the x86-64 target that no pattern can express.
//
// tdgo copies the other files here into each package that it generates for this
// target. This one stands in for the generated names, so that the hooks can be
// compiled and checked where they are. Do not import it: none of its names is
// promised, and its Selector selects nothing.
package hooks

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// Selector stands in for the generated type.
type Selector struct {
	DAG       *runtime.DAG
	Subtarget struct{ HasAVX bool }

	isel.Target
	AppendOperand func(text []byte, o isel.Operand) []byte
}

// Format stands in for the generated type. X86Formats.td explains its fields.
type Format struct {
	Opcode, Map, Prefix, Digit, ImmBytes                           uint8
	HasFixedModRM, Lock, Narrow, Wide, Vex, HasByteRegister, Swaps bool
	RegAt, RmAt, MemAt, PoolAt, VexAt, LowAt, ImmAt, TargetAt      uint8
	ByteOpcode, AccumulatorOpcode, OneOpcode, ReversedOpcode       uint8
}

// The generated registers that the hooks use.
const (
	RAX runtime.Reg = iota + 1
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	RIP
	EFLAGS
)

// The generated sub-register indices.
//
//nolint:revive // They are named as their records are.
const (
	Sub_8bit runtime.SubRegIndex = iota + 1
	Sub_16bit
	Sub_32bit
)

// The generated nodes and instructions that the hooks use.
//
//nolint:revive // They are named as their records are.
const (
	X86ISD_OVERFLOWED = runtime.FirstTargetNode + iota
	X86ISD_SADDO
	X86ISD_SMULO
	X86ISD_SSUBO
	X86ISD_UADDO
	X86ISD_UMULO
	X86ISD_USUBO
	ADD64ri
	ADD64rr
	AND64rr
	CALL
	CALL64m
	CMOV64rr
	CMP16rr
	CMP32rr
	CMP64mr
	CMP64rr
	CMP8rr
	JCC
	JMP
	JMP32
	JMP64m
	JMP64r
	JMP_TABLE
	LEA64r
	LOCK_CMPXCHG16mr
	LOCK_CMPXCHG32mr
	LOCK_CMPXCHG64mr
	LOCK_CMPXCHG8mr
	MOV16mr
	MOV16rm
	MOV16rr
	MOV32mr
	MOV32rm
	MOV32rr
	MOV64mr
	MOV64rm
	MOV64rr
	MOV8mr
	MOV8rm
	MOV8rr
	MOVAPSrr
	MOVSDmr
	MOVSDrm
	MOVSSmr
	MOVSSrm
	MOVSX64rm32
	NOT64r
	OR64rr
	POP64r
	PUSH64r
	SUB64mi
	SUB64ri
	UD2
	VMOVAPSrr
	VMOVSDmr
	VMOVSDrm
	VMOVSSmr
	VMOVSSrm
	XOR64rr
)
