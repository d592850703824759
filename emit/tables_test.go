package emit_test

import (
	"testing"

	"github.com/tdgo/tdgo/gen"
)

// The tests of runtime/impl run this target, so they test what is emitted only while it is up to date.
func TestTablesOfTinyAreUpToDate(t *testing.T) {
	const dir = "../runtime/impl/internal/tiny"
	if report, err := gen.Run(t.Context(), gen.Options{Target: dir + "/tiny.td", Output: dir, Check: true}); err != nil {
		t.Errorf("%v\n%v\nrun go generate at the root of the module", err, report.Diagnostics)
	}
}
