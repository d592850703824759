package tree_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/internal/test/randomtd"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

func everyHook(method string) bool { return !strings.Contains(method, "_") }

func build(t *testing.T, text string) *tree.Tree {
	t.Helper()
	return tree.Build(patterntest.Load(t, text), everyHook)
}

// A world gives each test an outcome, as some node might.
type world struct {
	*testing.T
	root     *tree.NodeKind
	outcomes map[*tree.Test]tree.Outcome
	declines map[tree.Step]bool
	random   *rand.Rand
}

// newWorld meets the demands of a few rows, those of the last in full.
func newWorld(t *testing.T, r *rand.Rand, rows []tree.Row) *world {
	w := &world{T: t, outcomes: map[*tree.Test]tree.Outcome{}, declines: map[tree.Step]bool{}, random: r}
	for range 1 + r.IntN(20) {
		row := rows[r.IntN(len(rows))]
		w.root = row.Root
		for _, d := range row.Demands {
			w.outcomes[d.Test] = d.Outcome
		}
	}
	return w
}

func (w *world) outcome(test *tree.Test) tree.Outcome {
	if test.Kind == tree.Opcode && test.Place.Parent == nil {
		return tree.Outcome{Node: w.root}
	}
	return w.outcomes[test]
}

// accepts decides once whether a hook or a fold declines.
func (w *world) accepts(step tree.Step) bool {
	if _, ok := w.declines[step]; !ok {
		w.declines[step] = !step.IsTotal() && w.random.IntN(2) == 0
	}
	return !w.declines[step]
}

func (w *world) firstRow(rows []tree.Row) tree.Step {
	fails := func(d tree.Demand) bool { return d.Test != nil && w.outcome(d.Test) != d.Outcome }
	for _, row := range rows {
		if row.Root == w.root && !slices.ContainsFunc(row.Demands, fails) && w.accepts(row.Step) {
			return row.Step
		}
	}
	return nil
}

// run follows steps, and checks that no test looks at a place before those on the way have shown that it exists.
func (w *world) run(steps []tree.Step, passed []*tree.Test) tree.Step {
	for _, step := range steps {
		var taken tree.Step
		switch step := step.(type) {
		case *tree.Branch:
			w.checkExists(step.Test.Place, passed)
			w.checkExists(step.Test.Other, passed)
			if i := slices.IndexFunc(step.Cases, func(c tree.Case) bool { return c.Outcome == w.outcome(step.Test) }); i >= 0 {
				taken = w.run(step.Cases[i].Steps, append(slices.Clip(passed), step.Test))
			}
		case *tree.Part: // What a ComplexPattern yields does not reach another function.
			taken = w.run(step.Steps, slices.DeleteFunc(slices.Clone(passed), func(t *tree.Test) bool { return t.Kind == tree.Complex }))
		default:
			if w.accepts(step) {
				taken = step
			}
		}
		if taken != nil {
			return taken
		}
	}
	return nil
}

func (w *world) checkExists(at *tree.Place, passed []*tree.Test) {
	if at != nil && at.Parent != nil && !slices.ContainsFunc(passed, func(t *tree.Test) bool {
		return t.Place == at.Parent && t.Func == at.Hook && (t.Kind == tree.Opcode || t.Kind == tree.Complex)
	}) {
		w.Fatalf("%s is tested before it is known to exist", at)
	}
}

func checkAgainstRows(t *testing.T, decisions *tree.Tree, rounds int) {
	t.Helper()
	r := rand.New(rand.NewPCG(4, 5))
	winners := map[tree.Step]bool{}
	for round := range rounds {
		w := newWorld(t, r, decisions.Rows)
		got, want := w.run(decisions.Steps, nil), w.firstRow(decisions.Rows)
		if got != want {
			t.Fatalf("round %d: the tree takes %+v, but the rows %+v", round, got, want)
		}
		winners[got] = true
	}
	if len(winners) < min(len(decisions.Rows)/4, 100) {
		t.Errorf("only %d of %d rows won", len(winners), len(decisions.Rows))
	}
}

func TestTreeTakesTheFirstRowThatHolds(t *testing.T) {
	for seed, count := range []int{20, 100, 400, 400, 1500} {
		decisions := build(t, randomtd.Description(uint64(seed), count))
		if len(decisions.Skipped) > 0 || count >= 400 && len(decisions.Parts) < 8 {
			t.Fatalf("%d patterns: %d are skipped, and there are %d parts", count, len(decisions.Skipped), len(decisions.Parts))
		}
		for _, part := range decisions.Parts {
			if part.Size() > 300 {
				t.Errorf("%d patterns: a part has size %d", count, part.Size())
			}
		}
		checkAgainstRows(t, decisions, 2000)
	}
}

// The tests of emit run the matcher of this description.
func TestTreeOfEveryKindOfTest(t *testing.T) {
	records, err := tdfront.Load(t.Context(), tdfront.Options{
		Roots: []tdfront.Root{{Name: "../../../testdata/matcher/features/target.td"}}, Fallback: targets.FS(),
	})
	if err != nil {
		t.Fatal(err)
	}
	target := patterntest.Model(t, records)
	decisions := tree.Build(target, func(method string) bool {
		return everyHook(method) || strings.HasPrefix(method, "Equals") || method == "predicate_seven"
	})
	for _, skipped := range decisions.Skipped {
		t.Errorf("%s is skipped: %v", skipped.Pattern.Pos, skipped.Reason)
	}
	checkAgainstRows(t, decisions, 2000)

	isTested := map[tree.TestKind]bool{}
	for _, row := range decisions.Rows {
		for _, d := range row.Demands {
			if strings.HasSuffix(d.String(), " ") {
				t.Errorf("%q does not say what fails", d)
			}
			if d.Test != nil {
				isTested[d.Test.Kind] = true
			}
		}
	}
	for kind := range tree.Complex + 1 {
		if !isTested[kind] {
			t.Errorf("no pattern has a test of kind %d", kind)
		}
	}
}

func TestPatternsThatCannotBeSelected(t *testing.T) {
	for pattern, want := range map[string]string{
		"Pat<(sub (load:$x W:$p), W:$a), (OP3 $x, W:$p, W:$a)>":       "$x is folded into the result",
		"Pat<(sub (abs:$x (load W:$p)), W:$a), (OP3 $x, W:$p, W:$a)>": "$x is folded into the result",
		"Pat<(abs:$x W:$a), (OP2 $x, W:$a)>":                          "$x is the node being selected",
		"Pat<(subc W:$a, W:$a), (i32 W:$a)>":                          "no instruction to take a fixed register or give glue",
		`Pat<(SDNode<"ISD::ADD", SDTIntUnaryOp> W:$a), (OP1 W:$a)>`:   "does not have the operands and results that ISD::ADD has",
	} {
		skipped := build(t, patterntest.Base+"def : "+pattern+";").Skipped
		if len(skipped) != 1 || !strings.Contains(skipped[0].Reason.Message, want) {
			t.Errorf("%s: got %+v, want %q", pattern, skipped, want)
		}
	}
}

// Only the last instruction of a result is next to the copies and the glue.
func TestInnerInstructionsAndFixedRegisters(t *testing.T) {
	const instructions = `
		let Uses = [W1] in def SHIFT : I<(outs W:$d), (ins W:$a)>;
		def BOTH : Register<"both"> { let SubRegs = [W0, W1]; let SubRegIndices = [lo, hi]; }
		let Uses = [BOTH] in def WIDE : I<(outs W:$d), (ins W:$a)>;
		let Defs = [CARRY] in def ADDC : I<(outs W:$d), (ins W:$a, W:$b)>;
		let Defs = [CARRY], Uses = [CARRY] in def ADDE : I<(outs W:$d), (ins W:$a, W:$b)>;`
	for pattern, want := range map[string]string{
		"(shl W:$a, (i32 W1)), (OP1 (SHIFT W:$a))":          "SHIFT reads W1, which is filled only for the last",
		"(shl W:$a, (i32 W1)), (SHIFT (OP1 (WIDE W:$a)))":   "WIDE reads W1",
		"(adde W:$a, W:$b), (OP1 (ADDE W:$a, W:$b))":        "ADDE reads CARRY, but only the last instruction of the result, OP1, takes",
		"(addc W:$a, W:$b), (OP1 (ADDC W:$a, W:$b))":        "ADDC sets CARRY, but only the last instruction of the result, OP1, gives",
		"(shl W:$a, (i32 W1)), (SHIFT (OP1 W:$a))":          "",
		"(shl W:$a, (i32 W2)), (OP1 (WIDE W:$a))":           "",
		"(adde W:$a, W:$b), (ADDE W:$a, (ADDC W:$a, W:$b))": "",
	} {
		got := ""
		for _, s := range build(t, patterntest.Base+instructions+"def : Pat<"+pattern+">;").Skipped {
			got = s.Reason.Message
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestIndexedStoreAsksForAResult(t *testing.T) {
	decisions := build(t, patterntest.Base+`
		def ist : SDNode<"ISD::STORE", SDTypeProfile<1, 3, [SDTCisVT<0, i32>]>, [SDNPHasChain]>;
		def : Pat<(ist W:$v, W:$p, W:$step), (OP3 W:$v, W:$p, W:$step)>;`)
	i := slices.IndexFunc(decisions.Rows, func(row tree.Row) bool { return row.Root.Enum == "ISD::STORE" })
	if i < 0 || len(decisions.Skipped) > 0 {
		t.Fatalf("it is left out: %+v", decisions.Skipped)
	}
	// No store of a DAG has a result, or a third operand to look at.
	demands := decisions.Rows[i].Demands
	count := slices.IndexFunc(demands, func(d tree.Demand) bool { return d.Test.Kind == tree.NumResults && d.Outcome.Int == 1 })
	if count < 0 || slices.ContainsFunc(demands[:count], func(d tree.Demand) bool { return d.Test.Place.Parent != nil }) {
		t.Errorf("its demands are %v", demands)
	}
}

func TestMethods(t *testing.T) {
	decisions := build(t, patterntest.Base+`
		foreach f = ["pick<1>", "pick_1", "pick<-1>", "pick< 1 >"] in def : ComplexPattern<i32, 1, f>;
		let WantsRoot = true, WantsParent = true in def z : ComplexPattern<i32, 2, "both">;
		def lucky : PatLeaf<(i32 imm), [{ return isLucky(N); }]>;
		def : Pat<(sub W:$a, lucky), (OP1 W:$a)>;`)
	var got []string
	for _, f := range decisions.Funcs {
		got = append(got, f.Name+strings.ReplaceAll(f.Signature(), "runtime.", ""))
	}
	const pick = "(v SDValue) (SDValue, bool)"
	want := []string{
		"predicate_lucky(N *SDNode) bool", "pick_1_2" + pick, "pick_1" + pick, "pick_Minus1" + pick, "pick_1_2" + pick,
		"both(root *SDNode, parent *SDNode, v SDValue) (SDValue, SDValue, bool)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if skipped := decisions.Skipped; len(skipped) != 1 || !slices.Equal(skipped[0].Missing, decisions.Funcs[:1]) {
		t.Errorf("a pattern whose predicate is missing is not skipped: %+v", skipped)
	}
}
