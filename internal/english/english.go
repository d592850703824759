// Package english words the parts of messages.
package english

import "fmt"

// Count returns n with a regular noun, as in "1 hook" and "2 hooks".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
