include "base.td"

class On<string name> : Requires<[Predicate<"Subtarget->" # name # "()">]>;
let CodeSize = 2 in def LONG : I<(outs W:$d), (ins W:$a, W:$b)>;
let usesCustomInserter = true in def CUSTOM : I<(outs W:$d), (ins W:$a, W:$b)>;

// From worst to best, but for the two that tie.
def Z : Pat<(sub W:$a, W:$b), (CUSTOM W:$a, W:$b)>, On<"inserter">;
def Y : Pat<(sub W:$a, W:$b), (OP1 (OP2 W:$a, W:$b))>, On<"two">;
def S : Pat<(sub W:$a, W:$b), (LONG W:$a, W:$b)>, On<"size">;
def R : Pat<(sub W:$a, W:$b), (OP2 W:$a, W:$b)>, On<"first">;
def Q : Pat<(sub W:$a, W:$b), (OP2 W:$a, W:$b)>, On<"second">;
def P : Pat<(sub W:$a, imm:$i), (OPI W:$a, imm:$i)>;
def O : Pat<(sub W:$a, 1), (OP1 W:$a)>;
let AddedComplexity = 9 in
def N : Pat<(sub W:$a, W:$b), (OP1 (OP2 W:$a, W:$b))>, On<"added">;
