package targets_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

// spell prints a value with its anonymous records written out, as their numbers differ.
func spell(v tdfront.Value) string {
	var parts []string
	switch v := v.(type) {
	case tdfront.List:
		for _, element := range v.All() {
			parts = append(parts, spell(element))
		}
	case *tdfront.Record:
		if !v.IsAnonymous() {
			return v.Name()
		}
		parts = superclasses(v)
		for field := range v.Fields() {
			parts = append(parts, field.Name()+" = "+spell(field.Value()))
		}
	default:
		return v.String()
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func superclasses(r *tdfront.Record) []string {
	var names []string
	for _, class := range r.Superclasses() {
		names = append(names, class.Name())
	}
	return names
}

func TestPreludeIsASubsetOfLLVMs(t *testing.T) {
	roots := []tdfront.Root{{Name: "llvm/Target/Target.td"}}
	llvm, err := tdfront.Load(t.Context(), tdfront.Options{Roots: roots, FS: os.DirFS(testenv.LLVMIncludeDir(t))})
	if err != nil {
		t.Fatal(err)
	}
	prelude, err := tdfront.Load(t.Context(), tdfront.Options{Roots: roots, FS: targets.FS()})
	if err != nil {
		t.Fatal(err)
	}

	for _, ours := range slices.Concat(prelude.Classes(), prelude.Defs()) {
		theirs := llvm.Def(ours.Name())
		if ours.IsClass() {
			theirs = llvm.Class(ours.Name())
		}
		switch {
		case ours.IsAnonymous():
		case theirs == nil:
			t.Errorf("LLVM has no %s", ours.Name())
		case !slices.Equal(superclasses(ours), superclasses(theirs)):
			t.Errorf("%s derives from %v, want %v", ours.Name(), superclasses(ours), superclasses(theirs))
		default:
			compareFields(t, ours, theirs)
		}
	}
}

func compareFields(t *testing.T, ours, theirs *tdfront.Record) {
	t.Helper()
	for field := range ours.Fields() {
		want, ok := theirs.Field(field.Name())
		if !ok {
			t.Errorf("LLVM's %s has no field %s", ours.Name(), field.Name())
			continue
		}
		// A class may reach the same value by another expression.
		if _, isComputed := want.Value().(tdfront.Expr); !isComputed && spell(field.Value()) != spell(want.Value()) {
			t.Errorf("%s.%s is %s, want %s", ours.Name(), field.Name(), spell(field.Value()), spell(want.Value()))
		}
	}
}
