// Patterns, and the classes that their parts are made from.

#ifndef TDGO_PRELUDE_PATTERNS
#define TDGO_PRELUDE_PATTERNS

def set; // (set outputs..., source), in an instruction's own Pattern.
def node; // Matches any value.
def srcvalue; // Matches any value, and binds nothing.
def null_frag : SDPatternOperator; // Drops the pattern that holds it.
def immAllOnesV : SDPatternOperator; // A vector with every bit set.
def immAllZerosV : SDPatternOperator; // A vector with no bit set.

// Computes an operand of a result from a matched node of the kind opc.
class SDNodeXForm<SDNode opc, code xformFunction> {
  SDNode Opcode = opc;
  code XFormFunction = xformFunction;
}
def NOOP_SDNodeXForm : SDNodeXForm<imm, [{}]>;

// Stands for each of frags, where pred holds. A result that names the matched
// node gets it through xform.
class PatFrags<dag ops, list<dag> frags, code pred = [{}],
               SDNodeXForm xform = NOOP_SDNodeXForm> : SDPatternOperator {
  dag Operands = ops;
  list<dag> Fragments = frags;
  code PredicateCode = pred;
  code ImmediateCode = [{}];
  SDNodeXForm OperandTransform = xform;
  bit PredicateCodeUsesOperands = false;

  // The rest are conditions that need no code. One left unset is not checked.
  bit HasNoUse = ?;
  bit HasOneUse = ?;

  // A condition on memory needs one of these three.
  bit IsLoad = ?;
  bit IsStore = ?;
  bit IsAtomic = ?;

  bit IsUnindexed = ?;
  bit IsNonExtLoad = ?;
  bit IsAnyExtLoad = ?;
  bit IsSignExtLoad = ?;
  bit IsZeroExtLoad = ?;
  bit IsTruncStore = ?;
  ValueType MemoryVT = ?;
  ValueType ScalarMemoryVT = ?;
  list<int> AddressSpaces = ?;
  int MinAlignment = ?; // In bytes.

  bit IsAtomicOrderingMonotonic = ?;
  bit IsAtomicOrderingAcquire = ?;
  bit IsAtomicOrderingRelease = ?;
  bit IsAtomicOrderingAcquireRelease = ?;
  bit IsAtomicOrderingSequentiallyConsistent = ?;
  bit IsAtomicOrderingAcquireOrStronger = ?;
  bit IsAtomicOrderingReleaseOrStronger = ?;
}

class PatFrag<dag ops, dag frag, code pred = [{}],
              SDNodeXForm xform = NOOP_SDNodeXForm>
    : PatFrags<ops, [frag], pred, xform>;

// A fragment of a result.
class OutPatFrag<dag ops, dag frag> : PatFrag<ops, frag>;

// A fragment with no operands.
class PatLeaf<dag frag, code pred = [{}], SDNodeXForm xform = NOOP_SDNodeXForm>
    : PatFrag<(ops), frag, pred, xform>;

// A constant for which pred holds. pred sees it, sign-extended, as Imm.
class ImmLeaf<ValueType vt, code pred, SDNodeXForm xform = NOOP_SDNodeXForm,
              SDNode ImmNode = imm>
    : PatFrag<(ops), (vt ImmNode), [{}], xform> {
  let ImmediateCode = pred;
  bit IsAPInt = false;
  bit IsAPFloat = false;
}

class TImmLeaf<ValueType vt, code pred, SDNodeXForm xform = NOOP_SDNodeXForm,
               SDNode ImmNode = timm> : ImmLeaf<vt, pred, xform, ImmNode>;

let IsAPInt = true in
class IntImmLeaf<ValueType vt, code pred, SDNodeXForm xform = NOOP_SDNodeXForm>
    : ImmLeaf<vt, pred, xform>;

let IsAPFloat = true in
class FPImmLeaf<ValueType vt, code pred, SDNodeXForm xform = NOOP_SDNodeXForm>
    : ImmLeaf<vt, pred, xform, fpimm>;

// A match that the hook fn makes, turning one value into numops operands. As
// the root of a pattern it is tried on the nodes in roots.
class ComplexPattern<ValueType ty, int numops, string fn,
                     list<SDNode> roots = [], list<SDNodeProperty> props = [],
                     int complexity = -1> {
  ValueType Ty = ty;
  int NumOperands = numops;
  string SelectFunc = fn;
  list<SDNode> RootNodes = roots;
  list<SDNodeProperty> Properties = props;
  int Complexity = complexity; // -1 counts 3 for each operand.
  bit WantsRoot = false;
  bit WantsParent = false;
}

// Of the patterns that match, the one with the largest source wins.
// AddedComplexity adds to that size.
class Pattern<dag patternToMatch, list<dag> resultInstrs> {
  dag PatternToMatch = patternToMatch;
  list<dag> ResultInstrs = resultInstrs;
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
}

class Pat<dag pattern, dag result> : Pattern<pattern, [result]>;

#endif
