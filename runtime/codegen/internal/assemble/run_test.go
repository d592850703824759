package assemble

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

// The operands come from short lists, so instructions repeat, and many differ in one place only.
func TestARunHasTheBytesOfItsInstructions(t *testing.T) {
	target, random := new(x86.Selector), rand.New(rand.NewPCG(1, 2))
	reg := func() isel.Operand { return isel.Reg([]runtime.Reg{x86.RAX, x86.RBP, x86.R12}[random.IntN(3)]) }
	imm := func(values ...int64) isel.Operand { return isel.Imm(values[random.IntN(len(values))]) }
	word := func() isel.Operand { return imm(0, 1, -1, 128, math.MinInt32, math.MaxInt32) }
	var list isel.List
	for range 20_000 {
		switch random.IntN(4) {
		case 0:
			list.Add(x86.MOV64mi, reg(), imm(1, 2, 8), reg(), word(), word())
		case 1:
			list.Add(x86.MOV64rm, reg(), reg(), imm(1, 4), reg(), word())
		case 2:
			list.Add(x86.MOVABS64ri, reg(), imm(0, 1, 1<<32, 1<<32+1, -1, math.MaxUint32))
		default:
			list.Add(x86.COPY, reg(), isel.Reg(x86.RCX))
		}
	}
	want, err := isel.Assemble(target, &list, nil)
	if err != nil {
		t.Fatal(err)
	}
	a := New(target, target.Framer())
	a.Reset(0)
	for rest := list.Instrs; len(rest) > 0; {
		if rest = rest[a.AddRun(rest):]; len(rest) > 0 {
			a.Add(&rest[0])
			rest = rest[1:]
		}
	}
	if got, _, err := a.Finish(); err != nil || !bytes.Equal(got, want.Bytes) {
		t.Errorf("got %d bytes and %v, want %d other bytes", len(got), err, len(want.Bytes))
	}
}

func TestABadOperandIsRefusedEveryTime(t *testing.T) {
	target := new(x86.Selector)
	a := New(target, target.Framer())
	var list isel.List
	list.Add(x86.MOV64rr, isel.Reg(x86.RAX), isel.Reg(x86.RCX))
	list.Add(x86.MOV64rr, isel.Reg(x86.RAX), isel.Imm(int64(x86.RCX)))
	for range 2 {
		a.Reset(0)
		a.AddRun(list.Instrs)
		if _, _, err := a.Finish(); !errors.As(err, new(*isel.InstrError)) {
			t.Errorf("got %v, want an InstrError", err)
		}
	}
}
