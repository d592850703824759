// Zbs: setting, clearing, inverting and reading one bit.

// tdgo:go

// One bit set and one bit clear, too large for a simm12. On RV32 the highest
// bit is the sign, which Imm repeats.
def single_one : ImmLeaf<XLenVT, [{
  return Imm&(Imm-1) == 0 && Imm&2047 == 0 && Imm != 0 || Imm == -0x80000000 && !Subtarget.IsRV64
}]>;
def single_zero : ImmLeaf<XLenVT, [{
  return Imm|(Imm+1) == -1 && Imm&2047 == 2047 && Imm != -1 || Imm == 0x7fffffff && !Subtarget.IsRV64
}]>;
def TrailingOnes : SDNodeXForm<imm, [{
  return DAG.TargetConstant(N.Type, int64(bits.TrailingZeros64(uint64(^Imm))))
}]>;

let Predicates = [HasStdExtZbs] in {
  def BSET : RegReg<0b0010100, 0b001, OPC_OP, "bset">;
  def BCLR : RegReg<0b0100100, 0b001, OPC_OP, "bclr">;
  def BINV : RegReg<0b0110100, 0b001, OPC_OP, "binv">;
  def BEXT : RegReg<0b0100100, 0b101, OPC_OP, "bext">;

  def BSETI : ShiftImm<0b001010, 0b001, OPC_OP_IMM, uimmlog2xlen, "bseti">;
  def BCLRI : ShiftImm<0b010010, 0b001, OPC_OP_IMM, uimmlog2xlen, "bclri">;
  def BINVI : ShiftImm<0b011010, 0b001, OPC_OP_IMM, uimmlog2xlen, "binvi">;
  def BEXTI : ShiftImm<0b010010, 0b101, OPC_OP_IMM, uimmlog2xlen, "bexti">;
}

multiclass ChosenBitPats<SDNode left, SDNode right, dag count> {
  defvar chosen = (XLenVT (left 1, count));
  def : Pat<chosen, (BSET X0, GPR:$n)>;
  def : Pat<(or GPR:$rs1, chosen), (BSET GPR:$rs1, GPR:$n)>;
  def : Pat<(xor GPR:$rs1, chosen), (BINV GPR:$rs1, GPR:$n)>;
  def : Pat<(and GPR:$rs1, (not chosen)), (BCLR GPR:$rs1, GPR:$n)>;
  def : Pat<(and (right GPR:$rs1, count), 1), (BEXT GPR:$rs1, GPR:$n)>;
  def : Pat<(setne (and GPR:$rs1, chosen), 0), (BEXT GPR:$rs1, GPR:$n)>;
  def : Pat<(seteq (and GPR:$rs1, chosen), 0), (Flipped (BEXT GPR:$rs1, GPR:$n))>;
}

let Predicates = [HasStdExtZbs] in {
  foreach count = counts in defm : ChosenBitPats<shl, srl, count>;

  def : Pat<(or GPR:$rs1, single_one:$mask), (BSETI GPR:$rs1, (TrailingZeros $mask))>;
  def : Pat<(xor GPR:$rs1, single_one:$mask), (BINVI GPR:$rs1, (TrailingZeros $mask))>;
  def : Pat<(and GPR:$rs1, single_zero:$mask), (BCLRI GPR:$rs1, (TrailingOnes $mask))>;
  def : Pat<(and (srl GPR:$rs1, uimmlog2xlen:$n), 1), (BEXTI GPR:$rs1, uimmlog2xlen:$n)>;
  def : Pat<(setne (and GPR:$rs1, single_one:$mask), 0), (BEXTI GPR:$rs1, (TrailingZeros $mask))>;
}

let Predicates = [HasStdExtZbs, IsRV64] in defm : ChosenBitPats<shl_w, srl_w, (i64 GPR:$n)>;
