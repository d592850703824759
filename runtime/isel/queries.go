package isel

import (
	"github.com/tdgo/tdgo/runtime"
)

// Values returns the operands of a node or instruction without its chain and glue.
func Values(n *runtime.SDNode) []runtime.SDValue {
	values := n.Operands
	for len(values) > 0 && isOrdering(values[len(values)-1].Type) {
		values = values[:len(values)-1]
	}
	if len(values) > 0 && values[0].Type == runtime.Chain {
		values = values[1:]
	}
	return values
}

// NumValueResults returns how many results n has before its chain and glue.
func NumValueResults(n *runtime.SDNode) int {
	count := n.NumResults()
	for count > 0 && isOrdering(n.Result(count-1).Type) {
		count--
	}
	return count
}

func isOrdering(t runtime.MVT) bool { return t == runtime.Chain || t == runtime.Glue }

// GlueOperand returns the glue that n takes, or the zero SDValue.
func GlueOperand(n *runtime.SDNode) runtime.SDValue {
	if last := len(n.Operands) - 1; last >= 0 && n.Operands[last].Type == runtime.Glue {
		return n.Operand(last)
	}
	return runtime.SDValue{}
}
