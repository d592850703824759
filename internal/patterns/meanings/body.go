package meanings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// maxSize limits the operators and operands of one meaning, with its fragments written out.
const maxSize = 10_000

// A scope gives each name a way to make its expression anew.
type scope map[string]func() *stated.Expr

// A body is the state of reading one meaning. It keeps only the first fault.
type body struct {
	*loader
	subject  *subject
	pos      tdfront.Pos
	scope    scope
	patterns []*model.Pattern // that a borrowed meaning has become, with their types
	size     int
	fault    *tdfront.Diagnostic
}

func newBody(l *loader, s *subject, pos tdfront.Pos) *body {
	b := &body{loader: l, subject: s, pos: pos, scope: scope{}}
	for i, name := range s.names {
		b.bind(name, b.scope)
		if p := s.Params[i]; p.Parts > 1 && l.subjects[key{stated.Operand, p.Operand}] == nil {
			b.fail(pos, "%s has an operand with parts, so %s needs a Meaning too", s.Name, p.Operand)
		}
	}
	return b
}

func (b *body) finish(e *stated.Expr) {
	if b.subject.Body = e; b.fault == nil {
		b.definitions = append(b.definitions, &b.subject.Definition)
	}
}

func (b *body) fail(pos tdfront.Pos, format string, args ...any) *stated.Expr {
	if !pos.IsValid() {
		pos = b.pos
	}
	if b.fault == nil {
		fault := tdfront.Errorf(pos, format, args...)
		b.fault = &fault
		if pos.File() != b.pos.File() || pos.Line() != b.pos.Line() {
			*b.fault = b.fault.WithNote(b.pos, "in the meaning of %s", b.subject.Name)
		}
	}
	return &stated.Expr{Op: stated.Outs}
}

// bind gives a name a new variable, and returns its slot.
func (b *body) bind(name string, in scope) int {
	slot := b.subject.Slots
	b.subject.Slots++
	in[name] = func() *stated.Expr { return &stated.Expr{Op: stated.Variable, Int: int64(slot)} }
	return slot
}

func (b *body) arg(arg tdfront.Arg, in scope) *stated.Expr {
	if b.size++; b.size > maxSize || b.fault != nil {
		return b.fail(b.pos, "the meaning of %s is past the limit of %d operators and operands", b.subject.Name, maxSize)
	}
	record, _ := arg.Value.(*tdfront.Record)
	var e *stated.Expr
	if d, ok := arg.Value.(tdfront.Dag); ok {
		e = b.dag(d, arg, in)
	} else if n, ok := tdfront.AsInt(arg.Value); ok {
		e = &stated.Expr{Op: stated.Number, Int: n}
	} else if arg.Name != "" {
		return b.variable(arg, record, in)
	} else {
		e = b.leaf(arg, record)
	}
	if arg.Name != "" {
		if e.Bind != 0 {
			e = &stated.Expr{Op: stated.Outs, Args: []*stated.Expr{e}}
		}
		e.Bind = 1 + b.bind(arg.Name, in)
	}
	return e
}

// variable reads $x or, as a pattern has it, GPR:$x.
func (b *body) variable(arg tdfront.Arg, kind *tdfront.Record, in scope) *stated.Expr {
	if in[arg.Name] == nil {
		return b.fail(arg.Pos, "$%s is not an input of %s, nor named before this%s", arg.Name, b.subject.Name, didYouMean(arg.Name, in))
	}
	e := in[arg.Name]()
	if kind == nil || !b.subject.Borrowed {
		return e
	}
	// What a hook or a transform makes of a value, no pattern says.
	hasParts := e.Op == stated.Variable && int(e.Int) < len(b.subject.Params) && b.subject.Params[e.Int].Parts > 1
	if kind.IsA("ComplexPattern") && !hasParts || kind.IsA("PatFrags") && b.transforms(kind) {
		return b.fail(arg.Pos, "%s has no meaning", kind.Name())
	}
	return e
}

func didYouMean(name string, in scope) string {
	if near, ok := suggest.Closest(name, maps.Keys(in)); ok {
		return "; did you mean $" + near + "?"
	}
	return ""
}

func (b *body) leaf(arg tdfront.Arg, r *tdfront.Record) *stated.Expr {
	switch {
	case r == nil:
	case b.registers[r] != nil:
		if s := b.subjects[key{stated.Register, r.Name()}]; s != nil {
			return b.call(s, arg.Pos, nil)
		}
		return &stated.Expr{Op: stated.Read, Name: r.Name(), Type: b.registerType(b.registers[r])}
	case r.IsA("ValueType"):
		return &stated.Expr{Op: stated.TypeName, Type: b.scalarType(r, arg.Pos)}
	case r.IsA("CondCode"):
		if _, ok := runtime.LookupCondCode(r.Name()); ok {
			return &stated.Expr{Op: stated.Condition, Name: r.Name()}
		}
	case r.Name() == "undef":
		return &stated.Expr{Op: stated.Generic, Name: "ISD::UNDEF"}
	}
	return b.fail(arg.Pos, "%s has no value in a meaning", arg.Value)
}

func (b *body) scalarType(r *tdfront.Record, pos tdfront.Pos) stated.Type {
	t := b.recordType(r)
	if t == 0 {
		b.fail(pos, "a meaning computes on scalars of up to 64 bits, not on %s", r.Name())
	}
	return t
}

func (b *body) dag(d tdfront.Dag, arg tdfront.Arg, in scope) *stated.Expr {
	op, pos := d.Operator(), d.Pos()
	if op == nil {
		return b.fail(arg.Pos, "%s is not an operator", d.Head().Value)
	}
	if op.IsA("PatFrags") {
		return b.fragment(d, in)
	}
	args := make([]*stated.Expr, d.Len())
	for i, arg := range d.Args() {
		args[i] = b.arg(arg, in)
	}
	e := &stated.Expr{Args: args}
	switch node := b.nodes[op]; {
	case op.Name() == "outs":
		e.Op = stated.Outs
	case op.IsA("ValueType"):
		e.Op, e.Type = stated.Cast, b.scalarType(op, pos)
		b.count(op.Name(), pos, len(args), 1, 1)
	case op.IsA("MeaningOperator"):
		e.Op = stated.Op(op.Name())
		b.count(op.Name(), pos, len(args), int(b.Int(op, "Least")), int(b.Int(op, "Most")))
	case op.IsA("MeaningHook"):
		e.Op, e.Name = stated.Hook, b.Text(op, "Method")
	case op.IsA("Formula"):
		return b.call(b.formula(op), pos, args)
	case node != nil && b.tree.NodeKind(node).Generic != runtime.NoOpcode:
		return b.generic(e, d)
	default:
		if s := b.subjectOf(op); s != nil && b.subjects[key{s.Kind, s.Name}] != nil {
			return b.call(b.subjects[key{s.Kind, s.Name}], pos, args)
		}
		return b.fail(pos, "%s has no meaning", op.Name())
	}
	return e
}

func (b *body) generic(e *stated.Expr, d tdfront.Dag) *stated.Expr {
	node := b.nodes[d.Operator()]
	kind := b.tree.NodeKind(node)
	most := kind.Operands
	switch op := kind.Generic; {
	case op == runtime.Return:
		most = 1 // where it returns to
	case op < runtime.Undef:
		return b.fail(d.Pos(), "%s has no value in a meaning", node.Name)
	}
	b.count(node.Name, d.Pos(), len(e.Args), kind.Operands, most)
	e.Op, e.Name = stated.Generic, node.Opcode
	if t := b.inferredType(node); t != 0 && !kind.Generic.OperandHasResultType(0) {
		return &stated.Expr{Op: stated.Cast, Type: t, Args: []*stated.Expr{e}}
	}
	return e
}

// inferredType returns the type that all nodes of a kind have in the pattern that is borrowed, or 0.
func (b *body) inferredType(node *model.SDNode) stated.Type {
	if len(b.patterns) == 0 {
		return 0
	}
	return b.typeOf(func(m *model.Mode) string {
		names := map[string]bool{}
		for _, p := range b.patterns {
			if p.Mode != nil && p.Mode != m && (!p.Mode.IsDefault() || slices.Contains(p.NotModes, m)) {
				continue
			}
			for n := range p.Source.All() {
				if n.SDNode == node && len(n.Types) == 1 {
					names[n.Types[0].Name] = true
				}
			}
		}
		if len(names) != 1 {
			return ""
		}
		return slices.Collect(maps.Keys(names))[0]
	})
}

func (b *body) count(name string, pos tdfront.Pos, given, least, most int) {
	switch {
	case least == most && given != least:
		b.fail(pos, "%s takes %d operands, not %d", name, least, given)
	case given < least:
		b.fail(pos, "%s takes at least %d operands, not %d", name, least, given)
	case most >= 0 && given > most:
		b.fail(pos, "%s takes at most %d operands, not %d", name, most, given)
	}
}

func (b *body) call(callee *subject, pos tdfront.Pos, args []*stated.Expr) *stated.Expr {
	if callee.isBeingRead {
		return b.fail(pos, "the meaning of %s depends on itself", callee.Name)
	}
	b.define(callee)
	b.count(callee.Name, pos, len(args), len(callee.Params), len(callee.Params))
	return &stated.Expr{Op: stated.Call, Kind: callee.Kind, Name: callee.Name, Args: args}
}

// fragment writes out a use of a PatFrag, with what it says of an access to memory.
func (b *body) fragment(d tdfront.Dag, in scope) *stated.Expr {
	r := d.Operator()
	params, alternatives := b.Dag(r, "Operands"), b.Dags(r, "Fragments")
	if len(alternatives) != 1 || hasCode(r) || b.transforms(r) {
		return b.fail(d.Pos(), "%s has code or alternatives, so it has no one meaning", r.Name())
	}
	if b.count(r.Name(), d.Pos(), d.Len(), params.Len(), params.Len()); b.fault != nil {
		return b.fail(d.Pos(), "")
	}
	inner := scope{}
	for i, param := range params.Args() {
		inner[param.Name] = func() *stated.Expr { return b.arg(d.Arg(i), in) }
	}
	e := b.arg(tdfront.Arg{Value: alternatives[0]}, inner)
	access := e
	for access.Op == stated.Cast && len(access.Args) == 1 {
		access = access.Args[0]
	}
	if access.Op != stated.Generic {
		return e
	}
	if r.IsSet("MemoryVT") {
		access.Type = b.scalarType(b.Def(r, "MemoryVT"), d.Pos())
	}
	for field, ext := range map[string]runtime.Extension{
		"IsAnyExtLoad": runtime.AnyExt, "IsSignExtLoad": runtime.SignExt, "IsZeroExtLoad": runtime.ZeroExt,
	} {
		if r.IsSet(field) && b.Bool(r, field) {
			access.Ext = cmp.Or(access.Ext, ext)
		}
	}
	return e
}

func hasCode(fragment *tdfront.Record) bool {
	return strings.TrimSpace(optional.Text(fragment, "PredicateCode")+optional.Text(fragment, "ImmediateCode")) != ""
}

func (b *body) transforms(fragment *tdfront.Record) bool {
	return fragment.IsSet("OperandTransform") && b.Def(fragment, "OperandTransform").Name() != "NOOP_SDNodeXForm"
}
