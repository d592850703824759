package runtime

import "slices"

// A cseTable finds an existing node that is equal to a new one. It uses open
// addressing, which builds a DAG about three times as fast as a Go map.
type cseTable struct {
	slots []cseSlot // a power of two of them
	count int
	epoch uint32 // slots of other epochs are empty, so a reset touches none
}

type cseSlot struct {
	epoch uint32
	hash  uint32
	id    NodeID
}

func (t *cseTable) reset() {
	t.count = 0
	if t.epoch++; t.epoch == 0 {
		clear(t.slots)
		t.epoch = 1
	}
}

func (t *cseTable) grow() {
	old := t.slots
	t.slots = make([]cseSlot, max(2*len(old), 256))
	mask := uint32(len(t.slots) - 1)
	for _, slot := range old {
		if slot.epoch != t.epoch {
			continue
		}
		i := slot.hash & mask
		for t.slots[i].epoch == t.epoch {
			i = (i + 1) & mask
		}
		t.slots[i] = slot
	}
}

func hashNode(op Opcode, first MVT, imm int64, operands []SDValue) uint32 {
	const golden = 0x9e3779b97f4a7c15
	h := (uint64(op)<<16 | uint64(first)) * golden
	h = (h ^ h>>32 ^ uint64(imm)) * golden
	for _, v := range operands {
		h = (h ^ h>>32 ^ uint64(v.Node.ID)<<16 ^ uint64(v.ResNo)) * golden
	}
	return uint32((h ^ h>>32) * golden >> 32)
}

// intern returns the node with these parts, and makes it if there is none.
func (d *DAG) intern(op Opcode, types []MVT, operands []SDValue) *SDNode {
	// Selection needs new nodes to come after all that it has yet to visit.
	if d.selecting {
		return d.newNode(op, types, operands)
	}
	t := &d.cse
	if 2*t.count >= len(t.slots) {
		t.grow()
	}
	hash, mask := hashNode(op, types[0], 0, operands), uint32(len(t.slots)-1)
	i := hash & mask
	for ; t.slots[i].epoch == t.epoch; i = (i + 1) & mask {
		if t.slots[i].hash != hash {
			continue
		}
		n := d.At(t.slots[i].id)
		if n.Opcode == op && n.hasTypes(types) && slices.Equal(n.Operands, operands) {
			d.place(n)
			return n
		}
	}
	n := d.newNode(op, types, operands)
	t.slots[i] = cseSlot{t.epoch, hash, n.ID}
	t.count++
	return n
}

// internLeaf is intern for the half of all nodes that have no operand.
func (d *DAG) internLeaf(op Opcode, typ MVT, imm int64) *SDNode {
	t := &d.cse
	if 2*t.count >= len(t.slots) {
		t.grow()
	}
	hash, mask := hashNode(op, typ, imm, nil), uint32(len(t.slots)-1)
	i := hash & mask
	for ; t.slots[i].epoch == t.epoch; i = (i + 1) & mask {
		if n := d.At(t.slots[i].id); n.Opcode == op && n.Imm == imm && n.Type == typ {
			d.place(n)
			return n
		}
	}
	n := d.newLeaf(op, typ, imm)
	t.slots[i] = cseSlot{t.epoch, hash, n.ID}
	t.count++
	return n
}

func (n *SDNode) hasTypes(types []MVT) bool {
	if n.NumResults() != len(types) {
		return false
	}
	for i, t := range types {
		if n.Result(i).Type != t {
			return false
		}
	}
	return true
}
