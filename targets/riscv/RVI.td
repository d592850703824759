// The base integer instruction set. RVControl.td selects its jumps and branches.

//
// Instructions
//

let isReMaterializable = true, isAsCheapAsAMove = true in
def LUI   : UType<OPC_LUI, "lui">;
def AUIPC : UType<OPC_AUIPC, "auipc">;

def ADDI  : RegImm<0b000, OPC_OP_IMM, "addi">;
def SLTI  : RegImm<0b010, OPC_OP_IMM, "slti">;
def SLTIU : RegImm<0b011, OPC_OP_IMM, "sltiu">;
def XORI  : RegImm<0b100, OPC_OP_IMM, "xori">;
def ORI   : RegImm<0b110, OPC_OP_IMM, "ori">;
def ANDI  : RegImm<0b111, OPC_OP_IMM, "andi">;

def SLLI : ShiftImm<0b000000, 0b001, OPC_OP_IMM, uimmlog2xlen, "slli">;
def SRLI : ShiftImm<0b000000, 0b101, OPC_OP_IMM, uimmlog2xlen, "srli">;
def SRAI : ShiftImm<0b010000, 0b101, OPC_OP_IMM, uimmlog2xlen, "srai">;

let isCommutable = true in {
  def ADD : RegReg<0b0000000, 0b000, OPC_OP, "add">;
  def XOR : RegReg<0b0000000, 0b100, OPC_OP, "xor">;
  def OR  : RegReg<0b0000000, 0b110, OPC_OP, "or">;
  def AND : RegReg<0b0000000, 0b111, OPC_OP, "and">;
}
def SUB  : RegReg<0b0100000, 0b000, OPC_OP, "sub">;
def SLL  : RegReg<0b0000000, 0b001, OPC_OP, "sll">;
def SLT  : RegReg<0b0000000, 0b010, OPC_OP, "slt">;
def SLTU : RegReg<0b0000000, 0b011, OPC_OP, "sltu">;
def SRL  : RegReg<0b0000000, 0b101, OPC_OP, "srl">;
def SRA  : RegReg<0b0100000, 0b101, OPC_OP, "sra">;

def LB  : Load<0b000, "lb">;
def LH  : Load<0b001, "lh">;
def LW  : Load<0b010, "lw">;
def LBU : Load<0b100, "lbu">;
def LHU : Load<0b101, "lhu">;

def SB : Store<0b000, "sb">;
def SH : Store<0b001, "sh">;
def SW : Store<0b010, "sw">;

def BEQ  : Branch<0b000, "beq">;
def BNE  : Branch<0b001, "bne">;
def BLT  : Branch<0b100, "blt">;
def BGE  : Branch<0b101, "bge">;
def BLTU : Branch<0b110, "bltu">;
def BGEU : Branch<0b111, "bgeu">;

let isCall = true, SchedRW = [WriteJump] in {
  def JAL  : JType<OPC_JAL, (outs GPR:$rd), "jal $rd, $target">;
  def JALR : IType<0b000, OPC_JALR, (outs GPR:$rd), (ins GPR:$rs1, simm12:$imm12),
                   "jalr $rd, ${imm12}(${rs1})">;
}

let rd = 0, rs1 = 0, hasSideEffects = true in {
  let imm12 = 0 in def ECALL  : IType<0b000, OPC_SYSTEM, (outs), (ins), "ecall">;
  let imm12 = 1 in def EBREAK : IType<0b000, OPC_SYSTEM, (outs), (ins), "ebreak">;

  def FENCE : IType<0b000, OPC_MISC_MEM, (outs), (ins fence_set:$pred, fence_set:$succ),
                    "fence $pred, $succ"> {
    bits<4> pred;
    bits<4> succ;
    let imm12 = {0b0000, pred, succ};
  }
  let imm12 = 0b100000110011 in
  def FENCE_TSO : IType<0b000, OPC_MISC_MEM, (outs), (ins), "fence.tso">;

  // Writes to a read-only counter, which always traps.
  let imm12 = 0xc00, isTrap = true in
  def UNIMP : IType<0b001, OPC_SYSTEM, (outs), (ins), "unimp">;
}

def LLA : FarPair<0b000, OPC_OP_IMM, (outs GPR:$rd), (ins far_target:$target), "lla $rd, $target"> {
  let base = rd;
}

//
// Constants and addresses
//

def : Pat<(simm12:$imm), (ADDI X0, simm12:$imm)>;

// Zero is X0, and a constant beyond a simm12 is up to eight instructions.
def : SelectHook<imm, "selectConstant">, Total;

def : Pat<(XLenVT frameindex:$slot), (ADDI (FrameSlot $slot), 0)>;
def : Pat<(add frameindex:$slot, simm12:$imm), (ADDI (FrameSlot $slot), simm12:$imm)>;
def : Pat<(XLenVT globaladdr:$symbol), (LLA (Symbol $symbol))>;
def : Pat<(XLenVT constpool:$entry), (LLA (PoolEntry $entry))>;

//
// Arithmetic and logic
//

def : RegRegPat<add, ADD>;
def : RegRegPat<sub, SUB>;
def : RegRegPat<and, AND>;
def : RegRegPat<or,  OR>;
def : RegRegPat<xor, XOR>;

def : RegImmPat<add, ADDI>;
def : RegImmPat<and, ANDI>;
def : RegImmPat<or,  ORI>;
def : RegImmPat<xor, XORI>;

def : Pat<(sub GPR:$rs1, negated_simm12:$imm), (ADDI GPR:$rs1, (Negated $imm))>;
def : Pat<(add GPR:$rs1, simm12_pair:$imm),
          (ADDI (ADDI GPR:$rs1, (FirstHalf $imm)), (SecondHalf $imm))>;

// Two shifts clear either end of a register, with no constant to build.
def : Pat<(and GPR:$rs1, low_mask:$mask),
          (SRLI (SLLI GPR:$rs1, (LeadingZeros $mask)), (LeadingZeros $mask))>;
def : Pat<(and GPR:$rs1, high_mask:$mask),
          (SLLI (SRLI GPR:$rs1, (TrailingZeros $mask)), (TrailingZeros $mask))>;

//
// Shifts and extensions
//

multiclass ShiftPats<SDNode op, Instruction byReg, Instruction byImm> {
  foreach count = counts in def : Pat<(op GPR:$rs1, count), (byReg GPR:$rs1, GPR:$n)>;
  def : RegImmPat<op, byImm, uimmlog2xlen>;
}
defm : ShiftPats<shl, SLL, SLLI>;
defm : ShiftPats<srl, SRL, SRLI>;
defm : ShiftPats<sra, SRA, SRAI>;

class SignExtendPat<ValueType from, ValueType to> : Pat<
    (to (sext_inreg GPR:$rs1, from)),
    (SRAI (SLLI GPR:$rs1, !sub(to.Size, from.Size)), !sub(to.Size, from.Size))>;
foreach from = [i1, i8, i16] in {
  def : SignExtendPat<from, i32>, Requires<[IsRV32]>;
  def : SignExtendPat<from, i64>, Requires<[IsRV64]>;
}
def : Pat<(sext_inreg boolean:$rs1, i1), (SUB X0, GPR:$rs1)>;

//
// Comparisons
//

def IsZero    : OutPatFrag<(ops node:$x), (SLTIU $x, 1)>;
def IsNonzero : OutPatFrag<(ops node:$x), (SLTU X0, $x)>;
def Flipped   : OutPatFrag<(ops node:$x), (XORI $x, 1)>;

multiclass EqualityPats<PatFrag op, OutPatFrag test> {
  def : Pat<(op GPR:$rs1, 0), (test GPR:$rs1)>;
  def : Pat<(op GPR:$rs1, simm12:$imm), (test (XORI GPR:$rs1, simm12:$imm))>;
  def : Pat<(op GPR:$rs1, GPR:$rs2), (test (XOR GPR:$rs1, GPR:$rs2))>;
}
defm : EqualityPats<seteq, IsZero>;
defm : EqualityPats<setne, IsNonzero>;
def : Pat<(setne GPR:$rs1, -1), (SLTIU GPR:$rs1, -1)>;

// The machine has only "less than". The other orders swap its operands, flip
// its result, or do both.
multiclass OrderPats<PatFrag lt, PatFrag ge, PatFrag gt, PatFrag le,
                     Instruction less, Instruction lessImm, ImmLeaf before> {
  def : RegRegPat<lt, less>;
  def : Pat<(ge GPR:$rs1, GPR:$rs2), (Flipped (less GPR:$rs1, GPR:$rs2))>;
  def : Pat<(gt GPR:$rs1, GPR:$rs2), (less GPR:$rs2, GPR:$rs1)>;
  def : Pat<(le GPR:$rs1, GPR:$rs2), (Flipped (less GPR:$rs2, GPR:$rs1))>;

  def : RegImmPat<lt, lessImm>;
  def : Pat<(ge GPR:$rs1, simm12:$imm), (Flipped (lessImm GPR:$rs1, simm12:$imm))>;
  def : Pat<(gt GPR:$rs1, before:$imm), (Flipped (lessImm GPR:$rs1, (Successor $imm)))>;
  def : Pat<(le GPR:$rs1, before:$imm), (lessImm GPR:$rs1, (Successor $imm))>;

  def : Pat<(gt GPR:$rs1, 0), (less X0, GPR:$rs1)>;
}
defm : OrderPats<setlt, setge, setgt, setle, SLT, SLTI, before_simm12>;
defm : OrderPats<setult, setuge, setugt, setule, SLTU, SLTIU, before_simm12_unsigned>;

//
// Loads and stores
//

def : LoadPat<sextloadi8,  LB>;
def : LoadPat<zextloadi8,  LBU>;
def : LoadPat<extloadi8,   LBU>;
def : LoadPat<sextloadi16, LH>;
def : LoadPat<zextloadi16, LHU>;
def : LoadPat<extloadi16,  LH>;

def : StorePat<truncstorei8,  SB>;
def : StorePat<truncstorei16, SH>;

let Predicates = [IsRV32] in {
  def : LoadPat<load, LW, i32>;
  def : StorePat<store, SW, i32>;
}
