// Immediates and addresses. Imm is sign-extended from its type to 64 bits.

// tdgo:go

// The immediates that instructions encode.

let OperandType = "OPERAND_IMMEDIATE" in
class ImmOperand<code fits> : Operand<XLenVT>, ImmLeaf<XLenVT, fits>;

def simm12 : ImmOperand<[{ return Imm >= -2048 && Imm <= 2047 }]>;
def uimm5  : ImmOperand<[{ return Imm >= 0 && Imm <= 31 }]>;
def uimm20 : ImmOperand<[{ return Imm >= 0 && Imm <= 0xfffff }]>;

// A count that is less than the width of a register.
def uimmlog2xlen : ImmOperand<[{
  return Imm >= 0 && (Imm <= 31 || Imm <= 63 && Subtarget.IsRV64)
}]>;

// A block, encoded as its distance in bytes from the instruction.
let OperandType = "OPERAND_PCREL" in {
  def branch_target : Operand<OtherVT>, SignedImm<13, 2>;
  def jump_target   : Operand<OtherVT>, SignedImm<21, 2>;

  // A symbol, label or pool entry within 2 GiB, for an AUIPC and the instruction after it.
  def far_target : Operand<XLenVT>, ValueEncodedBy<"splitDistance">, PrintedBy<"printDistance">;
}

// A set of the accesses that a fence orders: device input and output, reads and writes.
def fence_set : Operand<XLenVT>, ImmNames<[
  "0", "w",  "r",  "rw",  "o",  "ow",  "or",  "orw",
  "i", "iw", "ir", "irw", "io", "iow", "ior", "iorw"]>;

// Constants that can be encoded after a change.

def Negated : SDNodeXForm<imm, [{ return DAG.TargetConstant(N.Type, -Imm) }]>;
def negated_simm12 : ImmLeaf<XLenVT, [{ return Imm >= -2047 && Imm <= 2048 }]>;

// x <= c is x < c+1, unless c is the greatest value: -1, when it is unsigned.
def Successor : SDNodeXForm<imm, [{ return DAG.TargetConstant(N.Type, Imm+1) }]>;
def before_simm12 : ImmLeaf<XLenVT, [{ return Imm >= -2049 && Imm <= 2046 }]>;
def before_simm12_unsigned : ImmLeaf<XLenVT, [{
  return Imm >= -2049 && Imm <= 2046 && Imm != -1
}]>;

// The sum of two simm12, and too large for one.
def simm12_pair : ImmLeaf<XLenVT, [{
  return Imm >= -4096 && Imm <= -2049 || Imm >= 2048 && Imm <= 4094
}]>;
def FirstHalf  : SDNodeXForm<imm, [{ return DAG.TargetConstant(N.Type, Imm>>1) }]>;
def SecondHalf : SDNodeXForm<imm, [{ return DAG.TargetConstant(N.Type, Imm-Imm>>1) }]>;

// 0...01...1 and 1...10...0, too large for a simm12.
def low_mask  : ImmLeaf<XLenVT, [{ return Imm > 2047 && Imm&(Imm+1) == 0 }]>;
def high_mask : ImmLeaf<XLenVT, [{ return Imm < -2048 && Imm|(Imm-1) == -1 }]>;
def LeadingZeros : SDNodeXForm<imm, [{
  return DAG.TargetConstant(N.Type, int64(N.Type.Bits()-bits.Len64(uint64(Imm))))
}]>;
def TrailingZeros : SDNodeXForm<imm, [{
  return DAG.TargetConstant(N.Type, int64(bits.TrailingZeros64(uint64(Imm))))
}]>;

// Constants that are not encoded.

// A mask that keeps every bit of a count that a shift reads.
def count_mask : ImmLeaf<XLenVT, [{
  return Imm&63 == 63 || Imm&31 == 31 && !Subtarget.IsRV64
}]>;

// The count $n, without such a mask and with one.
defvar counts = [(XLenVT GPR:$n), (and GPR:$n, count_mask)];

def uimm5_nonzero : ImmLeaf<XLenVT, [{ return Imm >= 1 && Imm <= 31 }]>;

// A value that is 0 or 1.
def boolean : PatLeaf<(XLenVT GPR:$x), [{ return N.Opcode == runtime.SetCC }]>;

// Addresses.

// Any address, as a register or a frame slot, and a simm12 to add to it.
def Addr : ComplexPattern<XLenVT, 2, "selectAddr">;

class AsOperand<SDNode leaf> : SDNodeXForm<leaf, [{ return DAG.Immediate(N.Value()) }]>;
def FrameSlot : AsOperand<frameindex>;
def Symbol    : AsOperand<globaladdr>;
def PoolEntry : AsOperand<constpool>;
