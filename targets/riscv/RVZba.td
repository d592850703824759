// Zba: adding a scaled index, which may be an unsigned word.

// tdgo:go

let Predicates = [HasStdExtZba] in {
  def SH1ADD : RegReg<0b0010000, 0b010, OPC_OP, "sh1add">;
  def SH2ADD : RegReg<0b0010000, 0b100, OPC_OP, "sh2add">;
  def SH3ADD : RegReg<0b0010000, 0b110, OPC_OP, "sh3add">;
}

let Predicates = [HasStdExtZba, IsRV64] in {
  def ADD_UW    : RegReg<0b0000100, 0b000, OPC_OP_32, "add.uw">;
  def SH1ADD_UW : RegReg<0b0010000, 0b010, OPC_OP_32, "sh1add.uw">;
  def SH2ADD_UW : RegReg<0b0010000, 0b100, OPC_OP_32, "sh2add.uw">;
  def SH3ADD_UW : RegReg<0b0010000, 0b110, OPC_OP_32, "sh3add.uw">;
  def SLLI_UW   : ShiftImm<0b000010, 0b001, OPC_OP_IMM_32, uimmlog2xlen, "slli.uw">;

  def : Pat<(zext32 GPR:$rs1), (ADD_UW GPR:$rs1, X0)>;
  def : Pat<(add (zext32 GPR:$rs1), GPR:$rs2), (ADD_UW GPR:$rs1, GPR:$rs2)>;
  def : Pat<(shl (zext32 GPR:$rs1), uimmlog2xlen:$count), (SLLI_UW GPR:$rs1, uimmlog2xlen:$count)>;
}

// What is left to an ADDI, which needs no register for it.
def not_simm12 : PatLeaf<(XLenVT GPR:$x), [{
  return N.Opcode != runtime.Constant || N.Imm < -2048 || N.Imm > 2047
}]>;

multiclass ScaledAddPats<int count, Instruction whole, Instruction word> {
  let Predicates = [HasStdExtZba] in {
    def : Pat<(add (shl GPR:$rs1, (XLenVT count)), not_simm12:$rs2), (whole GPR:$rs1, GPR:$rs2)>;
    def : Pat<(mul GPR:$rs1, !add(!shl(1, count), 1)), (whole GPR:$rs1, GPR:$rs1)>;
  }
  let Predicates = [HasStdExtZba, IsRV64] in
  def : Pat<(add (shl (zext32 GPR:$rs1), (i64 count)), GPR:$rs2), (word GPR:$rs1, GPR:$rs2)>;
}
defm : ScaledAddPats<1, SH1ADD, SH1ADD_UW>;
defm : ScaledAddPats<2, SH2ADD, SH2ADD_UW>;
defm : ScaledAddPats<3, SH3ADD, SH3ADD_UW>;
