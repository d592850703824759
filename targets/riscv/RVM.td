// The M extension: multiplication and division. None of it traps.

let Predicates = [HasStdExtM] in {
  let isCommutable = true in {
    def MUL   : RegReg<0b0000001, 0b000, OPC_OP, "mul">;
    def MULH  : RegReg<0b0000001, 0b001, OPC_OP, "mulh">;
    def MULHU : RegReg<0b0000001, 0b011, OPC_OP, "mulhu">;
  }
  def MULHSU : RegReg<0b0000001, 0b010, OPC_OP, "mulhsu">;
  def DIV    : RegReg<0b0000001, 0b100, OPC_OP, "div">;
  def DIVU   : RegReg<0b0000001, 0b101, OPC_OP, "divu">;
  def REM    : RegReg<0b0000001, 0b110, OPC_OP, "rem">;
  def REMU   : RegReg<0b0000001, 0b111, OPC_OP, "remu">;

  def : RegRegPat<mul,   MUL>;
  def : RegRegPat<mulhs, MULH>;
  def : RegRegPat<mulhu, MULHU>;
  def : RegRegPat<sdiv,  DIV>;
  def : RegRegPat<udiv,  DIVU>;
  def : RegRegPat<srem,  REM>;
  def : RegRegPat<urem,  REMU>;
}

// No node multiplies signed by unsigned. The high half of that product is the
// unsigned one, less $rs2 when $rs1 is negative.
class MixedSignPat<ValueType type> : Pat<
    (sub (mulhu GPR:$rs1, GPR:$rs2),
         (and (sra GPR:$rs1, (type !sub(type.Size, 1))), (type GPR:$rs2))),
    (MULHSU GPR:$rs1, GPR:$rs2)>;
def : MixedSignPat<i32>, Requires<[HasStdExtM, IsRV32]>;
def : MixedSignPat<i64>, Requires<[HasStdExtM, IsRV64]>;

let Predicates = [HasStdExtM, IsRV64] in {
  let isCommutable = true in
  def MULW  : RegReg<0b0000001, 0b000, OPC_OP_32, "mulw">;
  def DIVW  : RegReg<0b0000001, 0b100, OPC_OP_32, "divw">;
  def DIVUW : RegReg<0b0000001, 0b101, OPC_OP_32, "divuw">;
  def REMW  : RegReg<0b0000001, 0b110, OPC_OP_32, "remw">;
  def REMUW : RegReg<0b0000001, 0b111, OPC_OP_32, "remuw">;

  def : Pat<(sext32 (mul GPR:$rs1, GPR:$rs2)), (MULW GPR:$rs1, GPR:$rs2)>;

  // The outer sext32 matters: -2^31 / -1 does not fit 32 signed bits, and nor
  // may an unsigned result. Only a signed remainder always does.
  def : Pat<(sext32 (sdiv (sext32 GPR:$rs1), (sext32 GPR:$rs2))), (DIVW GPR:$rs1, GPR:$rs2)>;
  def : Pat<(sext32 (udiv (zext32 GPR:$rs1), (zext32 GPR:$rs2))), (DIVUW GPR:$rs1, GPR:$rs2)>;
  def : Pat<(sext32 (urem (zext32 GPR:$rs1), (zext32 GPR:$rs2))), (REMUW GPR:$rs1, GPR:$rs2)>;
  defm : ExtendedPats<(srem (sext32 GPR:$rs1), (sext32 GPR:$rs2)), (REMW GPR:$rs1, GPR:$rs2)>;
}
