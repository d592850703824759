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
