// Package typeset holds the sets of types that a value may have in each
// hardware mode, and the rules that narrow them.
//
// A description has hundreds of thousands of nodes but only some thousands of
// different sets. So sets are interned and each rule is computed once for a
// pair of sets: what inference does per node is to compare pointers.
package typeset

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// Types lists types without repeats, sorted by index.
type Types []*model.ValueType

func byIndex(a, b *model.ValueType) int { return cmp.Compare(a.Index, b.Index) }

func (ts Types) has(t *model.ValueType) bool {
	_, found := slices.BinarySearchFunc(ts, t, byIndex)
	return found
}

func (ts Types) with(more ...*model.ValueType) Types {
	all := slices.Concat(ts, more)
	slices.SortFunc(all, byIndex)
	return slices.Compact(all)
}

func (ts Types) where(keep func(*model.ValueType) bool) Types {
	kept := make(Types, 0, len(ts))
	for _, t := range ts {
		if keep(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

// String lists the first few types, as in "i8, i16 or i32".
func (ts Types) String() string {
	const shown = 8
	var names []string
	for _, t := range ts[:min(len(ts), shown)] {
		names = append(names, t.Name)
	}
	if len(ts) > shown {
		names = append(names, fmt.Sprintf("%d more", len(ts)-shown))
	}
	switch last := len(names) - 1; last {
	case -1:
		return "no type"
	case 0:
		return names[0]
	default:
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
}

// A Set holds the types that a value may have in each mode. A nil *Set says
// that nothing is known yet.
type Set struct {
	id    uint32
	modes model.ByMode[Types]
	plain *Set // the same without the modes that repeat the default

	most, least int // types in any one mode
}

// Modes returns the types in each mode that s tells apart.
func (s *Set) Modes() model.ByMode[Types] { return s.modes }

// Possible reports whether some mode has a type left.
func (s *Set) Possible() bool { return s.most > 0 }

// Resolved reports whether s is known and no mode has a choice left.
func (s *Set) Resolved() bool { return s != nil && s.most <= 1 }

// Exact reports whether s is known and has one type in each of its modes.
func (s *Set) Exact() bool { return s.Resolved() && s.least == 1 }

// Key returns a number that two sets share if they allow the same types in
// every mode. It differs from run to run.
func (s *Set) Key() uint32 {
	if s == nil {
		return 0
	}
	return s.plain.id
}

// String describes s, as in "i32 (i64 in RV64)".
func (s *Set) String() string {
	if s == nil {
		return "any type"
	}
	var parts []string
	modes := s.plain.modes
	for _, m := range modes {
		if !m.Mode.IsDefault() {
			parts = append(parts, fmt.Sprintf("%s in %s", m.Value, m.Mode.Name))
		}
	}
	usual, others := modes.In(nil), strings.Join(parts, "; ")
	switch {
	case others == "":
		return usual.String()
	case len(usual) == 0:
		return others
	}
	return fmt.Sprintf("%s (%s)", usual, others)
}

// A Universe makes the sets of one target. It is safe for concurrent use.
type Universe struct {
	defaultMode *model.Mode
	legal       Types // those that some register class holds
	wildcards   []wildcard

	mu   sync.Mutex
	sets map[string]*Set
}

// NewUniverse returns the universe of a target whose types, modes and register
// classes have been read.
func NewUniverse(target *model.Target) *Universe {
	u := &Universe{defaultMode: target.Modes[0], sets: map[string]*Set{}}
	var held Types
	for _, class := range target.RegisterClasses {
		for _, byMode := range class.Types {
			for _, t := range byMode {
				held = append(held, t.Value)
			}
		}
	}
	u.legal = u.legal.with(held...)
	for _, t := range target.Types {
		switch t.Name {
		case "iPTR":
			u.wildcards = append(u.wildcards, wildcard{t, isScalarInt})
		case "cPTR":
			u.wildcards = append(u.wildcards, wildcard{t, isCapability})
		}
	}
	return u
}

// Of returns the set that allows each of the given types. As in LLVM, the
// order counts: a mode does not get the types before its first mention.
func (u *Universe) Of(types ...model.ByMode[*model.ValueType]) *Set {
	if len(types) == 0 {
		return nil
	}
	var modes model.ByMode[Types]
	for _, byMode := range types {
		modes = withModesOf(modes, byMode)
		for i, m := range modes {
			if t := byMode.In(m.Mode); t != nil {
				modes[i].Value = m.Value.with(u.instances(t)...)
			}
		}
	}
	return u.intern(modes)
}

// OfEachMode returns the set that allows the given types in each mode.
func (u *Universe) OfEachMode(types model.ByMode[Types]) *Set {
	modes := slices.Clone(types)
	for i, m := range modes {
		modes[i].Value = Types{}.with(m.Value...)
	}
	return u.intern(modes)
}

// withModesOf returns a copy of modes with an empty entry for each mode that
// only other has.
func withModesOf[T any](modes model.ByMode[Types], other model.ByMode[T]) model.ByMode[Types] {
	modes = slices.Clone(modes)
	for _, m := range other {
		i, found := slices.BinarySearchFunc(modes, m.Mode.Index, func(e model.InMode[Types], index int) int {
			return cmp.Compare(e.Mode.Index, index)
		})
		if !found {
			modes = slices.Insert(modes, i, model.InMode[Types]{Mode: m.Mode})
		}
	}
	return modes
}

// instances returns the types for which an overloaded type stands, or else t.
func (u *Universe) instances(t *model.ValueType) Types {
	switch t.Name {
	case "Any":
		return u.legal
	case "iAny":
		return u.legal.where(isInt)
	case "fAny":
		return u.legal.where(isFloat)
	case "vAny":
		return u.legal.where(isVector)
	case "pAny":
		var pointers Types
		for _, w := range u.wildcards {
			if w.name.Kind == model.PointerType || slices.ContainsFunc(u.legal, w.covers) {
				pointers = append(pointers, w.name)
			}
		}
		return pointers
	}
	return Types{t}
}

func (u *Universe) inAllModes(ts Types) *Set {
	return u.intern(model.ByMode[Types]{{Mode: u.defaultMode, Value: ts}})
}

func (u *Universe) intern(modes model.ByMode[Types]) *Set {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.internLocked(modes)
}

func (u *Universe) internLocked(modes model.ByMode[Types]) *Set {
	key := make([]byte, 0, 256)
	for _, m := range modes {
		key = binary.AppendUvarint(key, uint64(m.Mode.Index))
		key = binary.AppendUvarint(key, uint64(len(m.Value)))
		for _, t := range m.Value {
			key = binary.AppendUvarint(key, uint64(t.Index))
		}
	}
	if s := u.sets[string(key)]; s != nil {
		return s
	}
	s := &Set{id: uint32(len(u.sets) + 1), modes: modes}
	u.sets[string(key)] = s

	var plain model.ByMode[Types]
	for i, m := range modes {
		s.most = max(s.most, len(m.Value))
		if i == 0 || len(m.Value) < s.least {
			s.least = len(m.Value)
		}
		if m.Mode.IsDefault() || !slices.Equal(m.Value, modes.In(nil)) {
			plain = append(plain, m)
		}
	}
	s.plain = s
	if len(plain) < len(modes) {
		s.plain = u.internLocked(plain)
	}
	return s
}
