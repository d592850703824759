package infer

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/read"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// A worker converts one record at a time, and reuses its memory for the next.
type worker struct {
	*job
	narrower *typeset.Narrower
	freezer  freezer

	def      *model.Def // the record at hand
	scope    int        // the last scope opened
	made     int        // nodes, toward Limits.Nodes
	depth    int
	warnings tdfront.Diagnostics
	work     int // toward Limits.Steps

	nodes   slab[node]
	links   slab[*node]
	sets    slab[*typeset.Set]
	steps   slab[step]
	stack   []*node // the alternatives that expand has found
	history []narrowing

	source, result system
	uses           map[string]int
	key            []byte
}

func (j *job) newWorker() *worker {
	return &worker{
		job:      j,
		narrower: j.Universe.NewNarrower(),
		source:   system{named: map[string]*node{}},
		result:   system{named: map[string]*node{}},
		uses:     map[string]int{},
	}
}

// A failure unwinds the work on a record. It has no diagnostic if the fault is
// in a fragment and has been reported there.
type failure struct {
	diagnostic *tdfront.Diagnostic
	clash      bool // a set of types became empty
}

func (w *worker) fail(d tdfront.Diagnostic) {
	panic(&failure{diagnostic: &d})
}

// warn reports a fault that LLVM passes in silence, and that some of its own
// targets therefore have.
func (w *worker) warn(d tdfront.Diagnostic) {
	d.Severity = tdfront.Warning
	w.warnings = append(w.warnings, read.Within(w.def.Record, d))
}

func (w *worker) failf(pos tdfront.Pos, format string, args ...any) {
	w.fail(tdfront.Errorf(pos, format, args...))
}

// attempt does some work on a record, and returns why it failed, or nil.
func (w *worker) attempt(def *model.Def, work func()) (failed *failure) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *failure:
			failed = r
		default:
			panic(r)
		}
	}()
	w.def, w.made, w.depth, w.work = def, 0, 0, 0
	w.stack, w.history = w.stack[:0], w.history[:0]
	w.warnings = nil
	w.steps.reset()
	work()
	return nil
}

// diagnostics returns what to report of a failure in def.
func (f *failure) diagnostics(def *model.Def) tdfront.Diagnostics {
	if f == nil || f.diagnostic == nil {
		return nil
	}
	return tdfront.Diagnostics{read.Within(def.Record, *f.diagnostic)}
}

// count adds to the nodes made for the record.
func (w *worker) count(nodes int) {
	if w.made += nodes; w.made > w.limits.Nodes {
		w.failf(w.def.Pos, "this pattern, with the alternatives of its fragments and its commuted variants, passes the limit of %d nodes", w.limits.Nodes)
	}
}

// descend goes one level down a tree. The caller decrements depth afterwards.
func (w *worker) descend() {
	if w.depth++; w.depth > w.limits.Depth {
		w.failf(w.def.Pos, "this pattern, with its fragments, passes the limit of %d levels of nesting", w.limits.Depth)
	}
}
