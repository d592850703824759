package runtime

// spare is the memory that Rebuild makes the new nodes in.
type spare struct {
	nodes    arena[SDNode]
	results  arena[result]
	operands operandSlab

	values []SDValue // what each old result became
	first  []int32   // by old NodeID, the index in values of its first result
	args   []SDValue
}

// Rebuild replaces each live node with what visit makes for it, operands before
// users. visit is given what became of old's operands, and fills in results, which
// may differ from old's in type. New nodes take old's tag. The old nodes can be
// read, with exact use counts, until Rebuild returns, and must not be used after.
//
// visit may change operands. To give up, it leaves a result invalid; the DAG is
// then of no further use, and the error is a BuildError.
func (d *DAG) Rebuild(visit func(old *SDNode, operands, results []SDValue)) error {
	if err := d.sweepAll(); err != nil {
		return err
	}
	s, root, tag := &d.spare, d.root, d.tag
	d.nodes, s.nodes = s.nodes, d.nodes
	d.results, s.results = s.results, d.results
	d.operands, s.operands = s.operands, d.operands
	d.nodes.count, d.results.count, d.tag = 0, 0, 0
	d.operands.reset()
	d.cse.reset()
	d.root = d.newNode(EntryToken, []MVT{Chain}, 0, nil).Value()
	d.root.addUses(1)

	s.values, s.first = append(s.values[:0], d.root), append(s.first[:0], 0)
	for id := uint32(1); id < s.nodes.count && d.err == nil; id++ {
		start := len(s.values)
		s.first = append(s.first, int32(start))
		old := s.nodes.at(id)
		if old.uses == 0 {
			continue
		}
		s.args = s.args[:0]
		for _, v := range old.Operands {
			s.args = append(s.args, s.became(v))
		}
		for range old.numResults {
			s.values = append(s.values, SDValue{})
		}
		d.tag = old.Tag
		visit(old, s.args, s.values[start:])
		for i, v := range s.values[start:] {
			if !v.IsValid() && old.Result(i).Uses() > 0 {
				d.fail("nothing took the place of result %d of %s", i, d.desc.OpcodeName(old.Opcode))
			}
		}
	}
	if d.err == nil {
		d.SetRoot(s.became(root))
	}
	d.tag = tag
	return d.sweepAll()
}

func (s *spare) became(v SDValue) SDValue { return s.values[int(s.first[v.Node.ID])+int(v.ResNo)] }

// sweepAll deletes the nodes that the root does not depend on.
func (d *DAG) sweepAll() error {
	switch {
	case d.selecting || d.hasReplaced:
		d.fail("the DAG cannot be rebuilt once nodes have been selected or replaced")
	case !d.hasRoot && d.nodes.count > 1:
		d.fail("the DAG has no root, so all of it is dead; call SetRoot")
	}
	for id := d.nodes.count - 1; id > 0 && d.err == nil; id-- {
		switch n := d.nodes.at(id); {
		case n.uses > 0:
		case d.isLostEffect(n):
			d.tag = n.Tag
			d.fail("the root does not depend on %s; pass its chain on, and to SetRoot in the end", d.nodeText(n, true))
		default:
			d.release(n)
		}
	}
	return d.err
}

// Clone makes a node like old from operands, and puts its results in results.
func (d *DAG) Clone(old *SDNode, operands, results []SDValue) {
	if old.Opcode.IsLeaf() {
		results[0] = d.leaf(old.Opcode, old.Type, old.Imm)
		return
	}
	types := make([]MVT, 0, 4)
	for i := range old.NumResults() {
		types = append(types, old.Result(i).Type)
	}
	n := d.MemNode(old.Opcode, types, old.Mem, operands...)
	for i := range results {
		results[i] = n.Result(i)
	}
}

// Leaf returns a leaf with the opcode and Imm of another, and the type t.
func (d *DAG) Leaf(op Opcode, t MVT, imm int64) SDValue {
	if !op.IsLeaf() || op == EntryToken {
		return d.fail("%s is not a leaf that can be made", d.desc.OpcodeName(op)).Value()
	}
	return d.dataLeaf(op, t, imm)
}
