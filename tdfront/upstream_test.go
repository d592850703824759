package tdfront_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/tdfront"
)

const tblgen = "llvm-tblgen-22"

var allJSON = flag.Bool("all-json", false, "compare the JSON of large upstream tests too, for each of which LLVM needs seconds and a gigabyte")

func writeFile(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.td")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func onDisk(path string, includeDirs ...string) tdfront.Options {
	return tdfront.Options{Roots: []tdfront.Root{{Name: path}}, IncludeDirs: includeDirs}
}

func inTree(tree, root string) tdfront.Options {
	path := filepath.Join(tree, root)
	return onDisk(path, filepath.Join(tree, "llvm/include"), filepath.Dir(path), filepath.Join(tree, "llvm/lib/Target"))
}

func upstream(t testing.TB, target string) tdfront.Options {
	t.Helper()
	roots := testenv.Roots()
	i := slices.IndexFunc(roots, func(r testenv.Root) bool { return r.Target == target })
	return inTree(testenv.LLVMSource(t), roots[i].Path)
}

// flagsOf returns the command line that means what options do.
func flagsOf(options tdfront.Options) []string {
	flags := []string{options.Roots[0].Name}
	for _, dir := range options.IncludeDirs {
		flags = append(flags, "-I", dir)
	}
	for _, name := range options.Defines {
		flags = append(flags, "-D"+name)
	}
	return flags
}

func askLLVM(t *testing.T, options tdfront.Options, action ...string) []byte {
	t.Helper()
	return testenv.Run(t, tblgen, append(flagsOf(options), action...)...)
}

// A comparer takes what is written to it off the front of want.
type comparer struct{ want []byte }

func (c *comparer) Write(got []byte) (int, error) {
	if !bytes.HasPrefix(c.want, got) {
		i := 0
		for i < len(c.want) && got[i] == c.want[i] {
			i++
		}
		i = max(bytes.LastIndexByte(got[:i], '\n'), i-200, 0)
		return 0, fmt.Errorf("got:%.400s\nwant:%.400s", got[i:], c.want[i:])
	}
	c.want = c.want[len(got):]
	return len(got), nil
}

func wantOutput(t *testing.T, write func(io.Writer) error, want []byte) {
	t.Helper()
	c := comparer{want}
	if err := write(&c); err != nil {
		t.Error(err)
	} else if len(c.want) > 0 {
		t.Errorf("the output lacks: %.400s", c.want)
	}
}

// wantSameJSON compares the values of the two outputs, where their bytes differ.
func wantSameJSON(t *testing.T, records *tdfront.Records, want []byte) {
	t.Helper()
	got := written(t, records.WriteJSON)
	if got == string(want) {
		return
	}
	decode := func(r io.Reader) (v any) {
		decoder := json.NewDecoder(r)
		decoder.UseNumber()
		if err := decoder.Decode(&v); err != nil {
			t.Fatal(err)
		}
		return v
	}
	if diff := cmp.Diff(decode(bytes.NewReader(want)), decode(strings.NewReader(got))); diff != "" {
		t.Errorf("JSON (-llvm +ours):\n%.2000s", diff)
	}
}

// detailsOf returns LLVM's detailed records without its count of allocations.
func detailsOf(t *testing.T, options tdfront.Options) []byte {
	t.Helper()
	details, _, _ := bytes.Cut(askLLVM(t, options, "-print-detailed-records"), []byte("\n-------------------- Memory Allocation Stats"))
	return details
}

func TestUpstreamRoots(t *testing.T) {
	for _, root := range testenv.Roots() {
		t.Run(root.Target, func(t *testing.T) {
			options := upstream(t, root.Target)
			records := load(t, options)
			if got := len(records.Defs()); got != root.Defs {
				t.Errorf("got %d defs, want %d", got, root.Defs)
			}
			wantOutput(t, records.WriteRecords, askLLVM(t, options))
			switch root.Target {
			case "BPF":
				wantSameJSON(t, records, askLLVM(t, options, "-dump-json"))
			case "RISCV", "X86":
				wantOutput(t, records.WriteDetailedRecords, detailsOf(t, options))
				enums := func(w io.Writer) error { return records.WriteEnums(w, "Instruction") }
				wantOutput(t, enums, askLLVM(t, options, "-print-enums", "-class=Instruction"))
			}
		})
	}
}

func TestUpstreamSets(t *testing.T) {
	options := upstream(t, "RISCV")
	options.Roots[0].Name = writeFile(t, `include "RISCV.td"
		class Set<dag d> { dag Elements = d; }
		foreach rc = !instances<RegisterClass>() in def S_#rc : Set<rc.MemberList>;`)
	wantOutput(t, load(t, options).WriteSets, askLLVM(t, options, "-print-sets"))
}

// TestUpstreamSuite runs LLVM's own tests of the language.
func TestUpstreamSuite(t *testing.T) {
	tree, llvm := testenv.LLVMSource(t), testenv.Tool(t, tblgen)
	dir := filepath.Join(tree, "llvm/test/TableGen")
	paths, _ := filepath.Glob(filepath.Join(dir, "*.td"))
	if len(paths) == 0 {
		t.Fatalf("%s holds no tests", dir)
	}
	errorLine := regexp.MustCompile(`(?m)^(.+:\d+):\d+: error: `)
	for _, path := range paths {
		for _, defines := range definesOfRuns(t, path) {
			t.Run(filepath.Base(path)+" "+defines, func(t *testing.T) {
				t.Parallel()
				options := onDisk(path, filepath.Join(tree, "llvm/include"), dir, filepath.Join(dir, "Common"))
				options.Defines = strings.Fields(defines)
				var stderr strings.Builder
				cmd := exec.CommandContext(t.Context(), llvm, flagsOf(options)...)
				cmd.Stderr = &stderr
				if want, err := cmd.Output(); err == nil {
					records := load(t, options)
					wantOutput(t, records.WriteRecords, want)
					if *allJSON || len(records.Defs()) < 10_000 {
						wantSameJSON(t, records, askLLVM(t, options, "-dump-json"))
					}
					return
				}
				got, named := mistakes(t, options), errorLine.FindAllStringSubmatch(stderr.String(), -1)
				lines := linesOf(got)
				if len(lines) == 0 || named != nil && !slices.ContainsFunc(named, func(m []string) bool { return lines[m[1]] }) {
					t.Errorf("got:\n%v\nLLVM says:\n%s", got, &stderr)
				}
			})
		}
	}
}

// definesOfRuns returns no macros, and then those that each RUN line defines.
func definesOfRuns(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	runs, flag := []string{""}, regexp.MustCompile(`\s-D\s*(\w+)`)
	for _, command := range regexp.MustCompile(`RUN:[^|\n]*`).FindAllString(string(text), -1) {
		var names []string
		for _, match := range flag.FindAllStringSubmatch(command, -1) {
			names = append(names, match[1])
		}
		if run := strings.Join(names, " "); !slices.Contains(runs, run) {
			runs = append(runs, run)
		}
	}
	return runs
}

// linesOf returns each file:line that an error or its notes name.
func linesOf(diagnostics tdfront.Diagnostics) map[string]bool {
	lines := map[string]bool{}
	for _, d := range diagnostics {
		for _, part := range append(d.Notes, d) {
			if d.Severity == tdfront.Error && part.Pos.IsValid() {
				lines[fmt.Sprintf("%s:%d", part.Pos.File().Name(), part.Pos.Line())] = true
			}
		}
	}
	return lines
}

func TestLLVM16Roots(t *testing.T) {
	for _, root := range testenv.Roots() {
		t.Run(root.Target, func(t *testing.T) {
			if len(load(t, inTree(testenv.LLVM16Source(t), root.Path)).DerivedFrom("Instruction")) == 0 {
				t.Error("there are no instructions")
			}
		})
	}
}

func TestLLVM16RISCV(t *testing.T) {
	records := load(t, inTree(testenv.LLVM16Source(t), "llvm/lib/Target/RISCV/RISCV.td"))
	if got := fmt.Sprint(records.Def("FADD_S").Value("Predicates")); got != "[HasStdExtF]" {
		t.Errorf("FADD_S has the predicates %s", got)
	}
	var rd tdfront.Reader
	if !slices.ContainsFunc(records.DerivedFrom("Pattern"), func(r *tdfront.Record) bool {
		return rd.Dag(r, "PatternToMatch").String() == "(any_fadd FPR32:$rs1, FPR32:$rs2)" &&
			rd.List(r, "ResultInstrs").String() == "[(FADD_S ?:$rs1, ?:$rs2, { 1, 1, 1 })]"
	}) {
		t.Error("no pattern selects FADD_S")
	}
	latencies := map[string]int64{}
	for _, r := range records.DerivedFrom("WriteRes") {
		if rd.Def(r, "WriteType") == records.Def("WriteFAdd32") {
			latencies[rd.Def(r, "SchedModel").Name()] = rd.Int(r, "Latency")
		}
	}
	if latencies["RocketModel"] != 4 || latencies["SiFive7Model"] != 5 || rd.Err() != nil {
		t.Errorf("WriteFAdd32 has the latencies %v (%v)", latencies, rd.Err())
	}
}
