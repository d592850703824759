// Addition, subtraction and logic.

// tdgo:go

//
// The operations that share the first rows of the opcode map
//

class WithImmediate<Width w, int digit> : Slash<digit> {
  bits<8> ByteOpcode = !if(w.Full, 0x83, 0);
  bits<8> AccumulatorOpcode = !add(!mul(digit, 8), 4, w.Full);
}

multiclass Arithmetic<string name, int digit, bit commutes, list<FlagUse> flagUses = [Clobbered]> {
  defvar row = !mul(digit, 8);
  foreach w = AllWidths in {
    foreach f = flagUses in {
      defvar results = !con((outs w.RC:$rm), f.Outs);
      let isCommutable = commutes in
      def w.Bits#"rr"#f.Suffix : PairedInst<w, row, name, results, (ins w.RC:$tied, w.RC:$reg), "$reg, $rm">, Flags<f>;
      def w.Bits#"ri"#f.Suffix : PairedInst<w, 0x80, name, results, (ins w.RC:$tied, w.ImmOperand:$imm), "$imm, $rm">,
                                 WithImmediate<w, digit>, Flags<f>;
    }
    let Defs = [EFLAGS] in {
      def w.Bits#"rm" : PairedInst<w, !add(row, 2), name, (outs w.RC:$reg), (ins w.RC:$tied, memory:$mem),
                                   "$mem, $reg">,
                        Loads;
      def w.Bits#"mr" : PairedInst<w, row, name, (outs), (ins memory:$mem, w.RC:$reg), "$reg, $mem">, Updates;
      def w.Bits#"mi" : PairedInst<w, 0x80, name, (outs), (ins memory:$mem, w.ImmOperand:$imm), "$imm, $mem">,
                        WithImmediate<w, digit>, Updates;
    }
  }
}
defm ADD : Arithmetic<"add", 0, true, [Clobbered, Given]>;
defm OR  : Arithmetic<"or",  1, true, [Clobbered, Given]>;
defm AND : Arithmetic<"and", 4, true>;
defm SUB : Arithmetic<"sub", 5, false, [Clobbered, Given]>;
defm XOR : Arithmetic<"xor", 6, true>;

// Adding and subtracting the carry flag as well.
multiclass WithCarry<string name, int digit> {
  foreach w = LongWidths in
  def w.Bits#"ri" : PairedInst<w, 0x80, name, (outs w.RC:$rm), (ins w.RC:$tied, w.ImmOperand:$imm, CCR:$flags),
                               "$imm, $rm">,
                    WithImmediate<w, digit>, ClobbersFlags;
}
defm ADC : WithCarry<"adc", 2>;
defm SBB : WithCarry<"sbb", 3>;

// -1 if the carry flag is set, else 0.
let RmAt = 1, isCodeGenOnly = true in foreach w = LongWidths in
def CARRY#w.Bits#r : PairedInst<w, 0x18, "sbb", (outs w.RC:$reg), (ins CCR:$flags), "$reg, $reg">, ClobbersFlags;

foreach w = AllWidths in {
  def NOT#w.Bits#r : PairedInst<w, 0xF6, "not", (outs w.RC:$rm), (ins w.RC:$tied), "$rm">, Slash<2>;
  def NOT#w.Bits#m : PairedInst<w, 0xF6, "not", (outs), (ins memory:$mem), "$mem">, Slash<2>, Updates;
  foreach f = [Clobbered, Given] in
  def NEG#w.Bits#"r"#f.Suffix : PairedInst<w, 0xF6, "neg", !con((outs w.RC:$rm), f.Outs), (ins w.RC:$tied), "$rm">,
                                Slash<3>, Flags<f>;
  def NEG#w.Bits#m : PairedInst<w, 0xF6, "neg", (outs), (ins memory:$mem), "$mem">, Slash<3>, Updates, ClobbersFlags;
}

// op into a register, for each of sources; and in place in memory, for each of updates.
multiclass BinaryPats<SDNode op, string family, Width w, list<Source> sources, list<Source> updates = []> {
  foreach s = sources in
  def : Pat<(op w.RC:$a, s.Match), (!cast<Instruction>(family#w.Bits#"r"#s.Suffix) w.RC:$a, s.Use)>;
  foreach s = updates in
  def : Pat<(store (op w.Mem.Match, s.Match), addr:$p),
            (!cast<Instruction>(family#w.Bits#"m"#s.Suffix) addr:$p, s.Use)>;
}

multiclass InPlacePats<PatFrag op, string family, Width w> {
  def : Pat<(op w.RC:$a), (!cast<Instruction>(family#w.Bits#"r") w.RC:$a)>;
  def : Pat<(store (op w.Mem.Match), addr:$p), (!cast<Instruction>(family#w.Bits#"m") addr:$p)>;
}

foreach w = AllWidths in {
  defm : BinaryPats<add, "ADD", w, [w.Mem], w.RegOrImm>;
  defm : BinaryPats<sub, "SUB", w, w.RegOrMem, [w.Reg]>;
  defm : BinaryPats<and, "AND", w, [w.Reg, w.Mem, w.Imm], w.RegOrImm>;
  defm : BinaryPats<or,  "OR",  w, [w.Reg, w.Mem, w.Imm], w.RegOrImm>;
  defm : BinaryPats<xor, "XOR", w, [w.Reg, w.Mem, w.Imm], w.RegOrImm>;
  defm : InPlacePats<not,  "NOT", w>;
  defm : InPlacePats<ineg, "NEG", w>;
}

// A sum of registers is a LEA, which overwrites neither an operand nor the flags.
foreach w = AllWidths in {
  defvar lea = !cast<Instruction>(!if(!ge(w.Bits, 32), "LEA"#w.Bits#"r", "LEA32r"#w.Bits));
  defvar terms = !cast<ComplexPattern>("sum"#w.Bits);
  foreach sum = [[(add w.RC:$a, w.RC:$b), (lea w.RC:$a, 1, w.RC:$b, 0)], [(w.VT terms:$sum), (lea terms:$sum)]] in
  def : Pat<sum[0], !if(!ge(w.Bits, 32), sum[1], (w.Low sum[1]))>;
}

// Constants that are just beyond a sign-extended immediate.
def : Pat<(add GR64:$a, 0x80000000), (SUB64ri GR64:$a, -2147483648)>;
def high_uimm32 : ImmLeaf<i64, [{ return Imm>>31 == 1 }]>;
def : Pat<(and GR64:$a, high_uimm32:$i), (ZeroAbove (AND32ri (Low32 GR64:$a), (LowHalf imm:$i)))>;
