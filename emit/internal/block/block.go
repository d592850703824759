// Package block renders a translated code block as Go.
//
// The code that it writes reads Imm (in a [code.ImmPredicate] only), N, DAG and
// Subtarget, which the caller declares.
package block

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/patterns/code"
)

// Body returns the statements of a function that computes b, which must not be
// unchecked. The function returns a runtime.SDValue if b is a transform, and
// else a bool. A transform that gives up says so under name.
func Body(b *code.Block, name string) []jen.Code {
	r := renderer{kind: b.Kind, language: b.Language, failure: failure(b, name), read: map[*code.Local]bool{}}
	code.Walk(b.Body, func(e *code.Expr) {
		if e.Op == code.OpLocal {
			r.read[e.Local] = true
		}
	})
	return r.stmts(b.Body)
}

// Condition returns the expression of a [code.Condition] that is not
// unchecked. It can be an operand of && as it is.
func Condition(b *code.Block) *jen.Statement {
	r := renderer{kind: b.Kind}
	return r.operand(b.Body[0].(*code.Return).Value, precedenceAnd, false)
}

func failure(b *code.Block, name string) string {
	text := "the transform " + name + " has no result for this node"
	for _, s := range b.Settings {
		text += ", or Subtarget." + string(s.Field) + " is not set"
	}
	return text
}

type renderer struct {
	failure  string // what to say where a transform gives up
	kind     code.Kind
	language code.Language
	read     map[*code.Local]bool // Go refuses a variable that is never read
}

func (r renderer) stmts(body []code.Stmt) []jen.Code {
	var out []jen.Code
	for _, s := range body {
		switch s := s.(type) {
		case *code.Assign:
			switch {
			case !r.read[s.Local]:
				out = append(out, jen.Id("_").Op("=").Add(r.typed(s.Value)))
			case s.Declares:
				out = append(out, local(s.Local).Op(":=").Add(r.typed(s.Value)))
			default:
				out = append(out, local(s.Local).Op("=").Add(r.expr(s.Value)))
			}
		case *code.If:
			stmt := jen.If(r.expr(s.Cond)).Block(r.stmts(s.Then)...)
			if len(s.Else) > 0 {
				stmt.Else().Block(r.stmts(s.Else)...)
			}
			out = append(out, stmt)
		case *code.Return:
			out = append(out, jen.Return(r.expr(s.Value)))
		}
	}
	return out
}

// local names a variable so that it can hide no keyword, no name of Go's and no
// other variable.
func local(v *code.Local) *jen.Statement {
	return jen.Id(v.Name + "_" + strconv.Itoa(v.Index))
}

// expr renders e where its context gives a constant the right type.
func (r renderer) expr(e *code.Expr) *jen.Statement {
	switch e.Op {
	case code.OpConst:
		return constant(e)
	case code.OpLocal:
		return local(e.Local)
	case code.OpField, code.OpSetting:
		return jen.Id("Subtarget").Dot(string(e.Field))
	case code.OpImm:
		if r.kind == code.ImmPredicate {
			return jen.Id("Imm")
		}
		return jen.Id("N").Dot("Imm")
	case code.OpUint:
		return jen.Id("N").Dot("Uint").Call()
	case code.OpType:
		return jen.Id("N").Dot("Type")
	case code.OpOneUse:
		if r.language == code.CPP {
			return jen.Qual(emitted.ImplPath, "CppHasOneUse").Call(jen.Id("N").Dot("Value").Call())
		}
		return jen.Id("N").Dot("HasOneUse").Call()
	case code.OpNode:
		return jen.Id("N").Dot("Value").Call()
	case code.OpDAG:
		return jen.Id("DAG")
	case code.OpRuntime:
		return jen.Qual(emitted.RuntimePath, e.Name)
	case code.OpText:
		return jen.Lit(e.Name)
	case code.OpQuery:
		return jen.Qual(emitted.ImplPath, "Cpp"+e.Name).CallFunc(func(g *jen.Group) {
			for _, arg := range e.Args {
				g.Add(r.expr(arg))
			}
		})
	case code.OpConvert:
		return TypeName(e.Type).Call(r.expr(e.Args[0]))
	case code.OpNeg, code.OpComplement, code.OpNot:
		return jen.Op(e.Op.Operator()).Add(r.operand(e.Args[0], precedenceAtom, false))
	case code.OpOnesCount:
		return r.bitCount("OnesCount", e.Args[0])
	case code.OpLeadingZeros:
		return r.bitCount("LeadingZeros", e.Args[0])
	case code.OpTrailingZeros:
		return r.bitCount("TrailingZeros", e.Args[0])
	case code.OpTypeBits:
		return jen.Qual(emitted.ImplPath, "CppBits").Call(jen.Id("DAG"), r.expr(e.Args[0]))
	case code.OpTypeIsFloat:
		return jen.Qual(emitted.ImplPath, "CppIsFloat").Call(jen.Id("DAG"), r.expr(e.Args[0]))
	case code.OpChoose:
		// The compiler inlines this, and it evaluates only the chosen side.
		return jen.Func().Params().Add(TypeName(e.Type)).Block(
			jen.If(r.expr(e.Args[0])).Block(jen.Return(r.expr(e.Args[1]))),
			jen.Return(r.expr(e.Args[2])),
		).Call()
	case code.OpLogicalAnd, code.OpLogicalOr:
		return r.logical(e)
	case code.OpTargetConstant:
		if t := e.Args[0]; t.Op == code.OpConst && t.Value == 0 {
			return jen.Id("DAG").Dot("Fail").Call(jen.Lit(r.failure))
		}
		return jen.Id("DAG").Dot("TargetConstant").Call(r.expr(e.Args[0]), r.expr(e.Args[1]))
	}
	// Nothing but its context would give a type to the 1 of 1<<n.
	shift := e.Op == code.OpShl || e.Op == code.OpShr
	p := precedence(e)
	return r.operand(e.Args[0], p, shift).Op(e.Op.Operator()).Add(r.operand(e.Args[1], p+1, false))
}

// typed renders e so that it has its type in any context.
func (r renderer) typed(e *code.Expr) *jen.Statement {
	if e.Op == code.OpConst && e.Type.IsInteger() {
		return TypeName(e.Type).Call(constant(e))
	}
	return r.expr(e)
}

// operand renders e in parentheses if it binds less tightly than least.
func (r renderer) operand(e *code.Expr, least int, typed bool) *jen.Statement {
	switch {
	case typed && e.Op == code.OpConst:
		return r.typed(e)
	case precedence(e) < least:
		return jen.Parens(r.expr(e))
	}
	return r.expr(e)
}

func (r renderer) bitCount(name string, x *code.Expr) *jen.Statement {
	return jen.Int64().Call(jen.Qual("math/bits", name+strconv.Itoa(x.Type.Bits())).Call(r.expr(x)))
}

func constant(e *code.Expr) *jen.Statement {
	const largestDecimal = 1 << 16
	switch {
	case e.Type == code.Bool:
		return jen.Lit(e.Value != 0)
	case e.Type == code.MVT && e.Value == 0:
		return jen.Qual(emitted.RuntimePath, "NoType")
	case e.Type == code.MVT:
		return jen.Qual(emitted.RuntimePath, strings.ToUpper(code.ValueType(e.Value).String()))
	case e.Type.IsSigned() || e.Value <= largestDecimal:
		return jen.Id(strconv.FormatInt(int64(e.Value), 10))
	}
	return jen.Id("0x" + strconv.FormatUint(e.Value, 16))
}

// TypeName returns a type as Go.
func TypeName(t code.Type) *jen.Statement {
	if t == code.MVT || t == code.SDValue {
		return jen.Qual(emitted.RuntimePath, t.String())
	}
	return jen.Id(t.String())
}

// Go's levels of precedence.
const (
	precedenceOr = iota + 1
	precedenceAnd
	precedenceCompare
	precedenceAdd
	precedenceMul
	precedenceUnary
	precedenceAtom
)

func precedence(e *code.Expr) int {
	switch e.Op {
	case code.OpLogicalOr:
		return precedenceOr
	case code.OpLogicalAnd:
		return precedenceAnd
	case code.OpEq, code.OpNe, code.OpLt, code.OpLe, code.OpGt, code.OpGe:
		return precedenceCompare
	case code.OpAdd, code.OpSub, code.OpOr, code.OpXor:
		return precedenceAdd
	case code.OpMul, code.OpDiv, code.OpRem, code.OpAnd, code.OpShl, code.OpShr:
		return precedenceMul
	case code.OpNeg, code.OpComplement, code.OpNot:
		return precedenceUnary
	}
	return precedenceAtom
}
