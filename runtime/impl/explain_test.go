package impl_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/dagtext"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/isel"
)

// explainSub explains (sub a b) with patterns whose demands hold as given.
func explainSub(holding ...int) (isel.Explanation, error) {
	table := impl.PatternTable{
		Demands: []impl.Demand{
			{Text: "it is not wide"}, {Text: "it is not small"},
			{Text: "it applies only with A", Condition: "with A"}, {Text: "it applies only with B", Condition: "with B"},
		},
		Texts: []string{"", "t.td:2", "first", "t.td:3", "second", "t.td:4", "third", "t.td:5", "fourth", "other"},
		Lists: []impl.PatternList{
			{Root: runtime.Add, Patterns: "\n1 9 0"},
			{Root: runtime.Sub, Patterns: "\n1 2 0 1\n3 4 0 2 0 3\n5 6 0 3 0\n7 8 0 2 3 1"},
		},
	}
	dag := runtime.NewDAG(nil)
	n := dagtext.Build(dag, "(sub a b)")[0].Node
	explain := func(n *runtime.SDNode) isel.Explanation {
		return table.Explain(dag, n, func(demand int, _ *runtime.SDNode, _ []runtime.SDValue) bool {
			return slices.Contains(holding, demand)
		})
	}
	return explain(n), impl.AddMisses(dag.SelectWith(func(*runtime.SDNode) *runtime.SDNode { return nil }), explain)
}

func TestExplanationEndsAtTheWinner(t *testing.T) {
	e, _ := explainSub(0, 3)
	const want = `t5: i32 = sub i32 t2, i32 t4
  t.td:2: first: it is not small
  t.td:3: second: would match with A
  t.td:4: third: matches
`
	if e.String() != want || e.Winner().Pattern != "third" {
		t.Errorf("got:\n%s\nwant:\n%s", e, want)
	}
	if e, _ = explainSub(); e.Winner() != nil || !strings.HasSuffix(e.String(), "fourth: it is not small\n  nothing matches\n") {
		t.Errorf("got:\n%s", e)
	}
}

func TestNearestMisses(t *testing.T) {
	for _, c := range []struct {
		holding []int
		want    []string
	}{
		{[]int{0}, []string{"t.td:4: third: would match with B", "t.td:3: second: would match with A and with B"}},
		{[]int{2, 3}, []string{"t.td:5: fourth: it is not small", "t.td:3: second: it is not wide", "t.td:4: third: it is not wide"}},
	} {
		_, err := explainSub(c.holding...)
		if failure := (*runtime.CannotSelectError)(nil); !errors.As(err, &failure) || !slices.Equal(failure.Misses, c.want) {
			t.Errorf("got %v, want the misses %q", err, c.want)
		}
	}
	dag := runtime.NewDAG(nil)
	dagtext.Build(dag, "(mul a b)")
	err := impl.AddMisses(dag.SelectWith(func(*runtime.SDNode) *runtime.SDNode { return nil }),
		func(*runtime.SDNode) isel.Explanation { return isel.Explanation{} })
	if err == nil || !strings.HasSuffix(err.Error(), "call Legalize first") {
		t.Errorf("with no pattern at all, got %v", err)
	}
	if err := impl.AddMisses(io.EOF, nil); !errors.Is(err, io.EOF) {
		t.Errorf("another error becomes %v", err)
	}
}

func TestExplainingWhatIsNotToBeSelected(t *testing.T) {
	table, dag := impl.PatternTable{Texts: []string{""}, Lists: []impl.PatternList{{Patterns: "0 0 0"}}}, runtime.NewDAG(nil)
	for _, e := range []isel.Explanation{table.Explain(nil, nil, nil), table.Explain(dag, nil, nil), table.Explain(dag, dag.Entry().Node, nil)} {
		if len(e.Attempts) > 0 {
			t.Errorf("got %s", e)
		}
	}
}
