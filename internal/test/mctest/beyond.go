package mctest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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
		low, _ := e.print(e.with(e.base, i, least))
		high, _ := e.print(e.with(e.base, i, greatest))
		before, after, ok := aroundNumber(low.text, high.text, least.Imm, greatest.Imm)
		if !ok {
			continue
		}
		if strings.HasSuffix(before, ".") && step == 1 {
			// Where hardware counts a distance from the end of an instruction, a range may leave out the last few bytes.
			step = longestInstruction
		}
		for _, value := range [...]int64{least.Imm - step, greatest.Imm + step} {
			if s, printed := e.print(e.with(e.base, i, isel.Imm(value))); !printed {
				s.text = fmt.Sprintf("%s%+d%s", before, value, after)
				probes = append(probes, probe{s, e})
			}
		}
	}
	return probes
}

const longestInstruction = 16

// aroundNumber returns what two texts have in common, if they differ only in holding a and b.
func aroundNumber(withA, withB string, a, b int64) (before, after string, ok bool) {
	for i := range withA {
		before = withA[:i]
		restB, sameStart := strings.CutPrefix(withB, before)
		after, hasA := cutNumber(withA[i:], a)
		if afterB, hasB := cutNumber(restB, b); sameStart && hasA && hasB && after == afterB && a != b {
			return before, after, true
		}
	}
	return "", "", false
}

func cutNumber(text string, n int64) (after string, ok bool) {
	return strings.CutPrefix(strings.TrimPrefix(text, "+"), strconv.FormatInt(n, 10))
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
