// Instructions and their operands.

#ifndef TDGO_PRELUDE_INSTRUCTIONS
#define TDGO_PRELUDE_INSTRUCTIONS

// The operators of operand lists, and a mark for any number of further operands.
def ops;
def outs;
def ins;
def variable_ops;

class Operand<ValueType ty> : DAGOperand {
  ValueType Type = ty;
  string PrintMethod = "printOperand";
  string EncoderMethod = "";
  string OperandType = "OPERAND_UNKNOWN";
  dag MIOperandInfo = (ops); // The parts of a compound operand.
}

let OperandType = "OPERAND_IMMEDIATE" in
foreach type = [i1, i8, i16, i32, i64, f32, f64] in
def type#imm : Operand<type>;

// A register class with its own way of printing or encoding.
class RegisterOperand<RegisterClassLike regclass, string pm = "printOperand">
    : DAGOperand {
  RegisterClassLike RegClass = regclass;
  string PrintMethod = pm;
  string EncoderMethod = "";
  string OperandType = "OPERAND_REGISTER";
}

// An operand that a result pattern may leave out.
class OperandWithDefaultOps<ValueType ty, dag defaultops> : Operand<ty> {
  dag DefaultOps = defaultops;
}

class PredicateOp;
class PredicateOperand<ValueType ty, dag OpTypes, dag AlwaysVal>
    : OperandWithDefaultOps<ty, AlwaysVal>, PredicateOp {
  let MIOperandInfo = OpTypes;
}

class OptionalDefOperand<ValueType ty, dag OpTypes, dag defaultops>
    : OperandWithDefaultOps<ty, defaultops> {
  let MIOperandInfo = OpTypes;
}

// A register that holds a pointer.
class PointerLikeRegClass<int Kind> {
  int RegClassKind = Kind;
}
def ptr_rc : PointerLikeRegClass<0>;

// An operand of any type.
class unknown_class;
def unknown : unknown_class;

def zero_reg; // No register.
def undef_tied_input;

class InstructionEncoding {
  int Size; // In bytes.
  string DecoderNamespace = "";
  list<Predicate> Predicates = [];
}

class EncodingByHwMode<list<HwMode> Ms = [], list<InstructionEncoding> Ts = []>
    : HwModeSelect<Ms, !size(Ts)> {
  list<InstructionEncoding> Objects = Ts;
}

// A subclass gives the encoding as a field named Inst, whose bits may be those
// of fields that are named as the operands.
class Instruction : InstructionEncoding {
  let Size = 0;
  string Namespace = "";
  dag OutOperandList;
  dag InOperandList;
  string AsmString = "";
  EncodingByHwMode EncodingInfos;
  string Constraints = ""; // Such as "$dst = $src" or "@earlyclobber $dst".
  list<Register> Uses = []; // Read without being an operand.
  list<Register> Defs = []; // Written without being an operand.
  list<SchedReadWrite> SchedRW;
  bits<64> TSFlags = 0; // For the target's own use.

  // Selection.
  list<dag> Pattern;
  int AddedComplexity = 0;
  int CodeSize = 0;
  bit usesCustomInserter = false;

  // Effects. Those left unset follow from the patterns.
  bit mayLoad = ?;
  bit mayStore = ?;
  bit hasSideEffects = ?;
  bit mayRaiseFPException = false;

  // Control flow.
  bit isBranch = false;
  bit isIndirectBranch = false;
  bit isCall = false;
  bit isReturn = false;
  bit isTrap = false;
  bit isTerminator = false;
  bit isBarrier = false; // Never falls through.
  bit hasDelaySlot = false;
  bit hasCtrlDep = false;

  // What it computes, and what may be done with it.
  bit isAdd = false;
  bit isBitcast = false;
  bit isCompare = false;
  bit isMoveImm = false;
  bit isMoveReg = false;
  bit isSelect = false;
  bit isCommutable = false;
  bit isConvertibleToThreeAddress = false;
  bit isPredicable = false;
  bit isReMaterializable = false;
  bit isAsCheapAsAMove = false;
  bit isNotDuplicable = false;
  bit canFoldAsLoad = false;
  bit variadicOpsAreDefs = false;

  // Where it exists.
  bit isPseudo = false; // Has no encoding.
  bit isMeta = false; // Becomes no code at all.
  bit isCodeGenOnly = false;
  bit isAsmParserOnly = false;
  bit hasNoSchedulingInfo = false;
}

class StandardPseudoInstruction : Instruction {
  let Namespace = "TargetOpcode";
  let mayLoad = false;
  let mayStore = false;
  let isPseudo = true;
  let isCodeGenOnly = true;
  let hasNoSchedulingInfo = true;
}

// The instructions that every target has, for a register allocator to resolve.
let OutOperandList = (outs unknown:$dst), hasSideEffects = false in {
  let InOperandList = (ins unknown:$supersrc, i32imm:$subidx) in
  def EXTRACT_SUBREG : StandardPseudoInstruction;

  let InOperandList = (ins unknown:$supersrc, unknown:$subsrc, i32imm:$subidx),
      Constraints = "$supersrc = $dst" in
  def INSERT_SUBREG : StandardPseudoInstruction;

  let InOperandList = (ins), isMeta = true, isReMaterializable = true,
      isAsCheapAsAMove = true in
  def IMPLICIT_DEF : StandardPseudoInstruction;

  // Widens $subsrc, given that the rest of its register already holds $implsrc.
  let InOperandList = (ins unknown:$implsrc, unknown:$subsrc, i32imm:$subidx) in
  def SUBREG_TO_REG : StandardPseudoInstruction;

  let isAsCheapAsAMove = true in {
    let InOperandList = (ins unknown:$src, i32imm:$regclass) in
    def COPY_TO_REGCLASS : StandardPseudoInstruction;

    // Takes a register class, then pairs of a value and a SubRegIndex.
    let InOperandList = (ins unknown:$supersrc, variable_ops) in
    def REG_SEQUENCE : StandardPseudoInstruction;

    let InOperandList = (ins unknown:$src), hasNoSchedulingInfo = false in
    def COPY : StandardPseudoInstruction;
  }
}

#endif
