package exectest

import "github.com/tdgo/tdgo/runtime"

// A strand is the state of one of two chains that do not wait for each other. One
// accesses only the stack slots, and the other only the rest of memory.
type strand struct {
	ownsSlots  bool            // of the chain in use
	otherChain runtime.SDValue // with its loads
	otherLoads values
}

// fork adds steps to two chains, whose values pass freely between them.
func (g *tangler) fork() {
	g.join()
	g.strand = &strand{otherChain: g.Chain}
	for range 2 + g.IntN(5) {
		if g.IntN(2) == 0 {
			g.crossOver()
		}
		choose(g.generator, g.read, g.write, g.update, g.update, g.compareLoaded, g.atomic, g.call, g.arithmetic)()
	}
	g.loads = append(append(g.loads, g.strand.otherLoads...), g.strand.otherChain)
	g.strand = nil
	g.settle()
}

func (g *tangler) crossOver() {
	s := g.strand
	g.Chain, g.loads, *s = s.otherChain, s.otherLoads, strand{!s.ownsSlots, g.Chain, g.loads}
}

// arithmetic has an operand that a pattern could load.
func (g *tangler) arithmetic() {
	t := g.integerType(g.Pointer)
	x := g.loaded(t)
	g.meanwhile()
	g.push(g.Binary(choose(g.generator, runtime.Add, runtime.Sub, runtime.Mul, runtime.Xor), g.value(t), x))
}

// crowd updates memory after many loads, at times more than a fold looks through.
func (g *tangler) crowd() {
	t := g.integerType(g.Pointer)
	mem, address, sum := runtime.MemOperand{Type: t}, g.place(t), g.operand(t)
	old := g.Load(g.Chain, t, address)
	g.loads = append(g.loads, old.Chain())
	count := 2 + g.IntN(7)
	if !g.wasCrowded && g.IntN(4) == 0 { // More of these might put a branch out of reach.
		count, g.wasCrowded = 66, true
	}
	for range count {
		v := g.Load(g.Chain, t, g.at(g.IntN(tangledBytes)&^(t.Bits()/8-1)))
		g.loads, sum = append(g.loads, v.Chain()), g.Binary(choose(g.generator, runtime.Add, runtime.Xor), sum, v)
	}
	g.storeTo(g.Binary(runtime.Add, old, sum), mem, address)
}
