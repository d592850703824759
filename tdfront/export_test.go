package tdfront

import (
	"context"

	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// LoadSparingly is Load with a fiftieth of the allowance of work and memory,
// so that a test reaches those limits quickly.
func LoadSparingly(ctx context.Context, options Options) (*Records, error) {
	full := value.FullAllowance()
	return loadWithin(ctx, options, value.Allowance{Steps: full.Steps / 50, Memory: full.Memory / 50})
}
