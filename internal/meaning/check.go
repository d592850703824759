package meaning

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// A Check follows one DAG through the stages.
type Check struct {
	*Oracle
	originals []*run // one for each set of inputs
	previous  *graph
	given     *graph // what the last stage was given
	unstated  error  // why the outcome of the last stage cannot be run
	unchecked string
	fault     *Fault
}

// A Result says how a stage went.
type Result struct {
	Mismatch *Mismatch
	// Unchecked says why nothing, or nothing that has a defined result, was compared.
	Unchecked string
	// Borrowed lists the instructions that ran by their own pattern, which says nothing of that pattern.
	Borrowed []runtime.Opcode
}

// Defines reports whether some inputs give a defined bit to a node that the last stage was given, or
// run one that has only an effect. If none do, the comparison says nothing of what became of that node.
func (c *Check) Defines(id runtime.NodeID) bool {
	if c.given == nil {
		return false
	}
	i := slices.IndexFunc(c.given.nodes, func(n *node) bool { return n.id == id })
	if i < 0 || len(c.given.nodes[i].types) == 0 || c.given.nodes[i].op == runtime.Undef {
		return true
	}
	return slices.ContainsFunc(c.originals, func(original *run) bool {
		r := original.world.run(c.given, style{}, nil)
		defer c.recycle(r)
		return slices.ContainsFunc(r.values[i], func(v value) bool { return v.Type == runtime.Other || v.Undefined != ones(v.Type.Bits()) })
	})
}

// Lacks reports whether op is an instruction that can be run neither by a meaning nor by its expansion.
func (c *Check) Lacks(op runtime.Opcode) bool {
	return op.IsInstruction() && errors.Is(c.unstated, unstated(c.table.desc.OpcodeName(op)))
}

// A Mismatch is a set of inputs on which a stage has changed what a DAG does.
type Mismatch struct {
	Stage           string
	Inputs          string
	What, Want, Got string

	// Node is the first that selection got wrong, by its ID before that, or -1.
	Node runtime.NodeID
	// Blame is set, and starts with a position, if a meaning or an expand hook is at fault.
	Blame string
}

func (m *Mismatch) String() string {
	if m.What == "" {
		return m.Blame
	}
	text := fmt.Sprintf("inputs: %s\n%s was: %s\nafter %s: %s", m.Inputs, m.What, m.Want, m.Stage, m.Got)
	if m.Blame != "" {
		text += "\n" + m.Blame
	}
	return text
}

// Begin runs a DAG as it is, on about so many sets of inputs that it draws from a seed.
// It ends the Check that was begun before.
func (o *Oracle) Begin(dag *runtime.DAG, seed uint64, trials int) *Check {
	if o.latest != nil {
		o.recycle(o.latest.originals...)
		o.latest.originals, o.latest.unchecked = nil, "another check has begun"
	}
	c := &Check{Oracle: o}
	o.latest = c
	g, err := o.snapshot(dag)
	if err != nil {
		c.unchecked = err.Error()
		return c
	}
	c.previous = g
	var constants []int64
	for _, n := range g.nodes {
		if n.op == runtime.Constant {
			constants = append(constants, n.imm)
		}
	}
	const attemptsPerTrial, leastAttempts, zerosEvery = 4, 48, 6
	random, limits, defined := rand.New(rand.NewPCG(seed, 0)), g.limits(), 0
	for attempt := 0; defined < trials && attempt < max(attemptsPerTrial*trials, leastAttempts); attempt++ {
		w := &world{Oracle: o, random: random, constants: constants, seed: random.Uint64(), registers: map[cell]uint64{}, bytes: map[cell]byte{}}
		w.hasZeros = attempt%zerosEvery == zerosEvery-1
		r := w.runAligned(g, limits)
		switch w.isDrawn = true; {
		case errors.As(r.err, &c.fault):
			return c
		case r.err != nil && !errors.Is(r.err, interp.ErrMayTrap):
			c.originals, c.unchecked = nil, r.err.Error()
			return c
		case r.err != nil || r.isAmbiguous():
			o.recycle(r)
		case !r.metUndefined:
			c.originals, defined = append(c.originals, r), defined+1
		case len(c.originals)-defined <= trials/2:
			c.originals = append(c.originals, r)
		}
		if len(w.inputs) == 0 {
			break // Another run would be the same.
		}
	}
	if !slices.ContainsFunc(c.originals, (*run).definesSomething) {
		c.unchecked = "no inputs were found that give a defined result"
	}
	return c
}

func (w *world) runAligned(g *graph, limits []uint64) *run {
	const tries = 4
	for try := 1; ; try++ {
		r := w.run(g, style{}, limits)
		var excess misaligned
		ok := errors.As(r.err, &excess)
		if !ok || try == tries {
			return r
		}
		w.shift(uint64(excess))
	}
}

// After compares the DAG, which a stage has changed in place, with what it was at first.
func (c *Check) After(stage string, dag *runtime.DAG) Result {
	if c.fault != nil {
		return Result{Mismatch: &Mismatch{Stage: stage, Node: -1, Blame: c.fault.Message}}
	}
	result := Result{Unchecked: c.unchecked}
	if len(c.originals) == 0 {
		return result
	}
	g, err := c.snapshot(dag)
	previous := c.previous
	if c.given, c.previous, c.unstated = previous, g, err; err != nil {
		return Result{Unchecked: err.Error()}
	}
	for _, n := range g.nodes {
		if d := c.table.opcodes[n.op]; d != nil && d.Borrowed && !slices.Contains(result.Borrowed, n.op) {
			result.Borrowed = append(result.Borrowed, n.op)
		}
	}
	// Few inputs are tried in several styles each.
	const styles = 4
	for i := range max(len(c.originals), styles) {
		original := c.originals[i%len(c.originals)]
		later := original.world.run(g, style{fills: true, expands: i%styles != styles-1, variant: i % 2}, nil)
		if errors.As(later.err, new(unstated)) || errors.Is(later.err, interp.ErrNoMeaning) {
			return Result{Unchecked: later.err.Error()}
		}
		d := compare(original, later)
		if d == nil && original.orders != 0 && i < styles && previous != nil && g.isSelected {
			before := original.world.run(previous, style{}, nil)
			d = compareOrders(before, later)
			c.recycle(before)
		}
		switch {
		case d == nil:
		case later.guessed != nil:
			result.Unchecked = "it relies on what the Pattern of " + later.guessed.Name + " leaves open; give that a Meaning"
		case d.what == orderKept && (!c.table.statesOrders || len(result.Borrowed) > 0):
			result.Unchecked = "no meaning says which orders it keeps; see keep_orders"
		default:
			result.Unchecked = ""
			result.Mismatch = &Mismatch{Stage: stage, Inputs: original.world.String(), What: d.what, Want: d.want, Got: d.got, Node: -1}
			result.Mismatch.blame(original, later, previous)
			if d.what == orderKept && result.Mismatch.Node < 0 && d.earlier != nil {
				result.Mismatch.Node = d.earlier.id
			}
			return result
		}
		c.recycle(later)
	}
	return result
}
