package runtime

import "slices"

// Focus says that n is being selected: new nodes take its tag, and are no
// longer merged with earlier ones. It reports whether d is fit to select from.
func (d *DAG) Focus(n *SDNode) bool {
	if d == nil || d.err != nil || n == nil {
		return false
	}
	d.selecting, d.tag, d.focusOrder = true, n.Tag, n.order
	return true
}

// Morph turns n, in place, into an instruction with the same results, and
// returns it. Only the operands' validity is checked.
func (d *DAG) Morph(n *SDNode, op Opcode, operands ...SDValue) *SDNode {
	// Most instructions keep the operands that they had, so only changes are counted.
	old := n.Operands
	if len(operands) > cap(old) {
		n.Operands = d.operands.take(len(operands))
	} else if len(operands) != len(old) {
		n.Operands = old[:len(operands)]
	}
	for i, v := range operands {
		if i < len(old) && old[i] == v {
			n.Operands[i] = v
			continue
		}
		if v = v.Resolve(); !v.IsValid() || v.Node == n {
			return d.fail("operand %d of %s is no value, or is the node being selected", i, d.desc.OpcodeName(op))
		}
		if i < len(old) {
			d.drop(old[i])
		}
		d.use(n, v)
		n.Operands[i] = v
	}
	for i := len(operands); i < len(old); i++ {
		d.drop(old[i])
	}
	n.Opcode, n.Imm = op, 0
	return n
}

// Replace makes each result of n forward to the value at its index in with.
// A result that only dead nodes use may be given the zero SDValue.
func (d *DAG) Replace(n *SDNode, with ...SDValue) {
	if len(with) != n.NumResults() {
		d.fail("%s has %d results, but was replaced by %d", d.desc.OpcodeName(n.Opcode), n.NumResults(), len(with))
		return
	}
	forward := d.operands.take(len(with))
	for i, v := range with {
		v = v.Resolve()
		if forward[i] = v; v.Node == nil {
			continue
		}
		if v.Node == n || !d.owns(v) {
			d.fail("result %d of %s was replaced by itself, or by no value of this DAG", i, d.desc.OpcodeName(n.Opcode))
			return
		}
		if uses := n.Result(i).Uses(); uses > 0 {
			d.use(n, v)
			v.addUses(int32(uses - 1))
			d.hasReplaced = true
		}
	}
	d.release(n)
	n.Opcode, n.Operands, n.uses = replaced, forward, 0
	for r := n.rest; r != nil; r = r.next {
		r.uses = 0
	}
}

// ReplaceNode puts with, whose results must begin with those of n, in the place
// of n. It returns the node that now gives those results.
func (d *DAG) ReplaceNode(n, with *SDNode) *SDNode {
	if with == n {
		return n
	}
	var buffer [4]SDValue
	results := buffer[:0]
	for i := range n.NumResults() {
		results = append(results, with.Result(i))
		if results[i].Type != n.Result(i).Type {
			return d.fail("result %d of %s is %s, but was replaced by %s", i, d.desc.OpcodeName(n.Opcode),
				d.desc.typeName(n.Result(i).Type), d.desc.typeName(results[i].Type))
		}
	}
	if slices.ContainsFunc(with.Operands, func(v SDValue) bool { return v.Node == n }) {
		return d.fail("%s was replaced by its own user", d.desc.OpcodeName(n.Opcode))
	}
	if with.uses > 0 || !with.Opcode.IsInstruction() || with.numResults != n.numResults {
		d.Replace(n, results...)
		return with
	}
	// Moving a new instruction into n leaves no operand to be resolved later.
	d.Morph(n, with.Opcode, with.Operands...).Mem = with.Mem
	for i := range results {
		results[i] = n.Result(i)
	}
	d.Replace(with, results...)
	return n
}

// release deletes n, which nothing uses.
func (d *DAG) release(n *SDNode) {
	for _, v := range n.Operands {
		d.drop(v)
	}
	n.Opcode, n.Operands = NoOpcode, n.Operands[:0]
}
