package model

import "strings"

// An OperandForm says what sort of record an [OperandKind] is.
type OperandForm uint8

// The forms of operand.
const (
	// UnknownOperand is unknown: a value of any type.
	UnknownOperand OperandForm = iota
	// RegisterOperand is a RegisterClass, RegisterOperand or RegClassByHwMode.
	RegisterOperand
	// PointerOperand is a PointerLikeRegClass.
	PointerOperand
	// ValueOperand is an Operand: an immediate, a label or a group of sub-operands.
	ValueOperand
)

// An OperandKind is a record that can stand in an instruction's outs or ins.
type OperandKind struct {
	Def
	Form        OperandForm
	Class       ByMode[*RegisterClass] // of a RegisterOperand
	Type        ByMode[*ValueType]     // of a ValueOperand
	OperandType string                 // as in "OPERAND_IMMEDIATE"
	Sub         []*Operand             // from MIOperandInfo

	// HasDefault says that a result may leave the operand out, and get Default,
	// which has one tree for each machine operand.
	HasDefault bool
	Default    []*Node

	// Predicate is set if the record is also a fragment with a predicate, such
	// as an ImmLeaf.
	Predicate *NodePredicate
}

// An Operand is an entry of an instruction's outs or ins, or a part of one.
type Operand struct {
	Name string // without the $; a part may have none
	Kind *OperandKind
	Sub  []*Operand // the parts of Kind.Sub, as this instruction names them

	// Index is the place of the operand, or of its first part, among the
	// instruction's machine operands: outs then ins, with each part counted.
	Index int

	TiedTo       *Operand // on an input, the output that must get the same register
	EarlyClobber bool
	FieldBits    int // the width of the instruction's bits field of the same name, or 0
}

// An Instruction is a machine instruction or a pseudo-instruction.
type Instruction struct {
	Def
	Index     int // in Target.Instructions
	Namespace string
	AsmString string

	Outs, Ins    []*Operand
	VariadicOuts bool
	Variadic     bool // either list ends in variable_ops
	Constraints  string
	Defs, Uses   []*Register

	Predicates []*Predicate
	Size       int
	CodeSize   int

	// Declared are the flags that the record sets. Unset are those that it
	// leaves as ?, which only MayLoad, MayStore and HasSideEffects can be.
	Declared, Unset Flags

	// Flags are Declared and what the patterns imply.
	Flags Flags

	// HasPattern says that the instruction has a pattern of its own, so that
	// HasChain is known.
	HasPattern bool
}

// Flags is a set of an instruction's properties.
type Flags uint32

// Each flag but HasChain is a field of Instruction of nearly the same name.
const (
	MayLoad Flags = 1 << iota
	MayStore
	HasSideEffects
	MayRaiseFPException
	IsReturn
	IsBranch
	IsIndirectBranch
	IsCall
	IsBarrier
	IsTerminator
	IsTrap
	IsCompare
	IsMoveImm
	IsMoveReg
	IsBitcast
	IsSelect
	IsCommutable
	IsReMaterializable
	IsAsCheapAsAMove
	IsPseudo
	IsCodeGenOnly
	IsMeta
	CanFoldAsLoad
	HasCtrlDep
	HasDelaySlot
	UsesCustomInserter
	HasChain // some node of the instruction's own pattern has a chain
)

// Ordered holds the flags with which an inner instruction of a result takes its turn in the source's chain.
const Ordered = MayLoad | MayStore | HasSideEffects | HasChain | HasCtrlDep | CanFoldAsLoad

// flagFields lists the field of each flag, lowest bit first.
const flagFields = "mayLoad mayStore hasSideEffects mayRaiseFPException isReturn isBranch " +
	"isIndirectBranch isCall isBarrier isTerminator isTrap isCompare isMoveImm isMoveReg " +
	"isBitcast isSelect isCommutable isReMaterializable isAsCheapAsAMove isPseudo " +
	"isCodeGenOnly isMeta canFoldAsLoad hasCtrlDep hasDelaySlot usesCustomInserter hasChain"

// Has reports whether f holds any of the flags in g.
func (f Flags) Has(g Flags) bool { return f&g != 0 }

// String returns the names of the flags' fields, as in "mayLoad|isCall".
func (f Flags) String() string { return bitNames(uint32(f), flagFields) }

func bitNames(set uint32, names string) string {
	var held []string
	for name := range strings.FieldsSeq(names) {
		if set&1 != 0 {
			held = append(held, name)
		}
		set >>= 1
	}
	return strings.Join(held, "|")
}
