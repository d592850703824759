package isel_test

import (
	"errors"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

func TestExpandChecksTheConstraintsOfAPseudo(t *testing.T) {
	reg, flags := isel.Reg, isel.Reg(x86.EFLAGS)
	for fault, instr := range map[isel.InstrFault]isel.Instr{
		isel.BrokenTie:  {Opcode: x86.CMOV_FR64, Operands: []isel.Operand{reg(x86.XMM0), reg(x86.XMM1), reg(x86.XMM2), isel.Imm(4), flags}},
		isel.WrongClass: {Opcode: x86.CMOV_FR64, Operands: []isel.Operand{reg(x86.XMM0), reg(x86.XMM0), reg(x86.RAX), isel.Imm(4), flags}},
		isel.Clobbered:  {Opcode: x86.JMP_TABLE, Operands: []isel.Operand{reg(x86.RAX), reg(x86.RCX), reg(x86.RAX), isel.Block(1)}},
	} {
		var got *isel.InstrError
		if err := new(x86.Selector).Expand(new(isel.List), &instr); !errors.As(err, &got) || got.Fault != fault {
			t.Errorf("got %v, want fault %d", err, fault)
		}
	}
}

func TestAssembleRefusesAnUnknownAtomicLoop(t *testing.T) {
	var list isel.List
	list.Add(x86.ATOMIC_LOOP32, isel.Reg(x86.EAX), isel.Reg(x86.ECX),
		isel.Reg(x86.RDI), isel.Imm(1), isel.Reg(runtime.NoReg), isel.Imm(0), isel.Reg(x86.ESI), isel.Imm(99))
	if _, err := isel.Assemble(new(x86.Selector), &list, nil); !errors.As(err, new(*isel.InstrError)) {
		t.Errorf("got %v, want an InstrError", err)
	}
}

func TestResolveSlotTakesOnlyASlot(t *testing.T) {
	target, list := new(x86.Selector), new(isel.List)
	if err := target.Reload(list, x86.RAX, x86.GR64, 0); err != nil {
		t.Fatal(err)
	}
	for operand := -1; operand < 7; operand++ {
		if err := target.ResolveSlot(&list.Instrs[0], operand, x86.RSP, 8); (err == nil) != (operand == 1) {
			t.Errorf("operand %d: got %v", operand, err)
		}
	}
}
