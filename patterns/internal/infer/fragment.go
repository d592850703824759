package infer

import (
	"context"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/read"
	"github.com/tdgo/tdgo/tdfront"
)

// A template holds the trees of a fragment, which each use copies.
type template struct {
	state   templateState
	trees   []*node
	results int                   // the most that any tree has
	call    []model.PredicateCall // the fragment's own predicate, if it has one
	failure *failure
}

type templateState uint8

const (
	unparsed templateState = iota
	parsing
	parsed
)

// prepareFragments parses each fragment, inlines those that it uses, and infers
// what it can of its types.
func (w *worker) prepareFragments(ctx context.Context) tdfront.Diagnostics {
	var diagnostics tdfront.Diagnostics
	total := 0
	for _, forResults := range []bool{false, true} {
		for _, op := range w.Fragments {
			f, t := op.Fragment, &w.templates[op.Fragment.Index]
			if f.ForResults != forResults {
				continue
			}
			failed := w.attempt(&f.Def, func() {
				if ctx.Err() != nil || total > w.limits.TotalNodes/10 {
					panic(&failure{})
				}
				w.inferTemplate(f, w.parsedTemplate(f, f.Pos))
			})
			diagnostics = append(diagnostics, w.warnings...)
			if failed != nil && t.failure == nil {
				t.state, t.failure = parsed, failed
			}
			// A clash matters only if the fragment is used: it may need floats
			// on a target that has none.
			if t.failure != nil && !t.failure.clash {
				diagnostics = append(diagnostics, t.failure.diagnostics(&f.Def)...)
			}
			if total += w.made; total > w.limits.TotalNodes/10 && w.made > 0 {
				diagnostics = append(diagnostics, tdfront.Errorf(f.Pos, "the fragments pass the limit of %d nodes in all here", w.limits.TotalNodes/10))
			}
		}
	}
	// The templates live in these blocks, which must not be reused.
	w.nodes.block, w.links.block, w.sets.block = nil, nil, nil
	return diagnostics
}

// parsedTemplate returns the template of a fragment that is used at pos.
func (w *worker) parsedTemplate(f *read.Fragment, pos tdfront.Pos) *template {
	t := &w.templates[f.Index]
	switch t.state {
	case parsing:
		w.failf(pos, "the fragment %s is defined in terms of itself", f.Name)
	case unparsed:
		w.parseTemplate(f, t)
	}
	return t
}

func (w *worker) parseTemplate(f *read.Fragment, t *template) {
	t.state = parsing
	defer func() {
		t.state = parsed
		// The fault is this fragment's to report, and no user's.
		if r := recover(); r != nil {
			failed, ok := r.(*failure)
			if !ok {
				panic(r)
			}
			t.failure = failed
			panic(&failure{})
		}
	}()
	for _, dag := range f.Alternatives {
		if w.isNull(dag) {
			continue
		}
		tree := w.parseRoot(dag, side(f.ForResults))
		if f.Transform != nil {
			tree.transform = f.Transform
		}
		t.trees, t.results = append(t.trees, tree), max(t.results, len(tree.types))
	}
	w.bindOperands(f, t.trees)
	if f.Predicate != nil {
		t.call = []model.PredicateCall{{NodePredicate: f.Predicate}}
	}
}

// bindOperands gives each leaf that stands for an operand of a fragment the
// operand's number as its value. Any other wildcard gets -1.
func (w *worker) bindOperands(f *read.Fragment, trees []*node) {
	used := make([]bool, len(f.Operands))
	for _, tree := range trees {
		tree.each(func(n *node) {
			if n.op.Kind != model.AnyLeaf {
				return
			}
			i := slices.Index(f.Operands, n.name)
			if i < 0 && n.name != "" {
				w.failf(n.pos, "$%s is not an operand of the fragment %s", n.name, f.Name)
			}
			if n.value = int64(i); i >= 0 {
				used[i] = true
			}
		})
	}
	if i := slices.Index(used, false); i >= 0 && len(trees) > 0 {
		w.failf(f.Pos, "the fragment %s does not use its operand $%s", f.Name, f.Operands[i])
	}
}

func (w *worker) inferTemplate(f *read.Fragment, t *template) {
	w.requireSound(f, t, f.Pos)
	var trees []*node
	for _, tree := range t.trees {
		if tree.transform != nil && tree.op.Fragment != nil {
			w.warn(errorf(tree, "the transform %s of %s is never applied, because its root is another fragment, %s; write %[1]s in the result",
				tree.transform.Name, f.Name, tree.op.Spelling))
		}
		trees = append(trees, w.alternatives(tree)...)
	}
	w.source.load(w, trees, nil)
	w.source.solve(w)
	t.trees = w.source.trees
}

// requireSound fails if a fragment that is used at pos has a fault.
func (w *worker) requireSound(f *read.Fragment, t *template, pos tdfront.Pos) {
	switch {
	case t.failure == nil:
	case t.failure.clash:
		cause := t.failure.diagnostic
		d := tdfront.Errorf(pos, "the fragment %s fits no type of this target", f.Name).WithNote(cause.Pos, "%s", cause.Message)
		d.Notes = append(d.Notes, cause.Notes...)
		panic(&failure{diagnostic: &d, clash: true})
	default:
		panic(&failure{})
	}
}
