// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"iter"
	"strings"
)

// longestName bounds the quadratic cost of comparing two names.
const longestName = 200

// Hint returns "; did you mean X?" for the [Closest] candidate, or "".
func Hint(name string, candidates iter.Seq[string]) string {
	if best, ok := Closest(name, candidates); ok {
		return "; did you mean " + best + "?"
	}
	return ""
}

// Closest returns the candidate that is fewest edits from name, if one is
// near enough to be a slip. Case counts only between otherwise equal
// candidates, and the result does not depend on their order.
func Closest(name string, candidates iter.Seq[string]) (best string, ok bool) {
	if len(name) > longestName {
		return "", false
	}
	folded := strings.ToLower(name)
	limit := min((len(name)+1)/3, 4)
	bestExact := 0
	for candidate := range candidates {
		if candidate == name || len(candidate) > len(name)+limit || len(candidate) < len(name)-limit {
			continue
		}
		edits := distance(folded, strings.ToLower(candidate), limit)
		if edits > limit {
			continue
		}
		exact := distance(name, candidate, len(name))
		if !ok || edits < limit || exact < bestExact || exact == bestExact && candidate < best {
			best, ok, limit, bestExact = candidate, true, edits, exact
		}
	}
	return best, ok
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b. It gives up once the count passes limit.
func distance(a, b string, limit int) int {
	var buffer [3 * 64]int
	rows, width := buffer[:], len(b)+1
	if 3*width > len(rows) {
		rows = make([]int, 3*width)
	}
	older, previous, row := rows[:width], rows[width:2*width], rows[2*width:3*width]
	for j := range previous {
		previous[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		least := row[0]
		for j := range len(b) {
			edits := previous[j]
			if a[i] != b[j] {
				edits = 1 + min(edits, previous[j+1], row[j])
				if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
					edits = min(edits, older[j-1]+1)
				}
			}
			row[j+1] = edits
			least = min(least, edits)
		}
		if least > limit {
			return limit + 1
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
