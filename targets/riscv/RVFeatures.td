// Features, and the register width that follows from them.

// tdgo:go

def Feature64Bit : SubtargetFeature<"64bit", "IsRV64", "true", "64-bit registers">;
def IsRV64 : Predicate<"Subtarget.IsRV64">;
def IsRV32 : Predicate<"!Subtarget.IsRV64">;

class Extension<string name, string description, list<SubtargetFeature> implies = []>
    : SubtargetFeature<!tolower(name), "HasStdExt"#name, "true", description, implies>;

def FeatureStdExtM      : Extension<"M", "Integer multiplication and division">;
def FeatureStdExtA      : Extension<"A", "Atomic instructions">;
def FeatureStdExtF      : Extension<"F", "Single-precision floating point">;
def FeatureStdExtD      : Extension<"D", "Double-precision floating point", [FeatureStdExtF]>;
def FeatureStdExtC      : Extension<"C", "Compressed instructions">;
def FeatureStdExtZba    : Extension<"Zba", "Address generation">;
def FeatureStdExtZbb    : Extension<"Zbb", "Basic bit manipulation">;
def FeatureStdExtZbs    : Extension<"Zbs", "Single-bit instructions">;
def FeatureStdExtZicond : Extension<"Zicond", "Conditional zeroing">;

def HasStdExtM      : Predicate<"Subtarget.HasStdExtM">;
def HasStdExtA      : Predicate<"Subtarget.HasStdExtA">;
def HasStdExtF      : Predicate<"Subtarget.HasStdExtF">;
def HasStdExtD      : Predicate<"Subtarget.HasStdExtD">;
def HasStdExtC      : Predicate<"Subtarget.HasStdExtC">;
def HasStdExtZba    : Predicate<"Subtarget.HasStdExtZba">;
def HasStdExtZbb    : Predicate<"Subtarget.HasStdExtZbb">;
def HasStdExtZbs    : Predicate<"Subtarget.HasStdExtZbs">;
def HasStdExtZicond : Predicate<"Subtarget.HasStdExtZicond">;
def NoStdExtZicond  : Predicate<"!Subtarget.HasStdExtZicond">;

// The other words of an ISA string, such as "rv64gc_zba".
let TakesLetters = true in {
  def RV32Base : BaseFeatureSet<"rv32", []>;
  def RV64Base : BaseFeatureSet<"rv64", [Feature64Bit]>;
}
def : FeatureSet<"g", [FeatureStdExtM, FeatureStdExtA, FeatureStdExtF, FeatureStdExtD]>;
def : FeatureSet<"b", [FeatureStdExtZba, FeatureStdExtZbb, FeatureStdExtZbs]>;
foreach name = ["i", "zicsr", "zifencei"] in def : FeatureSet<name, []>;

def : Host<"riscv64", "isa", RV64Base>;

defvar RV32 = DefaultMode;
def RV64 : HwMode<[IsRV64]>;

def XLenVT : ValueTypeByHwMode<[RV32, RV64], [i32, i64]>;
def XLenRI : RegInfoByHwMode<[RV32, RV64], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
