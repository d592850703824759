// Blocks of C++, and hooks.

def negated : SDNodeXForm<imm, [{
  return CurDAG->getSignedTargetConstant(-N->getSExtValue(), SDLoc(N), N->getValueType(0));
}]>;
def nibble : ImmLeaf<i32, [{ return isInt<4>(Imm); }], negated>;
def high : PatLeaf<(i32 imm), [{ return N->getZExtValue() >> 28 == 8; }]>;
def : Pat<(smax W:$a, nibble:$i), (IMM W:$a, nibble:$i)>;
def : Pat<(smax W:$a, high:$i), (IMM W:$a, (negated (i32 (negated $i))))>;
//? (smax a 7) (smax a -8) (smax a 0x80000001) => (IMM a #-7) (IMM a #8) (IMM a #-2147483647)
//? (smax a 8) => !does not satisfy nibble

def neg_once : PatFrag<(ops node:$a), (neg node:$a), [{ return N->hasOneUse(); }]>;
let HasOneUse = true in def wrap_once : PatFrag<(ops node:$a), (wrap node:$a)>;
def : Pat<(bitreverse (neg_once W:$a)), (IMM W:$a, 1)>;
def : Pat<(bitreverse (wrap_once W:$a)), (IMM W:$a, 2)>;
//? (bitreverse (neg a)) (bitreverse (wrap a)) => (IMM a #1) (IMM a #2)
//? x=(neg a) (bitreverse x) x => !does not satisfy neg_once
//? x=(wrap a) (bitreverse x) x => !does not have exactly 1 use

// A hook stands in for what cannot be translated.
def seven : PatLeaf<(i32 imm), [{ return isSeven(N); }]>;
def : Pat<(umax W:$a, seven), (ONE W:$a)>;
//? (umax a 7) => (ONE a)
//? (umax a 6) => !does not satisfy seven

// Functions that differ only in their punctuation are different hooks.
def plus1 : ComplexPattern<i32, 0, "Equals<1>">;
def minus1 : ComplexPattern<i32, 0, "Equals<-1>">;
def : Pat<(rotl W:$a, plus1), (IMM W:$a, 1)>;
def : Pat<(rotl W:$a, minus1), (IMM W:$a, 31)>;
//? (rotl a 1) (rotl a -1) => (IMM a #1) (IMM a #31)

// What a ComplexPattern yields is matched in turn, or taken whole.
def sum : ComplexPattern<i32, 2, "SplitSum", [add]>;
def pair : Operand<i32> { let MIOperandInfo = (ops W, i32imm); }
def small : ImmLeaf<i32, [{ return isUInt<4>(Imm); }]>;
def PAIR : Pure<(outs W:$d), (ins pair:$x)>;
def : Pat<(i32 sum:$x), (PAIR sum:$x)>;
def : Pat<(srem (sum W:$a, small:$i), (sum W:$a, small:$i)), (IMM W:$a, $i)>;
def : Pat<(urem (sum (neg:$n W:$a), small:$i), sum:$x), (THREE $n, (IMM W:$a, $i), (PAIR sum:$x))>;
def : Pat<(udiv sum:$x, sum:$x), (ONE (PAIR sum:$x))>;
//? (add a 3) => (PAIR a #3)
//? (add a b) => !does not satisfy sum
//? (srem (add a 3) (add a 3)) (srem (add a pool) (add a pool)) => (IMM a #3) (IMM a #pool(0x0))
//? (srem (add a 3) (add a 4)) => !is not the same as
//? (srem (add a 16) (add a 16)) => !output 1 of sum does not satisfy small
//? (urem (add (neg a) 2) (add b 5)) => (THREE (ONE a) (IMM a #2) (PAIR b #5))
//? (urem (add a 2) (add b 5)) => !output 0 of sum is not neg
//? (udiv (add a 3) (add a 3)) => (ONE (PAIR a #3))
//? (udiv (add a 3) (add b 3)) => !is not the same as

// A symbol may stand for a constant, but has no value yet to transform.
def offset : Node<1, 2>;
def : Pat<(offset (sum W:$a, small:$i), 1), (IMM W:$a, (negated $i))>;
def : Pat<(offset (sum W:$a, (i32 imm:$i)), 2), (IMM (IMM W:$a, $i), (negated $i))>;
//? (offset (add a 3) 1) (offset (add a 3) 2) => (IMM a #-3) (IMM (IMM a #3) #-3)
//? (offset (add a @f) 1) => !cannot select
//? (offset (add a slot) 2) => !cannot select

// A ComplexPattern is tried on each of its roots, but replaces only one value.
def twofloats : SDNode<"N::twofloats", SDTypeProfile<2, 1, []>>;
def float : ComplexPattern<f32, 1, "FirstOperand", [fneg, fpimm, twofloats]>;
def FMOV : Pure<(outs F:$d), (ins F:$a), [(set F:$d, float:$a)]>;
//? (fneg:f32 a:f32) => (FMOV a)
//? x=(twofloats:f32,f32 a:f32) x.1 => !does not have 1 results
//? 1.5 => !by its own user

// A select hook comes before the patterns. See Hooked for what its operand asks of it.
def hooked : Node<1, 2>;
let Predicates = [HasA] in def : SelectHook<hooked, "Hooked">;
def : Pat<(hooked W:$a, imm:$i), (IMM W:$a, imm:$i)>;
//? (hooked a 1) => (IMM a #1)
//? [HasA] (hooked a 0) => (IMM a #0)
//? [HasA] (hooked a 1) (hooked a 2) (hooked a 3) (hooked a 4) => (ONE (ONE a)) (TWO a a) (SUB a (LI #4)) a
//? [HasA] (hooked a 5) => !by its own user
//? [HasA] (hooked a 6) => !did not select it
