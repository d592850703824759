package encoding

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
)

// Seeds returns some inputs for Try.
func Seeds() [][]byte {
	random := rand.NewChaCha8([32]byte{})
	seeds := make([][]byte, 4)
	for i := range seeds {
		seeds[i] = make([]byte, 64)
		_, _ = random.Read(seeds[i]) // It never fails.
	}
	return seeds
}

// An input is the bytes that are left of a fuzzer's. Past their end it gives zeros.
type input []byte

func (in *input) take(size int) uint64 {
	var padded [8]byte
	*in = (*in)[copy(padded[:size], *in):]
	return binary.LittleEndian.Uint64(padded[:])
}

func pick[T any](in *input, from []T) T { return from[in.take(2)%uint64(len(from))] }

// Try makes features and an instruction of a fuzzer's bytes, and returns the
// faults that it finds among that and the instructions like it.
func (o *Oracle) Try(data []byte) []string {
	in := input(data)
	var features []impl.Feature
	for first := 0; first < len(o.Catalog.Implies); first += 8 {
		off := in.take(1)
		for f := first; f < min(first+8, len(o.Catalog.Implies)); f++ {
			if off>>(f-first)&1 == 0 {
				features = append(features, impl.Feature(f))
			}
		}
	}
	s := o.subtarget(features)
	if len(s.available) == 0 {
		return nil
	}
	if a, ok := s.draw(&in, pick(&in, s.available)); ok {
		s.newPool().surround(a, &in)
	}
	return o.takeFaults()
}

func (s *subtarget) draw(in *input, f *form) (sample, bool) {
	a := sample{f, make([]value, len(f.Params))}
	for i := range a.values {
		d := s.domain(f, i)
		if len(d.known) == 0 {
			return a, false
		}
		a.values[i] = pick(in, d.known)
		if d.Class == runtime.NoClass {
			width := in.take(1) % 65
			if v := value(in.take(8)) << (64 - width) >> (64 - width) << d.ZeroBits; width > 0 && s.holdsValue(d, v) {
				a.values[i] = v
			}
		}
	}
	return a.tied(), true
}

// surround adds a, what differs from it in one register, one bit or the order
// of two operands, and other instructions with the like operands.
func (p *pool) surround(a sample, in *input) {
	const others = 32
	code := p.add(a)
	for _, b := range p.disguises(a, code) {
		p.add(b)
	}
	for i, v := range a.values {
		if a.owner(i) != i {
			continue
		}
		d := p.domain(a.form, i)
		near := d.known
		if d.Class == runtime.NoClass {
			near = []value{-v, v + 1<<d.ZeroBits, v - 1<<d.ZeroBits}
			for shift := range 64 {
				near = append(near, v^1<<shift, v^-1<<shift)
			}
		}
		for _, other := range near {
			if p.holdsValue(d, other) {
				p.add(a.with(i, other))
			}
		}
		for j := range i {
			if a.owner(j) == j && p.domain(a.form, j) == d {
				p.add(a.swapped(i, j))
			}
		}
	}
	first := int(in.take(2))
	for n := range min(others, len(p.available)) {
		if b, ok := p.imitate(a, p.available[(first+n)%len(p.available)]); ok {
			p.add(b)
		}
	}
	p.checkPrefixes()
}

// imitate gives f the operands of a in order, as far as they fit.
func (s *subtarget) imitate(a sample, f *form) (sample, bool) {
	b, next := sample{f, make([]value, len(f.Params))}, 0
	for i := range b.values {
		d := s.domain(f, i)
		if len(d.known) == 0 {
			return b, false
		}
		b.values[i] = d.known[0]
		for j := next; j < len(a.values) && f.owner(i) == i; j++ {
			if v, ok := s.convert(a, j, d); ok {
				b.values[i], next = v, j+1
				break
			}
		}
	}
	return b.tied(), true
}

// convert returns the value of d that is an operand of a, or overlaps it.
func (s *subtarget) convert(a sample, operand int, d *domain) (value, bool) {
	v := a.values[operand]
	switch {
	case a.owner(operand) != operand || s.isRegister(a.form, operand) != (d.Class != runtime.NoClass):
		return 0, false
	case d.Class == runtime.NoClass:
		return v, s.holdsValue(d, v)
	}
	i := slices.IndexFunc(d.known, func(r value) bool { return r == v || s.desc.Overlaps(runtime.Reg(r), runtime.Reg(v)) })
	return d.known[max(i, 0)], i >= 0
}
