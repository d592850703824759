package legalize

import (
	rt "github.com/tdgo/tdgo/runtime"
)

// typeRules says which types a target has, and what it uses them for.
type typeRules struct {
	legal   [rt.FirstTargetType]bool
	pointer rt.MVT // the widest legal integer
	boolean rt.MVT
	count   rt.MVT // NoType if a count has the type of what it shifts
}

func (r *typeRules) isLegal(t rt.MVT) bool { return t < rt.FirstTargetType && r.legal[t] }

// isNarrow reports whether values of type t travel in a wider integer.
func (r *typeRules) isNarrow(t rt.MVT) bool { return rt.I1 <= t && t < r.pointer && !r.legal[t] }

// isMissing reports whether t is a scalar that no register can hold.
func (r *typeRules) isMissing(t rt.MVT) bool { return t.Bits() > 0 && !r.legal[t] && !r.isNarrow(t) }

// isAwkward reports whether t is narrow or missing.
func (r *typeRules) isAwkward(t rt.MVT) bool {
	return rt.I1 <= t && t < rt.FirstTargetType && !r.legal[t]
}

// lacksTypeOf reports whether no register can hold some value of f.
func (r *typeRules) lacksTypeOf(f Form) bool {
	held := f.registerTypes()
	return r.isMissing(held[0]) || r.isMissing(held[1]) || r.boolean == rt.NoType && (f.Op == rt.SetCC || f.Op == rt.Select)
}

// holder returns the type in which values of type t travel.
func (r *typeRules) holder(t rt.MVT) rt.MVT {
	for r.isNarrow(t) {
		t++
	}
	return t
}

// wider returns the legal integers that are wider than the integer t. I16 comes
// last, since a target that has I32 as well is faster with that.
func (r *typeRules) wider(t rt.MVT) (types []rt.MVT) {
	for _, wide := range [...]rt.MVT{rt.I8, rt.I32, rt.I64, rt.I16} {
		if isIntegerType(t) && wide > t && r.legal[wide] {
			types = append(types, wide)
		}
	}
	return types
}

// countType returns the type of the count that shifts a t, which may be narrow.
func (r *typeRules) countType(t rt.MVT) rt.MVT {
	if r.count == rt.NoType || r.isNarrow(t) {
		return t
	}
	return r.count
}

func (r *typeRules) learn(fact *Fact, f Form) {
	switch {
	case fact.Kind == InRegisters && f.Type.Bits() > 1:
		if r.legal[f.Type] = true; isIntegerType(f.Type) {
			r.pointer = max(r.pointer, f.Type)
		}
	case fact.Kind == BooleanType:
		r.boolean = f.Type
	case fact.Kind == ShiftCountType:
		r.count = f.Type
	}
}

// with returns the type that a fact about f must have been stated with.
func (r *typeRules) with(kind FactKind, f Form) rt.MVT {
	switch held := f.registerTypes(); {
	case kind == Widened && r.isNarrow(held[0]):
		return r.holder(held[0])
	case kind == Widened:
		return r.holder(held[1])
	case f.shape() == shapeShift:
		return r.countType(f.Type)
	}
	return r.boolean
}
