package value

import (
	"context"
	"fmt"
)

// The limits on evaluation.
const (
	MaxListLength = 1_000_000
	MaxBitsWidth  = 65_536
	MaxRecords    = 2_500_000
	MaxValueDepth = 50_000
	MaxValueSize  = 128 << 20
	MaxStringSize = 64 << 20
	MaxMemory     = 1200 << 20
	MaxSteps      = 400_000_000
)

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
// same input passes or fails on every machine.
type budget struct {
	ctx    context.Context
	credit int // the steps left before the next check
	steps  int // those granted so far
	memory int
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
	if b.steps > MaxSteps {
		exceed("evaluation takes more than the limit of %d steps", MaxSteps)
	}
}

// Allocate counts bytes of memory that may be kept to the end.
func (b *budget) Allocate(bytes int) {
	if b.memory += bytes; b.memory > MaxMemory {
		exceed("evaluation needs more than the limit of %d MB of memory", MaxMemory>>20)
	}
}
