package tree

import (
	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/model"
)

// The rest of a back end asks for its methods here, so that all are listed,
// checked and copied alike. One that is asked for is required only once it is
// marked Used.

// Hook returns the hand-written method that a record names. The signature is
// spelt as by Func.Signature, and may name the packages runtime and isel.
func (t *Tree) Hook(def *model.Def, method, signature string) *Func {
	name := goname.Ident(method)
	for _, f := range t.Funcs {
		if f.Kind == OtherFunc && f.Name == name && f.signature == signature {
			return f
		}
	}
	f := &Func{Kind: OtherFunc, Name: name, Def: def, IsHook: t.builder.hasHook(name), signature: signature}
	t.Funcs = append(t.Funcs, f)
	return f
}

// Condition returns the method of a predicate, or nil if it always holds.
func (t *Tree) Condition(p *model.Predicate) *Func {
	if p.Cond == nil {
		return nil
	}
	return t.builder.conditionFunc(p)
}

// Predicate returns the method of a fragment's predicate, or nil if it has only built-in checks.
func (t *Tree) Predicate(p *model.NodePredicate) *Func { return t.builder.predicateFunc(p) }

// Mode returns the conditions of a mode other than the default.
func (t *Tree) Mode(m *model.Mode) *Mode { return t.builder.newLowering(nil).useMode(m) }

// NodeKind returns the kind of node that a record describes.
func (t *Tree) NodeKind(node *model.SDNode) *NodeKind { return t.builder.kinds[node.Opcode] }

// OperandIndex returns where child i of a source node is among the operands in a DAG, its chain included.
func (t *Tree) OperandIndex(n *model.Node, i int) int { return t.NodeKind(n.SDNode).operandIndex(n, i) }
