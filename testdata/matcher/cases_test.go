package matcher

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"

	"example.com/matcher/cheap"
	"example.com/matcher/dagtext"
	"example.com/matcher/features"
	"example.com/matcher/names"
	"example.com/matcher/pointers"
	"example.com/matcher/slots"
	"example.com/matcher/toy"
)

type selector interface {
	Select(*runtime.DAG) error
	Reset(*runtime.DAG)
	SelectCode(*runtime.SDNode) *runtime.SDNode
	Explain(*runtime.SDNode) isel.Explanation
}

var caseLine = regexp.MustCompile(`^//\? (?:\[(.*?)\] )?(.*?) => (.*)`)

func TestCases(t *testing.T) {
	runCases(t, "features", features.NewDAG(), new(features.Selector))
	runCases(t, "names", names.NewDAG(), new(names.Selector))
	runCases(t, "toy", toy.NewDAG(), new(toy.Selector))
	runCases(t, "cheap", cheap.NewDAG(), new(cheap.Selector))
	runCases(t, "pointers", pointers.NewDAG(), new(pointers.Selector))
	runCases(t, "slots", slots.NewDAG(), new(slots.Selector))
}

func runCases(t *testing.T, folder string, dag *runtime.DAG, s selector) {
	paths, _ := filepath.Glob(folder + "/*.td")
	count := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(text), "\n") {
			if !strings.HasPrefix(line, "//?") {
				continue
			}
			count++
			parts := caseLine.FindStringSubmatch(line)
			setFeatures(s, strings.Fields(parts[1]))
			got, want := selected(dag, parts[2], s.Select), parts[3]
			if got != want && (want[0] != '!' || got[0] != '!' || !strings.Contains(got, want[1:])) {
				t.Errorf("%s:%d: %s\n got: %s\nwant: %s", path, i+1, parts[2], got, want)
			}
			explained := selected(dag, parts[2], func(dag *runtime.DAG) error { return selectExplaining(t, dag, s) })
			if explained != got && (got[0] != '!' || explained[0] != '!') {
				t.Errorf("%s:%d: explaining changes the result to %s", path, i+1, explained)
			}
		}
	}
	if count == 0 {
		t.Errorf("%s has no case", folder)
	}
}

func setFeatures(s selector, fields []string) {
	subtarget := reflect.ValueOf(s).Elem().FieldByName("Subtarget")
	subtarget.SetZero()
	for _, name := range fields {
		if name == "PointerType" {
			subtarget.FieldByName(name).SetUint(uint64(runtime.I32))
		} else {
			subtarget.FieldByName(name).SetBool(true)
		}
	}
}

func selected(dag *runtime.DAG, text string, selectAll func(*runtime.DAG) error) string {
	dag.Reset()
	outputs := dagtext.Build(dag, text)
	if err := selectAll(dag); err != nil {
		return "!" + err.Error()
	}
	return dagtext.Spell(dag, outputs...)
}

// selectExplaining checks that, at each node, Explain foretells what SelectCode does.
func selectExplaining(t *testing.T, dag *runtime.DAG, s selector) error {
	s.Reset(dag)
	return dag.SelectWith(func(n *runtime.SDNode) *runtime.SDNode {
		e := s.Explain(n)
		result := s.SelectCode(n)
		if (e.Winner() == nil) != (result == nil) {
			t.Errorf("SelectCode gives %v, but Explain says %s", result, e)
		} else if result != nil && dag.Err() == nil {
			_, foretold, _ := strings.Cut(e.Winner().Pattern, "=> (")
			if name := dag.Description().OpcodeName(result.Opcode); foretold != "" && !strings.HasPrefix(foretold, name) {
				t.Errorf("SelectCode gives %s, but Explain says %s", name, e)
			}
		}
		return result
	})
}

func TestTextStaysText(t *testing.T) {
	const hostile = "\"` */\n//go:generate false\n// +build ignore\n/* \\"
	dag := names.NewDAG()
	s := names.Selector{Subtarget: names.Subtarget{HasA: true}}
	if got, want := selected(dag, "(shl a 1)", s.Select), "(x"+hostile+" a)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	paths, _ := filepath.Glob("names/*.go")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if directive := regexp.MustCompile(`(?m)^\s*//(go:| \+build).*`).Find(text); err != nil || directive != nil {
			t.Errorf("%s has the line %q (%v)", path, directive, err)
		}
	}
}

func TestExplanation(t *testing.T) {
	dag := toy.NewDAG()
	root := dagtext.Build(dag, "(add (mul a b) 4096)")[0].Node
	var s toy.Selector
	s.Reset(dag)
	const want = `t7: i32 = add i32 t5, i32 t6
  toy.td:66: (add GPR:$a, imm<simm12>:$i) => (ADDI GPR:$a, imm<simm12>:$i): the node does not have type i64
  toy.td:66: (add GPR:$a, imm<simm12>:$i) => (ADDI GPR:$a, imm<simm12>:$i): operand 1 does not satisfy simm12
  toy.td:74: (add (mul<mul_oneuse> GPR:$a, GPR:$b), GPR:$c) => (MADD GPR:$a, GPR:$b, GPR:$c): the node does not have type i64
  toy.td:74: (add (mul<mul_oneuse> GPR:$a, GPR:$b), GPR:$c) => (MADD GPR:$a, GPR:$b, GPR:$c): would match with HasMul
  toy.td:74: (add GPR:$c, (mul<mul_oneuse> GPR:$a, GPR:$b)) => (MADD GPR:$a, GPR:$b, GPR:$c): the node does not have type i64
  toy.td:74: (add GPR:$c, (mul<mul_oneuse> GPR:$a, GPR:$b)) => (MADD GPR:$a, GPR:$b, GPR:$c): operand 1 is not mul
  toy.td:48: (add GPR:$rs1, GPR:$rs2) => (ADD GPR:$rs1, GPR:$rs2): the node does not have type i64
  toy.td:48: (add GPR:$rs1, GPR:$rs2) => (ADD GPR:$rs1, GPR:$rs2): matches
`
	if got := s.Explain(root).String(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
