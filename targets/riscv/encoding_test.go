package riscv_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/mctest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
)

func newSelector(t *testing.T, features string) *riscv.Selector {
	t.Helper()
	subtarget, err := riscv.ParseSubtarget(features)
	if err != nil {
		t.Fatal(err)
	}
	return &riscv.Selector{Subtarget: subtarget}
}

// refusedOnPurpose reports what llvm-mc takes and we do not: a compressed shift
// by 0, which is a hint, and on RV32 a distance that it cuts down to 32 bits.
func refusedOnPurpose(instr *isel.Instr, _ error) bool {
	last := instr.Operands[len(instr.Operands)-1].Imm
	switch instr.Opcode {
	case riscv.C_SLLI, riscv.C_SRLI, riscv.C_SRAI:
		return last == 0
	case riscv.LLA, riscv.CALL, riscv.J_FAR, riscv.FLW_FAR, riscv.FLD_FAR:
		return last != int64(int32(last))
	}
	return false
}

func TestEncodingsAgreeWithLLVM(t *testing.T) {
	const all = "+m,+a,+f,+d,+zba,+zbb,+zbs,+zicond"
	var covered []runtime.Opcode
	for _, c := range []struct{ ours, triple, theirs string }{
		{"rv64gb_zicond", "riscv64", all},
		{"rv64gcb_zicond", "riscv64", all + ",+c"},
		{"rv32gb_zicond", "riscv32", all},
		{"rv32gcb_zicond", "riscv32", all + ",+c"},
		{"rv64i", "riscv64", ""},
	} {
		result := mctest.Compare(t, mctest.Config{
			Target: newSelector(t, c.ours), Triple: c.triple, Features: c.theirs,
			WholeRanges: true, Stricter: refusedOnPurpose,
		})
		covered = append(covered, result.Covered...)
	}
	for i, info := range riscv.NewDAG().Description().Instructions {
		if !info.Properties.Has(runtime.IsPseudo) && !slices.Contains(covered, runtime.FirstInstruction+runtime.Opcode(i)) {
			t.Errorf("%s was not compared; if its feature is new, add it to this test's feature strings", info.Name)
		}
	}
}

func TestEncodingsAgreeWithGNU(t *testing.T) {
	for _, features := range []string{"rv64gb", "rv64gcb"} {
		s := newSelector(t, features)
		config := mctest.Config{Target: s, Mutations: 100}
		mctest.CompareGNU(t, config, "riscv64-linux-gnu-as", s.Framer().Traits().Directives, func(instr *isel.Instr) bool {
			info := s.Description().Instruction(instr.Opcode)
			switch instr.Opcode {
			case riscv.FCVT_D_S, riscv.FCVT_D_W, riscv.FCVT_D_WU:
				return instr.Operands[2].Imm != 0 // It takes no rounding mode, and no pattern gives one.
			case riscv.FENCE:
				return instr.Operands[0].Imm == 0 || instr.Operands[1].Imm == 0 // Likewise an empty set.
			}
			isShort := strings.HasPrefix(info.Name, "C_")
			if isShort != s.Subtarget.HasStdExtC {
				return true // It compresses a little less than we do.
			}
			// It leaves distances to the linker. The tests of runtime/codegen compare them.
			return strings.Contains(info.Asm, "target") || isShort && info.Properties.Has(runtime.IsBranch)
		})
	}
}

func instr(op runtime.Opcode, operands ...isel.Operand) *isel.Instr {
	return &isel.Instr{Opcode: op, Operands: operands}
}

var (
	a0, a1, a2 = isel.Reg(riscv.X10), isel.Reg(riscv.X11), isel.Reg(riscv.X12)
	fa0, sp    = isel.Reg(riscv.F10), isel.Reg(riscv.X2)
)

func TestEncodeAndPrint(t *testing.T) {
	for _, c := range []struct {
		features    string
		instr       *isel.Instr
		text, bytes string
	}{
		{"rv64g", instr(riscv.ADD, a0, a0, a1), "add a0, a0, a1", "3305b500"},
		{"rv64gc", instr(riscv.ADD, a0, a0, a1), "add a0, a0, a1", "2e95"},
		{"rv64gc", instr(riscv.ADD, a0, a1, a2), "add a0, a1, a2", "3385c500"},
		{"rv64gc", instr(riscv.LD, a0, sp, isel.Imm(8)), "ld a0, 8(sp)", "2265"},
		{"rv64gc", instr(riscv.LUI, a0, isel.Imm(0xfffff)), "lui a0, 1048575", "7d75"},
		{"rv64g", instr(riscv.AMOADD_W, a0, a1, a2, isel.Imm(3)), "amoadd.w.aqrl a0, a2, (a1)", "2fa5c506"},
		{"rv64g", instr(riscv.AMOADD_W, a0, a1, a2, isel.Imm(0)), "amoadd.w a0, a2, (a1)", "2fa5c500"},
		{"rv64gc", instr(riscv.BEQ, a0, a1, isel.Imm(4094)), "beq a0, a1, 4094", "e30fb57e"},
		{"rv64gc", instr(riscv.J, isel.Imm(1<<20-2)), "j 1048574", "6ff0ff7f"},
		{"rv64gc", instr(riscv.LLA, a0, isel.Imm(0x800)), "lla a0, .+2048", "1715000013050580"},
	} {
		s := newSelector(t, c.features)
		text, err := s.AppendAsm(nil, c.instr)
		if string(text) != c.text {
			t.Errorf("%s: printed %q (%v), want %q", c.features, text, err, c.text)
		}
		code, err := s.Encode(nil, c.instr)
		if got := fmt.Sprintf("%x", code); got != c.bytes {
			t.Errorf("%s: %s is %s (%v), want %s", c.features, c.text, got, err, c.bytes)
		}
	}
}

func TestEncodeRefuses(t *testing.T) {
	for _, c := range []struct {
		features string
		instr    *isel.Instr
		want     isel.InstrFault
	}{
		{"rv64i", instr(riscv.MUL, a0, a1, a2), isel.MissingFeature},
		{"rv32g", instr(riscv.LD, a0, a1, isel.Imm(0)), isel.MissingFeature},
		{"rv32g", instr(riscv.SLLI, a0, a1, isel.Imm(32)), isel.OutOfRange},
		{"rv64g", instr(riscv.ADDI, a0, a1, isel.Imm(2048)), isel.OutOfRange},
		{"rv64g", instr(riscv.BEQ, a0, a1, isel.Imm(4096)), isel.OutOfRange},
		{"rv64g", instr(riscv.BEQ, a0, a1, isel.Imm(3)), isel.Misaligned},
		{"rv64g", instr(riscv.LLA, a0, isel.Imm(1<<31-2048)), isel.OutOfRange},
		{"rv32g", instr(riscv.LLA, a0, isel.Imm(-1<<31-1)), isel.OutOfRange},
		{"rv64g", instr(riscv.ADD, a0, a1, fa0), isel.WrongClass},
	} {
		code, err := newSelector(t, c.features).Encode(nil, c.instr)
		if refusal := (*isel.InstrError)(nil); !errors.As(err, &refusal) || refusal.Fault != c.want {
			t.Errorf("%s: %+v gave %x and the error %v, want fault %d", c.features, c.instr, code, err, c.want)
		}
	}
}
