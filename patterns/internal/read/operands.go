package read

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// An operandKind is a kind of operand with the types that it accepts.
type operandKind struct {
	model.OperandKind
	Param
}

func (r *reader) readOperandKinds() {
	var defs []*tdfront.Record
	for _, class := range []string{"RegisterClass", "RegClassByHwMode", "RegisterOperand", "Operand", "PointerLikeRegClass", "unknown_class"} {
		defs = append(defs, r.Records.Instances(class)...)
	}
	slices.SortFunc(defs, byID)
	defs = slices.Compact(defs)

	for _, def := range defs {
		kind := r.readOperandKind(def)
		r.kinds[def] = kind
		r.Target.OperandKinds = append(r.Target.OperandKinds, &kind.OperandKind)
		switch op := (model.Op{Kind: model.ClassLeaf, Operand: &kind.OperandKind}); {
		case kind.Form == model.ValueOperand:
			op.Kind = model.OperandLeaf
			r.defineLeaf(def, op, kind.Types)
		case def.IsA("RegisterClass") || def.IsA("RegClassByHwMode"):
			// Without a name it is the class's number, as in COPY_TO_REGCLASS.
			r.defineLeaf(def, op, kind.Types).Unnamed = r.setNamed("i32")
		case kind.Form != model.UnknownOperand:
			r.defineLeaf(def, op, kind.Types)
		}
	}
	for _, def := range defs {
		kind := r.kinds[def]
		parts, _ := def.Value("MIOperandInfo").(tdfront.Dag)
		for i, arg := range parts.Args() {
			if part := r.partKind(def, arg); part != nil {
				kind.Sub = append(kind.Sub, &model.Operand{Name: arg.Name, Kind: &part.OperandKind, Index: i})
				kind.Parts = append(kind.Parts, part.Types)
			}
		}
	}
}

func (r *reader) readOperandKind(def *tdfront.Record) *operandKind {
	kind := &operandKind{OperandKind: model.OperandKind{Def: model.DefOf(def), OperandType: optional.Text(def, "OperandType")}}
	switch {
	case def.IsA("RegisterOperand"):
		r.setClass(kind, r.Def(def, "RegClass"))
	case def.IsA("RegisterClass") || def.IsA("RegClassByHwMode"):
		r.setClass(kind, def)
	case def.IsA("Operand"):
		kind.Form, kind.Type = model.ValueOperand, r.typeOf(def, "Type")
		kind.Types = r.Universe.Of(kind.Type)
		defaults, _ := def.Value("DefaultOps").(tdfront.Dag)
		kind.HasDefault = defaults.Len() > 0
	case def.IsA("PointerLikeRegClass"):
		kind.Form, kind.Types = model.PointerOperand, r.setNamed("iPTR")
	}
	return kind
}

func (r *reader) setClass(kind *operandKind, def *tdfront.Record) {
	kind.Form = model.RegisterOperand
	if class := r.classes[def]; class != nil {
		kind.Class, kind.Types = inAllModes(r, class), r.Universe.Of(class.Types...)
		return
	}
	if !def.IsA("RegClassByHwMode") {
		r.errorf(kind.Record, "RegClass", "%s has no register class", kind.Name)
		return
	}
	kind.Class = byMode(r, def, r.classes)
	var modes model.ByMode[typeset.Types]
	for _, class := range kind.Class {
		var types typeset.Types
		for _, t := range class.Value.Types {
			if t := t.In(class.Mode); t != nil {
				types = append(types, t)
			} else {
				r.errorAt(def, def.Pos(), "%s is %s in %s, but one of that class's types has no value in that mode",
					def.Name(), class.Value.Name, class.Mode.Name)
			}
		}
		modes = append(modes, model.InMode[typeset.Types]{Mode: class.Mode, Value: types})
	}
	kind.Types = r.Universe.OfEachMode(modes)
}

// partKind returns the kind of a sub-operand, which may be a bare value type.
func (r *reader) partKind(def *tdfront.Record, arg tdfront.Arg) *operandKind {
	record, _ := arg.Value.(*tdfront.Record)
	if t := r.types[record]; t != nil {
		return &operandKind{model.OperandKind{Def: model.DefOf(record), Form: model.ValueOperand, Type: t}, Param{Types: r.Universe.Of(t)}}
	}
	return r.kindOf(&r.fields, def, arg)
}

// kindOf returns the kind of an entry in an operand list of def, or nil.
func (r *reader) kindOf(f *fields, def *tdfront.Record, arg tdfront.Arg) *operandKind {
	record, _ := arg.Value.(*tdfront.Record)
	kind := r.kinds[record]
	if kind == nil {
		f.errorAt(def, arg.Pos, "%s cannot be an operand of %s: it is neither a register class nor an Operand", arg.Value, def.Name())
	}
	return kind
}
