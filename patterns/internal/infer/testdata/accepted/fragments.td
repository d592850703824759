include "base.td"

def Neg : SDNodeXForm<imm, [{ return negate(N); }]>;
def small : ImmLeaf<i32, [{ return Imm < 8; }]>;
def negated : Operand<i32>, ImmLeaf<i32, [{ return Imm < 0; }], Neg>;
def anyshift : PatFrags<(ops node:$a, node:$b), [(srl node:$a, node:$b), (sra node:$a, node:$b)]>;
def once : PatFrag<(ops node:$a), (ctpop node:$a)> { let HasOneUse = true; }
def checked : PatFrag<(ops node:$a), (once node:$a), [{ return fine(N); }]>;
def square : PatFrag<(ops node:$a), (mul node:$a, node:$a)>;
def never : PatFrags<(ops), []>;
def twice : OutPatFrag<(ops node:$a), (OP1 (OP1 $a))>;
def floats : PatFrag<(ops node:$a), (fadd (i32 node:$a), node:$a)>;
let PredicateCodeUsesOperands = true in
def apart : PatFrag<(ops node:$x, node:$y), (sub node:$x, node:$y), [{ return apart(Operands); }]>;

def SUBI : I<(outs W:$d), (ins W:$a, negated:$i), [(set W:$d, (sdiv W:$a, negated:$i))]>;
def NONE : I<(outs W:$d), (ins W:$a), [(set W:$d, (null_frag W:$a))]>;

def : Pat<(anyshift (anyshift W:$a, small:$i), (i32 1)), (OPI W:$a, small:$i)>;
def : Pat<(sub W:$a, negated:$i), (OPI W:$a, negated:$i)>;
def : Pat<(udiv W:$a, imm:$i), (OPI W:$a, (Neg imm:$i))>;
def : Pat<(i32 (checked W:$a)), (twice W:$a)>;
def : Pat<(square W:$a), (OP1 W:$a)>;
def : Pat<(null_frag W:$a), (OP1 W:$a)>;
def : Pat<(apart W:$a, (ctlz W:$b)), (OP2 W:$a, W:$b)>;
def : Pat<(cttz (i32 (bitconvert W:$a))), (OP1 W:$a)>;
