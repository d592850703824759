package code

import "github.com/tdgo/tdgo/runtime"

// dagMethods are those of SelectionDAG.
func dagMethods() map[string]method {
	makeConstant := method{[]Type{anyOperand, anyOperand, MVT}, func(_ operand, args []operand) operand {
		return targetConstant(args[0], args[1], args[2].expr)
	}}
	ofValue := func(name string) method {
		return method{[]Type{SDValue}, func(_ operand, args []operand) operand { return valueOf(query(name, Bool, args[0].expr)) }}
	}
	return map[string]method{
		"getTargetConstant":        makeConstant,
		"getSignedTargetConstant":  makeConstant,
		"isADDLike":                ofValue("IsAddLike"),
		"isBaseWithConstantOffset": ofValue("IsBasePlusConstant"),
		"getTargetFrameIndex": {[]Type{Int32, MVT}, func(_ operand, args []operand) operand {
			return valueOf(queryDAG("TargetFrameIndex", SDValue, args[0].expr, args[1].expr))
		}},
		"ComputeNumSignBits": {[]Type{SDValue}, func(_ operand, args []operand) operand {
			return valueOf(query("SignBits", Uint32, args[0].expr))
		}},
		"computeKnownBits": {[]Type{SDValue}, func(_ operand, args []operand) operand {
			return operand{class: classKnownBits, expr: args[0].expr, width: laneBits(typeOfValue(args[0].expr))}
		}},
		"MaskedValueIsZero": {[]Type{SDValue, anyOperand}, func(_ operand, args []operand) operand {
			if args[1].class != classAPInt {
				return operand{}
			}
			return valueOf(equals(binary(OpAnd, args[1].expr, unary(OpComplement, knownBits(args[0].expr, "Zero").expr)), 0))
		}},
	}
}

func targetConstant(value, location operand, t *Expr) operand {
	if location.class != classLocation && location.class != classNode && !location.is(SDValue) {
		return operand{}
	}
	if value.class == classAPInt || value.class == classValue && isArithmetic(value.expr.Type) {
		return valueOf(build(OpTargetConstant, SDValue, t, convert(Int64, value.expr)))
	}
	return operand{}
}

// knownBits returns the field Zero or One of the KnownBits of v.
func knownBits(v *Expr, field string) operand {
	return apInt(query("Known"+field, Uint64, v), laneBits(typeOfValue(v)))
}

func knownBitsMethods() map[string]method {
	ofPossibleOnes := func(name string) method {
		return method{expand: func(self operand, _ []operand) operand {
			return apIntMethods()[name].expand(complement(knownBits(self.expr, "Zero")), nil)
		}}
	}
	return map[string]method{
		"countMaxActiveBits":    ofPossibleOnes("getActiveBits"),
		"countMinLeadingZeros":  ofPossibleOnes("countl_zero"),
		"countMinTrailingZeros": ofPossibleOnes("countr_zero"),
	}
}

// dagFunctions are the free functions and constructors that concern nodes.
func dagFunctions() map[string]method {
	// Each selector that has these helpers defines them alike.
	immediate := func(param Type, t ValueType) method {
		return method{[]Type{param, anyOperand}, func(_ operand, args []operand) operand {
			return targetConstant(args[0], args[1], constant(MVT, uint64(t)))
		}}
	}
	isAmong := func(names ...string) method {
		return method{[]Type{Uint32}, func(_ operand, args []operand) operand {
			var values []uint64
			for _, name := range names {
				values = append(values, enumerators[name])
			}
			return valueOf(anyOf(args[0].expr, values...))
		}}
	}
	isConstant := func(value uint64) method {
		return method{[]Type{SDValue}, func(_ operand, args []operand) operand {
			v := args[0].expr
			return valueOf(binary(OpLogicalAnd, isOfClass(v, "ConstantSDNode"), equals(signedValue(v), value)))
		}}
	}
	return map[string]method{
		"getI8Imm":  immediate(Uint32, I8),
		"getI16Imm": immediate(Uint32, I16),
		"getI32Imm": immediate(Uint32, I32),
		"getI64Imm": immediate(Uint64, I64),

		"isNullConstant":          isConstant(0),
		"isAllOnesConstant":       isConstant(^uint64(0)),
		"ISD::isSignedIntSetCC":   isAmong("ISD::SETGT", "ISD::SETGE", "ISD::SETLT", "ISD::SETLE"),
		"ISD::isUnsignedIntSetCC": isAmong("ISD::SETUGT", "ISD::SETUGE", "ISD::SETULT", "ISD::SETULE"),
		"isAcquireOrStronger":     isAmong("AtomicOrdering::Acquire", "AtomicOrdering::AcquireRelease", "AtomicOrdering::SequentiallyConsistent"),
		"isReleaseOrStronger":     isAmong("AtomicOrdering::Release", "AtomicOrdering::AcquireRelease", "AtomicOrdering::SequentiallyConsistent"),

		"MVT::getIntegerVT": {[]Type{Uint32}, func(_ operand, args []operand) operand {
			return valueOf(query("IntegerType", MVT, args[0].expr))
		}},
		"Align": {[]Type{Uint64}, func(_ operand, args []operand) operand { return operand{class: classAlign, expr: args[0].expr} }},
		"SDValue": {[]Type{anyOperand, Uint32}, func(_ operand, args []operand) operand {
			if args[0].class != classNode {
				return operand{}
			}
			return valueOf(resultOf(args[0].expr, args[1].expr))
		}},
	}
}

// enumerators are those of LLVM's own headers that blocks compare with.
var enumerators = map[string]uint64{
	"ISD::NON_EXTLOAD": 0, "ISD::EXTLOAD": 1, "ISD::SEXTLOAD": 2, "ISD::ZEXTLOAD": 3,
	"ISD::UNINDEXED": 0, "ISD::PRE_INC": 1, "ISD::PRE_DEC": 2, "ISD::POST_INC": 3, "ISD::POST_DEC": 4,

	"ISD::SETOEQ": 1, "ISD::SETOGT": 2, "ISD::SETOGE": 3, "ISD::SETOLT": 4, "ISD::SETOLE": 5, "ISD::SETONE": 6, "ISD::SETO": 7,
	"ISD::SETUO": 8, "ISD::SETUEQ": 9, "ISD::SETUGT": 10, "ISD::SETUGE": 11, "ISD::SETULT": 12, "ISD::SETULE": 13, "ISD::SETUNE": 14,
	"ISD::SETEQ": 17, "ISD::SETGT": 18, "ISD::SETGE": 19, "ISD::SETLT": 20, "ISD::SETLE": 21, "ISD::SETNE": 22,

	"AtomicOrdering::NotAtomic": 0, "AtomicOrdering::Unordered": 1, "AtomicOrdering::Monotonic": 2, "AtomicOrdering::Acquire": 4,
	"AtomicOrdering::Release": 5, "AtomicOrdering::AcquireRelease": 6, "AtomicOrdering::SequentiallyConsistent": 7,

	"RoundingMode::TowardZero": 0, "RoundingMode::NearestTiesToEven": 1, "RoundingMode::TowardPositive": 2,
	"RoundingMode::TowardNegative": 3, "RoundingMode::NearestTiesToAway": 4,
}

// sameObject returns x == y where either is no value: an opcode, a type that is
// known only by its name, a pointer or an APInt. It returns nil for any others.
func sameObject(x, y operand) *Expr {
	for range 2 {
		switch {
		case x.class == classOpcode && y.class == classOpcodeName:
			op, _ := runtime.LookupOpcode(y.name)
			return hasOpcode(x.expr, op)
		case x.is(MVT) && y.class == classTypeName:
			return queryDAG("IsNamed", Bool, x.expr, &Expr{Op: OpText, Name: y.name, size: 1})
		case x.class == classNode && y.class == classNull:
			return unary(OpNot, query("Exists", Bool, x.expr))
		case x.class == classAPInt && (y.class == classAPInt || y.class == classValue && isArithmetic(y.expr.Type)):
			return binary(OpEq, x.expr, convert(Uint64, y.expr))
		}
		x, y = y, x
	}
	return nil
}
