package meaning_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/meaning"
	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
)

// TestEvaluates runs each meaning on 12 and 6.
func TestEvaluates(t *testing.T) {
	cases := []struct{ body, want string }{
		{"(mean $a, $b)", "i64 0x9"},
		{"(nth_result (udivrem_wide 1, $a, $b), 1)", "i64 0x4"},
		{"(sdivrem_wide -1, (ineg $a), $b)", "i64 0xfffffffffffffffe"},
		{"(nth_result (usubo $b, $a), 1)", "i64 0x1"},
		{"(given (add $a, $b):$sum, (mul $sum, $sum))", "i64 0x144"},
		{"(select (i1 undef), $a, $b)", "i64 0x4 (undefined: 0xa)"},
		{"(add X11, (bit_width (i16 $a)))", "i64 0x1c"},
		{"(outs)", "undefined: 0xffffffffffffffff"},
		{"(udivrem_wide $a, $a, $b)", "may trap"},
		{"(pick $b, 1, 2)", "may trap"},
		{"(add $a, (i32 $b))", "add has operands of types i64 and i32"},
		{"(i32 $a)", "result 0 is i32, but must be i64"},
		{"(i64 (i32 $a))", "i32 is cast to i64"},
		{"(seteq (sext (i8 $b)), $b)", "i64 0x1"},
		{"(seteq (sext $a), 0)", "the type of sext is not known"},
		{"(fadd $a, $b)", "fadd cannot make i64"},
		{"(add (outs), $b)", "outs gives no value"},
		{"(given (select 0, (not $a):$x, $b), $x)", "was not evaluated"},
		{"(refuse)", "the hook Refuse fails: out of order"},
		{"(absent)", "there is no exported hook: func (s *Selector) Absent("},
	}
	// Instructions of the same shape take one case each, so that one reading serves them all.
	s := faulty{Selector: newRISCV(t, "rv64gb")}
	var ops []rt.Opcode
	text := `def mean : MeaningHook<"Mean">; def refuse : MeaningHook<"Refuse">; def absent : MeaningHook<"Absent">;` + "\n"
	for i, info := range s.Description().Instructions {
		if len(ops) < len(cases) && len(info.Ins) == 2 && len(info.Outs) == 1 && info.Outs[0].Class == riscv.GPR && info.Ins[1].Class == riscv.GPR {
			text += "def : Meaning<(" + info.Name + " $a, $b), " + cases[len(ops)].body + ">;\n"
			ops = append(ops, rt.FirstInstruction+rt.Opcode(i))
		}
	}
	oracle := load(t, read(t, "riscv/RISCV.td", map[string][]string{"riscv/RISCV.td": {`include "RVMeanings.td"`, text}}), s).Oracle(s, "RV64")
	for i, c := range cases {
		m := oracle.NewMachine(nil)
		m.Set(riscv.X11, interp.Bits(rt.I64, 12))
		m.Set(riscv.X12, interp.Bits(rt.I64, 6))
		instr := isel.Instr{Opcode: ops[i], Operands: []isel.Operand{isel.Reg(riscv.X10), isel.Reg(riscv.X11), isel.Reg(riscv.X12)}}
		_, err := m.Run(&meaning.Code{Instrs: []isel.Instr{instr}, Addresses: []uint64{0, 4}})
		got := m.Get(riscv.X10, rt.I64).String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) || errors.As(err, new(*meaning.Fault)) && !strings.HasPrefix(got, "RISCV.td:") {
			t.Errorf("%s gives %s, want %s", c.body, got, c.want)
		}
	}
}

func TestRoundsInEachDirection(t *testing.T) {
	const one, ulp, largest = 1.0, 0x1p-23, math.MaxFloat32
	minusZero, infinity := math.Copysign(0, -1), math.Inf(1)
	o := riscvMeanings(t).Oracle(newRISCV(t, "rv64g"), "RV64")
	for _, c := range []struct {
		op   rt.Opcode
		x, y float64
		want [5]float64 // to nearest even, toward zero, down, up, to nearest away
	}{
		{riscv.FADD_S, one, ulp / 2, [5]float64{one, one, one, one + ulp, one + ulp}},
		{riscv.FSUB_S, -one, ulp * 3 / 4, [5]float64{-one - ulp, -one, -one - ulp, -one, -one - ulp}},
		{riscv.FSUB_S, one, one, [5]float64{0, 0, minusZero, 0, 0}},
		{riscv.FMUL_S, largest, 2, [5]float64{infinity, largest, largest, infinity, infinity}},
		{riscv.FDIV_S, 0x1p-149, -2, [5]float64{minusZero, minusZero, -0x1p-149, minusZero, -0x1p-149}},
	} {
		for mode, want := range c.want {
			m := o.NewMachine(nil)
			m.Set(riscv.F1, interp.Float(rt.F32, c.x))
			m.Set(riscv.F2, interp.Float(rt.F32, c.y))
			instr := isel.Instr{Opcode: c.op, Operands: []isel.Operand{isel.Reg(riscv.F0), isel.Reg(riscv.F1), isel.Reg(riscv.F2), isel.Imm(int64(mode))}}
			_, err := m.Run(&meaning.Code{Instrs: []isel.Instr{instr}, Addresses: []uint64{0, 4}})
			if got := m.Get(riscv.F0, rt.F32); err != nil || got != interp.Float(rt.F32, want) {
				t.Errorf("%+v in mode %d gives %g (%v)", c, mode, got.Float(), err)
			}
		}
	}
}

func TestLoadRefusesStaleText(t *testing.T) {
	for _, text := range []string{"", "{}\n[", `{"Types":[{}]}` + "\n" + `{"Kind":"instruction","Name":"GONE","Body":{"o":"outs"}}`} {
		if _, err := meaning.Load(text, riscv.NewDAG().Description()); err == nil || !strings.Contains(err.Error(), "run go generate") {
			t.Errorf("%q gave the error %v", text, err)
		}
	}
}
