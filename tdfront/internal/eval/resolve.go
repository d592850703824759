package eval

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// MaxDepth is how deep evaluation may nest, over all the values, fields and
// instances that are in progress. It keeps within Go's stack.
const MaxDepth = 250_000

// A resolver substitutes for variables and folds what then can be folded. The
// values of variables come from its bindings, from the fields of its record,
// or from the resolver that it is derived from.
type resolver struct {
	e     *Evaluator
	store *value.Store
	mask  value.Mask // of all that it can change
	stamp uint32     // marks the results that it has left in nodes
	manner

	bindings []binding

	fields           []value.Value // what each field has resolved to, or None
	oldName, newName value.Value   // of an anonymous record that is renumbered

	outer    *resolver
	shadowed []value.Value // Small symbols that outer must not see
}

// A manner is what folding depends on, besides the operands.
type manner struct {
	record    *value.Record // that the values belong to, or nil
	final     bool          // a name that is not defined now never will be
	keepUnset bool          // a reference to an unset bit stays a reference
	postpone  bool          // make no instances
}

type binding struct {
	name  value.Symbol
	value value.Value
	state bindingState
}

type bindingState uint8

const (
	unresolved bindingState = iota
	resolving
	resolved
)

// inProgress marks a field that is being resolved. It is no field's value.
const inProgress = ^value.Value(0) &^ 3

// newResolver returns a resolver that changes nothing yet. Resolvers are
// released in the reverse order of their making.
func (e *Evaluator) newResolver(record *value.Record) *resolver {
	e.Store.Charge(2)
	if e.active == len(e.resolvers) {
		e.resolvers = append(e.resolvers, &resolver{e: e, store: e.Store})
	}
	r := e.resolvers[e.active]
	e.active++
	e.stamps++
	r.mask, r.stamp, r.manner = value.Always, e.stamps, manner{record: record}
	r.bindings, r.fields, r.oldName, r.newName = r.bindings[:0], r.fields[:0], value.None, value.None
	r.outer = nil
	return r
}

func (r *resolver) release() { r.e.active-- }

// bound readies r once its bindings are in place.
func (r *resolver) bound() *resolver {
	for i := range r.bindings {
		r.mask |= r.bindings[i].name.Mask()
	}
	return r
}

func (e *Evaluator) substitution(record *value.Record, bindings []binding) *resolver {
	e.Store.Charge(len(bindings) / 4)
	r := e.newResolver(record)
	r.bindings = append(r.bindings, bindings...)
	return r.bound()
}

// finalize makes r look up names for good.
func (r *resolver) finalize() {
	r.e.stamps++
	r.final, r.mask, r.stamp = true, r.mask|value.Final, r.e.stamps
}

// derive returns a resolver with r's variables, but for the shadowed ones.
func (r *resolver) derive(manner manner, shadowed []value.Value) *resolver {
	d := r.e.newResolver(r.record)
	d.mask, d.manner, d.outer, d.shadowed = r.mask, manner, r, shadowed
	return d
}

// resolveRecord resolves the name, the fields and the checks of r's record.
func (r *resolver) resolveRecord() {
	record := r.record
	record.Name = r.resolve(record.Name)
	if record.Class != nil {
		for i := range record.Class.Params {
			param := &record.Class.Params[i]
			param.Default = r.refit(param.Field, param.Default, r.resolve(param.Default))
		}
	}
	r.store.Charge(len(record.Values) / 16)
	for i, v := range record.Values {
		if v.IsOpen() {
			record.Values[i] = r.refit(record.Layout.Fields()[i], v, r.resolveOpen(v))
		}
	}
	for i, check := range record.Checks {
		record.Checks[i] = r.resolveCheck(check)
	}
}

// refit converts what a field has resolved to back to the field's type.
func (r *resolver) refit(field value.Field, old, v value.Value) value.Value {
	if v == old {
		return v
	}
	r.e.needSound(v)
	fitted := r.store.Fit(v, field.Type)
	if fitted == value.None {
		r.e.fail(r.record.History.LastSet(field.Name), "%s has type %s, so it cannot be %s",
			r.store.SymbolName(field.Name), r.store.TypeName(field.Type), r.e.typed(v))
	}
	return fitted
}

func (r *resolver) resolveCheck(check value.Check) value.Check {
	r.store.Charge(1)
	return value.Check{Pos: check.Pos, Cond: r.resolve(check.Cond), Message: r.resolve(check.Message)}
}

func (r *resolver) resolve(v value.Value) value.Value {
	if !v.IsOpen() {
		return v
	}
	return r.resolveOpen(v)
}

func (r *resolver) resolveOpen(v value.Value) value.Value {
	n := r.store.Open(v)
	if n.Mask&r.mask == 0 {
		return v
	}
	if n.Stamp == r.stamp {
		return n.Memo
	}
	e := r.e
	r.store.Charge(1)
	if e.depth++; e.depth > MaxDepth {
		panic(value.Limit(fmt.Sprintf("evaluation is nested deeper than the limit of %d", MaxDepth)))
	}
	cycles, result := e.cycles, v
	switch n.Kind {
	case value.KindVar:
		if found := r.variable(n.Symbol()); found != value.None {
			result = found
		}
	case value.KindAnonymous:
		result = r.anonymousName(v)
	case value.KindBits:
		result = r.bits(v, &n.Node)
	case value.KindInstance:
		result = r.instance(v, n)
	case value.KindOp:
		result = r.operation(v, &n.Node)
	default:
		result = r.rebuild(v, &n.Node, len(e.stack))
	}
	e.depth--
	if cycles == e.cycles { // otherwise the result depends on where the cycle was entered
		n.Stamp, n.Memo = r.stamp, result
	}
	return result
}

// variable returns the value of a variable, or None.
func (r *resolver) variable(name value.Symbol) value.Value {
	for ; r.outer != nil; r = r.outer {
		if slices.Contains(r.shadowed, value.Small(name)) {
			return value.None
		}
	}
	if len(r.fields) > 0 {
		return r.field(name)
	}
	r.store.Charge(len(r.bindings) / 16)
	for i := len(r.bindings) - 1; i >= 0; i-- {
		b := &r.bindings[i]
		switch {
		case b.name != name:
			continue
		case b.state == resolving:
			r.e.cycles++
			return value.None
		case b.state == unresolved && b.value.IsOpen() && len(r.bindings) > 1:
			// A default may use the other arguments.
			b.state = resolving
			b.value = r.resolveOpen(b.value)
			b.state = resolved
		}
		return b.value
	}
	return value.None
}

func (r *resolver) field(name value.Symbol) value.Value {
	i := r.record.Layout.Find(name)
	if i < 0 {
		return value.None
	}
	if r.fields[i] == inProgress {
		r.e.cycles++
		return value.None
	}
	if v := r.record.Values[i]; r.fields[i] == value.None && v != value.Unset {
		r.fields[i] = inProgress
		r.fields[i] = r.resolve(v)
	}
	return r.fields[i]
}

func (r *resolver) anonymousName(v value.Value) value.Value {
	root := r
	for root.outer != nil {
		root = root.outer
	}
	if root.newName != value.None && r.store.Equal(v, root.oldName) {
		v = root.newName
	} else if !r.final {
		return v
	}
	return r.store.Settle(v)
}

// push resolves values onto the stack.
func (r *resolver) push(values []value.Value) {
	r.store.Charge(len(values) / 8)
	for _, v := range values {
		v = r.resolve(v)
		r.e.stack = append(r.e.stack, v)
	}
}

// rebuild resolves those operands of n that are not on the stack above base
// yet, pops them all, and folds.
func (r *resolver) rebuild(v value.Value, n *value.Node, base int) value.Value {
	e, old := r.e, r.store.Operands(n)
	r.push(old[len(e.stack)-base:])
	operands := e.stack[base:]
	if changed := !slices.Equal(operands, old); changed || r.final && n.Kind == value.KindOp && looksUpNames(n.Op()) {
		if folded := e.fold(n, operands, r.manner); folded != value.None {
			v = folded
		} else if changed {
			v = r.store.Make(n, operands)
		}
	}
	e.stack = e.stack[:base]
	return v
}

func looksUpNames(op syntax.Op) bool {
	return op == syntax.Cast || op == syntax.Exists || op == syntax.Instances
}

func (r *resolver) bits(v value.Value, n *value.Node) value.Value {
	e, s := r.e, r.store
	base, old := len(e.stack), s.Operands(n)
	s.Charge(len(old) / 2)
	var source, resolvedSource value.Value // neighbours mostly select from the same value
	for _, bit := range old {
		result := bit
		if bit.IsOpen() {
			if selection := s.Open(bit); selection.Kind != value.KindBitOf {
				result = s.Bit(r.resolveOpen(bit), 0)
			} else if selection.Mask&r.mask != 0 {
				if from := s.Operands(&selection.Node)[0]; from != source {
					source, resolvedSource = from, r.resolve(from)
				}
				if resolvedSource != source {
					result = s.Bit(resolvedSource, selection.Index())
				}
			}
			if result == value.Unset && r.keepUnset {
				result = bit
			}
		}
		e.stack = append(e.stack, result)
	}
	if bits := e.stack[base:]; !slices.Equal(bits, old) {
		v = s.Make(n, bits)
	}
	e.stack = e.stack[:base]
	return v
}

func (r *resolver) instance(v value.Value, n *value.OpenNode) value.Value {
	e, old := r.e, r.store.Operands(&n.Node)
	base := len(e.stack)
	if plain := (manner{record: r.record, postpone: r.postpone}); plain == r.manner {
		r.push(old)
	} else {
		d := r.derive(plain, nil)
		d.push(old)
		d.release()
	}
	if operands := e.stack[base:]; !slices.Equal(operands, old) || e.Cautious && n.Mask&value.Always != 0 {
		v = e.foldInstance(&n.Node, operands, r.postpone)
	}
	e.stack = e.stack[:base]
	return v
}

func (r *resolver) operation(v value.Value, n *value.Node) value.Value {
	e, old := r.e, r.store.Operands(n)
	base := len(e.stack)
	switch op := n.Op(); op {
	case syntax.If:
		cond := r.resolve(old[0])
		if arm := e.choose(cond, old[1], old[2]); arm != value.None {
			return r.resolve(arm)
		}
		e.stack = append(e.stack, cond)
		r.pushUndecided(old[1:])
	case syntax.Cond:
		if e.Cautious && e.recursion > 0 {
			return r.cautiousCond(v, n)
		}
		r.pushUndecided(old)
	case syntax.And, syntax.Or:
		first := r.resolve(old[0])
		if r.store.Decides(op, first) {
			return r.store.Convert(first, value.IntType)
		}
		e.stack = append(e.stack, first)
	case syntax.Foreach, syntax.Filter, syntax.Foldl:
		body := value.BodyOf(n)
		r.push(old[:body])
		d := r.derive(manner{record: r.record, final: r.final, postpone: r.postpone}, old[body+1:])
		d.push(old[body : body+1])
		d.release()
	}
	return r.rebuild(v, n, base)
}

// pushUndecided resolves the arms of a condition that may not take them.
func (r *resolver) pushUndecided(arms []value.Value) {
	e := r.e
	switch {
	case e.recursion == 0:
		r.push(arms)
	case e.Cautious:
		cautious := r.manner
		cautious.postpone = true
		d := r.derive(cautious, nil)
		d.push(arms)
		d.release()
	default:
		e.speculation++
		r.push(arms)
		e.speculation--
	}
}

// cautiousCond resolves a !cond as a chain of !if, where LLVM resolves every arm.
func (r *resolver) cautiousCond(v value.Value, n *value.Node) value.Value {
	e, old := r.e, r.store.Operands(n)
	base := len(e.stack)
	for i := 0; i < len(old); i += 2 {
		holds, known := r.store.AsInt(r.resolve(old[i]))
		if !known {
			break
		}
		if holds != 0 {
			return e.condResult(n, r.resolve(old[i+1]))
		}
	}
	r.pushUndecided(old)
	return r.rebuild(v, n, base)
}
