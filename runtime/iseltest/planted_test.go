package iseltest_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

var planted = flag.Bool("planted", false, "plant faults in the generator, and build a back end with each")

func goCommand(t *testing.T, dir string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// outsideModule builds tdgo, and runs it by go generate in a new module.
func outsideModule(t *testing.T, target string, buildFlags ...string) (dir string) {
	t.Helper()
	bin, dir := t.TempDir(), testenv.Module(t, "example.com/user")
	testenv.RunIn(t, testenv.Checkout(t), "go", append(append([]string{"build", "-o", bin}, buildFlags...), "./gen/tdgo")...)
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	write(t, filepath.Join(dir, "user.go"), "package user\n\n//go:generate tdgo -target "+target+"\n")
	testenv.RunIn(t, dir, "go", "generate")
	return dir
}

func TestOutsideModules(t *testing.T) {
	if !*planted {
		t.Skip("builds each bundled target again; use -planted")
	}
	for _, target := range []string{"riscv", "x86"} {
		t.Run(target, func(t *testing.T) {
			dir := outsideModule(t, target)
			testenv.RunIn(t, dir, "go", "test", "-run", "^$")
			start := time.Now()
			out := testenv.RunIn(t, dir, "go", "test", "-v")
			counts := regexp.MustCompile(`\d+ DAGs; (\d+) of (\d+) patterns fired.*`).FindStringSubmatch(out)
			if counts == nil || counts[1] != counts[2] {
				t.Fatalf("not every pattern fired:\n%s", out)
			}
			t.Logf("%s, in %.1f s", counts[0], time.Since(start).Seconds())
		})
	}
}

func TestPlantedFaultsAreFound(t *testing.T) {
	faults := []struct{ name, target, file, old, new string }{
		{"a row overtakes one that it overlaps", "riscv", "internal/patterns/tree/factor.go",
			" && !slices.ContainsFunc(overtaken, r.overlaps)", ""},
		{"the simplest pattern comes first", "riscv", "patterns/internal/rank/rank.go",
			"b.complexity, a.complexity", "a.complexity, b.complexity"},
		{"the type of an operand is not checked", "x86", "internal/patterns/tree/source.go",
			"case t == k.typ || ", "case t == k.typ || at != l.root || "},
		{"the type in memory is not checked", "riscv", "internal/patterns/tree/predicates.go",
			"if m.Type != nil {", "if m.Type != nil && m.IsAtomic {"},
		{"a load is folded across its chain", "x86", "emit/rule.go",
			`{jen.If(m.fold(r)).Block(`, `{jen.If(jen.Add(m.fold(r)).Op("|| true")).Block(`},
		{"a use count is not checked", "x86", "internal/patterns/tree/predicates.go",
			"l.requireTrue(Test{Kind: HasUses, Place: at, Arg: 1}, shape)", ""},
		{"two operands of a result change slots", "riscv", "internal/patterns/tree/result.go",
			"\treturn instr\n", "\tif o := instr.Operands; len(o) == 4 {\n o[1], o[2] = o[2], o[1]\n}\nreturn instr\n"},
		{"the outputs of a ComplexPattern change slots", "x86", "internal/patterns/tree/result.go",
			"l.output(source, input.Part)", "l.output(source, []int{2, 1, 0, 3}[input.Part])"},
		{"a repeated name need not be one value", "x86", "internal/patterns/tree/source.go",
			"l.requireTrue(Test{Kind: SameValue, Place: at, Other: l.placeOf[first]}, guard)", "_ = guard"},
		{"only the first feature is checked", "riscv", "internal/patterns/tree/source.go",
			"l.requireConditions(p.Predicates)", "l.requireConditions(p.Predicates[:min(1, len(p.Predicates))])"},
		{"an atomic ordering is off by one", "riscv", "internal/patterns/tree/predicates.go",
			"mask |= 1 << i", "mask |= 3 << i"},
		{"a number is compared without its sign", "riscv", "internal/patterns/tree/source.go",
			"return n.Int << shift >> shift", "return int64(uint64(n.Int<<shift) >> shift)"},
	}
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			path := filepath.Join(testenv.Checkout(t), fault.file)
			source, err := os.ReadFile(path)
			if err != nil || strings.Count(string(source), fault.old) != 1 {
				t.Fatalf("%s must hold %q once (%v)", fault.file, fault.old, err)
			}
			if !*planted {
				t.Skip("builds the generator and a back end; use -planted")
			}
			faulty, overlay := filepath.Join(t.TempDir(), "faulty.go"), filepath.Join(t.TempDir(), "overlay.json")
			write(t, faulty, strings.Replace(string(source), fault.old, fault.new, 1))
			replace, _ := json.Marshal(map[string]map[string]string{"Replace": {path: faulty}})
			write(t, overlay, string(replace))

			out, err := goCommand(t, outsideModule(t, fault.target, "-overlay", overlay), "test", "-vet=off", "-gcflags=-N -l", "-run", "TestSelectorPatterns")
			if err == nil || !strings.Contains(out, "saved as testdata/tdgo/") {
				t.Fatalf("the fault was not found:\n%s", out)
			}
			t.Log(out)
		})
	}
}
