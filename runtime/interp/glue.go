package interp

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// keepGlued moves the copies that are glued to a call or return next to it, as the scheduler
// does. No chain need keep another call from overwriting their registers in between.
func keepGlued(nodes []*runtime.SDNode) []*runtime.SDNode {
	if !slices.ContainsFunc(nodes, func(n *runtime.SDNode) bool { return gluedTo(n) != nil }) {
		return nodes
	}
	next := map[*runtime.SDNode]*runtime.SDNode{}
	for _, n := range nodes {
		if earlier := gluedTo(n); earlier != nil {
			next[earlier] = n
		}
	}
	isRead := func(n *runtime.SDNode) bool { return n != nil && n.Opcode == runtime.CopyFromReg && gluedTo(n) != nil }
	isWrite := func(n *runtime.SDNode) bool {
		return n != nil && n.Opcode == runtime.CopyToReg && next[n] != nil && !isRead(next[n])
	}
	ordered := make([]*runtime.SDNode, 0, len(nodes))
	for _, n := range nodes {
		if isRead(n) || isWrite(n) {
			continue
		}
		first := n
		for isWrite(gluedTo(first)) {
			first = gluedTo(first)
		}
		for ; first != n; first = next[first] {
			ordered = append(ordered, first)
		}
		for ordered = append(ordered, n); isRead(next[n]); n = next[n] {
			ordered = append(ordered, next[n])
		}
	}
	return ordered
}

// gluedTo returns the node whose glue n takes, or nil.
func gluedTo(n *runtime.SDNode) *runtime.SDNode {
	if last := len(n.Operands) - 1; last >= 0 && n.Operands[last].Type == runtime.Glue {
		return n.Operand(last).Node
	}
	return nil
}
