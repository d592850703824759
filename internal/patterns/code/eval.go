package code

import (
	"cmp"
	"iter"
	"maps"
	"math/bits"
)

// Env is what a block can see: the constant node N, and the subtarget.
type Env struct {
	Imm      int64     // extended by its sign from Type
	Type     ValueType // if zero, a block that needs it has no known result
	OneUse   bool
	Fields   map[Field]bool   // those left out are false
	Settings map[Field]uint64 // a block that reads one left out has no known result
}

// Assignments yields fixed with each of the 2^n choices of values for the open
// fields. It yields one map, which it fills anew each time.
func Assignments(fixed map[Field]bool, open []Field) iter.Seq[map[Field]bool] {
	return func(yield func(map[Field]bool) bool) {
		values := map[Field]bool{}
		maps.Copy(values, fixed)
		for choice := range 1 << len(open) {
			for i, f := range open {
				values[f] = choice>>i&1 != 0
			}
			if !yield(values) {
				return
			}
		}
	}
}

// Constant is the target constant that a transform returns.
type Constant struct {
	Type  ValueType
	Value int64 // extended by its sign from Type
}

// Holds evaluates a predicate or a condition. Its result is not known if the
// block is unchecked, or if it would panic, as in a division by zero.
func (b *Block) Holds(env Env) (holds, known bool) {
	m := machine{env: env}
	v, returned := m.run(b.Body)
	known = returned && !m.undefined && b.Kind != Transform
	return known && v != 0, known
}

// Apply evaluates a transform, as [Block.Holds] does a predicate.
func (b *Block) Apply(env Env) (result Constant, known bool) {
	m := machine{env: env}
	v, returned := m.run(b.Body)
	if !returned || m.undefined || b.Kind != Transform {
		return Constant{}, false
	}
	return m.constants[v], true
}

// machine is the state of one evaluation.
type machine struct {
	env       Env
	locals    []uint64
	constants []Constant // an SDValue is an index into this
	undefined bool
}

func (m *machine) run(body []Stmt) (result uint64, returned bool) {
	for _, s := range body {
		switch s := s.(type) {
		case *Assign:
			for len(m.locals) <= s.Local.Index {
				m.locals = append(m.locals, 0)
			}
			m.locals[s.Local.Index] = m.eval(s.Value)
		case *If:
			taken := s.Else
			if m.eval(s.Cond) != 0 {
				taken = s.Then
			}
			if result, returned = m.run(taken); returned {
				return result, true
			}
		case *Return:
			return m.eval(s.Value), true
		}
	}
	return 0, false
}

func (m *machine) eval(e *Expr) uint64 {
	if len(e.Args) == 0 || e.Op == OpQuery {
		return m.leaf(e)
	}
	x := m.eval(e.Args[0])
	switch {
	case len(e.Args) == 1:
		return e.Type.wrap(evalUnary(e.Op, e.Args[0].Type, x))
	case e.Op == OpLogicalAnd && x == 0, e.Op == OpLogicalOr && x != 0:
		return x
	case e.Op == OpChoose && x == 0:
		return m.eval(e.Args[2])
	}
	y := m.eval(e.Args[1])
	signed := e.Args[0].Type.IsSigned()
	switch e.Op {
	case OpLogicalAnd, OpLogicalOr, OpChoose:
		return y
	case OpTargetConstant:
		t := ValueType(x)
		m.undefined = m.undefined || !t.IsInteger()
		m.constants = append(m.constants, Constant{t, t.SignExtend(int64(y))})
		return uint64(len(m.constants) - 1)
	case OpEq, OpNe, OpLt, OpLe, OpGt, OpGe:
		if signed {
			return bit(compares(e.Op, int64(x), int64(y)))
		}
		return bit(compares(e.Op, x, y))
	}
	divides, shifts := e.Op == OpDiv || e.Op == OpRem, e.Op == OpShl || e.Op == OpShr
	switch {
	case divides && y == 0, shifts && e.Args[1].Type.IsSigned() && int64(y) < 0:
		m.undefined = true
		return 0
	case signed:
		return e.Type.wrap(uint64(arithmetic(e.Op, int64(x), int64(y))))
	}
	return e.Type.wrap(arithmetic(e.Op, x, y))
}

func (m *machine) leaf(e *Expr) uint64 {
	switch e.Op {
	case OpLocal:
		return m.locals[e.Local.Index]
	case OpField:
		return bit(m.env.Fields[e.Field])
	case OpImm:
		return uint64(m.env.Imm)
	case OpUint:
		m.undefined = m.undefined || m.env.Type == 0
		return uint64(m.env.Imm) &^ (^uint64(0) << m.env.Type.Bits())
	case OpType:
		m.undefined = m.undefined || m.env.Type == 0
		return uint64(m.env.Type)
	case OpOneUse:
		return bit(m.env.OneUse)
	case OpSetting:
		v, isSet := m.env.Settings[e.Field]
		m.undefined = m.undefined || !isSet
		return v
	}
	m.undefined = m.undefined || e.Op != OpConst
	return e.Value
}

// evalUnary applies op to x, whose type is t.
func evalUnary(op Op, t Type, x uint64) uint64 {
	switch op {
	case OpNeg:
		return -x
	case OpComplement:
		return ^x
	case OpNot:
		return x ^ 1
	case OpOnesCount:
		return uint64(bits.OnesCount64(x))
	case OpLeadingZeros:
		return uint64(t.Bits() - bits.Len64(x))
	case OpTrailingZeros:
		return uint64(min(t.Bits(), bits.TrailingZeros64(x)))
	case OpTypeBits:
		return uint64(ValueType(x).Bits())
	case OpTypeIsFloat:
		return bit(ValueType(x) >= F32)
	}
	return x // OpConvert
}

func compares[T cmp.Ordered](op Op, x, y T) bool {
	switch op {
	case OpEq:
		return x == y
	case OpNe:
		return x != y
	case OpLt:
		return x < y
	case OpLe:
		return x <= y
	case OpGt:
		return x > y
	}
	return x >= y
}

func arithmetic[T int64 | uint64](op Op, x, y T) T {
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return x * y
	case OpDiv:
		return x / y
	case OpRem:
		return x % y
	case OpAnd:
		return x & y
	case OpOr:
		return x | y
	case OpXor:
		return x ^ y
	case OpShl:
		return x << uint64(y)
	}
	return x >> uint64(y)
}
