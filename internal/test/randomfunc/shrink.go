package randomfunc

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tdgo/tdgo/runtime/codegen"
)

// Shrink returns a smaller program that still fails, or p, by the time that ctx ends.
func (p *Program) Shrink(ctx context.Context, fails func(*Program) bool) *Program {
	definition := regexp.MustCompile(`^(\t%\d+ = )(\w+) ([if]\d+) `)
	value := regexp.MustCompile(`%\d+`)
	destination := regexp.MustCompile(`\bb\d+(\([^)]*\))?`)
	replacements := func(line string) (lines []string) {
		if m := definition.FindStringSubmatch(line); m != nil && m[2] != "const" {
			lines = append(lines, m[1]+"const "+m[3]+" 1\n")
			for _, operand := range value.FindAllString(line, -1)[1:] {
				lines = append(lines, "="+operand)
			}
		} else if strings.HasPrefix(line, "\tbranch") || strings.HasPrefix(line, "\tswitch") {
			for _, to := range destination.FindAllString(line, -1) {
				lines = append(lines, "\tjump "+to+"\n")
			}
		} else if m == nil {
			lines = append(lines, "")
		}
		return lines
	}
	for hasShrunk := true; hasShrunk; {
		hasShrunk = false
		for i := range p.Functions {
			lines := slices.Collect(strings.Lines(p.Functions[i].String()))
			for n := len(lines) - 2; n > 0 && ctx.Err() == nil; n-- {
				for _, replacement := range replacements(lines[n]) {
					text := strings.Join(slices.Concat(lines[:n], []string{replacement}, lines[n+1:]), "")
					if operand, ok := strings.CutPrefix(replacement, "="); ok {
						text = strings.Join(slices.Concat(lines[:n], lines[n+1:]), "")
						text = regexp.MustCompile(value.FindString(lines[n])+`\b`).ReplaceAllLiteralString(text, operand)
					}
					if smaller := p.with(ctx, i, text); smaller != nil && fails(smaller) {
						p, hasShrunk = smaller, true
						lines = slices.Collect(strings.Lines(p.Functions[i].String()))
						n = min(n, len(lines)-1)
						break
					}
				}
			}
		}
	}
	return p
}

// with returns p with another text for function i, or nil unless that program too ends and is defined.
func (p *Program) with(ctx context.Context, i int, text string) *Program {
	functions, err := codegen.Parse("", []byte(text))
	if err != nil || len(functions) != 1 {
		return nil
	}
	changed := *p
	changed.Functions = slices.Replace(slices.Clone(p.Functions), i, i+1, functions[0])
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	want, err := changed.Interpret(ctx, 0)
	if err != nil {
		return nil
	}
	for seed := range uint64(4) {
		if got, err := changed.Interpret(ctx, 1+seed); err != nil || changed.Difference(got, want) != "" {
			return nil
		}
	}
	return &changed
}
