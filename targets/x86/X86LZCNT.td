// LZCNT: the number of leading zeros.

let Predicates = [HasLZCNT] in foreach w = LongWidths in {
  foreach s = w.RegOrMem in
  def LZCNT#w.Bits#"r"#s.Suffix : UnaryInst<w, 0x0FBD, "lzcnt", s>, Prefixed<0xF3>, ClobbersFlags;
  defm : UnaryPats<ctlz, "LZCNT", w>;
}
