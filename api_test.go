package tdgo_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/apilist"
)

const (
	apiListing = "testdata/api.txt"
	apiHeading = "# Every promise of the public packages. To add to it: go test . -run TestAPI -update\n"
)

var (
	update      = flag.Bool("update", false, "add the new exported names to "+apiListing)
	allowBreaks = flag.Bool("allow-breaks", false, "let -update remove and change lines too")
)

func TestAPI(t *testing.T) {
	public, err := apilist.Load(t.Context(), ".")
	if err != nil {
		t.Fatal(err)
	}
	var now []string
	for _, p := range public {
		for _, line := range p.Lines {
			now = append(now, p.Path+": "+line+"\n")
		}
		for _, fault := range p.Faults {
			t.Errorf("%s: %s", p.Path, fault)
		}
	}
	text, err := os.ReadFile(apiListing)
	if err != nil {
		t.Fatal(err)
	}
	listed := slices.Collect(strings.Lines(strings.TrimPrefix(string(text), apiHeading)))

	broken, added := apilist.Compare(listed, now)
	switch {
	case len(broken) > 0 && (!*update || !*allowBreaks):
		t.Errorf("this breaks compatibility: %s promises these, which are gone or changed:\n%s", apiListing, strings.Join(broken, ""))
		if len(added) > 0 {
			t.Errorf("these are new:\n%s", strings.Join(added, ""))
		}
	case *update:
		if err := os.WriteFile(apiListing, []byte(apiHeading+strings.Join(now, "")), 0o666); err != nil {
			t.Fatal(err)
		}
	case len(added) > 0:
		t.Errorf("%s lacks these; to promise them for good, run go test . -run TestAPI -update\n%s", apiListing, strings.Join(added, ""))
	}
}
