// What tdgo adds to a description. Include it after llvm/Target/Target.td,
// which may be the prelude or LLVM's own.

#ifndef TDGO_BACKEND
#define TDGO_BACKEND

include "../tdgo/Operations.td"
include "../tdgo/Legalize.td"
include "../tdgo/Tables.td"
include "../tdgo/Machine.td"
include "../tdgo/Meanings.td"
include "../tdgo/Examples.td"
include "../tdgo/Convention.td"

// Gives its other classes to operands, instructions or ComplexPatterns that are
// defined in a file that is not yours:
//
//   def : MixInto<["uimm20_lui"]>, UnsignedImm<20>;
class MixInto<list<string> names> {
  list<string> Receivers = names;
}

// Offers every node of one kind to a Go method before any pattern is tried:
//
//   func (s *Selector) Method(n *runtime.SDNode) *runtime.SDNode
//
// The method returns the node whose results replace n's, or nil to decline.
class SelectHook<SDNode node, string method> {
  SDNode Node = node;
  string Method = method;
  list<Predicate> Predicates = [];
}

#endif
