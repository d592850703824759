package read

import (
	"reflect"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/tdfront"
)

// A Fragment is a PatFrags record, with its trees still unparsed.
type Fragment struct {
	model.Def
	Index        int // in Description.Fragments
	Operands     []string
	Alternatives []tdfront.Dag
	ForResults   bool                 // it is an OutPatFrag
	Predicate    *model.NodePredicate // or nil
	Transform    *model.Transform     // or nil
}

func (r *reader) readFragments() {
	for i, def := range r.Records.DerivedFrom("PatFrags") {
		f := &Fragment{
			Def:          model.DefOf(def),
			Index:        i,
			Operands:     r.fragmentOperands(def),
			Alternatives: r.Dags(def, "Fragments"),
			ForResults:   def.IsA("OutPatFrag"),
			Predicate:    r.nodePredicate(def),
		}
		if op := r.Operators[r.Def(def, "OperandTransform")]; op != nil && op.Transform != nil && op.Transform.Code != nil {
			f.Transform = op.Transform
		}
		if f.Predicate != nil {
			r.Target.NodePredicates = append(r.Target.NodePredicates, f.Predicate)
		}
		if kind := r.kinds[def]; kind != nil {
			kind.Predicate = f.Predicate
		}
		r.Fragments = append(r.Fragments, r.define(def, &Operator{Fragment: f}))
	}
	slices.SortFunc(r.Target.NodePredicates, func(a, b *model.NodePredicate) int { return byID(a.Record, b.Record) })
}

func (r *reader) fragmentOperands(def *tdfront.Record) []string {
	var names []string
	for _, arg := range r.Dag(def, "Operands").Args() {
		record, _ := arg.Value.(*tdfront.Record)
		switch {
		case record == nil || record.Name() != "node" || arg.Name == "":
			r.errorAt(def, arg.Pos, "each operand of the fragment %s must be written node:$name", def.Name())
		case slices.Contains(names, arg.Name):
			r.errorAt(def, arg.Pos, "the fragment %s has two operands named $%s", def.Name(), arg.Name)
		case len(names) == maxOperands:
			r.errorAt(def, arg.Pos, "the fragment %s is past the limit of %d operands", def.Name(), maxOperands)
			return nil
		}
		names = append(names, arg.Name)
	}
	return names
}

// nodePredicate returns what a fragment demands of its root, or nil if nothing.
func (r *reader) nodePredicate(def *tdfront.Record) *model.NodePredicate {
	p := model.NodePredicate{
		Def:          model.DefOf(def),
		Code:         r.block(def, "PredicateCode"),
		UsesOperands: optional.IsTrue(def, "PredicateCodeUsesOperands"),
		Immediate:    r.block(def, "ImmediateCode"),
		IsAPInt:      optional.IsTrue(def, "IsAPInt"),
		IsAPFloat:    optional.IsTrue(def, "IsAPFloat"),
		Memory:       r.memoryAccess(def),
	}
	switch none, one := optional.IsTrue(def, "HasNoUse"), optional.IsTrue(def, "HasOneUse"); {
	case none && one:
		r.errorAt(def, def.Pos(), "%s sets both HasNoUse and HasOneUse", def.Name())
	case none:
		p.Uses = model.NoUse
	case one:
		p.Uses = model.OneUse
	}
	if p.Code == nil && p.Immediate == nil && p.Memory == nil && p.Uses == model.AnyUses {
		return nil
	}
	return &p
}

func (r *reader) memoryAccess(def *tdfront.Record) *model.MemoryAccess {
	m := model.MemoryAccess{IsLoad: optional.IsTrue(def, "IsLoad"), IsStore: optional.IsTrue(def, "IsStore"), IsAtomic: optional.IsTrue(def, "IsAtomic")}
	m.Unindexed = optional.IsTrue(def, "IsUnindexed")
	for i, field := range []string{"IsNonExtLoad", "IsAnyExtLoad", "IsSignExtLoad", "IsZeroExtLoad"} {
		if !optional.IsTrue(def, field) {
			continue
		}
		if m.Extension != model.EveryExtension {
			r.errorf(def, field, "%s asks for two kinds of extension", def.Name())
		}
		m.Extension = model.NonExtLoad + model.Extension(i)
	}
	if optional.IsTrue(def, "IsTruncStore") {
		m.Truncation = model.TruncStore
	} else if optional.IsFalse(def, "IsTruncStore") {
		m.Truncation = model.NonTruncStore
	}
	m.Type, m.ScalarType = r.memoryType(def, "MemoryVT"), r.memoryType(def, "ScalarMemoryVT")
	if def.IsSet("AddressSpaces") {
		for _, space := range r.Ints(def, "AddressSpaces") {
			m.AddressSpaces = append(m.AddressSpaces, int(space))
		}
	}
	m.MinAlignment = optional.Int(def, "MinAlignment", 0)
	m.Orderings = r.orderings(def)
	if m.IsLoad || m.IsStore || m.IsAtomic {
		return &m
	}
	if !reflect.ValueOf(m).IsZero() {
		// LLVM ignores them in silence, and some of its targets have such a fragment.
		r.Diagnostics = append(r.Diagnostics, tdfront.Warningf(def.Pos(),
			"the checks that %s makes on a memory access are ignored, since it sets none of IsLoad, IsStore and IsAtomic", def.Name()).In(def))
	}
	return nil
}

func (r *reader) memoryType(def *tdfront.Record, field string) *model.ValueType {
	if !def.IsSet(field) {
		return nil
	}
	t := r.typeOf(def, field)
	if len(t) != 1 || t.In(nil) == nil {
		r.errorf(def, field, "%s of %s must be the same type in every mode", field, def.Name())
	}
	return t.In(nil)
}

func (r *reader) orderings(def *tdfront.Record) model.Orderings {
	const (
		every   = model.SequentiallyConsistent<<1 - 1
		fencing = model.AcquireRelease | model.SequentiallyConsistent
	)
	allowed := every
	for _, demand := range []struct {
		field      string
		orderings  model.Orderings
		invertible bool
	}{
		{"IsAtomicOrderingMonotonic", model.Monotonic, false},
		{"IsAtomicOrderingAcquire", model.Acquire, false},
		{"IsAtomicOrderingRelease", model.Release, false},
		{"IsAtomicOrderingAcquireRelease", model.AcquireRelease, false},
		{"IsAtomicOrderingSequentiallyConsistent", model.SequentiallyConsistent, false},
		{"IsAtomicOrderingAcquireOrStronger", model.Acquire | fencing, true},
		{"IsAtomicOrderingReleaseOrStronger", model.Release | fencing, true},
	} {
		if optional.IsTrue(def, demand.field) {
			allowed &= demand.orderings
		} else if demand.invertible && optional.IsFalse(def, demand.field) {
			allowed &^= demand.orderings
		}
	}
	switch allowed {
	case every:
		return 0
	case 0:
		r.errorAt(def, def.Pos(), "no atomic ordering meets all that %s asks", def.Name())
	}
	return allowed
}
