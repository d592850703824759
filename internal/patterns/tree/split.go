package tree

// maxPartSize is about how many branches and rules one function holds. The
// cost of compiling a Go function grows faster than its size.
const maxPartSize = 250

// split gives each opcode of the root a Part, and cuts up those that are too large.
func (b *builder) split(steps []Step) []Step {
	shapes := newShaper()
	if b.tree.IsLarge() {
		shapes.shapeOf(steps)
		defer b.share()
	}
	for _, step := range steps {
		if branch, ok := step.(*Branch); ok && branch.Test.Kind == Opcode && branch.Test.Place == b.root {
			for i := range branch.Cases {
				c := &branch.Cases[i]
				part := b.newPart(c.Outcome.Node, nil)
				if b.tree.IsLarge() {
					b.cutRepeats(c.Steps, part.Root, shapes.users)
				}
				part.Steps, _ = b.fit(c.Steps, part.Root)
				c.Steps = []Step{part}
			}
		}
	}
	return steps
}

func (b *builder) newPart(root *NodeKind, steps []Step) *Part {
	part := &Part{Root: root, Steps: steps}
	b.tree.Parts = append(b.tree.Parts, part)
	return part
}

// A piece is a step whose size is known.
type piece struct {
	step Step
	size int
}

// fit returns equivalent steps of about maxPartSize at most, and their size.
func (b *builder) fit(steps []Step, root *NodeKind) ([]Step, int) {
	var pieces []piece
	total := 0
	for _, step := range steps {
		if branch, ok := step.(*Branch); ok && branch.Test.Kind != Complex {
			pieces = append(pieces, b.fitBranch(branch, root)...)
		} else {
			// A ComplexPattern's outputs are local variables, so what is below it stays with it.
			pieces = append(pieces, piece{step, size(step)})
		}
	}
	steps = nil
	for _, p := range pieces {
		steps, total = append(steps, p.step), total+p.size
	}
	if total <= maxPartSize || len(steps) == 1 {
		return steps, total
	}
	var calls []Step
	for start := 0; start < len(pieces); {
		end, sum := start+1, pieces[start].size
		for ; end < len(pieces) && sum+pieces[end].size <= maxPartSize; end++ {
			sum += pieces[end].size
		}
		calls, start = append(calls, b.newPart(root, steps[start:end])), end
	}
	return b.fit(calls, root)
}

// fitBranch moves the large cases of a large branch out. If it still has too
// many, it becomes several branches on the same test.
func (b *builder) fitBranch(branch *Branch, root *NodeKind) []piece {
	sizes, total := make([]int, len(branch.Cases)), 0
	for i := range branch.Cases {
		branch.Cases[i].Steps, sizes[i] = b.fit(branch.Cases[i].Steps, root)
		total += 1 + sizes[i]
	}
	if total <= maxPartSize {
		return []piece{{branch, total}}
	}
	const smallCase = 8
	var pieces []piece
	for i, c := range branch.Cases {
		if sizes[i] > smallCase {
			c.Steps, sizes[i] = []Step{b.newPart(root, c.Steps)}, 1
		}
		if len(pieces) == 0 || pieces[len(pieces)-1].size+1+sizes[i] > maxPartSize {
			pieces = append(pieces, piece{step: &Branch{Test: branch.Test}})
		}
		last := &pieces[len(pieces)-1]
		cases := &last.step.(*Branch).Cases
		*cases, last.size = append(*cases, c), last.size+1+sizes[i]
	}
	return pieces
}

func size(steps ...Step) int {
	total := 0
	for _, step := range steps {
		total++
		if branch, ok := step.(*Branch); ok {
			for _, c := range branch.Cases {
				total += size(c.Steps...)
			}
		}
	}
	return total
}
