package x86_test

import (
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

func TestSelections(t *testing.T) {
	for _, test := range []struct{ features, source, want string }{
		{v1, "0:i64", "xorl %eax, %eax"},
		{v1, "4294967295:i64", "movl $4294967295, %eax"},
		{v1, "-1:i64", "movq $-1, %rax"},
		{v1, "4294967296:i64", "movabsq $4294967296, %rax"},

		{v1, "(add (add i (shl j 3)) 40)", "leaq 40(%rdi,%rsi,8), %rax"},
		{v1, "(mul (add v 1) 9)", "leal 9(%rdi,%rdi,8), %eax"},
		{v1, "(or (shl v 1) 1)", "leal 1(%rdi,%rdi), %eax"},
		{v1, "(sext:i64 (load:i16 (add p (shl i 1))))", "movswq (%rsi,%rdi,2), %rax"},
		{v1, "(store (sub (load:i32 p) v) p)", "subl %esi, (%rdi)"},
		{v1, "(store (or (load:i8 (add p 8)) 4) (add p 8))", "orb $4, 8(%rdi)"},

		{v1, "(zext:i64 v)", "movl %edi, %eax"},
		{v1, "(zext:i64 (add v w))", "leal (%rdi,%rsi), %eax"},
		{v1, "(srem v w)", "movl %edi, %eax; cltd; idivl %esi; movl %edx, %eax"},
		{v1, "(add (udiv v w) (urem v w))", "xorl %edx, %edx; movl %edi, %eax; divl %esi; leal (%rax,%rdx), %eax"},

		{v1, "(store (zext:i8 (lt i j)) p)", "cmpq %rsi, %rdi; setl (%rdx)"},
		{v1, "(zext:i32 (ult (load:i32 p) 7))", "cmpl $7, (%rdi); setb %al; movzbl %al, %eax"},
		{v1, "(zext:i32 (olt x y))", "ucomisd %xmm0, %xmm1; seta %al; movzbl %al, %eax"},
		{v1, "(select (olt x y) x y)", "minsd %xmm1, %xmm0"},

		{v1, "(cttz v)", "movl $32, %eax; bsfl %edi, %eax"},
		{v3, "(cttz v)", "tzcntl %edi, %eax"},
		{v2, "(ctpop (load:i64 p))", "popcntq (%rdi), %rax"},
		{v3, "(srl (load:i32 p) 5)", "movl (%rdi), %eax; shrl $5, %eax"},
		{v3, "(srl v (and w 31))", "shrxl %esi, %edi, %eax"},
		{v3, "(and i (add i -1))", "blsrq %rdi, %rax"},
		{v3, "(bswap (load:i32 p))", "movbel (%rdi), %eax"},

		{v1, "(fneg x)", "xorpd .LCPI_8000000000000000(%rip), %xmm0"},
		{v2, "(ffloor x)", "roundsd $9, %xmm0, %xmm0"},
		{v3, "(fsub y x)", "vsubsd %xmm0, %xmm1, %xmm0"},
		{v3, "(fma x y (fneg z))", "vfmsub213sd %xmm2, %xmm1, %xmm0"},
		{v3, "(select (ult x y) y z)", "vcmpngesd %xmm1, %xmm0, %xmm0; vblendvpd %xmm0, %xmm1, %xmm2, %xmm0"},
	} {
		if got := listing(t, selector(t, test.features), exectest.Parse(test.source, runtime.I64, runtime.F64)); got != test.want {
			t.Errorf("%s on %s:\n got %s\nwant %s", test.source, test.features, got, test.want)
		}
	}
}

// What has no function of its own to stand in: branches, symbols, slots and orderings.
func TestScheduledBlocks(t *testing.T) {
	const i64 = runtime.I64
	type value = runtime.SDValue
	symbol := runtime.Symbol{Name: "table", Offset: 8}
	for name, test := range map[string]struct {
		build func(d *runtime.DAG, x, y value) value
		want  string
	}{
		"a branch on overflow": {func(d *runtime.DAG, x, y value) value {
			sum, overflow := d.Checked(runtime.SAddO, runtime.I1, x, y)
			return d.BrCond(d.CopyToReg(d.Entry(), x86.RAX, sum), overflow, 7)
		}, "addq %1, %2; jo .LBB7"},
		"a symbol with an offset": {func(d *runtime.DAG, x, _ value) value {
			return d.Store(d.Entry(), x, d.BinaryImm(runtime.Add, d.GlobalAddress(i64, symbol), 16))
		}, "movq %0, table+24(%rip)"},
		"a symbol with an index": {func(d *runtime.DAG, x, y value) value {
			return d.Store(d.Entry(), x, d.Binary(runtime.Add, d.GlobalAddress(i64, symbol), d.BinaryImm(runtime.Mul, y, 8)))
		}, "leaq table+8(%rip), %2; movq %0, (%2,%1,8)"},
		"a slot with an index": {func(d *runtime.DAG, x, y value) value {
			return d.Store(d.Entry(), x, d.BinaryImm(runtime.Add, d.Binary(runtime.Add, y, d.FrameIndex(i64, 3)), 4))
		}, "movq %0, 4(%slot3,%1)"},
		"a jump through memory": {func(d *runtime.DAG, x, _ value) value {
			address := d.Load(d.Entry(), i64, x)
			return d.BrInd(address.Chain(), address)
		}, "jmpq *(%0)"},
		"a release store": {func(d *runtime.DAG, x, y value) value {
			return d.AtomicStore(d.Entry(), x, y, runtime.Release)
		}, "movq %0, (%1)"},
		"a sequentially consistent store": {func(d *runtime.DAG, x, y value) value {
			return d.AtomicStore(d.Entry(), x, y, runtime.SequentiallyConsistent)
		}, "xchgq %2, (%1)"},
		"fences": {func(d *runtime.DAG, _, _ value) value {
			return d.Fence(d.Fence(d.Entry(), i64, runtime.AcquireRelease), i64, runtime.SequentiallyConsistent)
		}, "# barrier; mfence"},
	} {
		s, dag := selector(t, v1), x86.NewDAG()
		var virtuals isel.VirtualRegs
		dag.SetRoot(test.build(dag, dag.Input(i64, virtuals.New(x86.GR64)), dag.Input(i64, virtuals.New(x86.GR64))))
		var list isel.List
		err := s.Legalize(dag)
		if err == nil {
			err = s.Select(dag)
		}
		if err == nil {
			err = new(isel.Scheduler).Schedule(&list, s, dag, &virtuals)
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var lines []string
		for _, instr := range list.Instrs {
			if instr.Opcode == x86.COPY {
				continue
			}
			text, err := s.AppendAsm(nil, &instr)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			lines = append(lines, strings.Join(strings.Fields(string(text)), " "))
		}
		if got := strings.Join(lines, "; "); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}
