// Package eval runs TableGen statements and makes records.
//
// Evaluation is by rewriting, and in LLVM's order, because both can be seen:
// classes are printed with their unevaluated expressions, and anonymous records
// are numbered as they come up.
//
//   - Each expression is checked and turned into a value once, where it is
//     written (expr.go, operators.go). An operator whose operands are known is
//     folded at once (fold*.go). The others stay as open values.
//   - Inheriting from a class copies its fields and resolves them, which is to
//     substitute for variables and fold what can then be folded (inherit.go,
//     resolve.go). Class<...> as a value becomes an anonymous def as soon as
//     its arguments are known (instance.go).
//   - A def in a multiclass or a loop is a prototype, which is copied and
//     resolved for each use (expand.go).
//   - Last, a def's references to its own fields are resolved, and it is
//     checked and named (define.go).
//
// A mistake unwinds to the nearest statement, item or record, and what that
// would have defined is remembered so that its uses fail silently (errors.go, lost.go).
package eval

import (
	"context"
	"errors"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// A Host serves an evaluation with files.
type Host interface {
	Include(name string, pos syntax.Pos) (*syntax.File, error)
	// Declarer returns a file that could be included to declare class.
	Declarer(class string) (include string, ok bool)
}

// A Config says how to evaluate.
type Config struct {
	Host      Host
	Files     *syntax.FileSet
	Macros    syntax.Macros
	Allowance value.Allowance
	// Cautious keeps a class from instantiating others in the arms of a
	// condition that is not decided yet. LLVM does instantiate them.
	Cautious bool
}

// ErrNeedsCaution says that a class recursed without end in an arm that might
// never be taken, so the description should be read again with Cautious set.
var ErrNeedsCaution = errors.New("endless recursion under an undecided condition")

// A Description is what an evaluation has made.
type Description struct {
	Store       *value.Store
	Classes     map[string]*value.Record
	Globals     map[string]value.Value // of defvar and defset
	Diagnostics []syntax.Diagnostic
}

// An Evaluator runs the statements of one description.
type Evaluator struct {
	Description
	Config
	reporter

	multiclasses map[string]*multiclass
	aliases      map[string]value.Type
	anonymous    int // the next number
	instances    instanceTable
	defsByType   [][]value.Value
	patterns     map[string]pattern

	// What encloses the current statement or expression:
	scope      *scope
	record     *value.Record
	multiclass *multiclass
	loop       *loop
	lets       []let
	defsets    []*defset
	arms       int // of !if and !cond

	// The state of the resolutions in progress:
	stack       []value.Value // operands
	resolvers   []*resolver   // a pool, of which the first active are in use
	active      int
	depth       int // of values being resolved
	recursion   int // of classes being instantiated
	speculation int // of undecided arms within those
	stamps      uint32
	cycles      int // how often a variable was met within its own value
}

// New returns an evaluator, whose work ends when ctx does.
func New(ctx context.Context, config Config) *Evaluator {
	return &Evaluator{
		Description: Description{
			Store:   value.NewStore(ctx, config.Allowance),
			Classes: map[string]*value.Record{},
			Globals: map[string]value.Value{},
		},
		Config:       config,
		reporter:     newReporter(),
		multiclasses: map[string]*multiclass{},
		aliases:      map[string]value.Type{},
		patterns:     map[string]pattern{},
	}
}

// ErrStopped says that a mistake, which is among the diagnostics, has left
// the rest of the description meaningless.
var ErrStopped = errors.New("evaluation stopped")

// Run evaluates a root file. Its error is ErrStopped, ErrNeedsCaution or that
// of the context. Lesser mistakes only add to the diagnostics.
func (e *Evaluator) Run(root *syntax.File) (err error) {
	defer func() {
		e.Diagnostics, e.waiting = append(e.Diagnostics, e.waiting...), nil
		switch r := recover().(type) {
		case nil:
		case value.Limit:
			err = ErrStopped
			if e.speculation > 0 && e.recursion > 1 && !e.Cautious {
				err = ErrNeedsCaution
			}
			e.Diagnostics = append(e.Diagnostics, e.withContext(syntax.Errorf(e.at, "%s", string(r))))
		case value.Canceled:
			err = r.Err
		case halt:
			err = ErrStopped
		default:
			panic(r)
		}
	}()
	parser := syntax.NewParser(root, e.Macros, parserHost{e})
	for s := parser.Next(); s != nil; s = parser.Next() {
		e.statement(s)
		e.admit(everywhere)
	}
	if parser.Stopped() {
		return ErrStopped
	}
	return nil
}

type parserHost struct{ e *Evaluator }

func (h parserHost) Report(d syntax.Diagnostic) {
	if h.e.waiting = append(h.e.waiting, d); len(h.e.waiting) > MaxErrors {
		h.e.admit(everywhere)
	}
}

func (h parserHost) Include(name string, pos syntax.Pos) (*syntax.File, error) {
	h.e.at = pos
	h.e.Store.Charge(1000)
	return h.e.Host.Include(name, pos)
}
