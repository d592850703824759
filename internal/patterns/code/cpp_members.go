package code

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"
)

// A method of one of LLVM's classes expands into plain operations.
type method struct {
	params []Type // anyOperand where the argument is not converted
	expand func(self operand, args []operand) operand
}

const anyOperand Type = 0

// getter returns a method that takes no arguments and gives a value.
func getter(expand func(self *Expr) *Expr) method {
	return method{expand: func(self operand, _ []operand) operand { return valueOf(expand(self.expr)) }}
}

func always(e *Expr) method { return getter(func(*Expr) *Expr { return e }) }

// methodsOf returns the methods that we have of an object.
func methodsOf(object operand) map[string]method {
	switch {
	case object.class == classNode:
		return nodeMethods()
	case object.class == classDAG:
		return dagMethods()
	case object.class == classAPInt:
		return apIntMethods()
	case object.class == classAPFloat:
		return apFloatMethods()
	case object.class == classKnownBits:
		return knownBitsMethods()
	case object.class == classFlags:
		return flagMethods()
	case object.class == classAlign:
		return map[string]method{"value": getter(same)}
	case object.is(MVT):
		return typeMethods()
	case object.is(SDValue):
		return valueMethods()
	}
	return nil
}

// member checks x.name or x->name. If it is not called, call is nil.
func (c *cppChecker) member(m *cpp.Member, call *cpp.Call) operand {
	object, name := c.expr(m.X), m.Name.Text
	if object.is(SDValue) && m.Arrow {
		object.class = classNode
	}
	switch {
	case object.class == classUnknown:
		c.checkArgs(call)
		return object
	case object.class.isPointer() && !m.Arrow && (object.class != classSubtarget || call == nil):
		// In some targets Subtarget is a reference.
		return c.mistake(m, "%s is a member of a pointer, so it needs '->' and not '.'", name)
	case m.Name.Template != nil:
		return c.cannot(m, "%s<...>", name)
	case object.class == classSubtarget && (call == nil || len(call.Args) == 0) && !strings.Contains(name, ":"):
		return operand{class: classAccessor, name: name}
	case object.class == classKnownBits && call == nil && (name == "Zero" || name == "One"):
		return knownBits(object.expr, name)
	case call == nil:
		return c.cannot(m, "the field %s", name)
	}
	methods := methodsOf(object)
	if found, ok := methods[name]; ok {
		return c.invoke(m.Name, found, object, call.Args)
	}
	defer c.checkArgs(call)
	// LLVM's classes have many more methods than we know, with names as close as slips.
	return c.unknown(m.Name, slices.DeleteFunc(slices.Sorted(maps.Keys(methods)), func(name string) bool {
		return !slices.Contains(everydayMethods, name)
	}))
}

var everydayMethods = []string{
	"getValueType", "getSimpleValueType", "getSExtValue", "getZExtValue", "hasOneUse", "getTargetConstant", "getSignedTargetConstant",
}

// invoke checks the arguments of a method or function, and expands it.
func (c *cppChecker) invoke(name *cpp.Name, m method, self operand, args []cpp.Expr) operand {
	isEveryday := slices.Contains(everydayMethods, name.Text)
	switch {
	case len(args) == len(m.params):
	case isEveryday && len(m.params) == 0:
		return c.mistake(name, "%s takes no arguments", name.Text)
	case isEveryday && len(m.params) == 1:
		return c.mistake(name, "%s takes the number of a result, such as 0", name.Text)
	case isEveryday && len(args) < len(m.params):
		return c.mistake(name, "%s takes a value, an SDLoc and a type", name.Text)
	case isEveryday:
		return c.cannot(args[len(m.params)], "an opaque constant")
	default:
		return c.cannot(name, "%s with %d arguments", name.Text, len(args))
	}
	values := make([]operand, len(args))
	for i, t := range m.params {
		if values[i] = c.expr(args[i]); t != anyOperand {
			values[i] = valueOf(c.coerce(t, values[i], args[i]))
		}
	}
	if slices.ContainsFunc(values, func(v operand) bool { return v.class == classUnknown }) {
		return operand{}
	}
	if v := m.expand(self, values); v.class != classUnknown {
		return v
	}
	return c.cannot(name, "%s of these arguments", name.Text)
}

// accessor returns the field of Subtarget that stands for a member of LLVM's,
// where a t is wanted. Only its use tells the type, and a number is taken to be unsigned.
func accessor(name string, t Type) *Expr {
	rest, isGetter := strings.CutPrefix(name, "get")
	if t == Bool {
		if isGetter && (strings.HasPrefix(rest, "Has") || strings.HasPrefix(rest, "Is")) {
			name = rest // getHasX reads the field that hasX would.
		}
		return readField(FieldNamed(name))
	}
	if !isGetter || rest == "" || rest[0] < 'A' || rest[0] > 'Z' {
		return nil
	}
	if t != MVT {
		t = Uint32
	}
	return &Expr{Op: OpSetting, Type: t, Field: Field(rest), size: 1}
}
