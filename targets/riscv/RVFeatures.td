// Features, and the register width that follows from them.

// tdgo:go

def Feature64Bit : SubtargetFeature<"64bit", "IsRV64", "true", "64-bit registers">;
def IsRV64 : Predicate<"Subtarget.IsRV64">;
def IsRV32 : Predicate<"!Subtarget.IsRV64">;

def FeatureStdExtM : SubtargetFeature<"m", "HasStdExtM", "true",
                                      "Integer multiplication and division">;
def HasStdExtM : Predicate<"Subtarget.HasStdExtM">;

defvar RV32 = DefaultMode;
def RV64 : HwMode<[IsRV64]>;

def XLenVT : ValueTypeByHwMode<[RV32, RV64], [i32, i64]>;
def XLenRI : RegInfoByHwMode<[RV32, RV64], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
