// Multiplication and division.

foreach w = FullWidths in {
  foreach f = [Clobbered, Given] in let isCommutable = true in
  def IMUL#w.Bits#"rr"#f.Suffix : IntInst<w, 0x0FAF, "imul", !con((outs w.RC:$reg), f.Outs),
                                          (ins w.RC:$tied, w.RC:$rm), "$rm, $reg">, Flags<f>;
  def IMUL#w.Bits#rm : IntInst<w, 0x0FAF, "imul", (outs w.RC:$reg), (ins w.RC:$tied, memory:$mem), "$mem, $reg">,
                       Loads, ClobbersFlags;
  foreach s = w.RegOrMem in let ByteOpcode = 0x6B, mayLoad = s.Loads in
  def IMUL#w.Bits#"r"#s.Suffix#"i" : IntInst<w, 0x69, "imul", (outs w.RC:$reg), !con(s.Ins, w.Imm.Ins),
                                             "$imm, "#s.Asm#", $reg">, ClobbersFlags;

  // A number of twice the width has its low half in A and its high half in D.
  defvar A = !cast<RegisterClass>("GR"#w.Bits#"_A");
  defvar D = !cast<RegisterClass>("GR"#w.Bits#"_D");
  defvar product = (outs A:$lo, D:$hi, CCR:$flags);
  def MUL#w.Bits#r  : IntInst<w, 0xF7, "mul",  product, (ins A:$tied, w.RC:$rm), "$rm">, Slash<4>;
  def IMUL#w.Bits#r : IntInst<w, 0xF7, "imul", product, (ins A:$tied, w.RC:$rm), "$rm">, Slash<5>;

  defvar division = (outs A:$quotient, D:$remainder);
  let Constraints = "$lo = $quotient, $hi = $remainder", Defs = [EFLAGS] in {
    def DIV#w.Bits#r  : IntInst<w, 0xF7, "div",  division, (ins A:$lo, D:$hi, w.RC:$rm), "$rm">, Slash<6>;
    def IDIV#w.Bits#r : IntInst<w, 0xF7, "idiv", division, (ins A:$lo, D:$hi, w.RC:$rm), "$rm">, Slash<7>;
  }

  // Sign-extends A into D.
  let AsmString = !cond(!eq(w, Word): "cwtd", !eq(w, Dword): "cltd", true: "cqto") in
  def WIDEN#w.Bits : IntInst<w, 0x99, "", (outs A:$lo, D:$hi), (ins A:$tied), "">;
}

// These divide AX, and leave the quotient in its low byte and the remainder in its high one.
def DIV8r  : IntInst<Byte, 0xF6, "div",  (outs GR16_A:$both), (ins GR16_A:$tied, GR8:$rm),
                     "$rm">, Slash<6>, ClobbersFlags;
def IDIV8r : IntInst<Byte, 0xF6, "idiv", (outs GR16_A:$both), (ins GR16_A:$tied, GR8:$rm),
                     "$rm">, Slash<7>, ClobbersFlags;

foreach w = LongWidths in {
  defm : BinaryPats<mul, "IMUL", w, w.RegOrMem>;
  foreach s = w.RegOrMem in
  def : Pat<(mul s.Match, w.Imm.Match), (!cast<Instruction>("IMUL"#w.Bits#"r"#s.Suffix#"i") s.Use, w.Imm.Use)>;

  def : Pat<(mulhu w.RC:$a, w.RC:$b), (SecondOf (!cast<Instruction>("MUL"#w.Bits#"r") w.RC:$a, w.RC:$b))>;
  def : Pat<(mulhs w.RC:$a, w.RC:$b), (SecondOf (!cast<Instruction>("IMUL"#w.Bits#"r") w.RC:$a, w.RC:$b))>;
}

foreach w = FullWidths in {
  defvar zero = !cond(!eq(w, Word): (Low16 (ZERO32r)), !eq(w, Dword): (ZERO32r), true: (ZERO64r));
  defvar unsigned = (!cast<Instruction>("DIV"#w.Bits#"r") w.RC:$a, zero, w.RC:$b);
  def : Pat<(udiv w.RC:$a, w.RC:$b), unsigned>;
  def : Pat<(urem w.RC:$a, w.RC:$b), (SecondOf unsigned)>;

  defvar widened = (!cast<Instruction>("WIDEN"#w.Bits) w.RC:$a);
  defvar signed = (!cast<Instruction>("IDIV"#w.Bits#"r") widened, (SecondOf widened), w.RC:$b);
  def : Pat<(sdiv w.RC:$a, w.RC:$b), signed>;
  def : Pat<(srem w.RC:$a, w.RC:$b), (SecondOf signed)>;
}

multiclass ByteDivisionPats<SDNode quotient, SDNode remainder, Instruction extend, Instruction divide> {
  defvar both = (divide (Low16 (extend GR8:$a)), GR8:$b);
  def : Pat<(quotient GR8:$a, GR8:$b), (Low8 both)>;
  def : Pat<(remainder GR8:$a, GR8:$b), (Low8 (SHR16ri both, 8))>;
}
defm : ByteDivisionPats<udiv, urem, MOVZX32rr8, DIV8r>;
defm : ByteDivisionPats<sdiv, srem, MOVSX32rr8, IDIV8r>;
