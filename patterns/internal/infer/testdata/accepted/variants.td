include "base.td"

// Swapping would change only the names.
def : Pat<(add W:$a, W:$b), (OP2 W:$a, W:$b)>;
// A constant stays on the right.
def : Pat<(add W:$a, imm:$i), (OPI W:$a, imm:$i)>;
// A register stays where it is.
def : Pat<(mulhs W0, (ctpop W:$a)), (OP1 W:$a)>;
def : Pat<(mulhu W:$a, (ctpop W:$b)), (OP2 W:$a, W:$b)>;
def : Pat<(and (and W:$a, (ctlz W:$b)), W:$c), (OP3 W:$a, W:$b, W:$c)>;
// A name that ties makes the swap count.
def : Pat<(sub (or W:$a, W:$b), W:$a), (OP2 W:$a, W:$b)>;

// Each of these is the other's variant.
def : Pat<(xor W:$a, (bswap W:$b)), (OP2 W:$a, W:$b)>;
def : Pat<(xor (bswap W:$b), W:$a), (OP2 W:$b, W:$a)>;
// These are not, since their predicates differ.
let Predicates = [HasA] in
def : Pat<(smin W:$a, (bswap W:$b)), (OP2 W:$a, W:$b)>;
def : Pat<(smin (bswap W:$b), W:$a), (OP2 W:$b, W:$a)>;
