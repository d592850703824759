// BMI1: and-not, and the operations on the lowest set bit.

let Predicates = [HasBMI1] in foreach w = LongWidths in {
  let Defs = [EFLAGS] in {
    foreach s = w.RegOrMem in {
      def TZCNT#w.Bits#"r"#s.Suffix : UnaryInst<w, 0x0FBC, "tzcnt", s>, Prefixed<0xF3>;
      let mayLoad = s.Loads in
      def ANDN#w.Bits#"rr"#s.Suffix : IntInst<w, 0x0F38F2, "andn", (outs w.RC:$reg), !con((ins w.RC:$vvvv), s.Ins),
                                              s.Asm#", $vvvv, $reg">, VEX;
    }
    def BLSR#w.Bits#rr   : IntInst<w, 0x0F38F3, "blsr",   (outs w.RC:$vvvv), (ins w.RC:$rm),
                                   "$rm, $vvvv">, VEX, Slash<1>;
    def BLSMSK#w.Bits#rr : IntInst<w, 0x0F38F3, "blsmsk", (outs w.RC:$vvvv), (ins w.RC:$rm),
                                   "$rm, $vvvv">, VEX, Slash<2>;
    def BLSI#w.Bits#rr   : IntInst<w, 0x0F38F3, "blsi",   (outs w.RC:$vvvv), (ins w.RC:$rm),
                                   "$rm, $vvvv">, VEX, Slash<3>;
  }

  defm : UnaryPats<cttz, "TZCNT", w>;
  foreach s = w.RegOrMem in
  def : Pat<(and (not w.RC:$a), s.Match), (!cast<Instruction>("ANDN"#w.Bits#"rr"#s.Suffix) w.RC:$a, s.Use)>;

  let AddedComplexity = 1 in {
    def : Pat<(and w.RC:$a, (add w.RC:$a, -1)), (!cast<Instruction>("BLSR"#w.Bits#"rr") w.RC:$a)>;
    def : Pat<(xor w.RC:$a, (add w.RC:$a, -1)), (!cast<Instruction>("BLSMSK"#w.Bits#"rr") w.RC:$a)>;
    def : Pat<(and w.RC:$a, (ineg w.RC:$a)), (!cast<Instruction>("BLSI"#w.Bits#"rr") w.RC:$a)>;
  }
}
