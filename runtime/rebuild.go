package runtime

import (
	"math"
	"slices"
)

// A rebuilder is the reusable state of Rebuild.
type rebuilder struct {
	visited *SDNode   // nil outside Rebuild
	before  []*SDNode // the DAG's nodes in their former order
	values  []SDValue // what the results of replaced nodes became; see SDNode.became
	args    []SDValue
	hasRun  bool // since the DAG was reset
}

// Rebuild replaces live nodes with what visit makes for them, operands before
// users. It visits those whose IDs are set in wanted, or all if that is nil, and
// those with an operand that was replaced.
//
// visit is given what became of old's operands, and fills in results, which may
// differ from old's in type; Clone keeps the node. New nodes take old's tag.
// A replaced node can be read until Rebuild returns, and must not be used after.
//
// visit may change operands. To give up, it leaves a result invalid; the DAG is
// then of no further use, and the error is a BuildError.
func (d passes) Rebuild(wanted []bool, visit func(old *SDNode, operands, results []SDValue)) error {
	if err := d.Sweep(); err != nil {
		return err
	}
	r, tag := &d.rebuilder, d.tag
	r.hasRun = true
	r.before, d.ordered, r.values = d.ordered, r.before[:0], r.values[:0]
	d.ordered = append(d.ordered, r.before[0])
	for _, old := range r.before[1:] {
		if wanted != nil && !wanted[old.ID] && (len(r.values) == 0 || !hasReplacedOperand(old)) {
			d.place(old)
		} else if d.rebuildNode(old, visit); d.err != nil {
			break
		}
	}
	if r.visited, d.tag = nil, tag; d.err == nil && d.root.Node.became != 0 {
		d.SetRoot(r.became(d.root))
	}
	return d.Sweep()
}

func hasReplacedOperand(n *SDNode) bool {
	for _, v := range n.Operands {
		if v.Node.became != 0 {
			return true
		}
	}
	return false
}

func (d *DAG) rebuildNode(old *SDNode, visit func(old *SDNode, operands, results []SDValue)) {
	r := &d.rebuilder
	r.args = r.args[:0]
	for _, v := range old.Operands {
		r.args = append(r.args, r.became(v))
	}
	start := len(r.values)
	for range old.numResults {
		r.values = append(r.values, SDValue{})
	}
	r.visited, d.tag = old, old.Tag
	visit(old, r.args, r.values[start:])
	d.place(old) // If it is replaced, that is for Sweep to find it.
	for i, v := range r.values[start:] {
		if v.Node != old || int(v.ResNo) != i {
			old.became, d.isSwept = int32(start+1), false
		}
		if !v.IsValid() && old.Result(i).Uses() > 0 {
			d.fail("nothing took the place of result %d of %s", i, d.desc.OpcodeName(old.Opcode))
		}
	}
	if old.became == 0 {
		r.values = r.values[:start]
	}
}

func (r *rebuilder) became(v SDValue) SDValue {
	if v.Node.became == 0 {
		return v
	}
	return r.values[int(v.Node.became)-1+int(v.ResNo)]
}

// place gives a node from before Rebuild its place in the new order, unless it has one.
func (d *DAG) place(n *SDNode) {
	if at := int(n.order); at >= len(d.ordered) || d.ordered[at] != n {
		n.order, d.ordered = NodeID(len(d.ordered)), append(d.ordered, n)
	}
}

// Sweep deletes the nodes that the root does not depend on, which must have no effect.
func (d passes) Sweep() error {
	switch {
	case d.selecting || d.hasReplaced:
		d.fail("the DAG cannot be rebuilt once nodes have been selected or replaced")
	case !d.hasRoot && d.Len() > 1:
		d.fail("the DAG has no root, so all of it is dead; call SetRoot")
	}
	if d.err != nil || d.isSwept {
		return d.err
	}
	isIntact := !d.rebuilder.hasRun // If so, the order and its bound are as building left them.
	for i := len(d.ordered) - 1; i > 0; i-- {
		n := d.ordered[i]
		switch {
		case n.uses > 0:
			continue
		case n.became == 0 && d.isLostEffect(n):
			d.tag = n.Tag
			d.fail("the root does not depend on %s; pass its chain on, and to SetRoot in the end", d.nodeText(n, true))
			return d.err
		default:
			d.release(n)
		}
		isIntact = false
	}
	if isIntact {
		d.isSwept = true
		return nil
	}
	live := d.ordered[:1]
	d.orderedBelow, d.isSwept = math.MaxInt32, true
	for _, n := range d.ordered[1:] {
		if n.became = 0; n.uses == 0 {
			continue
		}
		n.order, live = NodeID(len(live)), append(live, n)
		if last := len(n.Operands) - 1; last >= 0 && n.Operands[last].Type == Glue {
			d.orderedBelow = min(d.orderedBelow, n.Operands[last].Node.order)
		}
	}
	d.ordered = live
	return nil
}

// Clone makes a node like old from operands, and puts its results in results. If old
// is the node that Rebuild is visiting, it is kept or updated wherever that will do.
func (d passes) Clone(old *SDNode, operands, results []SDValue) {
	n := old
	switch isVisited := old == d.rebuilder.visited; {
	case isVisited && slices.Equal(operands, old.Operands):
		d.place(old)
	case old.Opcode.IsLeaf():
		n = d.leaf(old.Opcode, old.Type, old.Imm).Node
	default:
		types := make([]MVT, 0, 4)
		for i := range old.NumResults() {
			types = append(types, old.Result(i).Type)
		}
		switch {
		case !isVisited || !d.mayStandIn(operands, old.Operands):
			n = d.MemNode(old.Opcode, types, old.Mem, operands...)
		case old.Type != Chain && old.Opcode != CopyFromReg && isMergeable(old.Opcode, types, old.Mem):
			// Another node may have been merged with old, and need all its bits.
			n = d.checkedNode(old.Opcode, types, old.Mem, operands)
		default:
			d.update(old, operands)
		}
	}
	for i := range results {
		results[i] = n.Result(i)
	}
}

// mayStandIn reports whether a well-formed node stays so with other operands.
func (d *DAG) mayStandIn(operands, former []SDValue) bool {
	return slices.EqualFunc(operands, former, func(v, was SDValue) bool {
		isNamed := was.Node.Opcode.IsLeaf() && was.Node.Opcode.IsSelected() && was.Type != Chain // such as a block
		return v == was || v.Type == was.Type && !isNamed && d.owns(v)
	})
}

// update gives the visited node other operands, so that what is chained after it need not be made again.
func (d *DAG) update(n *SDNode, operands []SDValue) {
	d.place(n)
	d.noteGuards(n.Opcode, operands)
	d.isSwept = false
	for i, v := range operands {
		d.drop(n.Operands[i])
		d.use(n, v)
		n.Operands[i] = v
	}
	if at, ok := d.leadingConstant(n.Opcode, n.Operands); ok {
		n.Operands[at], n.Operands[at+1] = n.Operands[at+1], n.Operands[at]
	}
}

// Leaf returns a leaf with the opcode and Imm of another, and the type t.
func (d passes) Leaf(op Opcode, t MVT, imm int64) SDValue {
	if !op.IsLeaf() || op == EntryToken {
		return d.fail("%s is not a leaf that can be made", d.desc.OpcodeName(op)).Value()
	}
	return d.dataLeaf(op, t, imm)
}
