// tdgo:go
include "llvm/Target/Target.td"
include "tdgo/Backend.td"

def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "multiplication">;
def HasMul : Predicate<"Subtarget.HasMul">;

let Namespace = "Tiny" in foreach i = 0...3 in def R#i : Register<"r"#i>;
def Word : RegisterClass<"Tiny", [i32], 32, (sequence "R%u", 0, 3)>;
def imm8 : Operand<i32>, ImmLeaf<i32, [{ return Imm >= 0 && Imm < 256 }]>;

class Op<dag ins, list<dag> pattern = []> : Instruction {
  let Namespace = "Tiny";
  let OutOperandList = (outs Word:$d);
  let InOperandList = ins;
  let Pattern = pattern;
}
def ADD  : Op<(ins Word:$a, Word:$b), [(set Word:$d, (add Word:$a, Word:$b))]>;
def ADDI : Op<(ins Word:$a, imm8:$b), [(set Word:$d, (add Word:$a, imm8:$b))]>;
let Predicates = [HasMul] in
def MUL  : Op<(ins Word:$a, Word:$b), [(set Word:$d, (mul Word:$a, Word:$b))]>;

def TinyInfo : InstrInfo;
def Tiny : Target { let InstructionSet = TinyInfo; }
