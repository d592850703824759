package runtime

import (
	"math/rand/v2"
	"testing"
)

func TestWhatIsPlainIsWellFormed(t *testing.T) {
	d := NewDAG(&Description{Instructions: []InstrInfo{{Ins: make([]OperandInfo, 1)}, {Ins: make([]OperandInfo, 2)}}})
	chain, narrow, wide := d.Entry(), d.Input(I32, Virtual(0)), d.Input(I64, Virtual(1))
	values := []SDValue{
		chain, chain, narrow, wide, wide, d.Input(F64, Virtual(2)), d.Register(I64, Virtual(3)), d.BasicBlock(1),
		d.Condition(SetLT), d.Condition(SetOLT), d.Call(chain, wide).Glue(),
	}
	ops := []Opcode{TokenFactor, CopyFromReg, CopyToReg, Load, Store, AtomicLoad, Br, BrCond, SetCC, Select, Undef}
	for op := Add; op <= SAddO; op++ {
		ops = append(ops, op)
	}
	ops = append(ops, FirstInstruction, FirstInstruction+1, FirstInstruction+2)
	types := []MVT{Chain, Chain, Glue, I32, I64, F64, NoType}
	mems := []MemOperand{
		{}, {}, {}, {Type: I32}, {Type: I64}, {Type: F32}, {Type: I32, Ext: SignExt}, {Type: I32, Ext: ZeroExt + 1},
		{Type: I32, Align: 3}, {Type: I32, Ordering: Acquire},
	}

	r, accepted := rand.New(rand.NewPCG(1, 2)), map[Opcode]bool{}
	for range 3_000_000 {
		op, mem := ops[r.IntN(len(ops))], mems[r.IntN(len(mems))]
		results, operands := make([]MVT, 1+r.IntN(2), 2), make([]SDValue, 1+r.IntN(3), 3)
		for i := range results {
			results[i] = types[r.IntN(len(types))]
		}
		for i := range operands {
			operands[i] = values[r.IntN(len(values))]
		}
		if !d.isPlain(op, results, mem, operands) {
			continue
		}
		accepted[op] = true
		if problem := d.check(op, results, mem, operands); problem != "" {
			t.Fatalf("%s with %+v is taken as plain, but %s", d.typedCall(op, results, operands), mem, problem)
		}
	}
	for _, op := range []Opcode{TokenFactor, CopyFromReg, CopyToReg, Load, Store, Br, BrCond, SetCC, Add, Rotr, SignExtend, Truncate, FirstInstruction} {
		if !accepted[op] {
			t.Errorf("no plain %s was drawn", op)
		}
	}
}
