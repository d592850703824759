// The features beyond the baseline, which has CMOV and SSE2.

// tdgo:go

def FeatureSSE41  : SubtargetFeature<"sse4.1", "HasSSE41", "true", "Rounding to an integer">;
def FeaturePOPCNT : SubtargetFeature<"popcnt", "HasPOPCNT", "true", "Counting the set bits">;
def FeatureAVX    : SubtargetFeature<"avx", "HasAVX", "true",
                                     "Three-operand floating point", [FeatureSSE41]>;
def FeatureFMA    : SubtargetFeature<"fma", "HasFMA", "true", "Fused multiply-add", [FeatureAVX]>;
def FeatureLZCNT  : SubtargetFeature<"lzcnt", "HasLZCNT", "true", "Counting leading zeros">;
def FeatureBMI1   : SubtargetFeature<"bmi", "HasBMI1", "true", "Operations on the lowest set bit">;
def FeatureBMI2   : SubtargetFeature<"bmi2", "HasBMI2", "true", "Shifts that leave the flags alone">;
def FeatureMOVBE  : SubtargetFeature<"movbe", "HasMOVBE", "true", "Big-endian loads and stores">;

def HasSSE41  : Predicate<"Subtarget.HasSSE41">;
def HasPOPCNT : Predicate<"Subtarget.HasPOPCNT">;
def HasAVX    : Predicate<"Subtarget.HasAVX">;
def NoAVX     : Predicate<"!Subtarget.HasAVX">;
def HasFMA    : Predicate<"Subtarget.HasFMA">;
def HasLZCNT  : Predicate<"Subtarget.HasLZCNT">;
def HasBMI1   : Predicate<"Subtarget.HasBMI1">;
def HasBMI2   : Predicate<"Subtarget.HasBMI2">;
def HasMOVBE  : Predicate<"Subtarget.HasMOVBE">;

// The levels of the System V ABI, as far as scalar code can tell them apart.
def Baseline : BaseFeatureSet<"x86-64", []>;
def Level1   : BaseFeatureSet<"x86-64-v1", []>;
def Level2   : BaseFeatureSet<"x86-64-v2", [FeatureSSE41, FeaturePOPCNT]>;
def Level3   : BaseFeatureSet<"x86-64-v3", !listconcat(Level2.Features, [
  FeatureAVX, FeatureFMA, FeatureLZCNT, FeatureBMI1, FeatureBMI2, FeatureMOVBE])>;

// Linux's names, where they differ.
def : FeatureSet<"sse4_1", [FeatureSSE41]>;
def : FeatureSet<"abm", [FeatureLZCNT]>;
def : FeatureSet<"bmi1", [FeatureBMI1]>;
def : Host<"amd64", "flags", Level1>;
