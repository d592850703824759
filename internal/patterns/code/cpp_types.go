package code

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"
)

// class sorts the results of C++ expressions. Only values exist at run time.
type class uint8

const (
	classUnknown   class = iota // not translated, which has been reported
	classUnset                  // a variable within its own initializer
	classValue                  // an Expr
	classAccessor               // Subtarget->name(), whose type only its use tells
	classNode                   // a pointer to the node of an SDValue
	classNull                   // nullptr
	classDAG                    // the pointer CurDAG
	classSubtarget              // the pointer Subtarget
	classAPInt                  // bits and a width
	classAPFloat                // that of the node of an SDValue, as are the next three
	classKnownBits
	classFlags
	classOpcode
	classOpcodeName // such as ISD::ADD
	classTypeName   // of an MVT that is no ValueType
	classAlign      // a uint64
	classDouble     // the bits of a literal
	classLocation   // an SDLoc
)

func (c class) isPointer() bool { return c == classNode || c == classDAG || c == classSubtarget }

// isNamedBy reports whether a variable of type t can stand for an object of c.
func (c class) isNamedBy(t cpp.Type) bool {
	name := unqualified(t.Name.Text)
	if t.Pointer {
		return c == classNode && strings.HasSuffix(name, "SDNode")
	}
	named, ok := map[string]class{
		"APInt": classAPInt, "APFloat": classAPFloat, "KnownBits": classKnownBits, "Align": classAlign, "SDLoc": classLocation,
	}[name]
	return ok && c == named
}

// operand is the result of a C++ expression.
type operand struct {
	class class
	expr  *Expr
	width *Expr // of an APInt or a KnownBits
	name  string
}

// is reports whether v is a value of type t.
func (v operand) is(t Type) bool { return v.class == classValue && v.expr.Type == t }

// valueOf returns the operand for e, which is nil if it was not translated.
func valueOf(e *Expr) operand {
	if e == nil {
		return operand{}
	}
	return operand{class: classValue, expr: e}
}

// cppTypes has the widths of LP64, as on Linux and macOS. Plain char is left
// out, because its sign differs between hosts.
var cppTypes = map[string]Type{
	"bool":        Bool,
	"signed char": Int8, "short": Int16, "int": Int32, "long": Int64,
	"unsigned char": Uint8, "unsigned short": Uint16, "unsigned int": Uint32, "unsigned long": Uint64,
	"int8_t": Int8, "int16_t": Int16, "int32_t": Int32, "int64_t": Int64,
	"uint8_t": Uint8, "uint16_t": Uint16, "uint32_t": Uint32, "uint64_t": Uint64, "size_t": Uint64,
	"MVT": MVT, "EVT": MVT, "SDValue": SDValue,
	"ISD::LoadExtType": Uint32, "ISD::MemIndexedMode": Uint32, "ISD::CondCode": Uint32, "AtomicOrdering": Uint32,
}

func cppType(name string) (Type, bool) {
	t, ok := cppTypes[unqualified(name)]
	return t, ok
}

func unqualified(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "llvm::"), "std::")
}

// promoted applies the integer promotions.
func promoted(t Type) Type {
	if t == Bool || t.Bits() < 32 {
		return Int32
	}
	return t
}

// commonType applies the usual arithmetic conversions.
func commonType(x, y Type) Type {
	x, y = promoted(x), promoted(y)
	if x.Bits() > y.Bits() || x.Bits() == y.Bits() && y.IsSigned() {
		return x
	}
	return y
}

// as checks x and converts it implicitly to t. Like every method that returns
// an *Expr, it returns nil after a problem.
func (c *cppChecker) as(t Type, x cpp.Expr) *Expr { return c.coerce(t, c.expr(x), x) }

func (c *cppChecker) coerce(t Type, v operand, at cpp.Expr) *Expr {
	switch {
	case v.class == classAccessor && accessor(v.name, t) != nil:
		v = valueOf(accessor(v.name, t))
	case v.class == classNode && t == Bool:
		return query("Exists", Bool, v.expr)
	}
	e := c.value(v, at)
	switch {
	case e == nil || e.Type == t:
		return e
	case isArithmetic(t) && isArithmetic(e.Type):
		return convert(t, e)
	case t == SDValue && isArithmetic(e.Type):
		c.mistake(at, "expected an SDValue, found a number; wrap it in CurDAG->getTargetConstant")
	default:
		c.cannot(at, "a conversion from %v to %v", e.Type, t)
	}
	return nil
}

func isArithmetic(t Type) bool { return t == Bool || t.IsInteger() }

func (c *cppChecker) value(v operand, at cpp.Expr) *Expr {
	switch v.class {
	case classValue, classAlign:
		return v.expr
	case classUnknown:
	case classAccessor:
		if e := accessor(v.name, Uint32); e != nil {
			return e
		}
		c.cannot(at, "a member of Subtarget that is not used as a bool")
	case classTypeName:
		c.cannot(at, "MVT::%s, except in a comparison", v.name)
	default:
		c.cannot(at, "this use of an object")
	}
	return nil
}

// number returns an integer or a bool.
func (c *cppChecker) number(v operand, at cpp.Expr) *Expr {
	e := c.value(v, at)
	if e != nil && !isArithmetic(e.Type) {
		c.cannot(at, "arithmetic on an %v", e.Type)
		return nil
	}
	return e
}

// literal gives an integer literal the first type that C++ allows it and that
// holds it.
func (c *cppChecker) literal(n *cpp.Number) operand {
	text := strings.ToLower(strings.ReplaceAll(n.Text, "'", ""))
	digits := strings.TrimRight(text, "ul")
	suffix := text[len(digits):]
	if v, ok := double(text); ok {
		return v
	}
	v, err := strconv.ParseUint(digits, 0, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return c.mistake(n, "%s does not fit in 64 bits", n.Text)
	case strings.Contains(digits, "_") || strings.HasPrefix(digits, "0o"):
		return c.mistake(n, "%s is not a number in C++", n.Text)
	case err != nil:
		return c.cannot(n, "the number %s", n.Text)
	}
	unsigned, long, decimal := strings.Contains(suffix, "u"), strings.Contains(suffix, "l"), digits[0] != '0'
	switch {
	case !unsigned && !long && v <= math.MaxInt32:
		return valueOf(constant(Int32, v))
	case (unsigned || !decimal) && !long && v <= math.MaxUint32:
		return valueOf(constant(Uint32, v))
	case !unsigned && v <= math.MaxInt64:
		return valueOf(constant(Int64, v))
	case unsigned || !decimal:
		return valueOf(constant(Uint64, v))
	}
	return c.cannot(n, "%s, which fits no signed type", n.Text)
}
