// Package kernels has ten ordinary loops, as a simple front end would build them:
// with variables, with an index for every access, and with the test at the top.
package kernels

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

const (
	i8  = runtime.I8
	i32 = runtime.I32
	i64 = runtime.I64
	f64 = runtime.F64
)

type value = codegen.Value

// All returns the kernels. Each takes three arrays and a count, and returns an i64.
func All() (functions []*codegen.Function, err error) {
	for _, source := range []struct {
		name string
		body func(*kernel) value
	}{
		{"sum", sum}, {"daxpy", daxpy}, {"matmul", matmul}, {"crc32", crc32}, {"sieve", sieve},
		{"sort", sort}, {"search", search}, {"histogram", histogram}, {"fnv1a", fnv1a}, {"collatz", collatz},
	} {
		b := codegen.NewBuilder(source.name, codegen.Signature{Params: []runtime.MVT{i64, i64, i64, i64}, Results: []runtime.MVT{i64}})
		b.Return(source.body(&kernel{b, b.Param(0), b.Param(1), b.Param(2), b.Param(3)}))
		f, err := b.Finish()
		if err != nil {
			return nil, err
		}
		functions = append(functions, f)
	}
	return functions, nil
}

// sum adds up the int32s of a.
func sum(k *kernel) value {
	total := k.variable(k.long(0))
	k.count(k.long(0), k.n, func(i value) {
		k.update(total, runtime.Add, k.ExtLoad(i64, k.at(k.a, i, i32), 0, i32, runtime.SignExt))
	})
	return k.Get(total)
}

// daxpy adds a multiple of a to b.
func daxpy(k *kernel) value {
	k.count(k.long(0), k.n, func(i value) {
		k.set(k.b, i, k.Binary(runtime.FAdd, k.Binary(runtime.FMul, k.ConstantFP(f64, 2.5), k.get(k.a, i, f64)), k.get(k.b, i, f64)))
	})
	return k.n
}

// matmul makes c the product of a and b, which are square matrices of int32s.
func matmul(k *kernel) value {
	cell := func(row, column value) value { return k.Binary(runtime.Add, k.Binary(runtime.Mul, row, k.n), column) }
	k.count(k.long(0), k.n, func(i value) {
		k.count(k.long(0), k.n, func(j value) {
			total := k.variable(k.Constant(i32, 0))
			k.count(k.long(0), k.n, func(l value) {
				k.update(total, runtime.Add, k.Binary(runtime.Mul, k.get(k.a, cell(i, l), i32), k.get(k.b, cell(l, j), i32)))
			})
			k.set(k.c, cell(i, j), k.Get(total))
		})
	})
	return k.n
}

// crc32 checksums the bytes of a, a bit at a time.
func crc32(k *kernel) value {
	crc := k.variable(k.Constant(i32, -1))
	k.count(k.long(0), k.n, func(i value) {
		k.update(crc, runtime.Xor, k.byteAt(k.a, i, i32))
		k.count(k.long(0), k.long(8), func(value) {
			mask := k.Binary(runtime.Sub, k.Constant(i32, 0), k.BinaryImm(runtime.And, k.Get(crc), 1))
			k.Set(crc, k.Binary(runtime.Xor, k.BinaryImm(runtime.Srl, k.Get(crc), 1), k.Binary(runtime.And, mask, k.ConstantBits(i32, 0xedb88320))))
		})
	})
	return k.Convert(runtime.ZeroExtend, i64, k.Get(crc))
}

// sieve counts the primes below n, and marks the other numbers in c.
func sieve(k *kernel) value {
	primes := k.variable(k.long(0))
	k.count(k.long(2), k.n, func(i value) {
		k.when(k.SetCC(runtime.SetEQ, k.byteAt(k.c, i, i32), k.Constant(i32, 0)), func() {
			k.update(primes, runtime.Add, k.long(1))
			j := k.variable(k.Binary(runtime.Add, i, i))
			k.while(func() value { return k.SetCC(runtime.SetLT, k.Get(j), k.n) }, func(codegen.Block) {
				k.set(k.c, k.Get(j), k.Constant(i8, 1))
				k.update(j, runtime.Add, i)
			})
		}, func() {})
	})
	return k.Get(primes)
}

// sort orders the int32s of a, by insertion.
func sort(k *kernel) value {
	k.count(k.long(1), k.n, func(i value) {
		key, j := k.get(k.a, i, i32), k.variable(i)
		k.while(func() value { return k.SetCC(runtime.SetGT, k.Get(j), k.long(0)) }, func(done codegen.Block) {
			previous := k.BinaryImm(runtime.Sub, k.Get(j), 1)
			other := k.get(k.a, previous, i32)
			k.leaveUnless(k.SetCC(runtime.SetGT, other, key), done)
			k.set(k.a, k.Get(j), other)
			k.Set(j, previous)
		})
		k.set(k.a, k.Get(j), key)
	})
	return k.n
}

// search adds up the places of b's int32s in the sorted a.
func search(k *kernel) value {
	total := k.variable(k.long(0))
	k.count(k.long(0), k.n, func(i value) {
		key, low, high := k.get(k.b, i, i32), k.variable(k.long(0)), k.variable(k.n)
		k.while(func() value { return k.SetCC(runtime.SetLT, k.Get(low), k.Get(high)) }, func(codegen.Block) {
			middle := k.BinaryImm(runtime.Srl, k.Binary(runtime.Add, k.Get(low), k.Get(high)), 1)
			k.when(k.SetCC(runtime.SetLT, k.get(k.a, middle, i32), key),
				func() { k.Set(low, k.BinaryImm(runtime.Add, middle, 1)) },
				func() { k.Set(high, middle) })
		})
		k.update(total, runtime.Add, k.Get(low))
	})
	return k.Get(total)
}

// histogram counts the bytes of a in the int32s of c.
func histogram(k *kernel) value {
	k.count(k.long(0), k.n, func(i value) {
		bin := k.byteAt(k.a, i, i64)
		k.set(k.c, bin, k.BinaryImm(runtime.Add, k.get(k.c, bin, i32), 1))
	})
	return k.n
}

// fnv1a hashes the bytes of a.
func fnv1a(k *kernel) value {
	hash := k.variable(k.ConstantBits(i64, 0xcbf29ce484222325))
	k.count(k.long(0), k.n, func(i value) {
		k.update(hash, runtime.Xor, k.byteAt(k.a, i, i64))
		k.update(hash, runtime.Mul, k.long(0x100000001b3))
	})
	return k.Get(hash)
}

// collatz counts the steps that take each number below n to 1.
func collatz(k *kernel) value {
	steps := k.variable(k.long(0))
	k.count(k.long(1), k.n, func(i value) {
		x := k.variable(i)
		k.while(func() value { return k.SetCC(runtime.SetNE, k.Get(x), k.long(1)) }, func(codegen.Block) {
			k.when(k.SetCC(runtime.SetEQ, k.BinaryImm(runtime.And, k.Get(x), 1), k.long(0)),
				func() { k.update(x, runtime.Srl, k.long(1)) },
				func() { k.Set(x, k.BinaryImm(runtime.Add, k.BinaryImm(runtime.Mul, k.Get(x), 3), 1)) })
			k.update(steps, runtime.Add, k.long(1))
		})
	})
	return k.Get(steps)
}
