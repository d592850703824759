package gen

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/tdfront"
)

func (r *run) vet(ctx context.Context, target *patterns.Target, earlierFindings int) error {
	end := r.phase("vet")
	report := target.Vet()
	end()
	findings, summary := report.Findings, []string{}
	for _, hook := range report.Hooks {
		summary = append(summary, hook.String())
	}
	// Upstream's descriptions have nothing more to check, and their trees are large.
	if opaque.Open(target).HasGoBlock() || r.records.Class("Promise") != nil {
		g, err := r.plan(ctx, target, ".")
		if err != nil {
			return err
		}
		if findings, err = g.vetGo(ctx, slices.Concat(findings, g.strayHooks(), g.prove())); err != nil {
			return err
		}
		for _, f := range g.tree.Funcs {
			if f.Kind == tree.OtherFunc {
				summary = append(summary, fmt.Sprintf("%s: hook %s", f.Def.Pos, f.Name))
			}
		}
	}
	r.report.Diagnostics = append(r.report.Diagnostics, findings...)
	count := earlierFindings + len(findings)
	summary = append(summary, fmt.Sprintf("patterns: %d; code blocks: %d, of which unchecked: %d; findings: %d",
		len(opaque.Open(target).Patterns), report.Blocks, len(report.Unchecked), count))
	err := r.writeOutput(func(w io.Writer) error {
		_, err := fmt.Fprintln(w, strings.Join(summary, "\n"))
		return err
	})
	if err == nil && count > 0 {
		return ErrReported
	}
	return err
}

func (g *generation) prove() tdfront.Diagnostics {
	defer g.phase("prove the promises")()
	return g.planned.Legal.Prove()
}

// vetGo adds to findings the Go blocks and hooks that do not type-check in the package.
func (g *generation) vetGo(ctx context.Context, findings tdfront.Diagnostics) (tdfront.Diagnostics, error) {
	setup, mistakes, err := g.typeCheck(ctx)
	for _, d := range setup {
		d.Severity = tdfront.Note // It is not a finding.
		g.report.Diagnostics = append(g.report.Diagnostics, d)
	}
	for _, d := range mistakes {
		if !slices.ContainsFunc(findings, func(f tdfront.Diagnostic) bool { return f.Pos == d.Pos }) {
			d.Severity = tdfront.Warning
			findings = append(findings, d)
		}
	}
	return findings, err
}
