package iseltest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/internal/plain/extract"
	"github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/runtime/iseltest"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

// A walker is a selector that interprets a decision tree, which saves compiling one.
type walker struct {
	isel.Target
	Subtarget struct{ A, B bool }

	tree     *tree.Tree
	desc     *runtime.Description
	dag      *runtime.DAG
	rewriter impl.Rewriter
	root     *runtime.SDNode
}

func (w *walker) Description() *runtime.Description                 { return w.desc }
func (w *walker) Roles() *isel.Roles                                { return new(isel.Roles) }
func (w *walker) Promised() []isel.Form                             { return nil }
func (w *walker) BooleanType() runtime.MVT                          { return runtime.I64 }
func (w *walker) Legalize(*runtime.DAG) error                       { return nil }
func (w *walker) Model() *runtime.SchedModel                        { return new(runtime.SchedModel) }
func (w *walker) Encode(code []byte, _ *isel.Instr) ([]byte, error) { return code, nil }
func (w *walker) Reset(dag *runtime.DAG)                            { w.dag = dag }

func (w *walker) hasA() bool                   { return w.Subtarget.A }
func (w *walker) hasB() bool                   { return w.Subtarget.B }
func (w *walker) small(n *runtime.SDNode) bool { return n.Imm >= -1 && n.Imm < 2 }

func (w *walker) odd(v runtime.SDValue) (runtime.SDValue, bool) {
	if v.Node.Opcode == runtime.Shl {
		return v.Node.Operand(0), true
	}
	return w.dag.Immediate(v), v.Node.Opcode == runtime.Constant && v.Node.Imm&1 == 1
}

func (w *walker) SelectCode(n *runtime.SDNode) *runtime.SDNode {
	impl.Focus(w.dag, n)
	w.root = n
	return w.walk(w.tree.Steps)
}

func (w *walker) walk(steps []tree.Step) (selected *runtime.SDNode) {
	for _, step := range steps {
		switch step := step.(type) {
		case *tree.Part:
			selected = w.walk(step.Steps)
		case *tree.Rule:
			selected = w.apply(step)
		case *tree.Branch:
			if i := slices.IndexFunc(step.Cases, func(c tree.Case) bool { return w.has(step.Test, c.Outcome) }); i >= 0 {
				selected = w.walk(step.Cases[i].Steps)
			}
		}
		if selected != nil {
			break
		}
	}
	return selected
}

func (w *walker) at(place *tree.Place) runtime.SDValue {
	switch {
	case place == nil || place.Parent == nil:
		return w.root.Value()
	case place.Hook != nil:
		v, _ := w.odd(w.at(place.Parent))
		return v
	}
	return w.at(place.Parent).Node.Operands[place.Index]
}

func (w *walker) has(test *tree.Test, o tree.Outcome) bool {
	v := w.at(test.Place)
	switch n := v.Node; test.Kind {
	case tree.Opcode:
		return n.Opcode == o.Node.Generic
	case tree.Type:
		return v.Type.String() == o.Type.Name
	case tree.TypeOperand:
		return n.ValueType().String() == o.Type.Name
	case tree.MemoryType:
		return n.Mem.Type.String() == o.Type.Name
	case tree.Integer, tree.CondCode:
		return n.Imm == o.Int
	case tree.Extension:
		return int64(n.Mem.Ext) == o.Int
	case tree.NumResults:
		return int64(isel.NumValueResults(n)) == o.Int
	default:
		return w.holds(test, v) == o.Bool()
	}
}

func (w *walker) holds(test *tree.Test, v runtime.SDValue) bool {
	switch n := v.Node; test.Kind {
	case tree.Holds:
		return test.Func.Def.Name == "HasA" && w.hasA() || test.Func.Def.Name == "HasB" && w.hasB()
	case tree.IsConstant:
		return n.IsConstant()
	case tree.HasMask:
		matches := map[runtime.Opcode]func(runtime.SDValue, int64, int64) bool{runtime.And: impl.MatchesAndMask, runtime.Or: impl.MatchesOrMask}
		return matches[test.Op](n.Operands[0], n.Operands[1].Node.Imm, test.Arg)
	case tree.HasUses:
		return int64(n.Value().Uses()) == test.Arg
	case tree.SameValue:
		return v == w.at(test.Other)
	case tree.Truncates:
		return n.Mem.Type != n.Operands[1].Type
	case tree.Predicate:
		return w.small(n)
	case tree.Complex:
		_, ok := w.odd(v)
		return ok
	default:
		panic(fmt.Sprint("the walker lacks the test of kind ", test.Kind))
	}
}

func (w *walker) apply(rule *tree.Rule) *runtime.SDNode {
	var folded []*runtime.SDNode
	for _, place := range rule.Folded {
		folded = append(folded, w.at(place).Node)
	}
	if !w.rewriter.Fold(w.dag, w.root, folded...) {
		return nil
	}
	instr := rule.Value.Instr
	last := impl.Root{Opcode: runtime.FirstInstruction + runtime.Opcode(instr.Index)}
	if len(instr.Types) > 0 {
		last.Types = []runtime.MVT{w.root.Type}
	}
	var operands []runtime.SDValue
	for _, o := range instr.Operands {
		switch o.Kind {
		case tree.Literal:
			operands = append(operands, w.dag.TargetConstant(runtime.I32, o.Int))
		case tree.Immediate:
			operands = append(operands, w.dag.Immediate(w.at(o.Place)))
		default:
			operands = append(operands, w.at(o.Place))
		}
	}
	return w.rewriter.Finish(last, operands...)
}

// walkerSuite returns the tests of a description. Before they are made, edit may spoil its tree or change its table.
func walkerSuite(t testing.TB, text string, edit func(*tree.Tree, *plain.Table)) *iseltest.Suite[*walker] {
	t.Helper()
	records, err := tdfront.Load(t.Context(), tdfront.Options{Roots: []tdfront.Root{{Name: "random.td", Text: []byte(text)}}, Fallback: targets.FS()})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	target := patterntest.Model(t, records)
	built := tree.Build(target, func(string) bool { return true })
	table, _ := extract.Table(extract.Backend{Records: records, Tree: built, Field: func(*model.Feature) string { return "" }})
	table.IsPartial, table.Splats = true, nil // Most of the patterns hide one another.
	edit(built, table)

	desc := &runtime.Description{Classes: []runtime.RegClassInfo{{Name: "R"}}}
	for _, instr := range target.Instructions {
		desc.Instructions = append(desc.Instructions, runtime.InstrInfo{Name: instr.Name, Properties: runtime.Variadic})
	}
	return &iseltest.Suite[*walker]{
		New: func() *walker { return &walker{tree: built, desc: desc} }, Patterns: plain.Encode(table),
		Methods: iseltest.Methods{
			"condition_HasA": (*walker).hasA, "condition_HasB": (*walker).hasB, "predicate_small": (*walker).small, "Odd": (*walker).odd,
		},
	}
}

func asItIs(*tree.Tree, *plain.Table) {}

func backendOf(t testing.TB, suite *iseltest.Suite[*walker]) *backend.Backend {
	t.Helper()
	b, err := backend.New(suite.New, suite.Patterns, suite.Methods, nil)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (w *walker) faultyOdd(v runtime.SDValue) (runtime.SDValue, bool) {
	return v.Node.Operands[5], true
}
