package tree

import "slices"

const (
	// maxPlainPatterns is the size of the largest description in which each pattern keeps a leaf of its own.
	maxPlainPatterns = 2500

	// minSharedSize is the least size of a subtree that is worth a function.
	minSharedSize = 8
)

// A Family is the Parts that differ only in constants. One function serves
// them all, with a table that has a row for each.
type Family struct {
	Model *Part        // the first, and the only one in Tree.Parts
	Rows  [][]Argument // for each member, its value in each column

	// Columns has the slots of Model in which members differ.
	Columns map[Slot]int
}

// A Slot is where a constant is among some steps. One of its pointers is set.
type Slot struct {
	Case    *Case    // its outcome
	Instr   *Instr   // its instruction
	Operand *Operand // its Int, Class or SubReg
	Part    *Part    // which member of its Family it is

	// If Type is not 0, the slot is instead Instr.Types[Type-1], or Operand.Type.
	Type int
}

// An Argument is what a Slot holds: an int64, a *NodeKind or a *Part; or a
// pointer to the model's ValueType, Instruction, RegisterClass or SubRegIndex.
type Argument any

// IsLarge reports whether the target has so many patterns that its code must be
// compact rather than plain. Only then has it any Family.
func (t *Tree) IsLarge() bool { return len(t.Target.Patterns) > maxPlainPatterns }

// cutRepeats makes a Part of each subtree whose shape is found in several
// others, so that it can be shared where those cannot. It returns the size that is left.
func (b *builder) cutRepeats(steps []Step, root *NodeKind, users []int) (total int) {
	for _, step := range steps {
		branch, ok := step.(*Branch)
		if !ok || branch.Test.Kind == Complex { // Its outputs are local variables.
			total += size(step)
			continue
		}
		total++
		for i := range branch.Cases {
			c := &branch.Cases[i]
			left := b.cutRepeats(c.Steps, root, users)
			if left >= minSharedSize && users[c.shape] > 1 {
				part := b.newPart(root, nil)
				part.Steps, _ = b.fit(c.Steps, root)
				c.Steps, left = []Step{part}, 1
			}
			total += left
		}
	}
	return total
}

// A grouping sorts Parts by shape.
type grouping struct {
	*shaper
	shapes   map[*Part]shape
	families map[shape]*kin
	order    []*kin // each after those that it calls
}

// A kin is the Parts of one shape, with all their slots.
type kin struct {
	members []*Part
	slots   []Slot       // of the first
	values  [][]Argument // for each member
}

// share joins the Parts of each shape in a Family.
func (b *builder) share() {
	g := &grouping{shaper: newShaper(), shapes: map[*Part]shape{}, families: map[shape]*kin{}}
	g.shapeOfPart = g.add
	for _, part := range b.tree.Parts {
		g.add(part)
	}
	for _, k := range g.order {
		k.join()
	}
	b.tree.Parts = slices.DeleteFunc(b.tree.Parts, func(p *Part) bool { return p.Family != nil && p.Family.Model != p })
}

func (g *grouping) add(part *Part) shape {
	if id, ok := g.shapes[part]; ok {
		return id
	}
	var values []Argument
	outer := g.visit
	g.visit = func(_ Slot, value Argument) { values = append(values, value) }
	id := g.shapeOf(part.Steps)
	k := g.families[id]
	if k == nil {
		k = new(kin)
		g.families[id], g.order = k, append(g.order, k)
		g.visit = func(slot Slot, _ Argument) { k.slots = append(k.slots, slot) }
		g.shapeOf(part.Steps)
	}
	g.visit, g.shapes[part] = outer, id
	k.members, k.values = append(k.members, part), append(k.values, values)
	return id
}

// join makes the Family. Slots that go together in every member have one column.
func (k *kin) join() {
	if len(k.members) == 1 {
		return
	}
	family := &Family{Model: k.members[0], Rows: make([][]Argument, len(k.members)), Columns: map[Slot]int{}}
	var firsts []int // the first slot of each column
	for i, slot := range k.slots {
		if slot.Part != nil && len(slot.Part.Family.Columns) == 0 ||
			!slices.ContainsFunc(k.values, func(row []Argument) bool { return row[i] != k.values[0][i] }) {
			continue
		}
		column := slices.IndexFunc(firsts, func(j int) bool {
			return !slices.ContainsFunc(k.values, func(row []Argument) bool { return row[i] != row[j] })
		})
		if column < 0 {
			column, firsts = len(firsts), append(firsts, i)
		}
		family.Columns[slot] = column
	}
	for row, part := range k.members {
		part.Family, part.Row = family, row
		family.Rows[row] = make([]Argument, len(firsts))
		for column, i := range firsts {
			family.Rows[row][column] = k.values[row][i]
		}
	}
}
