package riscv_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
)

// lines prints a list, with its pseudo-instructions expanded.
func lines(t *testing.T, s *riscv.Selector, list *isel.List) string {
	t.Helper()
	expanded, err := isel.ExpandAll(s, list)
	if err != nil {
		t.Fatal(err)
	}
	text, err := isel.AppendAsm(nil, s, expanded)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", "; ")), " ")
}

func TestCopiesAndSpills(t *testing.T) {
	for features, want := range map[string]string{
		"rv64g":  "addi a0, a1, 0; fsgnj.d fa0, fa1, fa1; sd a0, 16(sp); flw fa0, 16(sp); fsd fa0, 16(sp)",
		"rv32if": "addi a0, a1, 0; fsgnj.s fa0, fa1, fa1; sw a0, 16(sp); flw fa0, 16(sp)",
	} {
		s := newSelector(t, features)
		var list isel.List
		errs := []error{
			s.Copy(&list, riscv.X10, riscv.X11), s.Copy(&list, riscv.F10, riscv.F11),
			s.Spill(&list, riscv.X10, riscv.GPR, 0), s.Reload(&list, riscv.F10, riscv.FPR32, 0),
		}
		if s.Subtarget.HasStdExtD {
			errs = append(errs, s.Spill(&list, riscv.F10, riscv.FPR64, 0))
		}
		if s.ResolveSlot(&list.Instrs[2], 1, riscv.X2, 2048) == nil {
			t.Errorf("%s: a slot 2048 bytes away was resolved", features)
		}
		for i := 2; i < len(list.Instrs); i++ {
			errs = append(errs, s.ResolveSlot(&list.Instrs[i], 1, riscv.X2, 16))
		}
		if got := lines(t, s, &list); got != want || errors.Join(errs...) != nil {
			t.Errorf("%s: got %s (%v)\nwant %s", features, got, errors.Join(errs...), want)
		}
		if s.Copy(&list, riscv.X10, riscv.F10) == nil {
			t.Errorf("%s: a float register was copied to an integer one", features)
		}
	}
}

// Running on one thread cannot show that a fence is missing.
func TestAtomicAccessesAreFenced(t *testing.T) {
	for _, c := range []struct {
		op    runtime.Opcode
		order runtime.Ordering
		want  string
	}{
		{riscv.PseudoAtomicLoad, runtime.Monotonic, "lw a0, 0(a1)"},
		{riscv.PseudoAtomicLoad, runtime.Acquire, "lw a0, 0(a1); fence r, rw"},
		{riscv.PseudoAtomicLoad, runtime.SequentiallyConsistent, "fence rw, rw; lw a0, 0(a1); fence r, rw"},
		{riscv.PseudoAtomicStore, runtime.Monotonic, "sw a0, 0(a1)"},
		{riscv.PseudoAtomicStore, runtime.Release, "fence rw, w; sw a0, 0(a1)"},
		{riscv.PseudoAtomicStore, runtime.SequentiallyConsistent, "fence rw, w; sw a0, 0(a1); fence rw, rw"},
	} {
		var list isel.List
		list.Add(c.op, a0, a1, isel.Imm(32)).Mem = runtime.MemOperand{Type: runtime.I32, Ordering: c.order}
		if got := lines(t, newSelector(t, "rv64g"), &list); got != c.want {
			t.Errorf("ordering %d: got %s, want %s", c.order, got, c.want)
		}
	}
}

func TestOrderingsAreSelected(t *testing.T) {
	update := func(order runtime.Ordering) func(sketch) val {
		return func(s sketch) val { return s.Atomic(runtime.AtomicLoadAdd, s.Entry(), s.a, s.b, order) }
	}
	fence := func(order runtime.Ordering) func(sketch) val {
		return func(s sketch) val { return s.Fence(s.Entry(), s.word, order) }
	}
	selects{
		"(AMOADD_D a b 0)": update(runtime.Monotonic),
		"(AMOADD_D a b 1)": update(runtime.Release),
		"(AMOADD_D a b 2)": update(runtime.Acquire),
		"(AMOADD_D a b 3)": update(runtime.SequentiallyConsistent),
		"(FENCE 2 3)":      fence(runtime.Acquire),
		"(FENCE 3 1)":      fence(runtime.Release),
		"(FENCE_TSO)":      fence(runtime.AcquireRelease),
		"(FENCE 3 3)":      fence(runtime.SequentiallyConsistent),
	}.check(t, machine{word: runtime.I64, subtarget: newSelector(t, "rv64g").Subtarget})
}

func TestLatencies(t *testing.T) {
	for processor, want := range map[string]int{"rocket": 4, "sifive-7": 5} {
		if got := newSelector(t, "rv64gc,"+processor).Model().Latency(riscv.FADD_S); got != want {
			t.Errorf("FADD_S takes %d cycles on %s, want %d", got, processor, want)
		}
	}
}

// The wait for the first sum is filled with as many XORs as it takes.
func TestTheModelChangesTheSchedule(t *testing.T) {
	schedule := func(processor string) (order []string) {
		s, dag := newSelector(t, "rv64gc,"+processor), riscv.NewDAG()
		x, n := dag.Input(runtime.F32, riscv.F10), dag.Input(runtime.I64, riscv.X10)
		sum := dag.Binary(runtime.FAdd, dag.Binary(runtime.FAdd, x, x), x)
		for range 6 {
			n = dag.BinaryImm(runtime.Xor, n, 1)
		}
		dag.SetRoot(dag.Return(dag.Entry(), runtime.Arg{Reg: riscv.F10, Value: sum}, runtime.Arg{Reg: riscv.X10, Value: n}))

		var list isel.List
		var scheduler isel.Scheduler
		if err := errors.Join(s.Select(dag), scheduler.Schedule(&list, s, dag, new(isel.VirtualRegs))); err != nil {
			t.Fatal(err)
		}
		for _, instr := range list.Instrs {
			if instr.Opcode != riscv.COPY {
				order = append(order, s.Description().OpcodeName(instr.Opcode))
			}
		}
		return order
	}
	for processor, want := range map[string]string{
		"rocket":   "FADD_S XORI XORI XORI FADD_S XORI XORI XORI RET",
		"sifive-7": "FADD_S XORI XORI XORI XORI XORI FADD_S XORI RET",
	} {
		if got := strings.Join(schedule(processor), " "); got != want {
			t.Errorf("%s: got %s, want %s", processor, got, want)
		}
	}
}
