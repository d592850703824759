//go:build linux && (amd64 || riscv64)

package jit_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

var guardedBlocks = flag.Uint64("guards.blocks", 300, "how many blocks TestGuardsHold makes")

const (
	guardedCells  = 4
	guardedParams = 9 // some are on the stack
)

// guardedBlock returns a few accesses, divisions and traps that depend on each other.
// Its parameters are an address, one that may be null, and integers.
func guardedBlock(r *rand.Rand, hasPinned bool) *codegen.Function {
	return define("f", words(guardedParams, 1), func(b *codegen.Builder) {
		t := runtime.I8 + runtime.MVT(r.IntN(4))
		resize := func(op runtime.Opcode, to runtime.MVT, x codegen.Value) codegen.Value {
			if t == runtime.I64 {
				return x
			}
			return b.Convert(op, to, x)
		}
		var fresh []codegen.Value // each is used once, so that loads fold
		next := func() codegen.Value {
			switch {
			case hasPinned && r.IntN(6) == 0:
				return resize(runtime.Truncate, t, b.ReadPinned(0))
			case r.IntN(16) == 0:
				return b.Constant(t, r.Int64N(5)-1)
			case len(fresh) == 0 || r.IntN(4) == 0:
				return resize(runtime.Truncate, t, b.Param(2+r.IntN(guardedParams-2)))
			}
			i, last := r.IntN(len(fresh)), len(fresh)-1
			v := fresh[i]
			if r.IntN(8) != 0 {
				fresh[i], fresh = fresh[last], fresh[:last]
			}
			return v
		}
		among := func(ops ...runtime.Opcode) runtime.Opcode { return ops[r.IntN(len(ops))] }
		compare := func() codegen.Value { return b.SetCC(runtime.SetULT, next(), next()) }
		for tag := range runtime.Tag(2 + r.IntN(10)) {
			b.SetTag(tag)
			cell := 8 * r.Int64N(guardedCells)
			switch r.IntN(16) {
			case 0, 1:
				fresh = append(fresh, b.Load(t, b.Param(0), cell))
			case 2:
				b.TrapIf(b.SetCC(runtime.SetEQ, b.Param(1), b.Constant(runtime.I64, 0)), codegen.FirstUserTrap)
				fresh = append(fresh, b.Load(t, b.Param(1), cell))
			case 3:
				b.Store(next(), b.Param(0), cell)
			case 4, 5:
				fresh = append(fresh, b.Binary(among(runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem), next(), next()))
			case 6:
				b.TrapIf(compare(), codegen.FirstUserTrap)
			case 7:
				fresh = append(fresh, b.Select(compare(), next(), next()))
			case 8:
				sum, overflow := b.Checked(among(runtime.UAddO, runtime.SSubO, runtime.SMulO), next(), next())
				b.TrapIf(overflow, codegen.IntegerOverflow)
				fresh = append(fresh, sum)
			case 9:
				old := b.Load(t, b.Param(0), cell)
				b.Store(b.Binary(among(runtime.Add, runtime.Or), old, b.Binary(runtime.UDiv, next(), next())), b.Param(0), cell)
			case 10:
				fresh = append(fresh, b.Atomic(among(runtime.AtomicSwap, runtime.AtomicLoadAdd, runtime.AtomicLoadXor), b.Param(0), next(), runtime.Monotonic))
			case 11:
				root := b.Unary(runtime.FSqrt, b.Convert(runtime.UIntToFP, runtime.F64, next()))
				fresh = append(fresh, b.Convert(runtime.FPToSIntSat, t, b.Binary(runtime.FMul, root, b.ConstantFP(runtime.F64, 3.3))))
			case 12:
				if hasPinned {
					b.WritePinned(0, resize(runtime.SignExtend, runtime.I64, next()))
				}
			case 13:
				leave, stay := b.NewBlock(), b.NewBlock()
				b.Branch(compare(), leave, stay)
				b.SetBlock(leave)
				b.Return(resize(runtime.ZeroExtend, runtime.I64, next()))
				b.SetBlock(stay)
			default:
				op := among(runtime.Add, runtime.Sub, runtime.Mul, runtime.And, runtime.Xor, runtime.SMin, runtime.MulHU, runtime.Rotl)
				fresh = append(fresh, b.Binary(op, next(), next()))
			}
		}
		b.Return(resize(runtime.ZeroExtend, runtime.I64, b.Binary(runtime.Add, next(), next())))
	})
}

// Random programs seldom trap, as that would end them early. These blocks mostly do,
// and whatever runs on the wrong side of a guard faults or leaves other memory.
func TestGuardsHold(t *testing.T) {
	inputs := []int64{0, 0, -1, 1, 2, 7, math.MinInt8, math.MinInt16, math.MinInt32, math.MinInt64}
	data := newData(t, 8*guardedCells)
	address, interpreted := uint64(data.Address()), make([]byte, len(data.Bytes()))
	for seed := range *guardedBlocks {
		r, m := rand.New(rand.NewPCG(seed, 2)), randomMachine(t, seed)
		input := func() uint64 { return uint64(inputs[r.IntN(len(inputs))]) }
		f := guardedBlock(r, len(m.options.Pinned) > 0)
		m.with(t, f, func(s subject) {
			for range 24 {
				var interpreter codegen.Interpreter // A new one's pinned registers are 0, as the JIT's are.
				must(f, interpreter.Define(f))
				must(f, interpreter.Map(address, interpreted))
				args := bits{address, address * uint64(min(1, r.IntN(4)))}
				for len(args) < guardedParams {
					args = append(args, input())
				}
				for cell := range guardedCells {
					binary.LittleEndian.PutUint64(interpreted[8*cell:], input())
				}
				copy(data.Bytes(), interpreted)
				want := fmt.Sprint(interpreter.Call(t.Context(), "f", args...))
				if got := fmt.Sprint(s.f.Call(t.Context(), args...)); got != want || !bytes.Equal(data.Bytes(), interpreted) {
					t.Fatalf("seed %d on %s: %#x gives %s and %x; want %s and %x\n%s", seed, m.name, args, got, data.Bytes(), want, interpreted, f)
				}
			}
		})
	}
}
