package legalize

import (
	"slices"

	rt "github.com/tdgo/tdgo/runtime"
)

// FormOf returns the form of a node.
func FormOf(n *rt.SDNode) Form {
	f := Form{Op: n.Opcode, Type: n.Type}
	switch f.shape() {
	case shapeConvert:
		f.From = n.Operands[0].Type
	case shapeCompare:
		f.From, f.Cond = n.Operands[0].Type, n.Operands[2].Node.CondCode()
	case shapeInReg:
		f.From = n.Operands[1].Node.ValueType()
	case shapeCount, shapeCopySign:
		if last := n.Operands[len(n.Operands)-1].Type; last != f.Type {
			f.From = last
		}
	case shapeLoad, shapeModify, shapeExchange:
		f.From, f.Ext = n.Mem.Type, n.Mem.Ext
	case shapeStore:
		f.Type, f.From = n.Operands[1].Type, n.Mem.Type
	case shapeControl:
		if f.Type = rt.NoType; f.Op == rt.BrCond {
			f.Type = n.Operands[1].Type
		}
	}
	return f
}

// A formShape groups the opcodes whose operands have the same roles.
type formShape uint8

const (
	shapeOther formShape = iota
	shapeLeaf
	shapeControl

	shapeUnary
	shapeBinary
	shapeTernary
	shapeChecked
	shapeShift
	shapeCount
	shapeCopySign
	shapeConvert
	shapeInReg
	shapeCompare
	shapeSelect

	shapeLoad
	shapeStore
	shapeModify
	shapeExchange
)

func (f Form) shape() formShape { return shapeOf(f.Op) }

func shapeOf(op rt.Opcode) formShape {
	if op < rt.FirstTargetNode {
		return shapes[op]
	}
	return shapeOther
}

var shapes = [rt.FirstTargetNode]formShape{
	rt.Constant: shapeLeaf, rt.ConstantFP: shapeLeaf, rt.Undef: shapeLeaf, rt.FrameIndex: shapeLeaf, rt.GlobalAddress: shapeLeaf,
	rt.ConstantPool: shapeLeaf,
	rt.Br:           shapeControl, rt.BrCond: shapeControl, rt.BrInd: shapeControl, rt.BrTable: shapeControl, rt.Call: shapeControl,
	rt.Return: shapeControl, rt.Trap: shapeControl, rt.AtomicFence: shapeControl,
	rt.Abs: shapeUnary, rt.BSwap: shapeUnary, rt.BitReverse: shapeUnary, rt.FNeg: shapeUnary, rt.FAbs: shapeUnary,
	rt.FSqrt: shapeUnary, rt.FCeil: shapeUnary, rt.FFloor: shapeUnary, rt.FTrunc: shapeUnary, rt.FRoundEven: shapeUnary,
	rt.Add: shapeBinary, rt.Sub: shapeBinary, rt.Mul: shapeBinary, rt.MulHS: shapeBinary, rt.MulHU: shapeBinary,
	rt.SDiv: shapeBinary, rt.UDiv: shapeBinary, rt.SRem: shapeBinary, rt.URem: shapeBinary, rt.And: shapeBinary,
	rt.Or: shapeBinary, rt.Xor: shapeBinary, rt.SMin: shapeBinary, rt.SMax: shapeBinary, rt.UMin: shapeBinary,
	rt.UMax: shapeBinary, rt.FAdd: shapeBinary, rt.FSub: shapeBinary, rt.FMul: shapeBinary, rt.FDiv: shapeBinary,
	rt.FMinimum: shapeBinary, rt.FMaximum: shapeBinary,
	rt.FMA:   shapeTernary,
	rt.SAddO: shapeChecked, rt.UAddO: shapeChecked, rt.SSubO: shapeChecked, rt.USubO: shapeChecked, rt.SMulO: shapeChecked,
	rt.UMulO: shapeChecked,
	rt.Shl:   shapeShift, rt.Srl: shapeShift, rt.Sra: shapeShift, rt.Rotl: shapeShift, rt.Rotr: shapeShift,
	rt.Ctlz: shapeCount, rt.Cttz: shapeCount, rt.Ctpop: shapeCount,
	rt.FCopySign:  shapeCopySign,
	rt.SignExtend: shapeConvert, rt.ZeroExtend: shapeConvert, rt.AnyExtend: shapeConvert, rt.Truncate: shapeConvert, rt.Bitcast: shapeConvert,
	rt.FPExtend: shapeConvert, rt.FPRound: shapeConvert, rt.SIntToFP: shapeConvert, rt.UIntToFP: shapeConvert, rt.FPToSInt: shapeConvert,
	rt.FPToUInt: shapeConvert, rt.FPToSIntSat: shapeConvert, rt.FPToUIntSat: shapeConvert,
	rt.SignExtendInReg: shapeInReg,
	rt.SetCC:           shapeCompare,
	rt.Select:          shapeSelect,
	rt.Load:            shapeLoad, rt.AtomicLoad: shapeLoad,
	rt.Store: shapeStore, rt.AtomicStore: shapeStore,
	rt.AtomicCmpSwap: shapeExchange,
	rt.AtomicSwap:    shapeModify, rt.AtomicLoadAdd: shapeModify, rt.AtomicLoadSub: shapeModify, rt.AtomicLoadAnd: shapeModify, rt.AtomicLoadOr: shapeModify,
	rt.AtomicLoadXor: shapeModify, rt.AtomicLoadNand: shapeModify, rt.AtomicLoadMin: shapeModify, rt.AtomicLoadMax: shapeModify, rt.AtomicLoadUMin: shapeModify,
	rt.AtomicLoadUMax: shapeModify,
}

func (f Form) accessesMemory() bool { return f.shape() >= shapeLoad }
func (f Form) isAtomic() bool       { return f.accessesMemory() && f.Op != rt.Load && f.Op != rt.Store }
func (f Form) saturates() bool      { return f.Op == rt.FPToSIntSat || f.Op == rt.FPToUIntSat }

// registerTypes returns the types of f that registers must hold. Either may be NoType.
func (f Form) registerTypes() [2]rt.MVT {
	switch shape := f.shape(); {
	case shape == shapeCompare:
		return [2]rt.MVT{f.From}
	case shape == shapeControl:
		return [2]rt.MVT{}
	case shape == shapeInReg || shape >= shapeLoad:
		return [2]rt.MVT{f.Type}
	}
	return [2]rt.MVT{f.Type, f.From}
}

// String returns text such as "add i32", "fp_to_sint i32 from f64" or "setcc setult i64".
func (f Form) String() string {
	text := f.Op.String()
	switch shape := f.shape(); {
	case shape == shapeCompare:
		return text + " " + f.Cond.String() + " " + f.From.String()
	case shape == shapeControl || f.Type == rt.NoType:
		return text
	case f.From == rt.NoType || f.From == f.Type:
		return text + " " + f.Type.String()
	case shape > shapeLoad:
		return text + " " + f.Type.String() + " to " + f.From.String()
	case rt.NoExt < f.Ext && f.Ext <= rt.ZeroExt:
		text = [...]string{rt.AnyExt: "any", rt.SignExt: "sign", rt.ZeroExt: "zero"}[f.Ext] + "-extending " + text
	}
	return text + " " + f.Type.String() + " from " + f.From.String()
}

// OperandTypes returns those of the values that Build takes. A condition is an
// I1, a count has the type of what it shifts, and an address has the type pointer.
// A leaf has none, nor has a node that branches or fences: Build makes neither.
func OperandTypes(f Form, pointer rt.MVT) []rt.MVT {
	t, from := f.Type, f.From
	if from == rt.NoType {
		from = t
	}
	switch f.shape() {
	case shapeUnary, shapeInReg:
		return []rt.MVT{t}
	case shapeBinary, shapeChecked, shapeShift, shapeCopySign:
		return []rt.MVT{t, from}
	case shapeTernary:
		return []rt.MVT{t, t, t}
	case shapeCount, shapeConvert:
		return []rt.MVT{from}
	case shapeCompare:
		return []rt.MVT{from, from}
	case shapeSelect:
		return []rt.MVT{rt.I1, t, t}
	case shapeLoad:
		return []rt.MVT{pointer}
	case shapeStore:
		return []rt.MVT{t, pointer}
	case shapeModify:
		return []rt.MVT{pointer, t}
	case shapeExchange:
		return []rt.MVT{pointer, t, t}
	}
	return nil
}

// Build makes a node of the form f. Only a memory access uses chain, and only an
// atomic one uses order. The second result of checked arithmetic is an I1.
func Build(f Form, dag *rt.DAG, chain rt.SDValue, order rt.Ordering, operands ...rt.SDValue) *rt.SDNode {
	var mem rt.MemOperand
	if f.isAtomic() {
		mem.Ordering = order
	}
	return f.node(dag, f.Op, f.Type, rt.I1, chain, mem, operands)
}

// node makes a node with the operands of this form, and an opcode and type that may be others.
func (f Form) node(dag *rt.DAG, op rt.Opcode, t, flag rt.MVT, chain rt.SDValue, mem rt.MemOperand, values []rt.SDValue) *rt.SDNode {
	operands, types := make([]rt.SDValue, 0, 5), append(make([]rt.MVT, 0, 2), t)
	shape := f.shape()
	switch {
	case shape == shapeChecked:
		types = append(types, flag)
	case shape == shapeStore:
		types[0] = rt.Chain
	case shape >= shapeLoad:
		types = append(types, rt.Chain)
	}
	if shape >= shapeLoad {
		operands, mem.Type, mem.Ext = append(operands, chain), f.From, f.Ext
	} else {
		mem = rt.MemOperand{}
	}
	operands = append(operands, values...)
	if info, _ := dag.Description().Node(op); info.Operands > len(values) {
		switch {
		case shape == shapeCompare:
			operands = append(operands, dag.Condition(f.Cond))
		case shape == shapeInReg:
			operands = append(operands, dag.ValueType(f.From))
		case f.saturates():
			operands = append(operands, dag.ValueType(f.Type))
		}
	}
	return dag.MemNode(op, types, mem, operands...)
}

// Forms returns every generic operation whose types are all among types, in the
// order of opcodes. A comparison gives an I1 whatever types holds. An atomic
// access is of whole bytes of an integer, as wide in memory as in a register.
// Addresses, branches and fences have no type.
func Forms(types ...rt.MVT) []Form {
	types = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(types))), func(t rt.MVT) bool { return t.Bits() == 0 })
	var forms []Form
	for op := rt.Constant; op < rt.FirstTargetNode; op++ {
		if f := (Form{Op: op}); f.shape() == shapeControl || isAddressLeaf(op) {
			forms = append(forms, f)
			continue
		}
		for _, t := range types {
			forms = appendForms(forms, Form{Op: op, Type: t}, types)
		}
	}
	return forms
}

func isAddressLeaf(op rt.Opcode) bool {
	return op == rt.FrameIndex || op == rt.GlobalAddress || op == rt.ConstantPool
}

func appendForms(forms []Form, f Form, types []rt.MVT) []Form {
	switch t, shape := f.Type, f.shape(); {
	case shape == shapeCompare:
		for cc := rt.SetEQ; cc <= rt.SetUO && (cc < rt.SetOEQ || isFloatType(t)); cc++ {
			forms = append(forms, Form{Op: f.Op, Type: rt.I1, From: t, Cond: cc})
		}
	case f.isAtomic():
		if f.From = t; !isFloatType(t) && t != rt.I1 {
			forms = append(forms, f)
		}
	case shape >= shapeLoad || shape == shapeConvert || shape == shapeInReg || shape == shapeCopySign:
		for _, f.From = range types {
			forms = appendRelated(forms, f)
		}
	case f.Op == rt.Undef || f.Op == rt.Select || isFloatType(t) == (f.Op == rt.ConstantFP || rt.FAdd <= f.Op && f.Op <= rt.FRoundEven):
		forms = append(forms, f)
	}
	return forms
}

// appendRelated adds what f's opcode can do with its two types.
func appendRelated(forms []Form, f Form) []Form {
	toFloat, fromFloat := isFloatType(f.Type), isFloatType(f.From)
	growth := f.Type.Bits() - f.From.Bits()
	var exists bool
	switch f.Op {
	case rt.SignExtend, rt.ZeroExtend, rt.AnyExtend, rt.SignExtendInReg:
		exists = !toFloat && !fromFloat && growth > 0
	case rt.Truncate:
		exists = !toFloat && !fromFloat && growth < 0
	case rt.FPExtend, rt.FPRound:
		exists = toFloat && fromFloat && growth != 0 && growth > 0 == (f.Op == rt.FPExtend)
	case rt.SIntToFP, rt.UIntToFP:
		exists = toFloat && !fromFloat
	case rt.Bitcast:
		exists = toFloat != fromFloat && growth == 0
	case rt.FCopySign:
		if exists = toFloat && fromFloat; growth == 0 {
			f.From = rt.NoType
		}
	case rt.Load, rt.Store:
		exists = toFloat == fromFloat && growth >= 0
		if exists && f.Op == rt.Load && growth > 0 {
			if f.Ext = rt.AnyExt; !toFloat {
				return append(forms, f, f.extending(rt.SignExt), f.extending(rt.ZeroExt))
			}
		}
	default:
		exists = !toFloat && fromFloat
	}
	if exists {
		forms = append(forms, f)
	}
	return forms
}

func (f Form) extending(ext rt.Extension) Form {
	f.Ext = ext
	return f
}

func isFloatType(t rt.MVT) bool   { return t == rt.F32 || t == rt.F64 }
func isIntegerType(t rt.MVT) bool { return rt.I1 <= t && t <= rt.I64 }

// bitsType returns the integer that is as wide as a float.
func bitsType(float rt.MVT) rt.MVT { return rt.I32 + (float - rt.F32) }
