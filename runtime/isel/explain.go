package isel

import (
	"fmt"
	"strings"
)

// An Explanation says how a node is selected. A generated Selector's Explain method gives one.
type Explanation struct {
	Node string // as the DAG prints it

	// Attempts are the patterns and hooks for the node's opcode, in the order in
	// which they are tried, up to the one that matches if any does.
	Attempts []Attempt
}

// An Attempt is one pattern or select hook, tried on a node.
type Attempt struct {
	Pattern string
	At      string // where the description has it

	// Failed is the first demand that does not hold, or empty if it matches.
	Failed string
	// Needs lists the conditions on the subtarget that fail, if those are all that keep it from matching.
	Needs []string
	// Passed counts the demands that hold before one on the node fails.
	Passed int
}

// Winner returns the attempt that matches, or nil.
func (e Explanation) Winner() *Attempt {
	if last := len(e.Attempts) - 1; last >= 0 && e.Attempts[last].Failed == "" {
		return &e.Attempts[last]
	}
	return nil
}

// String returns the node, and a line for each attempt.
func (e Explanation) String() string {
	var b strings.Builder
	b.WriteString(e.Node + "\n")
	for _, a := range e.Attempts {
		fmt.Fprintf(&b, "  %s\n", a)
	}
	if e.Winner() == nil {
		b.WriteString("  nothing matches\n")
	}
	return b.String()
}

// String returns the position, the pattern and the verdict, on one line.
func (a Attempt) String() string {
	verdict := "matches"
	if len(a.Needs) > 0 {
		verdict = "would match " + strings.Join(a.Needs, " and ")
	} else if a.Failed != "" {
		verdict = a.Failed
	}
	return fmt.Sprintf("%s: %s: %s", a.At, a.Pattern, verdict)
}
