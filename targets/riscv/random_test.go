package riscv_test

import (
	"math/rand/v2"

	"github.com/tdgo/tdgo/runtime"
)

// A generator fills a block with random operations. It knows every value, so
// it avoids just the undefined cases. It favours the shapes that patterns fold,
// and chooses each of their parts by itself, so near misses are as common.
type generator struct {
	*block
	*rand.Rand
	number func(*generator) int64
	values []value
}

// randomBlock builds the block with a given number, which is its seed.
func randomBlock(m machine, dag *runtime.DAG, seed int, number func(*generator) int64) *block {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(m.word.Bits())))
	var scratch [scratchSize]byte
	for i := range scratch {
		scratch[i] = byte(random.Uint32())
	}
	g := &generator{block: newBlock(m, dag, seed, scratch), Rand: random, number: number}

	for i := range 1 + g.IntN(maxOutputs) {
		if g.oneIn(3) {
			g.randomStore()
		}
		g.output(i, g.operation(1+g.IntN(3)))
	}
	if g.oneIn(2) {
		g.branchIf(g.condition())
	}
	switch g.IntN(8) {
	case 0, 1:
		g.jump()
	case 2:
		g.jumpIndirect(pick[int32](g, 0, 0, 8, -2048, 2047, 2048, -2049, 1<<20))
	}
	return g.block
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// boundaryNumber returns a number at or near the edge of some range.
func (g *generator) boundaryNumber() int64 {
	nudge := pick[int64](g, -2, -1, -1, 0, 0, 0, 1)
	sign := pick[int64](g, 1, -1)
	switch g.IntN(8) {
	case 0:
		return nudge
	case 1:
		return sign<<pick(g, 11, 11, 12) + nudge
	case 2:
		return sign<<pick(g, 31, 32, 63) + pick[int64](g, 0, 0, -2048, 2048) + nudge
	case 3, 4:
		return sign<<g.IntN(64) + nudge
	case 5:
		return sign * g.Int64N(2100)
	case 6:
		return sign * (g.Int64() >> g.IntN(63) << g.IntN(63))
	}
	return int64(g.Uint64())
}

// everydayNumber returns a small number nine times in ten.
func (g *generator) everydayNumber() int64 {
	if g.oneIn(10) {
		return g.boundaryNumber()
	}
	return g.Int64N(256) - 16
}

// operand returns a value that is no more than depth shapes deep.
func (g *generator) operand(depth int) value {
	switch {
	case len(g.values) > 0 && g.oneIn(4):
		return pick(g, g.values...)
	case depth > 0 && !g.oneIn(4):
		return g.operation(depth)
	case g.oneIn(6):
		return g.constant(g.number(g))
	case g.oneIn(12):
		return g.slot(g.number(g))
	}
	return g.remember(g.input(g.number(g)))
}

// rightOperand is often a constant, which is where patterns look for one.
func (g *generator) rightOperand(depth int) value {
	if g.oneIn(2) {
		return g.constant(g.number(g))
	}
	return g.operand(depth)
}

func (g *generator) remember(v value) value {
	g.values = append(g.values, v)
	return v
}

func (g *generator) operation(depth int) value {
	depth--
	if g.subtarget.HasStdExtZbb && g.oneIn(2) {
		return g.remember(g.bitOperation(depth))
	}
	var v value
	switch g.IntN(16) {
	case 0, 1, 2:
		v = g.maybeExtended(g.binary(pick(g, runtime.Add, runtime.Add, runtime.Sub, runtime.Mul), g.operand(depth), g.rightOperand(depth)))
	case 3, 4:
		v = g.binary(pick(g, runtime.And, runtime.And, runtime.Or, runtime.Xor), g.operand(depth), g.rightOperand(depth))
	case 5, 6, 7:
		v = g.maybeExtended(g.shift(depth))
	case 8:
		v = g.maybeExtended(g.division(depth))
	case 9:
		v = g.highProduct(depth)
	case 10:
		v = g.extend(g.operand(depth), pick(g, runtime.I1, g.narrowType(), g.narrowType()))
	case 11, 12:
		v = g.comparison(depth)
	case 13, 14:
		v = g.randomLoad()
	default:
		v = g.constant(g.number(g))
	}
	return g.remember(v)
}

func (g *generator) narrowType() runtime.MVT {
	if g.word == runtime.I64 && g.oneIn(3) {
		return runtime.I32
	}
	return pick(g, runtime.I8, runtime.I16)
}

func (g *generator) masked(x value, to runtime.MVT) value {
	return g.binary(runtime.And, x, g.constant(1<<to.Bits()-1))
}

// maybeExtended and maybeNarrowed make 32-bit arithmetic out of 64-bit.
func (g *generator) maybeExtended(x value) value {
	if g.word == runtime.I32 || g.oneIn(2) {
		return x
	}
	return g.extend(x, runtime.I32)
}

func (g *generator) maybeNarrowed(x value) value {
	switch {
	case g.word == runtime.I32 || g.oneIn(5):
		return x
	case g.oneIn(2):
		return g.extend(x, runtime.I32)
	}
	return g.masked(x, runtime.I32)
}

func (g *generator) shift(depth int) value {
	return g.binary(pick(g, runtime.Shl, runtime.Srl, runtime.Sra), g.maybeNarrowed(g.operand(depth)), g.count())
}

// count returns a value that is less than the width of a word.
func (g *generator) count() value {
	width := int64(g.word.Bits())
	count := pick(g, 0, 0, 1, 31, 32%width, width-1, g.Int64N(width), g.Int64N(width), g.Int64N(32))
	switch g.IntN(5) {
	case 0:
		return g.input(count)
	case 1, 2:
		return g.constant(count)
	}
	mask := pick[int64](g, 31, 31, 31, 63, 63, 15, 62, 0xff)
	return g.binary(runtime.And, g.input(count|g.Int64()&^mask), g.constant(mask))
}

// bitOperation returns a shape for Zba, Zbb, Zbs or Zicond.
func (g *generator) bitOperation(depth int) value {
	x := g.operand(depth)
	logic := pick(g, runtime.And, runtime.Or, runtime.Xor)
	switch g.IntN(12) {
	case 0, 1:
		index := g.maybeNarrowed(g.operand(depth))
		if !g.oneIn(5) {
			index = g.binary(runtime.Shl, index, g.constant(1+g.Int64N(4)))
		}
		return g.eitherWay(runtime.Add, index, x)
	case 2:
		return pick(g, g.binary(runtime.Mul, x, g.constant(3+g.Int64N(8))), g.masked(x, g.narrowType()))
	case 3:
		return g.maybeInverted(g.eitherWay(logic, x, g.maybeInverted(g.operand(depth))))
	case 4:
		return g.binary(pick(g, runtime.SMin, runtime.SMax, runtime.UMin, runtime.UMax), x, g.rightOperand(depth))
	case 5:
		return g.binary(pick(g, runtime.Rotl, runtime.Rotr), x, g.count())
	case 6:
		return g.unary(pick(g, runtime.Abs, runtime.BSwap, runtime.Ctlz, runtime.Cttz, runtime.Ctpop), x)
	case 7:
		return g.eitherWay(logic, x, g.maybeInverted(g.singleBit()))
	case 8:
		return g.compare(pick(g, runtime.SetEQ, runtime.SetNE), g.eitherWay(runtime.And, x, g.singleBit()), g.constant(0))
	case 9:
		return g.binary(runtime.And, g.binary(runtime.Srl, x, g.count()), g.constant(pick[int64](g, 1, 1, 1, 3)))
	}
	condition := pick(g, g.condition(), g.compare(pick(g, runtime.SetEQ, runtime.SetNE), g.input(2*g.Int64N(2)), g.constant(0)))
	return g.choose(condition, pick(g, x, x, g.constant(0)), pick(g, g.operand(0), g.constant(0)))
}

func (g *generator) singleBit() value {
	if g.oneIn(3) {
		return g.constant(1 << pick(g, 10, 11, 31, g.word.Bits()-1, g.IntN(g.word.Bits())))
	}
	return g.binary(runtime.Shl, g.constant(1), g.count())
}

func (g *generator) maybeInverted(x value) value {
	switch {
	case g.oneIn(2):
		return x
	case x.node.Node.Opcode == runtime.Constant:
		return g.constant(^x.is)
	}
	return g.binary(runtime.Xor, x, g.constant(-1))
}

func (g *generator) division(depth int) value {
	x, y := g.operand(depth), g.operand(depth)
	if g.oneIn(4) {
		x, y = g.input(pick[int64](g, -1<<31, -1<<31, -1<<63)), g.input(pick[int64](g, -1, -1, 1))
	}
	x, y = g.maybeNarrowed(x), g.maybeNarrowed(y)
	if y.is == 0 {
		y = g.input(7)
	}
	return g.binary(pick(g, runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem), x, y)
}

func (g *generator) highProduct(depth int) value {
	x, y := g.operand(depth), g.operand(depth)
	if g.oneIn(2) {
		return g.binary(pick(g, runtime.MulHS, runtime.MulHU), x, y)
	}
	// The signed-by-unsigned product, or something like it.
	product := g.eitherWay(runtime.MulHU, x, y)
	sign := g.binary(runtime.Sra, x, g.constant(int64(g.word.Bits()-pick(g, 1, 1, 1, 2))))
	return g.binary(runtime.Sub, product, g.eitherWay(runtime.And, sign, pick(g, y, y, y, x)))
}

func (g *generator) eitherWay(op runtime.Opcode, x, y value) value {
	if g.oneIn(2) {
		x, y = y, x
	}
	return g.binary(op, x, y)
}

func (g *generator) comparison(depth int) value {
	y := g.rightOperand(depth)
	if g.oneIn(8) {
		y = g.constant(0)
	}
	x := g.operand(depth)
	if g.oneIn(2) {
		x = g.input(y.is + g.Int64N(3) - 1)
	}
	return g.compare(runtime.SetEQ+runtime.CondCode(g.IntN(10)), x, y)
}

func (g *generator) condition() value {
	if g.oneIn(8) {
		return g.binary(runtime.And, g.operand(1), g.constant(1))
	}
	return g.comparison(1)
}

// address returns an aligned pointer into the scratch memory.
func (g *generator) address(t runtime.MVT) value {
	size := int64(t.Bits() / 8)
	at := g.record() + size*g.Int64N(scratchSize/size)
	base := pick(g, g.input, g.input, g.slot, g.constant)
	if g.oneIn(4) {
		return base(at)
	}
	offset := g.number(g)
	address := g.binary(runtime.Add, base(at-offset), pick(g, g.constant, g.constant, g.constant, g.input)(offset))
	if g.oneIn(4) {
		g.remember(address)
	}
	return address
}

func (g *generator) randomLoad() value {
	if g.oneIn(4) {
		return g.load(g.address(g.word), g.word, runtime.NoExt)
	}
	from, ext := g.narrowType(), pick(g, runtime.SignExt, runtime.ZeroExt, runtime.AnyExt)
	v := g.load(g.address(from), from, ext)
	if ext == runtime.AnyExt {
		return pick(g, g.masked, g.extend)(v, from)
	}
	return v
}

func (g *generator) randomStore() {
	to := pick(g, g.word, g.narrowType(), g.narrowType())
	g.store(g.operand(1), g.address(to), to)
}
