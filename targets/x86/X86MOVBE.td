// MOVBE: loads and stores that reverse the bytes.

let Predicates = [HasMOVBE] in foreach w = FullWidths in {
  def MOVBE#w.Bits#rm : UnaryInst<w, 0x0F38F0, "movbe", w.Mem>;
  def MOVBE#w.Bits#mr : IntInst<w, 0x0F38F1, "movbe", (outs), (ins memory:$mem, w.RC:$reg), "$reg, $mem">, Stores;

  def : Pat<(bswap w.Mem.Match), (!cast<Instruction>("MOVBE"#w.Bits#"rm") addr:$p)>;
  def : Pat<(store (bswap w.RC:$a), addr:$p), (!cast<Instruction>("MOVBE"#w.Bits#"mr") addr:$p, w.RC:$a)>;
}
