include "base.td"

def mode : OperandWithDefaultOps<i32, (ops (i32 7))>;
def pred : PredicateOperand<OtherVT, (ops i32imm, W), (ops (i32 14), (i32 zero_reg))>;
def addcarry : SDNode<"T::ADDC", SDTypeProfile<2, 2, [SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>, SDTCisVT<1, i1>]>>;
def call : SDNode<"T::CALL", SDTypeProfile<0, -1, [SDTCisInt<0>]>, [SDNPHasChain, SDNPVariadic]>;

def ROUND : I<(outs F:$d), (ins F:$a, mode:$m), [(set F:$d, (frint F:$a))]>;
def COND : I<(outs W:$d), (ins pred:$p, W:$a), [(set W:$d, (abs W:$a))]>;
def DIVREM : I<(outs W:$r, W:$q), (ins W:$a, W:$b), [(set W:$q, W:$r, (sdivrem W:$a, W:$b))]>;
let Defs = [CARRY] in
def ADDC : I<(outs W:$d), (ins W:$a, W:$b), [(set W:$d, CARRY, (addcarry W:$a, W:$b))]>;
def STORE : I<(outs), (ins W:$v, W:$p), [(store i32:$v, W:$p)]>;
def CALL : I<(outs), (ins W:$f, variable_ops)>;
def VOP : I<(outs V:$d), (ins V:$a)>;

def : Pat<(ffloor F:$a), (ROUND F:$a, 2)>;
def : Pat<(call W:$f, W:$a, F:$b), (CALL W:$f, W:$a, F:$b)>;
def : Pat<([i32, i32] (udivrem W:$a, W:$b)), (DIVREM W:$a, W:$b)>;
def : Pat<(i32 (trunc D:$a)), (EXTRACT_SUBREG D:$a, lo)>;
def : Pat<(i64 (anyext W:$a)), (INSERT_SUBREG (IMPLICIT_DEF), W:$a, lo)>;
def : Pat<(i64 (zext W:$a)), (SUBREG_TO_REG (i64 0), W:$a, lo)>;
def : Pat<(i64 (sext W:$a)), (REG_SEQUENCE D, W:$a, lo, (OPI W:$a, 31), hi)>;
def : Pat<(f32 (bitconvert W:$a)), (COPY_TO_REGCLASS W:$a, F)>;

// A class at the root may change the type.
def : Pat<(v2i64 (bitconvert (v4i32 V:$a))), (v2i64 V:$a)>;

// Nothing decides the type between two instructions, so it is the first of V's.
def : Pat<(v2i64 (abs V:$a)), (VOP (VOP V:$a))>;
