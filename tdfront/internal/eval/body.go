package eval

import (
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// fill gives a class or a def its parents, the enclosing lets and its body.
func (e *Evaluator) fill(r *value.Record, parents []*syntax.Instance, body []syntax.Stmt) {
	e.record = r
	e.push(recordScope(r))
	e.enter(inRecord, r.Pos, r)
	for _, ref := range parents {
		if !e.try(func() {
			class, args := e.parent(ref)
			e.inherit(r, class, args, ref.Pos())
		}) {
			e.inheritDespiteError(r, e.Classes[ref.Class])
		}
	}
	e.applyLets(r)
	for _, item := range body {
		e.at = item.Pos()
		if !e.try(func() { e.item(r, item) }) {
			r.Broken = true
		}
	}
	e.leave()
	e.pop()
	e.record = nil
}

func (e *Evaluator) item(r *value.Record, item syntax.Stmt) {
	switch s := item.(type) {
	case *syntax.BadStmt:
		e.loseDeclared(s)
		r.Broken = true
	case *syntax.FieldStmt:
		e.declare(r, s)
	case *syntax.Binding:
		l := let{Binding: s, field: e.Store.Symbol(s.Field), bits: e.bitNumbers(s.Bits)}
		t := r.Layout.Fields()[e.slotOf(r, l)].Type
		if _, ok := e.Store.Width(t); ok && l.bits != nil {
			t = e.Store.BitsType(len(l.bits))
		}
		l.value = e.value(s.Value, t)
		e.set(r, l)
	case *syntax.DefvarStmt:
		r.Broken = !e.defvar(s) || r.Broken
	default:
		r.Checks = append(r.Checks, e.check(s))
	}
}

// declare adds a field. Declaring one again keeps its type and unsets it.
func (e *Evaluator) declare(r *value.Record, s *syntax.FieldStmt) {
	name, pos := s.Name.Name, s.Name.Pos()
	e.refuseReserved(s.Name)
	if _, ok := e.scope.defvars[name]; ok {
		e.fail(pos, "%s is already defined by a defvar", name)
	}
	field := value.Field{Name: e.Store.Symbol(name), Marked: s.Marked}
	if !e.try(func() { field.Type = e.typ(s.Type) }) {
		e.lostNames[name] = true
		panic(abandon{})
	}
	unset := e.Store.Fit(value.Unset, field.Type)
	slot := r.Layout.Find(field.Name)
	if slot < 0 {
		slot = len(r.Values)
		e.Store.AddField(r, field, unset)
	} else {
		e.redeclare(r, slot, field, unset, pos)
	}
	e.Store.NoteField(r, field.Name, pos, false)
	if s.Value != nil {
		r.Values[slot] = e.assigned(r.Layout.Fields()[slot], e.value(s.Value, field.Type), pos, syntax.Start(s.Value))
	}
}

func (e *Evaluator) redeclare(r *value.Record, slot int, field value.Field, v value.Value, pos syntax.Pos) {
	old := r.Layout.Fields()[slot].Type
	if v = e.Store.Fit(v, old); v == value.None {
		e.failWith(syntax.Errorf(pos, "field %s has type %s here, but already has type %s",
			e.Store.SymbolName(field.Name), e.Store.TypeName(field.Type), e.Store.TypeName(old)).
			WithNote(r.History.LastSet(field.Name), "the earlier field is here"))
	}
	r.Values[slot] = v
}

// assigned returns v as the new value of a field that is named at namePos.
func (e *Evaluator) assigned(field value.Field, v value.Value, namePos, valuePos syntax.Pos) value.Value {
	name := e.Store.SymbolName(field.Name)
	if v.IsOpen() && e.Store.Kind(v) == value.KindVar && e.Store.Node(v).Symbol() == field.Name {
		e.fail(namePos, "%s cannot be set to itself", name)
	}
	fitted := e.Store.Fit(v, field.Type)
	if fitted == value.None {
		d := syntax.Errorf(valuePos, "%s has type %s, so it cannot be %s", name, e.Store.TypeName(field.Type), e.typed(v))
		if !e.Files.SameLine(namePos, valuePos) {
			d = d.WithNote(namePos, "%s is set here", name)
		}
		e.failWith(d)
	}
	return fitted
}

// A let is an evaluated binding. Its value is None if it had an error.
type let struct {
	*syntax.Binding
	field value.Symbol
	bits  []int64 // which bits of the field the value's bits go to, lowest first
	value value.Value
}

func (e *Evaluator) applyLets(r *value.Record) {
	for _, l := range e.lets {
		if l.value == value.None || !e.try(func() { e.set(r, l) }) {
			r.Broken = true
		}
	}
}

func (e *Evaluator) slotOf(r *value.Record, l let) int {
	slot := r.Layout.Find(l.field)
	if slot < 0 && r.Partial {
		panic(abandon{})
	}
	if slot < 0 {
		e.failUnknown(l.Pos(), unknownField, l.Field, e.fieldNames(r))
	}
	return slot
}

func (e *Evaluator) set(r *value.Record, l let) {
	e.Store.Charge(4)
	slot, v := e.slotOf(r, l), l.value
	if l.bits != nil {
		v = e.withBits(r.Values[slot], l)
	}
	r.Values[slot] = e.assigned(r.Layout.Fields()[slot], v, l.Pos(), syntax.Start(l.Value))
	e.Store.NoteField(r, l.field, l.Pos(), true)
}

// withBits returns old with the bits that l sets replaced.
func (e *Evaluator) withBits(old value.Value, l let) value.Value {
	oldBits, ok := e.Store.AsBits(old)
	if !ok {
		e.fail(l.Pos(), "%s is not of type bits, so it has no bits to set", l.Field)
	}
	v := e.Store.Cast(l.value, e.Store.BitsType(len(l.bits)))
	if v == value.None {
		e.fail(l.Pos(), "these bits of %s have type bits<%d>, so they cannot be %s", l.Field, len(l.bits), e.typed(l.value))
	}
	base := len(e.stack)
	e.stack = append(e.stack, make([]value.Value, len(oldBits))...)
	bits := e.stack[base:]
	for i, number := range l.bits {
		if number >= int64(len(bits)) {
			e.fail(l.Pos(), "%s has type bits<%d>, so it has no bit %d", l.Field, len(bits), number)
		}
		if bits[number] != value.None {
			e.fail(l.Pos(), "bit %d of %s is set twice", number, l.Field)
		}
		bits[number] = e.Store.Bit(v, i)
	}
	for i, bit := range bits {
		if bit == value.None {
			bits[i] = oldBits[i]
		}
	}
	e.stack = e.stack[:base]
	return e.Store.Bits(bits)
}
