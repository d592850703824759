// Each property of a node, beside a node that lacks it.

def : Pat<(i32 imm:$i), (LI imm:$i)>;
def neg : Node<1, 1>;
def : Pat<(neg W:$a), (ONE W:$a)>;

// SDNPCommutative
def plain : Node<1, 2>;
def comm : Node<1, 2, [SDNPCommutative]>;
foreach op = [plain, comm] in def : Pat<(op (neg W:$a), W:$b), (TWO W:$a, W:$b)>;
//? (comm (neg a) b) => (TWO a b)
//? (comm b (neg a)) => (TWO a b)
//? (plain (neg a) b) => (TWO a b)
//? (plain b (neg a)) => !cannot select

// SDNPAssociative
def assoc : Node<1, 2, [SDNPCommutative, SDNPAssociative]>;
foreach op = [comm, assoc] in
def : Pat<(op (op W:$a, (bswap W:$b)), (abs W:$c)), (THREE W:$a, W:$b, W:$c)>;
//? (assoc a (assoc (bswap b) (abs c))) => (THREE a b c)
//? (comm (comm a (bswap b)) (abs c)) => (THREE a b c)
//? (comm a (comm (bswap b) (abs c))) => !cannot select

// SDNPHasChain: the chain is passed on, and the node is never repeated.
def tick : Node<1, 1, [SDNPHasChain]>;
def wrap : Node<1, 1>;
def TICK : I<(outs W:$d), (ins W:$a), [(set W:$d, (tick W:$a))]>;
def WRAPTICK : I<(outs W:$d), (ins W:$a), [(set W:$d, (wrap (tick W:$a)))]>;
def WRAPNEG : Pure<(outs W:$d), (ins W:$a), [(set W:$d, (wrap (neg W:$a)))]>;
def WRAP : Pure<(outs W:$d), (ins W:$a), [(set W:$d, (wrap W:$a))]>;
//? x=(tick a) (tick x.ch b) => (TICK b ^TICK)
//? x=(tick a) (wrap x) (tick x.ch b) => (WRAPTICK a) (TICK b ^WRAPTICK)
//? x=(tick a) (wrap x) x => (WRAP (TICK a)) (TICK a)
//? x=(neg a) (wrap x) x => (WRAPNEG a) (ONE a)

// SDNPOutGlue and SDNPInGlue
def ADDC : Pure<(outs W:$d), (ins W:$a, W:$b), [(set W:$d, (addc W:$a, W:$b))]>;
def ADDE : Pure<(outs W:$d), (ins W:$a, W:$b), [(set W:$d, (adde W:$a, W:$b))]>;
def WRAPADDE : Pure<(outs W:$d), (ins W:$a, W:$b), [(set W:$d, (wrap (adde W:$a, W:$b)))]>;
//? x=(addc a b) (adde c d x.glue) => (ADDE c d ~(ADDC a b))
//? x=(addc a b) (wrap (adde c d x.glue)) => (WRAPADDE c d ~(ADDC a b))
//? x=(addc a b) y=(adde c d x.glue) (wrap y) (adde e f y.glue) => (WRAP (ADDE c d ~(ADDC a b))) (ADDE e f ~(ADDE c d ~(ADDC a b)))
//? (adde a b) => !must take glue

// The glue of a root comes from the last instruction of its result.
def : Pat<(subc W:$a, W:$b), (ADDC W:$a, (ONE W:$b))>;
//? x=(subc a b) (adde c d x.glue) => (ADDE c d ~(ADDC a (ONE b)))

// SDNPOptInGlue
def maybe : Node<1, 1, [SDNPOptInGlue]>;
def : Pat<(maybe W:$a), (ONE W:$a)>;
//? (maybe a) => (ONE a)
//? x=(addc a b) (maybe c x.glue) => (ONE c ~(ADDC a b))
//? x=(addc a b) (neg c x.glue) => !must not take glue

// SDNPMayLoad and SDNPMayStore: the instruction keeps the access of a node that it folds.
def peek : Node<1, 1, [SDNPHasChain, SDNPMayLoad]>;
def poke : Node<1, 1, [SDNPHasChain, SDNPMayStore]>;
def PEEK : I<(outs W:$d), (ins W:$a), [(set W:$d, (wrap (peek W:$a)))]>;
def POKE : I<(outs W:$d), (ins W:$a), [(set W:$d, (wrap (poke W:$a)))]>;
//? (wrap (peek<i32> a)) => (PEEK<> a)
//? (wrap (poke<i32> a)) => (POKE<> a)
//? (wrap (tick<i32> a)) => (WRAPTICK a)

// SDNPMayStore and SDNPSideEffect: the node may not be dropped.
def ring : Node<1, 1, [SDNPHasChain, SDNPSideEffect]>;
def RING : I<(outs W:$d), (ins W:$a), [(set W:$d, (ring W:$a))]>;
//? x=(peek a) y=(tick a) b => b
//? x=(poke a) b => !the root does not depend on
//? x=(ring a) b => !the root does not depend on

// An inner instruction with an effect takes its turn in the chain.
def alarm : Node<1, 1, [SDNPHasChain, SDNPSideEffect]>;
def : Pat<(alarm W:$a), (TWO (RING (ONE W:$a)), (RING W:$a))>;
//? x=(tick a) (alarm x.ch b) => (TWO (RING (ONE b) ^TICK) (RING b ^RING) ^RING)

// So does one whose own pattern has a chain, or that says it depends on control.
def ticks : Node<1, 1, [SDNPHasChain]>;
let hasCtrlDep = true in def GUARDED : Pure<(outs W:$d), (ins W:$a)>;
def : Pat<(ticks W:$a), (THREE (TICK W:$a), (TICK W:$a), (GUARDED W:$a))>;
//? x=(ring a) (ticks x.ch b) => (THREE (TICK b ^RING) (TICK b ^TICK) (GUARDED b ^TICK) ^GUARDED)

// With no chain, there is no effect to lose.
def shout : Node<1, 1, [SDNPSideEffect, SDNPOutGlue]>;
def SHOUT : I<(outs W:$d), (ins W:$a), [(set W:$d, (wrap (shout W:$a)))]>;
//? (wrap (shout a)) => (SHOUT a)

// SDNPMemOperand
def fetch : Node<1, 1, [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
def : Pat<(fetch W:$p), (LOAD W:$p, 99)>;
//? (fetch<i16> a) => (LOAD<> a #99)
//? (fetch a) => !must have a MemOperand

// SDNPVariadic
def many : Node<1, 1, [SDNPVariadic]>;
def MANY : Pure<(outs W:$d), (ins W:$a, variable_ops), [(set W:$d, (many W:$a))]>;
def : Pat<(wrap (many W:$a)), (IMM W:$a, 1)>;
//? (many a) (many a b (neg c)) => (MANY a) (MANY a b (ONE c))
//? (wrap (many a)) (wrap (many a b)) => (IMM a #1) (WRAP (MANY a b))
def most : SDNode<"N::many", SDTypeProfile<1, 3, [SDTCisVT<0, i32>]>, [SDNPVariadic]>;
let AddedComplexity = 1 in def : Pat<(most W:$a, (i32 0), (i32 1)), (MANY (ONE W:$a))>;
//? (many a 0 1 b) (many a 0) => (MANY (ONE a) b) (MANY a (LI #0))
//? (neg a b) => !it takes 1 values, not 2

// A load for a call goes before the copies that are glued to the call.
let isCall = true in def CALL : I<(outs), (ins W:$to)>;
def : Pat<(call (i32 (neg W:$p))), (CALL (LOAD W:$p, 0))>;
//? t=(tick a) x=(CopyToReg:glue t.ch %W0 b) (call x.ch (neg p) %W0 x.glue) => (CALL (LOAD p #0 ^TICK) %W0 ^LOAD ~(CopyToReg ^TICK %W0 b))

// SDNPWantRoot and SDNPWantParent, in both spellings. Each hook yields the
// number of operands of each node that it is given.
def SDNPWantRoot : SDNodeProperty;
def SDNPWantParent : SDNodeProperty;
def older_root : ComplexPattern<i32, 1, "CountOfRoot", [], [SDNPWantRoot]>;
def older_parent : ComplexPattern<i32, 1, "CountOfParent", [], [SDNPWantParent]>;
let WantsRoot = true in def newer_root : ComplexPattern<i32, 1, "CountOfRoot">;
let WantsParent = true in def newer_parent : ComplexPattern<i32, 1, "CountOfParent">;
let WantsRoot = true, WantsParent = true in def both : ComplexPattern<i32, 1, "CountsOfBoth">;
def want : Node<1, 2>;
defvar wants = [older_root, older_parent, newer_root, newer_parent, both];
foreach i = !range(wants) in def : Pat<(want (neg wants[i]:$n), i), (LI $n)>;
//? (want (neg a) 0) (want (neg a) 1) => (LI #2) (LI #1)
//? (want (neg a) 2) (want (neg a) 3) (want (neg a) 4) => (LI #2) (LI #1) (LI #21)

// A hook that sees its user may answer differently for each, so equal inputs are not enough.
let WantsParent = true in def counted : ComplexPattern<i32, 1, "CountOfParent">;
def ask : Node<1, 2>;
def : Pat<(ask (neg (counted (i32 imm:$n))), (wrap (counted (i32 imm:$n)))), (LI $n)>;
def : Pat<(ask (neg (counted (i32 imm:$n))), (plain (counted (i32 imm:$n)), W:$b)), (IMM W:$b, $n)>;
//? (ask (neg a) (wrap a)) => (LI #1)
//? (ask (neg a) (plain a b)) => !is not the same as

// SDNPHasChain on a ComplexPattern folds the node that it accepts.
def loaded : ComplexPattern<i32, 1, "AddressOfLoad", [], [SDNPHasChain, SDNPMayLoad]>;
def viahook : Node<1, 1>;
def : Pat<(viahook loaded:$p), (LOAD $p, 98)>;
//? x=(load p) (viahook x) (tick x.ch a) => (LOAD<> p #98) (TICK a ^LOAD)
//? x=(load p) (viahook x) x => !cannot be folded
//? (viahook (neg a)) => !has no chain
//? (viahook (tick a)) => !was folded into an instruction
