package isel_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

func rv64(t *testing.T, features string) *riscv.Selector {
	t.Helper()
	subtarget, err := riscv.ParseSubtarget(features)
	if err != nil {
		t.Fatal(err)
	}
	return &riscv.Selector{Subtarget: subtarget}
}

// schedule takes a DAG with a root to a list.
func schedule(t *testing.T, target isel.Target, dag *runtime.DAG, virtuals *isel.VirtualRegs) *isel.List {
	t.Helper()
	var list isel.List
	err := errors.Join(target.Legalize(dag), target.Select(dag))
	if err = errors.Join(err, new(isel.Scheduler).Schedule(&list, target, dag, virtuals)); err != nil {
		t.Fatal(err)
	}
	return &list
}

// opcodes returns the names of the instructions, apart from copies.
func opcodes(target isel.Target, list *isel.List) (names []string) {
	for _, instr := range list.Instrs {
		if instr.Opcode != target.Roles().Copy {
			names = append(names, target.Description().OpcodeName(instr.Opcode))
		}
	}
	return names
}

func listing(t *testing.T, target isel.Target, list *isel.List) string {
	t.Helper()
	text, err := isel.AppendAsm(nil, target, list)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\t", "")
}

// The block swaps two of the caller's registers and only reads a third.
func TestScheduleReadsInputsBeforeItWritesThem(t *testing.T) {
	target, dag := rv64(t, "rv64i"), riscv.NewDAG()
	var virtuals isel.VirtualRegs
	a, b, c := virtuals.New(riscv.GPR), virtuals.New(riscv.GPR), virtuals.New(riscv.GPR)
	chain := dag.CopyToReg(dag.Entry(), a, dag.Input(runtime.I64, b))
	dag.SetTag(7)
	dag.SetRoot(dag.CopyToReg(chain, b, dag.Binary(runtime.Sub, dag.Input(runtime.I64, a), dag.Input(runtime.I64, c))))

	list := schedule(t, target, dag, &virtuals)
	values := map[runtime.Reg]int{a: 100, b: 20, c: 3}
	for _, instr := range list.Instrs {
		value := values[instr.Operands[1].Reg]
		if instr.Opcode == riscv.SUB {
			value -= values[instr.Operands[2].Reg]
			if instr.Operands[2].Reg != c || instr.Tag != 7 {
				t.Errorf("SUB reads %v with tag %d, want the caller's own register and tag 7", instr.Operands[2], instr.Tag)
			}
		}
		values[instr.Operands[0].Reg] = value
	}
	if values[a] != 20 || values[b] != 97 {
		t.Errorf("a, b = %d, %d, want 20, 97, after\n%s", values[a], values[b], listing(t, target, list))
	}
}

func TestScheduleEndsWithOutputsAndBranches(t *testing.T) {
	target, dag := rv64(t, "rv64im"), riscv.NewDAG()
	x := dag.Input(runtime.I64, riscv.X10)
	branch := dag.Br(dag.Entry(), 1)
	output := dag.CopyToReg(dag.Entry(), riscv.X11, x)
	store := dag.Store(dag.Entry(), dag.Binary(runtime.Mul, x, x), x)
	dag.SetRoot(dag.TokenFactor(branch, output, store))

	list := schedule(t, target, dag, new(isel.VirtualRegs))
	last := list.Instrs[len(list.Instrs)-2:]
	if last[0].Operands[0].Reg != riscv.X11 || !target.Description().Properties(last[1].Opcode).Has(runtime.IsBranch) {
		t.Errorf("want the copy to x11 and the branch last:\n%s", listing(t, target, list))
	}
}

func TestScheduleFillsTheWaitForALoad(t *testing.T) {
	target, dag := rv64(t, "rv64im"), riscv.NewDAG()
	target.Subtarget.Processor = riscv.ProcessorRocket
	p, x := dag.Input(runtime.I64, riscv.X10), dag.Input(runtime.I64, riscv.X11)
	loaded := dag.BinaryImm(runtime.Shl, dag.Load(dag.Entry(), runtime.I64, p), 1)
	dag.SetRoot(dag.Binary(runtime.Sub, loaded, dag.BinaryImm(runtime.Xor, x, 5)))

	got := opcodes(target, schedule(t, target, dag, new(isel.VirtualRegs)))
	if diff := cmp.Diff([]string{"LD", "XORI", "SLLI", "SUB"}, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestScheduleSharesFlagsUntilTheyAreOverwritten(t *testing.T) {
	for _, test := range []struct {
		name     string
		between  runtime.Opcode
		compares int
	}{{"nothing between", runtime.NoOpcode, 1}, {"a multiply between", runtime.Mul, 2}} {
		target, dag := new(x86.Selector), x86.NewDAG()
		a, b, c := dag.Input(runtime.I64, x86.RDI), dag.Input(runtime.I64, x86.RSI), dag.Input(runtime.I64, x86.RDX)
		less := dag.SetCC(runtime.I1, a, b, runtime.SetLT)
		first := dag.Select(less, c, a)
		if test.between != runtime.NoOpcode {
			first = dag.Binary(test.between, first, c)
		}
		chain := dag.CopyToReg(dag.Entry(), x86.RAX, dag.Select(less, b, first))
		dag.SetRoot(dag.CopyToReg(chain, x86.RCX, first))

		text := listing(t, target, schedule(t, target, dag, new(isel.VirtualRegs)))
		if strings.Count(text, "cmp") != test.compares || strings.Count(text, "cmov") != 2 {
			t.Errorf("%s: want %d compares and 2 moves:\n%s", test.name, test.compares, text)
		}
	}
}

func TestScheduleTakesADeepChain(t *testing.T) {
	const depth = 100_000
	target, dag := rv64(t, "rv64im"), riscv.NewDAG()
	x := dag.Input(runtime.I64, riscv.X10)
	v := x
	for range depth {
		v = dag.Binary(runtime.Mul, v, x)
	}
	dag.SetRoot(v)
	if got := len(opcodes(target, schedule(t, target, dag, new(isel.VirtualRegs)))); got != depth {
		t.Errorf("got %d instructions, want %d", got, depth)
	}
}

func TestScheduleReportsMistakes(t *testing.T) {
	for want, build := range map[string]func(*runtime.DAG) runtime.SDValue{
		"add: it is not selected": func(dag *runtime.DAG) runtime.SDValue {
			x := dag.Register(runtime.I64, riscv.X5)
			return dag.Binary(runtime.Add, x, x)
		},
		"%9 has no class": func(dag *runtime.DAG) runtime.SDValue { return dag.Input(runtime.I64, runtime.Virtual(9)) },
		"an immediate operand cannot be copied": func(dag *runtime.DAG) runtime.SDValue {
			return dag.CopyToReg(dag.Entry(), riscv.X5, dag.TargetConstant(runtime.I64, 1))
		},
		"must come between": func(dag *runtime.DAG) runtime.SDValue {
			x := dag.Register(runtime.I64, riscv.X5)
			first := dag.MultiNode(riscv.ADD, []runtime.MVT{runtime.I64, runtime.Glue}, x, x)
			return dag.Node(riscv.SUB, runtime.I64, dag.Node(riscv.XOR, runtime.I64, first.Value(), x), x, first.Glue())
		},
	} {
		dag := riscv.NewDAG()
		dag.SetRoot(build(dag))
		err := new(isel.Scheduler).Schedule(new(isel.List), rv64(t, "rv64i"), dag, new(isel.VirtualRegs))
		if !errors.As(err, new(*runtime.BuildError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a BuildError with %q", err, want)
		}
	}
}

func TestWarmSchedulerDoesNotAllocate(t *testing.T) {
	target, dag := rv64(t, "rv64im"), riscv.NewDAG()
	var (
		scheduler isel.Scheduler
		virtuals  isel.VirtualRegs
		list      isel.List
	)
	compile := func() {
		dag.Reset()
		virtuals.Reset()
		list.Reset()
		x := dag.Input(runtime.I64, riscv.X10)
		dag.SetRoot(dag.Store(dag.Entry(), dag.BinaryImm(runtime.Mul, x, 123456), x))
		if err := errors.Join(target.Select(dag), scheduler.Schedule(&list, target, dag, &virtuals)); err != nil {
			t.Fatal(err)
		}
	}
	compile()
	compile()
	if allocations := testenv.AllocsPerRun(t, 10, compile); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestScheduleKeepsADivisionBehindItsGuard(t *testing.T) {
	target, dag := rv64(t, "rv64im"), riscv.NewDAG()
	x, y := dag.Input(runtime.I64, riscv.X10), dag.Input(runtime.I64, riscv.X11)
	square := dag.Binary(runtime.Mul, y, y)
	chain := dag.BrCond(dag.Entry(), dag.SetCC(runtime.I1, square, dag.Constant(runtime.I64, 0), runtime.SetEQ), 1)
	chain = dag.BrCond(chain, dag.SetCC(runtime.I1, dag.Binary(runtime.UDiv, x, square), y, runtime.SetLT), 2)
	dag.SetRoot(dag.Store(chain, dag.Binary(runtime.SRem, x, y), x))

	got := opcodes(target, schedule(t, target, dag, new(isel.VirtualRegs)))
	if diff := cmp.Diff([]string{"MUL", "BEQ", "DIVU", "BLT", "REM", "SD"}, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// An instruction that reads a register in place cannot be merged with another, but it can wait.
func TestScheduleKeepsADivisionOfARegisterBehindItsGuard(t *testing.T) {
	target, dag := rv64(t, "rv64im"), riscv.NewDAG()
	x, fixed := dag.Input(runtime.I64, riscv.X10), dag.Register(runtime.I64, riscv.X9)
	chain := dag.BrCond(dag.Entry(), dag.SetCC(runtime.I1, fixed, dag.Constant(runtime.I64, 0), runtime.SetEQ), 1)
	dag.SetRoot(dag.Store(chain, dag.Binary(runtime.Xor, dag.Binary(runtime.UDiv, x, fixed), fixed), x))

	got := opcodes(target, schedule(t, target, dag, new(isel.VirtualRegs)))
	if diff := cmp.Diff([]string{"BEQ", "DIVU", "XOR", "SD"}, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// The multiply overwrites RAX, and the xor overwrites its flags.
func TestScheduleMakesFlagsBeforeItFillsOutputs(t *testing.T) {
	target, dag := new(x86.Selector), x86.NewDAG()
	x := dag.Input(runtime.I64, x86.RDI)
	product, overflow := dag.Checked(runtime.UMulO, runtime.I1, x, dag.Input(runtime.I64, x86.RSI))
	dag.SetRoot(dag.BrCond(dag.CopyToReg(dag.Entry(), x86.RAX, dag.Binary(runtime.Xor, product, x)), overflow, 1))

	text := listing(t, target, schedule(t, target, dag, new(isel.VirtualRegs)))
	if _, after, ok := strings.Cut(text, "COPY %rax"); !ok || strings.Contains(after, "mul") {
		t.Errorf("want no multiply once RAX is filled:\n%s", text)
	}
}

func TestScheduleRefusesARegisterOfAnotherWidth(t *testing.T) {
	var virtuals isel.VirtualRegs
	for _, test := range []struct {
		t    runtime.MVT
		r    runtime.Reg
		want string
	}{
		{runtime.I64, x86.EDI, "EDI is too narrow for an i64"},
		{runtime.I32, x86.RDI, "RDI is too wide for an i32; use EDI"},
		{runtime.F64, virtuals.New(x86.FR32), "%0, of class FR32, is too narrow for an f64"},
		{runtime.I8, virtuals.New(x86.GR64), "%1, of class GR64, is too wide for an i8; use GR8"},
	} {
		for _, writes := range []bool{false, true} {
			target, dag := new(x86.Selector), x86.NewDAG()
			if writes {
				dag.SetRoot(dag.CopyToReg(dag.Entry(), test.r, dag.Undef(test.t)))
			} else {
				dag.SetRoot(dag.Input(test.t, test.r))
			}
			err := errors.Join(target.Select(dag), new(isel.Scheduler).Schedule(new(isel.List), target, dag, &virtuals))
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		}
	}
}

func TestAppendPoolDefinesEachConstantOnce(t *testing.T) {
	target, dag := new(x86.Selector), x86.NewDAG()
	dag.SetRoot(dag.Binary(runtime.FMul, dag.Input(runtime.F64, x86.XMM0), dag.ConstantFP(runtime.F64, -1.5)))
	list := schedule(t, target, dag, new(isel.VirtualRegs))

	const name = ".LCPI_bff8000000000000"
	want := "\t.balign 16, 0\n" + name + ":\n\t.quad 0xbff8000000000000, 0\n"
	if got := string(isel.AppendPool(nil, list, list)); got != want || !strings.Contains(listing(t, target, list), name) {
		t.Errorf("got\n%swant\n%safter\n%s", got, want, listing(t, target, list))
	}
}

// A remainder by a constant reads its dividend twice, and is in range only if both reads agree.
func TestScheduleGivesTheUsersOfAnUndefinedValueOneRegister(t *testing.T) {
	target, dag := rv64(t, "rv64im"), riscv.NewDAG()
	dag.SetRoot(dag.BinaryImm(runtime.URem, dag.Undef(runtime.I64), 10))
	if text := listing(t, target, schedule(t, target, dag, new(isel.VirtualRegs))); strings.Count(text, "IMPLICIT_DEF") > 1 {
		t.Errorf("want one undefined value:\n%s", text)
	}
}

func TestScheduleTakesPartsOfAnUndefinedValue(t *testing.T) {
	target := new(x86.Selector)
	for _, build := range []func(*runtime.DAG) runtime.SDValue{
		func(dag *runtime.DAG) runtime.SDValue { return dag.SignExtendInReg(dag.Undef(runtime.I64), runtime.I8) },
		func(dag *runtime.DAG) runtime.SDValue {
			return dag.Node(runtime.AnyExtend, runtime.I64, dag.Undef(runtime.I8))
		},
	} {
		dag, list := x86.NewDAG(), new(isel.List)
		dag.SetRoot(dag.CopyToReg(dag.Entry(), x86.RAX, build(dag)))
		if err := errors.Join(target.Select(dag), new(isel.Scheduler).Schedule(list, target, dag, new(isel.VirtualRegs))); err != nil {
			t.Fatal(err)
		}
		if text := listing(t, target, list); !strings.Contains(text, "IMPLICIT_DEF") || !strings.Contains(text, ".sub_8bit") {
			t.Errorf("want a part of an undefined value:\n%s", text)
		}
	}
}

// Folding the load into the xor, or into the division, would make the branch wait for the division.
func TestFoldKeepsADivisionBehindItsGuard(t *testing.T) {
	for name, result := range map[string]func(dag *runtime.DAG, loaded, x, y runtime.SDValue) runtime.SDValue{
		"beside the load": func(dag *runtime.DAG, loaded, x, y runtime.SDValue) runtime.SDValue {
			return dag.Binary(runtime.Xor, loaded, dag.Binary(runtime.UDiv, x, y))
		},
		"by the load": func(dag *runtime.DAG, loaded, x, _ runtime.SDValue) runtime.SDValue {
			return dag.Binary(runtime.SRem, x, loaded)
		},
	} {
		target, dag := new(x86.Selector), x86.NewDAG()
		x, y := dag.Input(runtime.I64, x86.RSI), dag.Input(runtime.I64, x86.RCX)
		loaded := dag.Load(dag.Entry(), runtime.I64, dag.Input(runtime.I64, x86.RDI))
		guard := dag.BrCond(loaded.Chain(), dag.SetCC(runtime.I1, y, dag.Constant(runtime.I64, 0), runtime.SetEQ), 1)
		dag.SetRoot(dag.Return(guard, runtime.Arg{Reg: x86.RAX, Value: result(dag, loaded, x, y)}))

		text := listing(t, target, schedule(t, target, dag, new(isel.VirtualRegs)))
		if _, after, _ := strings.Cut(text, ".LBB1"); !strings.Contains(after, "div") {
			t.Errorf("%s: the division is not after the branch:\n%s", name, text)
		}
	}
}

func TestTwoArgumentsCannotShareARegister(t *testing.T) {
	dag := x86.NewDAG()
	wide, narrow := dag.Constant(runtime.I64, 1), dag.Constant(runtime.I32, 2)
	dag.Return(dag.Entry(), runtime.Arg{Reg: x86.RAX, Value: wide}, runtime.Arg{Reg: x86.EAX, Value: narrow})
	if err := dag.Err(); err == nil || !strings.Contains(err.Error(), "two values are passed in EAX") {
		t.Errorf("got %v", err)
	}
}
