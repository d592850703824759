package regalloc

import (
	"math/bits"

	"github.com/tdgo/tdgo/internal/flat"
)

// Exact liveness for every value would cost blocks times values. Instead a value that
// crosses blocks borrows one of 128 bits from its first block to its last. If none
// is free, it counts as live all that way, which costs only the odd copy.

// A liveBit is the index in a liveSet of a value's bit, or says why it has none.
type liveBit uint8

const (
	liveBits            = 128
	isLocal     liveBit = liveBits + iota // it is live in one block
	isUntracked                           // there was no bit for it, or is none yet
	isLooping                             // there is none yet, and it is live up to the end of a loop
)

type liveSet struct{ low, high uint64 }

func (b liveBit) set() liveSet { return liveSet{1 << b, 1 << (b - 64)} }

func (s liveSet) has(b liveBit) bool {
	word := s.low
	if b >= 64 {
		word = s.high
	}
	return word>>(b%64)&1 != 0
}

func (s liveSet) with(t liveSet) liveSet    { return liveSet{s.low | t.low, s.high | t.high} }
func (s liveSet) without(t liveSet) liveSet { return liveSet{s.low &^ t.low, s.high &^ t.high} }

// firstUnset returns liveBits if s is full.
func (s liveSet) firstUnset() liveBit {
	if ^s.low != 0 {
		return liveBit(bits.TrailingZeros64(^s.low))
	}
	return 64 + liveBit(bits.TrailingZeros64(^s.high))
}

type liveness struct {
	lives   []life // by blockID
	pending []blockID
}

// A life is what is live around one block, leaving out its parameters and its edges' arguments.
type life struct {
	in, out       liveSet
	defs, expires liveSet
	isPending     bool
}

func (a *Allocator) findLiveness() {
	a.lives = flat.Zeroed(a.lives, len(a.blocks))
	a.lendBits()
	a.pending = a.pending[:0]
	for id := range a.blocks {
		a.pending, a.lives[id].isPending = append(a.pending, blockID(id)), true
	}
	// A block comes up again only when it gains a bit, so this is linear.
	for len(a.pending) > 0 {
		id := a.pending[len(a.pending)-1]
		l := &a.lives[id]
		a.pending, l.isPending = a.pending[:len(a.pending)-1], false
		l.in = l.in.with(l.out.without(l.defs))
		for _, e := range a.predsOf(&a.blocks[id]) {
			from := a.edges[e].from
			if pred := &a.lives[from]; pred.out.with(l.in) != pred.out {
				if pred.out = pred.out.with(l.in); !pred.isPending {
					a.pending, pred.isPending = append(a.pending, from), true
				}
			}
		}
	}
	if a.lives[0].in != (liveSet{}) {
		a.fail("a virtual register is used where its definition may not have run")
	}
	a.pairArguments()
}

func (a *Allocator) lendBits() {
	var lent liveSet
	current := blockID(0)
	for i := 1; i < len(a.values); i++ {
		v := &a.values[i]
		if v.next, v.stamp, v.wish = v.first, 0, v.home; v.bit == isLocal {
			continue
		}
		if v.bit == isLooping {
			v.end = a.blocks[v.lastBlock].tail
		}
		for ; current < v.block; current++ {
			lent = lent.without(a.lives[current].expires)
		}
		if v.bit = lent.firstUnset(); v.bit == liveBits {
			v.bit = isUntracked
			continue
		}
		bit := v.bit.set()
		lent = lent.with(bit)
		a.lives[v.block].defs = a.lives[v.block].defs.with(bit)
		a.lives[v.lastBlock].expires = a.lives[v.lastBlock].expires.with(bit)
		for use := v.first; use != 0; use = a.operands[use].next {
			if b := a.steps[a.operands[use].at].block; b != v.block {
				a.lives[b].in = a.lives[b].in.with(bit)
			}
		}
	}
}

// pairArguments makes an argument the partner of its parameter on the heaviest edge that it does not outlive.
func (a *Allocator) pairArguments() {
	a.scored = a.scored[:0]
	for i := range a.edges {
		e := &a.edges[i]
		to := &a.blocks[e.to]
		for j := range to.numParams {
			id, param := a.operands[e.args+operandID(j)].value, to.params+valueID(j)
			if v := &a.values[id]; id != param && e.weight > v.score && !a.isLiveIn(v, e.to) {
				v.partner, v.score, a.scored = param, e.weight, append(a.scored, id)
			}
		}
	}
}

func (a *Allocator) isLiveIn(v *value, b blockID) bool { return v.isAmong(&a.lives[b].in, b) }

// isAmong is isLiveIn for a caller that has the set of b at hand.
func (v *value) isAmong(in *liveSet, b blockID) bool {
	return v.block < b && b <= v.lastBlock && (v.bit == isUntracked || in.has(v.bit))
}

// isLiveOut is for a block that is not before v's own.
func (a *Allocator) isLiveOut(v *value, b blockID) bool {
	switch v.bit {
	case isLocal:
		return false
	case isUntracked:
		return v.end >= a.blocks[b].tail
	}
	return b <= v.lastBlock && a.lives[b].out.has(v.bit)
}
