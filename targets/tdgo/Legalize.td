// What the legalizer needs to know that the patterns do not say. It learns
// from them which operations are legal, and from the register classes which
// types are.

#ifndef TDGO_LEGALIZE
#define TDGO_LEGALIZE

// The types of the operands that an operation's own type does not fix. A
// description has at most one such record. Either type may depend on the mode.
class OperandTypes<ValueType boolean> {
  // Of what setcc gives, and what select and brcond take: always 0 or 1.
  // With no record, it is the widest integer that a register holds.
  ValueType BooleanType = boolean;
  // If unset, a count has the type of the value that is shifted or rotated.
  ValueType ShiftCountType = ?;
}

// A mix-in of a ComplexPattern, SelectHook or LowerHook whose method never
// declines. Only such a method makes an operation legal. The ComplexPattern
// for the address of a memory access is taken to be one.
class Total;

// Turns an operation on an integer that no register holds into a node of the
// target, on the next wider integer that one does:
//
//   def : PromoteTo<shl, i32, sllw>;
//
// The upper bits of its operands are undefined, and those of its result are
// ignored. It applies wherever an unconditional pattern selects that node.
// It is an error if two apply to one operation on the same types.
class PromoteTo<SDNode node, ValueType narrow, SDNode wide> {
  SDNode Node = node;
  ValueType Type = narrow;
  SDNode Wide = wide;
}

// Offers nodes of one kind to a Go method, before they are promoted or
// expanded:
//
//   func (s *Selector) Method(n *runtime.SDNode) isel.Results
//
// The method returns values of the same types as n's results, made in s.DAG,
// or the zero Results to decline. What it makes is legalized in turn.
class LowerHook<SDNode node, string method> {
  SDNode Node = node;
  string Method = method;
  // If not empty, only nodes of these types are offered. The type of a
  // comparison or a store is that of its operand.
  list<ValueType> Types = [];
  list<Predicate> Predicates = [];
}

// Promises that, wherever the predicates hold, each generic operation whose
// types are all among these can be selected. tdgo -vet proves it.
class Promise<list<Predicate> predicates, list<ValueType> types> {
  list<Predicate> Predicates = predicates;
  list<ValueType> Types = types;
  list<SDNode> Only = []; // If not empty, no other operation is promised.
  list<SDNode> Except = [];
}

#endif
