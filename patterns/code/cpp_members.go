package code

import (
	"maps"
	"slices"

	"github.com/tdgo/tdgo/patterns/code/internal/cpp"
)

// getters are the methods that take no argument.
var getters = map[class]map[string]operand{
	classNode: {
		"getSExtValue":  valueOf(build(OpImm, Int64)),
		"getZExtValue":  valueOf(build(OpUint, Uint64)),
		"getAsZExtVal":  valueOf(build(OpUint, Uint64)),
		"getAPIntValue": {class: classAPInt},
		"hasOneUse":     valueOf(build(OpOneUse, Bool)),
		"isZero":        valueOf(withConstant(OpEq, build(OpImm, Int64), 0)),
		"isOne":         valueOf(withConstant(OpEq, build(OpUint, Uint64), 1)),
		"isAllOnes":     valueOf(withConstant(OpEq, build(OpImm, Int64), ^uint64(0))),
	},
	classAPInt: {
		"getSExtValue": valueOf(build(OpImm, Int64)),
		"getZExtValue": valueOf(build(OpUint, Uint64)),
	},
}

// member checks x.name or x->name. If it is not called, call is nil.
func (c *cppChecker) member(m *cpp.Member, call *cpp.Call) operand {
	object, name := c.expr(m.X), m.Name.Text
	switch {
	case object.class == classUnknown:
		c.checkArgs(call)
		return object
	case object.class.isPointer() && !m.Arrow && (object.class != classSubtarget || call == nil):
		// In some targets Subtarget is a reference.
		return c.mistake(m, "%s is a member of a pointer, so it needs '->' and not '.'", name)
	case m.Name.Template != nil:
		return c.cannot(m, "%s<...>", name)
	case object.class == classSubtarget && (call == nil || len(call.Args) == 0) && isIdentifier(name):
		return operand{classAccessor, readField(FieldNamed(name))}
	case call == nil:
		return c.cannot(m, "the field %s", name)
	}
	if v, ok := getters[object.class][name]; ok {
		if len(call.Args) > 0 {
			return c.mistake(m, "%s takes no arguments", name)
		}
		return v
	}
	known := slices.Sorted(maps.Keys(getters[object.class]))
	switch {
	case object.class == classNode:
		known = []string{"getValueType", "getSimpleValueType"}
		if slices.Contains(known, name) {
			return c.valueType(m, call.Args)
		}
		known = append(known, "getSExtValue", "getZExtValue", "hasOneUse")
	case object.class == classDAG:
		known = []string{"getTargetConstant", "getSignedTargetConstant"}
		if slices.Contains(known, name) {
			return c.targetConstant(m, call.Args)
		}
	case object.class == classValue && object.expr.Type == MVT && name == "getSizeInBits" && len(call.Args) == 0:
		return valueOf(convert(Uint64, build(OpTypeBits, Int64, object.expr)))
	}
	defer c.checkArgs(call)
	return c.unknown(m.Name, known)
}

// isIdentifier tells a plain name from one with qualifiers.
func isIdentifier(name string) bool { return !slices.Contains([]byte(name), ':') }

func (c *cppChecker) valueType(m *cpp.Member, args []cpp.Expr) operand {
	if len(args) != 1 {
		return c.mistake(m, "%s takes the number of a result, such as 0", m.Name.Text)
	}
	if result := c.as(Uint32, args[0]); result == nil || result.Op != OpConst || result.Value != 0 {
		return c.cannot(args[0], "the type of a result other than 0")
	}
	return valueOf(build(OpType, MVT))
}

func (c *cppChecker) targetConstant(m *cpp.Member, args []cpp.Expr) operand {
	switch {
	case len(args) < 3:
		return c.mistake(m, "%s takes a value, an SDLoc and a type", m.Name.Text)
	case len(args) > 3:
		return c.cannot(args[3], "an opaque constant")
	}
	value := c.as(Int64, args[0])
	location := c.expr(args[1]).class
	t := c.as(MVT, args[2])
	switch {
	case location != classLocation && location != classNode:
		return c.cannot(args[1], "this location")
	case value == nil || t == nil:
		return operand{}
	}
	return valueOf(build(OpTargetConstant, SDValue, t, value))
}
