package block_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/tdfront"
)

// TestUpstream reads every block of LLVM's own targets, and runs each that is a
// function of one integer both as C++ and as Go.
func TestUpstream(t *testing.T) {
	src := testenv.LLVMSource(t)
	type source struct {
		text string
		kind code.Kind
	}
	seen := map[source]bool{}
	var blocks int
	var translated []sample
	for _, root := range testenv.Roots() {
		path := filepath.Join(src, root.Path)
		records, err := tdfront.Load(t.Context(), tdfront.Options{
			Roots:       []tdfront.Root{{Name: path}},
			IncludeDirs: []string{filepath.Join(src, "llvm/include"), filepath.Dir(path), filepath.Join(src, "llvm/lib/Target")},
		})
		if err != nil {
			t.Fatal(err)
		}
		read := func(class, field string, kind code.Kind) {
			for _, r := range records.DerivedFrom(class) {
				text, _ := r.Value(field).(tdfront.String)
				s := source{text.Text, kind}
				if kind == code.ImmPredicate {
					s.kind = code.ImmediateKind(r.IsA("IntImmLeaf"), r.IsA("FPImmLeaf"))
				}
				if strings.TrimSpace(s.text) == "" || seen[s] {
					continue
				}
				seen[s] = true
				if kind != code.Condition {
					blocks++
				}
				b, err := code.Read(s.text, code.CPP, s.kind)
				switch {
				case err != nil && r.Name() != "hi_f16_elt": // which does lack a parenthesis
					t.Errorf("%v: %v", text.Pos, err)
				case err == nil && b.Unchecked == nil && s.kind != code.Condition:
					translated = append(translated, sample{b})
				}
			}
		}
		read("PatFrags", "ImmediateCode", code.ImmPredicate)
		read("PatFrags", "PredicateCode", code.NodePredicate)
		read("SDNodeXForm", "XFormFunction", code.Transform)
		read("Predicate", "CondString", code.Condition)
	}
	t.Logf("%d of %d blocks translate", len(translated), blocks)
	if len(translated)*100 < blocks*60 {
		t.Error("that is under 60%")
	}
	p := newProgram(slices.DeleteFunc(translated, sample.asksTheDAG))
	p.checkGo(t)
	p.checkClang(t)
}
