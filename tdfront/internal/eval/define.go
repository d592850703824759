package eval

import (
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// define finishes a def and gives it its name.
func (e *Evaluator) define(r *value.Record) {
	e.at = r.Pos
	e.enter(inRecord, r.Pos, r)
	renamed := value.None
	if r.Anonymous {
		if name, _ := e.Store.AsString(e.Store.Settle(r.Name)); e.Store.Def(name) != nil { // an earlier copy of the prototype has it
			renamed = e.newAnonymous()
		}
	} else if name, ok := e.Store.AsString(r.Name); ok {
		e.refuseDuplicate(r, e.Store.Def(name))
	}
	e.finish(r, renamed)
	e.needConcrete(r)
	e.runChecks(r)
	for _, set := range e.defsets {
		if !e.Store.IsA(r.Lineage.Type, set.elem) {
			e.failWith(syntax.Errorf(r.Pos, "%s is no %s, so it cannot be in this defset", e.describe(r), e.Store.TypeName(set.elem)).
				WithNote(set.pos, "the defset is here"))
		}
		e.Store.Allocate(8)
		set.defs = append(set.defs, r.Ref)
	}
	e.publish(r)
	e.leave()
}

func (e *Evaluator) refuseDuplicate(r, earlier *value.Record) {
	if earlier == nil {
		return
	}
	d := syntax.Errorf(r.Pos, "%s is already defined", e.describe(r)).WithNote(earlier.Pos, "it was defined here")
	for _, pos := range earlier.Sites.Positions() {
		d = d.WithNote(pos, "by way of this defm")
	}
	e.failDuplicate(d)
}

// finish resolves the references among r's own fields, and all names for good.
func (e *Evaluator) finish(r *value.Record, renamed value.Value) {
	e.Store.Register(r)
	res := e.newResolver(r)
	res.finalize()
	res.mask, res.keepUnset = ^value.Mask(0), true
	res.fields = append(res.fields, make([]value.Value, len(r.Values))...)
	res.oldName, res.newName = r.Name, renamed
	res.resolveRecord()
	res.release()
	if r.Name.IsOpen() || r.Name == value.Unset {
		e.failUnresolved(r.Pos, "the name of this def", r.Name)
	}
}

// publish lets r be found by its name. LLVM keeps the first of two defs whose
// names only turn out equal at the last moment, as those of an anonymous defm
// in a loop do.
func (e *Evaluator) publish(r *value.Record) {
	if r.Shadowed = e.Store.Def(e.Store.Name(r)) != nil; r.Shadowed {
		e.warn(r.Pos, "this def is dropped, because an earlier one is also called %s", e.Store.Name(r))
		return
	}
	e.Store.Define(r)
	t := int(r.Lineage.Type)
	if t >= len(e.defsByType) {
		e.defsByType = value.Append(e.defsByType, make([][]value.Value, t+1-len(e.defsByType))...)
	}
	e.defsByType[t] = value.Append(e.defsByType[t], r.Ref)
}
