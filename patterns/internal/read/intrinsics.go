package read

import (
	"slices"
	"strings"

	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// An intrinsicType is an LLVMType record.
type intrinsicType struct {
	types      *typeset.Set
	overloaded bool
	matches    int // which of the overloaded types it repeats, or -1
}

func (r *reader) readIntrinsics() {
	type entry struct {
		model.Intrinsic
		op     Operator
		prefix string
	}
	defs := r.Records.DerivedFrom("Intrinsic")
	entries := make([]*entry, len(defs))
	for i, def := range defs {
		name := optionalText(def, "LLVMName")
		if name == "" {
			name = "llvm." + strings.ReplaceAll(strings.TrimPrefix(def.Name(), "int_"), "_", ".")
		}
		entries[i] = &entry{Intrinsic: model.Intrinsic{Def: defOf(def), LLVMName: name}, prefix: optionalText(def, "TargetPrefix")}
	}
	slices.SortStableFunc(entries, func(a, b *entry) int {
		if a.prefix != b.prefix {
			return strings.Compare(a.prefix, b.prefix)
		}
		return strings.Compare(a.LLVMName, b.LLVMName)
	})

	known, id := map[*tdfront.Record]intrinsicType{}, r.setNamed("iPTR")
	for i, e := range entries {
		def := e.Record
		effects := r.intrinsicEffects(def)
		e.ID, e.Properties = i+1, r.properties(def)|effects
		r.Target.Intrinsics = append(r.Target.Intrinsics, &e.Intrinsic)

		results := r.optionalDefs(def, "RetTypes")
		signature := r.signature(def, append(results, r.optionalDefs(def, "ParamTypes")...), known)
		e.op.Results = signature[:len(results)]
		e.op.Params = append(make([]Param, 0, 1+len(signature)-len(results)), Param{Types: id})
		for _, types := range signature[len(results):] {
			e.op.Params = append(e.op.Params, Param{Types: types})
		}

		carrier := "intrinsic_wo_chain"
		if len(results) == 0 {
			carrier = "intrinsic_void"
		} else if effects.Has(model.SDNPMayLoad | model.SDNPMayStore | model.SDNPSideEffect) {
			carrier = "intrinsic_w_chain"
		}
		if node := r.Operators[r.Records.Def(carrier)]; node != nil && node.SDNode != nil {
			e.op.Op = model.Op{Kind: model.SDNodeOp, Spelling: carrier, SDNode: node.SDNode, Intrinsic: &e.Intrinsic}
			r.define(def, &e.op)
		}
	}
}

// signature returns the types that each of an intrinsic's LLVMTypes allows. One
// that repeats an overloaded type allows what that does, but is not tied to it.
func (r *reader) signature(def *tdfront.Record, records []*tdfront.Record, known map[*tdfront.Record]intrinsicType) []*typeset.Set {
	var overloads []*typeset.Set
	for _, record := range records {
		t, ok := known[record]
		if !ok {
			t.matches = -1
			if record.IsA("LLVMMatchType") {
				t.matches = int(r.Int(record, "Number"))
			}
			vt := r.typeOf(record, "VT")
			t.types = r.Universe.Of(vt)
			t.overloaded = len(vt) == 1 && vt[0].Value.Kind == model.OverloadedType
			known[record] = t
		}
		if t.overloaded {
			overloads = append(overloads, t.types)
		}
	}
	signature := make([]*typeset.Set, len(records))
	for i, record := range records {
		switch t := known[record]; {
		case t.matches < 0:
			signature[i] = t.types
		case t.matches < len(overloads):
			signature[i] = overloads[t.matches]
		default:
			r.errorAt(def, def.Pos(), "%s repeats its overloaded type %d, but has only %d", def.Name(), t.matches, len(overloads))
		}
	}
	return signature
}

// intrinsicEffects reads IntrProperties. An intrinsic that says nothing of
// memory may do anything.
func (r *reader) intrinsicEffects(def *tdfront.Record) model.Properties {
	const access = model.SDNPMayLoad | model.SDNPMayStore
	effects, unbounded := access, model.SDNPSideEffect
	for _, property := range r.optionalDefs(def, "IntrProperties") {
		switch property.Name() {
		case "Commutative":
			effects |= model.SDNPCommutative
		case "IntrHasSideEffects":
			effects |= model.SDNPSideEffect
		case "IntrNoMem":
			effects, unbounded = effects&^access, 0
		case "IntrReadMem":
			effects, unbounded = effects&^model.SDNPMayStore, 0
		case "IntrWriteMem":
			effects, unbounded = effects&^model.SDNPMayLoad, 0
		case "IntrArgMemOnly", "IntrInaccessibleMemOnly", "IntrInaccessibleMemOrArgMemOnly":
			unbounded = 0
		default:
			if property.IsA("IntrRead") || property.IsA("IntrWrite") {
				unbounded = 0
			}
		}
	}
	return effects | unbounded
}
