package tdfront_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/tdfront"
)

var programs = flag.Int("programs", 40, "how many random programs to compare with LLVM")

// forms lists how to write a value of each type. A capital letter after a %
// stands for a value of the type with that key, and %v for a new variable.
var forms = map[byte][]string{
	'I': {"0", "1", "2", "-3", "!add(%I, %I, %B)", "!sub(%I, %W)", "!mul(%I, %I)", "!div(%I, 3)", "!and(%I, %I)", "!or(%I, %I)",
		"!xor(%I, %W)", "!shl(%I, 2)", "!sra(%I, 1)", "!srl(%I, 60)", "!not(%I)", "!size(%L)", "!size(%S)", "!size(%D)", "!empty(%T)",
		"!if(%B, %I, %I)", "!if(%I, %B, %I)", "!cond(%B: %I, %B: %W, true: %I)", "%R.n", "!cast<int>(%W)", "!find(%S, %S)", "!isa<Sub>(%R)",
		"!head(!listconcat(%L, [7]))", "!foldl(%I, %L, a%v, %v, !add(a%v, %v, %I))", "!exists<Base>(%S)", "!initialized(%I)"},
	'B': {"!eq(1, 1)", "!eq(%I, %I)", "!ne(%S, %S)", "!lt(%I, %W)", "!ge(%S, %S)", "!eq(%R, %R)", "!cast<bit>(!not(%B))", `!match(%S, "^a")`,
		"!if(%B, %B, %B)", "!cond(%I: %B, true: %B)"},
	'W': {"0b1010", "{ 0, 1, %B, %B }", "{ %W{1-0}, %W{3...2} }", "!cast<bits<4>>(!and(%I, 15))", "!if(%B, %W, %W)", "%R.w", "%W{0-3}"},
	'S': {`"a"`, `""`, `"r1"`, "[{c}]", "!strconcat(%S, %S)", `"p" # %S`, `"n" # !add(%I, 0)`, "!cast<string>(%I)", "!cast<string>(%R)",
		"!interleave(%L, %S)", `!interleave(%T, ",")`, `!subst("a", %S, %S)`, "!substr(%S, 0, 2)", "!toupper(%S)", "!tolower(%S)",
		"!if(%B, %S, %S)", "%R.s", "!repr(%L)", "!repr(%D)"},
	'L': {"[1, 2]", "[]<int>", "[%I, %I]", "!listconcat(%L, %L)", "%L # %L", "!listsplat(%I, 2)", "!listremove(%L, %L)", "!range(%T)",
		"!range(!and(%I, 3), 0, -1)", "!foreach(%v, %L, !add(%v, %I))", "!filter(%v, %L, !lt(%v, %I))", "!listflatten([%L, %L])",
		"!foreach(%v, %Q, %v.n)", "!if(%B, %L, %L)", "!tail(!listconcat([0], %L))", "!listconcat(%L, [4, 5])[1, 0...1]"},
	'T': {`["x"]`, "[%S, %S]", `!foreach(%v, %L, "e" # %v)`, "!listconcat(%T, %T)", "!listremove(%T, [%S])"},
	'R': {"r1", "r2", "Base<%I>", "Base<%I, s = %S>", "Sub<%I, %W>", "!if(%B, %R, %R)", `!cast<Base>("r" # !if(%B, 1, 2))`},
	'Q': {"[r1, r2]", "[%R]", "!foreach(%v, %L, Base<%v>)", "!listconcat(%Q, %Q)", "!filter(%v, %Q, !isa<Sub>(%v))"},
	'D': {"(op)", "(op %I:$a, %R, $c)", "(op:$n %D, %S)", "!con(%D, %D)", "!dag(op, %Q, ?)", `!dag(op, [%I], [%S])`, "!setdagop(%D, op)",
		`!setdagarg(!con((op 0), %D), 0, %W)`, `!setdagname(!con(%D, (op 0)), 0, %S)`, "!if(%B, %D, %D)", "!foreach(%v, (op r1:$x, (op r2)), !subst(r1, %R, %v))"},
}

var typeNames = map[byte]string{
	'I': "int", 'B': "bit", 'W': "bits<4>", 'S': "string", 'L': "list<int>", 'T': "list<string>", 'R': "Base", 'Q': "list<Base>", 'D': "dag",
}

const typeKeys = "IBWSLTRQD"

var hole = regexp.MustCompile(`%[A-Zv]`)

// A generator writes a random description.
type generator struct {
	*rand.Rand
	names map[byte][]string // in scope, by type
	count int
}

func pick[T any](g *generator, list []T) T { return list[g.IntN(len(list))] }

func (g *generator) value(key byte, depth int) string {
	if names := g.names[key]; len(names) > 0 && (depth <= 0 || g.IntN(4) == 0) {
		return pick(g, names)
	}
	form := pick(g, forms[key])
	for depth <= 0 && strings.Contains(form, "%") {
		form = pick(g, forms[key])
	}
	g.count++
	variable := fmt.Sprint("v", g.count)
	return hole.ReplaceAllStringFunc(form, func(h string) string {
		if h == "%v" {
			return variable
		}
		return g.value(h[1], depth-1)
	})
}

// declare returns a declaration, and brings its name into scope.
func (g *generator) declare(key byte, withValue bool) string {
	g.count++
	name := fmt.Sprint("x", g.count)
	text := typeNames[key] + " " + name
	if withValue {
		text += " = " + g.value(key, 3)
	}
	g.names[key] = append(g.names[key], name)
	return text
}

// template starts a new scope, and returns the template arguments of a class or multiclass.
func (g *generator) template(keys string) string {
	g.names = map[byte][]string{}
	var params []string
	for _, key := range []byte(keys) {
		params = append(params, g.declare(key, false))
	}
	return "<" + strings.Join(append(params, g.declare(pick(g, []byte("ISLRD")), true)), ", ") + ">"
}

func (g *generator) args(keys string) string {
	var args []string
	for _, key := range []byte(keys) {
		args = append(args, g.value(key, 2))
	}
	return "<" + strings.Join(args, ", ") + ">"
}

func (g *generator) body() string {
	text := " {\n"
	for range 3 {
		text += "  " + g.declare(pick(g, []byte(typeKeys)), true) + ";\n"
	}
	return text + "}\n"
}

func randomProgram(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	keys := string([]byte{'I', pick(g, []byte(typeKeys)), pick(g, []byte(typeKeys))})
	text := `def op;
class Base<int i, string s = "d" # i> { int n = i; string t = s; bits<4> w = !and(i, 15); }
class Sub<int i, bits<4> b> : Base<i> { let w = b; }
def r1 : Base<1>;
def r2 : Sub<2, 3>;
`
	text += "class A" + g.template(keys) + g.body()
	text += "class B" + g.template(keys) + " : A" + g.args(keys) + g.body()
	text += "multiclass M" + g.template(keys) + " {\n def a : B" + g.args(keys) + ";\n foreach i = " + g.value('L', 1)
	g.names['I'] = append(g.names['I'], "i")
	text += " in\n if " + g.value('B', 1) + " then def : A" + g.args(keys) + ";\n}\n"
	text += "multiclass N" + g.template(keys) + " : M" + g.args(keys) + " {\n defm b : M" + g.args(keys) + ";\n}\n"
	g.names = map[byte][]string{}
	text += "defm m : N" + g.args(keys) + ";\n"
	g.names['I'] = []string{"j"}
	text += "foreach j = 1...2 in defm n#j : M" + g.args(keys) + ";\n"
	return strings.ReplaceAll(text, ".s", ".t")
}

// TestRandomPrograms compares what is easiest to get subtly wrong: how far
// classes are evaluated, and the order in which anonymous records are made.
func TestRandomPrograms(t *testing.T) {
	llvm, accepted := testenv.Tool(t, tblgen), 0
	for seed := range uint64(*programs) {
		text := randomProgram(seed)
		cmd := exec.CommandContext(t.Context(), llvm)
		cmd.Stdin = strings.NewReader(text)
		want, refusal := cmd.Output()
		records, err := tdfront.Load(t.Context(), source(text))
		if refusal != nil {
			continue // LLVM gives up on some values that tdfront can evaluate
		}
		if accepted++; err == nil {
			err = records.WriteRecords(&comparer{want})
		}
		if err != nil {
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		}
	}
	if t.Logf("LLVM accepts %d of %d programs", accepted, *programs); accepted < *programs/4 {
		t.Error("too few programs were compared")
	}
}
