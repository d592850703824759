// Blocks of Go.
// tdgo:go

def log2 : SDNodeXForm<imm, [{
  return DAG.TargetConstant(runtime.I32, int64(bits.TrailingZeros64(N.Uint())))
}]>;
def power : ImmLeaf<i32, [{ return Imm > 0 && Imm&(Imm-1) == 0 && Imm < math.MaxInt16 }], log2>;
def NotA : Predicate<"!Subtarget.HasA // The comment ends here.">;
let Predicates = [NotA] in def : Pat<(mulhu W:$a, power:$i), (IMM W:$a, power:$i)>;
//? (mulhu a 64) => (IMM a #6)
//? (mulhu a 65) => !does not satisfy power
//? [HasA] (mulhu a 64) => !would match with NotA

// Operands are in the fragment's order, whichever way round the nodes are.
let PredicateCodeUsesOperands = true in
def ascending : PatFrag<(ops node:$low, node:$high), (comm (wrap node:$low), (abs node:$high)),
                        [{ return Operands[0].Node.Imm < Operands[1].Node.Imm }]>;
def : Pat<(ascending imm:$a, imm:$b), (IMM (LI imm:$a), imm:$b)>;
//? (comm (wrap 1) (abs 2)) (comm (abs 2) (wrap 1)) => (IMM (LI #1) #2) (IMM (LI #1) #2)
//? (comm (wrap 2) (abs 1)) => !does not satisfy ascending
//? (comm (abs 1) (wrap 2)) => !does not satisfy ascending

// A predicate speaks of the mask that the node has, so no other will do.
def disjoint : PatFrag<(ops node:$a, node:$b), (or node:$a, node:$b), [{
  return N.Operand(1).Node.Uint()&^isel.KnownBits(N.Operand(0)).Zero == 0
}]>;
def masked : Node<1, 1>;
def : Pat<(masked (disjoint W:$a, 0x3000f)), (IMM W:$a, 1)>;
def : Pat<(masked (or W:$a, (PatLeaf<(i32 0x300f0), [{ return N.HasOneUse() }]>))), (IMM W:$a, 2)>;
//? (masked (or (or (shl a 4) 0xffff0000) 15)) => !cannot select
//? (masked (or (or a 0xffff0000) 0xf0)) => !cannot select
//? (masked (or a 0x300f0)) (masked (or (shl a 20) 0x3000f)) => (IMM a #2) (IMM (IMM a #20) #1)
