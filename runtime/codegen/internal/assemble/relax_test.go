package assemble

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A program is branches among nops, which remembers where each should go.
type program struct {
	*Assembler
	m     *machine
	nops  []byte
	sites []site
}

type site struct {
	start, end, to Label
	test           int
}

func newProgram(t testing.TB, m *machine) *program {
	nop, err := m.target.Encode(nil, &m.nop)
	if err != nil {
		t.Fatal(err)
	}
	p := &program{Assembler: New(m.target, m.target.Framer()), m: m, nops: bytes.Repeat(nop, 2<<20/len(nop))}
	p.Reset(0)
	return p
}

func (p *program) restart() {
	p.Reset(0)
	p.sites = p.sites[:0]
}

func (p *program) skip(size int) {
	var instrs []isel.Instr
	if p.KeepsText {
		instrs = slices.Repeat([]isel.Instr{p.m.nop}, size/p.m.unit)
	}
	p.AddEncoded(instrs, p.nops[:size/p.m.unit*p.m.unit], 0)
}

func (p *program) branch(b branch, to Label) {
	start := p.Here()
	p.Add(b.instr(to.Operand()))
	p.sites = append(p.sites, site{start, p.Here(), to, b.test})
}

// check finishes p, and follows each branch both ways until control leaves it.
func (p *program) check(t *testing.T) []byte {
	t.Helper()
	code, _, err := p.Finish()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range p.sites {
		start, end := int(p.Offset(s.start)), int(p.Offset(s.end))
		for _, taken := range []bool{true, false} {
			holds := func(test int) bool {
				if test != s.test && test != s.test^1 {
					t.Fatalf("the branch at %d has the test %d, not %d or its inverse", start, test, s.test)
				}
				return (test == s.test) == taken
			}
			pc, want := p.m.step(t, code, start, holds), end
			for start < pc && pc < end {
				pc = p.m.step(t, code, pc, holds)
			}
			if taken || s.test < 0 {
				want = int(p.Offset(s.to))
			}
			if pc != want {
				t.Fatalf("the branch from %d to %d goes to %d, not %d, when taken is %v", start, end, pc, want, taken)
			}
		}
	}
	return code
}

// Each branch must arrive, in its shortest form, from just within each limit and just beyond.
func TestBranchesAcrossEachRange(t *testing.T) {
	for _, m := range machines(t) {
		t.Run(m.name, func(t *testing.T) {
			p := newProgram(t, &m)
			for _, b := range m.branches {
				for _, edge := range append([]limit{{8, 8, 0}}, b.limits[:len(b.limits)-1]...) {
					for between := (edge.ahead - 8) / m.unit * m.unit; between <= edge.behind+8; between += m.unit {
						sweep(t, p, b, between)
					}
				}
			}
		})
	}
}

func sweep(t *testing.T, p *program, b branch, between int) {
	p.restart()
	top, bottom := p.Here(), p.NewLabel()
	p.skip(between)
	p.branch(b, top)
	p.branch(b, bottom)
	p.skip(between)
	p.Mark(bottom)
	p.check(t)
	for i, fits := range []func(limit) bool{
		func(l limit) bool { return between <= l.behind },
		func(l limit) bool { return between <= l.ahead },
	} {
		size := int(p.Offset(p.sites[i].end) - p.Offset(p.sites[i].start))
		if want := b.limits[slices.IndexFunc(b.limits, fits)].size; size != want {
			t.Errorf("branch %d with test %d over %d bytes takes %d bytes, not %d", i, b.test, between, size, want)
		}
	}
}

// Each branch is just in reach until the next one grows, so growing alone would take a pass for each.
func TestACascadeOfGrowth(t *testing.T) {
	const count = 20_000
	for _, m := range machines(t)[:2] {
		p, b := newProgram(t, &m), m.branches[1]
		spacing := b.limits[0].ahead - b.limits[0].size
		previous := p.NewLabel()
		for range count {
			next := p.NewLabel()
			p.branch(b, next)
			p.Mark(previous)
			p.skip(spacing)
			previous = next
		}
		p.skip(64)
		p.Mark(previous)
		code := p.check(t)
		if want := count*(spacing+b.limits[1].size) + 64; len(code) != want {
			t.Errorf("%s: the code takes %d bytes, not %d", m.name, len(code), want)
		}
	}
}

func (p *program) randomize(random *rand.Rand, longestSkip int, aligns bool) {
	p.restart()
	labels := make([]Label, 200)
	for i := range labels {
		labels[i] = p.NewLabel()
	}
	for i, l := range labels {
		if aligns && random.IntN(8) == 0 {
			p.Align(16)
		}
		p.Mark(l)
		p.skip(random.IntN(1 + longestSkip))
		spread := 1 << random.IntN(8)
		p.branch(p.m.branches[random.IntN(len(p.m.branches))], labels[min(max(i+random.IntN(2*spread+1)-spread, 0), len(labels)-1)])
	}
}

func TestRandomBranches(t *testing.T) {
	for _, m := range machines(t) {
		p, random := newProgram(t, &m), rand.New(rand.NewPCG(1, 2))
		for i := range 300 {
			p.randomize(random, 1<<(i%16), true)
			p.check(t)
		}
	}
}

// gnuBytes assembles and links text, and returns its instructions.
func gnuBytes(t *testing.T, m *machine, text []byte) []byte {
	t.Helper()
	file := func(name string) string { return filepath.Join(t.TempDir(), name) }
	source, object, image := file("f.s"), file("f.o"), file("f.bin")
	if err := os.WriteFile(source, append([]byte(m.target.Framer().Traits().Directives), text...), 0o600); err != nil {
		t.Fatal(err)
	}
	linked := file("f")
	testenv.Run(t, m.tools+"as", "--fatal-warnings", "-o", object, source)
	testenv.Run(t, m.tools+"ld", "-e", "f", "-o", linked, object)
	testenv.Run(t, m.tools+"objcopy", "-O", "binary", "-j", ".text", linked, image)
	code, err := os.ReadFile(image)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestTextAssemblesToTheSameBytes(t *testing.T) {
	for _, m := range machines(t) {
		t.Run(m.name, func(t *testing.T) {
			p, random := newProgram(t, &m), rand.New(rand.NewPCG(3, 4))
			p.KeepsText = true
			compare := func(what string) {
				code := p.check(t)
				text, err := p.AppendText(nil, "f")
				if err != nil {
					t.Fatal(err)
				}
				if theirs := gnuBytes(t, &m, text); !bytes.HasPrefix(theirs, code) || len(theirs) >= len(code)+16 {
					t.Errorf("%s: as gives %d bytes that differ from our %d", what, len(theirs), len(code))
				}
			}
			for _, longestSkip := range []int{8, 64, 512} {
				p.randomize(random, longestSkip, false)
				compare(fmt.Sprint("skips of up to ", longestSkip))
			}
			if m.unit < 4 {
				return // The longest forms take the fewest lines with the longest nop.
			}
			p.restart()
			ends := [2]Label{p.NewLabel(), p.NewLabel()}
			for i, end := range ends {
				p.skip(i << 20)
				p.Mark(end)
				for _, b := range m.branches {
					p.branch(b, ends[1-i])
				}
			}
			compare("the longest forms")
		})
	}
}

func BenchmarkBranches(b *testing.B) {
	for _, m := range machines(b)[:2] {
		b.Run(m.name, func(b *testing.B) {
			p, random := newProgram(b, &m), rand.New(rand.NewPCG(1, 2))
			for b.Loop() {
				p.randomize(random, 64, true)
				if _, _, err := p.Finish(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
