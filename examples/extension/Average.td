// A custom instruction: the mean of two unsigned numbers, rounded down.

// tdgo:go

def FeatureAverage : SubtargetFeature<"xaverage", "HasAverage", "true", "Unsigned mean">;
def HasAverage : Predicate<"Subtarget.HasAverage">;

def average : SDNode<"Average", SDTIntBinOp, [SDNPCommutative]>;

let Predicates = [HasAverage] in {
  def AVGU : RegReg<0b0000000, 0b000, OPC_CUSTOM_0, "x.avgu">;

  // For a compiler that asks for it, and for the idiom that does not overflow.
  def : Pat<(average GPR:$a, GPR:$b), (AVGU GPR:$a, GPR:$b)>;
  def : Pat<(add (and GPR:$a, GPR:$b), (srl (xor GPR:$a, GPR:$b), (XLenVT 1))),
            (AVGU GPR:$a, GPR:$b)>;
}
