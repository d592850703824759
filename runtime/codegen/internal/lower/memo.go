package lower

import (
	"math/bits"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A memo keeps the instructions of outlines, by their steps. It lowers an outline with
// placeholders for its names, and then puts the names in. So the instructions cannot depend
// on them, and are the same whether or not it has seen the steps before.
type memo struct {
	builder      *builder
	placeholders names
	scratch      mir.Function

	entries []entry // a hash table, of a power of two
	count   int
	keys    []packedStep // of the entries, and then of the outline being looked for
	templates
}

type entry struct {
	hash uint32
	key  mir.Span // empty if the entry is
	template
}

// A packedStep is a step of an outline that has no more than maxMemoized.
type packedStep struct{ shape, imm uint64 }

const (
	maxMemoized = 64      // steps or blocks of an outline; a larger one seldom comes again
	maxKept     = 1 << 17 // steps of all entries; the memo then starts afresh
	maxProbes   = 8       // entries that are tried, of which the last then gives way

	placeholderSymbol = "\x00" // No function can name it.
)

func newMemo(target isel.Target, b *builder) *memo {
	m := &memo{builder: b, entries: make([]entry, 1<<10), keys: make([]packedStep, 0, maxKept+maxMemoized)}
	m.templates = newTemplates(target, maxKept)
	p := &m.placeholders
	for i := range uint32(maxMemoized) {
		p.tags, p.regs, p.targets = append(p.tags, runtime.Tag(i)), append(p.regs, runtime.Virtual(i)), append(p.targets, runtime.Block(i))
	}
	p.symbols = []string{placeholderSymbol}
	return m
}

// lower adds the instructions for an outline to out, or reports that it has not.
func (m *memo) lower(o *outline, block runtime.Block, out *mir.Function) bool {
	if len(o.steps) > maxMemoized || len(o.targets) > maxMemoized || len(o.symbols) > 1 || o.isUnusual {
		return false
	}
	if len(m.keys) > maxKept {
		clear(m.entries)
		m.keys, m.count = m.keys[:0], 0
		m.dropTemplates()
	}
	start := len(m.keys)
	keys, hash := pack(m.keys, o.steps[1:])
	e := m.find(hash)
	if !slices.Equal(keys[e.key.Start:e.key.End], keys[start:]) {
		made, ok := m.learn(o, block, out)
		if !ok {
			return false
		}
		if m.count++; 2*m.count > len(m.entries) {
			m.grow()
			e = m.find(hash)
		}
		m.keys, *e = keys, entry{hash, mir.Span{Start: int32(start), End: int32(len(keys))}, made}
	}
	m.fillIn(&e.template, &o.names, out)
	return true
}

// find returns the entry with a hash, or else the place for it.
func (m *memo) find(hash uint32) *entry {
	for i := uint32(0); ; i++ {
		if e := &m.entries[(hash+i)&uint32(len(m.entries)-1)]; e.hash == hash || e.key.End == 0 || i == maxProbes-1 {
			return e
		}
	}
}

func (m *memo) grow() {
	old := m.entries
	m.entries = make([]entry, 2*len(old))
	for _, e := range old {
		if e.key.End != 0 {
			*m.find(e.hash) = e
		}
	}
}

// pack appends steps to keys, and returns their hash too.
func pack(keys []packedStep, steps []step) ([]packedStep, uint32) {
	var hash uint64
	const golden, silver = 0x9e3779b97f4a7c15, 0x6a09e667f3bcc909
	for i := range steps {
		s := &steps[i]
		shape := uint64(s.Op) | uint64(s.Type)<<32 | uint64(s.Args[0])<<40 | uint64(s.Args[1])<<48 | uint64(s.Args[2])<<56
		keys = append(keys, packedStep{shape, uint64(s.Imm)})
		hash = (bits.RotateLeft64(hash, 29) ^ shape ^ uint64(s.Imm)*silver) * golden
	}
	return keys, uint32(hash >> 32)
}

// learn makes the template for an outline of f. It fails if that needs f's frame, or
// is in error: it takes the names to report that.
func (m *memo) learn(o *outline, block runtime.Block, f *mir.Function) (template, bool) {
	m.scratch.Reset()
	for _, r := range o.regs {
		m.scratch.Virtuals.New(f.Virtuals.Class(r))
	}
	anonymous := outline{steps: o.steps, names: m.placeholders}
	anonymous.targets = anonymous.targets[:len(o.targets)]
	if m.builder.lower(&anonymous, block, &m.scratch) != nil {
		return template{}, false
	}
	if slices.ContainsFunc(m.scratch.List.Instrs, anonymous.isForeign) {
		return template{}, false
	}
	return m.keep(&m.scratch, len(o.regs)), true
}

// isForeign reports whether a hook has given an instruction a name that is no placeholder, or too many operands.
func (o *outline) isForeign(instr isel.Instr) bool {
	return int(instr.Tag) >= len(o.steps) || len(instr.Operands) > maxKeptOperands || slices.ContainsFunc(instr.Operands, func(x isel.Operand) bool {
		return x.Kind == isel.SymbolOperand && x.Symbol != placeholderSymbol || x.Kind == isel.BlockOperand && x.Imm >= int64(len(o.targets))
	})
}
