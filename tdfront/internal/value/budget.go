package value

import (
	"context"
	"fmt"
)

// The limits on evaluation.
const (
	MaxListLength  = 1_000_000
	MaxBitsWidth   = 65_536
	MaxRecords     = 2_500_000
	MaxValueDepth  = 50_000
	MaxValueSize   = 128 << 20
	MaxPrintedSize = 4 << 30
	MaxStringSize  = 64 << 20
)

// An Allowance bounds the work that multiplies without passing another limit.
type Allowance struct {
	Steps  int
	Memory int // in bytes
}

// FullAllowance is what a description may use. It is used up in some ten seconds.
func FullAllowance() Allowance { return Allowance{Steps: 300_000_000, Memory: 1200 << 20} }

// A Limit is the panic of an evaluation that went past a limit. It says which.
type Limit string

// Canceled is the panic of an evaluation whose context has ended.
type Canceled struct{ Err error }

func exceed(format string, args ...any) { panic(Limit(fmt.Sprintf(format, args...))) }

// CheckListLength refuses a list of n elements, if that is too many.
func CheckListLength(n int64) {
	if n > MaxListLength {
		exceed("a list of %d elements is longer than the limit of %d", n, MaxListLength)
	}
}

// CheckBitsWidth refuses n bits, if that is too many.
func CheckBitsWidth(n int64) {
	if n > MaxBitsWidth {
		exceed("%d bits are more than the limit of %d", n, MaxBitsWidth)
	}
}

// CheckStringLength refuses a string of n bytes, if that is too many.
func CheckStringLength(n int) {
	if n > MaxStringSize {
		exceed("a string is longer than the limit of %d MB", MaxStringSize>>20)
	}
}

// A budget counts work and memory. It counts and does not measure, so that the
// outcome does not depend on the machine or its load.
type budget struct {
	ctx       context.Context
	allowance Allowance
	credit    int // the steps left before the next check
	steps     int // those granted so far
	memory    int
	printed   int64
}

// Charge counts steps of work, each of some tens of nanoseconds.
func (b *budget) Charge(steps int) {
	if b.credit -= steps; b.credit < 0 {
		b.renew()
	}
}

func (b *budget) renew() {
	const grant = 1 << 16
	b.steps += grant - b.credit
	b.credit = grant
	if err := b.ctx.Err(); err != nil {
		panic(Canceled{err})
	}
	if b.steps > b.allowance.Steps {
		exceed("evaluation takes more than the limit of %d steps", b.allowance.Steps)
	}
}

// Allocate counts bytes of memory that may be kept to the end.
func (b *budget) Allocate(bytes int) {
	if b.memory += bytes; b.memory > b.allowance.Memory {
		exceed("evaluation needs more than the limit of %d MB of memory", b.allowance.Memory>>20)
	}
}

// Weigh counts how long a finished record would be in print. Values are
// shared, so that can be far more than the memory that it takes.
func (s *Store) Weigh(r *Record) {
	s.printed += int64(len(r.Lineage.Ancestors)+len(r.Values)) * int64(s.nameSize)
	if r.Class != nil {
		for _, param := range r.Class.Params {
			s.WeighValues(param.Default)
		}
	}
	s.WeighValues(r.Values...)
}

// WeighValues is like Weigh, for values that are printed outside a record.
func (s *Store) WeighValues(values ...Value) {
	for _, v := range values {
		if v > One && v.hasNode() {
			s.printed += int64(s.Node(v).size)
		}
	}
	if s.printed > MaxPrintedSize {
		exceed("the records are larger in print than the limit of %d GB", MaxPrintedSize>>30)
	}
}

// noteName keeps nameSize, which stands for the length of any name in
// estimates of size, from being far too small.
func (s *Store) noteName(length int) { s.nameSize = max(s.nameSize, length/16) }
