package ir

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tdgo/tdgo/runtime"
)

func randomGraph(t *testing.T, seed uint64) *Function {
	r := rand.New(rand.NewPCG(seed, 0))
	var d Draft
	d.Reset("f", Signature{Params: []runtime.MVT{runtime.I64}})
	n := 1 + r.IntN(14)
	for range n {
		d.NewBlock()
	}
	v := d.NewVariable(runtime.I64)
	for b := range n + 1 {
		d.SetBlock(Block(b))
		to := func(int) Destination { return Destination{Block: Block(1 + max(b-r.IntN(2)*r.IntN(n), r.IntN(n))%n)} }
		if r.IntN(3) == 0 {
			d.Set(v, d.Add(Instr{Op: runtime.Add, Type: runtime.I64, Args: [3]Value{d.Get(v), d.Param(Entry, 0)}}))
		}
		d.Switch(d.Get(v), to(0), r.IntN(3), to)
	}
	f := new(Function)
	if err := d.Finish(f); err != nil {
		t.Fatal(err)
	}
	return f
}

// reaches reports whether a path leads from one block to another and avoids a third.
func reaches(f *Function, from, to, avoided Block) bool {
	seen := []Block{from}
	for i := 0; i < len(seen) && from != avoided; i++ {
		if seen[i] == to {
			return true
		}
		for _, e := range f.Successors(seen[i]) {
			if e.To != avoided && !slices.Contains(seen, e.To) {
				seen = append(seen, e.To)
			}
		}
	}
	return false
}

func TestFlowAgainstDefinitions(t *testing.T) {
	for seed := range uint64(2000) {
		f := randomGraph(t, seed)
		if err := Verify(f); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for b := range Block(len(f.Blocks)) {
			dominator, loops := NoBlock, []Block{NoBlock, NoBlock}
			for a := range Block(len(f.Blocks)) {
				dominates := !reaches(f, Entry, b, a)
				if f.Dominates(a, b) != dominates || dominates && a > b {
					t.Fatalf("seed %d: that %d dominates %d is %t", seed, a, b, dominates)
				}
				if dominates && a != b {
					dominator = a
				}
				isInLoop := slices.ContainsFunc(f.Predecessors(a), func(e int32) bool {
					latch := f.Edges[e].From
					return f.Dominates(a, latch) && (a == b || reaches(f, b, latch, a))
				})
				if isInLoop != (f.Blocks[a].Loop == a && a <= b && b < f.Blocks[a].LoopEnd) {
					t.Fatalf("seed %d: that %d is in the loop of %d is %t", seed, b, a, isInLoop)
				}
				if isInLoop {
					loops = append(loops, a)
				}
			}
			got, depth := f.Blocks[b], len(loops)-2
			if got.Dominator != dominator || got.Loop != loops[depth+1] || int(got.LoopDepth) != depth || got.Loop == b && got.OuterLoop != loops[depth] {
				t.Fatalf("seed %d: block %d is %+v; want the dominator %d and the loops %d", seed, b, got, dominator, loops[2:])
			}
		}
	}
}

// Finding a block once, however many edges lead there, keeps many variables with many exits linear.
func TestFrontierHasEachBlockOnce(t *testing.T) {
	for seed := range uint64(2000) {
		f := randomGraph(t, seed)
		var g flow
		var finder frontier
		g.analyze(len(f.Blocks), f.Edges, func(b Block) Span { return f.Blocks[b].Out })
		finder.reset(&g)
		for b := range Block(len(f.Blocks)) {
			var want []Block
			for _, e := range f.Edges {
				if f.Dominates(b, e.From) && (e.To == b || !f.Dominates(b, e.To)) {
					want = append(want, e.To)
				}
			}
			slices.Sort(want)
			if got := slices.Sorted(slices.Values(finder.take(b))); !slices.Equal(got, slices.Compact(want)) {
				t.Fatalf("seed %d: the frontier of %d is %d, want %d", seed, b, got, want)
			}
			finder.restore()
		}
	}
}
