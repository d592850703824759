package iseltest_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime/iseltest"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/invent"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// A recorder keeps what a suite would report.
type recorder struct {
	testing.TB
	errors, log string
}

func (r *recorder) Error(args ...any) { r.errors += fmt.Sprintln(args...) }
func (r *recorder) Log(args ...any)   { r.log += fmt.Sprintln(args...) }
func (r *recorder) Fatal(args ...any) { r.Error(args...); goruntime.Goexit() }

func record(t *testing.T, suite *iseltest.Suite[*walker]) *recorder {
	t.Helper()
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		suite.Test(r)
	}()
	<-done
	return r
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in:\n%s", part, got)
		}
	}
}

// small has its patterns on lines 21 and up.
var small = randomHeader + strings.Repeat("\n", 20-strings.Count(randomHeader, "\n")) + `def : Pat<(sub i64:$a, (i64 small:$i)), (OUT 1, $a, imm:$i)>;
def : Pat<(sub i64:$a, i64:$b), (OUT 2, $a, $b)>;
def : Pat<(i64 imm:$i), (OUT 3, imm:$i)>;
`

func whole(_ *tree.Tree, table *plain.Table) { table.IsPartial = false }

func backwards(built *tree.Tree, _ *plain.Table) {
	var reverse func([]tree.Step)
	reverse = func(steps []tree.Step) {
		slices.Reverse(steps)
		for _, step := range steps {
			switch step := step.(type) {
			case *tree.Part:
				reverse(step.Steps)
			case *tree.Branch:
				for _, c := range step.Cases {
					reverse(c.Steps)
				}
			}
		}
	}
	reverse(built.Steps)
}

func TestAFailureIsShrunkSavedAndReplayed(t *testing.T) {
	t.Chdir(t.TempDir())
	first := record(t, walkerSuite(t, small, backwards)).errors
	wantAll(t, first, "matcher: ", "blame: random.td:21: (sub i64:$a, imm<small>:$i)", "via: predicate_small (walker_test.go:",
		"reference: (OUT timm:i32:1, t2, timm:i64:", "tree:      (OUT timm:i32:2, t2, i64:", "saved as testdata/tdgo/matcher-")
	if nodes := strings.Count(first, "\n  t"); nodes != 3 {
		t.Errorf("want a DAG of 3 nodes:\n%s", first)
	}
	renumbered := strings.Replace(small, "def R0", `def AAA : Register<"a">; def R0`, 1) + "def : Pat<(add i32:$a, i32:$b), (OUT 4, $a, $b)>;"
	wantAll(t, record(t, walkerSuite(t, renumbered, backwards)).errors, "blame: random.td:21", "replayed from testdata/tdgo/matcher-")
	if r := record(t, walkerSuite(t, small, whole)); r.errors != "" || !strings.Contains(r.log, "3 of 3 patterns fired") {
		t.Errorf("with the fault gone: %s%s", r.errors, r.log)
	}
}

func TestAPatternMustFireUnlessItIsWaived(t *testing.T) {
	t.Chdir(t.TempDir())
	suite := walkerSuite(t, small+"let AddedComplexity = -9 in def : Pat<(sub i64:$x, (i64 7)), (OUT 4, $x)>;", whole)
	wantAll(t, record(t, suite).errors, "random.td:24: never fired: (sub i64:$x, 7): the pattern at random.td:22 takes")
	write(t, "testdata/tdgo/waived.txt", "\uFEFF(sub i64:$x, 7)\r\n")
	if r := record(t, suite); r.errors != "" || !strings.Contains(r.log, "3 of 4 patterns fired") {
		t.Errorf("with the waiver: %s%s", r.errors, r.log)
	}
}

func TestAPanicIsBlamedOnItsPattern(t *testing.T) {
	t.Chdir(t.TempDir())
	suite := walkerSuite(t, small+"def : Pat<(add i64:$a, odd64:$b), (OUT 4, $a, $b)>;", whole)
	suite.Methods["Odd"] = (*walker).faultyOdd
	wantAll(t, record(t, suite).errors, "the back end panics", "blame: random.td:24", "index out of range", "faultyOdd (walker_test.go:")
}

func TestPredicatesAreHeldToOnlyWith(t *testing.T) {
	t.Chdir(t.TempDir())
	const more = `include "tdgo/Backend.td"
let Namespace = "T", InOperandList = (ins), OutOperandList = (outs),
    Predicates = [%s] in
def NEW : Instruction;
def : OnlyWith<HasA, ["N.W"]>;
def : Pat<(add i64:$a, i64:$b), (OUT 4, $a, $b)>, Requires<[HasA, HasB]>;`
	wantAll(t, record(t, walkerSuite(t, small+fmt.Sprintf(more, "HasB"), whole)).errors,
		"NEW is allowed without HasA, which random.td:28 says", "blame: random.td:27, its predicates (random.td:26)")
	if r := record(t, walkerSuite(t, small+fmt.Sprintf(more, "HasB, HasA"), whole)); r.errors != "" {
		t.Error(r.errors)
	}
}

func TestBlameNamesTheFragmentsOfAPattern(t *testing.T) {
	t.Chdir(t.TempDir())
	suite := walkerSuite(t, small+`def sum : PatFrag<(ops node:$a, node:$b), (add node:$a, node:$b)>;
def : Pat<(sum i64:$a, odd64:$b), (OUT 4, $a, $b)>;`, whole)
	suite.Methods["Odd"] = (*walker).faultyOdd
	wantAll(t, record(t, suite).errors, "blame: random.td:25, random.td:24: ")
}

func TestSavedFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	suite := walkerSuite(t, small, whole)
	const input = "t1: i64,ch = CopyFromReg entry, i64:%0\n"
	for text, want := range map[string]string{
		"\uFEFF// ok\r\nfeatures A Gone\r\n" + input + "t2: i64 = sub t1, i64:1": "",
		"features A\r" + input + "t2: i64 = sub t1, t9":                          "x.dag:3: no earlier line gives t9",
		input + "t2: i64 = gone t1":                                              "",
		"":                                                                       "x.dag:1: there is no node",
		"\xff\xfet\x001\x00":                                                     "UTF-16",
		input + "nonsense":                                                       `x.dag:2: "nonsense" is not a line`,
		input + "t2: i64 = sub t1, t9":                                           "x.dag:2: no earlier line gives t9",
		input + "t2: i64 = sub t1, t1:2":                                         "no earlier line gives t1:2",
		input + "t2: i64 = sub t1, i32:1":                                        "value 1 must be i64",
		input + "t2: i64 = sub t1, i64:x":                                        `"x" is not a 64-bit number`,
		input + "t1: i64 = sub t1, t1":                                           "t1 is already defined",
		input + "t2: i64 = sub t1, i64:1:2":                                      "i64:1:2 is not a leaf",
		input + "t2: i64 = sub t1, globaladdr:i64:8":                             "globaladdr:i64:8 is not a leaf",
		input + "t2: i64,ch = load<i64 align=65536> entry, t1":                   "65536 is not from 0 to 65535",
		input + "t2: i64 = sub\u00a0t1, t8":                                      "no earlier line gives t8",
		input + "t2: i64 = imm":                                                  "imm is a leaf",
		input + "t2: i1 = setcc t1, t1, cond:x":                                  `"x" is not a condition`,
		"t1: i64,ch = CopyFromReg entry, i64:%99999999":                          "a virtual register is from",
	} {
		write(t, filepath.Join("testdata", "tdgo", "x.dag"), text)
		if got := record(t, suite).errors; !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAFeatureThatIsGoneIsNoted(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "testdata/tdgo/x.dag", "features A Gone\nt1: i64,ch = CopyFromReg entry, i64:%0\n")
	verbose := flag.Lookup("test.v").Value
	defer verbose.Set(verbose.String()) //nolint:errcheck // It takes its own text.
	if err := verbose.Set("true"); err != nil {
		t.Fatal(err)
	}
	wantAll(t, record(t, walkerSuite(t, small, whole)).log, "x.dag: replayed without Gone, which the target lacks")
}

func TestAStaleTableIsRefused(t *testing.T) {
	suite := walkerSuite(t, small, whole)
	good := suite.Patterns
	for _, text := range []string{"", strings.Replace(good, `"OUT"`, `"GONE"`, 1), strings.Replace(good, `"i64"`, `"v9i9"`, 1), good + "zzzz"} {
		suite.Patterns = text
		wantAll(t, record(t, suite).errors, "generate again")
	}
}

func TestSamplesSurviveTheirText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	b := backendOf(t, walkerSuite(t, (&describer{data: randomBytes(random, 300)}).description(), asItIs))
	inventor := invent.New(b)
	for range 300 {
		s := inventor.FromBytes(randomBytes(random, 300))
		if s == nil {
			continue
		}
		if again, err := sample.Parse(b, s.Text(b)); err != nil {
			t.Fatalf("%v in\n%s", err, s.Text(b))
		} else if got, want := shape(again), shape(s); got != want {
			t.Fatalf("got\n%swant\n%s", again.Text(b), s.Text(b))
		}
	}
}

// shape sums up the tree that a sample's root stands for, however its nodes are numbered.
func shape(s *sample.Sample) string {
	sums := make([][32]byte, len(s.Nodes))
	for i, n := range s.Nodes {
		var operands []string
		for _, r := range n.Operands {
			operands = append(operands, fmt.Sprint(sums[r.Node], r.Result))
		}
		sums[i] = sha256.Sum256(fmt.Appendln(nil, n.Op, n.Types, n.Mem, n.Imm, n.Symbol, operands))
	}
	return fmt.Sprint(s.Features, s.Legalizes, s.Seed, sums[len(sums)-1])
}

func TestAChangedByteChangesLittle(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	b := backendOf(t, walkerSuite(t, (&describer{data: randomBytes(random, 300)}).description(), asItIs))
	inventor, kept, total := invent.New(b), 0, 0
	for range 300 {
		data := randomBytes(random, invent.HeaderSize+10*invent.GeneSize)
		before := inventor.FromBytes(data)
		data[invent.HeaderSize+invent.GeneSize+random.IntN(9*invent.GeneSize)]++
		counts := map[string]int{}
		for _, n := range inventor.FromBytes(data).Nodes {
			counts[fmt.Sprint(n.Op, n.Types, n.Mem)]++
		}
		for _, n := range before.Nodes {
			key := fmt.Sprint(n.Op, n.Types, n.Mem)
			kept, total = kept+min(max(counts[key], 0), 1), total+1
			counts[key]--
		}
	}
	if kept*100 < total*95 || kept == total {
		t.Errorf("%d of %d nodes were kept", kept, total)
	}
}

func FuzzWalker(f *testing.F) { walkerSuite(f, small, whole).Fuzz(f) }

func TestBenchmarkGivesARate(t *testing.T) {
	if err := flag.Set("test.benchtime", "50x"); err != nil {
		t.Fatal(err)
	}
	if result := testing.Benchmark(walkerSuite(t, small, whole).Benchmark); result.Extra["DAGs/s"] <= 0 || result.Extra["nodes/DAG"] < 3 {
		t.Errorf("got %v", result)
	}
}

func TestExamplesAreHeldToTheirCosts(t *testing.T) {
	t.Chdir(t.TempDir())
	const example = `include "tdgo/Backend.td"
def : ExampleDAG<["cost 1", "t1: i64,ch = CopyFromReg entry, i64:%%0", "t2: i64 = sub t1, i64:%d"]>;`
	if r := record(t, walkerSuite(t, small+fmt.Sprintf(example, 1), whole)); r.errors != "" {
		t.Error(r.errors)
	}
	costly := walkerSuite(t, small+fmt.Sprintf(example, 2), whole)
	wantAll(t, record(t, costly).errors, "cost: a DAG takes 2 instructions, and should take at most 1",
		"what took it: random.td:22, random.td:23; or what declined it: predicate_small", "replayed from random.td:25")
	write(t, "testdata/tdgo/waived.txt", "random.td:25")
	if r := record(t, costly); r.errors != "" {
		t.Errorf("with the waiver: %s", r.errors)
	}
}
