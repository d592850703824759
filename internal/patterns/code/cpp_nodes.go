package code

import (
	"maps"
	"strings"

	"github.com/tdgo/tdgo/runtime"
)

func theNode() *Expr { return build(OpNode, SDValue) }

func pointerTo(v *Expr) operand { return operand{class: classNode, expr: v} }

// query returns a call of the function "Cpp" + name of runtime/impl.
func query(name string, t Type, args ...*Expr) *Expr {
	e := build(OpQuery, t, args...)
	e.Name = name
	return e
}

// queryDAG is query of a function that first takes the DAG.
func queryDAG(name string, t Type, args ...*Expr) *Expr {
	return query(name, t, append([]*Expr{build(OpDAG, 0)}, args...)...)
}

func asks(name string, t Type) method {
	return getter(func(v *Expr) *Expr { return query(name, t, v) })
}

// ofNode is a query, unless v is N and the evaluator knows the answer as op.
func ofNode(v *Expr, op Op, name string, t Type) *Expr {
	if v.Op == OpNode {
		return build(op, t)
	}
	return query(name, t, v)
}

func signedValue(v *Expr) *Expr   { return ofNode(v, OpImm, "Signed", Int64) }
func unsignedValue(v *Expr) *Expr { return ofNode(v, OpUint, "Unsigned", Uint64) }
func typeOfValue(v *Expr) *Expr   { return ofNode(v, OpType, "Type", MVT) }

func operandOf(v, i *Expr) *Expr { return query("Operand", SDValue, v, i) }

func resultOf(v, i *Expr) *Expr {
	if v.Op == OpNode && i.Op == OpConst && i.Value == 0 {
		return v
	}
	return query("Result", SDValue, v, i)
}

func hasOpcode(v *Expr, op runtime.Opcode) *Expr {
	name := &Expr{Op: OpRuntime, Name: strings.TrimPrefix(op.GoString(), "runtime."), size: 1}
	return query("Is", Bool, v, name)
}

func equals(x *Expr, v uint64) *Expr { return withConstant(OpEq, x, v) }

func anyOf(x *Expr, values ...uint64) *Expr {
	e := truth(false)
	for _, v := range values {
		e = binary(OpLogicalOr, e, equals(x, v))
	}
	return e
}

func as(c class) method {
	return method{expand: func(self operand, _ []operand) operand { return operand{class: c, expr: self.expr} }}
}

// byIndex returns a method that takes the number of an operand or result.
func byIndex(expand func(v, i *Expr) *Expr) method {
	return method{[]Type{Uint32}, func(self operand, args []operand) operand { return valueOf(expand(self.expr, args[0].expr)) }}
}

// sharedMethods are those of both SDNode and SDValue.
func sharedMethods() map[string]method {
	return map[string]method{
		"getOpcode":             as(classOpcode),
		"getNumOperands":        asks("NumOperands", Uint32),
		"getOperand":            byIndex(operandOf),
		"getConstantOperandVal": byIndex(func(v, i *Expr) *Expr { return unsignedValue(operandOf(v, i)) }),
		"isUndef":               getter(func(v *Expr) *Expr { return hasOpcode(v, runtime.Undef) }),
	}
}

func valueMethods() map[string]method {
	methods := sharedMethods()
	maps.Copy(methods, map[string]method{
		"getNode":            as(classNode),
		"getResNo":           asks("ResNo", Uint32),
		"getValueType":       getter(typeOfValue),
		"getSimpleValueType": getter(typeOfValue),
		"getValueSizeInBits": getter(func(v *Expr) *Expr { return sizeInBits(typeOfValue(v)) }),
		"hasOneUse":          getter(func(v *Expr) *Expr { return equals(query("Uses", Uint32, v), 1) }),
		"use_empty":          getter(func(v *Expr) *Expr { return equals(query("Uses", Uint32, v), 0) }),
	})
	return methods
}

// nodeMethods are those of SDNode and of the classes derived from it.
func nodeMethods() map[string]method {
	methods, resultType := sharedMethods(), byIndex(func(v, i *Expr) *Expr { return typeOfValue(resultOf(v, i)) })
	maps.Copy(methods, accessMethods())
	maps.Copy(methods, map[string]method{
		"getValueType":       resultType,
		"getSimpleValueType": resultType,
		"getFlags":           as(classFlags),
		"use_empty":          getter(func(v *Expr) *Expr { return equals(query("NodeUses", Uint32, v), 0) }),
		"hasOneUse": getter(func(v *Expr) *Expr {
			if v.Op == OpNode {
				return build(OpOneUse, Bool)
			}
			return query("HasOneUse", Bool, v)
		}),
		"hasNUsesOfValue": {[]Type{Uint32, Uint32}, func(self operand, args []operand) operand {
			return valueOf(binary(OpEq, query("Uses", Uint32, resultOf(self.expr, args[1].expr)), args[0].expr))
		}},

		"getSExtValue":   getter(signedValue),
		"getZExtValue":   getter(unsignedValue),
		"getAsZExtVal":   getter(unsignedValue),
		"isZero":         getter(isZeroConstant),
		"isOne":          getter(func(v *Expr) *Expr { return equals(unsignedValue(v), 1) }),
		"isAllOnes":      getter(func(v *Expr) *Expr { return equals(signedValue(v), ^uint64(0)) }),
		"getAPIntValue":  {expand: bitsOfConstant},
		"getAsAPIntVal":  {expand: bitsOfConstant},
		"getValueAPF":    as(classAPFloat),
		"isExactlyValue": apFloatMethods()["isExactlyValue"],
		"isNegative":     apFloatMethods()["isNegative"],
		"getIndex":       getter(func(v *Expr) *Expr { return convert(Int32, signedValue(v)) }),
		"getVT":          asks("NamedType", MVT),
		"get":            asks("Condition", Uint32),
	})
	return methods
}

// isZeroConstant serves integers and floats, whose sign does not count.
func isZeroConstant(v *Expr) *Expr {
	t, bits := typeOfValue(v), unsignedValue(v)
	isSign := binary(OpEq, bits, shift(OpShl, constant(Uint64, 1), withConstant(OpSub, sizeInBits(t), 1)))
	return binary(OpLogicalOr, equals(bits, 0), binary(OpLogicalAnd, isSign, build(OpTypeIsFloat, Bool, t)))
}

// accessMethods are those of MemSDNode and below. A DAG has no way to make an
// access indexed, non-temporal, expanding or compressing.
func accessMethods() map[string]method {
	stored := func(v *Expr) *Expr { return operandOf(v, constant(Uint32, 1)) }
	return map[string]method{
		"getMemoryVT":        asks("MemoryType", MVT),
		"getAlignment":       asks("Align", Uint64),
		"getAddressSpace":    asks("AddressSpace", Uint32),
		"getExtensionType":   asks("Extension", Uint32),
		"getSuccessOrdering": asks("Ordering", Uint32),
		"getMergedOrdering":  asks("Ordering", Uint32),
		"getFailureOrdering": asks("FailureOrdering", Uint32),
		"isVolatile":         asks("IsVolatile", Bool),
		"isAtomic":           asks("IsAtomic", Bool),
		"getAlign": {expand: func(self operand, _ []operand) operand {
			return operand{class: classAlign, expr: query("Align", Uint64, self.expr)}
		}},
		"isSimple": getter(func(v *Expr) *Expr {
			return unary(OpNot, binary(OpLogicalOr, query("IsVolatile", Bool, v), query("IsAtomic", Bool, v)))
		}),
		"isTruncatingStore": getter(func(v *Expr) *Expr { return binary(OpNe, query("MemoryType", MVT, v), typeOfValue(stored(v))) }),

		"getAddressingMode":  always(constant(Uint32, 0)),
		"isUnindexed":        always(truth(true)),
		"isIndexed":          always(truth(false)),
		"isNonTemporal":      always(truth(false)),
		"isExpandingLoad":    always(truth(false)),
		"isCompressingStore": always(truth(false)),
	}
}

// flagMethods are those of SDNodeFlags. Each flag is a licence, and our nodes give none.
func flagMethods() map[string]method {
	methods := map[string]method{}
	for flag := range strings.FieldsSeq(`NoUnsignedWrap NoSignedWrap Exact Disjoint NonNeg NoNaNs NoInfs
		NoSignedZeros AllowReciprocal AllowContract ApproximateFuncs AllowReassociation`) {
		methods["has"+flag] = always(truth(false))
	}
	return methods
}

// nodeClasses has the opcodes of each class that isa can test for.
var nodeClasses = map[string][]runtime.Opcode{
	"ConstantSDNode":      {runtime.Constant, runtime.TargetConstant},
	"ConstantFPSDNode":    {runtime.ConstantFP, runtime.TargetConstantFP},
	"FrameIndexSDNode":    {runtime.FrameIndex, runtime.TargetFrameIndex},
	"GlobalAddressSDNode": {runtime.GlobalAddress, runtime.TargetGlobalAddress},
	"ConstantPoolSDNode":  {runtime.ConstantPool, runtime.TargetConstantPool},
	"RegisterSDNode":      {runtime.Register},
	"CondCodeSDNode":      {runtime.Condition},
	"VTSDNode":            {runtime.ValueType},
	"LoadSDNode":          {runtime.Load},
	"StoreSDNode":         {runtime.Store},
}

// isOfClass returns nil for a class that it cannot test for.
func isOfClass(v *Expr, name string) (e *Expr) {
	if name == "AtomicSDNode" {
		return query("IsAtomic", Bool, v)
	}
	for i, op := range nodeClasses[name] {
		if i == 0 {
			e = hasOpcode(v, op)
		} else {
			e = binary(OpLogicalOr, e, hasOpcode(v, op))
		}
	}
	return e
}

func sizeInBits(t *Expr) *Expr { return convert(Uint64, build(OpTypeBits, Int64, t)) }

func scalarType(t *Expr) *Expr { return queryDAG("Scalar", MVT, t) }

func laneBits(t *Expr) *Expr { return sizeInBits(scalarType(t)) }

// typeMethods are those of MVT and EVT.
func typeMethods() map[string]method {
	compare := func(op Op) method {
		return method{[]Type{MVT}, func(self operand, args []operand) operand {
			return valueOf(binary(op, sizeInBits(self.expr), sizeInBits(args[0].expr)))
		}}
	}
	lanes := func(t *Expr) *Expr { return queryDAG("Lanes", Uint32, t) }
	return map[string]method{
		"getSizeInBits":        getter(sizeInBits),
		"getFixedSizeInBits":   getter(sizeInBits),
		"getScalarSizeInBits":  getter(laneBits),
		"getStoreSize":         getter(func(t *Expr) *Expr { return withConstant(OpDiv, withConstant(OpAdd, sizeInBits(t), 7), 8) }),
		"getScalarType":        getter(scalarType),
		"getVectorElementType": getter(scalarType),
		"getSimpleVT":          getter(same),
		"getVectorNumElements": getter(lanes),
		"isVector":             getter(func(t *Expr) *Expr { return withConstant(OpNe, lanes(t), 0) }),
		"isInteger":            getter(func(t *Expr) *Expr { return queryDAG("IsInteger", Bool, t) }),
		"isFloatingPoint":      getter(func(t *Expr) *Expr { return build(OpTypeIsFloat, Bool, t) }),
		"bitsLT":               compare(OpLt),
		"bitsLE":               compare(OpLe),
		"bitsGT":               compare(OpGt),
		"bitsGE":               compare(OpGe),
	}
}
