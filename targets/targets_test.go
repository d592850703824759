package targets_test

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/targets"
)

func TestNamesAndRoots(t *testing.T) {
	if got, want := targets.Names(), []string{"riscv", "x86"}; !slices.Equal(got, want) {
		t.Errorf("Names() = %q, want %q", got, want)
	}
	if got, ok := targets.Root("riscv"); got != "riscv/RISCV.td" || !ok {
		t.Errorf(`Root("riscv") = %q, %v`, got, ok)
	}
	for _, name := range []string{"", ".", "..", "llvm", "tdgo", "RISCV", "riscv/", "./riscv", "Toy.td"} {
		if got, ok := targets.Root(name); ok {
			t.Errorf("Root(%q) = %q, want no target", name, got)
		}
	}
}

func TestOnlySourcesAreEmbedded(t *testing.T) {
	var files []string
	err := fs.WalkDir(targets.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		isHook := path.Base(path.Dir(file)) == "hooks" && !strings.HasSuffix(file, "_test.go")
		if path.Ext(file) != ".td" && !isHook {
			t.Errorf("%s is embedded", file)
		}
	}
	for _, file := range []string{"llvm/Target/Target.td", "tdgo/Backend.td", "riscv/hooks/constant.go"} {
		if !slices.Contains(files, file) {
			t.Errorf("%s is not embedded", file)
		}
	}
}
