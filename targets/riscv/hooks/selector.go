// Package hooks is the part of the RISC-V target that no pattern can express.
//
// It is not for importing. tdgo copies its other files into each package that
// it generates for this target; this one stands in for the generated names, so
// that the hooks can be compiled and checked where they are.
package hooks

import "github.com/tdgo/tdgo/runtime"

// Selector stands in for the generated type.
type Selector struct {
	DAG       *runtime.DAG
	Subtarget struct{ IsRV64 bool }
}

// The generated constants that the hooks use.
const (
	ADDI = runtime.FirstInstruction + iota
	ADDIW
	LUI
	SLLI
	SRLI
	XORI
	X0 runtime.Reg = 1
)
