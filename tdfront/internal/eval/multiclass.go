package eval

import (
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// A multiclass is a list of entries that wait for template arguments.
type multiclass struct {
	value.Template
	name    string
	pos     syntax.Pos
	entries []entry
	broken  bool               // some statement of it had an error
	partial bool               // some template argument had
	defect  *syntax.Diagnostic // an error that counts only if a defm uses it
}

func (e *Evaluator) defineMulticlass(s *syntax.MulticlassStmt) {
	e.needTopLevel("multiclass", s, s.Name, false)
	name, pos := s.Name.Name, s.Name.Pos()
	if old := e.multiclasses[name]; old != nil {
		old.broken, old.partial = true, true
		e.failDuplicate(syntax.Errorf(pos, "multiclass %s is already defined", name).WithNote(old.pos, "it was defined here"))
	}
	m := &multiclass{name: name, pos: pos}
	m.Self = e.Store.ArgumentSymbol(name + "::NAME")
	e.multiclasses[name], e.multiclass = m, m
	e.push(scope{template: &m.Template})
	m.partial = !e.params(&m.Template, name+"::", s.Params)
	for _, parent := range s.Parents {
		e.try(func() {
			var entries []entry
			e.useMulticlass(parent, e.Store.Var(m.Self, value.StringType), expansion{into: &entries}, e.tolerateInParent)
			m.entries = append(m.entries, entries...)
		})
	}
	e.statements(s.Body)
	e.pop()
	e.multiclass = nil
	if !m.broken {
		e.warnUnused(m.Params)
	}
}

// tolerateInParent handles a wrong argument of a parent multiclass. LLVM does
// not check or convert those, and its own descriptions have had some. But too
// few bits would leave holes in the records.
func (e *Evaluator) tolerateInParent(d syntax.Diagnostic, has, needs value.Type) {
	width, isBits := e.Store.Width(has)
	if needed, _ := e.Store.Width(needs); (isBits || has == value.BitType) && width < needed {
		e.multiclass.defect = &d
	} else {
		d.Severity = syntax.Warning
		e.add(d)
	}
}

func (e *Evaluator) defm(s *syntax.DefmStmt) {
	name := e.objectName(s.Name)
	anonymous := name == value.Unset
	if anonymous {
		name = e.prefixed(e.newAnonymous())
	}
	var entries []entry
	ok, parents := true, s.Parents
	for first := true; first || len(parents) > 0 && e.Classes[parents[0].Class] == nil; first = false {
		x := expansion{into: &entries, site: parents[0].Pos(), final: e.multiclass == nil && e.loop == nil}
		ok = e.try(func() { e.useMulticlass(parents[0], name, x, nil) }) && ok
		parents = parents[1:]
	}
	for _, parent := range parents {
		ok = e.try(func() {
			class, args := e.parent(parent)
			e.eachRecord(entries, func(r *value.Record) { e.inherit(r, class, args, parent.Pos()) })
		}) && ok
	}
	for i := 0; ok && i < len(entries); i++ {
		if ok = e.try(func() { e.eachRecord(entries[i:i+1], e.applyLets) }); ok {
			e.emit(entries[i])
		}
	}
	if !ok && !anonymous && e.multiclass == nil {
		e.loseStem(e.longestPiece(name))
	}
}

func (e *Evaluator) eachRecord(entries []entry, visit func(*value.Record)) {
	for _, entry := range entries {
		if r := entry.record; r != nil {
			e.enter(inRecord, r.Pos, r)
			if visit(r); r.Broken {
				panic(abandon{})
			}
			e.leave()
		} else if entry.loop != nil {
			e.eachRecord(entry.loop.entries, visit)
		}
	}
}

// useMulticlass expands the multiclass that ref names, with NAME set to name.
func (e *Evaluator) useMulticlass(ref *syntax.Instance, name value.Value, x expansion, tolerate mismatch) {
	m := e.lookupMulticlass(ref.Class, ref.Pos())
	if m.partial {
		panic(abandon{})
	}
	args := e.arguments(ref, &m.Template, tolerate)
	if m.defect != nil && tolerate == nil {
		e.failWith(m.defect.WithNote(ref.Pos(), "in this use of multiclass %s", m.name))
	} else if m.defect != nil {
		e.multiclass.defect = m.defect
	}
	if m.broken {
		panic(abandon{})
	}
	x.bindings = append(e.bindArguments(nil, &m.Template, args), binding{name: m.Self, value: name})
	e.frames = append(e.frames, frame{step: inMulticlass, pos: ref.Pos(), name: m.name})
	e.expand(m.entries, x)
	e.leave()
}
