package encode

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/frame"
	"github.com/tdgo/tdgo/runtime/codegen/internal/layout"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
)

var (
	a0, a1, a2 = isel.Reg(riscv.X10), isel.Reg(riscv.X11), isel.Reg(riscv.X12)
	guard      = &isel.Guard{Context: riscv.X26, StackLimit: 0, Fuel: 8, Trap: 16, Yield: 24}
)

// A rig takes functions that are written by hand through the passes after allocation.
type rig struct {
	mir.Function
	target  *riscv.Selector
	encoder *Encoder
	frame   frame.Frame
	plan    layout.Plan
}

func newRig(t testing.TB, guard *isel.Guard) *rig {
	subtarget, err := riscv.ParseSubtarget("rv64gc")
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{target: &riscv.Selector{Subtarget: subtarget}}
	if r.encoder, err = New(r.target, r.target.Framer(), guard); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) block(depth int32, add func(), next runtime.Block, others ...runtime.Block) {
	b := r.AddBlock()
	r.Blocks[b].Depth = depth
	r.Begin(b)
	add()
	r.End(b, next)
	for _, to := range append(others, next) {
		if mir.IsBlock(to) {
			r.AddEdge(b, to)
		}
	}
}

func (r *rig) encode() error {
	if err := r.frame.Place(&r.Function, r.target.Description(), &r.encoder.traits); err != nil {
		return err
	}
	if r.plan.Arrange(&r.Function, riscv.COPY); r.encoder.guard != nil {
		r.plan.PlacePolls(r.target.Description(), r.frame.Calls)
	}
	r.encoder.Add(&r.Function, &r.frame, &r.plan, mir.Exit{})
	_, _, err := r.encoder.Asm.Finish()
	return err
}

// text returns the lines between the function's label and its size, with "; " between them.
func (r *rig) text(t *testing.T) string {
	t.Helper()
	r.encoder.Asm.KeepsText = true
	if err := r.encode(); err != nil {
		t.Fatal(err)
	}
	text, err := r.encoder.Asm.AppendText(nil, "f")
	if err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(string(text), "\nf:\n\t")
	body, _, _ = strings.Cut(body, "\n\t.size")
	return strings.NewReplacer(":\n\t", ": ", "\n\t", "; ", ".Lf_", "L").Replace(body)
}

func (r *rig) check(t *testing.T, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.Fields(want), strings.Fields(r.text(t))); diff != "" {
		t.Error(diff)
	}
}

func TestAGuardedFunction(t *testing.T) {
	r := newRig(t, guard)
	r.Saved = []runtime.Reg{riscv.X8, riscv.F8}
	r.AddSlot(mir.Slot{Size: 5000, Align: 8})
	r.block(0, func() {
		r.List.Add(riscv.COPY, a1, a0)
		r.List.Add(riscv.SD, a0, isel.Operand{Kind: isel.SlotOperand}, isel.Imm(2047))
		r.List.Add(riscv.LLA, a2, isel.Operand{Kind: isel.SymbolOperand, Symbol: "data"})
	}, 1)
	r.block(1, func() { r.List.Add(riscv.BEQ, a0, a1, isel.Block(3)) }, 2, 3)
	r.block(1, func() {
		r.List.Add(riscv.BLTU, a0, a1, isel.Block(r.AddExit(mir.Exit{})))
		r.List.Add(riscv.CALL, isel.Operand{Kind: isel.SymbolOperand, Symbol: "g"})
	}, 1)
	r.block(0, func() { r.List.Add(riscv.RET) }, mir.NoBlock)
	r.check(t, `
ld t6, 0(s10); addi sp, sp, -16; sd ra, 0(sp); lui ra, 1048575; addi ra, ra, -912; add ra, sp, ra; sltu t6, ra, t6;
	ld ra, 0(sp); addi sp, sp, 16; bne t6, zero, L4; addi sp, sp, -32; sd ra, 24(sp); sd s0, 16(sp); fsd fs0, 8(sp);
	lui t6, 1048575; addi t6, t6, -896; add sp, sp, t6; ld t6, 8(s10); addi t6, t6, -4; sd t6, 8(s10); blt t6, zero, L6
L7: addi a1, a0, 0; sd a0, 2047(sp); ld a2, L8; j L1
L2: bltu a0, a1, L9; call g
L1: ld t6, 8(s10); addi t6, t6, -21; sd t6, 8(s10); blt t6, zero, L11
L12: bne a0, a1, L2; lui t6, 1; addi t6, t6, 896; add sp, sp, t6; ld ra, 24(sp); ld s0, 16(sp); fld fs0, 8(sp);
	addi sp, sp, 32; ret
L6: ld t6, 24(s10); jalr t6, 0(t6); j L7
L11: ld t6, 24(s10); jalr t6, 0(t6); j L12
L4: ld t6, 16(s10); jalr t6, 0(t6)
L9: ld t6, 16(s10); jalr t6, 0(t6)`)
}

func TestTablesConstantsAndPseudoInstructions(t *testing.T) {
	r := newRig(t, nil)
	r.block(0, func() {
		r.List.Add(riscv.LD_POOL, a1, isel.Operand{Kind: isel.PoolOperand, Imm: 7})
		r.List.Add(riscv.PseudoSelect, a0, a0, a1, isel.Imm(0), a0, a2)
		r.List.Add(riscv.PseudoJumpTable, a1, a2, a0, isel.Block(1), isel.Block(2), isel.Block(3))
	}, mir.NoBlock, 1, 2, 3)
	r.block(0, func() { r.List.Add(riscv.COPY, a0, a0) }, r.AddExit(mir.Exit{}))
	r.block(0, func() { r.List.Add(riscv.COPY, a0, a1) }, r.AddExit(mir.Exit{}))
	r.block(0, func() { r.List.Add(riscv.RET) }, mir.NoBlock)
	r.check(t, `
ld a1, L5; beq a0, a1, L6; addi a0, a2, 0
L6: lla a1, L7; slli a2, a0, 2; add a2, a2, a1; lw a2, 0(a2); add a2, a2, a1; c.jr a2
L3: ret
L2: addi a0, a1, 0; unimp
L8: unimp; .balign 16, 0
L5: .quad 0x7, 0; .balign 4, 0
L7: .long L8 - L7; .long L2 - L7; .long L3 - L7`)
}

// addChecks adds diamonds, each of which may trap.
func (r *rig) addChecks(count int) {
	for range count {
		b := runtime.Block(len(r.Blocks))
		work := func() {
			r.List.Add(riscv.BLTU, a0, a1, isel.Block(r.AddExit(mir.Exit{})))
			r.List.Add(riscv.ADD, a2, a0, a1)
			r.List.Add(riscv.LD, a2, a2, isel.Imm(8))
			r.List.Add(riscv.ADDI, a0, a2, isel.Imm(100))
			r.List.Add(riscv.COPY, a1, a2)
		}
		r.block(0, func() { r.List.Add(riscv.BEQ, a0, a2, isel.Block(b+2)) }, b+1, b+2)
		r.block(0, work, b+3)
		r.block(0, work, b+3)
	}
	r.block(0, func() { r.List.Add(riscv.RET) }, mir.NoBlock)
}

func TestTrapsStayInReach(t *testing.T) {
	r := newRig(t, guard)
	r.addChecks(1000)
	if text := r.text(t); strings.Count(text, "bltu") != 2000 || len(r.encoder.Traps) != 2000 {
		t.Errorf("of 2000 checks, %d are one instruction and %d have a trap", strings.Count(text, "bltu"), len(r.encoder.Traps))
	}
}

func TestFaultsAreReportedWithTheirTag(t *testing.T) {
	for want, instr := range map[string]isel.Instr{
		"outside the range":       {Opcode: riscv.C_LI, Operands: []isel.Operand{a0, isel.Imm(99)}},
		"cannot copy":             {Opcode: riscv.COPY, Operands: []isel.Operand{a0, isel.Reg(riscv.F0)}},
		"cannot reach that slot":  {Opcode: riscv.ADD, Operands: []isel.Operand{a0, {Kind: isel.SlotOperand}, a1}},
		"cannot reach the symbol": {Opcode: riscv.LD_POOL, Operands: []isel.Operand{a0, {Kind: isel.SymbolOperand, Symbol: "x"}}},
		"through a table with JR": {Opcode: riscv.JR, Operands: []isel.Operand{a0, isel.Block(0)}},
	} {
		r := newRig(t, nil)
		r.AddSlot(mir.Slot{Size: 8})
		instr.Tag = 42
		r.block(0, func() { r.List.Append(&instr) }, mir.NoBlock)
		if err := r.encode(); err == nil || !strings.Contains(err.Error(), want) || !strings.HasSuffix(err.Error(), "(tag 42)") {
			t.Errorf("the error is %v, not %s", err, want)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	for name, count := range map[string]int{"100": 100, "10000": 10_000, "100000": 100_000} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b, guard)
			r.addChecks(count)
			var source mir.Function
			source.CopyFrom(&r.Function)
			b.ReportAllocs()
			for b.Loop() {
				r.CopyFrom(&source) // Encoding changes it.
				if err := r.encode(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(r.List.Instrs)), "ns/instr")
		})
	}
}
