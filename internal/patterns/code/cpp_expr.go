package code

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"
	"github.com/tdgo/tdgo/runtime"
)

func (c *cppChecker) expr(x cpp.Expr) operand {
	v := c.unboundedExpr(x)
	if v.expr != nil && v.expr.size > maxSize || v.width != nil && v.width.size > maxSize {
		return c.cannot(x, "an expression of more than %d operations", maxSize)
	}
	if v.width != nil {
		c.checkWidth(x, v.width)
	}
	return v
}

func (c *cppChecker) unboundedExpr(x cpp.Expr) operand {
	switch x := x.(type) {
	case *cpp.Name:
		return c.name(x)
	case *cpp.Number:
		return c.literal(x)
	case *cpp.Unary:
		return c.unary(x)
	case *cpp.Binary:
		return c.binary(x)
	case *cpp.Choice:
		return valueOf(c.choice(x))
	case *cpp.Cast:
		if t, ok := cppType(x.Type.Name.Text); ok && !x.Type.Pointer && !x.Type.Reference {
			return valueOf(c.as(t, x.X))
		}
		return c.cannot(x, "a cast to %s", x.Type.Name.Text)
	case *cpp.Call:
		return c.call(x)
	case *cpp.Member:
		return c.member(x, nil)
	case *cpp.Assign:
		return c.cannot(x, "an assignment within an expression")
	case *cpp.Index:
		return c.cannot(x, "an index")
	case *cpp.Quoted:
		if len(x.Text) == len("'c'") && x.Text[0] == '\'' && x.Text[1] <= unicode.MaxASCII {
			return valueOf(constant(Int8, uint64(x.Text[1])))
		}
	}
	return c.cannot(x, "a string or character")
}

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

func (c *cppChecker) unary(u *cpp.Unary) operand {
	if u.Op == "*" || u.Op == "&" {
		return c.cannot(u, "a pointer")
	}
	v := c.expr(u.X)
	switch {
	case v.class == classDouble && u.Op == "+":
		return v
	case v.class == classDouble && u.Op == "-":
		return operand{class: classDouble, expr: withConstant(OpXor, v.expr, 1<<63)}
	case v.class == classAPInt && u.Op == "-":
		return wrapped(unary(OpNeg, v.expr), v.width)
	case v.class == classAPInt && u.Op == "~":
		return complement(v)
	case u.Op == "!":
		if x := c.coerce(Bool, v, u.X); x != nil {
			return valueOf(unary(OpNot, x))
		}
		return operand{}
	}
	x := c.number(v, u.X)
	if x == nil {
		return operand{}
	}
	x = convert(promoted(x.Type), x)
	switch u.Op {
	case "-":
		x = unary(OpNeg, x)
	case "~":
		x = unary(OpComplement, x)
	}
	return valueOf(x)
}

func (c *cppChecker) binary(b *cpp.Binary) operand {
	op, _ := binaryOp(b.Op)
	if op == OpLogicalAnd || op == OpLogicalOr {
		return valueOf(c.logical(b, op))
	}
	left, right := c.expr(b.X), c.expr(b.Y)
	switch isSame := sameObject(left, right); {
	case isSame != nil && op == OpEq:
		return valueOf(isSame)
	case isSame != nil && op == OpNe:
		return valueOf(unary(OpNot, isSame))
	case left.class == classAPInt && apIntOperation(op, left, right).class == classAPInt:
		return apIntOperation(op, left, right)
	}
	return valueOf(c.arithmetic(b, op, left, right))
}

func (c *cppChecker) logical(b *cpp.Binary, op Op) *Expr {
	x := c.as(Bool, b.X)
	y := c.coerce(Bool, c.exprIf(x, op == OpLogicalAnd, b.Y), b.Y)
	if x == nil || y == nil {
		return nil
	}
	return binary(op, x, y)
}

func (c *cppChecker) arithmetic(b *cpp.Binary, op Op, left, right operand) *Expr {
	check := c.number
	if (op == OpEq || op == OpNe) && (left.is(MVT) || right.is(MVT)) {
		check = func(v operand, at cpp.Expr) *Expr { return c.coerce(MVT, v, at) }
	}
	x, y := check(left, b.X), check(right, b.Y)
	switch {
	case x == nil || y == nil:
		return nil
	case x.Type == MVT:
		return binary(op, x, y)
	case op == OpShl || op == OpShr:
		x = convert(promoted(x.Type), x)
		if y.Op == OpConst && y.Value >= uint64(x.Type.Bits()) {
			c.cannot(b, "a shift of a %d-bit number by %d, which C++ leaves undefined", x.Type.Bits(), int64(y.Value))
			return nil
		}
		return shift(op, x, y)
	case (op == OpDiv || op == OpRem) && y.Op == OpConst && y.Value == 0:
		c.mistake(b, "division by zero")
		return nil
	}
	t := commonType(x.Type, y.Type)
	if op == OpDiv || op == OpRem {
		c.giveUpIf(b, equals(convert(t, y), 0))
	}
	return binary(op, convert(t, x), convert(t, y))
}

// shift makes the count unsigned, because Go panics on a negative one.
func shift(op Op, x, count *Expr) *Expr {
	return binary(op, x, convert(promoted(count.Type).unsigned(), count))
}

func (c *cppChecker) choice(ch *cpp.Choice) *Expr {
	cond := c.as(Bool, ch.Cond)
	x, y := c.value(c.exprIf(cond, true, ch.X), ch.X), c.value(c.exprIf(cond, false, ch.Y), ch.Y)
	switch {
	case cond == nil || x == nil || y == nil:
		return nil
	case x.Type == y.Type:
		return choose(cond, x, y)
	case isArithmetic(x.Type) && isArithmetic(y.Type):
		t := commonType(x.Type, y.Type)
		return choose(cond, convert(t, x), convert(t, y))
	}
	c.cannot(ch, "a choice between %v and %v", x.Type, y.Type)
	return nil
}

func (c *cppChecker) call(call *cpp.Call) operand {
	switch fun := call.Fun.(type) {
	case *cpp.Member:
		return c.member(fun, call)
	case *cpp.Name:
		if c.lookup(fun.Text) == nil {
			return c.freeCall(fun, call)
		}
	}
	return c.cannot(call, "a call of an object")
}

// checkArgs looks for mistakes in the arguments of a call that is not translated.
func (c *cppChecker) checkArgs(call *cpp.Call) {
	if call != nil {
		for _, arg := range call.Args {
			c.expr(arg)
		}
	}
}

// freeCall checks a cast, a constructor or a call of a free function.
func (c *cppChecker) freeCall(fun *cpp.Name, call *cpp.Call) operand {
	name, library := unqualified(fun.Text), cppLibrary()
	if f, ok := library[name]; ok {
		return valueOf(f(&libraryCall{c, fun, call.Args}))
	}
	for _, functions := range []map[string]method{dagFunctions(), apIntFunctions()} {
		// An argument finds a function of its own namespace.
		for _, name := range []string{name, "ISD::" + name} {
			if f, ok := functions[name]; ok && fun.Template == nil {
				return c.invoke(fun, f, operand{}, call.Args)
			}
		}
	}
	target := name
	if len(fun.Template) == 1 {
		if arg, ok := fun.Template[0].(*cpp.Name); ok {
			target = arg.Text
		}
	}
	if len(call.Args) == 1 {
		arg := call.Args[0]
		t, scalar := cppType(target)
		switch {
		case scalar && t != SDValue && (name == "static_cast" || fun.Template == nil):
			return valueOf(c.as(t, arg))
		case name == "SDLoc", strings.HasSuffix(target, "SDNode") && slices.Contains([]string{"cast", "dyn_cast", "isa"}, name):
			return c.ofNode(name, unqualified(target), arg)
		}
	}
	if name == "SDLoc" && len(call.Args) == 0 {
		return operand{class: classLocation}
	}
	defer c.checkArgs(call)
	// isInf(x) is no slip for isInt<N>(x).
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(library)), func(name string) bool {
		return fun.Template == nil && slices.Contains([]string{"isInt", "isUInt", "isIntN", "isUIntN"}, name)
	})
	return c.unknown(fun, known)
}

// ofNode checks SDLoc(arg), or a cast of arg to a class of node.
func (c *cppChecker) ofNode(function, nodeClass string, arg cpp.Expr) operand {
	v := c.expr(arg)
	if v.class != classNode && !v.is(SDValue) {
		return c.cannot(arg, "%s of what is not a node", function)
	}
	switch test := isOfClass(v.expr, nodeClass); {
	case function == "SDLoc":
		return operand{class: classLocation}
	case function == "cast":
		return pointerTo(v.expr)
	case test == nil:
		return c.cannot(arg, "a test for %s", nodeClass)
	case function == "isa":
		return valueOf(test)
	default:
		return pointerTo(query("Keep", SDValue, v.expr, test))
	}
}
