// A made-up target with one of everything that the tables can say.

// tdgo:go

include "llvm/Target/Target.td"
include "tdgo/Backend.td"

// Features.

def FeatureWide  : SubtargetFeature<"wide", "IsWide", "true", "64-bit registers">;
def FeatureMul   : SubtargetFeature<"m", "HasMul", "true", "Multiplication">;
def FeatureDiv   : SubtargetFeature<"d", "HasDiv", "true", "Division", [FeatureMul]>;
def FeatureShort : SubtargetFeature<"c", "HasShort", "true", "Short encodings">;
def FeatureBits  : SubtargetFeature<"bit_ops", "HasBits", "true", "Bit operations">;
def FeatureRoot  : SubtargetFeature<"sqrt2", "HasRoot", "true", "Roots", [FeatureDiv]>;
def FeatureSlow  : SubtargetFeature<"slow", "IsFast", "false", "Slow shifts">;

def IsWide   : Predicate<"Subtarget.IsWide">;
def HasMul   : Predicate<"Subtarget.HasMul">;
def HasShort : Predicate<"Subtarget.HasShort">;

def Wide : HwMode<[IsWide]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;

let TakesLetters = true in {
  def Narrow : BaseFeatureSet<"t32", []>;
  def : BaseFeatureSet<"t64", [FeatureWide]>;
}
def : BaseFeatureSet<"tiny-v2", [FeatureWide, FeatureDiv]>;
def : FeatureSet<"g", [FeatureDiv, FeatureShort]>;
def : Host<"tiny", "isa", Narrow>;

// Registers: R0 to R7 with their halves, and a pair of the first two.

def lo     : SubRegIndex<16>;
def hi     : SubRegIndex<16, 16>;
def even   : SubRegIndex<32>;
def odd    : SubRegIndex<32, 32>;
def odd_lo : ComposedSubRegIndex<odd, lo>;
def Friendly : RegAltNameIndex;

foreach i = 0...7 in {
  def L#i : Register<"l"#i>;
  def H#i : Register<"h"#i>;
  def R#i : Register<"r"#i, !if(!eq(i, 7), ["sp"], [])> {
    let HWEncoding = i;
    let SubRegs = [!cast<Register>("L"#i), !cast<Register>("H"#i)];
    let SubRegIndices = [lo, hi];
    let RegAltNameIndices = !if(!eq(i, 7), [Friendly], []);
    let isConstant = !eq(i, 0);
  }
}
let SubRegs = [R0, R1], SubRegIndices = [even, odd] in def P0 : Register<"p0">;
def FLAGS : Register<"flags">;
let Aliases = [FLAGS] in def CARRY : Register<"carry">;

def GPR : RegisterClass<"Tiny", [Word], 32, (add (sequence "R%u", 1, 7), R0)> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Wide], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}
def Upper : RegisterClass<"Tiny", [Word], 32, (sequence "R%u", 4, 7)>;
def Half : RegisterClass<"Tiny", [i16], 16, (sequence "L%u", 0, 7)>;
let CopyCost = -1, isAllocatable = false in
def Flags : RegisterClass<"Tiny", [i32], 32, (add FLAGS)>;

// Operands.

def simm4  : Operand<Word>, SignedImm<4>;
def simm8  : Operand<Word>, SignedImm<8>;
def offset : Operand<Word>, UnsignedImm<6, 4>;
def count  : Operand<Word>, ImmLeaf<Word, [{ return Imm >= 0 && Imm < int64(N.Type.Bits()) }]>;
def power  : Operand<Word>, ValueEncodedBy<"EncodePower">;
def test   : Operand<i32>, ImmNames<["", "ne", "?", "lt"]>;
let OperandType = "OPERAND_PCREL" in def target : Operand<OtherVT>;
def index : RegisterOperand<GPR>, OptionalRegister;
def address : Operand<Word>, PrintedBy<"PrintAddress"> {
  let MIOperandInfo = (ops GPR, index, offset);
}

// Timings.

def WriteALU : SchedWrite;
def WriteMul : SchedWrite;
def WriteMac : WriteSequence<[WriteMul, WriteALU]>;
def ReadALU  : SchedRead;

let IssueWidth = 2, LoadLatency = 3 in def FastModel : SchedMachineModel;
def SlowModel : SchedMachineModel;

// Instructions.

class TinyInst<dag results, dag operands, string asm> : Instruction {
  let Namespace = "Tiny";
  let OutOperandList = results;
  let InOperandList = operands;
  let AsmString = asm;
}

class Long<bits<8> opcode, dag results, dag operands, string asm>
    : TinyInst<results, operands, asm> {
  bits<24> Inst;
  bits<4> a;
  bits<4> b;
  bits<8> c;
  let Inst = {opcode, a, b, c};
}

let SchedRW = [WriteALU, ReadALU] in {
  def ADDI : Long<1, (outs GPR:$a), (ins GPR:$b, simm8:$c), "add{i|} {$c, $b, $a|$a, $b, $c}">;
  def SHL  : Long<2, (outs GPR:$a), (ins GPR:$b, count:$c), "shl $a, $b, $c">;
  def BSET : Long<3, (outs GPR:$a), (ins GPR:$b, power:$c), "bset $a, \\{$b\\|$$$c\\}">;
}
let Predicates = [HasMul], SchedRW = [WriteMul], Constraints = "@earlyclobber $a", Defs = [FLAGS] in
def MUL : Long<4, (outs GPR:$a), (ins GPR:$b, GPR:$c), "mul $a, $b, $c">;
let SchedRW = [WriteMac], Constraints = "$sum = $a", Uses = [CARRY] in
def MAC : Long<5, (outs GPR:$a), (ins GPR:$sum, GPR:$b, GPR:$c), "mac $a, $b, $c">;
let mayLoad = true in
def LOAD : TinyInst<(outs GPR:$a), (ins (address $base, $index, $offset):$from), "load $a, ${from:word}"> {
  bits<3> a;
  bits<3> base;
  bits<3> index;
  bits<6> offset;
  bits<16> Inst = {0b111, a, base, index, offset{5...2}};
}
def BCC : TinyInst<(outs), (ins test:$cc, target:$to, Flags:$flags), "b${cc} $to"> {
  bits<2> cc;
  bits<9> to;
  bits<16> Inst = {0b110000, to{4...1}, cc, to{8...5}};
}
let Predicates = [HasShort], Constraints = "$b = $a" in
def C_ADDI : TinyInst<(outs Upper:$a), (ins Upper:$b, simm4:$c), "c.addi $a, $c"> {
  bits<2> a;
  bits<4> c;
  bits<8> Inst = {0b10, a, c};
}
def NOP : TinyInst<(outs), (ins), "nop"> { bits<8> Inst = 0; }

class Hooked<bits<12> opcode, dag operands, string asm>
    : TinyInst<(outs), operands, asm>, EncodedBy<"EncodePush", ["opcode12", "Padded", "Bias", "Prefix"]> {
  bits<12> opcode12 = opcode;
  bit Padded = false;
  int Bias = 0;
  string Prefix = "";
}
let Prefix = "\"!", Bias = -1 in def PUSH : Hooked<0xabc, (ins simm8:$value, variable_ops), "push $value">;
let Padded = true in def PUSH4 : Hooked<0x0d, (ins simm4:$value), "push4 $value">;

let isPseudo = true in def SWAP : TinyInst<(outs GPR:$a), (ins GPR:$b), "">;

def : CompressPat<(ADDI R0, R0, 0), (NOP), [HasShort]>;
def : CompressPat<(ADDI Upper:$r, Upper:$r, simm4:$i), (C_ADDI Upper:$r, simm4:$i)>;
def : CompressPat<(SHL Upper:$r, $r, 0), (C_ADDI $r, $r, 0)>;
def : CompressPat<(PUSH $i), (PUSH4 $i), [HasShort]>;

def : LossyOperand<LOAD, "index">; // No index and R0 are both 0.

let SchedModel = FastModel in {
  def Adder : ProcResource<2>;
  def Multiplier : ProcResource<1>;
  def AnyUnit : ProcResGroup<[Adder, Multiplier]>;
  def : WriteRes<WriteALU, [Adder]>;
  let Latency = 4, ReleaseAtCycles = [2, 1] in def : WriteRes<WriteMul, [Multiplier, Adder]>;
  let Latency = 2 in def FastShift : SchedWriteRes<[AnyUnit]>;
  def : InstRW<[FastShift], (instregex "SH")>;
  def : InstRW<[WriteMul], (instrs NOP)>;
}
let SchedModel = SlowModel in {
  def Core : ProcResource<1>;
  let Latency = 9 in def : WriteRes<WriteMul, [Core]>;
  def : SchedAlias<WriteALU, WriteMul>;
}
def : ProcessorModel<"fast-2", FastModel, [FeatureWide, FeatureMul]>;
def : ProcessorModel<"plodder", SlowModel, []>;
def : Processor<"plain", NoItineraries, []>;

def : Assembler {
  let IsBigEndian = true;
  let RegisterPrefix = "%";
  let RegisterNames = Friendly;
  let ImmediatePrefix = "#";
}

def TinyInstrInfo : InstrInfo;
def Tiny : Target { let InstructionSet = TinyInstrInfo; }
