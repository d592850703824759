package interp

import (
	"errors"
	"fmt"

	"github.com/tdgo/tdgo/runtime"
)

// A Machine is the state that a DAG runs on. Any field may be left out.
type Machine struct {
	// Registers that are missing are undefined, as are the bits beyond the type of a value.
	Registers map[runtime.Reg]Value

	// Memory must leave the addresses from 0xf0000000 to the constant pool, if the DAG has one.
	Memory  Memory
	Slots   map[runtime.Slot]uint64 // their addresses
	Symbols map[string]uint64       // their addresses

	// Call does to the machine what the function at an address does.
	Call func(m *Machine, callee uint64) error

	// Meanings define the target's own nodes and instructions.
	Meanings map[runtime.Opcode]Meaning

	// Fill, if set, chooses each bit that would be undefined, as hardware does.
	// Given random bits, it shows up code that relies on one.
	Fill func() uint64

	pool Region
}

// A Meaning runs a node. Its operands and results leave out chains and glue.
// An operand of type Other holds the Imm of its leaf. It may return ErrUndefined.
type Meaning func(m *Machine, n *runtime.SDNode, operands []Value) ([]Value, error)

// An Outcome is what a run came to, apart from its changes to the Machine.
type Outcome struct {
	Exit    Exit
	Block   runtime.Block // of a Jump
	Address uint64        // of an IndirectJump
	Tag     runtime.Tag   // of the node that left the block

	Root    Value         // the value of the root, if it has one
	Written []runtime.Reg // by CopyToReg, in order

	// Undefined is the first node whose inputs were undefined, or nil. That does
	// no harm unless its result, which is arbitrary, reaches something that matters.
	Undefined *runtime.SDNode
}

// An Exit is a way to leave a block.
type Exit uint8

// The exits.
const (
	FallThrough Exit = iota
	Jump
	IndirectJump
	Return
	Trap
)

// A run is the state of one call of Run.
type run struct {
	*Machine
	Outcome
	dag    *runtime.DAG
	values [][]Value // by NodeID
}

// Run runs the live nodes of dag until one leaves the block. Nodes that no
// chain orders run in either order. It stops with ErrMayTrap where anything may happen.
func (m *Machine) Run(dag *runtime.DAG) (Outcome, error) {
	if err := dag.Err(); err != nil {
		return Outcome{}, err
	}
	if m.Registers == nil {
		m.Registers = map[runtime.Reg]Value{}
	}
	m.pool = Region{Base: poolBase}
	r := &run{Machine: m, dag: dag, values: make([][]Value, dag.Len())}
	nodes := keepGlued(dag.Nodes())
	for _, n := range nodes {
		if n.Opcode == runtime.CopyFromReg && n.Operand(0) == dag.Entry() {
			r.values[n.ID] = []Value{r.fill(r.read(n.Operand(1).Node))}
		}
	}
	for _, n := range nodes {
		if err := r.step(n); err != nil {
			return r.Outcome, fmt.Errorf("%s (tag %d): %w", dag.Description().OpcodeName(n.Opcode), n.Tag, err)
		}
		if r.Exit != FallThrough {
			r.Tag = n.Tag
			return r.Outcome, nil
		}
	}
	if root := dag.Root(); isValue(root) {
		r.Root = r.value(root)
	}
	return r.Outcome, nil
}

func isValue(v runtime.SDValue) bool { return v.Type != runtime.Chain && v.Type != runtime.Glue }

func (r *run) value(v runtime.SDValue) Value {
	if v.Node.Opcode == runtime.Register {
		return r.fill(r.read(v.Node))
	}
	return r.values[v.Node.ID][v.ResNo]
}

func (r *run) read(register *runtime.SDNode) Value {
	return r.Registers[register.Reg()].resize(register.Type)
}

func (r *run) fill(v Value) Value {
	if r.Fill == nil || v.Undefined == 0 {
		return v
	}
	return Bits(v.Type, v.Bits|v.Undefined&r.Fill())
}

// step runs n, unless it has run.
func (r *run) step(n *runtime.SDNode) error {
	if r.values[n.ID] != nil {
		return nil
	}
	operands := make([]Value, 0, len(n.Operands))
	for i := range n.Operands {
		if v := n.Operand(i); isValue(v) {
			operands = append(operands, r.value(v))
		}
	}
	results, err := r.execute(n, operands)
	undefined := errors.Is(err, ErrUndefined) && !errors.Is(err, ErrMayTrap)
	if err != nil && !undefined {
		return err
	}
	if undefined && r.Undefined == nil {
		r.Undefined = n
	}
	for i := 0; i < n.NumResults() && isValue(n.Result(i)); i++ {
		result := Undefined(n.Result(i).Type)
		if !undefined {
			if i >= len(results) || results[i].Type != result.Type {
				return fmt.Errorf("result %d must be %s, but its meaning gives %v", i, result.Type, results)
			}
			result = results[i]
		}
		r.values[n.ID] = append(r.values[n.ID], r.fill(result))
	}
	return nil
}

func (r *run) execute(n *runtime.SDNode, operands []Value) ([]Value, error) {
	op := n.Opcode
	if meaning := r.Meanings[op]; meaning != nil {
		return meaning(r.Machine, n, operands)
	}
	var result Value
	var err error
	switch {
	case op.IsLeaf():
		result, err = r.leaf(n)
	case op == runtime.CopyFromReg:
		result = operands[0].resize(n.Type)
	case runtime.Load <= op && op <= runtime.AtomicLoadUMax:
		result, err = r.access(n, operands)
	case n.Type == runtime.Chain:
		err = r.effect(n, operands)
	default:
		result, err = Eval(op, n.Type, operands...)
	}
	if runtime.SAddO <= op && op <= runtime.UMulO {
		return []Value{result, Overflows(op, n.Result(1).Type, operands[0], operands[1])}, err
	}
	return []Value{result}, err
}

func (r *run) leaf(n *runtime.SDNode) (Value, error) {
	switch n.Opcode {
	case runtime.Undef, runtime.Register:
		return Undefined(n.Type), nil
	case runtime.BasicBlock, runtime.Condition, runtime.ValueType:
		return Value{Type: runtime.Other, Bits: uint64(n.Imm)}, nil
	case runtime.ConstantPool, runtime.TargetConstantPool:
		address, err := r.poolAddress(n.Imm)
		return Bits(n.Type, address), err
	case runtime.FrameIndex, runtime.TargetFrameIndex:
		if address, ok := r.Slots[runtime.Slot(n.Imm)]; ok {
			return Bits(n.Type, address), nil
		}
		return Value{}, fmt.Errorf("the machine has no slot %d", n.Imm)
	case runtime.GlobalAddress, runtime.TargetGlobalAddress:
		symbol, _ := r.dag.Symbol(n)
		if address, ok := r.Symbols[symbol.Name]; ok {
			return Bits(n.Type, address+uint64(symbol.Offset)), nil
		}
		return Value{}, fmt.Errorf("the machine has no symbol %q", symbol.Name)
	}
	return Int(n.Type, n.Imm), nil
}

// effect runs a node that gives no value.
func (r *run) effect(n *runtime.SDNode, operands []Value) error {
	switch n.Opcode {
	case runtime.TokenFactor, runtime.AtomicFence:
	case runtime.CopyToReg:
		register := n.Operand(1).Node.Reg()
		r.Registers[register], r.Written = operands[1], append(r.Written, register)
	case runtime.Br:
		r.Exit, r.Block = Jump, runtime.Block(operands[0].Bits)
	case runtime.Return:
		r.Exit = Return
	case runtime.Trap:
		r.Exit = Trap
	case runtime.BrCond, runtime.BrTable, runtime.BrInd, runtime.Call:
		return r.transfer(n.Opcode, operands[0], operands[1:])
	default:
		return ErrNoMeaning
	}
	return nil
}

// transfer goes where x says.
func (r *run) transfer(op runtime.Opcode, x Value, blocks []Value) error {
	switch {
	case x.Undefined != 0, op == runtime.BrCond && x.Bits > 1, op == runtime.BrTable && x.Bits >= uint64(len(blocks)):
		return fmt.Errorf("%w: where it goes depends on %v", ErrMayTrap, x)
	case op == runtime.Call && r.Call == nil:
		return fmt.Errorf("%w: the machine has no Call function", ErrNoMeaning)
	case op == runtime.Call:
		return r.Call(r.Machine, x.Bits)
	case op == runtime.BrInd:
		r.Exit, r.Address = IndirectJump, x.Bits
	case op == runtime.BrTable:
		r.Exit, r.Block = Jump, runtime.Block(blocks[x.Bits].Bits)
	case x.Bits == 1:
		r.Exit, r.Block = Jump, runtime.Block(blocks[0].Bits)
	}
	return nil
}
