// Package legal derives from a target's patterns which operations it can select.
package legal

import (
	"github.com/tdgo/tdgo/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// A Table says which operations are legal under which conditions.
type Table struct {
	// Findings holds the promises of the description that cannot be proved.
	Findings tdfront.Diagnostics
}

// Derive returns the table of t's target.
func Derive(*tdfront.Records, *tree.Tree) (*Table, tdfront.Diagnostics) { return new(Table), nil }
