package x86_test

import (
	"debug/elf"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/x86"
)

const (
	v1 = "x86-64-v1"
	v2 = "x86-64-v2"
	v3 = "x86-64-v3"
)

func selector(t *testing.T, features string) *x86.Selector {
	t.Helper()
	subtarget, err := x86.ParseSubtarget(features)
	if err != nil {
		t.Fatal(err)
	}
	return &x86.Selector{Subtarget: subtarget}
}

// systemV returns s with the System V calling convention, on Linux.
func systemV(s *x86.Selector) *exectest.Machine {
	inOrder := func(general ...runtime.Reg) func(runtime.MVT, int) runtime.Reg {
		return func(t runtime.MVT, i int) runtime.Reg {
			switch t {
			case runtime.F32, runtime.F64:
				return []runtime.Reg{x86.XMM0, x86.XMM1, x86.XMM2, x86.XMM3}[i]
			case runtime.I64:
				return general[i]
			case runtime.I32:
				return s.Description().SubRegister(general[i], x86.Sub_32bit)
			case runtime.I16:
				return s.Description().SubRegister(general[i], x86.Sub_16bit)
			default:
				return s.Description().SubRegister(general[i], x86.Sub_8bit)
			}
		}
	}
	return &exectest.Machine{
		Target: s, Pointer: runtime.I64, Cursor: x86.R13, ELF: elf.EM_X86_64,
		Arg: inOrder(x86.RDI, x86.RSI, x86.RDX, x86.RCX), Result: inOrder(x86.RAX, x86.RDX),
		Syscall: []byte{0x0f, 0x05}, SyscallNumber: x86.RAX, SyscallArgs: [3]runtime.Reg{x86.RDI, x86.RSI, x86.RDX},
		Write: 1, Exit: 60,
	}
}

// hostSelector has the features of the host, or skips the test if that cannot run the code.
func hostSelector(t *testing.T) *x86.Selector {
	t.Helper()
	if goruntime.GOOS != "linux" || goruntime.GOARCH != "amd64" {
		t.Skip("the code runs only on linux/amd64")
	}
	host, err := x86.HostSubtarget()
	if err != nil {
		t.Fatal(err)
	}
	return &x86.Selector{Subtarget: host}
}

// onHost runs a test with the fewest features and with all that the host has.
func onHost(t *testing.T, test func(t *testing.T, s *x86.Selector)) {
	t.Helper()
	host := hostSelector(t)
	for name, s := range map[string]*x86.Selector{v1: selector(t, v1), "host": host} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

// listing returns the instructions of f on one line, less its return.
func listing(t *testing.T, s *x86.Selector, f *exectest.Function) string {
	t.Helper()
	_, text, err := systemV(s).Compile(f)
	if err != nil {
		t.Fatalf("%s: %v", f.Name, err)
	}
	line := strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimSpace(text), "\n", "; ")), " ")
	return strings.TrimSuffix(strings.TrimSuffix(line, "retq"), "; ")
}
