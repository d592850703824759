package runtime

// A signature gives the types of a generic node, apart from its chain and glue.
// T stands for one type, of the given kind, that several places share.
type signature struct {
	results, operands []rule
	kind              TypeKind // of T; Opaque allows any
	relation          relation
}

// A rule limits one operand or result.
type rule uint8

const (
	isT rule = iota
	isInteger
	isFloat
	isScalarInteger
	isData
	isBlock
	isCondition
	isValueType
	isRegister
	isImmediate
)

// A relation holds between the first result and the first operand.
type relation uint8

const (
	unrelated relation = iota
	sameLanes
	wider
	narrower
	sameSize
)

var (
	oneT, twoT, threeT = []rule{isT}, []rule{isT, isT}, []rule{isT, isT, isT}

	leaf        = signature{results: []rule{isData}}
	tokenFactor = signature{}
	copyFrom    = signature{results: oneT, operands: []rule{isRegister}}
	copyTo      = signature{operands: []rule{isRegister, isData}}

	intUnary    = signature{oneT, oneT, Integer, unrelated}
	intBinary   = signature{oneT, twoT, Integer, unrelated}
	shift       = signature{oneT, []rule{isT, isInteger}, Integer, unrelated}
	bitCount    = signature{oneT, []rule{isInteger}, Integer, sameLanes}
	intExtend   = signature{oneT, []rule{isInteger}, Integer, wider}
	intTruncate = signature{oneT, []rule{isInteger}, Integer, narrower}
	inReg       = signature{oneT, []rule{isT, isValueType}, Integer, unrelated}
	checked     = signature{[]rule{isT, isInteger}, twoT, Integer, unrelated}

	floatUnary   = signature{oneT, oneT, Float, unrelated}
	floatBinary  = signature{oneT, twoT, Float, unrelated}
	floatTernary = signature{oneT, threeT, Float, unrelated}
	copySign     = signature{oneT, []rule{isT, isFloat}, Float, unrelated}
	floatExtend  = signature{oneT, []rule{isFloat}, Float, wider}
	floatRound   = signature{oneT, []rule{isFloat}, Float, narrower}
	intToFloat   = signature{oneT, []rule{isInteger}, Float, sameLanes}
	floatToInt   = signature{oneT, []rule{isFloat}, Integer, sameLanes}
	saturate     = signature{oneT, []rule{isFloat, isValueType}, Integer, sameLanes}

	bitcast = signature{oneT, []rule{isData}, Opaque, sameSize}
	compare = signature{[]rule{isInteger}, []rule{isT, isT, isCondition}, Opaque, sameLanes}
	choose  = signature{results: oneT, operands: []rule{isInteger, isT, isT}}

	load            = signature{results: oneT, operands: []rule{isScalarInteger}}
	store           = signature{operands: []rule{isT, isScalarInteger}}
	readModifyWrite = signature{oneT, []rule{isScalarInteger, isT}, Integer, unrelated}
	compareSwap     = signature{oneT, []rule{isScalarInteger, isT, isT}, Integer, unrelated}
	fence           = signature{operands: []rule{isImmediate, isImmediate}}

	effect = signature{}
	jump   = signature{operands: []rule{isBlock}}
	branch = signature{operands: []rule{isScalarInteger, isBlock}}
	jumpTo = signature{operands: []rule{isScalarInteger}}
)

// OperandHasResultType reports whether every node with this generic opcode has
// the same type for its first result and its operand i, not counting a chain.
// A DAG ensures it, so a matcher need not test it.
func (op Opcode) OperandHasResultType(i int) bool {
	if !op.isGeneric() {
		return false
	}
	s := genericNodes[op].signature
	return len(s.results) > 0 && s.results[0] == isT && 0 <= i && i < len(s.operands) && s.operands[i] == isT
}
