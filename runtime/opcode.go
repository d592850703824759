package runtime

import "strconv"

// An Opcode says what a node does. Names are stable; numbers are not.
// docs/operations.md defines the generic ones, and package interp is that definition in code.
type Opcode uint32

// The generic opcodes. A generated package numbers its description's other
// nodes from FirstTargetNode, and its instructions from FirstInstruction.
const (
	NoOpcode Opcode = iota // of an invalid or deleted node
	replaced               // its operands are the values that took the place of its results

	// Leaves and bookkeeping. These stay in a selected DAG.
	EntryToken     // the chain at the start of the block
	TokenFactor    // joins chains that need no order among themselves
	CopyFromReg    // (chain, register); Mem may say how the value is extended
	CopyToReg      // (chain, register, value)
	Register       // Imm is a Reg
	BasicBlock     // Imm is a Block
	Condition      // Imm is a CondCode
	ValueType      // Imm is an MVT
	TargetConstant // an immediate operand of an instruction
	TargetConstantFP
	TargetFrameIndex
	TargetGlobalAddress
	TargetConstantPool

	// Leaves that must be selected into a register.
	Constant      // Imm is the value, sign-extended
	ConstantFP    // Imm holds the IEEE 754 bits
	FrameIndex    // the address of the stack slot Imm
	GlobalAddress // the address of a Symbol
	ConstantPool  // the address of 8 constant bytes, which are Imm
	Undef

	// Integer operations.
	Add
	Sub
	Mul
	MulHS
	MulHU
	SDiv
	UDiv
	SRem
	URem
	And
	Or
	Xor
	SMin
	SMax
	UMin
	UMax
	Shl
	Srl
	Sra
	Rotl
	Rotr
	Abs
	BSwap
	BitReverse
	Ctlz
	Cttz
	Ctpop
	SignExtend
	ZeroExtend
	AnyExtend
	Truncate
	SignExtendInReg // (value, ValueType)

	// Checked arithmetic. The second result is 1 if the first has wrapped around, else 0.
	SAddO
	UAddO
	SSubO
	USubO
	SMulO
	UMulO

	// Floating-point operations.
	FAdd
	FSub
	FMul
	FDiv
	FMinimum
	FMaximum
	FCopySign
	FMA
	FNeg
	FAbs
	FSqrt
	FCeil
	FFloor
	FTrunc
	FRoundEven
	FPExtend
	FPRound
	SIntToFP
	UIntToFP
	FPToSInt
	FPToUInt
	FPToSIntSat // (value, ValueType) saturates at the limits of that type
	FPToUIntSat

	// Operations on any type.
	Bitcast
	SetCC  // (left, right, Condition) gives 0 or 1
	Select // (condition, if 1, if 0)

	// Memory. The first operand is a chain, and so is the last result.
	Load          // (chain, address)
	Store         // (chain, value, address)
	AtomicLoad    // (chain, address)
	AtomicStore   // (chain, value, address)
	AtomicCmpSwap // (chain, address, expected, new)
	AtomicSwap    // (chain, address, value), as are those up to AtomicLoadUMax
	AtomicLoadAdd
	AtomicLoadSub
	AtomicLoadAnd
	AtomicLoadOr
	AtomicLoadXor
	AtomicLoadNand
	AtomicLoadMin
	AtomicLoadMax
	AtomicLoadUMin
	AtomicLoadUMax
	AtomicFence // (chain, ordering, scope); see DAG.Fence

	// Control. The first operand is a chain, and so is the result.
	Br      // (chain, BasicBlock)
	BrCond  // (chain, condition, BasicBlock)
	BrInd   // (chain, address)
	BrTable // (chain, index, BasicBlock...)
	Call    // (chain, callee, Register..., glue if any) also gives glue
	Return  // (chain, Register..., glue if any)
	Trap    // (chain)

	FirstTargetNode
	FirstInstruction Opcode = 1 << 20
)

// IsInstruction reports whether op is a machine instruction.
func (op Opcode) IsInstruction() bool { return op >= FirstInstruction }

// IsSelected reports whether a node with this opcode may stay in a selected DAG.
func (op Opcode) IsSelected() bool {
	return op >= FirstInstruction || EntryToken <= op && op < Constant
}

// IsLeaf reports whether op is a generic opcode whose nodes hold only an Imm.
func (op Opcode) IsLeaf() bool { return op.isGeneric() && genericNodes[op].signature == &leaf }

func (op Opcode) isGeneric() bool { return EntryToken <= op && op < FirstTargetNode }

// String returns the name of a generic opcode, and the number of any other;
// see [Description.OpcodeName] for those.
func (op Opcode) String() string {
	if !op.isGeneric() {
		return "Opcode(" + strconv.Itoa(int(op)) + ")"
	}
	return genericNodes[op].name
}

// GoString returns op as a Go expression.
func (op Opcode) GoString() string {
	if !op.isGeneric() {
		return "runtime." + op.String()
	}
	return "runtime." + genericNodes[op].ident
}

// LookupOpcode returns the generic opcode that an SDNode record spells as
// enum, such as "ISD::ADD".
func LookupOpcode(enum string) (Opcode, bool) {
	for op := EntryToken; op < FirstTargetNode; op++ {
		if genericNodes[op].enum == enum {
			return op, true
		}
	}
	return NoOpcode, false
}

const (
	reads  = HasChain | HasMemOperand | MayLoad
	writes = HasChain | HasMemOperand | MayStore
)

var genericNodes = [FirstTargetNode]struct {
	ident, name, enum string
	properties        Properties
	signature         *signature
}{
	EntryToken:          {"EntryToken", "EntryToken", "ISD::EntryToken", 0, &leaf},
	TokenFactor:         {"TokenFactor", "TokenFactor", "ISD::TokenFactor", 0, &tokenFactor},
	CopyFromReg:         {"CopyFromReg", "CopyFromReg", "ISD::CopyFromReg", HasChain | OptInGlue | OptOutGlue, &copyFrom},
	CopyToReg:           {"CopyToReg", "CopyToReg", "ISD::CopyToReg", HasChain | OptInGlue | OptOutGlue | SideEffect, &copyTo},
	Register:            {"Register", "Register", "ISD::Register", 0, &leaf},
	BasicBlock:          {"BasicBlock", "bb", "ISD::BasicBlock", 0, &leaf},
	Condition:           {"Condition", "cond", "ISD::CONDCODE", 0, &leaf},
	ValueType:           {"ValueType", "vt", "ISD::VALUETYPE", 0, &leaf},
	TargetConstant:      {"TargetConstant", "timm", "ISD::TargetConstant", 0, &leaf},
	TargetConstantFP:    {"TargetConstantFP", "tfpimm", "ISD::TargetConstantFP", 0, &leaf},
	TargetFrameIndex:    {"TargetFrameIndex", "tframeindex", "ISD::TargetFrameIndex", 0, &leaf},
	TargetGlobalAddress: {"TargetGlobalAddress", "tglobaladdr", "ISD::TargetGlobalAddress", 0, &leaf},
	TargetConstantPool:  {"TargetConstantPool", "tconstpool", "ISD::TargetConstantPool", 0, &leaf},
	Constant:            {"Constant", "imm", "ISD::Constant", 0, &leaf},
	ConstantFP:          {"ConstantFP", "fpimm", "ISD::ConstantFP", 0, &leaf},
	FrameIndex:          {"FrameIndex", "frameindex", "ISD::FrameIndex", 0, &leaf},
	GlobalAddress:       {"GlobalAddress", "globaladdr", "ISD::GlobalAddress", 0, &leaf},
	ConstantPool:        {"ConstantPool", "constpool", "ISD::ConstantPool", 0, &leaf},
	Undef:               {"Undef", "undef", "ISD::UNDEF", 0, &leaf},
	Add:                 {"Add", "add", "ISD::ADD", Commutative, &intBinary},
	Sub:                 {"Sub", "sub", "ISD::SUB", 0, &intBinary},
	Mul:                 {"Mul", "mul", "ISD::MUL", Commutative, &intBinary},
	MulHS:               {"MulHS", "mulhs", "ISD::MULHS", Commutative, &intBinary},
	MulHU:               {"MulHU", "mulhu", "ISD::MULHU", Commutative, &intBinary},
	SDiv:                {"SDiv", "sdiv", "ISD::SDIV", 0, &intBinary},
	UDiv:                {"UDiv", "udiv", "ISD::UDIV", 0, &intBinary},
	SRem:                {"SRem", "srem", "ISD::SREM", 0, &intBinary},
	URem:                {"URem", "urem", "ISD::UREM", 0, &intBinary},
	And:                 {"And", "and", "ISD::AND", Commutative, &intBinary},
	Or:                  {"Or", "or", "ISD::OR", Commutative, &intBinary},
	Xor:                 {"Xor", "xor", "ISD::XOR", Commutative, &intBinary},
	SMin:                {"SMin", "smin", "ISD::SMIN", Commutative, &intBinary},
	SMax:                {"SMax", "smax", "ISD::SMAX", Commutative, &intBinary},
	UMin:                {"UMin", "umin", "ISD::UMIN", Commutative, &intBinary},
	UMax:                {"UMax", "umax", "ISD::UMAX", Commutative, &intBinary},
	Shl:                 {"Shl", "shl", "ISD::SHL", 0, &shift},
	Srl:                 {"Srl", "srl", "ISD::SRL", 0, &shift},
	Sra:                 {"Sra", "sra", "ISD::SRA", 0, &shift},
	Rotl:                {"Rotl", "rotl", "ISD::ROTL", 0, &shift},
	Rotr:                {"Rotr", "rotr", "ISD::ROTR", 0, &shift},
	Abs:                 {"Abs", "abs", "ISD::ABS", 0, &intUnary},
	BSwap:               {"BSwap", "bswap", "ISD::BSWAP", 0, &intUnary},
	BitReverse:          {"BitReverse", "bitreverse", "ISD::BITREVERSE", 0, &intUnary},
	Ctlz:                {"Ctlz", "ctlz", "ISD::CTLZ", 0, &bitCount},
	Cttz:                {"Cttz", "cttz", "ISD::CTTZ", 0, &bitCount},
	Ctpop:               {"Ctpop", "ctpop", "ISD::CTPOP", 0, &bitCount},
	SignExtend:          {"SignExtend", "sext", "ISD::SIGN_EXTEND", 0, &intExtend},
	ZeroExtend:          {"ZeroExtend", "zext", "ISD::ZERO_EXTEND", 0, &intExtend},
	AnyExtend:           {"AnyExtend", "anyext", "ISD::ANY_EXTEND", 0, &intExtend},
	Truncate:            {"Truncate", "trunc", "ISD::TRUNCATE", 0, &intTruncate},
	SignExtendInReg:     {"SignExtendInReg", "sext_inreg", "ISD::SIGN_EXTEND_INREG", 0, &inReg},
	SAddO:               {"SAddO", "saddo", "ISD::SADDO", Commutative, &checked},
	UAddO:               {"UAddO", "uaddo", "ISD::UADDO", Commutative, &checked},
	SSubO:               {"SSubO", "ssubo", "ISD::SSUBO", 0, &checked},
	USubO:               {"USubO", "usubo", "ISD::USUBO", 0, &checked},
	SMulO:               {"SMulO", "smulo", "ISD::SMULO", Commutative, &checked},
	UMulO:               {"UMulO", "umulo", "ISD::UMULO", Commutative, &checked},
	FAdd:                {"FAdd", "fadd", "ISD::FADD", Commutative, &floatBinary},
	FSub:                {"FSub", "fsub", "ISD::FSUB", 0, &floatBinary},
	FMul:                {"FMul", "fmul", "ISD::FMUL", Commutative, &floatBinary},
	FDiv:                {"FDiv", "fdiv", "ISD::FDIV", 0, &floatBinary},
	FMinimum:            {"FMinimum", "fminimum", "ISD::FMINIMUM", Commutative, &floatBinary},
	FMaximum:            {"FMaximum", "fmaximum", "ISD::FMAXIMUM", Commutative, &floatBinary},
	FCopySign:           {"FCopySign", "fcopysign", "ISD::FCOPYSIGN", 0, &copySign},
	FMA:                 {"FMA", "fma", "ISD::FMA", 0, &floatTernary},
	FNeg:                {"FNeg", "fneg", "ISD::FNEG", 0, &floatUnary},
	FAbs:                {"FAbs", "fabs", "ISD::FABS", 0, &floatUnary},
	FSqrt:               {"FSqrt", "fsqrt", "ISD::FSQRT", 0, &floatUnary},
	FCeil:               {"FCeil", "fceil", "ISD::FCEIL", 0, &floatUnary},
	FFloor:              {"FFloor", "ffloor", "ISD::FFLOOR", 0, &floatUnary},
	FTrunc:              {"FTrunc", "ftrunc", "ISD::FTRUNC", 0, &floatUnary},
	FRoundEven:          {"FRoundEven", "froundeven", "ISD::FROUNDEVEN", 0, &floatUnary},
	FPExtend:            {"FPExtend", "fpextend", "ISD::FP_EXTEND", 0, &floatExtend},
	FPRound:             {"FPRound", "fpround", "ISD::FP_ROUND", 0, &floatRound},
	SIntToFP:            {"SIntToFP", "sint_to_fp", "ISD::SINT_TO_FP", 0, &intToFloat},
	UIntToFP:            {"UIntToFP", "uint_to_fp", "ISD::UINT_TO_FP", 0, &intToFloat},
	FPToSInt:            {"FPToSInt", "fp_to_sint", "ISD::FP_TO_SINT", 0, &floatToInt},
	FPToUInt:            {"FPToUInt", "fp_to_uint", "ISD::FP_TO_UINT", 0, &floatToInt},
	FPToSIntSat:         {"FPToSIntSat", "fp_to_sint_sat", "ISD::FP_TO_SINT_SAT", 0, &saturate},
	FPToUIntSat:         {"FPToUIntSat", "fp_to_uint_sat", "ISD::FP_TO_UINT_SAT", 0, &saturate},
	Bitcast:             {"Bitcast", "bitconvert", "ISD::BITCAST", 0, &bitcast},
	SetCC:               {"SetCC", "setcc", "ISD::SETCC", 0, &compare},
	Select:              {"Select", "select", "ISD::SELECT", 0, &choose},
	Load:                {"Load", "load", "ISD::LOAD", reads, &load},
	Store:               {"Store", "store", "ISD::STORE", writes, &store},
	AtomicLoad:          {"AtomicLoad", "atomic_load", "ISD::ATOMIC_LOAD", reads, &load},
	AtomicStore:         {"AtomicStore", "atomic_store", "ISD::ATOMIC_STORE", writes, &store},
	AtomicCmpSwap:       {"AtomicCmpSwap", "atomic_cmp_swap", "ISD::ATOMIC_CMP_SWAP", reads | writes, &compareSwap},
	AtomicSwap:          {"AtomicSwap", "atomic_swap", "ISD::ATOMIC_SWAP", reads | writes, &readModifyWrite},
	AtomicLoadAdd:       {"AtomicLoadAdd", "atomic_load_add", "ISD::ATOMIC_LOAD_ADD", reads | writes, &readModifyWrite},
	AtomicLoadSub:       {"AtomicLoadSub", "atomic_load_sub", "ISD::ATOMIC_LOAD_SUB", reads | writes, &readModifyWrite},
	AtomicLoadAnd:       {"AtomicLoadAnd", "atomic_load_and", "ISD::ATOMIC_LOAD_AND", reads | writes, &readModifyWrite},
	AtomicLoadOr:        {"AtomicLoadOr", "atomic_load_or", "ISD::ATOMIC_LOAD_OR", reads | writes, &readModifyWrite},
	AtomicLoadXor:       {"AtomicLoadXor", "atomic_load_xor", "ISD::ATOMIC_LOAD_XOR", reads | writes, &readModifyWrite},
	AtomicLoadNand:      {"AtomicLoadNand", "atomic_load_nand", "ISD::ATOMIC_LOAD_NAND", reads | writes, &readModifyWrite},
	AtomicLoadMin:       {"AtomicLoadMin", "atomic_load_min", "ISD::ATOMIC_LOAD_MIN", reads | writes, &readModifyWrite},
	AtomicLoadMax:       {"AtomicLoadMax", "atomic_load_max", "ISD::ATOMIC_LOAD_MAX", reads | writes, &readModifyWrite},
	AtomicLoadUMin:      {"AtomicLoadUMin", "atomic_load_umin", "ISD::ATOMIC_LOAD_UMIN", reads | writes, &readModifyWrite},
	AtomicLoadUMax:      {"AtomicLoadUMax", "atomic_load_umax", "ISD::ATOMIC_LOAD_UMAX", reads | writes, &readModifyWrite},
	AtomicFence:         {"AtomicFence", "atomic_fence", "ISD::ATOMIC_FENCE", HasChain | SideEffect, &fence},
	Br:                  {"Br", "br", "ISD::BR", HasChain | SideEffect, &jump},
	BrCond:              {"BrCond", "brcond", "ISD::BRCOND", HasChain | SideEffect, &branch},
	BrInd:               {"BrInd", "brind", "ISD::BRIND", HasChain | SideEffect, &jumpTo},
	BrTable:             {"BrTable", "br_table", "TDGO::BR_TABLE", HasChain | SideEffect | Variadic, &jumpTo},
	Call:                {"Call", "call", "TDGO::CALL", HasChain | SideEffect | Variadic | OptInGlue | OutGlue, &jumpTo},
	Return:              {"Return", "return", "TDGO::RETURN", HasChain | SideEffect | Variadic | OptInGlue, &effect},
	Trap:                {"Trap", "trap", "ISD::TRAP", HasChain | SideEffect, &effect},
}
