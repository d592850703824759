// The nodes of a DAG that are the same on every target.

#ifndef TDGO_PRELUDE_NODES
#define TDGO_PRELUDE_NODES

class SDNodeProperty;
def SDNPCommutative : SDNodeProperty; // In its first two operands.
def SDNPAssociative : SDNodeProperty;
def SDNPHasChain    : SDNodeProperty; // Takes and gives a chain.
def SDNPOutGlue     : SDNodeProperty;
def SDNPInGlue      : SDNodeProperty;
def SDNPOptInGlue   : SDNodeProperty;
def SDNPMayStore    : SDNodeProperty;
def SDNPMayLoad     : SDNodeProperty;
def SDNPSideEffect  : SDNodeProperty;
def SDNPMemOperand  : SDNodeProperty; // Describes the memory that it touches.
def SDNPVariadic    : SDNodeProperty; // May have more operands than its profile.

// Anything that can be the operator of a source pattern.
class SDPatternOperator {
  list<SDNodeProperty> Properties = [];
}

// A node is known by its opcode: two records with the same one are one node.
class SDNode<string opcode, SDTypeProfile typeprof,
             list<SDNodeProperty> props = [], string sdclass = "SDNode">
    : SDPatternOperator {
  let Properties = props;
  string Opcode = opcode;
  string SDClass = sdclass;
  SDTypeProfile TypeProfile = typeprof;
  bit IsStrictFP = false;
  bits<32> TSFlags = 0;
}

// Leaves. One with a leading t is already an instruction's operand, and is not
// selected.
def imm          : SDNode<"ISD::Constant", SDTIntLeaf, [], "ConstantSDNode">;
def timm         : SDNode<"ISD::TargetConstant", SDTIntLeaf, [], "ConstantSDNode">;
def fpimm        : SDNode<"ISD::ConstantFP", SDTFPLeaf, [], "ConstantFPSDNode">;
def vt           : SDNode<"ISD::VALUETYPE", SDTOther, [], "VTSDNode">;
def bb           : SDNode<"ISD::BasicBlock", SDTOther, [], "BasicBlockSDNode">;
def cond         : SDNode<"ISD::CONDCODE", SDTOther, [], "CondCodeSDNode">;
def undef        : SDNode<"ISD::UNDEF", SDTUNDEF>;
def frameindex   : SDNode<"ISD::FrameIndex", SDTPtrLeaf, [], "FrameIndexSDNode">;
def tframeindex  : SDNode<"ISD::TargetFrameIndex", SDTPtrLeaf, [], "FrameIndexSDNode">;
def globaladdr   : SDNode<"ISD::GlobalAddress", SDTPtrLeaf, [], "GlobalAddressSDNode">;
def tglobaladdr  : SDNode<"ISD::TargetGlobalAddress", SDTPtrLeaf, [], "GlobalAddressSDNode">;
def externalsym  : SDNode<"ISD::ExternalSymbol", SDTPtrLeaf, [], "ExternalSymbolSDNode">;
def texternalsym : SDNode<"ISD::TargetExternalSymbol", SDTPtrLeaf, [], "ExternalSymbolSDNode">;
def constpool    : SDNode<"ISD::ConstantPool", SDTPtrLeaf, [], "ConstantPoolSDNode">;
def tconstpool   : SDNode<"ISD::TargetConstantPool", SDTPtrLeaf, [], "ConstantPoolSDNode">;
def jumptable    : SDNode<"ISD::JumpTable", SDTPtrLeaf, [], "JumpTableSDNode">;
def tjumptable   : SDNode<"ISD::TargetJumpTable", SDTPtrLeaf, [], "JumpTableSDNode">;

// Integers.
let Properties = [SDNPCommutative, SDNPAssociative] in {
  def add  : SDNode<"ISD::ADD", SDTIntBinOp>;
  def mul  : SDNode<"ISD::MUL", SDTIntBinOp>;
  def and  : SDNode<"ISD::AND", SDTIntBinOp>;
  def or   : SDNode<"ISD::OR", SDTIntBinOp>;
  def xor  : SDNode<"ISD::XOR", SDTIntBinOp>;
  def smin : SDNode<"ISD::SMIN", SDTIntBinOp>;
  def smax : SDNode<"ISD::SMAX", SDTIntBinOp>;
  def umin : SDNode<"ISD::UMIN", SDTIntBinOp>;
  def umax : SDNode<"ISD::UMAX", SDTIntBinOp>;
}
let Properties = [SDNPCommutative] in {
  def mulhs    : SDNode<"ISD::MULHS", SDTIntBinOp>;
  def mulhu    : SDNode<"ISD::MULHU", SDTIntBinOp>;
  def smullohi : SDNode<"ISD::SMUL_LOHI", SDTIntBinHiLoOp>;
  def umullohi : SDNode<"ISD::UMUL_LOHI", SDTIntBinHiLoOp>;
  def saddsat  : SDNode<"ISD::SADDSAT", SDTIntBinOp>;
  def uaddsat  : SDNode<"ISD::UADDSAT", SDTIntBinOp>;
}
def sub     : SDNode<"ISD::SUB", SDTIntBinOp>;
def ssubsat : SDNode<"ISD::SSUBSAT", SDTIntBinOp>;
def usubsat : SDNode<"ISD::USUBSAT", SDTIntBinOp>;
def sdiv    : SDNode<"ISD::SDIV", SDTIntBinOp>;
def udiv    : SDNode<"ISD::UDIV", SDTIntBinOp>;
def srem    : SDNode<"ISD::SREM", SDTIntBinOp>;
def urem    : SDNode<"ISD::UREM", SDTIntBinOp>;
def sdivrem : SDNode<"ISD::SDIVREM", SDTIntBinHiLoOp>;
def udivrem : SDNode<"ISD::UDIVREM", SDTIntBinHiLoOp>;
def abs     : SDNode<"ISD::ABS", SDTIntUnaryOp>;

// These pass a carry as glue.
def addc : SDNode<"ISD::ADDC", SDTIntBinOp, [SDNPCommutative, SDNPOutGlue]>;
def adde : SDNode<"ISD::ADDE", SDTIntBinOp, [SDNPCommutative, SDNPOutGlue, SDNPInGlue]>;
def subc : SDNode<"ISD::SUBC", SDTIntBinOp, [SDNPOutGlue]>;
def sube : SDNode<"ISD::SUBE", SDTIntBinOp, [SDNPOutGlue, SDNPInGlue]>;

// Bits. shl, srl and sra are undefined for a count of the width or more.
def shl             : SDNode<"ISD::SHL", SDTIntShiftOp>;
def srl             : SDNode<"ISD::SRL", SDTIntShiftOp>;
def sra             : SDNode<"ISD::SRA", SDTIntShiftOp>;
def rotl            : SDNode<"ISD::ROTL", SDTIntShiftOp>;
def rotr            : SDNode<"ISD::ROTR", SDTIntShiftOp>;
def fshl            : SDNode<"ISD::FSHL", SDTIntShiftDOp>;
def fshr            : SDNode<"ISD::FSHR", SDTIntShiftDOp>;
def bswap           : SDNode<"ISD::BSWAP", SDTIntUnaryOp>;
def bitreverse      : SDNode<"ISD::BITREVERSE", SDTIntUnaryOp>;
def ctpop           : SDNode<"ISD::CTPOP", SDTIntBitCountUnaryOp>;
def ctlz            : SDNode<"ISD::CTLZ", SDTIntBitCountUnaryOp>;
def cttz            : SDNode<"ISD::CTTZ", SDTIntBitCountUnaryOp>;
def ctlz_zero_undef : SDNode<"ISD::CTLZ_ZERO_UNDEF", SDTIntBitCountUnaryOp>;
def cttz_zero_undef : SDNode<"ISD::CTTZ_ZERO_UNDEF", SDTIntBitCountUnaryOp>;

// Floating point.
let Properties = [SDNPCommutative, SDNPAssociative] in {
  def fminnum     : SDNode<"ISD::FMINNUM", SDTFPBinOp>;
  def fmaxnum     : SDNode<"ISD::FMAXNUM", SDTFPBinOp>;
  def fminimum    : SDNode<"ISD::FMINIMUM", SDTFPBinOp>;
  def fmaximum    : SDNode<"ISD::FMAXIMUM", SDTFPBinOp>;
  def fminimumnum : SDNode<"ISD::FMINIMUMNUM", SDTFPBinOp>;
  def fmaximumnum : SDNode<"ISD::FMAXIMUMNUM", SDTFPBinOp>;
}
let Properties = [SDNPCommutative] in {
  def fadd : SDNode<"ISD::FADD", SDTFPBinOp>;
  def fmul : SDNode<"ISD::FMUL", SDTFPBinOp>;
  def fma  : SDNode<"ISD::FMA", SDTFPTernaryOp>;
}
def fsub       : SDNode<"ISD::FSUB", SDTFPBinOp>;
def fdiv       : SDNode<"ISD::FDIV", SDTFPBinOp>;
def frem       : SDNode<"ISD::FREM", SDTFPBinOp>;
def fcopysign  : SDNode<"ISD::FCOPYSIGN", SDTFPSignOp>;
def fneg       : SDNode<"ISD::FNEG", SDTFPUnaryOp>;
def fabs       : SDNode<"ISD::FABS", SDTFPUnaryOp>;
def fsqrt      : SDNode<"ISD::FSQRT", SDTFPUnaryOp>;
def fceil      : SDNode<"ISD::FCEIL", SDTFPUnaryOp>;
def ffloor     : SDNode<"ISD::FFLOOR", SDTFPUnaryOp>;
def ftrunc     : SDNode<"ISD::FTRUNC", SDTFPUnaryOp>;
def frint      : SDNode<"ISD::FRINT", SDTFPUnaryOp>;
def fnearbyint : SDNode<"ISD::FNEARBYINT", SDTFPUnaryOp>;
def fround     : SDNode<"ISD::FROUND", SDTFPUnaryOp>;
def froundeven : SDNode<"ISD::FROUNDEVEN", SDTFPUnaryOp>;

// Conversions.
def sext           : SDNode<"ISD::SIGN_EXTEND", SDTIntExtendOp>;
def zext           : SDNode<"ISD::ZERO_EXTEND", SDTIntExtendOp>;
def anyext         : SDNode<"ISD::ANY_EXTEND", SDTIntExtendOp>;
def trunc          : SDNode<"ISD::TRUNCATE", SDTIntTruncOp>;
def sext_inreg     : SDNode<"ISD::SIGN_EXTEND_INREG", SDTExtInreg>;
def fpextend       : SDNode<"ISD::FP_EXTEND", SDTFPExtendOp>;
def fpround        : SDNode<"ISD::FP_ROUND", SDTFPRoundOp>;
def sint_to_fp     : SDNode<"ISD::SINT_TO_FP", SDTIntToFPOp>;
def uint_to_fp     : SDNode<"ISD::UINT_TO_FP", SDTIntToFPOp>;
def fp_to_sint     : SDNode<"ISD::FP_TO_SINT", SDTFPToIntOp>;
def fp_to_uint     : SDNode<"ISD::FP_TO_UINT", SDTFPToIntOp>;
def fp_to_sint_sat : SDNode<"ISD::FP_TO_SINT_SAT", SDTFPToIntSatOp>;
def fp_to_uint_sat : SDNode<"ISD::FP_TO_UINT_SAT", SDTFPToIntSatOp>;
def bitconvert     : SDNode<"ISD::BITCAST", SDTUnaryOp>;
def freeze         : SDNode<"ISD::FREEZE", SDTFreeze>;

// Comparison and choice.
def setcc    : SDNode<"ISD::SETCC", SDTSetCC>;
def select   : SDNode<"ISD::SELECT", SDTSelect>;
def selectcc : SDNode<"ISD::SELECT_CC", SDTSelectCC>;

// U is unsigned for integers, and true on NaN for floats; O is false on NaN.
class CondCode<string fcmpName = "", string icmpName = ""> {
  string ICmpPredicate = icmpName;
  string FCmpPredicate = fcmpName;
}
foreach r = ["EQ", "NE"] in {
  def SET#r  : CondCode<"", "ICMP_"#r>;
  def SETO#r : CondCode<"FCMP_O"#r>;
  def SETU#r : CondCode<"FCMP_U"#r>;
}
foreach r = ["GT", "GE", "LT", "LE"] in {
  def SET#r  : CondCode<"", "ICMP_S"#r>;
  def SETO#r : CondCode<"FCMP_O"#r>;
  def SETU#r : CondCode<"FCMP_U"#r, "ICMP_U"#r>;
}
def SETO  : CondCode<"FCMP_ORD">;
def SETUO : CondCode<"FCMP_UNO">;

// Control.
def br        : SDNode<"ISD::BR", SDTBr, [SDNPHasChain]>;
def brcond    : SDNode<"ISD::BRCOND", SDTBrcond, [SDNPHasChain]>;
def brcc      : SDNode<"ISD::BR_CC", SDTBrCC, [SDNPHasChain]>;
def brind     : SDNode<"ISD::BRIND", SDTBrind, [SDNPHasChain]>;
def trap      : SDNode<"ISD::TRAP", SDTNone, [SDNPHasChain, SDNPSideEffect]>;
def debugtrap : SDNode<"ISD::DEBUGTRAP", SDTNone, [SDNPHasChain, SDNPSideEffect]>;

// Memory. Patterns use fragments, such as load and store, which fix the width.
let Properties = [SDNPHasChain, SDNPMayLoad, SDNPMemOperand] in {
  def ld          : SDNode<"ISD::LOAD", SDTLoad>;
  def atomic_load : SDNode<"ISD::ATOMIC_LOAD", SDTAtomicLoad>;
}
let Properties = [SDNPHasChain, SDNPMayStore, SDNPMemOperand] in {
  def st           : SDNode<"ISD::STORE", SDTStore>;
  def atomic_store : SDNode<"ISD::ATOMIC_STORE", SDTAtomicStore>;
}
let Properties = [SDNPHasChain, SDNPMayStore, SDNPMayLoad, SDNPMemOperand] in {
  def atomic_cmp_swap : SDNode<"ISD::ATOMIC_CMP_SWAP", SDTAtomic3>;
  def atomic_swap     : SDNode<"ISD::ATOMIC_SWAP", SDTAtomic2>;
  foreach op = ["add", "sub", "and", "or", "xor", "nand", "min", "max", "umin", "umax"] in
  def atomic_load_#op : SDNode<"ISD::ATOMIC_LOAD_"#!toupper(op), SDTAtomic2>;
}
def atomic_fence : SDNode<"ISD::ATOMIC_FENCE", SDTAtomicFence, [SDNPHasChain, SDNPSideEffect]>;
def prefetch     : SDNode<"ISD::PREFETCH", SDTPrefetch,
                          [SDNPHasChain, SDNPMayLoad, SDNPMayStore, SDNPMemOperand]>;

// Vectors. With vector_extract and vector_insert, the scalar may be wider than
// an element.
def build_vector      : SDNode<"ISD::BUILD_VECTOR", SDTypeProfile<1, -1, []>>;
def splat_vector      : SDNode<"ISD::SPLAT_VECTOR", SDTypeProfile<1, 1, []>>;
def scalar_to_vector  : SDNode<"ISD::SCALAR_TO_VECTOR", SDTypeProfile<1, 1, []>>;
def vselect           : SDNode<"ISD::VSELECT", SDTVSelect>;
def vector_shuffle    : SDNode<"ISD::VECTOR_SHUFFLE", SDTVecShuffle>;
def extractelt        : SDNode<"ISD::EXTRACT_VECTOR_ELT", SDTVecExtract>;
def insertelt         : SDNode<"ISD::INSERT_VECTOR_ELT", SDTVecInsert>;
def extract_subvector : SDNode<"ISD::EXTRACT_SUBVECTOR", SDTSubVecExtract>;
def insert_subvector  : SDNode<"ISD::INSERT_SUBVECTOR", SDTSubVecInsert>;
def vector_extract    : SDNode<"ISD::EXTRACT_VECTOR_ELT", SDTypeProfile<1, 2, [SDTCisPtrTy<2>]>>;
def vector_insert     : SDNode<"ISD::INSERT_VECTOR_ELT",
                               SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisPtrTy<3>]>>;
def concat_vectors    : SDNode<"ISD::CONCAT_VECTORS",
                               SDTypeProfile<1, 2, [SDTCisSubVecOfVec<1, 0>, SDTCisSameAs<1, 2>]>>;

#endif
