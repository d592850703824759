// Package invent makes well-typed DAGs from a target's patterns: hits, near misses and free mixes.
//
// The tests use these kinds:
//
//   - A hit is a form of a pattern, under the fewest features that allow it: with plain inputs,
//     and then with shared values, constants and operands of which some bits are known.
//   - A sweep tries the ends of an immediate's range, found by asking its predicate about some
//     2,000 likely values and halving the gaps. A range of up to 260 such values is tried in
//     full, once for each set of transforms. A condition gets every value, and a ComplexPattern
//     300 sums, shifts, slots and symbols.
//   - A near miss is a hit with one thing wrong: an immediate one past its range, a second use,
//     a store between a load and its user, another type, access, condition or opcode, swapped
//     operands, or a feature off.
//   - A contest fits two patterns, so that their order matters.
//   - A SelectHook is offered 300 nodes of its kind, from the patterns and promises that have one.
//   - Each promised operation is legalized with the most features and with the fewest.
//   - A mix has up to 12 of those, with shared values, chains, calls and glue, under random features.
//     The fuzzer's bytes for one are a header of 12 and then 40 for each piece, so a changed
//     byte changes one piece.
package invent

import (
	"encoding/binary"
	"slices"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// An Inventor makes the samples of one target.
type Inventor struct {
	// Refusal is what the DAG had against a piece of the last sample, or nil.
	Refusal error

	backend    *backend.Backend
	scratch    *runtime.DAG
	candidates map[int][]int64 // by width
	domains    map[domainKey]*Domain
	byType     map[runtime.MVT][]*plain.Pattern
	byRoot     map[runtime.Opcode][]*plain.Pattern
	rivals     map[*plain.Pattern][]*plain.Pattern
	counts     map[runtime.MVT]runtime.MVT
}

// New returns an Inventor.
func New(b *backend.Backend) *Inventor {
	v := &Inventor{
		backend: b, scratch: runtime.NewDAG(b.Desc),
		candidates: map[int][]int64{}, domains: map[domainKey]*Domain{}, byType: map[runtime.MVT][]*plain.Pattern{},
		byRoot: map[runtime.Opcode][]*plain.Pattern{}, rivals: map[*plain.Pattern][]*plain.Pattern{}, counts: map[runtime.MVT]runtime.MVT{},
	}
	for _, p := range b.Table.Patterns {
		v.byRoot[p.Source.Op.Number] = append(v.byRoot[p.Source.Op.Number], p)
		if types := p.Source.Types; len(types) > 0 {
			v.byType[types[0].Number] = append(v.byType[types[0].Number], p)
		}
	}
	return v
}

// FromBytes returns the mix that a fuzzer's bytes stand for, or nil if they stand for no node.
func (v *Inventor) FromBytes(data []byte) *sample.Sample {
	if len(data) <= HeaderSize {
		return nil
	}
	b := v.start(v.features(data))
	b.Legalizes, b.Seed = data[1]%2 == 1, uint64(binary.LittleEndian.Uint16(data[2:]))
	count := min((len(data)-HeaderSize+GeneSize-1)/GeneSize, maxGenes)
	for i := range count {
		b.gene, b.mayEnd = geneAt(data, i), i == count-1
		b.try(b.piece)
	}
	return b.finish()
}

// features reads the header: any set at all, or one that suits the first gene's pattern.
func (v *Inventor) features(data []byte) backend.Features {
	b, bits := v.backend, data[4:HeaderSize]
	var needed backend.Features
	if g := geneAt(data, 0); len(b.Table.Patterns) > 0 && data[0]%4 != 3 {
		g.byte()
		needed, _ = b.Witness(pick(g, b.Table.Patterns...).Needs)
	}
	if data[0]%4 == 0 && needed != "" {
		return needed
	}
	return b.Choose(func(i int) bool {
		isSet := func(bit int) bool { return bits[bit/8%len(bits)]>>(bit%8)&1 != 0 }
		return needed != "" && needed[i] != 0 || isSet(i) || data[0]%4 == 2 && isSet(i+len(b.Fields))
	})
}

// piece adds what one gene stands for.
func (b *builder) piece() {
	kind := b.below(16)
	p := b.enabled(b.sub.Table.Patterns)
	switch forms := b.sub.Promised(); {
	case kind >= 14:
		b.interlude()
	case kind >= 8 && b.Legalizes && len(forms) > 0:
		b.form(pick(b.gene, forms...))
	case p != nil && kind%6 == 4:
		b.pattern(p, b.enabled(b.Rivals(p)), false)
	case p != nil:
		b.pattern(p, nil, kind%3 == 2)
	}
}

// enabled picks one of patterns, or the next that the subtarget has.
func (b *builder) enabled(patterns []*plain.Pattern) *plain.Pattern {
	const reach = 256
	if len(patterns) == 0 {
		return nil
	}
	first := b.below(len(patterns))
	for i := range min(reach, len(patterns)) {
		if p := patterns[(first+i)%len(patterns)]; b.sub.Holds(p.Needs) {
			return p
		}
	}
	return nil
}

// An Aim describes a sample of one piece.
type Aim struct {
	Features backend.Features
	Seed     uint64 // of its choices; with 0 each is the simplest

	// The piece is Pattern, or a near miss of it, or one that also fits Rival; or else Form.
	Pattern *plain.Pattern
	Rival   *plain.Pattern
	Misses  bool
	Form    isel.Form

	// If Pin is set, that constant or condition of Pattern has the value Pinned. So does the last operand of a Form.
	Pin    *plain.Node
	Pinned int64
}

// Aimed returns a sample, or nil if it would be ill-typed.
func (v *Inventor) Aimed(aim Aim) *sample.Sample {
	b := v.start(aim.Features)
	b.gene, b.mayEnd, b.pin, b.pinned = &gene{seed: aim.Seed << 16}, true, aim.Pin, aim.Pinned
	b.Seed, b.Legalizes = aim.Seed, aim.Pattern == nil
	b.try(func() {
		if aim.Pattern == nil {
			b.form(aim.Form)
		} else {
			b.pattern(aim.Pattern, aim.Rival, aim.Misses)
		}
	})
	return b.finish()
}

// A builder adds pieces to a sample.
type builder struct {
	*Inventor
	*sample.Sample
	*gene
	sub *backend.Subtarget
	flow

	mayEnd bool // this piece may leave the block
	pin    *plain.Node
	pinned int64
}

// A flow is the state that pieces pass on.
type flow struct {
	chain     sample.Ref
	reads     []sample.Ref // chains of accesses after chain, which the next effect must follow
	values    []sample.Ref // that later pieces may share
	outputs   []sample.Ref // yet to be copied to registers
	registers uint32
	hasEnded  bool
	isBroken  bool
}

func (v *Inventor) start(features backend.Features) *builder {
	v.Refusal = nil
	return &builder{Inventor: v, Sample: sample.New(features), sub: v.backend.Subtarget(features)}
}

// try takes a piece back if the DAG's own checks refuse it.
func (b *builder) try(piece func()) {
	before, count := b.flow, len(b.Nodes)
	before.reads, before.outputs = slices.Clone(b.reads), slices.Clone(b.outputs)
	if piece(); !b.isBroken {
		b.Refusal = b.Build(b.scratch)
	}
	if b.isBroken || b.Refusal != nil {
		b.flow, b.Nodes = before, b.Nodes[:count]
	}
}

func (b *builder) finish() *sample.Sample {
	if !b.hasEnded {
		b.flush()
		b.Nodes = b.Nodes[:b.join().Node+1]
	}
	if len(b.Nodes) == 1 {
		return nil
	}
	return b.Compact()
}
