package eval

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// MaxRecursion is how deep instances of classes may nest.
const MaxRecursion = 10_000

// An instanceTable holds each distinct Class<...>, known or not. Equal ones
// share a def, and the position of the first.
type instanceTable struct {
	index    value.Table // of Small indexes into entries
	entries  []instanceEntry
	operands []value.Value
}

type instanceEntry struct {
	class value.Value
	start uint32 // in operands
	pos   syntax.Pos
	def   value.Value // or None
}

// instance evaluates Class<...> where it is written.
func (e *Evaluator) instance(x *syntax.Instance) value.Value {
	class, args := e.parent(x)
	n := value.InstanceOf(class, x.Pos())
	operands := append([]value.Value{e.Store.List(value.IntType, args.binders)}, args.values...)
	return e.foldInstance(&n, operands, false)
}

// foldInstance returns the def of an instance whose arguments are known, and
// otherwise an open value.
func (e *Evaluator) foldInstance(n *value.Node, operands []value.Value, postpone bool) value.Value {
	class := e.Store.Class(n)
	i := e.findInstance(class, operands, n.Pos)
	entry := e.instances.entries[i]
	if entry.def != value.None {
		return entry.def
	}
	header := value.InstanceOf(class, entry.pos)
	for _, operand := range operands {
		if !e.Store.IsGround(operand) {
			return e.Store.Make(&header, operands)
		}
	}
	if postpone {
		return e.Store.Postpone(&header, operands)
	}
	binders, _ := e.Store.AsList(operands[0])
	def := e.instantiate(class, arguments{binders, operands[1:]}, entry.pos, n.Pos)
	e.instances.entries[i].def = def
	return def
}

func (e *Evaluator) findInstance(class *value.Record, operands []value.Value, pos syntax.Pos) int {
	t := &e.instances
	hasher := value.Hasher(class.Ref)
	for _, operand := range operands {
		hasher = hasher.Add(e.Store.Hash(operand))
	}
	e.Store.Charge(2 + len(operands)/2)
	found := t.index.Find(hasher.Sum(), func(i value.Value) bool {
		entry := t.entries[i.Small()]
		old := t.operands[entry.start:]
		// Equal binders, which come first, mean as many arguments.
		return entry.class == class.Ref && len(old) >= len(operands) && slices.EqualFunc(old[:len(operands)], operands, e.Store.Equal)
	})
	if found != value.None {
		return found.Small()
	}
	e.Store.Allocate(64 + 8*len(operands))
	t.index.Add(hasher.Sum(), value.Small(len(t.entries)))
	t.entries = value.Append(t.entries, instanceEntry{class: class.Ref, start: uint32(len(t.operands)), pos: pos})
	t.operands = value.Append(t.operands, operands...)
	return len(t.entries) - 1
}

// instantiate makes the anonymous def at pos for the instance that is written at use.
func (e *Evaluator) instantiate(class *value.Record, args arguments, pos, use syntax.Pos) value.Value {
	if class.Broken {
		panic(abandon{})
	}
	e.at = use
	if e.recursion++; e.recursion > MaxRecursion {
		panic(value.Limit(fmt.Sprintf("%s recurses deeper than the limit of %d", e.describe(class), MaxRecursion)))
	}
	e.enter(inInstance, use, class)
	r := e.Store.NewRecord(e.newAnonymous(), pos)
	r.Anonymous = true
	e.Store.Charge(len(class.Values) / 8)
	e.Store.Allocate(4*len(class.Values) + 12*len(class.Checks))
	r.Layout, r.History = class.Layout, class.History
	r.Values, r.Checks = slices.Clone(class.Values), slices.Clone(class.Checks)
	res := e.newResolver(r)
	res.bindings = e.bindArguments(res.bindings, &class.Class.Template, args)
	res.bound().resolveRecord()
	res.release()
	e.Store.AddParent(r, class)
	e.finish(r, value.None)
	e.publish(r)
	e.runChecks(r)
	e.leave()
	e.recursion--
	return r.Ref
}
