package code

// Op is the operation of an expression.
type Op uint8

// The operations. Each means what it means in Go, so signed overflow wraps and
// a shift may be by any count. Both operands of a binary operation have one
// type, except in a shift.
const (
	OpConst   Op = iota // Value
	OpLocal             // Local
	OpField             // Subtarget.Field
	OpImm               // N.Imm, an int64
	OpUint              // N.Uint(), a uint64
	OpType              // N.Type
	OpOneUse            // whether N has one use: of its first result in Go, and of any in C++
	OpSetting           // Subtarget.Field, a uint32 or an MVT

	OpNode    // N.Value()
	OpDAG     // DAG
	OpRuntime // the constant runtime.Name
	OpText    // the string Name
	OpQuery   // impl.CppName(Args...), which the evaluator cannot answer

	OpConvert       // one integer type to another
	OpNeg           // -x
	OpComplement    // ^x
	OpNot           // !x
	OpOnesCount     // of an unsigned integer, as an int64
	OpLeadingZeros  // likewise
	OpTrailingZeros // likewise
	OpTypeBits      // the width of an MVT, as an int64
	OpTypeIsFloat   // whether an MVT is a float, or a vector of them

	OpAdd
	OpSub
	OpMul
	OpDiv
	OpRem
	OpAnd
	OpOr
	OpXor
	OpShl
	OpShr
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpLogicalAnd
	OpLogicalOr

	OpChoose         // Args[1] if Args[0] holds, else Args[2]
	OpTargetConstant // DAG.TargetConstant(Args[0], Args[1])
)

// Operator returns the Go spelling of a unary or binary operator, or "".
func (op Op) Operator() string { return operators[op] }

var operators = map[Op]string{
	OpNeg: "-", OpComplement: "^", OpNot: "!",
	OpAdd: "+", OpSub: "-", OpMul: "*", OpDiv: "/", OpRem: "%",
	OpAnd: "&", OpOr: "|", OpXor: "^", OpShl: "<<", OpShr: ">>",
	OpEq: "==", OpNe: "!=", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">=",
	OpLogicalAnd: "&&", OpLogicalOr: "||",
}

// binaryOp returns the operation that Go and C++ both spell so.
func binaryOp(spelling string) (Op, bool) {
	for op := OpAdd; op <= OpLogicalOr; op++ {
		if op.Operator() == spelling {
			return op, true
		}
	}
	return 0, false
}

// IsComparison reports whether op is one of == != < <= > >=.
func (op Op) IsComparison() bool { return OpEq <= op && op <= OpGe }

// Expr is an expression. It has no side effects. Operations on constants are
// already folded.
type Expr struct {
	Op    Op
	Type  Type
	Args  []*Expr
	Value uint64 // 0 or 1, an integer extended by its type's sign, or a ValueType
	Local *Local
	Field Field
	Name  string

	size int // of the tree, with shared operands counted at each use
}

// Local is a local variable. Two may have one name.
type Local struct {
	Name  string
	Type  Type
	Index int // distinct within a block, from 0
}

// Stmt is an [*Assign], an [*If] or a [*Return].
type Stmt interface{ isStmt() }

// Assign sets a local. One that declares it comes before every use.
type Assign struct {
	Local    *Local
	Value    *Expr
	Declares bool
}

// If runs one of two lists.
type If struct {
	Cond       *Expr
	Then, Else []Stmt
}

// Return gives the block's result.
type Return struct{ Value *Expr }

func (*Assign) isStmt() {}
func (*If) isStmt()     {}
func (*Return) isStmt() {}

// Walk calls visit for every expression in body, operands included.
func Walk(body []Stmt, visit func(*Expr)) {
	for _, s := range body {
		switch s := s.(type) {
		case *Assign:
			s.Value.walk(visit)
		case *If:
			s.Cond.walk(visit)
			Walk(s.Then, visit)
			Walk(s.Else, visit)
		case *Return:
			s.Value.walk(visit)
		}
	}
}

func (e *Expr) walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.walk(visit)
	}
}

// returns reports whether every path through body ends in a Return.
func returns(body []Stmt) bool {
	if len(body) == 0 {
		return false
	}
	switch s := body[len(body)-1].(type) {
	case *Return:
		return true
	case *If:
		return returns(s.Then) && returns(s.Else)
	}
	return false
}
