package exectest

import "github.com/tdgo/tdgo/runtime"

// mix adds an operation whose types need not be the same, or that Random does not make.
func (g *tangler) mix() {
	t, other := g.integerType(g.Pointer), g.integerType(g.Pointer)
	operand := choose(g.generator, g.value, g.value, g.loaded)
	x := operand(t)
	narrower := runtime.I1 + runtime.MVT(g.IntN(int(t-runtime.I1)))
	switch g.IntN(9) {
	case 0:
		count := choose(g.generator, g.condition(), g.BinaryImm(runtime.And, operand(other), int64(t.Bits()-1)))
		g.push(g.Binary(choose(g.generator, runtime.Shl, runtime.Srl, runtime.Sra), choose(g.generator, x, g.operand(t)), count))
	case 1:
		g.push(g.Binary(choose(g.generator, runtime.Rotl, runtime.Rotr), x, choose(g.generator, g.condition(), g.operand(other))))
	case 2:
		g.push(g.Node(choose(g.generator, runtime.Ctlz, runtime.Cttz, runtime.Ctpop), other, x))
	case 3:
		g.push(g.SignExtendInReg(x, narrower))
	case 4:
		g.push(g.Unary(choose(g.generator, runtime.BSwap, runtime.BitReverse), x))
	case 5:
		wide := g.Node(runtime.AnyExtend, t, g.value(narrower))
		g.push(g.BinaryImm(runtime.And, g.Binary(choose(g.generator, runtime.Add, runtime.Mul, runtime.Xor), wide, x), 1<<narrower.Bits()-1))
	case 6:
		divisor := g.Constant(t, choose[int64](g.generator, 2, 3, 7, 8, 10, 127, -2, -7, -128))
		v := g.Binary(choose(g.generator, runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem), x, divisor)
		g.use(g.SetCC(g.truthType(), v, g.Constant(t, 0), choose(g.generator, runtime.SetEQ, runtime.SetNE)))
	default:
		g.mixFloats(t, choose(g.generator, t, narrower))
	}
}

// mixFloats is mix for floats, if there are any. An integer that it makes has type t, and is within limits.
func (g *tangler) mixFloats(t, limits runtime.MVT) {
	f, other := g.anyType(), g.anyType()
	if !isFloat(f) {
		f, other = other, f
	}
	if !isFloat(f) {
		return
	}
	switch bits := runtime.I32 + (f - runtime.F32); {
	case isFloat(other) && g.IntN(2) == 0:
		g.push(g.Binary(runtime.FCopySign, g.value(f), g.exact(other)))
	case isFloat(other) && other < f:
		address := g.place(other)
		g.storeTo(g.exact(f), runtime.MemOperand{Type: other}, address)
		g.push(g.loadFrom(f, runtime.MemOperand{Type: other, Ext: runtime.AnyExt}, address))
	case bits <= g.Pointer && g.IntN(2) == 0:
		g.push(choose(g.generator, g.Node(runtime.Bitcast, bits, g.exact(f)), g.Node(runtime.Bitcast, f, g.loaded(bits))))
	default:
		g.push(g.Node(choose(g.generator, runtime.FPToSIntSat, runtime.FPToUIntSat), t, g.value(f), g.ValueType(limits)))
	}
}
