package host_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/targets/host"
)

func ExampleNamed() {
	for _, name := range []string{"riscv", "rv64gc_zbb", "x86", "x86-64-v3"} {
		if target, err := host.Named(name); err == nil {
			fmt.Println(target.Description().Name)
		}
	}
	// Output:
	// RISCV
	// RISCV
	// X86
	// X86
}

func TestNamedSaysWhatIsWrong(t *testing.T) {
	for name, want := range map[string]string{
		"arm": "is not riscv, x86", "amd64": "did you mean x86?", "ricsv": "did you mean riscv?", "rv64gc_zbbb": "zbbb", "x86-64,sse9": "sse9",
	} {
		if target, err := host.Named(name); target != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, want)
		}
	}
}
