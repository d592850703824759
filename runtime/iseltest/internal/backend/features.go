package backend

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/plain"
)

// Features has a byte for each of Backend.Fields, which is 1 if it is set and else 0.
type Features string

func subtargetOf(s Selector) reflect.Value { return reflect.ValueOf(s).Elem().FieldByName("Subtarget") }

// readFeatures goes by the struct, which also has a field for each question that C++ asks.
func (b *Backend) readFeatures(s Selector) {
	subtarget := subtargetOf(s).Type()
	for i := range subtarget.NumField() {
		if field := subtarget.Field(i); field.Type.Kind() == reflect.Bool {
			b.Fields = append(b.Fields, field.Name)
		}
	}
	b.implies = make([][]int, len(b.Fields))
	for _, f := range b.Table.Features {
		for _, implied := range f.Implies {
			if i, j := slices.Index(b.Fields, f.Field), slices.Index(b.Fields, implied); i >= 0 && j >= 0 {
				b.implies[i] = append(b.implies[i], j)
			}
		}
	}
	b.probe = &Subtarget{Backend: b, Selector: s}
}

func (s *Subtarget) choose(f Features) {
	s.Features = f
	fields, next := subtargetOf(s.Selector), 0
	for i := range fields.NumField() {
		if field := fields.Field(i); field.Kind() == reflect.Bool {
			field.SetBool(f[next] != 0)
			next++
		}
	}
}

// Choose returns the features of the indexes that isSet accepts, and those that they imply.
func (b *Backend) Choose(isSet func(index int) bool) Features {
	set := make([]byte, len(b.Fields))
	for i := range set {
		if isSet(i) {
			set[i] = 1
			for _, j := range b.implies[i] {
				set[j] = 1
			}
		}
	}
	return Features(set)
}

// Named returns the features with some names. It passes over a name that the target lacks.
func (b *Backend) Named(names []string) Features {
	return b.Choose(func(i int) bool { return slices.Contains(names, b.Fields[i]) })
}

// FeatureNames returns the names of f.
func (b *Backend) FeatureNames(f Features) (names []string) {
	for i, name := range b.Fields {
		if f[i] != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Flip adds feature i and those that it implies, or removes it and those that imply it.
func (b *Backend) Flip(f Features, i int) Features {
	if f[i] == 0 {
		return b.Choose(func(j int) bool { return j == i || f[j] != 0 })
	}
	return b.Choose(func(j int) bool { return j != i && f[j] != 0 && !slices.Contains(b.implies[j], i) })
}

// A witness is the outcome of a search for features.
type witness struct {
	features Features
	found    bool
}

// Witness searches for features under which needs hold. It prefers few, so that
// a pattern is not hidden by a better one of some extension.
func (b *Backend) Witness(needs []*plain.Need) (Features, bool) {
	var key strings.Builder
	for _, need := range needs {
		key.WriteString(strconv.FormatBool(need.IsNegated) + ":")
		for _, m := range need.Conditions {
			key.WriteString(m.Name + " ")
		}
	}
	w, ok := b.witnessOf[key.String()]
	if !ok {
		if w.features, w.found = b.search(needs); w.found {
			w.features = b.thin(w.features, needs)
		}
		b.witnessOf[key.String()] = w
	}
	return w.features, w.found
}

func (b *Backend) countMet(f Features, needs []*plain.Need) (met int) {
	b.probe.choose(f)
	for i := range needs {
		if b.probe.Holds(needs[i : i+1]) {
			met++
		}
	}
	return met
}

// search climbs from all features, from none, and then from random sets. Conditions are code, so it cannot solve them.
func (b *Backend) search(needs []*plain.Need) (Features, bool) {
	random := rand.New(rand.NewPCG(1, 1))
	for attempt := range max(4, 512/(len(b.Fields)+1)) {
		f := b.Choose(func(int) bool { return attempt == 0 || attempt > 1 && random.IntN(2) == 0 })
		met := b.countMet(f, needs)
		for i := 0; met < len(needs) && i < len(f); i++ {
			flipped := b.Flip(f, i)
			if more := b.countMet(flipped, needs); more > met {
				f, met = flipped, more
			}
		}
		if met == len(needs) {
			return f, true
		}
	}
	return b.Choose(func(int) bool { return false }), false
}

// thin removes the features that needs can do without, in runs that halve.
func (b *Backend) thin(f Features, needs []*plain.Need) Features {
	for size := len(f); size > 0; size /= 2 {
		for start := 0; start < len(f); start += size {
			end := min(start+size, len(f))
			if strings.IndexByte(string(f[start:end]), 1) < 0 {
				continue
			}
			fewer := b.Choose(func(i int) bool { return f[i] != 0 && (i < start || i >= end) })
			if b.countMet(fewer, needs) == len(needs) {
				f = fewer
			}
		}
	}
	return f
}

// Richest returns the subtarget with every feature, and then each that lacks just one.
func (b *Backend) Richest() []Features {
	if b.richest == nil {
		all := b.Choose(func(int) bool { return true })
		b.richest = []Features{all}
		for i := range b.Fields {
			b.richest = append(b.richest, b.Flip(all, i))
		}
	}
	return b.richest
}
