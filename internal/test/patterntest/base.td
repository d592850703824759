// A small target with no patterns, to which each test adds its own.
include "llvm/Target/Target.td"

def HasA : Predicate<"Subtarget->hasA()">;
def HasB : Predicate<"Subtarget->hasB()">;
def Is64 : Predicate<"Subtarget->is64()">;
def Wide : HwMode<[Is64]>;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;

let Namespace = "T" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
  foreach i = 0...3 in {
    def W#i : Register<"w"#i>;
    def X#i : Register<"x"#i>;
    def F#i : Register<"f"#i>;
    def V#i : Register<"v"#i>;
  }
  def CARRY : Register<"carry">;
}
def Pairs : RegisterTuples<[lo, hi], [(add W0, W2), (add W1, W3)]>;
def W : RegisterClass<"T", [i32], 32, (sequence "W%u", 0, 3)>;
def D : RegisterClass<"T", [i64], 64, (add Pairs)>;
def X : RegisterClass<"T", [XLen], 32, (sequence "X%u", 0, 3)> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Wide], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}
def F : RegisterClass<"T", [f32], 32, (sequence "F%u", 0, 3)>;
def V : RegisterClass<"T", [v4i32, v2i64], 128, (sequence "V%u", 0, 3)>;
def Flag : RegisterClass<"T", [i1], 8, (add CARRY)> { let CopyCost = -1; }

class I<dag o, dag i, list<dag> p = []> : Instruction {
  let Namespace = "T";
  let OutOperandList = o;
  let InOperandList = i;
  let Pattern = p;
}
def OP1 : I<(outs W:$d), (ins W:$a)>;
def OP2 : I<(outs W:$d), (ins W:$a, W:$b)>;
def OP3 : I<(outs W:$d), (ins W:$a, W:$b, W:$c)>;
def OPI : I<(outs W:$d), (ins W:$a, i32imm:$i)>;

def TInfo : InstrInfo;
def T : Target { let InstructionSet = TInfo; }
