package oracle

import (
	"strings"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// A Kind names an oracle.
type Kind string

// The oracles.
const (
	Matcher   Kind = "matcher"
	Structure Kind = "structure"
	Meaning   Kind = "meaning"
	Cost      Kind = "cost"
)

// A Failure is something that went wrong with a sample.
type Failure struct {
	Oracle  Kind
	Problem string
	Blame   string   // where the likeliest culprit is written, and what it is
	Via     []string // the code that it relies on
	Details []string

	Pattern *plain.Pattern // that is blamed
	InHook  bool           // or a hook is
}

// Shrink returns the simplest sample that it finds that fails as s does, and that failure.
func (c *Checker) Shrink(s *sample.Sample, f *Failure) (*sample.Sample, *Failure) {
	s = sample.Shrink(c.backend, s, func(smaller *sample.Sample) bool {
		next := c.Check(smaller, Dogged).Failure
		if next == nil || next.Oracle != f.Oracle || next.Problem != f.Problem && f.Oracle != Meaning {
			return false
		}
		f = next
		return true
	})
	return s, f
}

// Report describes the failure of s, which is nil for a Move.
func (c *Checker) Report(s *sample.Sample, f *Failure) string {
	lines := []string{string(f.Oracle) + ": " + f.Problem}
	if f.Blame != "" {
		lines = append(lines, "blame: "+f.Blame)
	}
	if len(f.Via) > 0 {
		lines = append(lines, "via: "+strings.Join(f.Via, ", "))
	}
	if s == nil {
		return strings.Join(append(lines, f.Details...), "\n")
	}
	heading := "DAG, with no feature"
	if names := c.backend.FeatureNames(s.Features); len(names) > 0 {
		heading = "DAG, with " + strings.Join(names, ", ")
	}
	if s.Legalizes {
		heading += ", to be legalized"
	}
	lines = append(lines, heading+":")
	for _, line := range s.Lines(c.backend.Desc) {
		lines = append(lines, "  "+line)
	}
	return strings.Join(append(lines, f.Details...), "\n")
}
