package mctest

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/tdgo/tdgo/runtime/isel"
)

// A probe is an instruction with an integer just past those that the target
// takes. It shows whether the target's range is too narrow.
type probe struct {
	sample
	of *explorer
}

// probes returns one for each end of each range. The target will not print
// them, so each is the text of a neighbour with the number replaced.
func (e *explorer) probes() (probes []probe) {
	for i, allowed := range e.allowed {
		if len(allowed) == 0 || allowed[0].Kind != isel.ImmOperand {
			continue
		}
		var ones int64
		for _, o := range allowed {
			ones |= o.Imm
		}
		least, greatest, step := slices.MinFunc(allowed, byValue), slices.MaxFunc(allowed, byValue), max(ones&-ones, 1)
		for _, end := range [...]isel.Operand{least, greatest} {
			neighbour, _ := e.print(e.with(e.base, i, end))
			number := regexp.MustCompile(`(?:^|[^\w-])(\+?`+strconv.FormatInt(end.Imm, 10)+`)\b`).FindAllStringSubmatchIndex(neighbour.text, -1)
			if len(number) != 1 {
				continue
			}
			for _, value := range [...]int64{least.Imm - step, greatest.Imm + step} {
				if s, printed := e.print(e.with(e.base, i, isel.Imm(value))); !printed {
					s.text = neighbour.text[:number[0][2]] + signed(value) + neighbour.text[number[0][3]:]
					probes = append(probes, probe{s, e})
				}
			}
			break
		}
	}
	return probes
}

func signed(value int64) string {
	if value >= 0 {
		return "+" + strconv.FormatInt(value, 10)
	}
	return strconv.FormatInt(value, 10)
}

// compareProbes fails where llvm-mc has bytes that the target cannot give.
// It may instead wrap the number round, or choose a longer instruction.
func (c *comparison) compareProbes(probes []probe) {
	c.Helper()
	samples := make([]sample, len(probes))
	for i, p := range probes {
		samples[i] = p.sample
	}
	for i, theirs := range c.assemble(samples) {
		p := probes[i]
		if theirs.complaint != "" {
			c.BothRefuse++
		} else if p.of.byLength[len(theirs.code)] != nil && !c.reached[string(theirs.code)] {
			c.refusedAlone(p.sample, theirs)
		}
	}
}
