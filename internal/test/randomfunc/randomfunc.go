// Package randomfunc makes random programs of whole functions, to compare
// compiled code with the interpreter. A program always ends, and nothing that can
// be seen of a run depends on an address or on an undefined bit.
package randomfunc

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/interp"
)

const (
	// Main is the name of the function that a run starts in.
	Main = "f0"

	// MemorySymbol names MemorySize bytes, aligned to 8, that a program reads and writes.
	MemorySymbol = "memory"
	// MemorySize is large enough for offsets that no RISC-V instruction holds.
	MemorySize = 8 << 10
)

// A Program is functions, and the inputs to run them on.
type Program struct {
	Functions []*codegen.Function
	Hosts     map[string]codegen.Signature
	Inputs    [][]uint64 // each the arguments of Main
	Memory    []byte
}

// Options say what programs may use.
type Options struct {
	Pinned int  // how many pinned registers there are
	FMA    bool // whether the target has a fused multiply-add
}

// A routine is something to call.
type routine struct {
	name      string
	signature codegen.Signature
}

// A generator holds what all the functions of a program share.
type generator struct {
	*rand.Rand
	Options
	*codegen.Builder

	size       int
	types      []runtime.MVT // with repeats, as weights
	boundaries [runtime.FirstTargetType][]interp.Value
	tag        runtime.Tag
}

// New returns the program of a seed. Most are small, and some are large.
func New(seed uint64, options Options) (*Program, error) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), Options: options, Builder: new(codegen.Builder)}
	g.size = pick(g, 2, 4, 8, 8, 16, 16, 32, 64)
	if g.oneIn(64) { // Past the sizes at which passes change their ways.
		g.size = 200
	}
	for t := runtime.I1; t <= runtime.F64; t++ {
		g.boundaries[t] = boundary.Values(t)
		for range pick(g, 0, 1, 1, 4) {
			g.types = append(g.types, t)
		}
	}
	g.types = append(g.types, runtime.I32, runtime.I64)

	p := &Program{Hosts: map[string]codegen.Signature{}, Memory: make([]byte, MemorySize)}
	var routines []routine
	functions := 1 + g.IntN(min(g.size/2, 4))
	for i := range functions {
		routines = append(routines, routine{fmt.Sprint("f", i), g.newSignature()})
	}
	for i := range g.IntN(3) {
		host := routine{fmt.Sprint("host", i), g.newSignature()}
		routines, p.Hosts[host.name] = append(routines, host), host.signature
	}
	for i, r := range routines[:functions] {
		f, err := g.function(r, routines[i+1:])
		if err != nil {
			return nil, err
		}
		p.Functions = append(p.Functions, f)
	}
	for range 3 {
		var args []uint64
		for _, t := range routines[0].signature.Params {
			args = append(args, g.bits(t))
		}
		p.Inputs = append(p.Inputs, args)
	}
	for i := range p.Memory {
		p.Memory[i] = byte(g.Uint32())
	}
	return p, nil
}

// String returns the text of the functions.
func (p *Program) String() string {
	var text strings.Builder
	for _, f := range p.Functions {
		text.WriteString(f.String())
	}
	return text.String()
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) anyType() runtime.MVT { return pick(g, g.types...) }

func (g *generator) integerType() runtime.MVT {
	for {
		if t := g.anyType(); !isFloat(t) {
			return t
		}
	}
}

func (g *generator) floatType() runtime.MVT { return pick(g, runtime.F32, runtime.F64) }

func isFloat(t runtime.MVT) bool { return t >= runtime.F32 }

func (g *generator) typeList(most int) []runtime.MVT {
	types := make([]runtime.MVT, g.IntN(most+1))
	for i := range types {
		types[i] = g.anyType()
	}
	return types
}

func (g *generator) newSignature() codegen.Signature {
	return codegen.Signature{Params: g.typeList(pick(g, 3, 6, g.size/2+6)), Results: g.typeList(pick(g, 1, 2, 2, g.size/4+3))}
}

// bits returns a value of type t, often one at which operations change their ways.
func (g *generator) bits(t runtime.MVT) uint64 {
	switch g.IntN(4) {
	case 0:
		return pick(g, g.boundaries[t]...).Bits
	case 1:
		return interp.Bits(t, g.Uint64()).Bits
	}
	if isFloat(t) {
		return interp.Float(t, float64(g.IntN(2001)-1000)/pick(g, 1.0, 4, 7)).Bits
	}
	return interp.Int(t, g.Int64()>>g.IntN(64)*pick[int64](g, 1, 1, -1)>>pick(g, 0, 0, 8, 24)).Bits
}
