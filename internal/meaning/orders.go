package meaning

import (
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/runtime"
)

const orderKept = "the order kept"

func (n *node) mayKeepOrders() bool {
	return n.op == runtime.AtomicFence || n.mem.Ordering > runtime.Monotonic
}

// compareOrders holds each fence and atomic access of a run before selection to what it
// became, so that one which is too weak cannot hide behind another.
func compareOrders(before, after *run) *difference {
	wasThere := func(n *node) bool {
		return slices.ContainsFunc(before.graph.nodes, func(old *node) bool { return old.id == n.id && old.isOrdered })
	}
	var keptBy func(n *node) stated.Orders
	keptBy = func(n *node) stated.Orders {
		kept := after.kept[n.index]
		inputs := slices.Clone(n.chains)
		for _, e := range n.operands {
			inputs = append(inputs, e.node)
		}
		for _, input := range inputs {
			if input.isOrdered && !wasThere(input) {
				kept |= keptBy(input)
			}
		}
		return kept
	}
	for _, n := range before.graph.nodes {
		want, kept := before.kept[n.index], after.table.header.Kept
		for _, old := range n.results {
			now := old.Resolve().Node
			if i := slices.IndexFunc(after.graph.nodes, func(m *node) bool { return now != nil && m.id == now.ID }); want != 0 && i >= 0 {
				kept |= keptBy(after.graph.nodes[i])
			}
		}
		if want&^kept != 0 {
			return &difference{what: orderKept, want: spellOrders(want), got: spellOrders(kept), earlier: n}
		}
	}
	return nil
}

func spellOrders(orders stated.Orders) string {
	var names []string
	for i, name := range []string{"LoadThenLoad", "LoadThenStore", "StoreThenLoad", "StoreThenStore"} {
		if orders>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return "[" + strings.Join(names, ", ") + "]"
}

const (
	acquire    = stated.LoadThenLoad | stated.LoadThenStore
	release    = stated.LoadThenStore | stated.StoreThenStore
	everyOrder = acquire | release | stated.StoreThenLoad
)

// ordersOf returns the orders that an access or a fence with some ordering keeps.
func ordersOf(op runtime.Opcode, ordering runtime.Ordering) (orders stated.Orders) {
	if ordering.Acquires() && op != runtime.AtomicStore {
		orders |= acquire
	}
	if ordering.Releases() && op != runtime.AtomicLoad {
		orders |= release
	}
	if ordering == runtime.SequentiallyConsistent && (op == runtime.AtomicFence || op == runtime.AtomicStore) {
		orders |= stated.StoreThenLoad
	}
	return orders
}
