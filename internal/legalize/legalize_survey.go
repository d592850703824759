package legalize

import (
	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/internal/opaque"
	rt "github.com/tdgo/tdgo/runtime"
)

// survey notes in l.wanted the nodes that may not be legal as they are, and reports
// whether there is one. Most need nothing, and this is the only look that they get.
func (l *Legalizer) survey() (found bool) {
	l.wanted = flat.Zeroed(l.wanted, l.dag.Len())
	for _, n := range opaque.Open(l.dag).Ordered()[1:] {
		if l.needsVisit(n) {
			l.wanted[n.ID], found = true, true
		}
	}
	if root := l.dag.Root(); root.Type != rt.Chain {
		l.wanted[root.Node.ID], found = true, true
	}
	return found
}

func (l *Legalizer) needsVisit(n *rt.SDNode) bool {
	r := l.types
	if l.plan.isHooked(n.Opcode) || r.isAwkward(n.Type) {
		return true
	}
	if len(n.Operands) == 0 {
		return n.Opcode == rt.ConstantFP
	}
	if n.Opcode == rt.TokenFactor || n.Opcode == rt.CopyFromReg && n.Operands[1].Type == n.Type {
		return false
	}
	for _, v := range n.Operands {
		// These two may be postponed, and then are expanded by their users.
		if op := v.Node.Opcode; r.isAwkward(v.Type) || (op == rt.SetCC || op == rt.ConstantFP) && l.wanted[v.Node.ID] {
			return true
		}
	}
	switch n.Opcode {
	case rt.BrCond:
		return !l.isFinalCondition(Form{Op: rt.BrCond}, n.Operands[1])
	case rt.BrTable, rt.FPToSIntSat, rt.FPToUIntSat, rt.Bitcast:
		return true
	}
	shape := shapeOf(n.Opcode)
	if shape <= shapeControl {
		return false
	}
	f, first := FormOf(n), n.Operands[0]
	switch {
	case !f.isScalar() || !l.plan.choose(f).isNative:
		return true
	case shape == shapeCompare, shape == shapeChecked:
		return n.Result(n.NumResults()-1).Type != r.boolean
	case shape == shapeShift:
		return n.Operands[1].Type != r.countType(f.Type)
	case shape == shapeSelect:
		return !l.isFinalCondition(f, first)
	}
	// Some of these are simplified.
	op := first.Node.Opcode
	return first.Node.IsConstant() || op == rt.Undef || f.Op == rt.Truncate && term(first).isExtension()
}

// isFinalCondition reports whether its user's patterns take a legal condition as it is.
func (l *Legalizer) isFinalCondition(user Form, condition rt.SDValue) bool {
	if condition.Type != l.types.boolean || condition.Node.Opcode != rt.SetCC {
		return condition.Type == l.types.boolean
	}
	f := FormOf(condition.Node)
	way := l.plan.fusionOf(user, f)
	return !way.exists || *way == fusion{exists: true, cc: f.Cond}
}
