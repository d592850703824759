package jit

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit/internal/guest"
)

// Go passes values as an array of words, and code by the calling convention.
// Adapters between the two are ordinary functions, so the convention is written once.

const wordSize = 8

func twoAddresses() codegen.Signature {
	return codegen.Signature{Params: []runtime.MVT{runtime.I64, runtime.I64}}
}

// entryAdapter returns adapter(callee, words), which calls a function with a
// signature, and puts its results in the place of its arguments.
func entryAdapter(name string, signature codegen.Signature) (*codegen.Function, error) {
	b := codegen.NewBuilder(name, twoAddresses())
	results := b.CallIndirect(b.Param(0), signature, loadWords(b, b.Param(1), signature.Params)...)
	storeWords(b, b.Param(1), results)
	b.Return()
	return b.Finish()
}

// hostAdapter returns a function with a signature that has Go run the host function with an index.
func hostAdapter(name string, signature codegen.Signature, index int) (*codegen.Function, error) {
	b := codegen.NewBuilder(name, signature)
	words := b.FrameIndex(b.NewSlot(wordSize*max(wordsFor(signature), 1), wordSize))
	args := make([]codegen.Value, len(signature.Params))
	for i := range args {
		args[i] = b.Param(i)
	}
	storeWords(b, words, args)
	b.CallIndirect(b.ConstantBits(runtime.I64, uint64(guest.HostEntry())), twoAddresses(), b.Constant(runtime.I64, int64(index)), words)
	b.Return(loadWords(b, words, signature.Results)...)
	return b.Finish()
}

func wordsFor(signature codegen.Signature) int {
	return max(len(signature.Params), len(signature.Results))
}

func loadWords(b *codegen.Builder, address codegen.Value, types []runtime.MVT) []codegen.Value {
	values := make([]codegen.Value, len(types))
	for i, t := range types {
		if t == runtime.I1 {
			values[i] = b.Convert(runtime.Truncate, t, b.Load(runtime.I64, address, int64(wordSize*i)))
		} else {
			values[i] = b.Load(t, address, int64(wordSize*i))
		}
	}
	return values
}

// storeWords extends each value with zeros.
func storeWords(b *codegen.Builder, address codegen.Value, values []codegen.Value) {
	for i, v := range values {
		if b.Type(v) == runtime.F32 {
			v = b.Convert(runtime.Bitcast, runtime.I32, v)
		}
		if b.Type(v) < runtime.I64 {
			v = b.Convert(runtime.ZeroExtend, runtime.I64, v)
		}
		b.Store(v, address, int64(wordSize*i))
	}
}
