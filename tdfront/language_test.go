package tdfront_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/tdfront"
)

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Each file testdata/language/NAME.EXT is what an action prints for NAME.td.
var actions = map[string]struct {
	flags []string
	write func(*tdfront.Records, io.Writer) error
}{
	".records": {nil, (*tdfront.Records).WriteRecords},
	".details": {nil, (*tdfront.Records).WriteDetailedRecords},
	".json":    {[]string{"-dump-json"}, (*tdfront.Records).WriteJSON},
	".sets":    {[]string{"-print-sets"}, (*tdfront.Records).WriteSets},
	".enums":   {[]string{"-print-enums", "-class=Set"}, func(rs *tdfront.Records, w io.Writer) error { return rs.WriteEnums(w, "Set") }},
}

func TestLanguage(t *testing.T) {
	t.Chdir("testdata/language")
	for extension, action := range actions {
		outputs, _ := filepath.Glob("*" + extension)
		if len(outputs) == 0 {
			t.Errorf("no file ends in %s", extension)
		}
		for _, output := range outputs {
			options, want := onDisk(strings.TrimSuffix(output, extension)+".td"), readFile(t, output)
			t.Run(output, func(t *testing.T) {
				records := load(t, options)
				if diagnostics := records.Diagnostics(); len(diagnostics) > 0 {
					t.Error(diagnostics)
				}
				wantOutput(t, func(w io.Writer) error { return action.write(records, w) }, []byte(want))
			})
			t.Run(output+" in LLVM", func(t *testing.T) {
				got := askLLVM(t, options, action.flags...)
				if extension == ".details" {
					got = detailsOf(t, options)
				}
				if string(got) != want {
					t.Errorf("LLVM prints:\n%s", got)
				}
			})
		}
	}
}

const operatorPrelude = `
class K { int n = 1; } class L : K; class M;
def op; def other; def k2 : K; def k10 : L;
`

// Each line is a declaration of v and, after =>, its value.
const operatorCases = `
int v = !add(1, 2, 0b11) => 6
int v = !add(0x7FFFFFFFFFFFFFFF, 1) => -9223372036854775808
int v = !sub(1, 3) => -2
int v = !mul(65536, 65536, -1) => -4294967296
int v = !div(-7, 2) => -3
int v = !and(12, 10, 0xFF) => 8
int v = !or(12, 10) => 14
int v = !xor(12, 10, 1) => 7
int v = !not(5) => 0
int v = !shl(1, 63) => -9223372036854775808
int v = !sra(-8, 1) => -4
int v = !srl(-8, 60) => 15
int v = !logtwo(1023) => 9
list<bit> v = [!eq(1, 0b1), !ne("a", "b"), !eq(op, other), !ne(op, op)] => [1, 1, 0, 0]
list<bit> v = [!lt(-1, 0), !le("b", "a"), !gt("b", "a"), !ge(2, 2)] => [1, 0, 1, 1]
string v = !if(0b10, "yes", "no") => "yes"
int v = !if(false, 1, ?) => ?
int v = !cond(0: 1, !eq(1, 1): 2, true: 3,) => 2
string v = !cast<string>(0b101) # !cast<string>(op) => "5op"
K v = !cast<K>("k" # 10) => k10
bits<3> v = !cast<bits<3>>(-4) => { 1, 0, 0 }
list<int> v = [!isa<K>(k10), !isa<L>(k2), !isa<M>(k2), !isa<int>(0b1), !isa<string>(1)] => [1, 0, 0, 1, 0]
list<int> v = [!exists<K>("k2"), !exists<L>("k2"), !exists<K>("none")] => [1, 0, 0]
list<K> v = !instances<K>() => [k2, k10]
list<K> v = !instances<K>("1+0$") => [k10]
list<int> v = [!initialized(?), !initialized([?, 1])] => [0, 1]
string v = !strconcat("a", "b", "") => "ab"
string v = !strconcat("a", [{b}]) => [{ab}]
string v = !strconcat([{}], "b") => [{b}]
string v = !interleave(["a", "b"], ", ") # !interleave([1, 2], "+") # !interleave([]<int>, "-") => "a, b1+2"
string v = !subst("aa", "b", "aaaaa") => "bba"
K v = !subst(k2, k10, k2) => k10
string v = !substr("hello", 1, 3) # !substr("hello", 5) # !substr("hello", 3, 99) => "elllo"
list<int> v = [!find("abcb", "b"), !find("abcb", "b", 2), !find("a", "z")] => [1, 3, -1]
string v = !toupper("é-aZ") # !tolower("É-aZ") => "é-AZÉ-az"
list<bit> v = [!match("abc", "^a[[:alpha:]]+$"), !match("abc", "b|z"), !match("abc", "^b")] => [1, 1, 0]
list<bit> v = [!match("a1", "a\\d"), !match("ad", "a\\d"), !match("ab", "a\\."), !match("\\", "^[\\.]$"), !match("]", "[]\\]")] => [0, 1, 0, 1, 1]
string v = !repr([(op 1:$a)]) => "[(op 1:$a)]"
list<int> v = [!size("abc"), !size([1]), !size((op 1, 2)), !empty(""), !empty((op)), !empty([1])] => [3, 1, 2, 1, 1, 0]
int v = !head([4, 5]) => 4
list<int> v = !tail([4, 5]) => [5]
list<int> v = !listconcat([1], [], [2]) # [3] => [1, 2, 3]
list<string> v = !listsplat("a", 2) => ["a", "a"]
list<int> v = !listremove([1, 2, 1, 3], [1, 9]) => [2, 3]
list<int> v = !listflatten([[1], [2, 3]]) # !listflatten([4]) => [1, 2, 3, 4]
list<list<int>> v = [!range(2), !range(1, 3), !range(9, 0, -4), !range(3, 1), !range(["a"])] => [[0, 1], [1, 2], [9, 5, 1], [], [0]]
list<int> v = [10, 11, 12, 13][3...2, 0-1, [0]] => [13, 12, 10, 11, 10]
list<int> v = !foreach(x, [k2, k10], !add(x.n, 1)) => [2, 2]
dag v = !foreach(x, (op op:$a, (other op)), !subst(op, k2, x)) => (k2 k2:$a, (other k2))
list<int> v = !filter(x, [1, 2, 3], !and(x, 1)) => [1, 3]
string v = !foldl("", ["a", "b"], all, x, x # all) => "ba"
dag v = !con((? 1), (op:$n 2:$b), (op)) => (op:$n 1, 2:$b)
list<dag> v = [!dag(op, [1, 2], ["a", ?]), !dag(op, ?, ["a"]), !dag(op, [1], ?)] => [(op 1:$a, 2), (op ?:$a), (op 1)]
K v = !getdagop<K>((k10)) => k10
dag v = !setdagop((op:$n 1), other) => (other 1)
list<string> v = [!getdagopname((op:$n)), !getdagname((op $a, 1), 0), !getdagname((op 1), 0)] => ["n", "a", ?]
dag v = !setdagopname((op 1), "n") => (op:$n 1)
list<int> v = [!getdagarg<int>((op 1, 2:$b), "b"), !getdagarg<int>((op "s"), 0)] => [2, ?]
dag v = !setdagarg((op 1:$a, 2), "a", "s") => (op "s":$a, 2)
dag v = !setdagname(!setdagname((op 1:$a, 2), 1, "b"), "a", ?) => (op 1, 2:$b)`

func TestOperators(t *testing.T) {
	all := operatorPrelude
	for i, line := range strings.Split(operatorCases, "\n")[1:] {
		declaration, want, _ := strings.Cut(line, " => ")
		def := fmt.Sprintf("def Case%d { %s; }\n", i, declaration)
		all += def
		records, err := tdfront.Load(t.Context(), source(operatorPrelude+def))
		if err != nil {
			t.Errorf("%s: %v", declaration, err)
		} else if got := records.Def(fmt.Sprint("Case", i)).Value("v").String(); got != want {
			t.Errorf("%s: got %s, want %s", declaration, got, want)
		}
	}
	t.Run("in LLVM", func(t *testing.T) {
		options := onDisk(writeFile(t, all))
		wantOutput(t, load(t, options).WriteRecords, askLLVM(t, options))
	})
}

// TestBeyondLLVM holds what LLVM 22 refuses or crashes on.
func TestBeyondLLVM(t *testing.T) {
	for text, want := range map[string]string{
		`def A { dag v = !setop((op 1), !getop((other))); }`:                                                                           "(other 1)",
		`def A { list<string> v = [!getdagopname((op))]; }`:                                                                            "[?]",
		`defvar w = 64; def A { int v = !if(!eq(w, 64), -1, !shl(1, w)); }`:                                                            "-1",
		`class C<int w> { int v = !cond(!eq(w, 64): -1, true: !shl(1, w)); } def A : C<64>;`:                                           "-1",
		`class B<int n> { int v = n; } class C<int w> { bit all = !eq(w, 64); int v = !if(all, -1, B<!shl(1, w)>.v); } def A : C<64>;`: "-1",
		`class C<int n> { bit done = !le(n, 0); int v = !cond(done: 0, true: !add(n, C<!sub(n, 1)>.v)); } def A : C<4>;`:               "10",
		`class C<int n> { bit done = !le(n, 1); int v = !if(done, n, !add(C<!sub(n, 1)>.v, C<!sub(n, 2)>.v)); } def A : C<30>;`:        "832040",
	} {
		if got := load(t, source(operatorPrelude+text)).Def("A").Value("v").String(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestLateParentOfDeclaredClass(t *testing.T) {
	records := load(t, source("class A; class B : A; class Top; class A : Top; def b : B;"))
	if got := fmt.Sprint(records.Def("b").Superclasses()); got != "[Top A B]" {
		t.Errorf("got %s", got)
	}
}

// TestCases runs the shared cases that need no target, as their headers say.
func TestCases(t *testing.T) {
	header := regexp.MustCompile(`(?m)^// (expect|mentions|prints|omits): (.*)$`)
	for _, name := range []string{
		"cr-in-skipped-region", "endif-at-eof", "multiclass-bits-width", "recursion-guard-in-field", "shift-count-64", "syntax-error-under-let",
	} {
		t.Run(name, func(t *testing.T) {
			text := readFile(t, "../testdata/edge/"+name+".td")
			output := ""
			for _, match := range header.FindAllStringSubmatch(text, -1) {
				switch key, argument := match[1], match[2]; {
				case key == "expect" && argument == "ok":
					records := load(t, source(text))
					if output = written(t, records.WriteRecords); len(records.Diagnostics()) > 0 {
						t.Error(records.Diagnostics())
					}
				case key == "expect":
					got := mistakes(t, source(text))
					wantOne(t, got, "t.td:")
					output = got[0].Message
				case key == "mentions":
					for word := range strings.FieldsSeq(argument) {
						if !strings.Contains(output, word) {
							t.Errorf("%q does not mention %s", output, word)
						}
					}
				case strings.Contains(output, argument) != (key == "prints"):
					t.Errorf("%s: %s, but the output is:\n%s", key, argument, output)
				}
			}
			if output == "" {
				t.Error("the file expects nothing")
			}
		})
	}
}
