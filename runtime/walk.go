package runtime

import "slices"

// A walker is the reusable state of a search through operands.
type walker struct {
	marks []uint32 // by NodeID; equal to epoch once seen
	epoch uint32
	stack []frame
}

type frame struct {
	node *SDNode
	next int // operand
}

func (w *walker) start(nodes int) {
	if w.epoch++; w.epoch == 0 {
		clear(w.marks)
		w.epoch = 1
	}
	if len(w.marks) < nodes {
		w.marks = make([]uint32, 2*nodes)
	}
	w.stack = w.stack[:0]
}

// push adds n to the stack unless it was seen before.
func (w *walker) push(n *SDNode) {
	if n != nil && w.marks[n.ID] != w.epoch {
		w.marks[n.ID] = w.epoch
		w.stack = append(w.stack, frame{node: n})
	}
}

// Nodes returns the nodes that the root depends on, each after its operands.
func (d *DAG) Nodes() (nodes []*SDNode) {
	w := &d.walker
	w.start(d.Len())
	w.push(d.Root().Node)
	for len(w.stack) > 0 {
		top := &w.stack[len(w.stack)-1]
		if top.next < len(top.node.Operands) {
			top.next++
			w.push(top.node.Operand(top.next - 1).Node)
			continue
		}
		nodes = append(nodes, top.node)
		w.stack = w.stack[:len(w.stack)-1]
	}
	return nodes
}

// dependenceBudget is how many operands MayDependOn looks at before it gives up.
const dependenceBudget = 2048

// MayDependOn reports whether one of values is, or depends on, a result of one
// of nodes. To depend on a glued node is to depend on its whole run, unless
// values ends with that node's glue. It also answers true where finding out
// would take too long.
func (d passes) MayDependOn(values []SDValue, nodes []*SDNode) bool {
	floor := d.orderedBelow
	for _, n := range nodes {
		floor = min(floor, n.order)
	}
	w := &d.walker
	w.start(d.Len())
	for budget := dependenceBudget; ; {
		if budget -= len(values); budget < 0 {
			return true
		}
		for _, v := range values {
			n := v.Resolve().Node
			if n == nil || n.order < floor {
				continue
			}
			// The last node of a run depends on all the others.
			for glue := n.Glue(); glue.IsValid() && glue.Uses() > 0 && !endsWith(values, glue); glue = n.Glue() {
				n = d.At(n.gluedTo)
				if budget--; budget < 0 || n.uses == 0 || !endsWith(n.Operands, glue) {
					return true
				}
			}
			w.push(n)
		}
		if len(w.stack) == 0 {
			return false
		}
		n := w.stack[len(w.stack)-1].node
		if slices.Contains(nodes, n) {
			return true
		}
		w.stack, values = w.stack[:len(w.stack)-1], n.Operands
	}
}

func endsWith(values []SDValue, v SDValue) bool {
	return len(values) > 0 && values[len(values)-1].Resolve() == v
}

// dependsOnFocus reports whether one of values leads to the node being selected
// through the nodes that were made for it.
func (d *DAG) dependsOnFocus(values []SDValue) bool {
	w := &d.walker
	w.start(d.Len())
	for {
		for _, v := range values {
			switch v = v.Resolve(); {
			case !d.owns(v):
			case v.Node.ID == d.focus.id:
				return true
			case v.Node.ID >= d.focus.made:
				w.push(v.Node)
			}
		}
		if len(w.stack) == 0 {
			return false
		}
		w.stack, values = w.stack[:len(w.stack)-1], w.stack[len(w.stack)-1].node.Operands
	}
}
