package legalize

import (
	"math"

	rt "github.com/tdgo/tdgo/runtime"
)

// An expansion does the work of one form with others. It is plain data: the
// planner reads what it needs, and the legalizer replays it.
type expansion struct {
	name    string
	steps   []expansionStep
	results []int // indices among the operands, which come first, and the steps

	// If only is set, the expansion is right only for operands that it accepts.
	only func(operands operandValues) bool

	// promotes is the same operation on another type, if that does all the work.
	promotes *formula
}

// operandValues are the operands of a node that are data.
type operandValues [maxOperands]rt.SDValue

const maxOperands = 3

type expansionStep struct {
	*formula
	inputs []int
	need   *choice // nil for an integer constant
}

// A formula is an expression in the operands of the node being expanded.
type formula struct {
	Form
	args []*formula
	imm  int64 // the value of a constant, or the number of an operand

	// pooled marks a load of the source, a float constant, from the constant pool;
	// and copied an integer constant with the bits of that source.
	pooled, copied bool
}

func (x *formula) isOperand() bool { return x.Op == rt.NoOpcode }

// A cookbook collects the expansions of one form.
type cookbook struct {
	Form
	types   *typeRules
	x, y, z *formula // the operands
	list    []*expansion
}

// expansionsOf returns every known way to do f, whether or not the target has
// what it needs. Of two that cost the same, the first is better.
func expansionsOf(f Form, types *typeRules) []*expansion {
	var operands [maxOperands]*formula
	for i, t := range OperandTypes(f, types.pointer) {
		if f.shape() == shapeShift && i == 1 {
			t = types.countType(f.Type)
		} else if f.Op == rt.Select && i == 0 {
			t = types.boolean
		}
		operands[i] = &formula{Form: Form{Type: t}, imm: int64(i)}
	}
	c := &cookbook{Form: f, types: types, x: operands[0], y: operands[1], z: operands[2]}
	switch held := f.registerTypes(); {
	case f.accessesMemory():
		c.access()
	case isFloatType(held[0]) || isFloatType(held[1]):
		c.promoteConversion()
		c.float()
	default:
		c.promote()
		c.integer()
	}
	return c.list
}

// give adds an expansion with these results.
func (c *cookbook) give(name string, results ...*formula) *expansion {
	e := &expansion{name: name}
	placed := map[*formula]int{}
	var place func(x *formula) int
	place = func(x *formula) int {
		if x.isOperand() {
			return int(x.imm)
		}
		if _, ok := placed[x]; !ok {
			step := expansionStep{formula: x}
			for _, arg := range x.args {
				step.inputs = append(step.inputs, place(arg))
			}
			placed[x] = maxOperands + len(e.steps)
			e.steps = append(e.steps, step)
		}
		return placed[x]
	}
	for _, x := range results {
		e.results = append(e.results, place(x))
	}
	c.list = append(c.list, e)
	return e
}

func (x *formula) with(op rt.Opcode, others ...*formula) *formula {
	f := Form{Op: op, Type: x.Type}
	if op == rt.FCopySign && others[0].Type != x.Type {
		f.From = others[0].Type
	}
	return &formula{Form: f, args: append([]*formula{x}, others...)}
}

func (x *formula) withInt(op rt.Opcode, y int64) *formula { return x.with(op, x.integer(y)) }

// shifted returns x shifted or rotated by a constant.
func (x *formula) shifted(op rt.Opcode, count int) *formula {
	return x.with(op, integerFormula(rt.I8, int64(count)))
}

func (x *formula) not() *formula { return x.withInt(rt.Xor, -1) }
func (x *formula) neg() *formula { return x.integer(0).with(rt.Sub, x) }

// to returns x converted to t, or x if it has that type.
func (x *formula) to(op rt.Opcode, t rt.MVT) *formula {
	if x.Type == t {
		return x
	}
	return &formula{Form: Form{Op: op, Type: t, From: x.Type}, args: []*formula{x}}
}

// resized returns x extended or truncated to t.
func (x *formula) resized(extend rt.Opcode, t rt.MVT) *formula {
	if t.Bits() < x.Type.Bits() {
		extend = rt.Truncate
	}
	return x.to(extend, t)
}

func (x *formula) signExtendedFrom(t rt.MVT) *formula {
	return &formula{Form: Form{Op: rt.SignExtendInReg, Type: x.Type, From: t}, args: []*formula{x}}
}

func (x *formula) zeroExtendedFrom(t rt.MVT) *formula { return x.withInt(rt.And, 1<<t.Bits()-1) }

func (x *formula) is(cc rt.CondCode, y *formula) *formula {
	return &formula{Form: Form{Op: rt.SetCC, Type: rt.I1, From: x.Type, Cond: cc}, args: []*formula{x, y}}
}

// then returns y if x holds, else z.
func (x *formula) then(y, z *formula) *formula {
	return &formula{Form: Form{Op: rt.Select, Type: y.Type}, args: []*formula{x, y, z}}
}

// integer returns a constant of x's type, with the low bits of value.
func (x *formula) integer(value int64) *formula { return integerFormula(x.Type, value) }

func integerFormula(t rt.MVT, value int64) *formula {
	return &formula{Form: Form{Op: rt.Constant, Type: t}, imm: wrapTo(t, value)}
}

// float returns a constant of x's type.
func (x *formula) float(value float64) *formula {
	pattern := math.Float64bits(value)
	if x.Type == rt.F32 {
		pattern = uint64(math.Float32bits(float32(value)))
	}
	return &formula{Form: Form{Op: rt.ConstantFP, Type: x.Type}, imm: int64(pattern)}
}

func (x *formula) bits() *formula { return x.to(rt.Bitcast, bitsType(x.Type)) }

// wrapTo returns the low bits of value, extended as a Constant of type t holds them.
func wrapTo(t rt.MVT, value int64) int64 { return signedOf(uint64(value), t.Bits()) }

func leastInteger(t rt.MVT) int64 { return -1 << (t.Bits() - 1) }
