package eval

import (
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// An entry is one of the things that a multiclass or a loop holds.
type entry struct {
	record *value.Record
	loop   *loop
	check  *value.Check
}

// A loop is a foreach, or an arm of an if.
type loop struct {
	pos         syntax.Pos
	hasVariable bool
	variable    value.Symbol
	list        value.Value
	entries     []entry
}

// An expansion says how to copy entries.
type expansion struct {
	bindings []binding
	into     *[]entry   // if nil, the copies are defined and checked at once
	site     syntax.Pos // of the defm, if there is one
	inLoop   bool
	final    bool // no variable will be bound later, so every loop must run
}

// emit hands an entry to whatever encloses the current statement.
func (e *Evaluator) emit(en entry) {
	var into *[]entry
	switch {
	case e.loop != nil:
		e.loop.entries = append(e.loop.entries, en)
		return
	case e.multiclass != nil:
		into = &e.multiclass.entries
	}
	if en.loop != nil {
		e.expandLoop(en.loop, expansion{into: into, final: into == nil})
	} else {
		e.deliver(en, into)
	}
}

func (e *Evaluator) deliver(en entry, into *[]entry) {
	switch {
	case into != nil:
		e.Store.Allocate(96)
		*into = value.Append(*into, en)
	case en.check != nil && en.check.Cond != value.None:
		e.runCheck(*en.check)
	case en.check != nil: // a dump looks up names for good
		res := e.newResolver(nil)
		res.finalize()
		dump := res.resolveCheck(*en.check)
		res.release()
		e.runCheck(dump)
	case !e.try(func() { e.define(en.record) }):
		en.record.Broken = true
		e.loseName(en.record.Name)
	}
}

func (e *Evaluator) expand(entries []entry, x expansion) {
	for _, en := range entries {
		switch {
		case en.record != nil:
			e.expandRecord(en.record, x)
		case en.loop != nil:
			e.expandLoop(en.loop, x)
		default:
			e.try(func() {
				res := e.substitution(nil, x.bindings)
				check := res.resolveCheck(*en.check)
				res.release()
				e.deliver(entry{check: &check}, x.into)
			})
		}
	}
}

func (e *Evaluator) expandRecord(prototype *value.Record, x expansion) {
	e.at = prototype.Pos
	r := e.Store.Copy(prototype)
	if x.site != syntax.NoPos {
		r.Sites = &value.Site{Pos: x.site, AroundLoop: x.inLoop, Inner: r.Sites}
	}
	if e.try(func() {
		e.enter(inRecord, r.Pos, r)
		res := e.substitution(r, x.bindings)
		res.resolveRecord()
		res.release()
		e.leave()
	}) {
		e.deliver(entry{record: r}, x.into)
	} else {
		e.loseName(r.Name)
	}
}

func (e *Evaluator) expandLoop(l *loop, x expansion) {
	list := value.None
	if !e.try(func() { list = e.loopList(l, x) }) {
		e.loseEntries(l.entries)
		return
	}
	x.inLoop = true
	elements, ok := e.Store.AsList(list)
	if !ok {
		kept := &loop{pos: l.pos, hasVariable: l.hasVariable, variable: l.variable, list: list}
		e.deliver(entry{loop: kept}, x.into)
		x.into = &kept.entries
		e.expand(l.entries, x)
		return
	}
	last := len(x.bindings)
	if l.hasVariable {
		x.bindings = append(x.bindings[:last:last], binding{name: l.variable})
	}
	for _, element := range elements {
		e.at = l.pos
		e.Store.Charge(1)
		if l.hasVariable {
			x.bindings[last].value = element
		}
		e.expand(l.entries, x)
	}
}

// loopList returns what a loop runs over. If x is final, that is a list.
func (e *Evaluator) loopList(l *loop, x expansion) value.Value {
	e.at = l.pos
	res := e.substitution(nil, x.bindings)
	list := res.resolve(l.list)
	if x.final && e.Store.IsOp(list, syntax.If) {
		// How many records there are must be known now, so names in the
		// condition are looked up for good. The arms can wait.
		operands := e.Store.Operands(e.Store.Node(list))
		res.finalize()
		cond := res.resolve(operands[0])
		if list = e.choose(cond, operands[1], operands[2]); list == value.None {
			e.failUnresolved(l.pos, "the condition", cond)
		}
	}
	res.release()
	if x.final && e.Store.Kind(list) != value.KindList {
		e.failUnresolved(l.pos, "the list of the foreach", list)
	}
	return list
}
