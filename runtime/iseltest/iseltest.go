// Package iseltest tests a generated selector against its own description.
//
// Only the tests that tdgo writes beside each back end call it. It stands apart from
// runtime/impl so that no program links the test machinery.
//
// The tests make DAGs from the patterns, and ask oracles about each. Above all, a
// plain matcher must pick the same
// pattern and operands as the decision tree; the selected DAG must be well-formed;
// and it must compute what the first one did. A failure is shrunk, blamed on a line
// of the description, and saved in testdata/tdgo, from where later runs replay it.
package iseltest

import (
	"math/rand/v2"
	"testing"

	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/invent"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/oracle"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/suspect"
)

// A Selector is a pointer to the Selector of a generated package.
type Selector interface {
	isel.Target
	Reset(dag *runtime.DAG)
	SelectCode(n *runtime.SDNode) *runtime.SDNode
	Promised() []isel.Form
}

// Methods holds the method expression of each block and hook that the patterns name.
type Methods map[string]any

// A Suite is the tests of one back end. Generated code fills it in.
type Suite[S Selector] struct {
	New         func() S
	Patterns    string
	Methods     Methods
	PointerType func(S) runtime.MVT // nil unless a pattern has the type iPTR

	Meanings string // if empty, meanings are not compared
	Mode     func(S) string
}

func (s *Suite[S]) backend(tb testing.TB) *backend.Backend {
	tb.Helper()
	b, err := backend.New(s.New, s.Patterns, s.Methods, s.PointerType)
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

// A tester makes samples and checks them.
type tester struct {
	*backend.Backend
	*invent.Inventor
	*oracle.Checker
	meanings *oracle.Meanings
}

func (s *Suite[S]) tester(tb testing.TB) *tester {
	tb.Helper()
	t := &tester{Backend: s.backend(tb)}
	// What is left of another compiler's patterns relies on what its own code ensures, so they cannot stand for meanings.
	if s.Meanings != "" && (t.Table.StatesMeanings || !t.Table.IsPartial) {
		table, err := meaning.Load(s.Meanings, t.Desc)
		if err != nil {
			tb.Fatal(err)
		}
		t.meanings = &oracle.Meanings{Table: table, Mode: func(selector backend.Selector) string { return s.Mode(selector.(S)) }}
	}
	t.Inventor, t.Checker = invent.New(t.Backend), oracle.New(t.Backend, t.meanings)
	return t
}

// Test replays the saved DAGs, and then makes a quick pass, which is the same each time,
// over hits and near misses of every pattern and over mixes of them. It stops at the first
// failure. It also fails if a pattern or select hook never fires, or if its meaning cannot be checked.
func (s *Suite[S]) Test(tb testing.TB) {
	tb.Helper()
	defer reportPanic(tb)
	t := s.tester(tb)
	if probed, ok := any(s.New()).(suspect.Probed); ok {
		if err := t.answer(probed); err != nil {
			tb.Fatal(err)
		}
		return
	}
	p := newPass(t)
	for _, part := range []func(){p.readWaivers, p.features, p.spellings, p.moves, p.replay, p.hit, p.sweep, p.miss, p.contest, p.legalize, p.mix, p.offer} {
		if part(); p.report != "" {
			tb.Fatal(inOriginals(p.report) + p.suspects(tb, p.inquiry))
		}
	}
	// An example often fails because of a pattern that never fires, so both are reported.
	p.examples()
	summary, problems := p.coverage(testing.Verbose())
	if problems != "" {
		tb.Error(inOriginals(problems))
	}
	if p.report != "" {
		tb.Fatal(inOriginals(p.report) + p.suspects(tb, p.inquiry))
	}
	tb.Log(summary)
}

// Fuzz checks the DAGs that the fuzzer's bytes stand for.
func (s *Suite[S]) Fuzz(f *testing.F) {
	f.Helper()
	defer reportPanic(f)
	const seeds = 16
	t, random := s.tester(f), rand.New(rand.NewPCG(2, 0))
	for range seeds {
		f.Add(randomMix(random))
	}
	fuzz(f, func(test *testing.T, data []byte) {
		defer reportPanic(test)
		if mix := t.FromBytes(data); mix != nil {
			if failure := t.Check(mix, oracle.Light).Failure; failure != nil {
				test.Fatal(inOriginals(t.save(t.Shrink(mix, failure))))
			}
		}
	})
}

// Benchmark does as Fuzz on random bytes, and reports how many DAGs it checks in a second.
func (s *Suite[S]) Benchmark(b *testing.B) {
	b.Helper()
	defer reportPanic(b)
	t, random, nodes := s.tester(b), rand.New(rand.NewPCG(3, 0)), 0
	for b.Loop() {
		var mix *sample.Sample
		for tries := 0; mix == nil; tries++ {
			if mix = t.FromBytes(randomMix(random)); tries == 1000 {
				b.Skip("no DAG can be made from the patterns")
			}
		}
		if failure := t.Check(mix, oracle.Light).Failure; failure != nil {
			b.Fatal(inOriginals(t.save(t.Shrink(mix, failure))))
		}
		nodes += len(mix.Nodes)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "DAGs/s")
	b.ReportMetric(float64(nodes)/float64(b.N), "nodes/DAG")
}

// reportPanic is for the code that is asked about features and constants before there is a DAG to show.
func reportPanic(tb testing.TB) {
	if fault := recover(); fault != nil {
		tb.Fatal(inOriginals(oracle.EarlyPanic(fault)))
	}
}

func randomMix(random *rand.Rand) []byte {
	data := make([]byte, invent.HeaderSize+(1+random.IntN(6))*invent.GeneSize)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}
