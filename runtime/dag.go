package runtime

import (
	"fmt"
	"math"

	"github.com/tdgo/tdgo/internal/opaque"
)

// A DAG is the graph of one basic block. It must not be copied.
type DAG struct {
	sealedPasses

	desc      *Description
	nodes     arena[SDNode]
	results   arena[result]
	operands  operandSlab
	cse       cseTable
	walker    walker
	rebuilder rebuilder

	ordered []*SDNode // see Ordered
	isSwept bool      // none of them is dead

	symbols     []Symbol
	symbolIndex map[Symbol]int

	root    SDValue
	hasRoot bool
	tag     Tag
	err     error
	invalid SDNode // what builders return after a mistake

	hasDivision, goesOnAfterBranch bool

	focus       focus
	selecting   bool
	rehearsing  bool
	hasReplaced bool // some operand may name a replaced value

	// A node whose order is below orderedBelow depends on no node of a higher
	// order. Folding breaks that for later nodes, so it lowers the bound. So
	// does glue, since to wait for one glued node is to wait for them all.
	orderedBelow NodeID
}

// passes has the methods of a DAG that only tdgo's own passes may call, which
// they reach with opaque.Open. They are not promised to users.
type passes struct{ *DAG }

type sealedPasses = opaque.Box[passes]

// NewDAG returns a DAG that holds only its entry token. The NewDAG function of
// a generated package calls it with that target's description.
func NewDAG(desc *Description) *DAG {
	if desc == nil {
		desc = new(Description)
	}
	d := &DAG{desc: desc, symbolIndex: map[Symbol]int{}}
	d.sealedPasses = opaque.Seal(&passes{d})
	d.Reset()
	return d
}

// Reset empties d and keeps its memory. Its nodes and values must not be used again.
func (d *DAG) Reset() {
	d.nodes.reset()
	d.results.reset()
	d.ordered = d.ordered[:0]
	d.operands.reset()
	d.cse.reset()
	d.symbols = d.symbols[:0]
	if len(d.symbolIndex) > 0 {
		clear(d.symbolIndex)
	}
	d.hasDivision, d.goesOnAfterBranch, d.rebuilder.hasRun = false, false, false
	d.hasRoot, d.rehearsing, d.tag, d.err = false, false, 0, nil
	d.focus, d.selecting, d.hasReplaced, d.orderedBelow = focus{}, false, false, math.MaxInt32

	d.root = d.newLeaf(EntryToken, Chain, 0).Value()
	d.root.addUses(1)
}

// Description returns the tables of d's target.
func (d *DAG) Description() *Description { return d.desc }

// Entry returns the chain at the start of the block.
func (d *DAG) Entry() SDValue { return d.At(0).Value() }

// Root returns the value that keeps the DAG alive. At first it is Entry.
func (d *DAG) Root() SDValue { return d.root.Resolve() }

// SetRoot makes v the root: usually the last chain, but any value will do.
// Selection drops what the root does not depend on.
func (d *DAG) SetRoot(v SDValue) {
	if v = v.Resolve(); !d.owns(v) {
		d.fail("the root is not a value of this DAG")
		return
	}
	v.addUses(1)
	d.drop(d.root)
	d.root, d.hasRoot, d.isSwept = v, true, false
}

// SetTag sets the tag of the nodes made from now on. Where a new node equals
// an earlier one, that one is used, with its own tag.
func (d *DAG) SetTag(tag Tag) { d.tag = tag }

// Err returns the first mistake made in building d, as a [*BuildError], or nil.
// A nil or zero DAG is such a mistake.
func (d *DAG) Err() error {
	if d == nil || d.desc == nil {
		return &BuildError{Message: "there is no DAG; make one with NewDAG"}
	}
	return d.err
}

// Len returns how many nodes have been made, dead ones too. Every ID is less.
func (d *DAG) Len() int { return len(d.nodes.all) }

// At returns the node with an ID less than Len.
func (d *DAG) At(id NodeID) *SDNode { return d.nodes.all[id] }

// Ordered returns the nodes, from the entry token on. Until selection each comes after its
// operands, and after Sweep none is dead. The slice is d's own, valid until d changes.
func (d passes) Ordered() []*SDNode { return d.ordered }

// A BuildError reports a malformed DAG.
type BuildError struct {
	Tag     Tag
	Message string
}

// Error returns the message and the tag.
func (e *BuildError) Error() string { return fmt.Sprintf("%s (tag %d)", e.Message, e.Tag) }

// Fail gives d a [BuildError], unless it has an error already, and returns an invalid
// value. It is for a transform that has no result.
func (d *DAG) Fail(message string) SDValue { return d.fail("%s", message).Value() }

func (d *DAG) fail(format string, args ...any) *SDNode {
	if d.err == nil {
		d.err = &BuildError{d.tag, fmt.Sprintf(format, args...)}
	}
	return &d.invalid
}

// owns reports whether v is a current result of one of d's nodes.
func (d *DAG) owns(v SDValue) bool {
	n := v.Node
	if !d.has(n) || n.Opcode == NoOpcode {
		return false
	}
	if v.ResNo == 0 {
		return v.Type == n.Type
	}
	return v.ResNo < n.numResults && n.later(v.ResNo).typ == v.Type
}

func (d *DAG) has(n *SDNode) bool {
	return n != nil && uint(n.ID) < uint(len(d.nodes.all)) && d.nodes.all[n.ID] == n
}

// isCurrent is the common case of owns, small enough to be inlined. It is false for a replaced value.
func (d *DAG) isCurrent(v SDValue) bool {
	n := v.Node
	return d.has(n) && n.Opcode > replaced && (v.ResNo == 0 && v.Type == n.Type || v.ResNo == 1 && v.Type == n.second.typ && v.IsValid())
}

// newNode makes a node from resolved operands, with no check and no CSE.
func (d *DAG) newNode(op Opcode, types []MVT, operands []SDValue) *SDNode {
	n := d.newLeaf(op, types[0], 0)
	if len(types) > 1 {
		n.numResults, n.second.typ = uint16(len(types)), types[1]
		last := &n.second
		for _, t := range types[2:] {
			last.next = d.results.add()
			last = last.next
			*last = result{typ: t}
		}
	}
	list := d.operands.take(len(operands))
	n.Operands = list
	for i, v := range operands {
		list[i] = v
		v.addUses(1)
		if v.Node.order > n.order || v.Type == Glue {
			d.noteDisorder(n, v)
		}
	}
	return n
}

func (d *DAG) newLeaf(op Opcode, t MVT, imm int64) *SDNode {
	id, order := NodeID(d.Len()), NodeID(len(d.ordered))
	if d.selecting {
		order = d.focus.order
	}
	if d.nodes.isFull() {
		d.nodes.grow()
	}
	n := d.nodes.next()
	*n = SDNode{}
	n.Opcode, n.Type, n.numResults, n.Tag, n.ID, n.order, n.Imm = op, t, 1, d.tag, id, order, imm
	d.ordered, d.isSwept = append(d.ordered, n), false
	return n
}

// newOperand makes a leaf during selection that needs none itself, and so no place in d.ordered.
func (d *DAG) newOperand(op Opcode, t MVT, imm int64) SDValue {
	id := NodeID(d.Len())
	if d.nodes.isFull() {
		d.nodes.grow()
	}
	n := d.nodes.next()
	*n = SDNode{}
	n.Opcode, n.Type, n.numResults, n.Tag, n.ID, n.Imm = op, t, 1, d.tag, id, imm
	return SDValue{Node: n, Type: t}
}

// use counts a new edge from user to the resolved value v.
func (d *DAG) use(user *SDNode, v SDValue) {
	v.addUses(1)
	d.noteDisorder(user, v)
}

// noteDisorder keeps d.orderedBelow true of a new edge from user to v.
func (d *DAG) noteDisorder(user *SDNode, v SDValue) {
	if v.Node.order > user.order {
		d.orderedBelow = min(d.orderedBelow, user.order)
	}
	if v.Type == Glue {
		d.orderedBelow, v.Node.gluedTo = min(d.orderedBelow, v.Node.order), user.ID
	}
}

// drop takes back an edge to v.
func (d *DAG) drop(v SDValue) {
	if v = v.Resolve(); v.Node != nil {
		v.addUses(-1)
	}
}
