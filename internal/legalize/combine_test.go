package legalize_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

var combineEffort = flag.Int("combine-effort", 1, "multiplies the number of random DAGs that test the combiner")

// A patchyTarget has all forms if it is 0, and otherwise most, which its value chooses.
type patchyTarget uint64

func (p patchyTarget) Support(f legalize.Form) legalize.Support {
	key := uint64(f.Op)<<40 | uint64(f.Type)<<24 | uint64(f.From)<<16 | uint64(f.Ext)<<8 | uint64(f.Cond)
	if p == 0 {
		return legalize.Native
	}
	return min(legalize.Native, legalize.Support(rand.NewPCG(uint64(p), key).Uint64()%24))
}

func (p patchyTarget) ShiftType(t runtime.MVT) runtime.MVT {
	if p%2 == 1 {
		return runtime.I8
	}
	return t
}

func (patchyTarget) SetCCType(runtime.MVT) runtime.MVT { return runtime.I1 }

// A combineBench runs DAGs on the interpreter.
type combineBench struct {
	*testing.T
	*rand.Rand
	combiner      legalize.Combiner
	before, after *runtime.DAG
	boundaries    [runtime.FirstTargetType][]interp.Value
	compared      int
}

func newCombineBench(t *testing.T) *combineBench {
	b := &combineBench{T: t, Rand: rand.New(rand.NewPCG(5, uint64(*combineEffort))), before: runtime.NewDAG(nil), after: runtime.NewDAG(nil)}
	for typ := runtime.I1; typ <= runtime.F64; typ++ {
		b.boundaries[typ] = boundary.Values(typ)
	}
	return b
}

func (b *combineBench) someValue(t runtime.MVT) interp.Value {
	switch b.IntN(5) {
	case 0:
		return interp.Bits(t, b.Uint64())
	case 1:
		return interp.Int(t, b.Int64N(72)-6)
	}
	return b.boundaries[t][b.IntN(len(b.boundaries[t]))]
}

// machines returns two in one state, with values for the inputs of dag that are often near its constants.
func (b *combineBench) machines(dag *runtime.DAG) (first, second *interp.Machine) {
	contents := make([]byte, 24)
	for i := range contents {
		contents[i] = byte(b.someValue(runtime.I8).Bits)
	}
	fresh := func() *interp.Machine {
		return &interp.Machine{
			Registers: map[runtime.Reg]interp.Value{},
			Memory:    interp.NewRegion(memoryBase, contents),
			Symbols:   map[string]uint64{"data": memoryBase},
		}
	}
	first, second = fresh(), fresh()
	nodes := dag.Nodes()
	for _, n := range nodes {
		if n.Opcode != runtime.CopyFromReg {
			continue
		}
		v := b.someValue(n.Type)
		if near := nodes[b.IntN(len(nodes))]; near.Opcode == runtime.Constant {
			v = interp.Int(n.Type, near.Imm+b.Int64N(3)-1)
		}
		r := n.Operand(1).Node.Reg()
		first.Registers[r], second.Registers[r] = v, v
	}
	second.Fill = b.Uint64
	return first, second
}

// check combines a copy of what build makes, and compares the two.
func (b *combineBench) check(build func(*runtime.DAG), target patchyTarget, phase legalize.Phase, runs int) {
	b.Helper()
	if build(b.before); b.before.Err() != nil {
		return
	}
	build(b.after)
	fail := func(format string, args ...any) {
		b.Helper()
		b.Fatalf("%s\nbefore:\n%safter (target %d, phase %d):\n%s", fmt.Sprintf(format, args...), b.before, target, phase, b.after)
	}
	if err := b.combiner.Combine(b.after, target, phase); err != nil {
		fail("%v", err)
	}
	given := b.before.Nodes()
	for _, n := range b.after.Nodes() {
		form := legalize.FormOf(n)
		isGiven := slices.ContainsFunc(given, func(g *runtime.SDNode) bool { return legalize.FormOf(g) == form })
		support := target.Support(form)
		isAllowed := support == legalize.Native || phase == legalize.BeforeLegalizing && support != legalize.Unsupported
		if !isGiven && !isAllowed && !n.Opcode.IsSelected() {
			fail("t%d is not legal", n.ID)
		}
		if n.Tag == 0 && n.Opcode != runtime.EntryToken {
			fail("t%d has lost its tag", n.ID)
		}
	}
	for range runs {
		original, combined := b.machines(b.before)
		if difference := b.difference(original, combined); difference != "" {
			fail("%s\nregisters: %v", difference, original.Registers)
		}
	}
}

func (b *combineBench) difference(original, combined *interp.Machine) string {
	want, err := original.Run(b.before)
	if errors.Is(err, interp.ErrMayTrap) {
		return ""
	}
	got, combinedErr := combined.Run(b.after)
	if err = errors.Join(err, combinedErr); err != nil {
		return err.Error()
	}
	b.compared++
	if got.Exit != want.Exit || got.Block != want.Block {
		return fmt.Sprintf("it leaves by %v, want %v", got, want)
	}
	for _, r := range want.Written {
		if got, want := combined.Registers[r], original.Registers[r]; got.Type != want.Type || !want.Allows(got.Bits) {
			return fmt.Sprintf("%%%d is %v, want %v", r.Number(), got, want)
		}
	}
	for i, want := range original.Memory.(*interp.Region).Bytes {
		if got := combined.Memory.(*interp.Region).Bytes[i]; !want.Allows(got.Bits) {
			return fmt.Sprintf("byte %d is %v, want %v", i, got, want)
		}
	}
	return ""
}

func (b *combineBench) checkAnywhere(build func(*runtime.DAG)) {
	b.Helper()
	b.check(build, patchyTarget(b.IntN(2)*b.IntN(1000)), legalize.Phase(b.IntN(2)), 8)
}

func combineCases(t *testing.T) (cases [][2]string) {
	text, err := os.ReadFile("testdata/combines.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "(") {
			from, to, _ := strings.Cut(strings.TrimSpace(line), " => ")
			cases = append(cases, [2]string{from, to})
		}
	}
	return cases
}

func TestCombineRules(t *testing.T) {
	b := newCombineBench(t)
	for _, c := range combineCases(t) {
		b.check(func(dag *runtime.DAG) { buildFormula(dag, formulaTokens(c[0])) }, 0, legalize.BeforeLegalizing, 50)
		if err := b.before.Err(); err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if c[1] != "" {
			buildFormula(b.before, formulaTokens(c[1]))
			if got, want := outline(b.after, b.after.Root()), outline(b.before, b.before.Root()); got != want {
				t.Errorf("%s\n got %s\nwant %s", c[0], got, want)
			}
		}
	}
}

// mutate changes a token into another of its kind.
func (b *combineBench) mutate(tokens []string) {
	i := b.IntN(len(tokens))
	name, suffix, _ := strings.Cut(tokens[i], ".")
	if k := int64(0); name != "(" && name != ")" {
		if _, err := fmt.Sscan(name, &k); err == nil {
			name = fmt.Sprint([]int64{k + 1, k - 1, -k, 2 * k, b.someValue(runtime.I64).Int()}[b.IntN(5)])
		}
	}
	for _, kind := range []string{
		"x y z", "add sub mul and or xor", "shl srl sra rotl rotr", "sdiv udiv srem urem mulhs mulhu", "smin smax umin umax",
		"sext zext anyext", "saddo uaddo ssubo usubo smulo umulo", "eq ne lt le gt ge ult ule ugt uge", "olt ole oeq one ueq une o uo",
		"abs bswap bitreverse ctlz cttz ctpop", "fadd fsub fmul fdiv fcopysign", "fneg fabs fsqrt", "i1 i8 i16 i32",
		"sint_to_fp uint_to_fp", "fp_to_sint fp_to_uint",
	} {
		if names := strings.Fields(kind); slices.Contains(names, name) {
			name = names[b.IntN(len(names))]
		}
	}
	tokens[i] = strings.TrimSuffix(name+"."+suffix, ".")
}

// TestCombineNearMisses tries each rule's formula with small changes, and with only some of its bits used.
func TestCombineNearMisses(t *testing.T) {
	b := newCombineBench(t)
	for _, c := range combineCases(t) {
		for range 20 * *combineEffort {
			context := []string{"%s", "%s", "%s", "(and %s 255)", "(srl %s 7)", "(shl %s 31)", "(sext_inreg %s i8)", "(setcc %s 0 eq)"}[b.IntN(8)]
			tokens := formulaTokens(fmt.Sprintf(context, c[0]))
			for range b.IntN(6) {
				b.mutate(tokens)
			}
			b.checkAnywhere(func(dag *runtime.DAG) { buildFormula(dag, tokens) })
		}
	}
	if b.compared < 20000 {
		t.Errorf("only %d runs were compared", b.compared)
	}
}

func TestMasksMatchByKnownBits(t *testing.T) {
	dag := runtime.NewDAG(nil)
	x := dag.Input(runtime.I32, runtime.Virtual(0))
	even, odd := dag.BinaryImm(runtime.Shl, x, 1), dag.BinaryImm(runtime.Or, x, 1)
	got := []bool{
		legalize.MatchesAndMask(x, 255, 255), legalize.MatchesAndMask(even, 254, 255), legalize.MatchesAndMask(x, -2, 0xfffffffe), legalize.MatchesOrMask(odd, 6, 7),
		legalize.MatchesAndMask(x, 254, 255), legalize.MatchesAndMask(even, 252, 255), legalize.MatchesAndMask(odd, 254, 255), legalize.MatchesOrMask(even, 6, 7),
	}
	if want := []bool{true, true, true, true, false, false, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDivisionByConstantsNeedsNoDivision(t *testing.T) {
	b := newCombineBench(t)
	for typ := runtime.I8; typ <= runtime.I64; typ++ {
		divisors := slices.Clone(b.boundaries[typ][1:])
		for k := range int64(10 * *combineEffort) {
			divisors = append(divisors, interp.Int(typ, k+2), interp.Bits(typ, b.Uint64()>>b.IntN(64)))
		}
		for _, divisor := range divisors {
			for op := runtime.SDiv; op <= runtime.URem && divisor.Bits != 0; op++ {
				b.checkDivision(op, divisor)
			}
		}
	}
}

// checkDivision tries the dividends at which a reciprocal's error shows first: around the outermost multiples.
func (b *combineBench) checkDivision(op runtime.Opcode, divisor interp.Value) {
	t, dag, x := divisor.Type, b.after, runtime.Virtual(0)
	dag.Reset()
	dag.SetRoot(dag.BinaryImm(op, dag.Input(t, x), divisor.Int()))
	if err := b.combiner.Combine(dag, patchyTarget(0), legalize.AfterLegalizing); err != nil {
		b.Fatal(err)
	}
	if slices.ContainsFunc(dag.Nodes(), func(n *runtime.SDNode) bool { return runtime.SDiv <= n.Opcode && n.Opcode <= runtime.URem }) {
		b.Fatalf("%s by %v still divides:\n%s", op, divisor, dag)
	}
	half := uint64(1) << (t.Bits() - 1)
	for _, end := range []uint64{0, half - 1, half, 2*half - 1} {
		for _, remainderOp := range []runtime.Opcode{runtime.SRem, runtime.URem} {
			remainder, _ := interp.Eval(remainderOp, t, interp.Bits(t, end), divisor)
			for _, dividend := range []uint64{end, end - remainder.Bits, end - remainder.Bits - 1, end - remainder.Bits + 1} {
				want, _ := interp.Eval(op, t, interp.Bits(t, dividend), divisor)
				m := interp.Machine{Registers: map[runtime.Reg]interp.Value{x: interp.Bits(t, dividend)}}
				if got, err := m.Run(dag); err != nil || !want.Allows(got.Root.Bits) {
					b.Fatalf("%s of %#x by %v is %v, %v; want %v\n%s", op, dividend, divisor, got.Root, err, want, dag)
				}
			}
		}
	}
}

func TestCombineKeepsTags(t *testing.T) {
	dag := runtime.NewDAG(nil)
	x := dag.Input(runtime.I64, runtime.Virtual(0))
	dag.SetTag(7)
	product := dag.BinaryImm(runtime.Mul, x, 9)
	dag.SetTag(8)
	dag.SetRoot(dag.Store(dag.Entry(), product, x))
	if err := new(legalize.Combiner).Combine(dag, patchyTarget(0), legalize.BeforeLegalizing); err != nil {
		t.Fatal(err)
	}
	store := dag.Root().Node
	sum := store.Operand(1).Node
	if got := []runtime.Tag{store.Tag, sum.Tag, sum.Operand(0).Node.Tag}; !slices.Equal(got, []runtime.Tag{8, 7, 7}) {
		t.Errorf("the tags are %v\n%s", got, dag)
	}
}

func buildLongChain(dag *runtime.DAG, length int) {
	dag.Reset()
	x := dag.Input(runtime.I64, runtime.Virtual(0))
	v := x
	for i := range length / 4 {
		v = dag.Binary(runtime.Xor, dag.BinaryImm(runtime.Mul, dag.Binary(runtime.Add, dag.BinaryImm(runtime.Sub, v, int64(i%5)), x), 3), x)
	}
	dag.SetRoot(v)
}

func TestCombineLongChainWithoutAllocating(t *testing.T) {
	b := newCombineBench(t)
	combine := func() {
		buildLongChain(b.after, 100_000)
		if err := b.combiner.Combine(b.after, patchyTarget(0), legalize.BeforeLegalizing); err != nil {
			t.Fatal(err)
		}
	}
	for range 3 {
		combine()
	}
	if allocations := testenv.AllocsPerRun(t, 1, combine); allocations != 0 {
		t.Errorf("%v allocations once warm", allocations)
	}
	buildLongChain(b.before, 100_000)
	original, combined := b.machines(b.before)
	want, _ := original.Run(b.before)
	if got, err := combined.Run(b.after); err != nil || got.Root != want.Root {
		t.Errorf("got %v, %v; want %v", got.Root, err, want.Root)
	}
}

func BenchmarkCombine(b *testing.B) {
	const length = 1000
	dag := runtime.NewDAG(nil)
	var combiner legalize.Combiner
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			buildLongChain(dag, length)
		}
	})
	b.Run("build and combine", func(b *testing.B) {
		for b.Loop() {
			buildLongChain(dag, length)
			if err := combiner.Combine(dag, patchyTarget(0), legalize.BeforeLegalizing); err != nil {
				b.Fatal(err)
			}
		}
	})
}
