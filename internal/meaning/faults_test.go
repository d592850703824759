package meaning_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/meaning"
	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
)

// A faulty target spoils what the real one selects or expands.
type faulty struct {
	*riscv.Selector
	node  func(*rt.SDNode)
	instr func(*isel.Instr)
}

func (f faulty) Select(dag *rt.DAG) error {
	err := f.Selector.Select(dag)
	for _, n := range dag.Nodes() {
		if f.node != nil {
			f.node(n)
		}
	}
	return err
}

func (f faulty) Expand(out *isel.List, instr *isel.Instr) error {
	err := f.Selector.Expand(out, instr)
	for i := range out.Instrs {
		if f.instr != nil {
			f.instr(&out.Instrs[i])
		}
	}
	return err
}

// Mean is a MeaningHook.
func (faulty) Mean(in []interp.Value) ([]interp.Value, error) {
	return []interp.Value{interp.Bits(in[0].Type, in[0].Bits&in[1].Bits+(in[0].Bits^in[1].Bits)>>1)}, nil
}

// Refuse is a MeaningHook.
func (faulty) Refuse([]interp.Value) ([]interp.Value, error) { return nil, errors.New("out of order") }

func swaps(right, wrong rt.Opcode) faulty {
	return faulty{node: func(n *rt.SDNode) {
		if n.Opcode == right {
			n.Opcode = wrong
		}
	}}
}

func expandsAs(right, wrong rt.Opcode) faulty {
	return faulty{instr: func(instr *isel.Instr) {
		if instr.Opcode == right {
			instr.Opcode = wrong
		}
	}}
}

func changes(op rt.Opcode, change func(*rt.SDNode)) faulty {
	return faulty{node: func(n *rt.SDNode) {
		if n.Opcode == op {
			change(n)
		}
	}}
}

// A builder returns the root of a DAG of two inputs.
type builder func(d *rt.DAG, x, y rt.SDValue) rt.SDValue

func build(b builder) *rt.DAG {
	d := riscv.NewDAG()
	d.SetRoot(b(d, d.Input(rt.I64, rt.Virtual(0)), d.Input(rt.I64, rt.Virtual(1))))
	return d
}

func binary(op rt.Opcode) builder {
	return func(d *rt.DAG, x, y rt.SDValue) rt.SDValue { return d.Binary(op, x, y) }
}

func lesser(d *rt.DAG, x, y rt.SDValue) rt.SDValue {
	return d.Select(d.SetCC(rt.I64, x, y, rt.SetLT), d.BinaryImm(rt.Xor, x, 5), y)
}

func atomicByte(d *rt.DAG, x, y rt.SDValue) rt.SDValue {
	return d.Atomic(rt.AtomicLoadMin, d.Entry(), x, d.Node(rt.Truncate, rt.I8, y), rt.Acquire).Chain()
}

func call(d *rt.DAG, x, y rt.SDValue) rt.SDValue {
	n := d.Call(d.Store(d.Entry(), y, x), d.GlobalAddress(rt.I64, rt.Symbol{Name: "f"}), rt.Arg{Reg: riscv.X10, Value: d.Binary(rt.Sub, x, y)})
	result := d.CallResult(n, rt.I64, riscv.X10)
	return d.Return(result.Chain(), rt.Arg{Reg: riscv.X10, Value: d.Binary(rt.Or, result, x)})
}

func TestFindsAndBlamesPlantedFaults(t *testing.T) {
	for _, c := range []struct {
		name    string
		build   builder
		target  faulty
		culprit rt.Opcode // of the legalized node to blame
		want    string
	}{
		{"sibling opcode", func(d *rt.DAG, x, y rt.SDValue) rt.SDValue {
			return d.Binary(rt.Mul, d.Binary(rt.Sra, d.Binary(rt.Xor, x, y), y), x)
		}, swaps(riscv.SRA, riscv.SRL), rt.Sra, "the result was"},
		{"swapped operands", binary(rt.Sub), changes(riscv.SUB, func(n *rt.SDNode) { slices.Reverse(n.Operands) }), rt.Sub, "inputs: %"},
		{"only on equal inputs", func(d *rt.DAG, x, y rt.SDValue) rt.SDValue {
			return d.SetCC(rt.I64, d.Node(rt.Bitcast, rt.F64, x), d.Node(rt.Bitcast, rt.F64, y), rt.SetOLT)
		}, swaps(riscv.FLT_D, riscv.FLE_D), rt.SetCC, "was: i64 0x0"},
		{"narrow store", func(d *rt.DAG, x, y rt.SDValue) rt.SDValue { return d.Store(d.Entry(), x, y) },
			swaps(riscv.SD, riscv.SW), rt.Store, "the byte at"},
		{"wide load", func(d *rt.DAG, x, _ rt.SDValue) rt.SDValue { return d.ExtLoad(d.Entry(), rt.I64, x, rt.I32, rt.AnyExt) },
			swaps(riscv.LW, riscv.LD), rt.Load, "was: not read"},
		{"unsigned branch", func(d *rt.DAG, x, y rt.SDValue) rt.SDValue {
			return d.Br(d.BrCond(d.Entry(), d.SetCC(rt.I64, x, y, rt.SetLT), 7), 8)
		}, swaps(riscv.BLT, riscv.BLTU), rt.BrCond, "a jump to block 7"},
		{"argument", call, swaps(riscv.SUB, riscv.ADD), rt.Sub, `what a call of "f" passes`},
		{"result of a call", call, swaps(riscv.OR, riscv.AND), rt.Or, "after call 1"},
		{"weak fence", func(d *rt.DAG, _, _ rt.SDValue) rt.SDValue {
			return d.Fence(d.Entry(), rt.I64, rt.SequentiallyConsistent)
		},
			swaps(riscv.FENCE, riscv.FENCE_TSO), rt.AtomicFence, "StoreThenLoad"},
		{"weak fence beside a strong one", func(d *rt.DAG, _, _ rt.SDValue) rt.SDValue {
			return d.Fence(d.Fence(d.Entry(), rt.I64, rt.Acquire), rt.I64, rt.SequentiallyConsistent)
		}, changes(riscv.FENCE, func(n *rt.SDNode) {
			if n.Operands[0].Node.Imm != n.Operands[1].Node.Imm {
				n.Operands[1] = n.Operands[0]
			}
		}), rt.AtomicFence, "after selection: [LoadThenLoad]"},
		{"lost chain", func(d *rt.DAG, x, y rt.SDValue) rt.SDValue {
			return d.TruncStore(d.Store(d.Entry(), x, y), y, y, rt.I8)
		}, changes(riscv.SB, func(n *rt.SDNode) {
			last := len(n.Operands) - 1
			n.Operands[last] = n.Operands[last].Node.Operands[last]
		}), rt.Store, "the byte at"},
		{"expanded branch", lesser, expandsAs(riscv.BLT, riscv.BLTU), rt.Select, "the hook expandSelect, which expands PseudoSelect, disagrees with its meaning at RVMeanings.td:"},
		{"expanded loop", atomicByte, expandsAs(riscv.BLT, riscv.BGE), rt.AtomicLoadMin, "the hook expandPartLoop"},
		{"loop that never retries", atomicByte, expandsAs(riscv.BNE, riscv.BLT), rt.AtomicLoadMin, "the hook expandPartLoop"},
		{"undeclared scratch register", lesser, faulty{instr: func(instr *isel.Instr) {
			if instr.Opcode == riscv.ADDI {
				instr.Operands[0] = isel.Reg(riscv.X30)
			}
		}}, rt.Select, "it changes X30"},
		{"label for a register", lesser, faulty{instr: func(instr *isel.Instr) {
			if instr.Opcode == riscv.BLT {
				instr.Operands[1] = instr.Operands[2]
			}
		}}, rt.Select, "BLT: operand 1: needs a physical register"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newRISCV(t, "rv64g")
			if r := check(t, riscvMeanings(t).Oracle(s, "RV64"), s, build(c.build), 1, 24); r.Mismatch != nil || r.Unchecked != "" {
				t.Fatalf("with no fault: %v%s", r.Mismatch, r.Unchecked)
			}
			c.target.Selector = s
			dag := build(c.build)
			oracle := riscvMeanings(t).Oracle(c.target, "RV64").Begin(dag, 1, 48)
			if err := s.Legalize(dag); err != nil {
				t.Fatal(err)
			}
			oracle.After("legalizing", dag)
			opcodes := map[rt.NodeID]rt.Opcode{}
			for _, n := range dag.Nodes() {
				opcodes[n.ID] = n.Opcode
			}
			if err := c.target.Select(dag); err != nil {
				t.Fatal(err)
			}
			m := oracle.After("selection", dag).Mismatch
			if m == nil {
				t.Fatalf("it was not found in\n%s", dag)
			}
			if opcodes[m.Node] != c.culprit || !strings.Contains(m.String(), c.want) {
				t.Errorf("blamed %s, want %s and %q:\n%v", opcodes[m.Node], c.culprit, c.want, m)
			}
		})
	}
}

func TestFindsAWrongCombine(t *testing.T) {
	halved := func(op rt.Opcode, by int64) *rt.DAG {
		return build(func(d *rt.DAG, x, _ rt.SDValue) rt.SDValue { return d.BinaryImm(op, x, by) })
	}
	o := riscvMeanings(t).Oracle(newRISCV(t, "rv64g"), "RV64")
	if m := o.Begin(halved(rt.UDiv, 2), 1, 24).After("combining", halved(rt.Srl, 1)).Mismatch; m != nil {
		t.Errorf("an unsigned half: %v", m)
	}
	if m := o.Begin(halved(rt.SDiv, 2), 1, 24).After("combining", halved(rt.Sra, 1)).Mismatch; m == nil || m.Stage != "combining" {
		t.Errorf("a signed half gave %v", m)
	}
}

func TestUndefinedBitsMayBeRefinedButNotReliedOn(t *testing.T) {
	extended := func(op rt.Opcode) *rt.DAG {
		return build(func(d *rt.DAG, x, _ rt.SDValue) rt.SDValue { return d.Node(op, rt.I64, d.Node(rt.Truncate, rt.I8, x)) })
	}
	o := riscvMeanings(t).Oracle(newRISCV(t, "rv64g"), "RV64")
	if r := o.Begin(extended(rt.AnyExtend), 1, 8).After("", extended(rt.ZeroExtend)); r.Mismatch != nil || r.Unchecked != "" {
		t.Errorf("zext for anyext: %+v", r)
	}
	if r := o.Begin(extended(rt.ZeroExtend), 1, 8).After("", extended(rt.AnyExtend)); r.Mismatch == nil {
		t.Error("anyext passed for zext")
	}
}

func TestSaysWhatItCannotCheck(t *testing.T) {
	s := newRISCV(t, "rv64g")
	lacking := riscvMeanings(t, "def : Meaning<(MULH $a, $b), (mulhs $a, $b)>;", "")
	if got := lacking.Unstated(); !slices.Equal(got, []string{"MULH"}) {
		t.Errorf("Unstated gives %v", got)
	}
	for _, c := range []struct {
		want  string
		build builder
	}{
		{"MULH has no meaning", binary(rt.MulHS)},
		{"no inputs", func(d *rt.DAG, x, _ rt.SDValue) rt.SDValue { return d.BinaryImm(rt.UDiv, x, 0) }},
		{"no inputs", func(d *rt.DAG, x, _ rt.SDValue) rt.SDValue { return d.BinaryImm(rt.Shl, x, 64) }},
		{"no inputs", func(d *rt.DAG, x, y rt.SDValue) rt.SDValue { // The stores race.
			return d.TokenFactor(d.Store(d.Entry(), x, x), d.Store(d.Entry(), y, x))
		}},
	} {
		if r := check(t, lacking.Oracle(s, "RV64"), s, build(c.build), 1, 8); r.Mismatch != nil || !strings.Contains(r.Unchecked, c.want) {
			t.Errorf("got %+v, want %q", r, c.want)
		}
	}
}

func TestBorrowsAnInstructionsOwnPattern(t *testing.T) {
	s := newRISCV(t, "rv64g")
	text := read(t, "riscv/RISCV.td", map[string][]string{
		"riscv/RVMeanings.td": {"def : Meaning<(MULH $a, $b), (mulhs $a, $b)>;", "", "Binaries<[SRA, SRAI]", "Binaries<[SRAI]"},
		"riscv/RVI.td":        {"def SRA ", "let Pattern = [(set GPR:$rd, (sra GPR:$rs1, GPR:$rs2))] in def SRA "},
		"riscv/RVM.td":        {"def MULH ", "let Pattern = [(set GPR:$rd, (mulhs GPR:$rs1, GPR:$rs2))] in def MULH "},
	})
	table := load(t, text, s)
	r := check(t, table.Oracle(s, "RV64"), s, build(binary(rt.MulHS)), 1, 8)
	if r.Mismatch != nil || r.Unchecked != "" || !slices.Equal(r.Borrowed, []rt.Opcode{riscv.MULH}) || table.States(riscv.MULH) {
		t.Errorf("its own pattern gave %+v", r)
	}
	wrong := swaps(riscv.MULHU, riscv.MULH)
	wrong.Selector = s
	if r := check(t, table.Oracle(s, "RV64"), wrong, build(binary(rt.MulHU)), 1, 8); r.Mismatch == nil {
		t.Error("another pattern that selects it wrongly passed")
	}
	// SRA masks its count, but its pattern does not say so.
	masked := build(func(d *rt.DAG, x, y rt.SDValue) rt.SDValue { return d.Binary(rt.Sra, x, d.BinaryImm(rt.And, y, 63)) })
	if r := check(t, table.Oracle(s, "RV64"), s, masked, 1, 24); r.Mismatch != nil || !strings.Contains(r.Unchecked, "the Pattern of SRA leaves open") {
		t.Errorf("a masked count gave %v%q", r.Mismatch, r.Unchecked)
	}
}

func TestMoves(t *testing.T) {
	o := riscvMeanings(t).Oracle(newRISCV(t, "rv64g"), "RV64")
	from, to, sp := isel.Reg(riscv.X10), isel.Reg(riscv.X11), isel.Reg(riscv.X2)
	one := func(op rt.Opcode, a, b isel.Operand, imm int64) []isel.Instr {
		return []isel.Instr{{Opcode: op, Operands: []isel.Operand{a, b, isel.Imm(imm)}}}
	}
	for _, c := range []struct {
		spill, fill []isel.Instr
		want        string
	}{
		{nil, one(riscv.ADDI, to, from, 0), ""},
		{nil, one(riscv.ADDIW, to, from, 0), "arrives as"},
		{nil, one(riscv.ADDI, from, to, 0), "it changes X10"},
		{one(riscv.SD, from, sp, 16), one(riscv.LD, to, sp, 16), ""},
		{one(riscv.SW, from, sp, 16), one(riscv.LD, to, sp, 16), "arrives as"},
		{one(riscv.SD, from, sp, 16), one(riscv.ADDI, to, from, 0), "arrives as"},
		{one(riscv.SD, from, sp, 24), one(riscv.LD, to, sp, 24), "8 bytes at +8 from a slot of 8"},
	} {
		move := meaning.Move{From: from.Reg, To: to.Reg, Type: rt.I64, Spill: c.spill, Fill: c.fill, SlotSize: 8, Offset: 16}
		if got := o.CheckMove(move, 1); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%v, then %v: got %q, want %q", c.spill, c.fill, got, c.want)
		}
	}
}

func TestZerosOfBothSignsAreAlwaysTried(t *testing.T) {
	least := func(cc rt.CondCode) *rt.DAG {
		d := riscv.NewDAG()
		x, y := d.Input(rt.F64, rt.Virtual(0)), d.Input(rt.F64, rt.Virtual(1))
		d.SetRoot(d.Select(d.SetCC(rt.I64, x, y, cc), x, y))
		return d
	}
	o := riscvMeanings(t).Oracle(newRISCV(t, "rv64g"), "RV64")
	for seed := range uint64(20) {
		if o.Begin(least(rt.SetOLT), seed, 6).After("", least(rt.SetOLE)).Mismatch == nil {
			t.Errorf("with seed %d, <= passed for <", seed)
		}
	}
}
