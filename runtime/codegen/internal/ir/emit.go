package ir

import (
	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
)

// emit copies what is live to f, in its final order.
func (d *Draft) emit(f *Function) {
	f.Name, f.Tag, f.HasCalls = d.name, d.firstTag, false
	// Compiled code may keep the signature, so its memory is not reused.
	types := append(append([]runtime.MVT(nil), d.signature.Params...), d.signature.Results...)
	n := len(d.signature.Params)
	f.Signature = Signature{types[:n:n], types[n:]}
	f.reset()
	f.Slots = append(f.Slots, d.tables.Slots...)

	d.emitBlocks(f)
	original := d.numberValues(f)
	d.renumber = flat.Zeroed(d.renumber, len(d.tables.Symbols))
	number := d.number
	for v := 1; v < len(original); v++ {
		in, old := &f.Instrs[v], &d.instrs[original[v]]
		*in = *old
		in.Args[0], in.Args[1], in.Args[2] = number[old.Args[0]], number[old.Args[1]], number[old.Args[2]]
		if in.Op == Param || in.Op == runtime.GlobalAddress || in.Op == runtime.BrTable || in.hasList() {
			d.emitImm(f, in, original[v])
		}
	}
	d.emitEdges(f, original)
}

func (d *Draft) emitBlocks(f *Function) {
	g := &d.flow
	placeOf := func(b Block) Block {
		if b == NoBlock {
			return b
		}
		return Block(g.nodes[b].place)
	}
	f.Blocks = reuse(f.Blocks, len(g.order))
	next := Value(1)
	for i, b := range g.order {
		node, size := &g.nodes[b], d.extents[b]
		f.Blocks[i] = BasicBlock{
			First: next, Body: next + size.params, End: next + size.params + size.body,
			Dominator: placeOf(node.dominator), dominated: node.dominated,
			Loop: placeOf(node.loop), OuterLoop: placeOf(node.outerLoop), LoopEnd: Block(node.place + node.size), LoopDepth: node.loopDepth,
		}
		d.extents[b], next = extent{next, next + size.params}, f.Blocks[i].End
	}
	f.Instrs = reuse(f.Instrs, int(next))
	f.Instrs[0] = Instr{}
}

// numberValues fills in d.number, and returns its inverse.
func (d *Draft) numberValues(f *Function) []Value {
	d.pending = reuse(d.pending, len(f.Instrs))
	number, original, extents := d.number, d.pending, d.extents
	home, instrs := d.home[:len(number)], d.instrs[:len(number)]
	for v, isLive := range number {
		if isLive == 0 {
			continue
		}
		next := &extents[home[v]].body
		if instrs[v].Op == Param {
			next = &extents[home[v]].params
		}
		number[v], original[*next] = *next, Value(v)
		*next++
	}
	return original
}

// emitImm mends the copy of v, whose Imm is an index in the draft's tables.
func (d *Draft) emitImm(f *Function, in *Instr, v Value) {
	old := &d.instrs[v]
	switch in.Op {
	case Param:
		in.Imm, in.Tag = int64(d.number[v]-f.Blocks[d.flow.nodes[d.home[v]].place].First), f.Tag
	case runtime.GlobalAddress:
		in.Imm = int64(d.emitSymbol(f, int32(in.Imm)))
	case runtime.BrTable:
		in.Imm = appendSpan(&f.Cases, d.tables.Table(old)).imm()
	case runtime.Return:
		in.Imm = d.emitList(f, old).imm()
	case runtime.Call:
		_, signature := d.tables.Callee(old)
		f.Callees = append(f.Callees, Callee{
			d.emitSymbol(f, d.tables.Callees[in.Imm].Symbol),
			appendSpan(&f.Types, signature.Params), appendSpan(&f.Types, signature.Results), d.emitList(f, old),
		})
		in.Imm, f.HasCalls = int64(len(f.Callees)-1), true
	}
}

func (d *Draft) emitSymbol(f *Function, symbol int32) int32 {
	if symbol == Indirect {
		return Indirect
	}
	if d.renumber[symbol] == 0 {
		f.Symbols = append(f.Symbols, d.tables.Symbols[symbol])
		d.renumber[symbol] = int32(len(f.Symbols))
	}
	return d.renumber[symbol] - 1
}

func (d *Draft) emitList(f *Function, old *Instr) Span {
	start := len(f.Lists)
	for _, v := range d.tables.List(old) {
		f.Lists = append(f.Lists, d.number[v])
	}
	return Span{int32(start), int32(len(f.Lists))}
}

func (d *Draft) emitEdges(f *Function, original []Value) {
	g := &d.flow
	f.Edges, f.Incoming = f.Edges[:0], flat.Zeroed(f.Incoming, len(g.in.items))
	next := int32(0)
	for i, b := range g.order {
		f.Blocks[i].In = Span{next, next}
		next += int32(len(g.in.of(int32(b))))
	}
	for i, b := range g.order {
		first := len(f.Edges)
		for e := d.blocks[b].out.Start; e < d.blocks[b].out.End; e++ {
			place := g.nodes[d.edges[e].To].place
			to, start := &f.Blocks[place], len(f.Lists)
			for _, param := range original[to.First:to.Body] {
				f.Lists = append(f.Lists, d.number[d.incoming[d.instrs[param].Imm+int64(d.rank[e])]])
			}
			f.Incoming[to.In.End] = int32(len(f.Edges))
			to.In.End++
			f.Edges = append(f.Edges, Edge{Block(i), Block(place), Span{int32(start), int32(len(f.Lists))}})
		}
		f.Blocks[i].Out = Span{int32(first), int32(len(f.Edges))}
	}
}
