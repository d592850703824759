package vet

import (
	"math"
	"math/bits"

	"github.com/tdgo/tdgo/internal/patterns/code"
)

// landmarks are the values of Imm near which some blocks change their minds.
//
// Most blocks only compare Imm, perhaps negated or offset, with constants, and
// test its low bits. Between two landmarks such a block repeats itself with a
// short period. So what holds within a period of every landmark holds of every
// value, and trying those is a proof.
type landmarks struct {
	points []int64
	period int64
	exact  bool // the blocks are all of that form

	lines map[*code.Local]line
}

// line is the term sign*Imm + offset, in 64 bits.
type line struct{ sign, offset int64 }

const longestPeriod = 64

func findLandmarks(blocks []*code.Block, t code.ValueType) *landmarks {
	l := &landmarks{points: []int64{0, math.MinInt64}, period: 1, exact: true, lines: map[*code.Local]line{}}
	if t != 0 {
		l.points = append(l.points, 1<<(t.Bits()-1))
	}
	for _, b := range blocks {
		l.stmts(b.Body)
	}
	return l
}

func (l *landmarks) stmts(body []code.Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *code.Assign:
			if term, ok := l.line(s.Value); ok && s.Declares {
				l.lines[s.Local] = term
				continue
			}
			if _, wasLine := l.lines[s.Local]; wasLine {
				l.exact = false
			}
			l.expr(s.Value)
		case *code.If:
			l.expr(s.Cond)
			l.stmts(s.Then)
			l.stmts(s.Else)
		case *code.Return:
			l.expr(s.Value)
		}
	}
}

func (l *landmarks) expr(e *code.Expr) {
	if _, ok := l.line(e); ok {
		l.exact = false
	}
	if term, c, ok := l.lineAndConstant(e); ok {
		switch {
		case e.Op.IsComparison():
			// The term also jumps where it wraps, as a signed or an unsigned number.
			for _, y := range [...]int64{c, 0, math.MinInt64} {
				l.points = append(l.points, (y-term.offset)*term.sign)
			}
			return
		case e.Op == code.OpAnd && uint64(c) < longestPeriod:
			l.period = max(l.period, 1<<bits.Len64(uint64(c)))
			return
		}
	}
	if e.Op == code.OpConst && e.Type.IsInteger() {
		l.points = append(l.points, int64(e.Value))
	}
	for _, arg := range e.Args {
		l.expr(arg)
	}
}

// lineAndConstant matches the two operands of e, in either order.
func (l *landmarks) lineAndConstant(e *code.Expr) (term line, c int64, ok bool) {
	if len(e.Args) != 2 {
		return line{}, 0, false
	}
	x, y := e.Args[0], e.Args[1]
	if x.Op == code.OpConst {
		x, y = y, x
	}
	if y.Op != code.OpConst {
		return line{}, 0, false
	}
	term, ok = l.line(x)
	return term, int64(y.Value), ok
}

func (l *landmarks) line(e *code.Expr) (line, bool) {
	if e.Type != code.Int64 && e.Type != code.Uint64 {
		return line{}, false
	}
	switch e.Op {
	case code.OpImm, code.OpUint: // they differ by a multiple of the period, on one side of 0
		return line{1, 0}, true
	case code.OpLocal:
		term, ok := l.lines[e.Local]
		return term, ok
	case code.OpConvert:
		return l.line(e.Args[0])
	case code.OpNeg:
		term, ok := l.line(e.Args[0])
		return line{-term.sign, -term.offset}, ok
	case code.OpComplement:
		term, ok := l.line(e.Args[0])
		return line{-term.sign, ^term.offset}, ok
	case code.OpAdd:
		term, c, ok := l.lineAndConstant(e)
		return line{term.sign, term.offset + c}, ok
	case code.OpSub:
		term, c, ok := l.lineAndConstant(e)
		if e.Args[0].Op == code.OpConst {
			return line{-term.sign, c - term.offset}, ok
		}
		return line{term.sign, term.offset - c}, ok
	}
	return line{}, false
}
