// Shifts, rotations, single bits, and the bit counts of the baseline.

// tdgo:go

//
// Shifts and rotations
//

// ri shifts by an immediate, and rr by CL.
multiclass Shift<string name, int digit> {
  let Defs = [EFLAGS], Digit = digit in foreach w = AllWidths in {
    let OneOpcode = !add(0xD0, w.Full) in {
      def w.Bits#"ri" : PairedInst<w, 0xC0, name, (outs w.RC:$rm), (ins w.RC:$tied, imm8:$imm), "$imm, $rm">;
      def w.Bits#"mi" : PairedInst<w, 0xC0, name, (outs), (ins memory:$mem, imm8:$imm), "$imm, $mem">, Updates;
    }
    def w.Bits#"rr" : PairedInst<w, 0xD2, name, (outs w.RC:$rm), (ins w.RC:$tied, GR8_C:$count), "$count, $rm">;
    def w.Bits#"mr" : PairedInst<w, 0xD2, name, (outs), (ins memory:$mem, GR8_C:$count), "$count, $mem">, Updates;
  }
}
defm ROL : Shift<"rol", 0>;
defm ROR : Shift<"ror", 1>;
defm SHL : Shift<"shl", 4>;
defm SHR : Shift<"shr", 5>;
defm SAR : Shift<"sar", 7>;

// Masks that keep the low five and six bits.
def keeps5 : ImmLeaf<i8, [{ return Imm&31 == 31 }]>;
def keeps6 : ImmLeaf<i8, [{ return Imm&63 == 63 }]>;

// A count or a bit number $n, with and without a mask that the machine applies
// anyway: of six bits at a width of 64, and else of five.
class Counts<Width w> {
  list<dag> Each = [(i8 GR8:$n), (and GR8:$n, !if(!eq(w, Qword), keeps6, keeps5))];
}

multiclass ShiftPats<SDNode op, string family> {
  foreach w = AllWidths in {
    defm : BinaryPats<op, family, w, [Byte.Imm], [Byte.Imm]>;
    foreach n = Counts<w>.Each in {
      def : Pat<(op w.RC:$a, n), (!cast<Instruction>(family#w.Bits#"rr") w.RC:$a, GR8:$n)>;
      def : Pat<(store (op w.Mem.Match, n), addr:$p), (!cast<Instruction>(family#w.Bits#"mr") addr:$p, GR8:$n)>;
    }
  }
}
defm : ShiftPats<rotl, "ROL">;
defm : ShiftPats<rotr, "ROR">;
defm : ShiftPats<shl, "SHL">;
defm : ShiftPats<srl, "SHR">;
defm : ShiftPats<sra, "SAR">;

// SHLD shifts the top bits of a second register in.
foreach w = LongWidths in
def SHLD#w.Bits#rri : IntInst<w, 0x0FA4, "shld", (outs w.RC:$rm), (ins w.RC:$tied, w.RC:$reg, imm8:$imm),
                              "$imm, $reg, $rm">,
                      ClobbersFlags;

let PredicateCodeUsesOperands = true in
def funnel : PatFrag<(ops node:$high, node:$left, node:$low, node:$right),
                     (or (shl node:$high, node:$left), (srl node:$low, node:$right)), [{
  left, right := Operands[1].Node, Operands[3].Node
  return left.IsConstant() && right.IsConstant() && left.Imm > 0 && right.Imm > 0 &&
    left.Imm+right.Imm == int64(N.Type.Bits())
}]>;
foreach w = LongWidths in
def : Pat<(funnel w.RC:$a, (i8 imm:$i), w.RC:$b, (i8 imm)),
          (!cast<Instruction>("SHLD"#w.Bits#"rri") w.RC:$a, w.RC:$b, imm:$i)>;

//
// Single bits
//

// These have no forms for memory, where the bit's number would not wrap around
// but reach into the words beside.
multiclass BitChange<string name, int opcode, int digit> {
  foreach w = LongWidths in
  def w.Bits#"rr" : IntInst<w, opcode, name, (outs w.RC:$rm), (ins w.RC:$tied, GR8_Resized:$reg),
                            "${reg:"#w.Bits#"}, $rm">,
                    ClobbersFlags;
  def "64ri" : IntInst<Qword, 0x0FBA, name, (outs GR64:$rm), (ins GR64:$tied, imm8:$imm), "$imm, $rm">,
               Slash<digit>, ClobbersFlags;
}
defm BTS : BitChange<"bts", 0x0FAB, 5>;
defm BTR : BitChange<"btr", 0x0FB3, 6>;
defm BTC : BitChange<"btc", 0x0FBB, 7>;

// Above ANDN, with which the bit would need a register.
let AddedComplexity = 2 in foreach w = LongWidths in foreach n = Counts<w>.Each in {
  defvar single = (shl (w.VT 1), n);
  def : Pat<(or w.RC:$a, single), (!cast<Instruction>("BTS"#w.Bits#"rr") w.RC:$a, GR8:$n)>;
  def : Pat<(xor w.RC:$a, single), (!cast<Instruction>("BTC"#w.Bits#"rr") w.RC:$a, GR8:$n)>;
  def : Pat<(and w.RC:$a, (not single)), (!cast<Instruction>("BTR"#w.Bits#"rr") w.RC:$a, GR8:$n)>;
}

// One bit that no immediate can hold, and all but such a bit.
def high_bit     : ImmLeaf<i64, [{ return Imm&(Imm-1) == 0 && Imm != int64(int32(Imm)) }]>;
def but_high_bit : ImmLeaf<i64, [{ return Imm|(Imm+1) == -1 && Imm != int64(int32(Imm)) }]>;
def SetBit   : SDNodeXForm<imm, [{ return DAG.TargetConstant(runtime.I8, int64(bits.TrailingZeros64(uint64(Imm)))) }]>;
def ClearBit : SDNodeXForm<imm, [{ return DAG.TargetConstant(runtime.I8, int64(bits.TrailingZeros64(uint64(^Imm)))) }]>;

def : Pat<(or GR64:$a, high_bit:$i), (BTS64ri GR64:$a, (SetBit imm:$i))>;
def : Pat<(xor GR64:$a, high_bit:$i), (BTC64ri GR64:$a, (SetBit imm:$i))>;
def : Pat<(and GR64:$a, but_high_bit:$i), (BTR64ri GR64:$a, (ClearBit imm:$i))>;

//
// Byte order and bit counts
//

foreach w = LongWidths in {
  def BSWAP#w.Bits#r : IntInst<w, 0x0FC8, "bswap", (outs w.RC:$low), (ins w.RC:$tied), "$low">;

  // The number of the lowest or the highest set bit. If there is none, the
  // destination keeps its value.
  def BSF#w.Bits#rr : IntInst<w, 0x0FBC, "bsf", (outs w.RC:$reg), (ins w.RC:$tied, w.RC:$rm),
                              "$rm, $reg">, ClobbersFlags;
  def BSR#w.Bits#rr : IntInst<w, 0x0FBD, "bsr", (outs w.RC:$reg), (ins w.RC:$tied, w.RC:$rm),
                              "$rm, $reg">, ClobbersFlags;
}

def : Pat<(bswap GR16:$a), (ROL16ri GR16:$a, 8)>;
def : Pat<(bswap GR32:$a), (BSWAP32r GR32:$a)>;
def : Pat<(bswap GR64:$a), (BSWAP64r GR64:$a)>;

def : Pat<(i32 (cttz GR32:$a)), (BSF32rr (MOV32ri 32), GR32:$a)>;
def : Pat<(i64 (cttz GR64:$a)), (BSF64rr (MOVZX64ri 64), GR64:$a)>;
def : Pat<(i32 (ctlz GR32:$a)), (XOR32ri (BSR32rr (MOV32ri 63), GR32:$a), 31)>;
def : Pat<(i64 (ctlz GR64:$a)), (XOR64ri (BSR64rr (MOVZX64ri 127), GR64:$a), 63)>;
