// tdgo:go
include "llvm/Target/Target.td"
include "tdgo/Backend.td"

def F64Bit : SubtargetFeature<"64bit", "Is64", "true", "">;
def FMul : SubtargetFeature<"mul", "HasMul", "true", "">;
def FDiv : SubtargetFeature<"div", "HasDiv", "true", "", [FMul]>;
def FFast : SubtargetFeature<"fast", "HasFast", "true", "">;
def Is64 : Predicate<"Subtarget.Is64">;
def Is32 : Predicate<"!Subtarget.Is64">;
def HasMul : Predicate<"Subtarget.HasMul">;
def HasDiv : Predicate<"Subtarget.HasDiv">;
def HasFast : Predicate<"Subtarget.HasFast">;
def NoFast : Predicate<"!Subtarget.HasFast">;
def MulOrFast : Predicate<"Subtarget.HasMul || Subtarget.HasFast">;
def Asks : Predicate<"s.State.Asks()">;

def Wide : HwMode<[Is64]>;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;

let Namespace = "T" in {
  def X0 : Register<"x0">;
  def F0 : Register<"f0">;
  def CC : Register<"cc">;
}
def X : RegisterClass<"T", [XLen], 32, (add X0)> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Wide], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}
def F : RegisterClass<"T", [f32], 32, (add F0)>;
def Flags : RegisterClass<"T", [i16], 16, (add CC)> { let CopyCost = -1; }

class I<dag o, dag i> : Instruction {
  let Namespace = "T";
  let OutOperandList = o;
  let InOperandList = i;
}
def OP0 : I<(outs X:$d), (ins)>;
def OP1 : I<(outs X:$d), (ins X:$a)>;
def OP2 : I<(outs X:$d), (ins X:$a, X:$b)>;
def FOP0 : I<(outs F:$d), (ins)>;
def CVT : I<(outs X:$d), (ins F:$a)>;
def STORE : I<(outs), (ins X:$v, X:$a)>;
def BRANCH : I<(outs), (ins X:$a, X:$b, Operand<OtherVT>:$to)>;
def EFFECT : I<(outs), (ins)>;

class Binary<SDPatternOperator op> : Pat<(XLen (op X:$a, X:$b)), (OP2 X:$a, X:$b)>;
def addr : ComplexPattern<XLen, 1, "Address">;
def partial : ComplexPattern<XLen, 1, "Partial">;
def total : ComplexPattern<XLen, 1, "Whole">, Total;
def addw : SDNode<"T::ADDW", SDTIntBinOp>;

def TInfo : InstrInfo;
def T : Target { let InstructionSet = TInfo; }
