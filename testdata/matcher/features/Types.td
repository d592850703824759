// Vectors, modes and pointers.

def VOP : Pure<(outs V:$d), (ins V:$a, V:$b, i32imm:$kind)>;
def VNOT : Pure<(outs V:$d), (ins V:$a)>;
def VZERO : Pure<(outs V:$d), (ins)>;
defvar vectors = [v4i32, v2i64, nxv4i32];
foreach i = !range(vectors) in {
  defvar type = vectors[i];
  def : Pat<(type (add V:$a, V:$b)), (VOP V:$a, V:$b, i)>;
  def : Pat<(type (vnot V:$a)), (VNOT V:$a)>;
}
foreach type = [v4i32, v4f32, nxv4i32] in def : Pat<(type immAllZerosV), (VZERO)>;
def : Pat<(v2i64 (bitconvert (v4i32 V:$a))), (v2i64 V:$a)>;
//? (add:v4i32 a:v4i32 b:v4i32) (add:v2i64 a:v2i64 b:v2i64) => (VOP a b #0) (VOP a b #1)
//? (add:nxv4i32 a:nxv4i32 b:nxv4i32) => (VOP a b #2)
//? (xor:v4i32 a:v4i32 (build_vector:v4i32 -1 -1 undef -1)) => (VNOT a)
//? (xor:v4i32 a:v4i32 (build_vector:v4i32 -1 -1 255 -1)) => !is not a vector of -1
//? (xor:v4i32 a:v4i32 (build_vector:v4i32 undef undef undef undef)) => !cannot select
//? (xor:v2i64 a:v2i64 (bitconvert:v2i64 (splat_vector:v4i32 -1))) => (VNOT a)
//? (xor:nxv4i32 a:nxv4i32 (splat_vector:nxv4i32 0xffffffff:i64)) => (VNOT a)
//? (build_vector:v4i32 0 0 0 0) (splat_vector:nxv4i32 0) (splat_vector:v4f32 0.0) => (VZERO) (VZERO) (VZERO)
//? (splat_vector:v4f32 -0.0) => !cannot select
//? (splat_vector:v4i32 a) => !cannot select
//? (bitconvert:v2i64 (add:v4i32 a:v4i32 b:v4i32)) => (VOP a b #0)

def XMUL : Pure<(outs X:$d), (ins X:$a, X:$b), [(set X:$d, (mul X:$a, X:$b))]>;
//? (mul a b) => (XMUL a b)
//? [Is64] (mul:i64 a:i64 b:i64) => (XMUL a b)
//? [Is64] (mul a b) => !would match without Is64
//? (mul:i64 a:i64 b:i64) => !would match with Is64

def Real : ValueTypeByHwMode<[DefaultMode, Both], [i32, f32]>;
def R : RegisterClass<"T", [Real], 32, (add F0)>;
def real : SDNode<"N::real", SDTypeProfile<1, 0, []>>;
def REAL : Pure<(outs R:$d), (ins), [(set R:$d, (real))]>;
//? [HasA] (real) => (REAL)
//? [HasA HasB] (real:f32) => (REAL)
//? [HasB] (real:f32) => !would match with mode Both
//? [HasA HasB] (real) => !would match without mode Both

let Predicates = [HasA, HasB] in def : Pat<(umin W:$a, W:$b), (THREE W:$a, W:$b, W:$b)>;
let Predicates = [HasA] in def : Pat<(umin W:$a, W:$b), (TWO W:$a, W:$b)>;
//? [HasA HasB] (umin a b) => (THREE a b b)
//? [HasA] (umin a b) => (TWO a b)
//? (umin a b) => !would match with HasA and with HasB

// A pointer is as wide as the widest register, unless Subtarget says otherwise.
def prefetchp : SDNode<"N::prefetchp", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisPtrTy<1>]>>;
def PTR : Pure<(outs W:$d), (ins unknown:$p, unknown:$q)>;
def : Pat<(prefetchp iPTR:$p), (PTR $p, (iPTR 0xffffffff))>;
//? (prefetchp p) => (PTR p #-1)
//? (prefetchp p:i64) => !does not have the pointer type
//? [Is64] (prefetchp p:i64) => (PTR p #4294967295)
//? [Is64] (prefetchp p) => !does not have the pointer type
//? [Is64 PointerType] (prefetchp p) => (PTR p #-1)
