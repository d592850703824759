// Comparisons of floats, and the choices that follow from them.

// tdgo:go

// UCOMIS makes a NaN look both "below" and "equal". So one condition decides most
// comparisons; four more need their operands swapped; and two need the parity flag too.
def direct : PatLeaf<(cond), [{
  cc := N.CondCode()
  return cc != runtime.SetOLT && cc != runtime.SetOLE && cc != runtime.SetUGT && cc != runtime.SetUGE &&
    cc != runtime.SetOEQ && cc != runtime.SetUNE
}]>;
def reversed : PatLeaf<(cond), [{
  cc := N.CondCode()
  return cc == runtime.SetOLT || cc == runtime.SetOLE || cc == runtime.SetUGT || cc == runtime.SetUGE
}]>;

def FloatCode : SDNodeXForm<cond, [{
  const b, ae, e, ne, be, a, p, np = 2, 3, 4, 5, 6, 7, 10, 11
  return DAG.TargetConstant(runtime.I8, [...]int64{
    runtime.SetOGT: a, runtime.SetOGE: ae, runtime.SetONE: ne, runtime.SetO: np,
    runtime.SetULE: be, runtime.SetULT: b, runtime.SetUEQ: e, runtime.SetUO: p,
    runtime.SetGT: a, runtime.SetGE: ae, runtime.SetNE: ne,
    runtime.SetLE: be, runtime.SetLT: b, runtime.SetEQ: e,
  }[N.CondCode()])
}]>;

foreach e = Encodings in foreach t = Floats in let Predicates = e.Chosen in {
  defvar a = (t.VT t.RC:$a);
  defvar b = t.Reg.Match;
  defvar compare = OnScalar<e, "UCOMI", t, "rr">.Inst;
  // AVX chooses between values of the compared type with a mask.
  defvar choices = !filter(c, AllChoices, !not(!and(e.IsVex, !eq(c.RC, t.RC))));

  // The first pattern takes the comparisons that no other does, which are the direct ones.
  let AddedComplexity = -1 in
  def : Pat<(i8 (setcc a, b, cond:$cc)), (SETCC8r (FloatCode $cc), (compare a, b))>;
  defm : Steers<(setcc a, b, direct:$cc), (FloatCode $cc), (compare a, b), choices>;
  foreach s = [t.Mem, t.Pool] in
  defm : Test<(setcc a, s.Match, direct:$cc), (FloatCode $cc), (OnScalar<e, "UCOMI", t, "r"#s.Suffix>.Inst a, s.Use)>;
  defm : Test<(setcc a, b, reversed:$cc), (FloatCode (OtherVT (Swapped $cc))), (compare b, a), choices>;
  defm : Test<(setcc t.Mem.Match, a, reversed:$cc), (FloatCode (OtherVT (Swapped $cc))),
              (OnScalar<e, "UCOMI", t, "rm">.Inst a, addr:$p)>;

  foreach unequal = [false, true] in {
    defvar test = (i8 !if(unequal, (setune a, b), (setoeq a, b)));
    defvar mask = (OnScalar<e, "MOVFROM", t, "rr">.Inst
                    (OnScalar<e, "CMP", t, "rr">.Inst a, b, !if(unequal, MaskUnequal, MaskEqual)));
    defvar mask32 = !if(!eq(t, Single), mask, (Low32 mask));
    def : Pat<test, (Low8 (AND32ri mask32, 1))>;
    def : Pat<(i32 (zext test)), (AND32ri mask32, 1)>;
    def : Pat<(i64 (zext test)), (ZeroAbove (AND32ri mask32, 1))>;
    def : Pat<(brcond test, bb:$target), (JCC bb:$target, CC<"ne">.Code, (TEST32rr mask32, mask32))>;

    foreach c = choices in
    def : Pat<!if(unequal, (select test, c.RC:$other, c.RC:$equal), (select test, c.RC:$equal, c.RC:$other)),
              (c.Move (c.Move c.RC:$equal, c.RC:$other, CC<"ne">.Code, (compare a, b)),
                      c.RC:$other, CC<"p">.Code, (compare a, b))>;
  }
}

// MIN is exactly a < b ? a : b, and MAX is a > b ? a : b.
multiclass ExtremePats<Encoding e, Float t, string family, PatFrag beats, PatFrag loses, PatFrag notBeats,
                       PatFrag notLoses> {
  defvar a = (t.VT t.RC:$a);
  defvar b = t.Reg.Match;
  foreach source = [(select (i8 (beats a, b)), a, b), (select (i8 (loses b, a)), a, b),
                    (select (i8 (notBeats a, b)), b, a), (select (i8 (notLoses b, a)), b, a)] in
  def : Pat<source, (OnScalar<e, family, t, "rr">.Inst a, b)>;

  defvar k = t.Pool.Match;
  foreach source = [(select (i8 (beats a, k)), a, k), (select (i8 (notBeats a, k)), k, a)] in
  def : Pat<source, (OnScalar<e, family, t, "rk">.Inst a, t.Pool.Use)>;
}

// The lesser or greater of $a and $b, if neither is NaN. Taking them both ways
// round gives both zeros if they differ in sign, and logic then picks the sign.
class Extreme<Encoding e, Float t, SDNode op> {
  defvar pick = OnScalar<e, !if(!eq(op, fminimum), "MIN", "MAX"), t, "rr">.Inst;
  defvar merge = OnPacked<e, !if(!eq(op, fminimum), "OR", "AND"), t, "rr">.Inst;
  dag Value = (merge (pick t.RC:$a, t.RC:$b), (pick t.RC:$b, t.RC:$a));
}

foreach t = Floats in {
  foreach e = Encodings in let Predicates = e.Chosen, AddedComplexity = 4 in {
    defm : ExtremePats<e, t, "MIN", setolt, setogt, setuge, setule>;
    defm : ExtremePats<e, t, "MAX", setogt, setolt, setule, setuge>;
  }

  // The sum is a quiet NaN whenever one is called for.
  foreach op = [fminimum, fmaximum] in let Predicates = [NoAVX] in
  def : Pat<(op t.RC:$a, t.RC:$b),
            (!cast<Instruction>("CMOV_"#t.RC) Extreme<Legacy, t, op>.Value,
              (OnScalar<Legacy, "ADD", t, "rr">.Inst t.RC:$a, t.RC:$b),
              CC<"p">.Code, (OnScalar<Legacy, "UCOMI", t, "rr">.Inst t.RC:$a, t.RC:$b))>;
}
