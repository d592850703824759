package invent

import "encoding/binary"

// The fuzzer's bytes are a header and then genes, each of which adds one piece to the
// DAG. A byte decides one thing about its own piece, and moves no other byte's meaning.
const (
	HeaderSize = 12
	GeneSize   = 40
	maxGenes   = 12
)

// A gene deals out choices. A zero byte makes the simplest.
type gene struct {
	bytes []byte
	next  int
	seed  uint64 // of the choices after the bytes have run out, or 0 for the simplest
}

func (g *gene) byte() byte {
	g.next++
	if g.next <= len(g.bytes) {
		return g.bytes[g.next-1]
	}
	if g.seed == 0 {
		return 0
	}
	x := (g.seed + uint64(g.next)) * 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	return byte((x ^ x>>27) * 0x94d049bb133111eb >> 56)
}

// below returns a number from 0 to n-1.
func (g *gene) below(n int) int {
	x := int(g.byte())
	for reach := 1 << 8; reach < 4*n && reach < 1<<24; reach <<= 8 {
		x += reach * int(g.byte())
	}
	return x % n
}

// oneIn is true about once in n times, and never for a zero byte.
func (g *gene) oneIn(n int) bool { return g.below(n) == n-1 }

func pick[T any](g *gene, list ...T) T { return list[g.below(len(list))] }

func geneAt(data []byte, i int) *gene {
	g := &gene{bytes: data[HeaderSize+i*GeneSize : min(HeaderSize+(i+1)*GeneSize, len(data))]}
	if len(g.bytes) == GeneSize {
		g.bytes, g.seed = g.bytes[:GeneSize-2], uint64(binary.LittleEndian.Uint16(g.bytes[GeneSize-2:]))<<16
	}
	return g
}
