package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// MaxErrors is how many errors one run reports.
const MaxErrors = 100

// mostNotes is how many notes tell what led to an error, and how many point to
// other uses of an unknown name.
const mostNotes = 12

type (
	// abandon is the panic that unwinds to the nearest try.
	abandon struct{}
	// halt is the panic that ends the run.
	halt struct{}
)

type reporter struct {
	at           syntax.Pos // what is being evaluated, for the error of a limit
	statementPos syntax.Pos
	frames       []frame
	// The parser is a statement ahead, so its diagnostics wait for their turn.
	waiting  []syntax.Diagnostic
	errors   int
	reported map[occurrence]bool

	// Using a name that a mistake kept from being defined is no new mistake.
	lostNames map[string]bool
	lostStems []string
	unknowns  map[string]int // which diagnostic has a message
}

func newReporter() reporter {
	return reporter{reported: map[occurrence]bool{}, lostNames: map[string]bool{}, unknowns: map[string]int{}}
}

// An occurrence tells one mistake from another. A mistake in a loop, a class
// or a let comes up many times, with the same message or from the same origin.
type occurrence struct {
	pos     syntax.Pos
	message string
	origin  syntax.Pos
}

// A frame is a step on the way to a mistake.
type frame struct {
	step   step
	pos    syntax.Pos
	record *value.Record
	name   string // of a multiclass
}

type step uint8

const (
	inRecord step = iota
	inParent
	inInstance
	inMulticlass
)

func (e *Evaluator) enter(step step, pos syntax.Pos, r *value.Record) {
	e.frames = append(e.frames, frame{step: step, pos: pos, record: r})
}

func (e *Evaluator) leave() { e.frames = e.frames[:len(e.frames)-1] }

// try calls f and reports whether it ran to its end.
func (e *Evaluator) try(f func()) (ok bool) {
	frames, stack, scope, record, arms := len(e.frames), len(e.stack), e.scope, e.record, e.arms
	defer func() {
		if ok {
			return
		}
		if r := recover(); r != (abandon{}) {
			panic(r)
		}
		e.frames, e.stack, e.scope, e.record, e.arms = e.frames[:frames], e.stack[:stack], scope, record, arms
		e.active, e.depth, e.recursion, e.speculation = 0, 0, 0, 0
		e.Store.Charge(200)
		if e.multiclass != nil {
			e.multiclass.broken = true
		}
	}()
	f()
	return true
}

// tryEach calls f for each index below count, so that a mistake in one part of
// a value hides none in the others, and then gives up if there was any.
func (e *Evaluator) tryEach(count int, f func(int)) {
	next, ok := 0, true
	for next < count {
		ok = e.try(func() {
			for next < count {
				next++
				f(next - 1)
			}
		}) && ok
	}
	if !ok {
		panic(abandon{})
	}
}

func (e *Evaluator) fail(pos syntax.Pos, format string, args ...any) {
	e.failWith(syntax.Errorf(pos, format, args...))
}

func (e *Evaluator) failWith(d syntax.Diagnostic) {
	e.report(d)
	panic(abandon{})
}

// failDuplicate reports a second definition. If that comes of reading a file
// again, the rest of the file would fail too.
func (e *Evaluator) failDuplicate(d syntax.Diagnostic) {
	e.Store.Charge(1000)
	again, first := e.Files.Repeat(e.statementPos)
	if again == nil {
		e.failWith(d)
	}
	twice := syntax.Errorf(cmp.Or(again.IncludedAt, again.Base), "%s is read twice", again.Name).WithNote(d.Pos, "%s", d.Message)
	if first.IncludedAt != syntax.NoPos {
		twice = twice.WithNote(first.IncludedAt, "it was first included here")
	}
	e.add(twice)
	panic(halt{})
}

// report adds an error with its context, unless it has come up before.
func (e *Evaluator) report(d syntax.Diagnostic) {
	if d.Pos == syntax.NoPos {
		d.Pos = e.at
	}
	byMessage, byOrigin := occurrence{pos: d.Pos, message: d.Message}, occurrence{pos: d.Pos, origin: e.origin()}
	e.Store.Charge(100 + len(d.Message)/16)
	if !e.reported[byMessage] && !e.reported[byOrigin] {
		e.reported[byMessage], e.reported[byOrigin] = true, true
		e.add(e.withContext(d))
	}
}

// reportAssertion is like report, but each def that fails the same assert of a
// class has made a mistake of its own.
func (e *Evaluator) reportAssertion(d syntax.Diagnostic) {
	e.Store.Charge(100 + len(d.Message)/16)
	if key := (occurrence{d.Pos, d.Message, e.origin()}); !e.reported[key] {
		e.reported[key] = true
		e.add(e.withContext(d))
	}
}

// origin returns the outermost place that led to what is being evaluated.
func (e *Evaluator) origin() syntax.Pos {
	if len(e.frames) == 0 {
		return syntax.NoPos
	}
	f := e.frames[0]
	if f.step == inRecord && f.record.Sites != nil {
		return f.record.Sites.Pos
	}
	return f.pos
}

func (e *Evaluator) add(d syntax.Diagnostic) {
	e.admit(d.Pos)
	e.keep(d)
}

// admit keeps the parser's diagnostics that come before pos.
func (e *Evaluator) admit(pos syntax.Pos) {
	for len(e.waiting) > 0 && e.waiting[0].Pos <= pos {
		d := e.waiting[0]
		e.waiting = e.waiting[1:]
		e.keep(d)
	}
}

// everywhere is after any position.
const everywhere = ^syntax.NoPos

func (e *Evaluator) keep(d syntax.Diagnostic) {
	if d.Severity == syntax.Error {
		if e.errors++; e.errors > MaxErrors {
			e.Diagnostics = append(e.Diagnostics, syntax.Errorf(d.Pos, "stopping at the limit of %d errors", MaxErrors))
			e.waiting = nil
			panic(halt{})
		}
	}
	e.Store.Allocate(1024 + 4*len(d.Message))
	e.Diagnostics = append(e.Diagnostics, d)
}

func (e *Evaluator) warn(pos syntax.Pos, format string, args ...any) {
	key := occurrence{pos: pos, message: format}
	if !e.reported[key] {
		e.reported[key] = true
		e.add(syntax.Warningf(pos, format, args...))
	}
}

// withContext adds the notes that tell what led to d, innermost first.
func (e *Evaluator) withContext(d syntax.Diagnostic) syntax.Diagnostic {
	shown := map[syntax.Pos]bool{}
	var notes []syntax.Diagnostic
	note := func(pos syntax.Pos, format string, args ...any) {
		if !shown[pos] && !e.Files.SameLine(pos, d.Pos) {
			notes = append(notes, syntax.Notef(pos, format, args...))
		}
		shown[pos] = true
	}
	for i, f := range slices.Backward(e.frames) {
		switch f.step {
		case inRecord:
			if i+1 == len(e.frames) || !e.Files.SameLine(f.pos, e.frames[i+1].pos) {
				note(f.pos, "in %s", e.describe(f.record))
			}
			for _, pos := range f.record.Sites.Positions() {
				note(pos, "instantiated by this defm")
			}
		case inParent:
			note(f.pos, "inherited from %s here", e.describe(f.record))
		case inInstance:
			note(f.pos, "in this instance of %s", e.describe(f.record))
		case inMulticlass:
			note(f.pos, "in this use of multiclass %s", f.name)
		}
	}
	if len(notes) > mostNotes {
		notes = slices.Delete(notes, mostNotes/2, len(notes)-mostNotes/2)
	}
	d.Notes = append(slices.Clip(d.Notes), notes...)
	return d
}

func (e *Evaluator) describe(r *value.Record) string {
	switch {
	case r.Class != nil:
		return "class " + e.Store.Name(r)
	case r.Anonymous:
		return "this anonymous def"
	case r.Name.IsOpen():
		return "this def"
	}
	return "def " + e.Store.Name(r)
}

// typed spells a value and its type for a message.
func (e *Evaluator) typed(v value.Value) string {
	if v == value.Unset {
		return "?"
	}
	if v.IsDef() && e.Store.TypeOf(v) == value.AnyRecordType {
		return "the classless def " + e.Store.Excerpt(v)
	}
	return fmt.Sprintf("%s of type %s", e.Store.Excerpt(v), e.Store.TypeName(e.Store.TypeOf(v)))
}
