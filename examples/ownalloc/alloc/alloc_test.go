package alloc_test

import (
	"testing"

	"github.com/tdgo/tdgo/examples/ownalloc/alloc"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

// A move to EAX would clear the upper half of a value in RAX, though its lower half is the same.
func TestACopyOfAPartDoesNotOverwriteTheWhole(t *testing.T) {
	var (
		target   = new(x86.Selector)
		virtuals isel.VirtualRegs
		list     isel.List
		move     = target.Roles().Copy
	)
	whole, half, again := virtuals.New(x86.GR64), virtuals.New(x86.GR32_D), virtuals.New(x86.GR32_A)
	list.Add(move, isel.Reg(whole), isel.Reg(x86.RAX))
	list.Add(move, isel.Reg(half), isel.Operand{Reg: whole, SubReg: x86.Sub_32bit})
	list.Add(move, isel.Reg(again), isel.Reg(half))
	list.Add(move, isel.Reg(x86.RSI), isel.Reg(whole))

	out, err := alloc.Block(target, &list, &virtuals, alloc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := out.Instrs[len(out.Instrs)-1].Operands[1].Reg; got == x86.RAX {
		t.Error("the whole is read from RAX after a move to EAX")
	}
}
