package oracle

import (
	"fmt"
	"path"
	goruntime "runtime"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/plain"
)

const (
	module         = "github.com/tdgo/tdgo/"
	harnessPackage = module + "runtime/iseltest"
	meaningPackage = module + "internal/meaning."

	shownFrames = 3
)

// A trace is the calls from which a panic is being recovered.
type trace struct {
	frames   []goruntime.Frame // innermost first, up to the tests' own code
	byOracle bool              // the meaning oracle made the outermost call
}

// newTrace must be called while a panic is being recovered.
func newTrace() (t trace) {
	counters := make([]uintptr, 256)
	frames := goruntime.CallersFrames(counters[:goruntime.Callers(0, counters)])
	var all []goruntime.Frame
	for more := true; more; {
		var f goruntime.Frame
		// A deferred call may have passed the panic on, and the first is the outermost.
		if f, more = frames.Next(); f.Function == "runtime.gopanic" {
			all = nil
		} else if !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "reflect.") {
			all = append(all, f)
		}
	}
	end := slices.IndexFunc(all, func(f goruntime.Frame) bool {
		rest, isHarness := strings.CutPrefix(f.Function, harnessPackage)
		return isHarness && !strings.HasPrefix(rest, "_test") || strings.HasPrefix(f.Function, meaningPackage)
	})
	if end <= 0 { // The fault is in the tests themselves.
		return trace{frames: all}
	}
	return trace{all[:end], strings.HasPrefix(all[end].Function, meaningPackage)}
}

func spellFrame(f goruntime.Frame) string {
	return fmt.Sprintf("%s (%s:%d)", strings.TrimSuffix(path.Base(f.Function), "-fm"), path.Base(f.File), f.Line)
}

func (t trace) lines(fault any) []string {
	lines := []string{fmt.Sprint(fault)}
	for _, f := range t.frames[:min(len(t.frames), shownFrames)] {
		lines = append(lines, "in "+spellFrame(f))
	}
	return lines
}

// within returns the one of hooks that was running, or nil.
func (t trace) within(hooks []*plain.Hook) *plain.Hook {
	for _, hook := range hooks {
		if slices.ContainsFunc(t.frames, func(f goruntime.Frame) bool { return strings.HasSuffix(f.Function, ")."+hook.Method.Name) }) {
			return hook
		}
	}
	return nil
}

// EarlyPanic reports a panic that is being recovered, and that came before there was a DAG.
func EarlyPanic(fault any) string {
	t := newTrace()
	// The outermost call is the method of the selector, which has the name of its record.
	if last := len(t.frames) - 1; last >= shownFrames {
		t.frames[shownFrames-1] = t.frames[last]
	}
	return fmt.Sprintf("%s: the back end panics when asked about features or constants\n%s", Structure, strings.Join(t.lines(fault), "\n"))
}

// panicked names the code that panicked, which may be a block or a hook of the user's.
func (c *Checker) panicked(fault any) *Failure {
	t := newTrace()
	f := &Failure{Oracle: Structure, Problem: "the back end panics", Details: t.lines(fault)}
	selects, lowers := t.within(c.sub.Table.SelectHooks), t.within(c.sub.Table.LowerHooks)
	f.InHook = t.byOracle || selects != nil || lowers != nil
	switch {
	case t.byOracle:
		f.Blame = "the meaning hook or expand hook that the panic came from"
		if i := slices.IndexFunc(t.frames, func(f goruntime.Frame) bool { return strings.Contains(f.Function, ".(*Selector).") }); i >= 0 {
			f.Blame = "the hook " + spellFrame(t.frames[i])
		}
	case selects != nil:
		f.Blame = "the select hook " + c.sub.Where(selects.Method)
	case lowers != nil:
		f.Blame = "the lower hook " + c.sub.Where(lowers.Method)
	default:
		if last := len(c.steps) - 1; last >= 0 && c.steps[last].Pattern == nil {
			c.steps[last].Pattern = c.reference.Trying()
		}
		c.blameStep(len(c.steps)-1, f)
	}
	return f
}
