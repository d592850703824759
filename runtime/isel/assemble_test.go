package isel_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
)

// jumpOver returns a branch over count instructions of four bytes.
func jumpOver(count int) *isel.List {
	list := &isel.List{Tag: 5}
	list.Add(riscv.BEQ, isel.Reg(riscv.X10), isel.Reg(riscv.X0), isel.Block(1))
	for range count {
		list.Add(riscv.SLT, isel.Reg(riscv.X5), isel.Reg(riscv.X6), isel.Reg(riscv.X7))
	}
	list.Mark(isel.Block(1))
	return list
}

func TestAssemblePicksTheShortestBranchThatReaches(t *testing.T) {
	// c.beqz reaches 254 bytes, and beq 4094.
	for count, size := range map[int]int{0: 2, 63: 2, 64: 4, 1022: 4} {
		code, err := isel.Assemble(rv64(t, "rv64ic"), jumpOver(count), nil)
		if err != nil {
			t.Fatal(err)
		}
		if want := size + 4*count; code.Size != want || code.Blocks[1] != want || len(code.Spans) != count+1 || code.Spans[0].Tag != 5 {
			t.Errorf("over %d: size %d, block at %d, %d spans; want both %d", count, code.Size, code.Blocks[1], len(code.Spans), want)
		}
	}
	if _, err := isel.Assemble(rv64(t, "rv64ic"), jumpOver(1023), nil); err == nil {
		t.Error("a branch of 4096 bytes was encoded")
	}
}

func TestAssembleSharesPoolEntries(t *testing.T) {
	target, dag := rv64(t, "rv64i"), riscv.NewDAG()
	dag.SetRoot(dag.ConstantPool(runtime.I64, 42))
	list := schedule(t, target, dag, new(isel.VirtualRegs))
	address := list.Instrs[0]
	address.Operands[0] = isel.Reg(riscv.X10)
	list.Append(&address)
	list.Append(&address)

	code, err := isel.Assemble(target, list, nil)
	if err != nil {
		t.Fatal(err)
	}
	if code.Size != 24 || len(code.Bytes) != 48 || binary.LittleEndian.Uint64(code.Bytes[32:]) != 42 {
		t.Errorf("%d bytes of code in % x, want 24 and one entry at 32", code.Size, code.Bytes)
	}
}

func TestAssembleReportsMistakes(t *testing.T) {
	x5 := isel.Reg(riscv.X5)
	for want, add := range map[string]func(*isel.List){
		".LBB3 is not marked":       func(l *isel.List) { l.Add(riscv.BEQ, x5, x5, isel.Block(3)) },
		".L1 is marked twice":       func(l *isel.List) { label := l.NewLabel(); l.Mark(label); l.Mark(label) },
		`symbol "f" has no address`: func(l *isel.List) { l.Add(riscv.BEQ, x5, x5, isel.Operand{Kind: isel.SymbolOperand, Symbol: "f"}) },
		"ADD still has a virtual":   func(l *isel.List) { l.Add(riscv.ADD, x5, x5, isel.Reg(runtime.Virtual(0))) },
		"ADD has 3 operands, not 1": func(l *isel.List) { l.Add(riscv.ADD, x5) },
		"add is not an instruction": func(l *isel.List) { l.Add(runtime.Add, x5, x5, x5) },
		"a mark has one operand":    func(l *isel.List) { l.Add(runtime.NoOpcode) },
		"is a block or a label":     func(l *isel.List) { l.Mark(x5) },
	} {
		var list isel.List
		add(&list)
		if _, err := isel.Assemble(rv64(t, "rv64i"), &list, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
