package read

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// The work on one set of types grows with the square of these.
const (
	maxModes = 256
	maxTypes = 4096
)

func (r *reader) readModes() {
	r.Target.Modes = []*model.Mode{{Def: model.Def{Name: "DefaultMode"}}}
	for _, def := range r.Records.DerivedFrom("HwMode") {
		mode := r.Target.Modes[0]
		if def.Name() != mode.Name {
			if len(r.Target.Modes) == maxModes {
				r.errorAt(def, def.Pos(), "%s is past the limit of %d hardware modes", def.Name(), maxModes)
				return
			}
			mode = &model.Mode{
				Index:      len(r.Target.Modes),
				Predicates: lookUp(&r.fields, def, "Predicates", r.predicates),
				Features:   optional.Text(def, "Features"),
			}
			r.Target.Modes = append(r.Target.Modes, mode)
		}
		mode.Def = model.DefOf(def)
		r.modes[def] = mode
	}
}

// byMode reads a HwModeSelect record, whose objects are among values.
func byMode[T any](r *reader, def *tdfront.Record, values map[*tdfront.Record]*T) model.ByMode[*T] {
	modes, objects := lookUp(&r.fields, def, "Modes", r.modes), lookUp(&r.fields, def, "Objects", values)
	if len(modes) != len(objects) {
		if r.Err() == nil {
			r.errorAt(def, def.Pos(), "%s has %d modes but %d values", def.Name(), len(modes), len(objects))
		}
		return nil
	}
	var selected model.ByMode[*T]
	for i, mode := range modes {
		if slices.Contains(modes[:i], mode) {
			r.errorAt(def, def.Pos(), "%s lists the mode %s twice", def.Name(), mode.Name)
		}
		selected = append(selected, model.InMode[*T]{Mode: mode, Value: objects[i]})
	}
	slices.SortFunc(selected, func(a, b model.InMode[*T]) int { return cmp.Compare(a.Mode.Index, b.Mode.Index) })
	return selected
}

func inAllModes[T any](r *reader, value T) model.ByMode[T] {
	return model.ByMode[T]{{Mode: r.Target.Modes[0], Value: value}}
}

func (r *reader) readTypes() {
	plain := map[*tdfront.Record]*model.ValueType{}
	numbered := map[int]string{}
	defs := r.Records.Instances("ValueType")
	for _, def := range defs {
		if def.IsA("HwModeSelect") {
			continue
		}
		name := optional.Text(def, "LLVMName")
		if name == "" {
			// Older records with one number are one type, named by the first.
			number := optional.Int(def, "Value", -def.ID())
			numbered[number] = cmp.Or(numbered[number], currentName(def.Name()))
			name = numbered[number]
		}
		if r.typeNamed[name] == nil {
			if len(r.Target.Types) == maxTypes {
				r.errorAt(def, def.Pos(), "this is past the limit of %d value types", maxTypes)
				return
			}
			r.addType(def, name, plain)
		}
		plain[def] = r.typeNamed[name]
		r.types[def] = inAllModes(r, plain[def])
	}
	for _, def := range defs {
		if def.IsA("HwModeSelect") {
			r.types[def] = byMode(r, def, plain)
		}
	}
	for _, name := range []string{"Other", "i32", "iPTR"} {
		if r.typeNamed[name] == nil {
			r.errorAt(r.Target.Record, r.Target.Pos, "the value type %s is not defined; include llvm/Target/Target.td", name)
		}
	}
}

// currentName returns LLVM 22's name for the type of an older record.
func currentName(record string) string {
	switch record {
	case "OtherVT":
		return "Other"
	case "FlagVT":
		return "Glue"
	case "untyped":
		return "Untyped"
	case "MetadataVT":
		return "Metadata"
	case "iPTRAny":
		return "pAny"
	}
	return record
}

func (r *reader) addType(def *tdfront.Record, name string, earlier map[*tdfront.Record]*model.ValueType) {
	t := &model.ValueType{Def: model.DefOf(def), Index: len(r.Target.Types), Bits: int(r.Int(def, "Size"))}
	t.Name = name
	r.Target.Types = append(r.Target.Types, t)
	r.typeNamed[name] = t

	switch {
	case name == "iPTR":
		t.Kind = model.PointerType
	case slices.Contains([]string{"Any", "iAny", "fAny", "vAny", "pAny"}, name):
		t.Kind = model.OverloadedType
	case def.Value("isInteger") == nil:
		r.shapeFromName(t)
	case optional.IsTrue(def, "isInteger"):
		t.Kind = model.IntType
	case optional.IsTrue(def, "isFP"):
		t.Kind = model.FloatType
	}
	if optional.IsTrue(def, "isVector") {
		t.Lanes, t.Element = int(r.Int(def, "nElem")), earlier[r.Def(def, "ElementType")]
	}
	t.TupleFields = optional.Int(def, "NF", 0)
	t.Scalable = t.Scalable || optional.IsTrue(def, "isScalable") || t.TupleFields > 0
	t.Capability = optional.IsTrue(def, "isCheriCapability")
}

// shapeFromName reads names such as i32, bf16, v4f32 and nxv2i64.
func (r *reader) shapeFromName(t *model.ValueType) {
	const digits = "0123456789"
	rest, scalable := strings.CutPrefix(t.Name, "nx")
	if rest, ok := strings.CutPrefix(rest, "v"); ok {
		element := strings.TrimLeft(rest, digits)
		lanes, err := strconv.Atoi(strings.TrimSuffix(rest, element))
		if e := r.typeNamed[element]; e != nil && err == nil {
			t.Kind, t.Lanes, t.Element, t.Scalable = e.Kind, lanes, e, scalable
		}
		return
	}
	switch strings.TrimRight(t.Name, digits) {
	case "i":
		t.Kind = model.IntType
	case "f", "bf", "ppcf":
		t.Kind = model.FloatType
	}
}

// typeOf reads a field that holds a ValueType.
func (r *reader) typeOf(def *tdfront.Record, field string) model.ByMode[*model.ValueType] {
	return r.types[r.Def(def, field)]
}

// setNamed returns the set of one of the types that readTypes demands.
func (r *reader) setNamed(name string) *typeset.Set {
	return r.Universe.Of(inAllModes(r, r.typeNamed[name]))
}
