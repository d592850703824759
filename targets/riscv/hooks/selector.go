// Package hooks is the part of the RISC-V target that no pattern can express.
//
// It is not for importing. tdgo copies its other files into each package that
// it generates for this target; this one stands in for the generated names, so
// that the hooks can be compiled and checked where they are.
package hooks

import "github.com/tdgo/tdgo/targets/riscv"

// Selector stands in for the generated type.
type Selector struct{ riscv.Selector }

// The generated constants that the hooks use.
const (
	ADDI  = riscv.ADDI
	ADDIW = riscv.ADDIW
	LUI   = riscv.LUI
	SLLI  = riscv.SLLI
	SRLI  = riscv.SRLI
	X0    = riscv.X0
	XORI  = riscv.XORI
)
