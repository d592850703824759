package riscv_test

import (
	"debug/elf"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/internal/test/qemutest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

var tangledBlocks = flag.Int("tangled", 30, "how many tangled blocks to run")

// onEachMachine runs a test with the fewest features that promise anything, and
// with the most that QEMU 7.2 has.
func onEachMachine(t *testing.T, test func(t *testing.T, s *riscv.Selector, m *exectest.Machine)) {
	for _, features := range []string{"rv64g", "rv64gcb,sifive-7", "rv32g", "rv32gcb,rocket"} {
		t.Run(features, func(t *testing.T) {
			t.Parallel()
			s := newSelector(t, features)
			m := linux(s)
			m.Target = qemutest.RISCV{Selector: s}
			test(t, s, m)
		})
	}
}

// linux returns a selector with the standard calling convention, under QEMU.
func linux(s *riscv.Selector) *exectest.Machine {
	register := func(t runtime.MVT, i int) runtime.Reg {
		if t == runtime.F32 || t == runtime.F64 {
			return []runtime.Reg{riscv.F10, riscv.F11, riscv.F12, riscv.F13}[i]
		}
		return []runtime.Reg{riscv.X10, riscv.X11, riscv.X12, riscv.X13}[i]
	}
	m := rv32
	if s.Subtarget.IsRV64 {
		m = rv64
	}
	return &exectest.Machine{
		Target: s, Pointer: m.word, Arg: register, Result: register, Cursor: riscv.X27,
		ELF: elf.EM_RISCV, Runner: []string{"qemu-" + m.name},
		Syscall: []byte{0x73, 0, 0, 0}, SyscallNumber: riscv.X17, Write: 64, Exit: 93,
		SyscallArgs: [3]runtime.Reg{riscv.X10, riscv.X11, riscv.X12},
	}
}

func TestPromisedOperationsRun(t *testing.T) {
	onEachMachine(t, func(t *testing.T, s *riscv.Selector, m *exectest.Machine) {
		if len(s.Promised()) == 0 {
			t.Fatal("nothing is promised")
		}
		// Each operation is followed by dozens of variants with a constant operand.
		// The two machines of one width share those.
		var functions []*exectest.Function
		for form := range slices.Chunk(s.Promised(), 1) {
			for i, f := range m.Operations(form) {
				if isVariant := strings.Contains(f.Name, "with argument"); !isVariant || (i%2 == 0) == s.Subtarget.HasStdExtC {
					functions = append(functions, f)
				}
			}
		}
		m.Run(t, functions)
		m.RunTrap(t)
	})
}

func TestRandomBlocksRun(t *testing.T) {
	onEachMachine(t, func(t *testing.T, _ *riscv.Selector, m *exectest.Machine) {
		m.Run(t, m.Random(50, 40, runtime.I8, runtime.I16, runtime.I32, m.Pointer, runtime.F32, runtime.F64))
	})
}

func TestTangledBlocksRun(t *testing.T) {
	onEachMachine(t, func(t *testing.T, _ *riscv.Selector, m *exectest.Machine) {
		m.Run(t, m.Tangled(*tangledBlocks, 16, runtime.I8, runtime.I16, runtime.I32, m.Pointer, runtime.F32, runtime.F64))
	})
}

// The scheduler keeps a float that comes from a register in the class of doubles, which these cannot store.
func TestTangledBlocksRunWithoutDoubles(t *testing.T) {
	for _, features := range []string{"rv64imaf", "rv32imafc"} {
		s := newSelector(t, features)
		m := linux(s)
		m.Target = qemutest.RISCV{Selector: s}
		acrossCall := &exectest.Function{
			Name: "a float that is spilled around a call", Args: []runtime.MVT{runtime.F32, m.Pointer},
			Build: func(b *exectest.Builder, args []runtime.SDValue) []runtime.SDValue {
				callee := b.GlobalAddress(m.Pointer, runtime.Symbol{Name: "callee"})
				b.Chain = b.Call(b.Chain, callee, runtime.Arg{Reg: riscv.X10, Value: args[1]}, runtime.Arg{Reg: riscv.X11, Value: args[1]}).Chain()
				return args[:1]
			},
		}
		m.Run(t, append(m.Tangled(*tangledBlocks, 16, runtime.I8, runtime.I32, m.Pointer, runtime.F32), acrossCall))
	}
}

// This needs no tool, and covers Zicond too.
func TestPromisedOperationsCompile(t *testing.T) {
	for _, features := range []string{"rv64g", "rv64gcb_zicond", "rv32gcb_zicond"} {
		s := newSelector(t, features)
		m := linux(s)
		for form := range slices.Chunk(s.Promised(), 1) {
			functions := m.Operations(form)
			if len(functions) == 0 || functions[0].Exits > 0 || form[0].Op == runtime.Call { // These need a whole program.
				continue
			}
			f := functions[0]
			if _, _, err := m.Compile(f); err != nil {
				t.Fatalf("%s: %s: %v", features, f.Name, err)
			}
		}
	}
}

func TestInstructionCountsAreCloseToLLC(t *testing.T) {
	linux(newSelector(t, "rv64gc_zba_zbb_zbs")).CompareWithLLC(t, "riscv64", "-mattr=+m,+a,+f,+d,+c,+zba,+zbb,+zbs")
}

// folds returns the shapes that patterns fold, and that neither one operation
// nor the corpus has.
func folds(word runtime.MVT) []*exectest.Function {
	lines := []string{
		"(fma (fneg x) y z)", "(fma x (fneg y) z)", "(fma x y (fneg z))",
		"(fma (fneg x) y (fneg z))", "(fma x (fneg y) (fneg z))",
		"(fcopysign x (fneg y))", "(zext:T (o x x))",
		"(or (shl 1:T b) a)", "(xor (shl 1:T b) a)", "(and (xor (shl 1:T b) -1) a)",
		"(zext:T (eq (and a (shl 1:T b)) 0))", "(zext:T (ne (and a (shl 1:T b)) 0))",
	}
	for cc := range strings.FieldsSeq("eq ne lt ge gt le ult uge ugt ule") {
		lines = append(lines, "(select ("+cc+" a b) c d)", "(select ("+cc+" a b) x y)")
	}
	return parseEach(lines, runtime.I32, word)
}

// wordFolds returns each 32-bit operation that has a node of its own, under each extension to 64 bits.
func wordFolds() []*exectest.Function {
	words := []string{"(fp_to_sint:i32 x)", "(fp_to_uint:i32 x)", "(bitconvert:i32 (sint_to_fp:f32 v))", "(rotl v 7)", "(rotr v 7)"}
	for op := range strings.FieldsSeq("shl srl sra rotl rotr") {
		words = append(words, "("+op+" v w)", "("+op+" v (and w 31))")
	}
	for op := range strings.FieldsSeq("sdiv udiv srem urem") {
		words = append(words, "("+op+" v w)")
	}
	for op := range strings.FieldsSeq("ctlz cttz ctpop") {
		words = append(words, "("+op+" v)")
	}
	lines := []string{"(sint_to_fp:F (zext:i64 v))"}
	for _, word := range words {
		lines = append(lines, word, "(sext:i64 "+word+")", "(zext:i64 "+word+")")
	}
	return parseEach(lines, runtime.I32, runtime.I32)
}

func parseEach(lines []string, withF32, withF64 runtime.MVT) (functions []*exectest.Function) {
	for _, line := range lines {
		functions = append(functions, exectest.Parse(line, withF32, runtime.F32), exectest.Parse(line, withF64, runtime.F64))
	}
	return functions
}

// LR_W sign-extends the word in memory, and the expected one here is zero-extended.
var compareAndSwapOfAHighWord = &exectest.Function{
	Name: "compare-and-swap of a word with its top bit set", Args: []runtime.MVT{runtime.I64, runtime.I64}, Address: 1,
	Build: func(b *exectest.Builder, args []runtime.SDValue) []runtime.SDValue {
		wide := b.BinaryImm(runtime.Or, b.BinaryImm(runtime.Srl, args[1], 32), 0x90000001)
		word := b.Node(runtime.Truncate, runtime.I32, wide)
		old := b.AtomicCmpSwap(b.Store(b.Chain, word, args[0]), args[0], word, b.Constant(runtime.I32, 7), runtime.SequentiallyConsistent)
		b.Chain = old.Chain()
		return []runtime.SDValue{old}
	},
}

func TestFoldsRun(t *testing.T) {
	onEachMachine(t, func(t *testing.T, s *riscv.Selector, m *exectest.Machine) {
		m.Run(t, folds(m.Pointer))
		if s.Subtarget.IsRV64 {
			m.Run(t, slices.Concat(exectest.Corpus(), wordFolds(), []*exectest.Function{compareAndSwapOfAHighWord}))
		}
	})
}
