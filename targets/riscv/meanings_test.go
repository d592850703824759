package riscv_test

import (
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/internal/test/qemutest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
)

func TestEveryInstructionHasAMeaning(t *testing.T) {
	if names := riscv.NewOracle(t, newSelector(t, "rv64i")).Table().Unstated(); len(names) > 0 {
		t.Errorf("RVMeanings.td leaves out %v", names)
	}
}

// underQEMU returns what it takes to run each instruction against its meaning.
func underQEMU(t *testing.T, s *riscv.Selector) *exectest.Meanings {
	t.Helper()
	m := linux(s)
	m.Target = qemutest.RISCV{Selector: s}
	return &exectest.Meanings{
		Machine: m, Oracle: riscv.NewOracle(t, s),
		// A jump table has no fixed operands to draw. TestPromisedOperationsRun runs its expansion.
		Skip: func(op runtime.Opcode) bool { return op == riscv.PseudoJumpTable },
		Prepare: func(_ runtime.Reg, t runtime.MVT, bits uint64) uint64 {
			if t == runtime.F32 {
				return bits | 0xffffffff<<32 // Any other upper half makes it a NaN.
			}
			return bits
		},
		Allows: func(instr *isel.Instr) bool { return isAllocatable(s, instr) },
		// With no reservation, a conditional store always fails.
		Before: func(instr *isel.Instr) []isel.Instr {
			reserve, ok := map[runtime.Opcode]runtime.Opcode{riscv.SC_W: riscv.LR_W, riscv.SC_D: riscv.LR_D}[instr.Opcode]
			if !ok || instr.Operands[3].Imm == 0 {
				return nil
			}
			return []isel.Instr{{Opcode: reserve, Operands: []isel.Operand{isel.Reg(riscv.X0), instr.Operands[1], isel.Imm(0)}}}
		},
	}
}

// isAllocatable reports whether an instruction has operands that selection and allocation could give it.
func isAllocatable(s *riscv.Selector, instr *isel.Instr) bool {
	info := s.Description().Instruction(instr.Opcode)
	outs := instr.Operands[:len(info.Outs)]
	if (info.Properties.Has(runtime.IsPseudo) || len(outs) > 1 || instr.Opcode == riscv.LD_POOL) && slices.Contains(outs, isel.Reg(riscv.X0)) {
		return false
	}
	i := slices.IndexFunc(info.Ins, func(o runtime.OperandInfo) bool { return o.Name == "bits" })
	if i < 0 {
		return true
	}
	sizes := []int64{8, 16, 32, 64}
	switch instr.Opcode {
	case riscv.PseudoAtomicLoad, riscv.PseudoAtomicStore:
	case riscv.PseudoNand, riscv.PseudoCmpSwap:
		sizes = sizes[2:]
	default:
		sizes = sizes[:2]
	}
	size := instr.Operands[len(outs)+i].Imm
	return slices.Contains(sizes, size) && (size < 64 || s.Subtarget.IsRV64)
}

func TestMeaningsAgreeWithQEMU(t *testing.T) {
	// Zicond has a test of its own.
	checked := []runtime.Opcode{riscv.CZERO_EQZ, riscv.CZERO_NEZ}
	for _, features := range []string{"rv64gcb", "rv32gcb"} {
		checked = append(checked, underQEMU(t, newSelector(t, features)).Check(t)...)
	}
	underQEMU(t, newSelector(t, "rv64g")).ExpectRun(t, checked)
}

// The specification has czero.eqz write zero if rs2 is zero, and rs1 otherwise; czero.nez does the reverse.
func TestZicondMeaningsAgreeWithTheSpecification(t *testing.T) {
	for features, word := range map[string]runtime.MVT{"rv64i_zicond": runtime.I64, "rv32i_zicond": runtime.I32} {
		oracle := riscv.NewOracle(t, newSelector(t, features))
		for _, x := range boundary.Values(word) {
			for _, condition := range boundary.Values(word) {
				for op, zeroes := range map[runtime.Opcode]bool{riscv.CZERO_EQZ: condition.Bits == 0, riscv.CZERO_NEZ: condition.Bits != 0} {
					m, want := oracle.NewMachine(nil), x
					if zeroes {
						want = interp.Bits(word, 0)
					}
					m.Set(riscv.X11, x)
					m.Set(riscv.X12, condition)
					_, err := m.Run(&meaning.Code{Instrs: []isel.Instr{*instr(op, a0, a1, a2)}, Addresses: []uint64{0, 4}})
					if got := m.Get(riscv.X10, word); got != want || err != nil {
						t.Fatalf("%s of %v and %v gives %v (%v), want %v", riscv.NewDAG().Description().OpcodeName(op), x, condition, got, err, want)
					}
				}
			}
		}
	}
}

func TestQEMUNoticesAWrongMeaning(t *testing.T) {
	for _, fault := range []exectest.Misencoding{
		{Right: riscv.SRAW, Wrong: riscv.SRLW, Want: "becomes"},
		{Right: riscv.SH, Wrong: riscv.SW, Want: "of memory becomes"},
		{Right: riscv.BLT, Wrong: riscv.BLTU, Want: "whether it jumps"},
		{Right: riscv.FMIN_D, Wrong: riscv.FMAX_D, Want: "becomes"},
		{Right: riscv.SC_D, Wrong: riscv.AMOADD_D, Want: "SC_D"},
		{Right: riscv.EBREAK, Wrong: riscv.FENCE_TSO, Want: "its meaning is a trap"},
	} {
		underQEMU(t, newSelector(t, "rv64g")).ExpectNoticed(t, fault)
	}
}
