package apilist_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/tdgo/tdgo/internal/test/apilist"
)

func TestLoad(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/module.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOWORK", "off")
	listed, err := apilist.Load(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, p := range listed {
		for _, line := range p.Lines {
			got.WriteString(p.Path + ": " + line + "\n")
		}
		for _, fault := range p.Faults {
			got.WriteString(p.Path + "! " + fault + "\n")
		}
	}
	want, _ := fs.ReadFile(files, "want")
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAChangeIsABreakAndAnAddition(t *testing.T) {
	broken, added := apilist.Compare([]string{"func F(int)", "func G()"}, []string{"func G()", "func F(int64)"})
	if diff := cmp.Diff([][]string{{"func F(int)"}, {"func F(int64)"}}, [][]string{broken, added}); diff != "" {
		t.Error(diff)
	}
}
