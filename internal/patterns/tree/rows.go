package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tdgo/tdgo/runtime"
)

// A Row is a pattern or select hook by itself, before any test is shared.
type Row struct {
	Root    *NodeKind // nil if it is tried on every node
	Demands []Demand  // in an order in which they can be tested
	Step    Step      // a *Rule or a *Hook
}

// A Demand is an outcome of a Test; or that a Hook accepts; or that a Rule can Fold its nodes.
type Demand struct {
	Test    *Test
	Outcome Outcome
	Hook    *Func
	Fold    *Rule
}

func (b *builder) exportRow(r *row) Row {
	out := Row{Step: r.step}
	checks := slices.Clone(r.checks)
	slices.SortStableFunc(checks, func(x, y check) int { return cmp.Compare(x.stage, y.stage) })
	for _, c := range checks {
		if c.test.Kind == Opcode && c.test.Place == b.root && out.Root == nil {
			out.Root = c.outcome.Node
		} else {
			out.Demands = append(out.Demands, Demand{Test: c.test, Outcome: c.outcome})
		}
	}
	switch step := r.step.(type) {
	case *Hook:
		out.Demands = append(out.Demands, Demand{Hook: step.Func})
	case *Rule:
		if len(step.Folded) > 0 {
			out.Demands = append(out.Demands, Demand{Fold: b.firstToFold(step)})
		}
	}
	return out
}

// firstToFold returns the first rule that folds the same places as r, so that they make one demand.
func (b *builder) firstToFold(r *Rule) *Rule {
	i := slices.IndexFunc(b.folds, func(other *Rule) bool { return slices.Equal(other.Folded, r.Folded) })
	if i < 0 {
		i, b.folds = len(b.folds), append(b.folds, r)
	}
	return b.folds[i]
}

// Outputs returns the places of what a Complex test yields.
func (t *Tree) Outputs(test *Test) []*Place {
	places := make([]*Place, test.Func.Complex.NumOperands)
	for i := range places {
		places[i] = t.builder.places[Place{Parent: test.Place, Index: i, Hook: test.Func}]
	}
	return places
}

// Condition says what a demand on the subtarget is, as in "with HasMul". It is empty for any other.
func (d Demand) Condition() string {
	prefix := "with "
	if !d.Outcome.Bool() {
		prefix = "without "
	}
	switch {
	case d.Test == nil:
	case d.Test.Kind == Holds:
		return prefix + d.Test.Func.Def.Name
	case d.Test.Kind == InMode:
		return prefix + "mode " + d.Test.Mode.Name
	}
	return ""
}

// String says what is wrong where the demand does not hold.
func (d Demand) String() string {
	switch {
	case d.Hook != nil:
		return "the hook declines"
	case d.Fold != nil:
		return d.Fold.Folded[0].String() + " cannot be folded: it has another use, or something must come in between"
	case d.Condition() != "":
		return "it applies only " + d.Condition()
	}
	return d.Test.Place.String() + " " + d.failure()
}

func (d Demand) failure() string {
	t, o := d.Test, d.Outcome
	switch t.Kind {
	case Opcode:
		return "is not " + o.Node.Name
	case Type:
		return "does not have type " + o.Type.Name
	case ResultType:
		return fmt.Sprintf("has no result %d of type %s", t.Arg, o.Type.Name)
	case NumValues:
		return fmt.Sprintf("does not have %d operands", o.Int)
	case NumResults:
		return fmt.Sprintf("does not have %d results", o.Int)
	case Integer:
		return fmt.Sprint("is not ", o.Int)
	case CondCode:
		return "is not " + runtime.CondCode(o.Int).String()
	case TypeOperand:
		return "is not the type " + o.Type.Name
	case MemoryType, MemoryScalar:
		return "does not access " + o.Type.Name
	case Extension:
		return "is not " + [...]string{"a plain load", "an extending load", "a sign-extending load", "a zero-extending load"}[o.Int]
	case Truncates:
		return map[bool]string{true: "does not truncate", false: "truncates"}[o.Bool()]
	case HasMask:
		return fmt.Sprintf("does not have the mask %#x", uint64(t.Arg))
	case IsSplat:
		return fmt.Sprint("is not a vector of ", t.Arg)
	case HasValues:
		return fmt.Sprintf("has fewer than %d operands", t.Arg)
	case HasUses:
		return fmt.Sprintf("does not have exactly %d use", t.Arg)
	case ResultUnused:
		return fmt.Sprintf("has a use of result %d", t.Arg)
	case SameValue:
		return "is not the same as " + t.Other.String()
	case IsAligned:
		return fmt.Sprintf("is not aligned to %d bytes", t.Arg)
	case Predicate, OutputPredicate, Complex:
		return "does not satisfy " + t.Func.Def.Name
	default:
		return map[TestKind]string{
			IsPointer:      "does not have the pointer type",
			IsFirstResult:  "is not the first result of its node",
			IsConstant:     "is not a constant",
			HasChain:       "has no chain",
			InAddressSpace: "is in another address space",
			HasOrdering:    "has another atomic ordering",
		}[t.Kind]
	}
}

// String names a place, as in "operand 0 of operand 1".
func (p *Place) String() string {
	if p.Parent == nil {
		return "the node"
	}
	text := "operand " + strconv.Itoa(p.Index)
	if p.Hook != nil {
		text = fmt.Sprintf("output %d of %s", p.Index, p.Hook.Def.Name)
	} else if p.Parent.Parent != nil {
		text += " of " + p.Parent.String()
	}
	return text
}
