package tree

import (
	"fmt"
	"strconv"

	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/runtime"
)

// A Demand is an outcome of a Test; or that a Hook accepts; or that a Rule can Fold its nodes.
type Demand struct {
	Test    *Test
	Outcome Outcome
	Hook    *Func
	Fold    *Rule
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
		if o.Bool() {
			return "does not truncate"
		}
		return "truncates"
	case HasMask:
		return fmt.Sprintf("does not have the mask %#x", uint64(t.Arg))
	case IsSplat:
		return fmt.Sprint("is not a vector of ", t.Arg)
	case HasValues:
		return fmt.Sprintf("has fewer than %d operands", t.Arg)
	case HasUses:
		return "does not have exactly " + english.Count(int(t.Arg), "use")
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
