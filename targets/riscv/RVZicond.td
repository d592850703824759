// Zicond: select with no branch.

multiclass ZeroingPats<dag condition, Instruction keepIf, Instruction keepUnless> {
  def : Pat<(select condition, GPR:$yes, 0), (keepIf GPR:$yes, GPR:$x)>;
  def : Pat<(select condition, 0, GPR:$no), (keepUnless GPR:$no, GPR:$x)>;
  def : Pat<(select condition, GPR:$yes, GPR:$no),
            (OR (keepIf GPR:$yes, GPR:$x), (keepUnless GPR:$no, GPR:$x))>;
}

let Predicates = [HasStdExtZicond] in {
  def CZERO_EQZ : RegReg<0b0000111, 0b101, OPC_OP, "czero.eqz">;
  def CZERO_NEZ : RegReg<0b0000111, 0b111, OPC_OP, "czero.nez">;

  defm : ZeroingPats<(XLenVT GPR:$x), CZERO_EQZ, CZERO_NEZ>;
  defm : ZeroingPats<(XLenVT (setne GPR:$x, 0)), CZERO_EQZ, CZERO_NEZ>;
  defm : ZeroingPats<(XLenVT (seteq GPR:$x, 0)), CZERO_NEZ, CZERO_EQZ>;
}
