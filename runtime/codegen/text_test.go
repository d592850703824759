package codegen_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// toy has the nodes that the texts of these tests name.
var toy = &runtime.Description{Name: "Toy", Nodes: []runtime.NodeInfo{{Name: "minus"}, {Name: "odd one"}}}

func mustParse(t testing.TB, text string) []*codegen.Function {
	t.Helper()
	functions, err := codegen.ParseFor(toy, "test.fn", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return functions
}

func textOf(functions []*codegen.Function) (text string) {
	for _, f := range functions {
		text += f.StringFor(toy)
	}
	return text
}

func readSample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "text", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// The samples are a stored format: they must keep their meaning.
func TestTextSamples(t *testing.T) {
	for _, name := range []string{"sum", "every_form"} {
		want := readSample(t, name+".want")
		source := readSample(t, name+".fn")
		saved := "\uFEFF" + strings.ReplaceAll(strings.TrimSpace(source), "\n", "\r\n")
		for _, text := range []string{source, saved, strings.ReplaceAll(source, "\n", "\r"), want} {
			if diff := cmp.Diff(want, textOf(mustParse(t, text))); diff != "" {
				t.Errorf("%s (-want +got):\n%s", name, diff)
			}
		}
	}
}

func TestParseErrors(t *testing.T) {
	inBody := func(lines string) string { return "func @f(%a i32, %p i64, %c i1) {\n" + lines + "\nreturn\n}" }
	for text, want := range map[string]string{
		"fun @f() {":                             `1:1: expected "func", found "fun"`,
		"func f() {":                             "1:6: expected a symbol",
		"func @ () {":                            "1:8: expected a name in double quotes",
		`func @""() {`:                           `1:1: the name "" is empty`,
		"func @f(%a i33) {":                      "1:12: expected a type",
		"func @f() {\nreturn\n":                  `3:1: expected "}", found the end of the file`,
		"func @f() {\n}":                         "2:1: the block before this does not end",
		"\xff\xfef\x00u\x00":                     "1:1: invalid UTF-8 encoding; the text must be UTF-8, and not UTF-16",
		inBody("") + "\n" + inBody(""):           "5:1: @f is already defined on line 1",
		inBody("%x = ad i32 %a, %a"):             `2:6: there is no operation "ad"; did you mean add?`,
		inBody("%x = add i32 %a, %b"):            "2:18: %b is not a value that is defined above",
		inBody("%x = add i32 %a, 1"):             `2:18: expected a value, found "1"; give a number a name with const`,
		inBody("entry:"):                         "2:1: the entry block takes no label",
		"func @f() i32 {":                        "1:11: the types of results go in parentheses: (i32)",
		inBody("%x = add i32 %a, %p"):            "2:1: add (i32, i64) to i32: it takes two integers of one type",
		inBody("%x = add i32 %a, %a, %a, %a"):    "2:26: no operation takes more than 3",
		inBody("%x = add i32 %a %a"):             "2:1: add (i32) to i32",
		inBody("%a = const i32 1"):               "2:1: %a is already defined",
		inBody("const i32 1"):                    "2:1: this const gives 1 values, but 0 are named",
		inBody("%x = const i8 256"):              "2:15: expected an integer from -128 to 255",
		inBody("%x = const i8 1 2"):              "2:17: expected the end of the line",
		inBody("%x = const f32 1e39"):            "2:16: expected a number that fits f32",
		inBody("%x = const f64 NaN"):             `2:16: expected a number that fits f64, or "bits"`,
		inBody("%x = const i8 1 !-1"):            "2:17: expected an integer from 0 to 4294967295",
		inBody("%x = setcc i1 less %a, %a"):      "2:15: expected a condition",
		inBody("%x = load i32 %p, 0x80000000"):   "2:19: expected an integer from -2147483648",
		inBody("%x = atomic_load i32 acquir %p"): "2:22: expected an ordering such as seq_cst, found \"acquir\"; did you mean acquire?",
		inBody("%x = address i64 $s"):            "2:18: $s is not a slot",
		inBody("slot $s 8 align 3"):              "2:1: the alignment of a slot",
		inBody("%x = node i32 @minu %a"):         "2:15: Toy has no node @minu; did you mean minus?",
		inBody("%x = node i32 0 %a"):             "2:15: expected the name of a node",
		inBody("trap_if oops %c"):                "2:9: expected a trap code",
		inBody("return"):                         "3:1: the block has already ended with return",
		inBody("%x = const i8 1\nnext:"):         "3:1: the block before this does not end",
		inBody("jump nowhere\nnext:"):            "2:6: there is no block nowhere",
		inBody("jump x\nx:\njump x\nx:"):         "5:1: the block x is already defined on line 3",
		inBody("jump x(%a)\nx(%y i64):"):         "2:1: (i32) is passed to a block that takes (i64)",
		inBody("branch %c, x, y\nx:\n%v = const i1 0\njump y\ny:\ntrap_if 16 %v !99"): "7:1: a value is used in a block that can be reached without",
	} {
		_, err := codegen.ParseFor(toy, "f.fn", []byte(text))
		if !errors.As(err, new(*codegen.ParseError)) || !strings.HasPrefix(err.Error(), "f.fn:"+want) {
			t.Errorf("%q:\n got %v\nwant f.fn:%s", text, err, want)
		}
	}
}

func TestANodeKeepsItsMeaningWhenItsNumberChanges(t *testing.T) {
	f := mustParse(t, "func @f(%x i32) (i32) {\n%y = node i32 @minus %x, %x\nreturn %y\n}")[0]
	later := &runtime.Description{Nodes: []runtime.NodeInfo{{Name: "added"}, {Name: "minus"}}}
	read, err := codegen.ParseFor(later, "f.fn", []byte(f.StringFor(toy)))
	if err != nil || !strings.Contains(read[0].String(), "node i32 1 ") {
		t.Errorf("got %v and %v, want the second node", read, err)
	}
	for text, want := range map[string]string{f.String(): "as Function.StringFor writes it", f.StringFor(toy): "read this text with ParseFor"} {
		if _, err := codegen.Parse("f.fn", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q, from\n%s", err, want, text)
		}
	}
}

// checkText requires that a text is refused with a place, or gives functions that read back.
func checkText(t *testing.T, text string) {
	functions, err := codegen.ParseFor(toy, "f.fn", []byte(text))
	if mistake := (*codegen.ParseError)(nil); errors.As(err, &mistake) && mistake.Line > 0 {
		return
	} else if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	if again := mustParse(t, textOf(functions)); len(again) != len(functions) {
		t.Fatalf("%d functions read back as %d:\n%s", len(functions), len(again), text)
	}
}

func TestParseDamagedText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"sum.fn", "every_form.fn"} {
		words := regexp.MustCompile(`(?s)[%@$!\w]+ ?|.`).FindAllString(readSample(t, name), -1)
		for i := range words {
			checkText(t, strings.Join(words[:i], ""))
			checkText(t, strings.Join(slices.Concat(words[:i], words[i+1:]), ""))
			for range 4 {
				checkText(t, strings.Join(slices.Replace(slices.Clone(words), i, i+1, words[random.IntN(len(words))]), ""))
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(readSample(f, "sum.fn"))
	f.Add(readSample(f, "every_form.fn"))
	f.Fuzz(checkText)
}
