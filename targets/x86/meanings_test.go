package x86_test

import (
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

// conditionFlags are the bits of EFLAGS that the meanings know.
const conditionFlags = 0x8c5

func TestEveryInstructionHasAMeaning(t *testing.T) {
	if names := x86.NewOracle(t, selector(t, v1)).Table().Unstated(); len(names) > 0 {
		t.Errorf("X86Meanings.td leaves out %v", names)
	}
}

// transferFlags loads or stores EFLAGS by pointing the stack at its place.
func transferFlags(t *testing.T, s *x86.Selector, cursor runtime.Reg, offset int64, loads bool) []byte {
	t.Helper()
	const pushf, popf = 0x9c, 0x9d
	encode := func(code []byte, op runtime.Opcode, operands ...isel.Operand) []byte {
		code, err := s.Encode(code, &isel.Instr{Opcode: op, Operands: operands})
		if err != nil {
			t.Fatal(err)
		}
		return code
	}
	stack, one, none := isel.Reg(x86.RSP), isel.Imm(1), isel.Reg(runtime.NoReg)
	if loads {
		return append(encode(nil, x86.LEA64r, stack, isel.Reg(cursor), one, none, isel.Imm(offset)), popf)
	}
	code := append(encode(nil, x86.LEA64r, stack, isel.Reg(cursor), one, none, isel.Imm(offset+8)), pushf)
	return encode(code, x86.AND64mi, stack, one, none, isel.Imm(0), isel.Imm(conditionFlags))
}

func againstHost(t *testing.T, s *x86.Selector) *exectest.Meanings {
	t.Helper()
	m := systemV(s)
	return &exectest.Meanings{
		Machine: m, Oracle: x86.NewOracle(t, s), Samples: 3,
		// A jump table has no fixed operands to draw. TestPromisedOperations runs its expansion.
		Skip: func(op runtime.Opcode) bool { return op == x86.JMP_TABLE },
		// RIP goes with a symbol, not a number.
		Avoid: []runtime.Reg{x86.RIP},
		// Aiming the address of a call would move the stack.
		Allows: func(instr *isel.Instr) bool {
			return !s.Description().Properties(instr.Opcode).Has(runtime.IsCall) || !slices.Contains(instr.Operands, isel.Reg(x86.RSP))
		},
		// These are what an instruction might overwrite without saying so.
		Watch: []runtime.Reg{x86.EFLAGS, x86.RAX, x86.RDX},
		Prepare: func(root runtime.Reg, _ runtime.MVT, bits uint64) uint64 {
			if root == x86.EFLAGS {
				return bits & conditionFlags
			}
			return bits
		},
		Transfer: func(_ runtime.Reg, offset int64, loads bool) []byte {
			return transferFlags(t, s, m.Cursor, offset, loads)
		},
	}
}

func TestMeaningsAgreeWithTheHost(t *testing.T) {
	s := hostSelector(t)
	m := againstHost(t, s)
	checked := m.Check(t)
	all := selector(t, v3).Subtarget
	if all.Processor = s.Subtarget.Processor; s.Subtarget != all {
		t.Skip("some instructions need a host with " + v3)
	}
	m.ExpectRun(t, checked)
}

func TestMeaningsNoticeAPlantedFault(t *testing.T) {
	s := hostSelector(t)
	for _, fault := range []exectest.Misencoding{
		{Right: x86.SAR32rr, Wrong: x86.SHR32rr, Want: "becomes"},
		{Right: x86.CMP16rr, Wrong: x86.TEST16rr, Want: "EFLAGS becomes"},
		{Right: x86.BSWAP64r, Wrong: x86.NEG64r, Want: "becomes"},
		{Right: x86.ADD8mr, Wrong: x86.SUB8mr, Want: "of memory becomes"},
		{Right: x86.MINSDrr, Wrong: x86.MAXSDrr, Want: "XMM"},
	} {
		againstHost(t, s).ExpectNoticed(t, fault)
	}
}
