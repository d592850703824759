package runtime

import (
	"fmt"
	"strings"
)

// A CannotSelectError reports a node that no pattern or hook matches.
type CannotSelectError struct {
	Node *SDNode // valid until the DAG is reset
	Tag  Tag

	// Misses describes the patterns that came nearest.
	Misses []string

	text string
}

// Error shows the node, and the patterns that came nearest.
func (e *CannotSelectError) Error() string {
	return strings.Join(append([]string{fmt.Sprintf("cannot select %s (tag %d)", e.text, e.Tag)}, e.Misses...), "\n\t")
}

// maxSelectDepth limits how often selecting a node may make more nodes to select.
const maxSelectDepth = 1000

// SelectWith calls selectCode on each live node that is not yet selected,
// users before operands, and deletes the dead nodes. Given a selector's
// SelectCode, after its Reset, that is what its Select does; wrap SelectCode to
// watch each choice, or to make some yourself. After an error the DAG is partly
// selected, and can still be printed.
func (d *DAG) SelectWith(selectCode func(*SDNode) *SDNode) error {
	if err := d.Err(); err != nil {
		return err
	}
	if !d.hasRoot && d.Len() > 1 {
		d.fail("the DAG has no root, so all of it is dead; call SetRoot")
	}
	if d.resolveOperands(); d.err != nil {
		return d.err
	}
	// The entry token, node 0, outlives its users.
	if err := d.selectRange(1, 0, selectCode); err != nil {
		return err
	}
	d.resolveOperands()
	return d.err
}

// Expect makes it a mistake that d was made for a description other than desc,
// whose numbers mean other things.
func (d passes) Expect(desc *Description) {
	if d.desc != desc {
		d.fail("the DAG was not made by the NewDAG of this selector's package")
	}
}

// selectRange visits the nodes from an index in d.ordered on, last first, which is users before operands.
func (d *DAG) selectRange(first, depth int, selectCode func(*SDNode) *SDNode) error {
	for i := len(d.ordered) - 1; i >= first; i-- {
		n := d.ordered[i]
		if n.uses == 0 {
			if depth == 0 && (n.hasManyResults() || n.Type == Chain) && d.isLostEffect(n) {
				d.tag = n.Tag
				d.fail("the root does not depend on %s; pass its chain on, and to SetRoot in the end", d.NodeString(n))
				return d.err
			}
			if n.Opcode > replaced {
				d.release(n)
			}
			continue
		}
		if n.Opcode.IsSelected() {
			continue
		}
		made := len(d.ordered)
		d.focusOn(n)
		selected := selectCode(n)
		switch {
		case d.err != nil:
			return d.err
		case selected == nil:
			return &CannotSelectError{Node: n, Tag: n.Tag, text: d.NodeString(n)}
		case !n.Opcode.IsSelected() && n.Opcode != replaced:
			d.tag = n.Tag
			d.fail("a hook returned %s itself, but did not select it; to decline, return nil", d.NodeString(n))
			return d.err
		case len(d.ordered) == made:
		case depth == maxSelectDepth:
			d.fail("selection does not end: a hook or pattern keeps making nodes to select, %d deep", maxSelectDepth)
			return d.err
		default:
			if err := d.selectRange(made, depth+1, selectCode); err != nil {
				return err
			}
		}
	}
	return nil
}

// NodeString returns one node as String does, but with the types of its operands.
func (d *DAG) NodeString(n *SDNode) string { return d.nodeText(n, true) }

// isLostEffect reports whether deleting the dead node n would change what the block does.
func (d *DAG) isLostEffect(n *SDNode) bool {
	if n.Opcode <= replaced || !n.Chain().IsValid() {
		return false
	}
	return n.Mem.Volatile || n.Mem.Ordering != NotAtomic || d.desc.Properties(n.Opcode).Has(MayStore|SideEffect)
}

// resolveOperands makes the live nodes name no replaced value.
func (d *DAG) resolveOperands() {
	if !d.hasReplaced {
		return
	}
	for _, n := range d.ordered {
		if n.uses == 0 {
			continue
		}
		for i, v := range n.Operands {
			if v.Node.Opcode != replaced {
				continue
			}
			if v = v.Resolve(); v.Node == nil {
				d.tag = n.Tag
				d.fail("operand %d of %s was folded into an instruction, and is gone", i, d.desc.OpcodeName(n.Opcode))
				return
			}
			n.Operands[i] = v
		}
	}
	if d.hasReplaced = false; d.Root().Node == nil {
		d.fail("the root was replaced by no value")
	}
}
