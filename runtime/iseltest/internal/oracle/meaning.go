package oracle

import (
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// Meanings are what a description says that its instructions and nodes compute.
type Meanings struct {
	Table *meaning.Table
	Mode  func(backend.Selector) string
}

// A stage is something that changes a DAG.
type stage string

const (
	legalizing stage = "legalizing"
	selecting  stage = "selecting"
)

// An Effort is how many sets of inputs a sample is run on. A greater one starts with those of a lesser.
type Effort int

// The efforts.
const (
	Light    Effort = 6  // for one of many samples that are alike
	Thorough Effort = 20 // for the plain form of a pattern
	Dogged   Effort = 64 // to make a failure happen again
)

func (c *Checker) meaningOracle() *meaning.Oracle {
	if c.oracleFor != c.sub {
		c.oracleFor, c.oracle = c.sub, c.meanings.Table.Oracle(c.sub.Selector, c.meanings.Mode(c.sub.Selector))
	}
	return c.oracle
}

// beginMeaning runs the DAG as it is. The function that it returns compares the DAG with that after a stage.
func (c *Checker) beginMeaning(s *sample.Sample, effort Effort) func(stage, *Verdict) {
	if c.meanings == nil {
		return func(_ stage, v *Verdict) { v.Unchecked = "the description states no meanings" }
	}
	if !c.isMeant(s) {
		return func(_ stage, v *Verdict) { v.Unchecked = "a node of the target has types that no pattern gives it" }
	}
	check := c.meaningOracle().Begin(c.dag, s.Seed, int(effort))
	c.compared = check
	return func(after stage, v *Verdict) {
		result := check.After(string(after), c.dag)
		v.Unchecked, v.Borrowed = result.Unchecked, result.Borrowed
		m := result.Mismatch
		if m == nil {
			return
		}
		if !c.sub.Table.StatesMeanings && c.readsFixedRegister() {
			v.Unchecked = "a register that an instruction names has no meaning"
			return
		}
		f := &Failure{Oracle: Meaning, Problem: string(after) + " changes what the DAG computes"}
		blame := m.Blame
		if m.What != "" {
			m.Blame = ""
			f.Details = strings.Split(m.String(), "\n")
		}
		if after == legalizing {
			v.Failure = c.blameLegalizer(s, f)
		} else {
			v.Failure = c.blameNode(max(m.Node, 0), f)
		}
		if blame != "" {
			f.Blame, f.Via, f.InHook = blame, nil, true
		}
	}
}

// Unproved says why the last sample, of which v is the verdict, shows nothing about the meaning of one of its firings.
func (c *Checker) Unproved(v *Verdict, f Firing) (why string) {
	switch {
	case v.Unchecked != "":
		return v.Unchecked
	case f.Hook == nil && slices.Contains(v.Borrowed, c.sub.Table.Patterns[f.Index].Owner.Number):
		return c.sub.Table.Patterns[f.Index].Owner.Name + " has no meaning but this pattern"
	case !c.compared.Defines(c.steps[f.step].node):
		return "no inputs were found that give a defined result"
	}
	return ""
}

// MadeMeaningless reports whether a firing of the last sample made the instruction that kept it from being run.
func (c *Checker) MadeMeaningless(f Firing) bool {
	for id, at := range c.stepOf {
		if at == f.step && c.compared != nil && c.compared.Lacks(c.dag.At(id).Opcode) {
			return true
		}
	}
	return false
}

// readsFixedRegister reports whether an instruction has a physical register as an operand, which may well be a constant one.
func (c *Checker) readsFixedRegister() bool {
	return slices.ContainsFunc(c.dag.Nodes(), func(n *runtime.SDNode) bool {
		return n.Opcode.IsInstruction() && slices.ContainsFunc(n.Operands, func(v runtime.SDValue) bool {
			return v.Node.Opcode == runtime.Register && !v.Node.Reg().IsVirtual()
		})
	})
}

// isMeant reports whether each of the target's own nodes has the types that it has in some
// pattern. A DAG does not check those, and with others the node means nothing. One that
// is in no pattern comes from a saved DAG, whose word is taken.
func (c *Checker) isMeant(s *sample.Sample) bool {
	if c.spellings == nil {
		c.spellings = map[runtime.Opcode][]*plain.Node{}
		for _, p := range c.sub.Table.Patterns {
			for n := range p.Source.All() {
				if known := c.spellings[n.Op.Number]; n.Op.Number >= runtime.FirstTargetNode && !slices.Contains(known[max(len(known)-64, 0):], n) {
					c.spellings[n.Op.Number] = append(known, n)
				}
			}
		}
	}
	return !slices.ContainsFunc(s.Nodes, func(n sample.Node) bool {
		if c.spellings[n.Op] == nil {
			return false
		}
		operands := slices.DeleteFunc(slices.Clone(n.Operands), func(r sample.Ref) bool { return s.Type(r) <= runtime.Glue })
		return !slices.ContainsFunc(c.spellings[n.Op], func(p *plain.Node) bool {
			return slices.EqualFunc(p.Types, n.Types[:min(len(p.Types), len(n.Types))], func(want plain.Type, have runtime.MVT) bool { return c.sub.Type(want) == have }) &&
				slices.EqualFunc(p.Children, operands[:min(len(p.Children), len(operands))], func(child *plain.Node, r sample.Ref) bool {
					return len(child.Types) == 0 || c.sub.Type(child.Types[0]) == s.Type(r)
				})
		})
	})
}
