package suggest

import (
	"slices"
	"strings"
)

// Target is [Hint] among the bundled targets, which also knows the names that other tools have for them.
func Target(name string) string {
	for prefix, target := range map[string]string{"amd64": "x86", "x64": "x86", "x86": "x86", "rv": "riscv", "risc": "riscv"} {
		if strings.HasPrefix(strings.ToLower(name), prefix) {
			return "; did you mean " + target + "?"
		}
	}
	return Hint(name, slices.Values([]string{"riscv", "x86"}))
}
