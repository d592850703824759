package tree_test

import (
	"reflect"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

// A member fills in the Model of a family from one of its rows.
type member struct {
	family *tree.Family
	row    int
}

func filled[T any](m member, slot tree.Slot, constant T) T {
	if column, ok := m.family.Columns[slot]; ok {
		return m.family.Rows[m.row][column].(T) //nolint:forcetypeassert // Another type fails the test.
	}
	return constant
}

// served returns the steps as the generated code takes them, with no Part left.
func (m member) served(steps []tree.Step) (flat []tree.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *tree.Branch:
			branch := &tree.Branch{Test: step.Test}
			for i := range step.Cases {
				slot, o := tree.Slot{Case: &step.Cases[i]}, step.Cases[i].Outcome
				switch {
				case o.Node != nil:
					o.Node = filled(m, slot, o.Node)
				case o.Type != nil:
					o.Type = filled(m, slot, o.Type)
				default:
					o.Int = filled(m, slot, o.Int)
				}
				branch.Cases = append(branch.Cases, tree.Case{Outcome: o, Steps: m.served(step.Cases[i].Steps)})
			}
			flat = append(flat, branch)
		case *tree.Rule:
			rule := *step
			if rule.Pattern, rule.Value = nil, m.operand(step.Value); rule.InPlace {
				rule.Value.Instr.Types = nil
			}
			flat = append(flat, &rule)
		case *tree.Part:
			if part := filled(m, tree.Slot{Part: step}, step); part.Family != nil && m.family.Model != nil {
				flat = append(flat, member{part.Family, part.Row}.served(part.Family.Model.Steps)...)
			} else {
				flat = append(flat, member{&tree.Family{Model: m.family.Model}, 0}.served(part.Steps)...)
			}
		}
	}
	return flat
}

func (m member) operand(o *tree.Operand) *tree.Operand {
	out, slot := *o, tree.Slot{Operand: o}
	out.Type = filled(m, tree.Slot{Operand: o, Type: 1}, o.Type)
	switch o.Kind {
	case tree.ClassNumber:
		out.Class = filled(m, slot, o.Class)
	case tree.SubRegNumber:
		out.SubReg = filled(m, slot, o.SubReg)
	case tree.Built:
		out.Instr = &tree.Instr{Instruction: filled(m, tree.Slot{Instr: o.Instr}, o.Instr.Instruction), Ordered: o.Instr.Ordered}
		for i, t := range o.Instr.Types {
			out.Instr.Types = append(out.Instr.Types, filled[*model.ValueType](m, tree.Slot{Instr: o.Instr, Type: 1 + i}, t))
		}
		for _, operand := range o.Instr.Operands {
			out.Instr.Operands = append(out.Instr.Operands, m.operand(operand))
		}
	default:
		out.Int = filled(m, slot, o.Int)
	}
	return &out
}

func TestFamiliesGiveBackTheirMembers(t *testing.T) {
	records, err := tdfront.Load(t.Context(), tdfront.Options{
		Roots: []tdfront.Root{{Name: "../../../testdata/matcher/large/target.td"}}, Fallback: targets.FS(),
	})
	if err != nil {
		t.Fatal(err)
	}
	target := patterntest.Model(t, records)
	decisions := tree.Build(target, everyHook)
	checkAgainstRows(t, decisions, 500)

	// A family with no Model stands for following each Part's own steps.
	own, shared := member{family: new(tree.Family)}, member{family: &tree.Family{Model: new(tree.Part)}}
	if !reflect.DeepEqual(shared.served(decisions.Steps), own.served(decisions.Steps)) {
		t.Error("the shared functions and their rows do not give the tree back")
	}
	size := 0
	for _, part := range decisions.Parts {
		size += part.Size()
	}
	if size > len(decisions.Rows)/4 {
		t.Errorf("%d patterns take %d branches and rules", len(decisions.Rows), size)
	}
}
