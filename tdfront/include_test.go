package tdfront_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tdgo/tdgo/tdfront"
)

func filesRead(records *tdfront.Records) string {
	var names []string
	for _, file := range records.Files() {
		names = append(names, [...]string{"", "fallback:", "text:"}[file.Origin()]+file.Name())
	}
	return strings.Join(names, " ")
}

func TestSearchOrder(t *testing.T) {
	user := files{"src/t.td": `include "x.td"`, "x.td": "", "one/x.td": "", "two/x.td": "", "src/x.td": ""}
	for _, want := range []string{"x.td", "one/x.td", "two/x.td", "src/x.td", "fallback:x.td"} {
		got := filesRead(load(t, tdfront.Options{
			Roots: []tdfront.Root{{Name: "src/t.td"}}, FS: user.fs(), IncludeDirs: []string{"one", "two/"}, Fallback: files{"x.td": ""}.fs(),
		}))
		if got != "src/t.td "+want {
			t.Errorf("read %s, want %s", got, want)
		}
		delete(user, want)
	}
}

func TestRootsAndFallback(t *testing.T) {
	records := load(t, tdfront.Options{
		Roots:       []tdfront.Root{{Name: "toy/Toy.td"}, {Name: "<stdin>", Text: []byte("#ifdef SEEN\n#ifdef GIVEN\ndef More : Mine;\n#endif\n#endif")}},
		FS:          files{"Regs.td": "not the sibling", "inc/base/Base.td": "class Mine;"}.fs(),
		IncludeDirs: []string{"inc"},
		Defines:     []string{"GIVEN"},
		Fallback: files{
			"toy/Toy.td":   `include "base/Base.td" include "Regs.td" include "../shared/S.td" include "Regs.td"`,
			"toy/Regs.td":  "",
			"shared/S.td":  "#define SEEN",
			"base/Base.td": "class Bundled;",
		}.fs(),
	})
	const want = "fallback:toy/Toy.td inc/base/Base.td fallback:toy/Regs.td fallback:shared/S.td text:<stdin>"
	if got := filesRead(records); got != want || records.Def("More") == nil {
		t.Errorf("read %s, and made %v", got, records.Defs())
	}
	if got := records.Files()[1].IncludedAt().String(); got != "toy/Toy.td:1:9" {
		t.Errorf("included at %s", got)
	}
}

func TestOperatingSystemPaths(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "with space")
	if err := os.CopyFS(dir, files{"a/t.td": `include "../b/x.td" include "y.td"`, "b/x.td": "def X;", "c/y.td": "def Y;"}.fs()); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(dir, "b"))
	for _, root := range []string{"../a/t.td", filepath.Join(dir, "a/t.td")} {
		if got := fmt.Sprint(load(t, onDisk(root, "x.td", filepath.Join(dir, "c"))).Defs()); got != "[X Y]" {
			t.Errorf("%s: got %s", root, got)
		}
	}
}

func TestIncludeWithinAStatement(t *testing.T) {
	records := load(t, files{"t.td": `def A { include "x.td" int b = a; }`, "x.td": "int a = 1;"}.options())
	if got := records.Def("A").Value("b"); got != tdfront.Int(1) {
		t.Errorf("got %v", got)
	}
}

func TestMissingFiles(t *testing.T) {
	prelude := files{"llvm/Target/Target.td": `include "Parts.td"`, "llvm/Target/Parts.td": "let a = 1 in class Register { int a; } oops"}
	for text, want := range map[string]string{
		`include "llvm/Target/Targets.td" def X : Register;`: `t.td:1:9: error: cannot find "llvm/Target/Targets.td"; did you mean "llvm/Target/Target.td"?`,
		`include "llvm/target/Target.td"`:                    `did you mean "llvm/Target/Target.td"?`,
		`include "llvm\\Target\\Target.td"`:                  `did you mean "llvm/Target/Target.td"?`,
		`include "Target.td"`:                                `did you mean "llvm/Target/Target.td"?`,
		`include "Regs"`:                                     `cannot find "Regs"`,
		`include "Reg.td"`:                                   `did you mean "Regs.td"?`,
		`include "llvm"`:                                     `cannot read "llvm": it is a folder`,
		`def X : Register; def Y : Instruction;`:             `t.td:1:9: error: unknown class Register; it needs include "llvm/Target/Target.td" before this`,
		`def X : Elsewhere;`:                                 "t.td:1:9: error: unknown class Elsewhere",
	} {
		options := files{"t.td": text, "Regs.td": ""}.options()
		options.Fallback, options.SuggestIncludes = prelude.fs(), []string{"absent.td", "llvm/Target/Target.td"}
		wantOne(t, mistakes(t, options), want)
	}
	wantOne(t, mistakes(t, files{"T.td": ""}.options()), `error: cannot find "t.td"; did you mean "T.td"?`)
	options := source("")
	options.Defines = []string{"A=1"}
	wantOne(t, mistakes(t, options), `<command line>:1:3: error: "A=1" is not a valid macro name`)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "// comment\n#ifndef G\n#define G\ndef A {\n  code c = [{ one\n two }];\n  string s = \"é\";\n}\n#endif\n"
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	details := func(text string) string {
		return written(t, load(t, files{"t.td": `include "my file.td"`, "my file.td": text}.options()).WriteDetailedRecords)
	}
	for name, text := range map[string]string{
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":  "\uFEFF" + clean,
		"UTF-16LE":         utf16(unicode.LittleEndian, crlf),
		"UTF-16BE":         utf16(unicode.BigEndian, clean),
		"no final newline": strings.TrimSpace(clean),
		"Latin-1 comment":  strings.Replace(clean, "comment", "caf\xe9 \xff", 1),
	} {
		if got, want := details(text), details(clean); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestPastedCharacters(t *testing.T) {
	for text, want := range map[string]string{
		"def\u00A0A;":                   "1:4: error: unexpected character U+00A0 NO-BREAK SPACE; write a plain space",
		"def A;\u200B def B;":           "1:7: error: unexpected character U+200B ZERO WIDTH SPACE",
		"def A { string s = “a b”; }":   `1:20: error: unexpected character U+201C LEFT DOUBLE QUOTATION MARK; write a plain "`,
		"def A { string s = \"a”; }":    "1:22: error: unexpected character U+201D RIGHT DOUBLE QUOTATION MARK",
		"def A { int n = –1; }":         "1:17: error: unexpected character U+2013 EN DASH",
		"def Größe;":                    "1:7: error: unexpected character U+00F6 LATIN SMALL LETTER O WITH DIAERESIS",
		"def\xA0A;":                     "1:4: error: unexpected byte 0xA0, which in Latin-1 is NO-BREAK SPACE",
		"include “x.td”":                "1:9: error: unexpected character U+201C",
		"include\u00A0\"none.td\"":      "1:8: error: unexpected character U+00A0",
		"#ifdef\u00A0A\ndef X;\n#endif": "1:7: error: unexpected character U+00A0",
		"#define A\u00A0\n":             "1:10: error: unexpected character U+00A0",
	} {
		wantOne(t, mistakes(t, files{"t.td": text, "none.td": ""}.options()), want)
	}
}

func TestFileReadTwice(t *testing.T) {
	for definition, note := range map[string]string{
		"def A; def B;":                     "inner.td:1:5: note: def A is already defined",
		"class C { int n; } def A : C;":     "inner.td:1:7: note: class C is already defined",
		"defvar v = 1; def A;":              "inner.td:1:8: note: v is already defined",
		"multiclass M { def a; } defm A:M;": "inner.td:1:12: note: multiclass M is already defined",
	} {
		got := mistakes(t, files{"t.td": "include \"x.td\"\ninclude \"x.td\"", "x.td": `include "inner.td"`, "inner.td": definition}.options())
		wantText(t, got, "t.td:2:9: error: x.td is read twice\n"+note+"\nt.td:1:9: note: it was first included here")
	}
}
