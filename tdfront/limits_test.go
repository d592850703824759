package tdfront_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tdgo/tdgo/tdfront"
)

// lines returns format, filled in with i and i-1, for each i from 1 to n.
func lines(n int, format string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

// A runaway is an input that must end at a limit, which its error names.
type runaway struct {
	name, text, limit string
}

func runaways() []runaway {
	repeat := strings.Repeat
	const thousand = "defvar l = !range(1000);\n"
	const million = "defvar l = !range(1000000);\n"
	return []runaway{
		{"include cycle", `include "t.td"`, "limit of 100: t.td includes itself"},
		{"parentheses", "def o; defvar d = " + repeat("(o ", 100_000) + repeat(")", 100_000) + ";", "limit of 1000"},
		{"brackets", "defvar d = " + repeat("[", 100_000), "limit of 1000"},
		{"types", "deftype t = " + repeat("list<", 100_000), "limit of 1000"},
		{"statements", repeat("if 1 then ", 100_000) + "def a;", "limit of 1000"},
		{"blocks", repeat("let a = 1 in {", 100_000), "limit of 1000"},
		{"pastes", "def a" + repeat("#a", 100_000) + ";", "limit of 1000"},
		{"suffixes", "defvar a = 1" + repeat("{0}", 100_000) + ";", "limit of 1000"},
		{"long statement", "defvar l = [" + repeat("?,", 4_000_001) + "];", "limit of 8000000 tokens"},
		{"class recursion", "class C<int n> { int v = C<!add(n, 1)>.v; } def a : C<0>;", "limit of"},
		{"same instance", "class C<int n> { int v = C<n>.v; } def a : C<0>;", "limit of 10000"},
		{"undecided recursion", "class C<int n> { bit b = 1; int v = !if(b, C<!add(n, 1)>.v, 0); } def a : C<0>;", "limit of"},
		{"deep recursion in a deep value", "class C<int n> { int v = " + repeat("!not(", 900) + "C<!add(n, 1)>.v" + repeat(")", 900) + "; } def a : C<0>;", "limit of"},
		{"range", "defvar l = !range(1000000000);", "limit of 1000000"},
		{"widest range", "defvar l = !range(-9223372036854775808, 9223372036854775807);", "limit of 1000000"},
		{"splat", "defvar l = !listsplat(0, 1000000000);", "limit of 1000000"},
		{"slice", "defvar l = [1][0...1000000000];", "limit of 1000000"},
		{"bits", "def a { bits<1000000000> b; }", "limit of 65536"},
		{"bit range", "def a { bits<8> b; let b{0...999999} = 0; }", "limit of 65536"},
		{"foreach", "foreach i = 1...100000000 in def a#i;", "limit of 1000000"},
		{"nested foreach", thousand + "foreach i = l in foreach j = l in foreach k = l in def a#i#_#j#_#k;", "limit of"},
		{"empty foreach", thousand + "foreach i = l in foreach j = l in foreach k = l in foreach m = l in {}", "steps"},
		{"asserts", thousand + `foreach i = l in foreach j = l in foreach k = l in assert !ge(!add(i, j, k), 0), "";`, "steps"},
		{"failing defs", thousand + "foreach i = l in foreach j = l in foreach k = l in def a;", "limit of"},
		{"dumps", thousand + `foreach i = l in foreach j = l in foreach k = l in dump "x";`, "memory"},
		{"wide defs", "class C {" + lines(2000, "int f%d = %d;") + "}" + million + "foreach i = l in def : C;", "limit of"},
		{"nested !foreach", thousand + "defvar x = !foreach(i, l, !foreach(j, l, !foreach(k, l, !add(i, j, k))));", "limit of"},
		{"nested !foldl", thousand + "defvar x = !foldl(0, l, a, i, !foldl(a, l, b, j, !foldl(b, l, c, k, !add(c, k))));", "limit of"},
		{"!listremove", million + "defvar x = !listremove(l, l);", "steps"},
		{"growing list", million + "defvar x = !foldl([0], l, a, i, !listconcat(a, [i]));", "limit of"},
		{"growing string", million + `defvar x = !foldl("", l, a, i, a # i);`, "limit of"},
		{"doubling string", `defvar s0 = "x";` + lines(60, "defvar s%d = !strconcat(s%d, s%[2]d);"), "limit of"},
		{"doubling !subst", `defvar s0 = "xx";` + lines(60, `defvar s%d = !subst("x", s%d, s%[2]d);`), "limit of"},
		{"doubling list", "defvar s0 = [0];" + lines(60, "defvar s%d = s%d # s%[2]d;"), "limit of 1000000"},
		{"doubling bits", "defvar s0 = {0};" + lines(60, "defvar s%d = {s%d, s%[2]d};"), "limit of 65536"},
		{"doubling dag", "def o; defvar s0 = (o);" + lines(60, "defvar s%d = (o s%d, s%[2]d);"), "limit of 128 MB"},
		{"doubling expression", "class C<int s0> {" + lines(60, "defvar s%d = !add(s%d, s%[2]d);") + "}", "limit of 128 MB"},
		{"deepening dag", "def o;" + million + "defvar x = !foldl((o), l, a, i, (o a));", "limit of 50000"},
		{"doubling multiclass", "multiclass M0 { def a; }" + lines(60, "multiclass M%d { defm a : M%d; defm b : M%[2]d; }"), "limit of"},
		{"doubling ancestors", "class C0;" + lines(60, "class A%d : C%d; class B%[1]d : C%[2]d; class C%[1]d : A%[1]d, B%[1]d;"), "limit of"},
		{"forking recursion", "class C<int n, int id> { int v = !if(n, !add(C<!sub(n, 1), !mul(id, 2)>.v, C<!sub(n, 1), !add(!mul(id, 2), 1)>.v), 1); } def a : C<60, 1>;", "limit of"},
		{"repeated large value", million + "class C { list<list<int>> v = !listsplat(l, 50); } foreach i = l in def : C;", "limit of 4 GB"},
		{"repeated long name", `defvar s0 = "x";` + lines(20, "defvar s%d = !strconcat(s%d, s%[2]d);") + "class C; def !cast<string>(s20) : C; def a { list<C> l = !listsplat(!cast<C>(s20), 1000000); }", "limit of"},
		{"regular expression", `defvar s0 = "a";` + lines(20, "defvar s%d = !strconcat(s%d, s%[2]d);") + `defvar m = !match(s20, "(a?){1000}b");`, "steps"},
	}
}

func TestRunaways(t *testing.T) {
	for _, r := range runaways() {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			_, err := tdfront.LoadSparingly(t.Context(), source(r.text))
			all := asDiagnostics(t, err)
			last := all[len(all)-1]
			if last.Severity != tdfront.Error || !last.Pos.IsValid() || !strings.Contains(last.Message, r.limit) {
				t.Errorf("got %.300v, want a located error that holds %q", last, r.limit)
			}
		})
	}
}

func TestWhatIsWithinTheLimits(t *testing.T) {
	records := load(t, source(`
		class Sum<int n> { int v = !if(n, !add(n, Sum<!sub(n, 1)>.v), 0); }
		def o;
		def A {
		  int sum = Sum<9999>.v;
		  int size = !size(!range(1000000));
		  bits<65536> wide;
		  dag deep = `+strings.Repeat("(o ", 990)+strings.Repeat(")", 990)+`;
		}`))
	var rd tdfront.Reader
	a := records.Def("A")
	if sum, size, width := rd.Int(a, "sum"), rd.Int(a, "size"), rd.Bits(a, "wide").Len(); sum != 49995000 || size != 1000000 || width != 65536 {
		t.Errorf("got %d, %d and %d", sum, size, width)
	}
}

func TestIncludeDepth(t *testing.T) {
	chain := func(depth int) tdfront.Options {
		f := files{"t.td": `include "1"`, fmt.Sprint(depth): "def Last;"}
		for i := 1; i < depth; i++ {
			f[fmt.Sprint(i)] = fmt.Sprintf(`include "%d"`, i+1)
		}
		return f.options()
	}
	if load(t, chain(100)).Def("Last") == nil {
		t.Error("the hundredth include was not read")
	}
	wantOne(t, mistakes(t, chain(101)), "100:1:9: error: includes are nested deeper than the limit of 100")
}

func TestIncludesThatDouble(t *testing.T) {
	f := files{"t.td": `include "1"`, "60": ""}
	for i := 1; i < 60; i++ {
		f[fmt.Sprint(i)] = fmt.Sprintf(`include "%d" include "%[1]d"`, i+1)
	}
	wantOne(t, mistakes(t, f.options()), "limit of 256 MB for all files")
}

// hugeFS claims that each file but t.td is huge.
type hugeFS struct{ fstest.MapFS }

type hugeFile struct{ fs.File }

type hugeInfo struct{ fs.FileInfo }

func (h hugeFS) Open(name string) (fs.File, error) {
	file, err := h.MapFS.Open(name)
	if name == "t.td" || err != nil {
		return file, err
	}
	return hugeFile{file}, nil
}

func (h hugeFile) Stat() (fs.FileInfo, error) {
	info, err := h.File.Stat()
	return hugeInfo{info}, err
}

func (hugeInfo) Size() int64 { return 64<<20 + 1 }

func TestFileSize(t *testing.T) {
	options := source("")
	options.FS = hugeFS{files{"t.td": `include "big.td"`, "big.td": ""}.fs()}
	wantOne(t, mistakes(t, options), `t.td:1:9: error: cannot read "big.td": it is larger than the limit of 64 MB`)
	options.Roots[0].Text = make([]byte, 64<<20+1)
	wantOne(t, mistakes(t, options), "limit of 64 MB")
}

func TestErrorCount(t *testing.T) {
	got := mistakes(t, source(lines(500, "def a%d : Missing%d;")))
	if len(got) != 101 || !strings.Contains(got[100].Message, "limit of 100 errors") {
		t.Errorf("got %d diagnostics, ending in %v", len(got), got[len(got)-1])
	}
}

// cancelingFS ends a context when the load has begun.
type cancelingFS struct {
	fs.FS
	cancel context.CancelFunc
}

func (c cancelingFS) Open(name string) (fs.File, error) {
	c.cancel()
	return c.FS.Open(name)
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := source("defvar l = !range(1000); foreach i = l in foreach j = l in foreach k = l in {}")
	options.FS = cancelingFS{options.FS, cancel}
	for _, when := range []string{"during", "before"} {
		if _, err := tdfront.Load(ctx, options); !errors.Is(err, context.Canceled) {
			t.Errorf("canceled %s the load: got %v", when, err)
		}
	}
}
