// POPCNT: the number of set bits.

let Predicates = [HasPOPCNT] in foreach w = LongWidths in {
  foreach s = w.RegOrMem in
  def POPCNT#w.Bits#"r"#s.Suffix : UnaryInst<w, 0x0FB8, "popcnt", s>, Prefixed<0xF3>, ClobbersFlags;
  defm : UnaryPats<ctpop, "POPCNT", w>;
}
