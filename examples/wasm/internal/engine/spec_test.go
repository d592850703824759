package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tdgo/tdgo/examples/wasm/internal/wasmtest"
	"github.com/tdgo/tdgo/internal/test/testenv"
)

// TestSpec runs the official test suite of WebAssembly 2.0, but for SIMD.
func TestSpec(t *testing.T) {
	dir := testenv.WasmSpec(t)
	testenv.Tool(t, "wast2json")
	newStore(t)
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	spectest := wasmtest.Script(t, "testdata/spectest.wast")
	passed, filtered := map[string]int{}, false
	for _, e := range entries {
		name, ok := strings.CutSuffix(e.Name(), ".wast")
		if !ok || strings.HasPrefix(name, "simd_") {
			continue
		}
		ran := false
		t.Run(name, func(t *testing.T) {
			ran = true
			r := newRunner(t)
			r.run(spectest)
			for command, n := range r.run(wasmtest.Convert(t, filepath.Join(dir, e.Name()))) {
				passed[command] += n
			}
			passed["files"]++
		})
		filtered = filtered || !ran
	}
	t.Log("passed:", passed)
	want := map[string]int{
		"files": 90, "module": 1125, "register": 18, "action": 155,
		"assert_return": 21361, "assert_trap": 2354, "assert_exhaustion": 15,
		"assert_invalid": 1475, "assert_malformed": 736, "assert_unlinkable": 83, "assert_uninstantiable": 34,
	}
	if diff := cmp.Diff(want, passed); diff != "" && !filtered {
		t.Errorf("commands that passed (-want +got):\n%s", diff)
	}
}

// TestScripts runs our own scripts, which need no tool.
func TestScripts(t *testing.T) {
	for _, name := range []string{"bounds", "control", "linking", "numeric", "refused"} {
		t.Run(name, func(t *testing.T) {
			if passed := newRunner(t).run(wasmtest.Script(t, "testdata/"+name+".wast")); len(passed) == 0 {
				t.Error("no command passed")
			}
		})
	}
}
