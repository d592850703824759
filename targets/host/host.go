// Package host chooses among the bundled targets at run time.
package host

import (
	"fmt"
	goruntime "runtime"
	"strings"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

// Target returns a new selector for this machine, with the features of its processor.
// If Linux does not tell those, as under QEMU, it has x86-64-v1 or rv64gc.
// Where the JIT does not run, the error is [jit.ErrUnsupported].
func Target() (codegen.Target, error) {
	switch goruntime.GOOS + "/" + goruntime.GOARCH {
	case "linux/amd64":
		if subtarget, err := x86.HostSubtarget(); err == nil {
			return ofX86(subtarget, nil)
		}
		return Named("x86-64")
	case "linux/riscv64":
		if subtarget, err := riscv.HostSubtarget(); err == nil {
			return ofRISCV(subtarget, nil)
		}
		return Named("rv64gc")
	}
	return nil, jit.ErrUnsupported
}

// Named returns a new selector for a feature string, such as "rv64gc_zbb" or
// "x86-64-v3", on any host. "riscv" stands for rv64gc, and "x86" for x86-64-v1.
func Named(name string) (codegen.Target, error) {
	switch {
	case name == "riscv":
		return Named("rv64gc")
	case name == "x86":
		return Named("x86-64")
	case strings.HasPrefix(name, "rv"):
		return ofRISCV(riscv.ParseSubtarget(name))
	case strings.HasPrefix(name, "x86-64"):
		return ofX86(x86.ParseSubtarget(name))
	}
	return nil, fmt.Errorf("target %q is not riscv, x86, or features such as rv64gc_zbb or x86-64-v3%s", name, suggest.Target(name))
}

func ofRISCV(subtarget riscv.Subtarget, err error) (codegen.Target, error) {
	if err != nil {
		return nil, err
	}
	return &riscv.Selector{Subtarget: subtarget}, nil
}

func ofX86(subtarget x86.Subtarget, err error) (codegen.Target, error) {
	if err != nil {
		return nil, err
	}
	return &x86.Selector{Subtarget: subtarget}, nil
}
