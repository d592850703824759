package patterns

import (
	"fmt"

	"github.com/tdgo/tdgo/patterns/internal/vet"
	"github.com/tdgo/tdgo/tdfront"
)

// A Report is what [Target.Vet] has to say about a description.
type Report struct {
	// Findings has a warning for each mistake, in order of position.
	Findings tdfront.Diagnostics

	// Blocks counts the code blocks and conditions. Unchecked has a note for
	// each that could not be evaluated, which says why.
	Blocks    int
	Unchecked tdfront.Diagnostics

	// Hooks do work that no check can see.
	Hooks []Hook
}

// A Hook is a Go method that a description names.
type Hook struct {
	Method string
	Job    string // as in "selects imm"
	Pos    tdfront.Pos
}

// String returns the line that -vet prints for h.
func (h Hook) String() string { return fmt.Sprintf("%v: hook %s %s", h.Pos, h.Method, h.Job) }

// Vet looks for the mistakes that type inference lets through: patterns that
// are never selected or that win only by their order, immediates that do not
// fit, missing features, contradictory flags and conditions, and wrong code.
// It reports only what it can show, so an unchecked block causes no finding.
func (t *Target) Vet() *Report {
	target := t.model()
	result := vet.Run(target)
	report := &Report{Findings: result.Findings, Blocks: result.Blocks, Unchecked: result.Unchecked}
	for _, h := range target.SelectHooks {
		report.Hooks = append(report.Hooks, Hook{h.Method, "selects " + h.Node.Name, h.Pos})
	}
	for _, c := range target.ComplexPatterns {
		report.Hooks = append(report.Hooks, Hook{c.SelectFunc, "matches " + c.Name, c.Pos})
	}
	return report
}
