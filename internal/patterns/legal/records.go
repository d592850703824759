package legal

import (
	"slices"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

const lowerSignature = "(n *runtime.SDNode) isel.Results"

func (d *deriver) errorf(r *tdfront.Record, format string, args ...any) {
	d.Diagnostics = append(d.Diagnostics, tdfront.Errorf(r.Pos(), format, args...))
}

// instances returns the records of one of the classes of Legalize.td. A
// description that does not include that file may use the name for another.
func (d *deriver) instances(class string) []*tdfront.Record {
	if d.records.Class("Total") == nil || d.records.Class("OperandTypes") == nil {
		return nil
	}
	return d.records.Instances(class)
}

func (d *deriver) predicatesOf(r *tdfront.Record) guard {
	var predicates []*model.Predicate
	for _, def := range d.Defs(r, "Predicates") {
		if p := model.Find(d.tree.Target.Predicates, def); p != nil {
			predicates = append(predicates, p)
		}
	}
	return d.when(predicates)
}

// kindOf returns the kind of an SDNode record, or nil after an error.
func (d *deriver) kindOf(def *tdfront.Record) *tree.NodeKind {
	if node := model.Find(d.tree.Target.SDNodes, def); node != nil {
		return d.tree.NodeKind(node)
	}
	return nil
}

// operation returns the opcode of an SDNode record that user needs to be a generic operation.
func (d *deriver) operation(user, def *tdfront.Record) runtime.Opcode {
	kind := d.kindOf(def)
	if kind == nil {
		return runtime.NoOpcode
	}
	if d.forms[kind.Generic] == nil {
		d.errorf(user, "%s is not a generic operation", def.Name())
	}
	return kind.Generic
}

// typeOf returns what a ValueType record stands for in each mode, which user needs to be scalars.
func (d *deriver) typeOf(user, def *tdfront.Record) (types model.ByMode[*model.ValueType]) {
	target := d.tree.Target
	add := func(mode *model.Mode, plain *tdfront.Record) {
		t := model.Find(target.Types, plain)
		if scalarOf(t) == runtime.NoType {
			d.errorf(user, "the legalizer knows i1, i8, i16, i32, i64, f32 and f64, but not %s", plain.Name())
		}
		types = append(types, model.InMode[*model.ValueType]{Mode: mode, Value: t})
	}
	switch {
	case def == nil:
	case def.IsA("HwModeSelect"):
		objects := d.Defs(def, "Objects")
		for i, mode := range d.Defs(def, "Modes") {
			add(model.Find(target.Modes, mode), objects[i])
		}
	default:
		add(target.Modes[0], def)
	}
	return types
}

// fixedType is typeOf for a type that must be the same in every mode.
func (d *deriver) fixedType(user, def *tdfront.Record) runtime.MVT {
	if def.IsA("HwModeSelect") {
		d.errorf(user, "%s depends on the mode; write a record for each type instead", def.Name())
		return runtime.NoType
	}
	return scalarOf(d.typeOf(user, def).In(nil))
}

func (d *deriver) addOperandTypes() {
	for i, r := range d.instances("OperandTypes") {
		if i > 0 {
			d.errorf(r, "a description has at most one OperandTypes")
			return
		}
		d.addOperandType(r, "BooleanType", legalize.BooleanType)
		if r.IsSet("ShiftCountType") {
			d.addOperandType(r, "ShiftCountType", legalize.ShiftCountType)
		}
	}
}

func (d *deriver) addOperandType(r *tdfront.Record, field string, kind legalize.FactKind) {
	d.eachType(d.typeOf(r, d.Def(r, field)), func(g guard, t runtime.MVT) {
		isHeld := slices.ContainsFunc(d.Facts, func(f legalize.Fact) bool {
			return f.Kind == legalize.InRegisters && slices.Contains(f.Forms, legalize.Form{Type: t})
		})
		if !isInteger(t) || t == runtime.I1 || !isHeld {
			d.errorf(r, "%s must be an integer of 8 bits or more that a register class holds, not %s", field, t)
		}
		d.add(g, legalize.Fact{Kind: kind}, legalize.Form{Type: t})
		if kind == legalize.ShiftCountType {
			d.counts = append(d.counts, countRule{g, t})
		}
	})
}

func (d *deriver) addSelectHooks() {
	target := d.tree.Target
	for _, hook := range target.SelectHooks {
		if op := d.tree.NodeKind(hook.Node).Generic; hook.Record.IsA("Total") {
			forms := d.forms[op]
			if isAccess(op) {
				forms = nil
				for _, t := range scalars() {
					forms = append(forms, accessesOf(op, t)...)
				}
			}
			d.add(d.when(hook.Predicates), legalize.Fact{Kind: legalize.Selected}, forms...)
		}
	}
	if target.Instruction("IMPLICIT_DEF") != nil {
		d.add(nil, legalize.Fact{Kind: legalize.Selected}, d.forms[runtime.Undef]...)
	}
}

func (d *deriver) addLowerHooks() {
	for _, r := range d.instances("LowerHook") {
		kind, name := d.kindOf(d.Def(r, "Node")), d.Text(r, "Method")
		if kind == nil {
			continue
		}
		def := model.DefOf(r)
		hook := d.tree.Hook(&def, name, lowerSignature)
		fact := legalize.Fact{Kind: legalize.Offered, Method: method(&d.Lowers, hook)}
		if r.IsA("Total") {
			fact.Kind = legalize.Taken
		}
		when, types := d.predicatesOf(r), d.Defs(r, "Types")
		if len(types) == 0 {
			d.add(when, fact, legalize.Form{Op: d.opcode(kind)})
		}
		for _, def := range types {
			d.eachType(d.typeOf(r, def), func(g guard, t runtime.MVT) {
				d.add(slices.Concat(when, g), fact, legalize.Form{Op: d.opcode(kind), Type: t})
			})
		}
	}
}

func (d *deriver) addPromises() {
	for _, r := range d.instances("Promise") {
		p := legalize.Promise{When: d.number(d.predicatesOf(r))}
		for _, def := range d.Defs(r, "Types") {
			p.Types = append(p.Types, d.fixedType(r, def))
		}
		for _, def := range d.Defs(r, "Only") {
			p.Only = append(p.Only, d.operation(r, def))
		}
		for _, def := range d.Defs(r, "Except") {
			p.Except = append(p.Except, d.operation(r, def))
		}
		d.Promises, d.promises = append(d.Promises, p), append(d.promises, r)
	}
}
