package extract_test

import (
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/plain/extract"
	"github.com/tdgo/tdgo/internal/test/patterntest"
)

// The generated tests try an expand hook on more features, and probe it after a failure, only if they know of it.
func TestExpandHookMayBeMixedIn(t *testing.T) {
	records := patterntest.Records(t, patterntest.Base+`
include "tdgo/Backend.td"
def OWN : I<(outs W:$d), (ins W:$a)>, ExpandedBy<"expandOwn">;
def : MixInto<["OP1"]>, ExpandedBy<"expandMixed">;
`)
	target := patterntest.Model(t, records)
	table, _ := extract.Table(extract.Backend{
		Records: records, Tree: tree.Build(target, func(string) bool { return true }), Field: func(*model.Feature) string { return "" },
	})
	for name, want := range map[string]bool{"OWN": true, "OP1": true, "OP2": false} {
		if got := table.Instructions[target.Instruction(name).Index].IsExpanded; got != want {
			t.Errorf("IsExpanded of %s is %t", name, got)
		}
	}
}
