// AVX: choosing between floats without a jump. The VEX forms of the older
// instructions are defined with those.

// tdgo:go

// The predicate of VCMPSS and VCMPSD for each comparison.
def MaskCode : SDNodeXForm<cond, [{
  const eq, lt, le, unord, neq, nlt, nle, ord, eqUQ, nge, ngt, neqOQ, ge, gt = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14
  return DAG.TargetConstant(runtime.I8, [...]int64{
    runtime.SetEQ: eq, runtime.SetOEQ: eq, runtime.SetUEQ: eqUQ,
    runtime.SetNE: neq, runtime.SetONE: neqOQ, runtime.SetUNE: neq,
    runtime.SetLT: lt, runtime.SetOLT: lt, runtime.SetULT: nge,
    runtime.SetLE: le, runtime.SetOLE: le, runtime.SetULE: ngt,
    runtime.SetGT: gt, runtime.SetOGT: gt, runtime.SetUGT: nle,
    runtime.SetGE: ge, runtime.SetOGE: ge, runtime.SetUGE: nlt,
    runtime.SetO: ord, runtime.SetUO: unord,
  }[N.CondCode()])
}]>;

let Predicates = [HasAVX] in foreach t = Floats in {
  // rm if the sign of is4 is set, else vvvv.
  def VBLENDV#t.P#rrr : SSEInst<Vex, 0x66, !if(!eq(t, Single), 0x0F3A4A, 0x0F3A4B), "blendv"#t.Packed, (outs t.RC:$reg),
                                (ins t.RC:$vvvv, t.RC:$rm, t.RC:$is4), "$is4, $rm, $vvvv, $reg">;
  defvar blend = OnPacked<Vex, "BLENDV", t, "rrr">.Inst;

  foreach s = t.Sources in
  def : Pat<(select (i8 (setcc t.RC:$a, s.Match, cond:$cc)), t.RC:$yes, t.RC:$no),
            (blend t.RC:$no, t.RC:$yes, (OnScalar<Vex, "CMP", t, "r"#s.Suffix>.Inst t.RC:$a, s.Use, (MaskCode $cc)))>;

  foreach op = [fminimum, fmaximum] in
  def : Pat<(op t.RC:$a, t.RC:$b),
            (blend Extreme<Vex, t, op>.Value, (OnScalar<Vex, "ADD", t, "rr">.Inst t.RC:$a, t.RC:$b),
                   (OnScalar<Vex, "CMP", t, "rr">.Inst t.RC:$a, t.RC:$b, MaskUnordered))>;
}
