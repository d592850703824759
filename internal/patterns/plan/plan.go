// Package plan holds all that is decided about a back end before a line of it
// is written. Package patterns makes it, and emit and gen read it.
package plan

import (
	"github.com/tdgo/tdgo/internal/patterns/legal"
	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/roles"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// A Plan is the contents of a [github.com/tdgo/tdgo/patterns.Plan].
type Plan struct {
	Tree    *tree.Tree
	Machine *machine.Machine
	Legal   *legal.Table
	Roles   *roles.Roles

	// IsForLLVM says that the description was written for LLVM alone. It then
	// relies on C++ that is not here, and its user is seldom its author.
	IsForLLVM bool
	// IsNarrowed says that the patterns which some features rule out are gone.
	IsNarrowed bool

	// Only the generated tests need the rest.
	Records        *tdfront.Records
	Meanings       string // from meanings.Load
	StatesMeanings bool   // some are its own, and not just borrowed from its patterns
}
