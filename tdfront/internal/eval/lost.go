package eval

import (
	"iter"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// isLost reports whether a mistake may have kept a def from having this name.
func (e *Evaluator) isLost(name string) bool {
	e.Store.Charge(len(e.lostStems))
	return e.lostNames[name] || slices.ContainsFunc(e.lostStems, func(stem string) bool { return strings.Contains(name, stem) })
}

// An unknown is the start of the message about a name that means nothing.
type unknown string

const (
	unknownName       unknown = "unknown name "
	unknownDef        unknown = "unknown def "
	unknownClass      unknown = "unknown class "
	unknownMulticlass unknown = "unknown multiclass "
	unknownField      unknown = "unknown field "
)

// failUnknown reports that there is no such name. Further uses of the name are
// notes, since the one mistake may be where it should have been defined.
func (e *Evaluator) failUnknown(pos syntax.Pos, what unknown, name string, candidates iter.Seq[string]) {
	message := string(what) + name
	use := occurrence{pos: pos, message: string(what)}
	if e.reported[use] || e.lostNames[name] || (what == unknownName || what == unknownDef) && e.isLost(name) {
		panic(abandon{})
	}
	e.reported[use] = true
	if i, seen := e.unknowns[message]; !seen {
		e.add(e.withContext(syntax.Errorf(pos, "%s%s", message, suggest.Hint(name, candidates))))
		e.unknowns[message] = len(e.Diagnostics) - 1
	} else if len(e.Diagnostics[i].Notes) < mostNotes {
		e.Diagnostics[i] = e.Diagnostics[i].WithNote(pos, "%s is also used here", name)
	}
	panic(abandon{})
}

// loseName remembers that the record with this name, which may be only partly
// known, was not defined.
func (e *Evaluator) loseName(name value.Value) {
	if text, ok := e.Store.AsString(name); ok {
		e.Store.Allocate(64)
		e.lostNames[text] = true
	} else if e.multiclass == nil && e.Store.Kind(name) != value.KindAnonymous {
		e.loseStem(e.longestPiece(name))
	}
}

func (e *Evaluator) loseStem(stem string) {
	if !e.isLost(stem) || e.lostNames[stem] {
		e.lostStems = append(e.lostStems, stem)
	}
}

func (e *Evaluator) longestPiece(name value.Value) string {
	longest, _ := e.Store.AsString(name)
	if e.Store.IsOp(name, syntax.StrConcat) {
		e.Store.Charge(1)
		for _, operand := range e.Store.Operands(e.Store.Node(name)) {
			if piece := e.longestPiece(operand); len(piece) > len(longest) {
				longest = piece
			}
		}
	}
	return longest
}

// loseSpelling is like loseName, for a name that could not be evaluated.
func (e *Evaluator) loseSpelling(name syntax.Expr) {
	switch x := name.(type) {
	case *syntax.Paste:
		e.loseSpelling(x.X)
	case *syntax.Ident:
		e.loseStem(x.Name)
	case *syntax.StringLit:
		e.loseStem(x.Text)
	case nil:
	default:
		e.loseStem("")
	}
}

func (e *Evaluator) loseEntries(entries []entry) {
	for _, entry := range entries {
		e.Store.Charge(1)
		if entry.record != nil {
			e.loseName(entry.record.Name)
		} else if entry.loop != nil {
			e.loseEntries(entry.loop.entries)
		}
	}
}

func (e *Evaluator) loseDeclared(s *syntax.BadStmt) {
	for _, declared := range s.Names {
		if declared.IsStem {
			e.loseStem(declared.Name)
		} else {
			e.lostNames[declared.Name] = true
		}
	}
}
