package tree

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

func (l *lowering) requireModes(p *model.Pattern) {
	if p.Mode != nil && !p.Mode.IsDefault() {
		l.requireMode(p.Mode, true)
	}
	for _, mode := range p.NotModes {
		l.requireMode(mode, false)
	}
}

func (l *lowering) requireMode(m *model.Mode, holds bool) {
	mode := l.useMode(m)
	if len(mode.Conditions) == 1 {
		// Patterns often name the mode's one condition as well.
		l.require(Test{Kind: Holds, Func: mode.Conditions[0]}, outcomeOf(holds), noCheck)
		return
	}
	l.modes = append(l.modes, mode)
	l.require(Test{Kind: InMode, Mode: mode}, outcomeOf(holds), noCheck)
}

func (l *lowering) useMode(m *model.Mode) *Mode {
	if m.Features != "" {
		l.refuse(m.Pos, "mode %s is given by a Features string; a selector needs a list of Predicates", m.Name)
	}
	mode := l.modeOf[m]
	if mode == nil {
		mode = &Mode{Mode: m}
		l.modeOf[m] = mode
		for _, p := range m.Predicates {
			if p.Cond != nil {
				mode.Conditions = append(mode.Conditions, l.conditionFunc(p))
			}
		}
	}
	for _, f := range mode.Conditions {
		l.use(f)
	}
	return mode
}

// usePointerType notes that the pattern needs to know the pointer type, and so the modes that change it.
func (l *lowering) usePointerType() {
	l.needsPointerType = true
	if l.tree.Pointers == nil {
		usual := l.tree.Target.WidestInteger(nil)
		for _, m := range l.tree.Target.Modes {
			if t := l.tree.Target.WidestInteger(m); t != usual {
				l.tree.Pointers = append(l.tree.Pointers, Pointer{l.useMode(m), t})
			}
		}
		l.tree.Pointers = append(l.tree.Pointers, Pointer{Type: usual})
	}
	for _, p := range l.tree.Pointers {
		if p.Mode != nil {
			l.modes = append(l.modes, l.useMode(p.Mode.Mode))
		}
	}
}

// keep marks all that a lowering needs as needed by the tree.
func (l *lowering) keep() {
	for _, f := range l.used {
		f.Used = true
	}
	for _, mode := range l.modes {
		if !slices.Contains(l.tree.Modes, mode) {
			l.tree.Modes = append(l.tree.Modes, mode)
		}
	}
	l.tree.NeedsPointerType = l.tree.NeedsPointerType || l.needsPointerType
}
