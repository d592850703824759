package riscv

import (
	"bytes"
	"debug/elf"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/examples/ownalloc/alloc"
	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

const allFeatures = "rv64gc_zba_zbb_zbs"

// instructions returns the names of what the selector makes of v, in order.
func instructions(s *Selector, dag *runtime.DAG, v runtime.SDValue) (string, error) {
	dag.SetRoot(dag.CopyToReg(dag.Entry(), X10, v))
	err := s.Select(dag)
	var names []string
	for _, n := range dag.Nodes() {
		if n.Opcode.IsInstruction() {
			names = append(names, dag.Description().OpcodeName(n.Opcode))
		}
	}
	slices.Sort(names)
	return strings.Join(names, " "), err
}

// TestHooksMatch shows that each hook accepts what it is for. TestRandomDAGs shows that it is right to.
func TestHooksMatch(t *testing.T) {
	type step struct {
		op       runtime.Opcode
		constant int64
	}
	const add, and, shl, srl = runtime.Add, runtime.And, runtime.Shl, runtime.Srl
	for _, test := range []struct {
		steps []step         // on x
		last  runtime.Opcode // of y and that, if any
		want  string
	}{
		{[]step{{add, 64}, {and, 63}}, shl, "SLL"},
		{[]step{{and, 31}}, shl, "ANDI SLL"},
		{[]step{{and, math.MaxUint32}, {srl, 0}}, 0, "ADDI ADD_UW"},
		{[]step{{runtime.Rotl, 0}}, 0, "ADDI"},
		{[]step{{add, 1 << 31}}, 0, "LUI SUB"},
		{[]step{{add, 0xf000_0000}}, 0, "ADD_UW LUI"},
		{[]step{{runtime.Or, 0x1234_5fff}}, 0, "LUI ORN"},
		{[]step{{srl, 5}, {and, -8}}, add, "SH3ADD SRLI"},
		{[]step{{shl, 1}, {and, -4}}, add, "SH2ADD SRLI"},
		{[]step{{shl, 4}, {and, 0x1_ffff_fff0}}, add, "SH1ADD_UW SLLI"},
		{[]step{{shl, 4}, {runtime.Or, 3}}, 0, "ADDI SLLI"},
		{[]step{{runtime.Mul, math.MinInt64}}, 0, "ADDI MUL SLLI"},
	} {
		dag := NewDAG()
		v := dag.Input(i64, X10)
		for _, step := range test.steps {
			v = dag.BinaryImm(step.op, v, step.constant)
		}
		if test.last != runtime.NoOpcode {
			v = dag.Binary(test.last, dag.Input(i64, X11), v)
		}
		if got, err := instructions(newSelector(t, allFeatures), dag, v); err != nil || got != test.want {
			t.Errorf("%v, then %v: got %s (%v), want %s", test.steps, test.last, got, err, test.want)
		}
	}
}

// The fences are those that llc-22 puts around the same accesses.
func TestOrderedAccesses(t *testing.T) {
	for _, test := range []struct {
		isStore bool
		order   runtime.Ordering
		want    string
	}{
		{false, runtime.Monotonic, "ld a0, 0(a0)"},
		{false, runtime.Acquire, "ld a0, 0(a0); fence r, rw"},
		{false, runtime.SequentiallyConsistent, "fence rw, rw; ld a0, 0(a0); fence r, rw"},
		{true, runtime.Monotonic, "sd a0, 0(a0)"},
		{true, runtime.Release, "fence rw, w; sd a0, 0(a0)"},
		{true, runtime.SequentiallyConsistent, "fence rw, w; sd a0, 0(a0); fence rw, rw"},
	} {
		s, dag := newSelector(t, allFeatures), NewDAG()
		if p := dag.Input(i64, X10); test.isStore {
			dag.SetRoot(dag.AtomicStore(dag.Entry(), p, p, test.order))
		} else {
			v := dag.AtomicLoad(dag.Entry(), i64, p, test.order)
			dag.SetRoot(dag.CopyToReg(v.Chain(), X10, v))
		}
		var list isel.List
		var virtuals isel.VirtualRegs
		if err := errors.Join(s.Legalize(dag), s.Select(dag), new(isel.Scheduler).Schedule(&list, s, dag, &virtuals)); err != nil {
			t.Fatal(err)
		}
		allocated, err := alloc.Block(s, &list, &virtuals, alloc.Options{LiveOut: []runtime.Reg{X10}})
		if err != nil {
			t.Fatal(err)
		}
		if allocated, err = isel.ExpandAll(s, allocated); err != nil {
			t.Fatal(err)
		}
		text, err := isel.AppendAsm(nil, s, allocated)
		got := strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", "; ")), " ")
		if err != nil || got != test.want {
			t.Errorf("got %s (%v), want %s", got, err, test.want)
		}
	}
}

// recorded keeps the text and the bytes of all that it encodes.
type recorded struct {
	*Selector
	text, code []byte
}

func (r *recorded) Encode(code []byte, instr *isel.Instr) ([]byte, error) {
	longer, err := r.Selector.Encode(code, instr)
	if err == nil {
		r.code = append(r.code, longer[len(code):]...)
		r.text, err = r.AppendAsm(r.text, instr)
		r.text = append(r.text, '\n')
	}
	return longer, err
}

// TestBytesAreTheAssemblers covers what a run cannot see: the printer, and the ordering of atomics and fences.
func TestBytesAreTheAssemblers(t *testing.T) {
	r := &recorded{Selector: newSelector(t, "rv64g_zba_zbb_zbs")}
	functions := make([]*exectest.Function, 300)
	for i := range functions {
		functions[i] = randomFunction(i)
	}
	linux(r).Run(t, functions)
	source := filepath.Join(t.TempDir(), "all.s")
	if err := os.WriteFile(source, r.text, 0o600); err != nil {
		t.Fatal(err)
	}
	out := testenv.Run(t, "llvm-mc-22", "-triple=riscv64", "-mattr=+m,+a,+f,+d,+zba,+zbb,+zbs", "-filetype=obj", source)
	object, err := elf.NewFile(bytes.NewReader(out))
	if err != nil {
		t.Fatal(err)
	}
	want, err := object.Section(".text").Data()
	if err != nil || len(want) != len(r.code) {
		t.Fatalf("llvm-mc made %d bytes, not %d (%v)", len(want), len(r.code), err)
	}
	for line := range bytes.Lines(r.text) {
		if !bytes.Equal(r.code[:4], want[:4]) {
			t.Fatalf("% x, but llvm-mc gives % x, for %s", r.code[:4], want[:4], line)
		}
		r.code, want = r.code[4:], want[4:]
	}
}
