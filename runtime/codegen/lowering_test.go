package codegen_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

func integerTypes() []runtime.MVT {
	return []runtime.MVT{runtime.I1, runtime.I8, runtime.I16, runtime.I32, runtime.I64}
}

func edgeValues(t runtime.MVT) []uint64 {
	least, ones := uint64(1)<<(t.Bits()-1), ^uint64(0)>>(64-t.Bits())
	return []uint64{0, 1, 7 & ones, least - 1, least, ones}
}

func (p *program) agreeOnPairs(name string, t runtime.MVT) {
	p.t.Helper()
	for _, x := range edgeValues(t) {
		for _, y := range edgeValues(t) {
			p.agree(name, x, y)
		}
	}
}

func narrowed(b *codegen.Builder, t runtime.MVT, v codegen.Value) codegen.Value {
	if t == runtime.I64 {
		return v
	}
	return b.Convert(runtime.Truncate, t, v)
}

func extended(b *codegen.Builder, op runtime.Opcode, v codegen.Value) codegen.Value {
	if b.Type(v) == runtime.I64 {
		return v
	}
	return b.Convert(op, runtime.I64, v)
}

func TestDivisionTrapsBeforeItDivides(t *testing.T) {
	for _, typ := range integerTypes() {
		for op := runtime.SDiv; op <= runtime.URem; op++ {
			signature := codegen.Signature{Params: []runtime.MVT{typ, typ}, Results: []runtime.MVT{typ}}
			var functions []*codegen.Function
			for i, divisor := range []func(*codegen.Builder) codegen.Value{
				func(b *codegen.Builder) codegen.Value { return b.Param(1) },
				func(b *codegen.Builder) codegen.Value { return b.Constant(typ, 0) },
				func(b *codegen.Builder) codegen.Value { return b.Constant(typ, -1) },
				func(b *codegen.Builder) codegen.Value { return b.ConstantBits(typ, 7) },
				func(b *codegen.Builder) codegen.Value { return b.Binary(runtime.Xor, b.Param(1), b.Param(1)) },
			} {
				functions = append(functions, build(t, fmt.Sprint(op, "_", typ, "_", i), signature, func(b *codegen.Builder) {
					b.SetTag(7)
					quotient := b.Binary(op, b.Param(0), divisor(b))
					b.SetTag(8)
					repeat(b, b.Constant(runtime.I64, 2), func(codegen.Value) {}) // So the quotient leaves its block.
					b.Return(quotient)
				}))
			}
			p := newProgram(t, functions...)
			for _, f := range functions {
				p.agreeOnPairs(f.Name(), typ)
			}
		}
	}
}

// A narrow value that wraps around in a loop must read right, whether or not it is kept extended.
func TestNarrowValuesCrossBlocks(t *testing.T) {
	for _, typ := range integerTypes() {
		for _, extend := range []runtime.Opcode{runtime.SignExtend, runtime.ZeroExtend} {
			for _, cc := range []runtime.CondCode{runtime.SetLT, runtime.SetULT} {
				f := build(t, "f", binary64(), func(b *codegen.Builder) {
					step := narrowed(b, typ, b.Param(1))
					compared, widened, carried := variable(b, narrowed(b, typ, b.Param(0))), variable(b, step), variable(b, step)
					sum := variable(b, b.Param(0))
					repeat(b, b.Constant(runtime.I32, 4), func(codegen.Value) {
						then, join := b.NewBlock(), b.NewBlock()
						b.Branch(b.SetCC(cc, b.Get(compared), step), then, join)
						b.SetBlock(then)
						b.Set(sum, b.Binary(runtime.Add, b.Get(sum), extended(b, extend, b.Get(widened))))
						b.Set(widened, b.Get(carried))
						b.Jump(join)
						b.SetBlock(join)
						b.Set(carried, b.Binary(runtime.Sub, b.Get(carried), b.Get(compared)))
						b.Set(compared, b.Binary(runtime.Add, b.Get(compared), step))
					})
					b.Return(b.Binary(runtime.Xor, b.Get(sum), extended(b, extend, b.Get(carried))))
				})
				p := newProgram(t, f)
				p.agreeOnPairs("f", typ)
				p.agree("f", 0xabcdef12_80008080, 0x12345678_7fff7f7f)
			}
		}
	}
}

// The callee returns some of its arguments, so both sides of the convention must agree on every place.
func TestCallsPassAnySignature(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 40 {
		types := append(integerTypes(), slices.Repeat([]runtime.MVT{runtime.F32, runtime.F64}, round%8)...)
		var signature codegen.Signature
		var args []uint64
		for range 1 + round%30 {
			typ := types[random.IntN(len(types))]
			signature.Params, args = append(signature.Params, typ), append(args, random.Uint64()>>(64-typ.Bits()))
		}
		returned := random.Perm(len(args))[:min(len(args), []int{1, 2, 3, 30}[round%4])]
		for _, i := range returned {
			signature.Results = append(signature.Results, signature.Params[i])
		}
		callee := build(t, "callee", signature, func(b *codegen.Builder) {
			repeat(b, b.Constant(runtime.I64, 2), func(codegen.Value) {})
			var results []codegen.Value
			for _, i := range returned {
				results = append(results, b.Param(i))
			}
			b.Return(results...)
		})
		caller := build(t, "caller", signature, func(b *codegen.Builder) {
			var params, zeros []codegen.Value
			for i, typ := range signature.Params {
				params, zeros = append(params, b.Param(i)), append(zeros, b.ConstantBits(typ, 0))
			}
			results := b.CallIndirect(b.GlobalAddress("callee"), signature, params...)
			b.Call("callee", signature, zeros...)
			b.Return(results...)
		})
		p := newProgram(t, callee, caller)
		p.agree("callee", args...)
		p.agree("caller", args...)
	}
}

func TestEdgesOfEveryKind(t *testing.T) {
	with := func(block codegen.Block, args ...codegen.Value) codegen.Edge {
		return codegen.Edge{Block: block, Args: args}
	}
	type ends struct{ join, loop, trap, noisyTrap codegen.Block }
	less := func(b *codegen.Builder) codegen.Value { return b.SetCC(runtime.SetULT, b.Param(0), b.Param(1)) }
	never := func(b *codegen.Builder) codegen.Value { return b.SetCC(runtime.SetNE, b.Param(0), b.Param(0)) }
	always := func(b *codegen.Builder) codegen.Value { return b.Constant(runtime.I1, 1) }
	starts := map[string]func(*codegen.Builder, ends){
		"table": func(b *codegen.Builder, e ends) {
			five := b.Constant(runtime.I64, 5)
			table := []codegen.Edge{with(e.join, five), with(e.loop, five), with(e.join, b.Param(1)), with(e.trap), with(e.join, five), with(e.noisyTrap)}
			b.SwitchWith(narrowed(b, runtime.I8, b.Param(0)), table, with(e.join, b.Param(0)))
		},
		"default in table": func(b *codegen.Builder, e ends) {
			b.SwitchWith(b.Param(0), []codegen.Edge{with(e.loop, b.Param(1)), with(e.trap)}, with(e.loop, b.Param(1)))
		},
		"uniform table": func(b *codegen.Builder, e ends) {
			b.SwitchWith(b.Param(0), slices.Repeat([]codegen.Edge{with(e.loop, b.Param(1))}, 3), with(e.trap))
		},
		"table longer than its index": func(b *codegen.Builder, e ends) {
			b.SwitchWith(less(b), []codegen.Edge{with(e.loop, b.Param(1)), with(e.join, b.Param(0)), with(e.trap)}, with(e.trap))
		},
		"constant index": func(b *codegen.Builder, e ends) {
			b.SwitchWith(b.Constant(runtime.I32, 9), []codegen.Edge{with(e.join, b.Param(1)), with(e.trap)}, with(e.loop, b.Param(0)))
		},
		"empty table": func(b *codegen.Builder, e ends) { b.SwitchWith(b.Param(0), nil, with(e.loop, b.Param(1))) },
	}
	for name, condition := range map[string]func(*codegen.Builder) codegen.Value{"less": less, "never": never, "always": always} {
		starts[name+" twice"] = func(b *codegen.Builder, e ends) {
			b.BranchWith(condition(b), with(e.join, b.Param(0)), with(e.join, b.Constant(runtime.I64, 1<<40)))
		}
		starts[name+" loop"] = func(b *codegen.Builder, e ends) {
			b.BranchWith(condition(b), with(e.loop, b.Param(0)), with(e.join, b.Param(1)))
		}
		starts[name+" trap"] = func(b *codegen.Builder, e ends) { b.BranchWith(condition(b), with(e.trap), with(e.loop, b.Param(1))) }
		starts[name+" else trap"] = func(b *codegen.Builder, e ends) {
			b.BranchWith(condition(b), with(e.join, b.Param(1)), with(e.trap))
		}
		starts[name+" trap_if"] = func(b *codegen.Builder, e ends) {
			b.TrapIf(condition(b), codegen.FirstUserTrap+2)
			b.BranchWith(less(b), with(e.noisyTrap), with(e.loop, b.Binary(runtime.Mul, b.Param(0), b.Param(1))))
		}
	}
	for name, start := range starts {
		t.Run(name, func(t *testing.T) {
			p := newProgram(t, build(t, "f", binary64(), func(b *codegen.Builder) {
				e := ends{b.NewBlock(runtime.I64), b.NewBlock(runtime.I64), b.NewBlock(), b.NewBlock()}
				start(b, e)
				b.SetBlock(e.loop)
				x := b.BinaryImm(runtime.Add, b.BlockParam(e.loop, 0), 0x1_2345_6789)
				b.BranchWith(b.SetCC(runtime.SetULT, x, b.Constant(runtime.I64, 0x7_0000_0001)), with(e.loop, x), with(e.join, x))
				b.SetBlock(e.join)
				b.Return(b.BlockParam(e.join, 0))
				b.SetBlock(e.trap)
				b.SetTag(1)
				b.Trap(codegen.FirstUserTrap)
				b.SetBlock(e.noisyTrap)
				b.SetTag(2)
				b.WritePinned(0, b.Param(0))
				b.Trap(codegen.FirstUserTrap + 1)
			}))
			for x := range uint64(8) {
				p.agree("f", x, 3)
			}
			p.agree("f", 1<<32+1, 3)
		})
	}
}

func TestPinnedRegistersAreShared(t *testing.T) {
	swap := build(t, "swap", codegen.Signature{}, func(b *codegen.Builder) {
		first, second := b.ReadPinned(0), b.ReadPinned(1)
		b.WritePinned(0, b.BinaryImm(runtime.Add, second, 1))
		b.WritePinned(1, first)
		b.Return()
	})
	f := build(t, "f", binary64(), func(b *codegen.Builder) {
		b.WritePinned(0, b.Param(0))
		b.WritePinned(1, b.Param(1))
		var seen []codegen.Value
		for range 12 {
			seen = append(seen, b.ReadPinned(0))
			b.Call("swap", codegen.Signature{})
			seen = append(seen, b.ReadPinned(0))
			b.WritePinned(0, b.Binary(runtime.UDiv, b.ReadPinned(1), b.Param(1)))
		}
		repeat(b, b.Constant(runtime.I64, 3), func(i codegen.Value) { b.WritePinned(1, b.Binary(runtime.Add, b.ReadPinned(1), i)) })
		b.Return(fold(b, append(seen, b.ReadPinned(1))))
	})
	newProgram(t, swap, f).agree("f", 1<<60, 3)
}

func TestAccessesKeepTheirOrder(t *testing.T) {
	p := newProgram(t, build(t, "f", binary64(), func(b *codegen.Builder) {
		memory, order := b.FrameIndex(b.NewSlot(16, 8)), runtime.SequentiallyConsistent
		second := b.BinaryImm(runtime.Add, memory, 8)
		either := b.Binary(runtime.Add, memory, b.BinaryImm(runtime.And, b.Param(1), 8))
		var seen []codegen.Value
		look := func() { seen = append(seen, b.Load(runtime.I64, either, 0)) }
		b.Store(b.Param(0), memory, 0)
		b.Store(b.Param(1), second, 0)
		look()
		b.TrapIf(b.SetCC(runtime.SetEQ, b.Param(0), b.Param(1)), codegen.FirstUserTrap)
		b.TruncStore(b.Param(0), second, 1, runtime.I8)
		look()
		seen = append(seen, b.Atomic(runtime.AtomicLoadAdd, memory, b.Param(1), order))
		look()
		b.Fence(order)
		b.AtomicStore(b.Param(0), either, order)
		seen = append(seen, b.AtomicCmpSwap(memory, b.Param(0), b.Param(1), order), b.AtomicLoad(runtime.I64, memory, order))
		sum, carry := b.Checked(runtime.UAddO, seen[0], seen[1])
		repeat(b, b.Constant(runtime.I64, 2), func(codegen.Value) { b.Store(b.Select(carry, sum, b.Load(runtime.I64, memory, 0)), second, 0) })
		look()
		b.Return(fold(b, seen))
	}))
	p.agreeOnPairs("f", runtime.I64)
}
