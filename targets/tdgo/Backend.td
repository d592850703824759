// What tdgo adds to a description. Include it after llvm/Target/Target.td,
// which may be the prelude or LLVM's own.

#ifndef TDGO_BACKEND
#define TDGO_BACKEND

include "Tables.td"

include "Operations.td"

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

include "tdgo/Legalize.td"

#endif
