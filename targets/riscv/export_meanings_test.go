package riscv

import (
	"testing"

	"github.com/tdgo/tdgo/internal/meaning"
)

// NewOracle gives the external tests the generated meanings.
func NewOracle(t *testing.T, s *Selector) *meaning.Oracle {
	t.Helper()
	table, err := meaning.Load(tdgoMeanings, s.Description())
	if err != nil {
		t.Fatal(err)
	}
	return table.Oracle(s, s.tdgoMeaningMode())
}
