// Conversions to and from floats.

// tdgo:go

// An unsigned conversion that may as well be signed.
def nonnegative_to_fp : PatFrag<(ops node:$x), (uint_to_fp node:$x), [{
  x := N.Operand(0)
  return isel.KnownBits(x).Zero>>(x.Type.Bits()-1) != 0
}]>;

foreach e = Encodings in let Predicates = e.Chosen in {
  foreach s = [Single.Reg, Single.Mem] in
  def : Pat<(f64 (fpextend s.Match)), (OnScalar<e, "CVTFROM", Single, "r"#s.Suffix>.Inst s.Use)>;
  foreach s = [Double.Reg, Double.Mem] in
  def : Pat<(f32 (fpround s.Match)), (OnScalar<e, "CVTFROM", Double, "r"#s.Suffix>.Inst s.Use)>;

  foreach t = Floats in foreach w = LongWidths in {
    foreach s = w.RegOrMem in
    def : Pat<(t.VT (sint_to_fp s.Match)), (OnScalar<e, "CVTSI"#w.Bits, t, "r"#s.Suffix>.Inst s.Use)>;
    def : Pat<(t.VT (nonnegative_to_fp w.RC:$a)), (OnScalar<e, "CVTSI"#w.Bits, t, "rr">.Inst w.RC:$a)>;
    foreach s = [t.Reg, t.Mem] in
    def : Pat<(w.VT (fp_to_sint s.Match)), (OnScalar<e, "CVTT"#w.Bits, t, "r"#s.Suffix>.Inst s.Use)>;
  }

  foreach t = Floats in
  def : Pat<(t.VT (uint_to_fp GR32:$a)), (OnScalar<e, "CVTSI64", t, "rr">.Inst (MOVZX64rr32 GR32:$a))>;

  // Each half converts exactly, so only the sum rounds.
  defvar convert = OnScalar<e, "CVTSI64", Double, "rr">.Inst;
  def : Pat<(f64 (uint_to_fp GR64:$a)),
            (OnScalar<e, "ADD", Double, "rr">.Inst
              (convert (MOVZX64rr32 (Low32 GR64:$a))),
              (OnScalar<e, "MUL", Double, "rk">.Inst (convert (SHR64ri GR64:$a, 32)), PowerOfTwo<Double, 32>.Pooled))>;
}

// The flags of comparing x with 2 to the power of exponent.
class Against<Encoding e, Float t, dag x, int exponent> {
  dag Flags = (OnScalar<e, "UCOMI", t, "rk">.Inst x, PowerOfTwo<t, exponent>.Pooled);
}

// x as an unsigned 64-bit integer. From 2^63 up, that much is taken off and put back.
class Unsigned64<Encoding e, Float t, dag x> {
  defvar convert = OnScalar<e, "CVTT64", t, "rr">.Inst;
  defvar excess = (OnScalar<e, "SUB", t, "rk">.Inst x, PowerOfTwo<t, 63>.Pooled);
  dag Value = (CMOV64rr (convert x), (BTS64ri (convert excess), 63), CC<"ae">.Code, Against<e, t, x, 63>.Flags);
}

foreach e = Encodings in foreach t = Floats in let Predicates = e.Chosen in {
  defvar a = (t.VT t.RC:$a);
  def : Pat<(i64 (fp_to_uint a)), Unsigned64<e, t, a>.Value>;

  // What is too low converts to the least integer by itself. That leaves what is too high, and NaN.
  foreach w = LongWidths in {
    defvar move = !cast<Instruction>("CMOV"#w.Bits#"rr");
    defvar greatest = !if(!eq(w, Dword), (MOV32ri 0x7fffffff), (MOVABS64ri 0x7fffffffffffffff));
    defvar zero = !if(!eq(w, Dword), (MOV32ri 0), (MOVZX64ri 0));
    defvar flags = Against<e, t, a, !sub(w.Bits, 1)>.Flags;
    def : Pat<(w.VT (fp_to_sint_sat a, w.VT)),
              (move (move (OnScalar<e, "CVTT"#w.Bits, t, "rr">.Inst a), greatest, CC<"ae">.Code, flags),
                    zero, CC<"p">.Code, flags)>;
  }

  // MAX turns NaN into zero, as well as what is negative.
  defvar positive = (OnScalar<e, "MAX", t, "rk">.Inst a, (PooledBits (i64 0)));
  defvar convert = OnScalar<e, "CVTT64", t, "rr">.Inst;
  defvar greatest32 = (PooledBits (i64 0x41efffffffe00000)); // Only a double holds 2^32 - 1.
  def : Pat<(i32 (fp_to_uint_sat a, i32)),
            !if(!eq(t, Double),
                (Low32 (convert (OnScalar<e, "MIN", t, "rk">.Inst positive, greatest32))),
                (CMOV32rr (Low32 (convert positive)), (MOV32ri -1), CC<"ae">.Code, Against<e, t, positive, 32>.Flags))>;
  def : Pat<(i64 (fp_to_uint_sat a, i64)),
            (CMOV64rr Unsigned64<e, t, positive>.Value, (MOV64ri -1), CC<"ae">.Code, Against<e, t, positive, 64>.Flags)>;
}
