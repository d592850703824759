package docstest

import (
	"errors"
	"strings"
	"testing"
)

// testMistakesAreFound shows that each check can fail. A tilde stands for a backtick.
func testMistakesAreFound(t *testing.T, m *manual) {
	t.Helper()
	for _, test := range []struct{ page, want string }{
		{"[a](gone.md)", "there is no docs/gone.md"},
		{"# Here\n[a](tutorial.md#gone)", "no heading #gone"},
		{"~runtime/gone~", "there is no runtime/gone"},
		{"~isel.Builder~", "package isel has no Builder"},
		{"~Options.LongGone~", "has the name"},
		{"~go test ./gone~", "there is no gone"},
		{"~tdgo -gone~", "no flag -gone"},
		{"    go test ./tdfront -gone", "no flag -gone"},
		{"    go run ./targets/tdsel -vet", "no flag -vet"},
		{"    cd tdfront && go test . -run 'Example|Gone'", "-run Gone matches nothing"},
		{"    some output", "no command"},
		{"~~~go\nx := 1\n~~~", "nothing checks"},
		{"~~~go unchecked\nx := 1\n~~~", "nothing checks"},
		{"~~~go from=generate.go\npackage tdgo\n...\n// Package tdgo\n~~~", "does not have"},
		{"~~~tablegen extends=testdata/mistakes/toy.td\ndef OR : RR<\"or\", xor>;\n~~~", "never selected"},
		{"~~~tablegen extends=testdata/mistakes/toy.td\n// warning: gone\n~~~", "-vet says"},
		{"~~~console\n$ tdgo -version\ngone ...\n~~~", "printed"},
		{"~~~console\n$ tdgo -gone\n...\n~~~", "exit status 2"},
		{"~~~console fails\n$ tdgo -version\n...\n~~~", "printed"},
		{"~~~text create=a\nx\n~~~\n~~~diff edit=a\n-y\n~~~", "must have this once"},
	} {
		p := parsePage("docs/page.md", []byte(strings.ReplaceAll(test.page, "~", "`")+"\n"))
		if err := errors.Join(m.check(t, p)...); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q gives %v, want %q", test.page, err, test.want)
		}
	}
}
