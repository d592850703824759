package meaning_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/internal/patterns/meanings"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/tdfront"
)

// read returns the meanings of a bundled target, with pairs of old and new text replaced in some of its files.
func read(t testing.TB, root string, edits map[string][]string) string {
	t.Helper()
	files := fstest.MapFS{}
	err := fs.WalkDir(targets.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(targets.FS(), name)
		for pair := range slices.Chunk(edits[name], 2) {
			if !strings.Contains(string(data), pair[0]) {
				t.Fatalf("%s lacks %q", name, pair[0])
			}
			data = []byte(strings.Replace(string(data), pair[0], pair[1], 1))
		}
		files[name] = &fstest.MapFile{Data: data}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	records, err := tdfront.Load(t.Context(), tdfront.Options{Roots: []tdfront.Root{{Name: root}}, FS: files, Fallback: targets.FS()})
	if err != nil {
		t.Fatal(err)
	}
	target := patterntest.Model(t, records)
	text, diagnostics := meanings.Load(records, tree.Build(target, func(string) bool { return true }))
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	return text
}

func load(t testing.TB, text string, target isel.Target) *meaning.Table {
	t.Helper()
	table, err := meaning.Load(text, target.Description())
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func newRISCV(t testing.TB, features string) *riscv.Selector {
	t.Helper()
	subtarget, err := riscv.ParseSubtarget(features)
	if err != nil {
		t.Fatal(err)
	}
	return &riscv.Selector{Subtarget: subtarget}
}

var riscvTable *meaning.Table

// riscvMeanings returns RISC-V's meanings, with some edits if any are given.
func riscvMeanings(t testing.TB, edits ...string) *meaning.Table {
	t.Helper()
	fresh := func() *meaning.Table {
		return load(t, read(t, "riscv/RISCV.td", map[string][]string{"riscv/RVMeanings.td": edits}), new(riscv.Selector))
	}
	if len(edits) > 0 {
		return fresh()
	}
	if riscvTable == nil {
		riscvTable = fresh()
	}
	return riscvTable
}

// check takes a DAG through the stages, and returns the first result that is not agreement.
func check(t testing.TB, o *meaning.Oracle, target isel.Target, dag *runtime.DAG, seed uint64, trials int) meaning.Result {
	t.Helper()
	c := o.Begin(dag, seed, trials)
	if err := target.Legalize(dag); err != nil {
		t.Fatal(err)
	}
	if r := c.After("legalizing", dag); r.Mismatch != nil || r.Unchecked != "" {
		return r
	}
	if err := target.Select(dag); err != nil {
		t.Fatal(err)
	}
	return c.After("selection", dag)
}
