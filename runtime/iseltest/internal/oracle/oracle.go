// Package oracle takes a sample through a back end, and says what went wrong and who is to blame.
package oracle

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/reference"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// A Checker checks the samples of one target.
type Checker struct {
	backend   *backend.Backend
	reference *reference.Matcher
	dag       *runtime.DAG

	meanings  *Meanings
	oracle    *meaning.Oracle
	oracleFor *backend.Subtarget
	spellings map[runtime.Opcode][]*plain.Node // of the target's own nodes

	scheduler isel.Scheduler
	list      isel.List
	virtuals  isel.VirtualRegs

	// These are about the sample being checked.
	sample   *sample.Sample
	sub      *backend.Subtarget
	compared *meaning.Check // nil if its meaning is not compared
	steps    []step
	stepOf   map[runtime.NodeID]int // by the nodes that it selected or made
}

// New returns a Checker. With no meanings, it leaves out that oracle.
func New(b *backend.Backend, meanings *Meanings) *Checker {
	return &Checker{
		backend: b, reference: reference.New(b.Table), dag: runtime.NewDAG(b.Desc),
		meanings: meanings, stepOf: map[runtime.NodeID]int{},
	}
}

// A step is the selection of one node.
type step struct {
	reference.Choice
	node     runtime.NodeID
	declined []*plain.Pattern
}

// A Firing is a pattern or a select hook that has selected a node.
type Firing struct {
	Index int         // of the pattern
	Hook  *plain.Hook // or else this
	step  int
}

// A Verdict is what came of a sample.
type Verdict struct {
	Failure *Failure
	Fired   []Firing // users before their operands

	// IsSelected is false if the subtarget cannot do all of the sample, and rightly says so.
	IsSelected bool
	// Unchecked says why the meaning was not compared, if it was not.
	Unchecked string
	// Obstacle says why the sample is no fair input, if it is not.
	Obstacle error
	// Borrowed are the instructions whose own patterns stood in for their meanings.
	Borrowed []runtime.Opcode
}

// Check takes s through the back end.
func (c *Checker) Check(s *sample.Sample, effort Effort) (v Verdict) {
	c.sub, c.steps, c.compared = c.backend.Subtarget(s.Features), c.steps[:0], nil
	c.sample = s
	clear(c.stepOf)
	defer func() {
		if fault := recover(); fault != nil {
			v.Failure = c.panicked(fault)
		}
	}()
	if err := s.Build(c.dag); err != nil {
		return Verdict{Unchecked: err.Error()}
	}
	v.Unchecked = "nothing could select it"
	compare := c.beginMeaning(s, effort)
	if s.Legalizes {
		var refusal *isel.LegalizeError
		switch err := c.sub.Selector.Legalize(c.dag); {
		case errors.As(err, &refusal):
			return v
		case err != nil:
			v.Failure = c.blameLegalizer(s, &Failure{Oracle: Structure, Problem: "legalizing fails", Details: []string{err.Error()}})
			return v
		}
		if compare(legalizing, &v); v.Failure != nil {
			return v
		}
		v.Unchecked = "nothing could select it"
	}
	order := c.noteOrder()
	if v.Failure, v.IsSelected = c.selectAll(s); v.Failure != nil {
		// LLVM's own code keeps such inputs from its transforms.
		if c.sub.Table.IsPartial && c.dag.Err() != nil && c.reference.GaveUp() {
			return Verdict{Unchecked: c.dag.Err().Error(), Obstacle: c.dag.Err()}
		}
		return v
	}
	for at, step := range c.steps {
		if step.Pattern != nil || step.Hook != nil {
			v.Fired = append(v.Fired, Firing{step.Index, step.Hook, at})
		}
	}
	if !v.IsSelected {
		if s.Cost > 0 {
			v.Failure = c.checkCost(s, false)
		}
		return v
	}
	if v.Failure = c.checkWhole(order); v.Failure == nil {
		compare(selecting, &v)
	}
	if v.Failure == nil {
		v.Failure = c.checkSchedule()
	}
	if v.Failure == nil && s.Cost > 0 {
		v.Failure = c.checkCost(s, true)
	}
	return v
}

// selectAll is Select, with the matcher and structure oracles at each node.
func (c *Checker) selectAll(s *sample.Sample) (failure *Failure, isSelected bool) {
	c.sub.Selector.Reset(c.dag)
	err := c.dag.SelectWith(func(n *runtime.SDNode) (selected *runtime.SDNode) {
		if selected, failure = c.selectOne(n); failure != nil {
			return nil
		}
		return selected
	})
	var unmatched *runtime.CannotSelectError
	switch {
	case failure != nil || err == nil:
		return failure, err == nil
	case !errors.As(err, &unmatched):
		return c.blameStep(len(c.steps)-1, &Failure{Oracle: Structure, Problem: "selecting fails", Details: []string{err.Error()}}), false
	case s.Legalizes && c.isPromised(s):
		f := &Failure{Oracle: Structure, Problem: "the legalizer leaves a node that no pattern selects", Details: []string{err.Error()}}
		return c.blameLegalizer(s, f), false
	}
	return nil, false
}

// isPromised reports whether s has only what the legalizer answers for: generic nodes, with inputs that registers hold.
func (c *Checker) isPromised(s *sample.Sample) bool {
	return len(c.sub.Promised()) > 0 && !c.sub.Table.IsPartial && !slices.ContainsFunc(s.Nodes, func(n sample.Node) bool {
		t, isAddress := addressType(s, n)
		return n.Op >= runtime.FirstTargetNode || n.Types[0] >= runtime.FirstTargetType || n.Mem.AddrSpace != 0 || isAddress && t != c.sub.Pointer
	})
}

// addressType returns the type that n has where the pointer type belongs.
func addressType(s *sample.Sample, n sample.Node) (t runtime.MVT, ok bool) {
	switch op := n.Op; {
	case op == runtime.FrameIndex || op == runtime.GlobalAddress || op == runtime.ConstantPool:
		return n.Types[0], true
	case op == runtime.Store || op == runtime.AtomicStore:
		return s.Type(n.Operands[2]), true
	case runtime.Load <= op && op <= runtime.AtomicFence || op == runtime.BrInd || op == runtime.BrTable || op == runtime.Call:
		return s.Type(n.Operands[1]), true
	}
	return runtime.NoType, false
}

func (c *Checker) selectOne(n *runtime.SDNode) (*runtime.SDNode, *Failure) {
	// Until the reference has chosen, what goes wrong is put down to no pattern.
	c.steps = append(c.steps, step{node: n.ID})
	at, before := len(c.steps)-1, *n
	choices := c.reference.Choices(c.sub, c.dag, n)
	c.steps[at].Choice, c.steps[at].declined = choices[0], c.reference.Declined()
	if c.dag.Err() != nil {
		return nil, nil
	}
	before.Operands = slices.Clone(n.Operands)
	made, watch := c.dag.Len(), reference.Watch(c.dag)
	selected := c.sub.Selector.SelectCode(n)
	if c.dag.Err() != nil {
		return nil, nil
	}
	got := watch.Selected(n, selected)
	i := slices.IndexFunc(choices, func(want reference.Choice) bool {
		return want.Result == got || want.Hook != nil && want.Result == "" && selected != nil
	})
	if i < 0 {
		return nil, c.blameStep(at, &Failure{Oracle: Matcher, Problem: "the decision tree and the reference matcher disagree", Details: []string{
			"node:      " + c.dag.NodeString(&before),
			"reference: " + cmp.Or(choices[0].Result, "no pattern matches"),
			"tree:      " + cmp.Or(got, "no pattern matches"),
		}})
	}
	c.steps[at].Choice, c.steps[at].Result = choices[i], got
	if selected == nil {
		return nil, nil
	}
	c.stepOf[n.ID] = at
	nodes := []*runtime.SDNode{n}
	for id := runtime.NodeID(made); int(id) < c.dag.Len(); id++ {
		c.stepOf[id], nodes = at, append(nodes, c.dag.At(id))
	}
	for _, m := range nodes {
		if problem := c.checkInstruction(m); problem != "" {
			f := c.blameStep(at, &Failure{Oracle: Structure, Problem: problem, Details: []string{"selected: " + got}})
			f.Via = append(f.Via, c.instructionPlace(m.Opcode))
			if p := c.steps[at].Pattern; p != nil && c.sub.Unmet(c.sub.Instruction(m.Opcode).Needs) != nil {
				f.Via = append(f.Via, "the pattern's predicates ("+p.NeedsAt+")")
			}
			return nil, f
		}
	}
	return selected, nil
}
