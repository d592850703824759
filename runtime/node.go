package runtime

import "math"

// A Tag is a number of the user's, such as a source position. It stays with a
// node through selection and comes back in errors.
type Tag uint32

// A NodeID numbers the nodes of a DAG from 0, in the order of their making.
type NodeID int32

// An SDNode is one operation in a DAG. Its fields are exported to be read;
// only the DAG's methods may change them.
type SDNode struct {
	Opcode     Opcode
	Type       MVT // of the first result
	numResults uint16
	Tag        Tag
	ID         NodeID
	uses       int32  // of all results together
	order      NodeID // topological number; see DAG.orderedBelow
	became     int32  // during Rebuild, 1 + the index in its values of what replaces the node, or 0
	gluedTo    NodeID // the last node to have taken its glue, which may since be gone

	// Operands are the node's inputs. Between calls to SelectCode one may name
	// a value that was replaced; Operand looks through that, and Select leaves
	// none behind.
	Operands []SDValue

	Imm    int64 // what a leaf holds; see its opcode
	second result
	Mem    MemOperand
}

// A result is one of a node's results after the first. Its type is NoType if there is none such.
type result struct {
	next *result
	uses int32
	typ  MVT
}

// An SDValue is one result of a node. Equal values compare equal.
type SDValue struct {
	Node  *SDNode
	ResNo uint16
	Type  MVT
}

// NumResults returns how many results n has, with its chain and glue.
func (n *SDNode) NumResults() int { return int(n.numResults) }

// Value returns the first result of n.
func (n *SDNode) Value() SDValue { return SDValue{Node: n, Type: n.Type} }

// Result returns result i of n, or the zero SDValue if it has none such.
func (n *SDNode) Result(i int) SDValue {
	if i == 0 {
		return n.Value()
	}
	if i < 0 || i >= n.NumResults() {
		return SDValue{}
	}
	return SDValue{n, uint16(i), n.later(uint16(i)).typ}
}

func (n *SDNode) hasManyResults() bool { return n.numResults > 1 }

// LastResult returns the last result of n: its glue if it gives any, or else any chain.
func (n *SDNode) LastResult() SDValue {
	if !n.hasManyResults() {
		return n.Value()
	}
	return SDValue{n, n.numResults - 1, n.later(n.numResults - 1).typ}
}

func (n *SDNode) later(resNo uint16) *result {
	r := &n.second
	for ; resNo > 1; resNo-- {
		r = r.next
	}
	return r
}

// Chain returns the chain that n gives, or the zero SDValue.
func (n *SDNode) Chain() SDValue { return n.resultOfType(Chain) }

// Glue returns the glue that n gives, or the zero SDValue.
func (n *SDNode) Glue() SDValue { return n.resultOfType(Glue) }

func (n *SDNode) resultOfType(t MVT) SDValue {
	if n.Type == t {
		return n.Value()
	}
	for i, r := uint16(1), &n.second; r != nil; i, r = i+1, r.next {
		if r.typ == t {
			return SDValue{n, i, t}
		}
	}
	return SDValue{}
}

// Operand returns operand i of n, or whatever has replaced it.
func (n *SDNode) Operand(i int) SDValue { return n.Operands[i].Resolve() }

// HasOneUse reports whether the first result of n is used exactly once.
func (n *SDNode) HasOneUse() bool { return n.Value().Uses() == 1 }

// IsDead reports whether no result of n is used.
func (n *SDNode) IsDead() bool { return n.uses == 0 }

// IsConstant reports whether n is a Constant or a TargetConstant.
func (n *SDNode) IsConstant() bool { return n.Opcode == Constant || n.Opcode == TargetConstant }

// Uint returns the value of an integer constant, zero-extended from its type.
func (n *SDNode) Uint() uint64 {
	if bits := n.Type.Bits(); 0 < bits && bits < 64 {
		return uint64(n.Imm) & (1<<bits - 1)
	}
	return uint64(n.Imm)
}

// Float returns the value of an F32 or F64 constant.
func (n *SDNode) Float() float64 {
	if n.Type == F32 {
		return float64(math.Float32frombits(uint32(n.Imm)))
	}
	return math.Float64frombits(uint64(n.Imm))
}

// Reg returns the register that a Register node names.
func (n *SDNode) Reg() Reg { return Reg(n.Imm) }

// CondCode returns the comparison that a Condition node names.
func (n *SDNode) CondCode() CondCode { return CondCode(n.Imm) }

// ValueType returns the type that a ValueType node names.
func (n *SDNode) ValueType() MVT { return MVT(n.Imm) }

// IsValid reports whether v is a result of some node. The zero SDValue is
// not, nor is what a DAG returns after a mistake.
func (v SDValue) IsValid() bool { return v.Type != NoType }

// Chain returns the chain that v's node gives, or the zero SDValue.
func (v SDValue) Chain() SDValue {
	if v.Node == nil {
		return SDValue{}
	}
	return v.Node.Chain()
}

// Uses returns how many operands are v. Being the root counts as one, and a
// dead user counts until selection has passed it.
func (v SDValue) Uses() int {
	if v.ResNo != 0 {
		return int(v.Node.later(v.ResNo).uses)
	}
	uses := v.Node.uses
	for r := &v.Node.second; r != nil; r = r.next {
		uses -= r.uses
	}
	return int(uses)
}

// Resolve returns the value that has replaced v, or v itself.
func (v SDValue) Resolve() SDValue {
	for v.Node != nil && v.Node.Opcode == replaced {
		v = v.Node.Operands[v.ResNo]
	}
	return v
}

func (v SDValue) addUses(delta int32) {
	v.Node.uses += delta
	if v.ResNo != 0 {
		v.Node.later(v.ResNo).uses += delta
	}
}
