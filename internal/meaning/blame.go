package meaning

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// blame finds what is at fault for later's disagreeing with original. Previous is the graph that the stage was given.
func (m *Mismatch) blame(original, later *run, previous *graph) {
	if fault := (*Fault)(nil); errors.As(later.err, &fault) {
		m.What, m.Blame = "", fault.Message
	}
	if previous == nil || !later.graph.isSelected {
		return
	}
	w := original.world
	culprit, became := firstWrong(w.run(previous, style{}, nil), later)
	if culprit != nil {
		m.Node = culprit.id
	}
	// If it is right with the meanings of pseudo-instructions in place of their expansions, or the reverse, those two differ.
	other := later.style
	other.expands = !other.expands
	isPseudo := func(n *node) bool { return w.expands(n.op) && w.table.opcodes[n.op] != nil }
	i := slices.IndexFunc(later.graph.nodes, isPseudo)
	if m.Blame != "" || i < 0 || compare(original, w.run(later.graph, other, nil)) != nil {
		return
	}
	pseudo := later.graph.nodes[i]
	if became != nil && isPseudo(became) {
		pseudo = became
	}
	// Random bits differ between the two, so one agreement may be luck.
	for range 16 {
		if w.seed++; compare(original, w.run(later.graph, other, nil)) != nil {
			return
		}
	}
	m.Blame = fmt.Sprintf("%s, disagrees with its meaning at %s", w.expander(pseudo), w.table.opcodes[pseudo.op].At)
}

// firstWrong returns the first node of a run before selection that the run after it gets wrong, and what it became.
func firstWrong(before, after *run) (culprit, became *node) {
	byID := map[runtime.NodeID]*node{}
	for _, n := range after.graph.nodes {
		byID[n.id] = n
	}
	owners := map[*node]*node{} // the root of the match that made each node
	for _, n := range before.graph.orders[0] {
		for i, old := range n.results {
			v := old.Resolve()
			if v.Node == nil || byID[v.Node.ID] == nil || n.op.IsSelected() {
				continue
			}
			now := byID[v.Node.ID]
			if owners[now] == nil || !isData(v.Type) && len(owners[now].types) > 0 && owners[now].isOrdered || now.id == n.id {
				owners[now] = n
			}
			want, got := before.values[n.index], after.values[now.index]
			if now.op == runtime.Register && after.table.constants[runtime.Reg(now.imm)] != nil {
				got = []value{after.value(edge{now, 0})}
			}
			if i < len(n.types) && i < len(want) && int(v.ResNo) < len(got) && !allows(want[i], got[v.ResNo]) {
				return n, now
			}
		}
	}
	for _, n := range slices.Backward(after.graph.nodes) {
		for _, e := range n.operands {
			if owners[e.node] == nil && e.op.IsInstruction() {
				owners[e.node] = owners[n]
			}
		}
	}
	if before.err != nil {
		return owners[after.node], after.node
	}
	switch d := compare(before, after); {
	case d == nil:
		return nil, nil
	case owners[d.later] != nil:
		return owners[d.later], d.later
	case d.earlier != nil && !d.earlier.op.IsSelected():
		return d.earlier, nil
	}
	return nil, nil
}
