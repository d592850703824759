package encoding

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
)

// A domain holds values that a kind of operand takes on a subtarget.
type domain struct {
	*impl.Kind
	known   []value // the least in magnitude first: all, unless there are very many
	swept   []value // those that are each tried
	corners []value // those that are tried in combination

	byBits map[uint64]map[uint64][]value // of known, by a mask and the bits under it
}

func (s *subtarget) domain(f *form, operand int) *domain { return s.domainOf(f.Params[operand].Kind) }

func (s *subtarget) domainOf(kind uint32) *domain {
	domains := s.domains
	if k := &s.rules.Kinds[kind]; k.Leaf == 0 && k.Value == 0 {
		domains = s.common
	}
	d := domains[kind]
	if d != nil {
		return d
	}
	d = &domain{Kind: &s.rules.Kinds[kind], byBits: map[uint64]map[uint64][]value{}}
	domains[kind] = d
	if class := s.desc.Class(d.Class); class != nil {
		s.fillRegisters(d, class)
	} else {
		s.fillImmediates(d)
	}
	return d
}

func (s *subtarget) fillRegisters(d *domain, class *runtime.RegClassInfo) {
	for _, r := range class.Registers {
		d.known = append(d.known, value(r))
	}
	slices.SortStableFunc(d.known, func(a, b value) int { return cmp.Compare(s.bits(d, a), s.bits(d, b)) })
	if n := len(d.known); n > 0 {
		d.corners = slices.Compact([]value{d.known[0], d.known[min(1, n-1)], d.known[n/2], d.known[n-1]})
	}
	if d.Optional {
		d.known, d.corners = append(d.known, value(runtime.NoReg)), append(d.corners, value(runtime.NoReg))
	}
	d.swept = d.known
}

func (s *subtarget) fillImmediates(d *domain) {
	const searched, sweptWhole = 1 << 11, 256
	edges := []value{value(d.Min), value(d.Max) &^ (1<<d.ZeroBits - 1)}
	for shift := range 64 {
		// One bit and all but one bit show a bit that is lost. The rest are where forms change.
		for _, v := range [...]value{1 << shift, 1<<shift - 1<<d.ZeroBits, -1 << shift} {
			edges = append(edges, v, ^v&^(1<<d.ZeroBits-1))
		}
	}
	near := slices.Clone(edges)
	for v := value(-searched); v <= searched; v++ {
		near = append(near, v<<d.ZeroBits)
	}
	for shift := range 64 {
		for v := value(-32); v <= 32; v++ {
			near = append(near, 1<<shift+v<<d.ZeroBits, -1<<shift+v<<d.ZeroBits)
		}
	}
	if d.known = s.accepted(d, near); len(d.known) == 0 {
		return
	}
	least, greatest := slices.Min(d.known), slices.Max(d.known)
	d.corners = s.accepted(d, []value{d.known[0], d.known[min(2, len(d.known)-1)], -1 << d.ZeroBits, 1 << d.ZeroBits, least, greatest})
	if d.swept = d.known; len(d.known) > sweptWhole {
		d.swept = s.accepted(d, slices.Concat(edges, d.corners))
	}
}

// accepted returns one of each of the immediates that d holds, the least in magnitude first.
func (s *subtarget) accepted(d *domain, values []value) []value {
	values = slices.DeleteFunc(values, func(v value) bool { return !s.holdsValue(d, v) })
	slices.SortFunc(values, func(a, b value) int { return cmp.Or(cmp.Compare(a^a>>63, b^b>>63), cmp.Compare(b, a)) })
	return slices.Compact(values)
}

func (s *subtarget) holdsValue(d *domain, v value) bool {
	if d.Class != runtime.NoClass {
		return slices.Contains(d.known, v)
	}
	if int64(v) < d.Min || int64(v) > d.Max || v&(1<<d.ZeroBits-1) != 0 || d.Names != nil && d.Names[v] == "?" {
		return false
	}
	for _, hook := range [...]impl.Hook{d.Leaf, d.Value} {
		if hook == 0 {
			continue
		}
		if _, ok := s.hooks.Value(hook, int64(v)); !ok {
			return false
		}
	}
	return true
}

// bits returns what stands for v in Inst.
func (s *subtarget) bits(d *domain, v value) uint64 {
	switch {
	case d.Class != runtime.NoClass && runtime.Reg(v) != runtime.NoReg:
		return s.desc.Register(runtime.Reg(v)).Encoding
	case d.Value != 0:
		bits, _ := s.hooks.Value(d.Value, int64(v))
		return bits
	}
	return uint64(v)
}
