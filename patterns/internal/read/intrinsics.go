package read

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/patterns/internal/batch"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// An intrinsicType is an LLVMType record.
type intrinsicType struct {
	types      *typeset.Set
	overloaded bool
	matches    int // which of the overloaded types it repeats, or -1
}

// An intrinsic is an Intrinsic record while it is read.
type intrinsic struct {
	model.Intrinsic
	fields
	op     Operator
	prefix string
}

func (r *reader) readIntrinsics(ctx context.Context) {
	defs := r.Records.Instances("Intrinsic")
	intrinsics := make([]*intrinsic, len(defs))
	pointer := r.setNamed("iPTR")
	err := batch.Run(ctx, len(defs), func() func(int) bool {
		known := map[*tdfront.Record]intrinsicType{}
		return func(i int) bool {
			intrinsics[i] = r.readIntrinsic(defs[i], pointer, known)
			return true
		}
	})
	if err != nil {
		return
	}
	slices.SortFunc(intrinsics, func(a, b *intrinsic) int {
		return cmp.Or(strings.Compare(a.prefix, b.prefix), strings.Compare(a.LLVMName, b.LLVMName), byID(a.Record, b.Record))
	})
	for i, in := range intrinsics {
		in.ID = i + 1
		r.Diagnostics = append(r.Diagnostics, in.Diagnostics...)
		r.Target.Intrinsics = append(r.Target.Intrinsics, &in.Intrinsic)
		if in.op.SDNode != nil {
			r.define(in.Record, &in.op)
		}
	}
}

// readIntrinsic changes nothing that is shared. An intrinsic's first operand is
// its ID, which has the type id.
func (r *reader) readIntrinsic(def *tdfront.Record, id *typeset.Set, known map[*tdfront.Record]intrinsicType) *intrinsic {
	in := &intrinsic{prefix: optional.Text(def, "TargetPrefix")}
	in.Def, in.LLVMName = model.DefOf(def), optional.Text(def, "LLVMName")
	if in.LLVMName == "" {
		in.LLVMName = "llvm." + strings.ReplaceAll(strings.TrimPrefix(in.Name, "int_"), "_", ".")
	}
	effects := in.intrinsicEffects(def)
	in.Properties = in.properties(def) | effects

	results := in.optionalDefs(def, "RetTypes")
	signature := r.signature(in, append(results, in.optionalDefs(def, "ParamTypes")...), known)
	in.op.Results = signature[:len(results)]
	in.op.Params = append(make([]Param, 0, 1+len(signature)-len(results)), Param{Types: id})
	for _, types := range signature[len(results):] {
		in.op.Params = append(in.op.Params, Param{Types: types})
	}

	carrier := "intrinsic_wo_chain"
	if len(results) == 0 {
		carrier = "intrinsic_void"
	} else if effects.Has(model.SDNPMayLoad | model.SDNPMayStore | model.SDNPSideEffect) {
		carrier = "intrinsic_w_chain"
	}
	if node := r.Operators[r.Records.Def(carrier)]; node != nil {
		in.op.Op = model.Op{Kind: model.SDNodeOp, Spelling: carrier, SDNode: node.SDNode, Intrinsic: &in.Intrinsic}
	}
	return in
}

// signature returns the types that each of an intrinsic's LLVMTypes allows. One
// that repeats an overloaded type allows what that does, but is not tied to it.
func (r *reader) signature(in *intrinsic, records []*tdfront.Record, known map[*tdfront.Record]intrinsicType) []*typeset.Set {
	var overloads []*typeset.Set
	for _, record := range records {
		t, ok := known[record]
		if !ok {
			t.matches = -1
			if record.IsA("LLVMMatchType") {
				t.matches = int(in.Int(record, "Number"))
			}
			vt := r.types[in.fields.Def(record, "VT")]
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
			in.errorAt(in.Record, in.Pos, "%s repeats its overloaded type %d, but has only %d", in.Name, t.matches, len(overloads))
		}
	}
	return signature
}

// intrinsicEffects reads IntrProperties. An intrinsic that says nothing of
// memory may do anything.
func (f *fields) intrinsicEffects(def *tdfront.Record) model.Properties {
	const access = model.SDNPMayLoad | model.SDNPMayStore
	effects, unbounded := access, model.SDNPSideEffect
	for _, property := range f.optionalDefs(def, "IntrProperties") {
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
