package codegen

import (
	"errors"

	"github.com/tdgo/tdgo/internal/nilcheck"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Target is the Selector of a generated package whose description has a
// calling convention and a Framer. It belongs to one goroutine at a time.
type Target interface {
	isel.Target
	// Convention returns how functions are called, or nil if the subtarget has no convention.
	Convention() *isel.Convention
	// Framer returns the code that no pattern selects, or nil if the subtarget has none.
	Framer() isel.Framer
}

// A Guard makes code check its stack, call a handler at a trap, and yield from time to time.
type Guard = isel.Guard

func framerOf(target Target) (isel.Framer, error) {
	if nilcheck.IsNil(target) {
		return nil, errors.New("there is no target")
	}
	framer := target.Framer()
	if framer == nil || target.Convention() == nil {
		return nil, &isel.UnsupportedError{Target: target.Description().Name, What: "compile whole functions with these features"}
	}
	return framer, nil
}
