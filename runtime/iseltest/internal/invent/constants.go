package invent

import (
	"slices"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
)

// wrap sign-extends the low bits of value.
func wrap(value int64, bits int) int64 {
	spare := max(64-bits, 0)
	return value << spare >> spare
}

// Candidates returns, in order, the integers of a width that predicates tend to be about:
// small ones, those near a power of two, runs of ones, small multiples and repeated bytes.
func (v *Inventor) Candidates(bits int) []int64 {
	if known := v.candidates[bits]; known != nil {
		return known
	}
	var list []int64
	add := func(x int64) { list = append(list, wrap(x, bits), wrap(-x, bits), wrap(^x, bits)) }
	for x := range int64(130) {
		add(x)
	}
	for shift := range min(bits, 64) {
		for _, near := range []int64{-2, -1, 0, 1, 2, 0x12345} {
			add(1<<shift + near)
		}
		for _, factor := range []int64{3, 5, 9, 0xff, 0x7ff, 0xffff, 0x87654321, 0xffffffff} {
			add(factor << shift)
		}
	}
	for _, b := range []int64{0x01, 0x0f, 0x33, 0x55, 0x7f} {
		add(b * 0x0101010101010101)
	}
	add(0x0123456789abcdef)
	add(0x1234567812345678)
	slices.Sort(list)
	v.candidates[bits] = slices.Compact(list)
	return v.candidates[bits]
}

// integer returns any constant of type t.
func (b *builder) integer(t runtime.MVT) int64 {
	bits := b.info(t).Bits
	switch choice := b.below(8); {
	case choice < 2:
		return wrap(int64(int8(b.byte()+1)), bits)
	case choice < 4:
		return wrap(pick(b.gene, int64(1), -1)<<b.below(min(bits, 64))+int64(b.below(5)-2), bits)
	case choice < 7:
		return pick(b.gene, b.Candidates(bits)...)
	}
	var x int64
	for range 1 + b.below(8) {
		x = x<<8 | int64(b.byte())
	}
	return wrap(x, bits)
}

func (b *builder) floatBits(t runtime.MVT) int64 {
	if !isFloat(t) {
		return 0
	}
	if !b.oneIn(2) {
		return int64(interp.Float(t, pick(b.gene, 0, 1, -1, 2, 0.5)).Bits)
	}
	return int64(pick(b.gene, boundary.Values(t)...).Bits)
}

// A Domain is what the predicates of a constant make of the candidates.
type Domain struct {
	Accepted []int64
	Edges    []int64 // accepted, and next to one that is not
	Beyond   []int64 // not accepted, and next to one that is
}

type domainKey struct {
	features backend.Features
	first    *plain.Check
	last     *plain.Check
	t        runtime.MVT
}

// maxDomains bounds the memory of a long run.
const maxDomains = 4096

// Domain returns the values for the integer constant at n, a node of a pattern. It finds
// the exact end of each range by halving the gap between two candidates.
func (v *Inventor) Domain(sub *backend.Subtarget, n *plain.Node, t runtime.MVT) *Domain {
	key := domainKey{t: t}
	if len(n.Checks) > 0 {
		key = domainKey{sub.Features, n.Checks[0], n.Checks[len(n.Checks)-1], t}
	}
	if known := v.domains[key]; known != nil {
		return known
	}
	if len(v.domains) == maxDomains {
		clear(v.domains)
	}
	dag := runtime.NewDAG(sub.Desc)
	sub.Selector.Reset(dag)
	accepts := func(x int64) bool {
		dag.Reset()
		dag.SetRoot(dag.Constant(t, x))
		return !slices.ContainsFunc(n.Checks, func(c *plain.Check) bool {
			return c.Code != nil && len(c.Operands) == 0 && !sub.Accepts(c.Code, dag.Root().Node)
		})
	}
	d, candidates, wasAccepted := new(Domain), v.Candidates(sub.Desc.Type(t).Bits), false
	for i, x := range candidates {
		isAccepted := accepts(x)
		if i > 0 && isAccepted != wasAccepted {
			in, out := x, candidates[i-1]
			if wasAccepted {
				in, out = out, in
			}
			for middle := in + (out-in)/2; middle != in; middle = in + (out-in)/2 {
				if accepts(middle) {
					in = middle
				} else {
					out = middle
				}
			}
			d.Accepted, d.Edges, d.Beyond = append(d.Accepted, in), append(d.Edges, in), append(d.Beyond, out)
		}
		if wasAccepted = isAccepted; isAccepted {
			d.Accepted = append(d.Accepted, x)
			if i == 0 || i == len(candidates)-1 {
				d.Edges = append(d.Edges, x)
			}
		}
	}
	d.Accepted, d.Edges = slices.Compact(d.Accepted), slices.Compact(d.Edges)
	v.domains[key] = d
	return d
}

// immediate returns a value for the constant at n, which its predicates accept unless it is to miss.
func (b *builder) immediate(n *plain.Node, t runtime.MVT, misses bool) int64 {
	if n == b.pin {
		return wrap(b.pinned, b.info(t).Bits)
	}
	if len(n.Checks) == 0 {
		return b.integer(t)
	}
	switch d := b.Domain(b.sub, n, t); {
	case len(d.Accepted) == 0:
		return b.integer(t)
	case misses && len(d.Beyond) > 0:
		return pick(b.gene, d.Beyond...)
	case b.oneIn(2):
		return pick(b.gene, d.Edges...)
	default:
		// The simplest choice is the least above 1, where fewer operations are trivial.
		least, _ := slices.BinarySearch(d.Accepted, 2)
		return d.Accepted[(least+b.below(len(d.Accepted)))%len(d.Accepted)]
	}
}
