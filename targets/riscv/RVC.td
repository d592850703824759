// The C extension. No pattern selects these: the encoder takes the first
// CompressPat that fits an instruction.

// tdgo:go

//
// Operands
//

def c_simm6 : Operand<XLenVT>, SignedImm<6>;
def c_addend : ImmOperand<[{ return Imm >= -32 && Imm <= 31 && Imm != 0 }]>;
def c_upper : Operand<XLenVT>, ValueEncodedBy<"shortenUpper">;
def c_count : ImmOperand<[{ return Imm >= 1 && (Imm <= 31 || Imm <= 63 && Subtarget.IsRV64) }]>;
def c_sp_addend : ImmOperand<[{ return Imm >= -512 && Imm <= 511 && Imm&15 == 0 && Imm != 0 }]>;
def c_sp_offset : Operand<XLenVT>, ImmRange<4, 1020, 4>;

def c_word_offset          : Operand<XLenVT>, UnsignedImm<7, 4>;
def c_doubleword_offset    : Operand<XLenVT>, UnsignedImm<8, 8>;
def c_sp_word_offset       : Operand<XLenVT>, UnsignedImm<8, 4>;
def c_sp_doubleword_offset : Operand<XLenVT>, UnsignedImm<9, 8>;

let OperandType = "OPERAND_PCREL" in {
  def c_branch_target : Operand<OtherVT>, SignedImm<9, 2>;
  def c_jump_target   : Operand<OtherVT>, SignedImm<12, 2>;
}

//
// Formats. A field of three bits names one of x8 to x15, or of f8 to f15.
//

class CInst<bits<2> quadrant, bits<3> funct3, dag results, dag operands, string asm>
    : RVInstBase<results, operands, "c."#asm> {
  let Size = 2;
  let Predicates = [HasStdExtC];
  bits<5> rd;
  bits<5> rs1;
  bits<5> rs2;
  bits<20> imm;
  bits<16> Inst;
  let Inst{15...13} = funct3;
  let Inst{1...0} = quadrant;
}

class CImmediate<bits<2> quadrant, bits<3> funct3, RegisterClass regs, dag operands, string mnemonic>
    : CInst<quadrant, funct3, (outs regs:$rd), operands, mnemonic#" $rd, $imm"> {
  let Inst{12...2} = {imm{5}, rd, imm{4...0}};
}

let Constraints = "$rd = $rs1" in {
  class CUpdate<bits<2> quadrant, bits<3> funct3, RegisterClass regs, Operand kind, string mnemonic>
      : CImmediate<quadrant, funct3, regs, (ins regs:$rs1, kind:$imm), mnemonic>;

  class CNarrowUpdate<bits<2> funct2, Operand kind, string mnemonic>
      : CUpdate<0b01, 0b100, GPRC, kind, mnemonic> {
    let Inst{11...10} = funct2;
  }

  class CArithmetic<bits<3> funct, string mnemonic>
      : CInst<0b01, 0b100, (outs GPRC:$rd), (ins GPRC:$rs1, GPRC:$rs2), mnemonic#" $rd, $rs2"> {
    let Inst{12...2} = {funct{2}, 0b11, rd{2...0}, funct{1...0}, rs2{2...0}};
  }
}

let isTerminator = true, isBranch = true in
class CBranch<bits<3> funct3, string mnemonic>
    : CInst<0b01, funct3, (outs), (ins GPRC:$rs1, c_branch_target:$imm), mnemonic#" $rs1, $imm"> {
  let Inst{12...2} = {imm{8}, imm{4...3}, rs1{2...0}, imm{7...6}, imm{2...1}, imm{5}};
}

class CJump<bits<3> funct3, string mnemonic>
    : CInst<0b01, funct3, (outs), (ins c_jump_target:$imm), mnemonic#" $imm"> {
  let Inst{12...2} = {imm{11}, imm{4}, imm{9...8}, imm{10}, imm{6}, imm{7}, imm{3...1}, imm{5}};
}

class CJumpRegister<bit links, string mnemonic>
    : CInst<0b10, 0b100, (outs), (ins GPRNoX0:$rs1), mnemonic#" $rs1"> {
  let Inst{12...2} = {links, rs1, 0b00000};
}

// An offset keeps its middle bits in place. Its low bits are zero, and its high
// bits take their places.
let mayLoad = true in {
  class CLoad<bits<3> funct3, RegisterClass regs, Operand offset, string mnemonic>
      : CInst<0b00, funct3, (outs regs:$rd), (ins GPRC:$rs1, offset:$imm), mnemonic#" $rd, ${imm}(${rs1})"> {
    let Inst{12...2} = {imm{5...3}, rs1{2...0}, imm{7...6}, rd{2...0}};
  }
  class CStackLoad<bits<3> funct3, RegisterClass regs, Operand offset, string mnemonic>
      : CInst<0b10, funct3, (outs regs:$rd), (ins SP:$rs1, offset:$imm), mnemonic#" $rd, ${imm}(${rs1})"> {
    let Inst{12...2} = {imm{5}, rd, imm{4...3}, imm{8...6}};
  }
}
let mayStore = true in {
  class CStore<bits<3> funct3, RegisterClass regs, Operand offset, string mnemonic>
      : CInst<0b00, funct3, (outs), (ins regs:$rs2, GPRC:$rs1, offset:$imm), mnemonic#" $rs2, ${imm}(${rs1})"> {
    let Inst{12...2} = {imm{5...3}, rs1{2...0}, imm{7...6}, rs2{2...0}};
  }
  class CStackStore<bits<3> funct3, RegisterClass regs, Operand offset, string mnemonic>
      : CInst<0b10, funct3, (outs), (ins regs:$rs2, SP:$rs1, offset:$imm), mnemonic#" $rs2, ${imm}(${rs1})"> {
    let Inst{12...2} = {imm{5...3}, imm{8...6}, rs2};
  }
}

// Those are for doublewords. The offset of a word has a bit 2, in place of the highest.
class CWordLoad<bits<3> funct3, RegisterClass regs, string mnemonic>
    : CLoad<funct3, regs, c_word_offset, mnemonic> { let Inst{6} = imm{2}; }
class CWordStore<bits<3> funct3, RegisterClass regs, string mnemonic>
    : CStore<funct3, regs, c_word_offset, mnemonic> { let Inst{6} = imm{2}; }
class CWordStackLoad<bits<3> funct3, RegisterClass regs, string mnemonic>
    : CStackLoad<funct3, regs, c_sp_word_offset, mnemonic> { let Inst{4} = imm{2}; }
class CWordStackStore<bits<3> funct3, RegisterClass regs, string mnemonic>
    : CStackStore<funct3, regs, c_sp_word_offset, mnemonic> { let Inst{9} = imm{2}; }

//
// Instructions
//

def C_LI   : CImmediate<0b01, 0b010, GPRNoX0, (ins c_simm6:$imm), "li">;
def C_LUI  : CImmediate<0b01, 0b011, GPRNoX0X2, (ins c_upper:$imm), "lui">;
def C_ADDI : CUpdate<0b01, 0b000, GPRNoX0, c_addend, "addi">;
def C_SLLI : CUpdate<0b10, 0b000, GPRNoX0, c_count, "slli">;
def C_SRLI : CNarrowUpdate<0b00, c_count, "srli">;
def C_SRAI : CNarrowUpdate<0b01, c_count, "srai">;
def C_ANDI : CNarrowUpdate<0b10, c_simm6, "andi">;
def C_SUB  : CArithmetic<0b000, "sub">;
def C_XOR  : CArithmetic<0b001, "xor">;
def C_OR   : CArithmetic<0b010, "or">;
def C_AND  : CArithmetic<0b011, "and">;

def C_MV : CInst<0b10, 0b100, (outs GPRNoX0:$rd), (ins GPRNoX0:$rs2), "mv $rd, $rs2"> {
  let Inst{12...2} = {0, rd, rs2};
}
def C_ADD : CInst<0b10, 0b100, (outs GPRNoX0:$rd), (ins GPRNoX0:$rs1, GPRNoX0:$rs2), "add $rd, $rs2"> {
  let Constraints = "$rd = $rs1";
  let Inst{12...2} = {1, rd, rs2};
}
def C_ADDI16SP : CUpdate<0b01, 0b011, SP, c_sp_addend, "addi16sp"> {
  let Inst{12...2} = {imm{9}, rd, imm{4}, imm{6}, imm{8...7}, imm{5}};
}
def C_ADDI4SPN : CInst<0b00, 0b000, (outs GPRC:$rd), (ins SP:$rs1, c_sp_offset:$imm),
                       "addi4spn $rd, $rs1, $imm"> {
  let Inst{12...2} = {imm{5...4}, imm{9...6}, imm{2}, imm{3}, rd{2...0}};
}

def C_BEQZ : CBranch<0b110, "beqz">;
def C_BNEZ : CBranch<0b111, "bnez">;
let isBranch = true, isTerminator = true, isBarrier = true in {
  def C_J  : CJump<0b101, "j">;
  def C_JR : CJumpRegister<false, "jr">;
}
let isCall = true, Defs = [X1] in {
  def C_JAL  : CJump<0b001, "jal">, Requires<[HasStdExtC, IsRV32]>;
  def C_JALR : CJumpRegister<true, "jalr">;
}

def C_NOP : CInst<0b01, 0b000, (outs), (ins), "nop"> { let Inst{12...2} = 0; }
let hasSideEffects = true in {
  def C_UNIMP  : CInst<0b00, 0b000, (outs), (ins), "unimp"> { let Inst{12...2} = 0; }
  def C_EBREAK : CInst<0b10, 0b100, (outs), (ins), "ebreak"> { let Inst{12...2} = 0x400; }
}

def C_LW   : CWordLoad<0b010, GPRC, "lw">;
def C_SW   : CWordStore<0b110, GPRC, "sw">;
def C_LWSP : CWordStackLoad<0b010, GPRNoX0, "lwsp">;
def C_SWSP : CWordStackStore<0b110, GPR, "swsp">;

let Predicates = [HasStdExtC, IsRV64] in {
  def C_ADDIW : CUpdate<0b01, 0b001, GPRNoX0, c_simm6, "addiw">;
  def C_SUBW  : CArithmetic<0b100, "subw">;
  def C_ADDW  : CArithmetic<0b101, "addw">;
  def C_LD    : CLoad<0b011, GPRC, c_doubleword_offset, "ld">;
  def C_SD    : CStore<0b111, GPRC, c_doubleword_offset, "sd">;
  def C_LDSP  : CStackLoad<0b011, GPRNoX0, c_sp_doubleword_offset, "ldsp">;
  def C_SDSP  : CStackStore<0b111, GPR, c_sp_doubleword_offset, "sdsp">;
}

let Predicates = [HasStdExtC, HasStdExtF, IsRV32] in {
  def C_FLW   : CWordLoad<0b011, FPR32C, "flw">;
  def C_FSW   : CWordStore<0b111, FPR32C, "fsw">;
  def C_FLWSP : CWordStackLoad<0b011, FPR32, "flwsp">;
  def C_FSWSP : CWordStackStore<0b111, FPR32, "fswsp">;
}

let Predicates = [HasStdExtC, HasStdExtD] in {
  def C_FLD   : CLoad<0b001, FPR64C, c_doubleword_offset, "fld">;
  def C_FSD   : CStore<0b101, FPR64C, c_doubleword_offset, "fsd">;
  def C_FLDSP : CStackLoad<0b001, FPR64, c_sp_doubleword_offset, "fldsp">;
  def C_FSDSP : CStackStore<0b101, FPR64, c_sp_doubleword_offset, "fsdsp">;
}

//
// What each stands for
//

class Compress<dag long, dag short>
    : CompressPat<long, short, !getdagop<Instruction>(short).Predicates>;

// The operands of short, as those of an instruction.
class OperandsOf<Instruction short, Instruction inst> {
  dag Dag = !con(!setdagop(short.OutOperandList, inst), !setdagop(short.InOperandList, inst));
}
class SameOperands<Instruction long, Instruction short>
    : Compress<OperandsOf<short, long>.Dag, OperandsOf<short, short>.Dag>;

class InPlace<Instruction long, Instruction short, RegisterClass regs, DAGOperand kind>
    : Compress<(long regs:$rd, regs:$rd, kind:$x), (short regs:$rd, kind:$x)>;

multiclass EitherPlace<Instruction long, Instruction short, RegisterClass regs> {
  def : InPlace<long, short, regs, regs>;
  def : Compress<(long regs:$rd, regs:$x, regs:$rd), (short regs:$rd, regs:$x)>;
}

def : SameOperands<ADDI, C_ADDI4SPN>;
def : Compress<(ADDI X0, X0, 0), (C_NOP)>;
def : InPlace<ADDI, C_ADDI, GPRNoX0, c_addend>;
def : InPlace<ADDI, C_ADDI16SP, SP, c_sp_addend>;
def : InPlace<ADDIW, C_ADDIW, GPRNoX0, c_simm6>;
def : Compress<(ADDI GPRNoX0:$rd, X0, c_simm6:$imm), (C_LI GPRNoX0:$rd, c_simm6:$imm)>;
def : Compress<(ADDIW GPRNoX0:$rd, X0, c_simm6:$imm), (C_LI GPRNoX0:$rd, c_simm6:$imm)>;
def : SameOperands<LUI, C_LUI>;

def : Compress<(ADDI GPRNoX0:$rd, GPRNoX0:$rs, 0), (C_MV GPRNoX0:$rd, GPRNoX0:$rs)>;
def : Compress<(ADD GPRNoX0:$rd, X0, GPRNoX0:$rs), (C_MV GPRNoX0:$rd, GPRNoX0:$rs)>;
def : Compress<(ADD GPRNoX0:$rd, GPRNoX0:$rs, X0), (C_MV GPRNoX0:$rd, GPRNoX0:$rs)>;

def : InPlace<SLLI, C_SLLI, GPRNoX0, c_count>;
def : InPlace<SRLI, C_SRLI, GPRC, c_count>;
def : InPlace<SRAI, C_SRAI, GPRC, c_count>;
def : InPlace<ANDI, C_ANDI, GPRC, c_simm6>;
def : InPlace<SUB,  C_SUB,  GPRC, GPRC>;
def : InPlace<SUBW, C_SUBW, GPRC, GPRC>;
defm : EitherPlace<ADD,  C_ADD,  GPRNoX0>;
defm : EitherPlace<ADDW, C_ADDW, GPRC>;
defm : EitherPlace<XOR,  C_XOR,  GPRC>;
defm : EitherPlace<OR,   C_OR,   GPRC>;
defm : EitherPlace<AND,  C_AND,  GPRC>;

foreach long = [LW, SW, LD, SD, FLW, FSW, FLD, FSD] in {
  def : SameOperands<long, !cast<Instruction>("C_"#!cast<string>(long))>;
  def : SameOperands<long, !cast<Instruction>("C_"#!cast<string>(long)#"SP")>;
}

multiclass AgainstZero<Instruction long, Instruction short> {
  def : Compress<(long GPRC:$rs, X0, c_branch_target:$to), (short GPRC:$rs, c_branch_target:$to)>;
  def : Compress<(long X0, GPRC:$rs, c_branch_target:$to), (short GPRC:$rs, c_branch_target:$to)>;
}
defm : AgainstZero<BEQ, C_BEQZ>;
defm : AgainstZero<BNE, C_BNEZ>;

def : SameOperands<J, C_J>;
def : Compress<(JAL X0, c_jump_target:$to), (C_J c_jump_target:$to)>;
def : Compress<(JAL X1, c_jump_target:$to), (C_JAL c_jump_target:$to)>;
def : Compress<(JR GPRNoX0:$rs, 0), (C_JR GPRNoX0:$rs)>;
def : Compress<(JALR X0, GPRNoX0:$rs, 0), (C_JR GPRNoX0:$rs)>;
def : Compress<(JALR X1, GPRNoX0:$rs, 0), (C_JALR GPRNoX0:$rs)>;
def : SameOperands<CALLR, C_JALR>;
def : Compress<(RET), (C_JR X1)>;

def : SameOperands<EBREAK, C_EBREAK>;
def : SameOperands<UNIMP, C_UNIMP>;
