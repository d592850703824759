package eval

import (
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// bitNumbers returns the numbers of a bit range, lowest bit of the value first.
func (e *Evaluator) bitNumbers(spans []syntax.Span) []int64 {
	numbers := e.numbers(spans)
	value.CheckBitsWidth(int64(len(numbers)))
	slices.Reverse(numbers)
	return numbers
}

// numbers returns the numbers that constant spans cover.
func (e *Evaluator) numbers(spans []syntax.Span) (numbers []int64) {
	for _, span := range spans {
		numbers = e.appendSpan(numbers, span, e.value(span.From, value.NoType))
	}
	return numbers
}

func (e *Evaluator) appendSpan(numbers []int64, span syntax.Span, from value.Value) []int64 {
	first := e.spanEnd(span.From, from)
	last := first
	if span.To != nil {
		last = e.spanEnd(span.To, e.value(span.To, value.NoType))
	}
	e.at = syntax.Start(span.From)
	count, step := through(first, last)
	value.CheckListLength(int64(len(numbers)) + count)
	e.Store.Charge(int(count))
	numbers = slices.Grow(numbers, int(count))
	for i := range count {
		numbers = append(numbers, first+i*step)
	}
	return numbers
}

func (e *Evaluator) spanEnd(x syntax.Expr, v value.Value) int64 {
	n, _ := e.Store.AsInt(v)
	if e.Store.Kind(v) != value.KindInt {
		e.fail(syntax.Start(x), "a range needs a constant integer, not %s", e.typed(v))
	}
	if n < 0 {
		e.fail(syntax.Start(x), "a range cannot hold the negative number %d", n)
	}
	return n
}

// through returns how many numbers go from first to last, and by what step.
func through(first, last int64) (count, step int64) {
	step = 1
	if last < first {
		first, last, step = last, first, -1
	}
	return int64(min(uint64(last-first), 1<<62)) + 1, step
}
