package block_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/emit/internal/block"
	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/test/testenv"
)

// sample is a block as the templates in testdata see it.
type sample struct{ *code.Block }

func (s sample) IsTransform() bool { return s.Kind == code.Transform }

// Imm returns the C++ for what the block sees as Imm.
func (s sample) Imm() string {
	if s.Kind == code.ImmPredicate {
		return "N->Imm"
	}
	return map[bool]string{false: "N->getAPIntValue()", true: "N->getValueAPF()"}[s.Kind == code.APFloatPredicate]
}

// asksTheDAG reports whether s depends on more than one constant and the subtarget.
func (s sample) asksTheDAG() (asks bool) {
	code.Walk(s.Body, func(e *code.Expr) { asks = asks || e.Op == code.OpQuery || e.Op == code.OpNode })
	return asks || queries.MatchString(s.Text)
}

// queries finds the questions whose answers are the same for all our DAGs.
var queries = regexp.MustCompile(`getFlags|Store|Load|FrameIndex`)

// Go returns the function's body in Go, with its braces.
func (s sample) Go() string {
	if s.Language == code.Go {
		return "{" + s.Text + "}"
	}
	return jen.Block(block.Body(s.Block, "T")...).GoString()
}

// evaluate spells a result as the test programs do.
func (s sample) evaluate(env code.Env) string {
	if c, known := s.Apply(env); known {
		return fmt.Sprintf("%v:%d", c.Type, c.Value)
	}
	if holds, known := s.Holds(env); known {
		return fmt.Sprint(holds)
	}
	return "?"
}

func read(t *testing.T, kind, text string) sample {
	t.Helper()
	lang := code.CPP
	kind, isGo := strings.CutPrefix(kind, "go-")
	if isGo {
		lang = code.Go
	}
	if kind == "value" {
		kind, text = "xform", "int64_t X = N->getSExtValue(); uint64_t U = N->getZExtValue(); "+
			"return CurDAG->getTargetConstant("+text+", SDLoc(N), MVT::i64);"
	}
	kinds := map[string]code.Kind{"imm": code.ImmPredicate, "apint": code.APIntPredicate, "node": code.NodePredicate, "xform": code.Transform, "cond": code.Condition}
	b, err := code.Read(text, lang, kinds[kind])
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	if b.Unchecked != nil {
		t.Fatalf("%s: %v", text, b.Unchecked)
	}
	return sample{b}
}

// samples returns the written blocks and some random ones.
func samples(t *testing.T) []sample {
	t.Helper()
	data, err := os.ReadFile("testdata/blocks.txt")
	if err != nil {
		t.Fatal(err)
	}
	var list []sample
	for line := range strings.Lines(string(data)) {
		if kind, text, _ := strings.Cut(strings.TrimSpace(line), " "); kind != "#" {
			list = append(list, read(t, kind, text))
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		list = append(list, read(t, "value", randomExpr(r, 4)))
	}
	return list
}

// randomExpr mixes every integer type and operator, and leaves most of the
// grouping to precedence.
func randomExpr(r *rand.Rand, depth int) string {
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[r.IntN(len(list))]
	}
	if depth == 0 {
		return pick("X U X U (int)X (unsigned)X 1 3u 255 0x7fffffff 0x80000000 2147483648 5ul true 0xffffffffffffffff")
	}
	x, y := randomExpr(r, depth-1), randomExpr(r, r.IntN(depth))
	switch r.IntN(10) {
	case 0, 1:
		return "(" + pick("int8_t uint8_t short uint16_t int unsigned long uint64_t bool") + ")(" + x + ")"
	case 2:
		return pick("- ~ !") + "(" + x + ")"
	case 3:
		return "(" + randomExpr(r, depth-1) + " ? " + x + " : " + y + ")"
	case 4:
		return "((" + x + ") " + pick("<< >>") + " ((" + y + ") & 31))"
	case 5:
		return "(" + x + " " + pick("/ %") + " ((" + y + ") | 1))"
	case 6:
		return "(" + x + " " + pick("< <= > >= == != && ||") + " " + y + ")"
	}
	return x + " " + pick("+ - * & | ^") + " " + y
}

// inputs returns the values around each power of two, and a few others.
func inputs() []code.Env {
	var list []code.Env
	r := rand.New(rand.NewPCG(3, 4))
	add := func(v int64) {
		t := []code.ValueType{code.I8, code.I32}[r.IntN(2)]
		list = append(list,
			code.Env{Imm: v, Type: code.I64, OneUse: r.IntN(2) == 0},
			code.Env{Imm: t.SignExtend(v), Type: t, OneUse: r.IntN(2) == 0})
	}
	for i := range 64 {
		p := int64(1) << i
		for _, v := range []int64{p - 1, p, -p, -p - 1, int64(r.Uint64()) >> i} {
			add(v)
		}
	}
	return list
}

// program is what the templates in testdata run.
type program struct {
	Blocks   []sample
	Inputs   []code.Env // OneUse also gives the value of every field
	Fields   []code.Field
	Settings []code.Setting // each is the Type of the input, or its width
}

func newProgram(blocks []sample) program {
	p := program{Blocks: blocks, Inputs: inputs()}
	for _, b := range blocks {
		p.Fields = append(p.Fields, b.Fields...)
		for _, s := range b.Settings {
			if !slices.Contains(p.Settings, s) {
				p.Settings = append(p.Settings, s)
			}
		}
	}
	slices.Sort(p.Fields)
	p.Fields = slices.Compact(p.Fields)
	for i := range p.Inputs {
		in := &p.Inputs[i]
		in.Fields = map[code.Field]bool{}
		for _, f := range p.Fields {
			in.Fields[f] = in.OneUse
		}
		in.Settings = map[code.Field]uint64{}
		for _, s := range p.Settings {
			if in.Settings[s.Field] = uint64(in.Type.Bits()); s.Type == code.MVT {
				in.Settings[s.Field] = uint64(in.Type)
			}
		}
	}
	return p
}

// Accessors returns both names that each field may have had in C++.
func (p program) Accessors() []string {
	var names []string
	for _, f := range p.Fields {
		names = append(names, string(f), strings.ToLower(string(f[:1]))+string(f[1:]))
	}
	return names
}

// write fills in a template of testdata, and returns the path of the result.
func write(t *testing.T, name string, data any) string {
	t.Helper()
	var text strings.Builder
	if err := template.Must(template.ParseFiles("testdata/"+name+".tmpl")).Execute(&text, data); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// compare checks a program's output against the evaluator, except where the
// program printed skip.
func (p program) compare(t *testing.T, output []byte, skip string) {
	t.Helper()
	results := strings.Fields(string(output))
	if len(results) != len(p.Blocks)*len(p.Inputs) {
		t.Fatalf("%d results for %d blocks and %d inputs", len(results), len(p.Blocks), len(p.Inputs))
	}
	compared := 0
	for i, b := range p.Blocks {
		for j, in := range p.Inputs {
			got := results[i*len(p.Inputs)+j]
			if got == skip {
				continue
			}
			compared++
			if want := b.evaluate(in); got != want {
				t.Errorf("%s\non %v %d gives %s, but evaluates to %s", b.Text, in.Type, in.Imm, got, want)
				break
			}
		}
	}
	t.Logf("compared %d of %d results of %d blocks", compared, len(results), len(p.Blocks))
	if compared < len(results)*9/10 {
		t.Error("too many results are undefined")
	}
}

func (p program) checkGo(t *testing.T) {
	t.Helper()
	p.compare(t, testenv.Run(t, "go", "run", "-gcflags=-N -l", write(t, "main.go", p)), "")
}

func (p program) checkClang(t *testing.T) {
	t.Helper()
	source := write(t, "main.cpp", p)
	binary := strings.TrimSuffix(source, ".cpp")
	testenv.Run(t, "clang++-22", "-std=c++20", "-w", "-Wno-parentheses", "-fwrapv",
		"-fsanitize=shift-exponent,integer-divide-by-zero", "-fsanitize-trap=all",
		"-I", testenv.LLVMIncludeDir(t), "-o", binary, source, "-lLLVM-22")
	p.compare(t, testenv.Run(t, binary), "?")
}

func TestGoAgreesWithEvaluator(t *testing.T) {
	newProgram(samples(t)).checkGo(t)
}

func TestClangAgreesWithEvaluator(t *testing.T) {
	newProgram(slices.DeleteFunc(samples(t), func(s sample) bool { return s.Language == code.Go })).checkClang(t)
}

func TestReadsAsWritten(t *testing.T) {
	got := read(t, "imm", "return Imm != 0 && isShiftedInt<6, 4>(Imm);").Go()
	if want := "{\n\treturn Imm != 0 && Imm >= -512 && Imm < 512 && Imm&15 == 0\n}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	got = block.Condition(read(t, "cond", "Subtarget->hasA() || !Subtarget->b()").Block).GoString()
	if want := "(Subtarget.HasA || !Subtarget.B)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
