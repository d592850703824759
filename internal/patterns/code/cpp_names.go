package code

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"
	"github.com/tdgo/tdgo/runtime"
)

var cppConstants = map[string]*Expr{
	"true": truth(true), "false": truth(false),
	"INT8_MIN": constant(Int32, 1<<64+math.MinInt8), "INT8_MAX": constant(Int32, math.MaxInt8),
	"INT16_MIN": constant(Int32, 1<<64+math.MinInt16), "INT16_MAX": constant(Int32, math.MaxInt16),
	"INT32_MIN": constant(Int32, 1<<31), "INT32_MAX": constant(Int32, math.MaxInt32),
	"INT64_MIN": constant(Int64, 1<<63), "INT64_MAX": constant(Int64, math.MaxInt64),
	"INT_MIN": constant(Int32, 1<<31), "INT_MAX": constant(Int32, math.MaxInt32), "UINT_MAX": constant(Uint32, math.MaxUint32),
	"UINT8_MAX": constant(Int32, math.MaxUint8), "UINT16_MAX": constant(Int32, math.MaxUint16),
	"UINT32_MAX": constant(Uint32, math.MaxUint32), "UINT64_MAX": constant(Uint64, math.MaxUint64),
}

// predeclared returns the variables that LLVM gives a kind of block.
func predeclared(kind Kind) map[string]operand {
	names := map[string]operand{"Subtarget": {class: classSubtarget}, "CurDAG": {class: classDAG}}
	switch kind {
	case ImmPredicate:
		names["Imm"] = valueOf(build(OpImm, Int64))
	case APIntPredicate:
		names["Imm"] = bitsOfConstant(pointerTo(theNode()), nil)
	case APFloatPredicate:
		names["Imm"] = operand{class: classAPFloat, expr: theNode()}
	case NodePredicate:
		names["N"], names["Op"] = pointerTo(theNode()), valueOf(theNode())
	case Transform:
		names["N"] = pointerTo(theNode())
	}
	return names
}

func (c *cppChecker) name(n *cpp.Name) operand {
	if n.Template != nil {
		return c.cannot(n, "%s<...>", n.Text)
	}
	if v := c.lookup(n.Text); v != nil {
		return v.value
	}
	names := predeclared(c.kind)
	if v, ok := names[n.Text]; ok {
		c.readsOp = c.readsOp || n.Text == "Op"
		return v
	}
	if e, ok := cppConstants[n.Text]; ok {
		return valueOf(e)
	}
	if v, ok := libraryName(unqualified(n.Text)); ok {
		return v
	}
	if n.Text == "Imm" && c.kind != Condition {
		return c.mistake(n, "only an ImmLeaf has Imm; write N->getSExtValue()")
	}
	for _, scope := range c.scopes {
		for name := range scope {
			names[name] = operand{}
		}
	}
	return c.unknown(n, slices.Sorted(maps.Keys(names)))
}

// libraryName returns a constant of LLVM's headers.
func libraryName(name string) (operand, bool) {
	if v, ok := enumerators[name]; ok {
		return valueOf(constant(Int32, v)), true
	}
	if _, ok := runtime.LookupOpcode(name); ok {
		return operand{class: classOpcodeName, name: name}, true
	}
	t, isType := strings.CutPrefix(name, "MVT::")
	switch {
	case isType && ValueTypeNamed(t) != 0:
		return valueOf(constant(MVT, uint64(ValueTypeNamed(t)))), true
	case isType && strings.ContainsAny(t, "0123456789"):
		return operand{class: classTypeName, name: t}, true
	}
	return operand{class: classNull}, name == "nullptr"
}

// unknown reports a name. It may well be the target's own, so it is a mistake
// only if it is a slip of the finger away from a known one.
func (c *cppChecker) unknown(n *cpp.Name, known []string) operand {
	for _, name := range known {
		if isTypo(unqualified(n.Text), name) {
			return c.mistake(n, "unknown name %s; did you mean %s?", n.Text, name)
		}
	}
	return c.cannot(n, "%s", n.Text)
}

// isTypo reports whether got differs from want only in case, or, if they are
// long, by one letter added, dropped, changed or swapped with the next. Digits
// tell real names apart, as in isInt8.
func isTypo(got, want string) bool {
	const long = 5
	if got == want || strings.EqualFold(got, want) {
		return got != want && len(got) > 1
	}
	if max(len(got), len(want)) < long {
		return false
	}
	for got != "" && want != "" && got[0] == want[0] {
		got, want = got[1:], want[1:]
	}
	for got != "" && want != "" && got[len(got)-1] == want[len(want)-1] {
		got, want = got[:len(got)-1], want[:len(want)-1]
	}
	swapped := len(got) == 2 && len(want) == 2 && got[0] == want[1] && got[1] == want[0]
	return (swapped || len(got) <= 1 && len(want) <= 1) && !strings.ContainsAny(got+want, "0123456789")
}
