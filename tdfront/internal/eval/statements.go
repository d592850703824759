package eval

import (
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// A defset collects the defs that are made within it.
type defset struct {
	pos  syntax.Pos
	elem value.Type
	defs []value.Value
}

func (e *Evaluator) statements(list []syntax.Stmt) {
	for _, s := range list {
		e.statement(s)
	}
}

func (e *Evaluator) block(list []syntax.Stmt) {
	e.push(scope{})
	e.statements(list)
	e.pop()
}

func (e *Evaluator) statement(s syntax.Stmt) {
	e.at, e.statementPos = s.Pos(), s.Pos()
	e.Store.Charge(10)
	e.try(func() {
		switch s := s.(type) {
		case *syntax.BadStmt:
			e.loseDeclared(s)
			panic(abandon{})
		case *syntax.ClassStmt:
			e.class(s)
		case *syntax.DefStmt:
			e.def(s)
		case *syntax.MulticlassStmt:
			e.defineMulticlass(s)
		case *syntax.DefmStmt:
			e.defm(s)
		case *syntax.DefsetStmt:
			e.defset(s)
		case *syntax.DeftypeStmt:
			e.deftype(s)
		case *syntax.DefvarStmt:
			e.defvar(s)
		case *syntax.ForeachStmt:
			e.foreach(s)
		case *syntax.IfStmt:
			e.ifStmt(s)
		case *syntax.LetStmt:
			e.letStmt(s)
		default:
			check := e.check(s)
			e.emit(entry{check: &check})
		}
	})
}

// needTopLevel refuses a definition that would be made more than once.
func (e *Evaluator) needTopLevel(what string, s syntax.Stmt, name *syntax.Ident, loopIsFine bool) {
	where := "a multiclass"
	if e.multiclass == nil {
		if where = "a foreach or an if"; e.loop == nil || loopIsFine {
			return
		}
	}
	e.lostNames[name.Name] = true
	e.fail(s.Pos(), "a %s cannot be defined inside %s", what, where)
}

func (e *Evaluator) class(s *syntax.ClassStmt) {
	e.needTopLevel("class", s, s.Name, false)
	name, pos := s.Name.Name, s.Name.Pos()
	class := e.Classes[name]
	if _, ok := e.aliases[name]; ok {
		e.fail(pos, "%s is already defined by a deftype", name)
	}
	switch {
	case class == nil:
		class = e.Store.NewClass(name, pos)
		e.Classes[name] = class
	case len(class.Values) > 0 || len(class.Lineage.Parents) > 0 || len(class.Class.Params) > 0:
		class.Broken, class.Partial = true, true // its users may mean either definition
		e.failDuplicate(syntax.Errorf(pos, "class %s is already defined", name).WithNote(class.Pos, "it was defined here"))
	}
	class.Pos = pos
	e.record = class
	e.push(recordScope(class))
	if !e.params(&class.Class.Template, name+":", s.Params) {
		class.Broken, class.Partial = true, true
	}
	e.fill(class, s.Parents, s.Body)
	e.pop()
	e.Store.Weigh(class)
	if !class.Broken {
		e.warnUnused(class.Class.Params)
	}
}

// params declares template arguments, and reports whether all were right.
func (e *Evaluator) params(template *value.Template, prefix string, list []*syntax.FieldStmt) bool {
	ok := true
	for _, s := range list {
		name := s.Name.Name
		if !e.try(func() {
			if e.refuseReserved(s.Name); e.findParam(template, name) >= 0 {
				e.fail(s.Name.Pos(), "there is already a template argument called %s", name)
			}
			field := value.Field{Name: e.Store.ArgumentSymbol(prefix + name), Type: e.typ(s.Type)}
			param := value.Param{Field: field, Short: name, Default: e.Store.Fit(value.Unset, field.Type), Pos: s.Name.Pos()}
			if s.Value != nil { // the argument's name is not visible in its default
				param.Default = e.assigned(field, e.value(s.Value, field.Type), s.Name.Pos(), syntax.Start(s.Value))
			}
			template.Params = append(template.Params, param)
		}) {
			e.lostNames[name], ok = true, false
		}
	}
	return ok
}

func (e *Evaluator) refuseReserved(name *syntax.Ident) {
	if name.Name == "NAME" {
		e.fail(name.Pos(), "NAME is reserved for the name of the record")
	}
}

func (e *Evaluator) warnUnused(params []value.Param) {
	for _, param := range params {
		if !param.Used {
			e.warn(param.Pos, "unused template argument %s", param.Short)
		}
	}
}

func (e *Evaluator) def(s *syntax.DefStmt) {
	name, pos := e.objectName(s.Name), s.Pos()
	anonymous := name == value.Unset
	if anonymous {
		name = e.newAnonymous()
	}
	if x, ok := s.Name.(*syntax.Ident); ok {
		pos = x.Pos()
	} else if x, ok := s.Name.(*syntax.Paste); ok {
		if _, ok := x.X.(*syntax.Ident); ok {
			pos = x.X.Pos()
		}
	}
	r := e.Store.NewRecord(name, pos)
	r.Anonymous = anonymous
	if e.fill(r, s.Parents, s.Body); r.Broken {
		e.loseName(name)
		panic(abandon{})
	}
	e.emit(entry{record: r})
}

func (e *Evaluator) newAnonymous() value.Value {
	e.anonymous++
	return e.Store.Anonymous(e.anonymous - 1)
}

// objectName returns the name of a def or a defm, or Unset if it has none.
func (e *Evaluator) objectName(x syntax.Expr) value.Value {
	name := value.Unset
	if x != nil && !e.try(func() {
		name = e.expr(x, value.StringType, asName)
		if name != value.Unset && e.Store.TypeOf(name) != value.StringType {
			e.fail(syntax.Start(x), "the name of a record must be a string, not %s", e.typed(name))
		}
	}) {
		e.loseSpelling(x)
		panic(abandon{})
	}
	if name == value.Unset {
		return name
	}
	return e.prefixed(name)
}

// prefixed starts a name in a multiclass with NAME, unless it uses NAME.
func (e *Evaluator) prefixed(name value.Value) value.Value {
	if e.multiclass == nil || e.Store.Uses(name, e.multiclass.Self) {
		return name
	}
	self := e.Store.Var(e.multiclass.Self, value.StringType)
	return e.apply(syntax.StrConcat, value.StringType, e.at, self, name)
}

func (e *Evaluator) defset(s *syntax.DefsetStmt) {
	e.needTopLevel("defset", s, s.Name, true)
	set, name := &defset{pos: s.Pos()}, s.Name.Name
	if !e.try(func() {
		if set.elem = e.Store.Elem(e.typ(s.Type)); set.elem == value.NoType {
			e.fail(s.Type.Pos(), "the type of a defset must be a list")
		}
		if _, ok := e.global(name); ok {
			e.failDuplicate(syntax.Errorf(s.Name.Pos(), "%s is already defined", name))
		}
	}) {
		e.lostNames[name] = true
		e.statements(s.Body)
		return
	}
	errors := e.errors
	e.defsets = append(e.defsets, set)
	e.statements(s.Body)
	e.defsets = e.defsets[:len(e.defsets)-1]
	if e.at = s.Pos(); e.errors == errors {
		e.Globals[name] = e.Store.List(set.elem, set.defs)
	} else {
		e.Globals[name] = value.None
	}
}

func (e *Evaluator) deftype(s *syntax.DeftypeStmt) {
	name := s.Name.Name
	if _, ok := e.aliases[name]; ok || e.Classes[name] != nil {
		e.failDuplicate(syntax.Errorf(s.Name.Pos(), "there is already a type called %s", name))
	}
	if !e.try(func() {
		t := e.typ(s.Type)
		if e.Store.IsRecordType(t) {
			e.fail(s.Type.Pos(), "a deftype cannot stand for a class")
		}
		e.aliases[name] = t
	}) {
		e.lostNames[name] = true
	}
}

func (e *Evaluator) foreach(s *syntax.ForeachStmt) {
	l := &loop{pos: s.Pos(), hasVariable: true, variable: e.Store.Symbol(s.Var.Name)}
	variable := value.None
	e.try(func() {
		l.list = e.loopValues(s)
		variable = e.Store.Var(l.variable, e.Store.Elem(e.Store.TypeOf(l.list)))
	})
	e.push(scope{bound: []boundName{{s.Var.Name, variable}}})
	e.runLoop(l, s.Body)
	e.pop()
}

func (e *Evaluator) loopValues(s *syntax.ForeachStmt) value.Value {
	var numbers []int64
	if s.Braced {
		numbers = e.numbers(s.Over)
	} else {
		span := s.Over[0]
		from := e.value(span.From, value.NoType)
		if span.To == nil && e.Store.Elem(e.Store.TypeOf(from)) != value.NoType {
			return from
		}
		if span.To == nil && e.Store.Kind(from) != value.KindInt {
			e.fail(syntax.Start(span.From), "foreach needs a list or a range of constant integers, not %s", e.typed(from))
		}
		numbers = e.appendSpan(nil, span, from)
	}
	elements := make([]value.Value, len(numbers))
	for i, n := range numbers {
		elements[i] = e.Store.Int(n)
	}
	return e.Store.List(value.IntType, elements)
}

// ifStmt turns each arm into a loop that runs once or never.
func (e *Evaluator) ifStmt(s *syntax.IfStmt) {
	cond := value.None
	e.try(func() { cond = e.value(s.Cond, value.NoType) })
	once, never := e.Store.List(value.BitType, []value.Value{value.One}), e.Store.List(value.BitType, nil)
	arm := func(body []syntax.Stmt, ifTrue, ifFalse value.Value) {
		l := &loop{pos: s.Pos()}
		if cond != value.None {
			l.list = e.apply(syntax.If, e.Store.TypeOf(once), s.Pos(), cond, ifTrue, ifFalse)
		}
		e.runLoop(l, body)
	}
	if arm(s.Then, once, never); s.Else != nil {
		arm(s.Else, never, once)
	}
}

// runLoop evaluates the body of a loop. One whose list had an error is only checked.
func (e *Evaluator) runLoop(l *loop, body []syntax.Stmt) {
	outer := e.loop
	e.loop = l
	e.block(body)
	if e.loop = outer; l.list == value.None {
		e.loseEntries(l.entries)
	} else {
		e.emit(entry{loop: l})
	}
}

func (e *Evaluator) letStmt(s *syntax.LetStmt) {
	outer := len(e.lets)
	for _, binding := range s.Bindings {
		l := let{Binding: binding}
		e.try(func() {
			l.field, l.bits = e.Store.Symbol(binding.Field), e.bitNumbers(binding.Bits)
			l.value = e.value(binding.Value, value.NoType)
		})
		e.lets = append(e.lets, l)
	}
	e.block(s.Body)
	e.lets = e.lets[:outer]
}
