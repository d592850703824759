package runtime

import "slices"

// A focus is the node being selected, as it was when its selection began.
type focus struct {
	id    NodeID
	order NodeID // which new nodes share
	uses  int32
	made  NodeID // how many nodes the DAG had
}

// Focus says that n is being selected: new nodes take its tag, and are no
// longer merged with earlier ones. It reports whether d is fit to select from.
func (d passes) Focus(n *SDNode) bool {
	if d.err != nil || n == nil {
		return false
	}
	d.focusOn(n)
	return true
}

func (d *DAG) focusOn(n *SDNode) {
	d.selecting, d.tag, d.focus = true, n.Tag, focus{n.ID, n.order, n.uses, NodeID(d.Len())}
}

// Rehearse calls try as if n were being selected, and leaves the live nodes as
// they were: Morph and Replace do nothing, and new nodes are deleted. It does
// not call try if d is not fit to select from.
func (d passes) Rehearse(n *SDNode, try func()) {
	before, selecting, rehearsing, tag, made := d.focus, d.selecting, d.rehearsing, d.tag, d.Len()
	if !d.Focus(n) {
		return
	}
	d.rehearsing = true
	try()
	for _, n := range slices.Backward(d.nodes.all[made:]) {
		d.release(n)
	}
	d.focus, d.selecting, d.rehearsing, d.tag = before, selecting, rehearsing, tag
}

// mayRewrite reports whether n may be made of values. If not, that is a mistake, except in a rehearsal.
func (d *DAG) mayRewrite(n *SDNode, values []SDValue) bool {
	// Only a node that has gained a user can end up depending on itself.
	return !d.rehearsing && n.Opcode > replaced && n.uses <= d.focus.uses || d.checkRewrite(n, values)
}

func (d *DAG) checkRewrite(n *SDNode, values []SDValue) bool {
	switch {
	case d.rehearsing:
	case n.Opcode <= replaced:
		d.fail("a node was rewritten after it had been replaced or deleted")
	case n.ID == d.focus.id && d.dependsOnFocus(values):
		d.fail("%s was replaced by its own user", d.desc.OpcodeName(n.Opcode))
	default:
		return true
	}
	return false
}

// Morph turns n, in place, into an instruction with the same results, and
// returns it. Only the operands' validity is checked.
func (d *DAG) Morph(n *SDNode, op Opcode, operands ...SDValue) *SDNode {
	if !d.mayRewrite(n, operands) {
		return n
	}
	old := n.Operands
	for _, v := range old {
		d.drop(v)
	}
	list := old[:0]
	if len(operands) > cap(old) {
		list = d.operands.take(len(operands))
	}
	list = list[:len(operands)]
	for i, v := range operands {
		if !d.isCurrent(v) || v.Node == n {
			if v = v.Resolve(); v.Node == n {
				return d.fail("%s was replaced by its own user", d.desc.OpcodeName(n.Opcode))
			} else if !d.owns(v) {
				return d.fail("operand %d of %s is no value of this DAG", i, d.desc.OpcodeName(op))
			}
		}
		list[i] = v
		v.addUses(1)
		if v.Node.order > n.order || v.Type == Glue {
			d.noteDisorder(n, v)
		}
	}
	n.Opcode, n.Imm, n.Operands = op, 0, list
	return n
}

// Absorb is Morph into an instruction that accesses mem, and also does the work of
// inner, which lists nodes below n before their users. If its operands end with a chain,
// n gives one too, and that takes the place of the chains of inner.
func (d passes) Absorb(n *SDNode, inner []*SDNode, op Opcode, mem MemOperand, operands ...SDValue) *SDNode {
	var before SDValue
	if len(n.Operands) > 0 {
		before = n.Operand(0)
	}
	if d.Morph(n, op, operands...); d.err != nil || d.rehearsing {
		return n
	}
	n.Mem = mem
	if last := len(operands) - 1; last >= 0 && operands[last].Type == Chain && !n.Chain().IsValid() {
		if n.numResults++; n.numResults > 2 {
			added := d.results.add()
			*added, n.later(n.numResults-2).next = result{}, added
		}
		n.later(n.numResults - 1).typ = Chain
	}
	// With the dead deleted now, most of inner has no user left to be resolved later.
	if before.is(TokenFactor) && before.Node.uses == 0 {
		d.release(before.Node)
	}
	for _, m := range slices.Backward(inner) {
		if chain := m.Chain(); chain.IsValid() {
			with := slices.Grow(make([]SDValue, 0, 4), m.NumResults())[:m.numResults]
			with[chain.ResNo] = n.Chain()
			d.Replace(m, with...)
		} else if m.uses == 0 {
			d.release(m)
		}
	}
	return n
}

// Replace makes each result of n forward to the value at its index in with.
// A result that only dead nodes use may be given the zero SDValue.
func (d *DAG) Replace(n *SDNode, with ...SDValue) {
	if !d.mayRewrite(n, with) {
		return
	}
	if len(with) != n.NumResults() {
		d.fail("%s has %d results, but was replaced by %d", d.desc.OpcodeName(n.Opcode), n.NumResults(), len(with))
		return
	}
	forward := d.operands.take(len(with))
	for i, v := range with {
		v = v.Resolve()
		if v.Node == n || v.Node != nil && !d.owns(v) {
			d.fail("result %d of %s was replaced by itself, or by no value of this DAG", i, d.desc.OpcodeName(n.Opcode))
			return
		}
		forward[i] = v
		if uses := n.Result(i).Uses(); uses > 0 && v.Node != nil {
			d.use(n, v)
			v.addUses(int32(uses - 1))
		}
	}
	d.hasReplaced = d.hasReplaced || n.uses > 0
	d.release(n)
	n.Opcode, n.Operands, n.uses = replaced, forward, 0
	for r := &n.second; r != nil; r = r.next {
		r.uses = 0
	}
}

// ReplaceNode puts with, whose results must begin with those of n, in the place
// of n. It returns the node that now gives those results.
func (d passes) ReplaceNode(n, with *SDNode) *SDNode {
	if with == n || n.Opcode == replaced {
		return with // The caller has done the work.
	}
	if with.Type != n.Type || n.hasManyResults() {
		for i := range n.NumResults() {
			if have, want := with.Result(i).Type, n.Result(i).Type; have != want {
				return d.fail("result %d of %s is %s, but was replaced by %s", i, d.desc.OpcodeName(n.Opcode),
					d.desc.typeName(want), d.desc.typeName(have))
			}
		}
	}
	if with.uses > 0 || !with.Opcode.IsInstruction() || with.numResults != n.numResults || !d.owns(with.Value()) {
		d.Replace(n, with.appendResults(make([]SDValue, 0, 4))[:n.numResults]...)
		return with
	}
	if d.mayRewrite(n, with.Operands) {
		d.move(n, with)
	}
	return n
}

// move turns n into the unused instruction from, which leaves no operand to be resolved later.
func (d *DAG) move(n, from *SDNode) {
	if slices.ContainsFunc(from.Operands, func(v SDValue) bool { return v.Node == n }) {
		d.fail("%s was replaced by its own user", d.desc.OpcodeName(n.Opcode))
		return
	}
	if from.order > n.order { // Otherwise, making it has lowered the bound as far as is needed.
		d.orderedBelow = min(d.orderedBelow, n.order)
	}
	d.release(n)
	n.Opcode, n.Imm, n.Operands, n.Mem = from.Opcode, 0, from.Operands, from.Mem
	from.Opcode, from.Operands = replaced, n.appendResults(d.operands.take(n.NumResults())[:0])
}

func (n *SDNode) appendResults(values []SDValue) []SDValue {
	values = append(values, n.Value())
	for i, r := uint16(1), &n.second; i < n.numResults; i, r = i+1, r.next {
		values = append(values, SDValue{n, i, r.typ})
	}
	return values
}

// release deletes n, which nothing uses.
func (d *DAG) release(n *SDNode) {
	for _, v := range n.Operands {
		d.drop(v)
	}
	n.Opcode, n.Operands = NoOpcode, n.Operands[:0]
}
