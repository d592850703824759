// SSE4.1: rounding a float to an integer.

def rounding : Immediate<i8, 1>, UnsignedImm<4>;

// The directions, in the order of their numbers. Adding 8 keeps the inexact flag clear.
defvar roundings = [froundeven, ffloor, fceil, ftrunc];

foreach e = Encodings in foreach t = Floats in foreach s = [t.Reg, t.Mem] in {
  let Predicates = !listconcat([HasSSE41], e.Needs) in
  def e.V#"ROUND"#t.S#"r"#s.Suffix
      : SSEUnary<e, 0x66, !if(!eq(t, Single), 0x0F3A0A, 0x0F3A0B), "round"#t.Scalar, t, s, true, (ins rounding:$imm)>;

  foreach i = !range(roundings) in let Predicates = !listconcat([HasSSE41], e.Chosen) in
  def : Pat<!setdagop((ops s.Match), roundings[i]), (OnScalar<e, "ROUND", t, "r"#s.Suffix>.Inst s.Use, !add(i, 8))>;
}
