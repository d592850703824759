package tdfront_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/tdfront"
)

const machine = `def op;
class Reg<int n> { int Number = n; bit Saved = 0; }
class Alias;
def R10 : Reg<10>;
def R2 : Reg<2>, Alias { let Saved = 1; }
class Inst<dag operands, code body, string text> {
  dag Operands = !con((op R2:$first), operands);
  code Body = body;
  string Text = text;
  string Joined = text # "!";
  bits<4> imm;
  bit flag;
  bits<4> Encoding = { imm{3}, flag, ?, 1 };
  bits<3> Known = 5;
  list<Reg> Uses = [R10, R2];
  list<int> Sizes = [1, 2];
  list<string> Names = ["a"];
  list<dag> Shapes = [(op:$n)];
  Reg Base;
  field int Twice = !mul(imm, 2);
}
multiclass Forms<code body> {
  def _a : Inst<(op 7:$n, $bare), body, "a\tb" "c">;
}
multiclass Outer { if 1 then defm _m : Forms<[{ first
  second }]>; }
let Known = 6 in
defm I : Outer;
def : Reg<0>;
`

// wantText checks how each value is printed.
func wantText(t *testing.T, pairs ...any) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := fmt.Sprint(pairs[i]); got != pairs[i+1] {
			t.Errorf("item %d: got %s, want %s", i/2, got, pairs[i+1])
		}
	}
}

func TestLookup(t *testing.T) {
	records := load(t, source(machine))
	r2, none := records.Def("R2"), records.Def("none")
	wantText(t,
		records.Defs(), "[I_m_a R10 R2 anonymous_0 op]",
		records.Classes(), "[Alias Inst Reg]",
		records.DerivedFrom("Reg"), "[R2 R10 anonymous_0]",
		records.Instances("Reg"), "[R10 R2 anonymous_0]",
		records.DerivedFrom("None"), "[]",
		r2.Superclasses(), "[Reg Alias]",
		r2.DirectSuperclasses(), "[Reg Alias]",
		[]bool{r2.IsA("Alias"), r2.IsA("Inst"), r2.IsA("None"), none.IsA("Reg"), none.IsSet("Number")}, "[true false false false false]",
		[]bool{r2.IsClass(), records.Class("Reg").IsClass(), r2.IsAnonymous(), records.Def("anonymous_0").IsAnonymous()}, "[false true false true]",
	)
	var fields []string
	for field := range r2.Fields() {
		fields = append(fields, fmt.Sprintf("%s %s=%v at %v", field.Type(), field.Name(), field.Value(), field.Pos()))
	}
	wantText(t, fields, "[int Number=2 at t.td:2:24 bit Saved=1 at t.td:5:30]")
}

func TestValues(t *testing.T) {
	records := load(t, source(machine))
	inst := records.Def("I_m_a")
	encoding := inst.Value("Encoding").(tdfront.Bits)
	got := []tdfront.Value{encoding.At(0), encoding.At(1), encoding.At(2), encoding.At(3), inst.Value("Base"), inst.Value("None")}
	want := []tdfront.Value{
		tdfront.Bit(true), tdfront.Unset{}, tdfront.FieldRef{Field: "flag", Whole: true}, tdfront.FieldRef{Field: "imm", Bit: 3}, tdfront.Unset{}, nil,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	var numbers []string
	for _, v := range []tdfront.Value{tdfront.Int(-1), tdfront.Bit(true), tdfront.Bit(false), inst.Value("Known"), encoding, tdfront.Bits{}, inst} {
		numbers = append(numbers, fmt.Sprint(tdfront.AsInt(v)))
	}
	var uses []tdfront.Value
	for _, v := range inst.Value("Uses").(tdfront.List).All() {
		uses = append(uses, v)
	}
	var zero tdfront.Dag
	wantText(t,
		got, "[1 ? flag imm{3} ? <nil>]",
		numbers, "[-1 true 1 true 0 true 6 true 0 false 0 false 0 false]",
		uses, "[R10 R2]",
		inst.Value("Twice").(tdfront.Expr), "!mul({ ?, ?, ?, ? }, 2)",
		[]any{zero, zero.Len(), zero.Operator() == nil, zero.Pos(), zero.Pos().Line(), tdfront.Field{}.Pos()}, "[? 0 true - 0 -]",
	)
}

func TestPositions(t *testing.T) {
	inst := load(t, source(machine)).Def("I_m_a")
	var rd tdfront.Reader
	body, text, joined, dag := rd.Code(inst, "Body"), rd.Code(inst, "Text"), rd.Code(inst, "Joined"), rd.Dag(inst, "Operands")
	var args []tdfront.Arg
	for _, arg := range dag.Args() {
		args = append(args, arg)
	}
	known, _ := inst.Field("Known")
	wantText(t,
		inst.Pos(), "t.td:23:7",
		inst.InstantiatedAt(), "[t.td:25:40 t.td:28:10]",
		known.Pos(), "t.td:27:5",
		body.Pos, "t.td:25:46",
		body.PosAt(strings.Index(body.Text, "second")), "t.td:26:3",
		[]tdfront.Pos{text.PosAt(0), text.PosAt(2), text.PosAt(3), text.PosAt(4)}, "[t.td:23:42 t.td:23:45 t.td:23:49 t.td:23:50]",
		joined.PosAt(2), "t.td:10:24",
		[]any{dag.Operator(), dag.Pos()}, "[op t.td:7:24]",
		args, "[{R2 first t.td:7:27} {7 n t.td:23:21} {? bare t.td:23:27}]",
		body.Pos.File().Text() == machine, "true",
	)
}

func TestPositionsDoNotTellInstancesApart(t *testing.T) {
	records := load(t, source(`def op; class C<string s, dag d> { string S = s; dag D = d; }
		def A { C c = C<"ab", (op "x":$n)>; }
		def B { C c = C<"a" # "b", !con((op), (op "x":$n))>; C d = C<"ab", (op "x":$m)>; }`))
	wantText(t, []tdfront.Value{records.Def("A").Value("c"), records.Def("B").Value("c"), records.Def("B").Value("d")},
		"[anonymous_0 anonymous_0 anonymous_1]")
}

func TestReader(t *testing.T) {
	records := load(t, source(machine))
	inst, r2 := records.Def("I_m_a"), records.Def("R2")
	var rd tdfront.Reader
	wantText(t,
		[]any{rd.Bool(r2, "Saved"), rd.Int(r2, "Number"), rd.Int(inst, "Known"), rd.Text(inst, "Joined")}, "[true 2 6 a\tbc!]",
		[]any{rd.Defs(inst, "Uses"), rd.Ints(inst, "Sizes"), rd.Texts(inst, "Names"), rd.Dags(inst, "Shapes")}, "[[R10 R2] [1 2] [a] [(op:$n)]]",
		[]any{rd.List(inst, "Sizes").At(1), rd.Int(nil, "Number")}, "[2 0]",
		rd.Err(), "<nil>",
	)
	rd.Int(rd.Def(inst, "Base"), "Number")
	rd.Bool(r2, "Number")
	rd.Bool(r2, "Number")
	rd.Int(r2, "Numbre")
	rd.Texts(records.Class("Inst"), "Sizes")
	const want = `t.td:23:7: error: I_m_a needs a value for its field Base
t.td:25:40: note: instantiated by this defm
t.td:28:10: note: instantiated by this defm
t.td:5:5: error: field Number of R2 must be 0 or 1, not 2
t.td:2:24: note: it is set here
t.td:5:5: error: R2 has no field Numbre; did you mean Number?
t.td:6:7: error: field Sizes of Inst must be a list of strings, not [1, 2]
t.td:16:13: note: it is set here`
	wantText(t, rd.Err(), want)
}

// TestConcurrentUse is for the race detector.
func TestConcurrentUse(t *testing.T) {
	shared, want := load(t, source(machine)), written(t, load(t, source(machine)).WriteDetailedRecords)
	var group sync.WaitGroup
	for range 4 {
		group.Add(1)
		go func() {
			defer group.Done()
			own, err := tdfront.Load(t.Context(), source(machine))
			if err != nil {
				t.Error(err)
				return
			}
			for _, records := range []*tdfront.Records{shared, own} {
				var got strings.Builder
				err := errors.Join(records.WriteDetailedRecords(&got), records.WriteJSON(io.Discard), records.WriteEnums(io.Discard, "Reg"))
				if err != nil || got.String() != want {
					t.Errorf("got %s (%v)", &got, err)
				}
			}
		}()
	}
	group.Wait()
}

type fullDisk struct{ writes int }

func (d *fullDisk) Write([]byte) (int, error) {
	d.writes++
	return 0, io.ErrShortWrite
}

func TestWriteErrors(t *testing.T) {
	records := load(t, source("class C { list<int> l = !range(1000); } foreach i = 1...500 in def : C;"))
	for _, write := range []func(io.Writer) error{records.WriteRecords, records.WriteDetailedRecords, records.WriteJSON} {
		var disk fullDisk
		if err := write(&disk); !errors.Is(err, io.ErrShortWrite) || disk.writes != 1 {
			t.Errorf("got %v after %d writes", err, disk.writes)
		}
	}
	wantOne(t, asDiagnostics(t, records.WriteEnums(io.Discard, "c")), `t.td:1:1: error: the description has no class "c"; did you mean C?`)
	wantOne(t, asDiagnostics(t, records.WriteSets(io.Discard)), `no class "Set"`)
}

func TestJSONOfOddText(t *testing.T) {
	got := written(t, load(t, source("def A { code c = [{\"\\\x01\t\n\xe9é}]; }")).WriteJSON)
	if want := `"c":"\"\\\u0001\t\n` + "\uFFFDé\""; !strings.Contains(got, want) {
		t.Errorf("got %s, want it to hold %s", got, want)
	}
}
