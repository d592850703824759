// A small target with no patterns.
include "llvm/Target/Target.td"
include "tdgo/Backend.td"

def HasA : Predicate<"Subtarget->hasA()">;
def HasB : Predicate<"Subtarget->hasB()">;
def Is64 : Predicate<"Subtarget->is64()">;
def Wide : HwMode<[Is64]>;
def Both : HwMode<[HasA, HasB]>;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;

let Namespace = "T" in {
  def lo : SubRegIndex<32>;
  foreach name = ["W0", "W1", "F0", "CARRY", "STATUS"] in def "" # name : Register<name>;
  def V0 : Register<"v0"> { let SubRegs = [W0]; let SubRegIndices = [lo]; }
}
def W : RegisterClass<"T", [i32], 32, (add W0, W1, STATUS)>;
def X : RegisterClass<"T", [XLen], 32, (add W0, W1)>;
def F : RegisterClass<"T", [f32], 32, (add F0)>;
def V : RegisterClass<"T", [v4i32, v2i64, v4f32, nxv4i32], 128, (add V0)>;
def Flag : RegisterClass<"T", [i1], 8, (add CARRY)>;

class I<dag o, dag i, list<dag> p = []> : Instruction {
  let Namespace = "T";
  let OutOperandList = o;
  let InOperandList = i;
  let Pattern = p;
}
let mayLoad = false, mayStore = false, hasSideEffects = false in
class Pure<dag o, dag i, list<dag> p = []> : I<o, i, p>;

def ONE   : Pure<(outs W:$d), (ins W:$a)>;
def TWO   : Pure<(outs W:$d), (ins W:$a, W:$b)>;
def THREE : Pure<(outs W:$d), (ins W:$a, W:$b, W:$c)>;
def IMM   : Pure<(outs W:$d), (ins W:$a, i32imm:$i)>;
def LI    : Pure<(outs W:$d), (ins i32imm:$i)>;
let mayLoad = true in def LOAD : I<(outs W:$d), (ins W:$p, i32imm:$kind)>;
let mayStore = true in def STORE : I<(outs), (ins W:$v, W:$p, i32imm:$kind)>;

// A node whose results and operands are all of type i32.
class Node<int results, int operands, list<SDNodeProperty> props = []>
    : SDNode<"N::" # NAME,
             SDTypeProfile<results, operands, !foreach(i, !range(!add(results, operands)), SDTCisVT<i, i32>)>, props>;

def TInfo : InstrInfo;
def T : Target { let InstructionSet = TInfo; }
