// Package machine reads what a description says beyond selection: features,
// scheduling models, assembly syntax and encodings.
package machine

import (
	"github.com/tdgo/tdgo/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// A Machine holds the tables of a target.
type Machine struct{}

// Load reads the tables of t's target.
func Load(*tdfront.Records, *tree.Tree) (*Machine, tdfront.Diagnostics) { return new(Machine), nil }
