include "base.td"

def XOP : I<(outs X:$d), (ins X:$a, X:$b), [(set X:$d, (sub X:$a, X:$b))]>;
def XOPI : I<(outs X:$d), (ins X:$a, Operand<XLen>:$i)>;

// The types allow one mode each.
def : Pat<(i64 (sdiv X:$a, X:$b)), (XOP X:$a, X:$b)>;
def : Pat<(i32 (udiv X:$a, X:$b)), (XOP X:$a, X:$b)>;

// Only the result has modes.
def : Pat<(srem W:$a, W:$b), (XOP $a, $b)>;

// The constant need fit only in the mode that is left.
def : Pat<(i64 (urem X:$a, 0x100000000)), (XOPI X:$a, 32)>;

let Predicates = [HasA, HasB] in
def : Pat<(mul X:$a, (sub X:$b, (XLen 1))), (XOP X:$a, X:$b)>;
