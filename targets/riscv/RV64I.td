// What RV64I adds: 64-bit loads and stores, and the W instructions, which
// compute on the low 32 bits of their operands and sign-extend the result.

def sext32 : PatFrag<(ops node:$x), (i64 (sext_inreg node:$x, i32))>;
def zext32 : PatFrag<(ops node:$x), (i64 (and node:$x, 0xffffffff))>;

// For a source whose value is already sign-extended from 32 bits.
multiclass ExtendedPats<dag source, dag result> {
  def : Pat<source, result>;
  def : Pat<(sext32 source), result>;
}

// An i32 operation, promoted: it reads only the low halves of its operands.
// PromoteTo has the legalizer use it where extending them would cost more.
def SDTWordUnary : SDTypeProfile<1, 1, [SDTCisVT<0, i64>, SDTCisSameAs<0, 1>]>;
def SDTWordBinary : SDTypeProfile<1, 2, [SDTCisVT<0, i64>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>;

multiclass WordOperation<SDNode generic, SDTypeProfile profile = SDTWordBinary> {
  def "" : SDNode<"RISCVISD::"#!toupper(NAME), profile>;
  def : PromoteTo<generic, i32, !cast<SDNode>(NAME)>;
}

multiclass WordPats<SDNode op, Instruction inst>
    : ExtendedPats<(op GPR:$rs1, GPR:$rs2), (inst GPR:$rs1, GPR:$rs2)>;

multiclass WordShiftPats<SDNode op, Instruction inst>
    : WordPats<op, inst>,
      ExtendedPats<(op GPR:$rs1, (and GPR:$rs2, 31)), (inst GPR:$rs1, GPR:$rs2)>;

defm shl_w : WordOperation<shl>;
defm srl_w : WordOperation<srl>;
defm sra_w : WordOperation<sra>;

// The contents of an entry of the constant pool. They never change, so reading
// them needs no chain.
def pooled : SDNode<"RISCVISD::POOLED", SDTWordUnary>;

let Predicates = [IsRV64] in {

//
// Instructions
//

def ADDIW : RegImm<0b000, OPC_OP_IMM_32, "addiw">;

def SLLIW : ShiftImm<0b000000, 0b001, OPC_OP_IMM_32, uimm5, "slliw">;
def SRLIW : ShiftImm<0b000000, 0b101, OPC_OP_IMM_32, uimm5, "srliw">;
def SRAIW : ShiftImm<0b010000, 0b101, OPC_OP_IMM_32, uimm5, "sraiw">;

let isCommutable = true in
def ADDW : RegReg<0b0000000, 0b000, OPC_OP_32, "addw">;
def SUBW : RegReg<0b0100000, 0b000, OPC_OP_32, "subw">;
def SLLW : RegReg<0b0000000, 0b001, OPC_OP_32, "sllw">;
def SRLW : RegReg<0b0000000, 0b101, OPC_OP_32, "srlw">;
def SRAW : RegReg<0b0100000, 0b101, OPC_OP_32, "sraw">;

def LD  : Load<0b011, "ld">;
def LWU : Load<0b110, "lwu">;
def SD  : Store<0b011, "sd">;

def LD_POOL : FarPair<0b011, OPC_LOAD, (outs GPR:$rd), (ins far_target:$target), "ld $rd, $target">,
              Sched<[WriteLoad]> {
  let base = rd;
}

//
// Constants
//

def : LowerHook<imm, "poolConstant"> {
  let Types = [i64];
}
def : Pat<(pooled tconstpool:$entry), (LD_POOL tconstpool:$entry)>;

//
// Arithmetic
//

def : Pat<(sext32 GPR:$rs1), (ADDIW GPR:$rs1, 0)>;
def : Pat<(sext32 (add GPR:$rs1, GPR:$rs2)), (ADDW GPR:$rs1, GPR:$rs2)>;
def : Pat<(sext32 (sub GPR:$rs1, GPR:$rs2)), (SUBW GPR:$rs1, GPR:$rs2)>;
def : Pat<(sext32 (add GPR:$rs1, simm12:$imm)), (ADDIW GPR:$rs1, simm12:$imm)>;
def : Pat<(sext32 (sub GPR:$rs1, negated_simm12:$imm)), (ADDIW GPR:$rs1, (Negated $imm))>;

def : Pat<(seteq (sext32 GPR:$rs1), negated_simm12:$imm), (IsZero (ADDIW GPR:$rs1, (Negated $imm)))>;
def : Pat<(setne (sext32 GPR:$rs1), negated_simm12:$imm), (IsNonzero (ADDIW GPR:$rs1, (Negated $imm)))>;

//
// Shifts
//
// A W shift takes its count modulo 32, but the shifts here are of 64 bits and
// may count up to 63. So each pattern needs a count that is known to be small.
//

def : Pat<(sext32 (shl GPR:$rs1, uimm5:$count)), (SLLIW GPR:$rs1, uimm5:$count)>;
def : Pat<(sext32 (srl (zext32 GPR:$rs1), uimm5:$count)), (SRLIW GPR:$rs1, uimm5:$count)>;
defm : ExtendedPats<(sra (sext32 GPR:$rs1), uimm5:$count), (SRAIW GPR:$rs1, uimm5:$count)>;

// Any count but 0 clears bit 31, and then sign extension changes nothing.
def : Pat<(srl (zext32 GPR:$rs1), uimm5_nonzero:$count), (SRLIW GPR:$rs1, imm:$count)>;

defvar smallCount = (and GPR:$rs2, 31);
def : Pat<(sext32 (shl GPR:$rs1, smallCount)), (SLLW GPR:$rs1, GPR:$rs2)>;
def : Pat<(sext32 (srl (zext32 GPR:$rs1), smallCount)), (SRLW GPR:$rs1, GPR:$rs2)>;
defm : ExtendedPats<(sra (sext32 GPR:$rs1), smallCount), (SRAW GPR:$rs1, GPR:$rs2)>;

defm : WordShiftPats<shl_w, SLLW>;
defm : WordShiftPats<srl_w, SRLW>;
defm : WordShiftPats<sra_w, SRAW>;

//
// Loads and stores
//

def : LoadPat<load,        LD,  i64>;
def : LoadPat<sextloadi32, LW,  i64>;
def : LoadPat<zextloadi32, LWU, i64>;
def : LoadPat<extloadi32,  LW,  i64>;

def : StorePat<store,         SD, i64>;
def : StorePat<truncstorei32, SW, i64>;

}
