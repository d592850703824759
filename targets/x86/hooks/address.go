package hooks

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// The places of an address's parts among the operands of an instruction.
const (
	basePart = iota
	scalePart
	indexPart
	displacementPart
	addressParts
)

const (
	// maxAddressDepth bounds the search, which tries each sum both ways round.
	maxAddressDepth = 4
	// maxOffset is the most that is added to a slot or a symbol, whose own
	// distance must then still fit the displacement.
	maxOffset = 1 << 24
)

// An addressMode is base + scale*index + displacement. Either value may be absent.
type addressMode struct {
	base, index         runtime.SDValue
	scale, displacement int64
}

// selectAddress splits any address into the parts of a memory operand.
func (s *Selector) selectAddress(v runtime.SDValue) (base, scale, index, displacement runtime.SDValue, ok bool) {
	mode, ok := plainAddress(v)
	if !ok {
		mode, ok = addressMode{}.plus(v, maxAddressDepth)
	}
	if ok {
		base, scale, index, displacement = s.addressOperands(mode, v.Type)
	}
	return base, scale, index, displacement, ok
}

// plainAddress needs no search for most addresses: one or two values that plus could not look into, and a displacement.
func plainAddress(v runtime.SDValue) (m addressMode, ok bool) {
	if n := v.Node; n.Opcode == runtime.Add && n.Operand(1).Node.Opcode == runtime.Constant {
		v, m.displacement = n.Operand(0), n.Operand(1).Node.Imm
	}
	if m.base = v; v.Node.Opcode == runtime.Add {
		m.base, m.index, m.scale = v.Node.Operand(0), v.Node.Operand(1), 1
	}
	return m, fitsInt32(m.displacement) && isTerm(m.base) && (m.scale == 0 || isTerm(m.index))
}

// isTerm reports whether v can only be a register of an address.
func isTerm(v runtime.SDValue) bool {
	switch v.Node.Opcode {
	case runtime.Constant, runtime.Add, runtime.Or, runtime.Shl, runtime.Mul:
		return false
	default:
		return true
	}
}

// selectSum is selectAddress for an integer that one LEA can compute. It leaves
// a mere addition of two registers to the pattern for that.
func (s *Selector) selectSum(v runtime.SDValue) (base, scale, index, displacement runtime.SDValue, ok bool) {
	n := v.Node
	mode, ok := plainAddress(v)
	if !ok || n.Opcode != runtime.Add {
		mode, ok = addressMode{}.plusOperands(v, maxAddressDepth)
	}
	if !ok || n.Opcode == runtime.Add && mode == (addressMode{base: n.Operand(0), index: n.Operand(1), scale: 1}) {
		return base, scale, index, displacement, false
	}
	base, scale, index, displacement = s.addressOperands(mode, v.Type)
	return base, scale, index, displacement, true
}

// plus returns m with v added, or false if it has no room for v.
func (m addressMode) plus(v runtime.SDValue, depth int) (addressMode, bool) {
	if sum, ok := m.plusOperands(v, depth); ok {
		return sum, true
	}
	return m.plusRegister(v)
}

func (m addressMode) plusRegister(v runtime.SDValue) (addressMode, bool) {
	switch {
	case !m.base.IsValid():
		m.base = v
	case !m.index.IsValid():
		m.index, m.scale = v, 1
	default:
		return m, false
	}
	return m, true
}

func (m addressMode) plusConstant(value int64, t runtime.MVT) (addressMode, bool) {
	m.displacement += value
	if t != runtime.I64 {
		m.displacement = int64(int32(m.displacement)) // The bits that this loses are beyond the result.
	}
	return m, fitsInt32(m.displacement)
}

// plusOperands is plus, where the address does the work of v's own node.
func (m addressMode) plusOperands(v runtime.SDValue, depth int) (addressMode, bool) {
	n := v.Node
	if n.Opcode == runtime.Constant {
		return m.plusConstant(n.Imm, v.Type)
	}
	if depth == 0 {
		return m, false
	}
	if n.Opcode == runtime.Add || n.Opcode == runtime.Or && isDisjoint(n) {
		return m.plusBoth(n.Operand(0), n.Operand(1), depth-1)
	}
	switch factor := constantFactor(n); {
	case m.index.IsValid():
	case factor == 2 || factor == 4 || factor == 8:
		m.scale = factor
		m, m.index = m.distribute(n.Operand(0), factor)
		return m, true
	case (factor == 3 || factor == 5 || factor == 9) && !m.base.IsValid():
		m, x := m.distribute(n.Operand(0), factor)
		m.base, m.index, m.scale = x, x, factor-1
		return m, true
	}
	return m, false
}

func (m addressMode) plusBoth(x, y runtime.SDValue, depth int) (addressMode, bool) {
	for _, terms := range [...][2]runtime.SDValue{{x, y}, {y, x}} {
		if half, ok := m.plus(terms[0], depth); ok {
			if sum, ok := half.plus(terms[1], depth); ok {
				return sum, true
			}
		}
	}
	if half, ok := m.plusRegister(x); ok {
		return half.plusRegister(y)
	}
	return m, false
}

// distribute takes c*factor into the displacement if v is x + c, and returns what is left to multiply.
func (m addressMode) distribute(v runtime.SDValue, factor int64) (addressMode, runtime.SDValue) {
	if n := v.Node; n.Opcode == runtime.Add && n.Operand(1).Node.Opcode == runtime.Constant {
		if sum, ok := m.plusConstant(n.Operand(1).Node.Imm*factor, v.Type); ok {
			return sum, n.Operand(0)
		}
	}
	return m, v
}

// constantFactor returns what n multiplies its first operand by, or 0.
func constantFactor(n *runtime.SDNode) int64 {
	if n.Opcode != runtime.Shl && n.Opcode != runtime.Mul {
		return 0
	}
	switch by := n.Operand(1).Node; {
	case by.Opcode != runtime.Constant:
		return 0
	case n.Opcode == runtime.Shl:
		return 1 << by.Uint()
	default:
		return by.Imm
	}
}

// isDisjoint reports whether no bit is set in both operands of n.
func isDisjoint(n *runtime.SDNode) bool {
	zeros := isel.KnownBits(n.Operand(0)).Zero | isel.KnownBits(n.Operand(1)).Zero
	return zeros == ^uint64(0)>>(64-n.Type.Bits())
}

func (s *Selector) addressOperands(m addressMode, t runtime.MVT) (base, scale, index, displacement runtime.SDValue) {
	switch {
	case !m.base.IsValid() && m.scale == 2:
		m.base, m.scale = m.index, 1 // With no base, the displacement takes four bytes.
	case m.scale == 1 && m.index.Node.Opcode == runtime.FrameIndex:
		m.base, m.index = m.index, m.base
	}
	base, index = m.base, m.index
	isNear := t == runtime.I64 && -maxOffset < m.displacement && m.displacement < maxOffset
	switch {
	case !base.IsValid():
		base = s.DAG.Register(t, runtime.NoReg)
	case base.Node.Opcode == runtime.FrameIndex && isNear:
		base = s.DAG.Immediate(base)
	case index.IsValid():
	case base.Node.Opcode == runtime.GlobalAddress && isNear:
		symbol, _ := s.DAG.Symbol(base.Node)
		if symbol.Far {
			break
		}
		symbol.Offset += m.displacement
		base, displacement = s.DAG.Register(t, RIP), s.DAG.Immediate(s.DAG.GlobalAddress(t, symbol))
	case base.Node.Opcode == runtime.ConstantPool && m.displacement == 0:
		base, displacement = s.DAG.Register(t, RIP), s.DAG.Immediate(base)
	}
	if !index.IsValid() {
		index, m.scale = s.DAG.Register(t, runtime.NoReg), 1
	}
	if !displacement.IsValid() {
		displacement = s.DAG.TargetConstant(runtime.I32, m.displacement)
	}
	return base, s.DAG.TargetConstant(runtime.I8, m.scale), index, displacement
}

func fitsInt8(value int64) bool { return value == int64(int8(value)) }

func fitsInt32(value int64) bool { return value == int64(int32(value)) }
