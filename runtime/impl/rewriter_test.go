package impl_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/dagtext"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/isel"
)

const (
	opPlain  = runtime.FirstInstruction + iota // any node by itself
	opFolded                                   // a node with those that it folds
	opInner
)

// A greedyFolder is a matcher that folds all that its Rewriter lets it.
type greedyFolder struct {
	dag   *runtime.DAG
	r     impl.Rewriter
	folds int
}

func newGreedyFolder() *greedyFolder {
	const access = runtime.Variadic | runtime.MayLoad
	return &greedyFolder{dag: runtime.NewDAG(&runtime.Description{
		Registers: []runtime.RegInfo{{Name: "R0"}},
		Types:     []runtime.TypeInfo{{Name: "v2i8", Kind: runtime.Integer, Bits: 16, Lanes: 2, Element: runtime.I8}},
		Nodes: []runtime.NodeInfo{
			{Name: "give", Results: 1, Operands: 1, Properties: runtime.OutGlue | runtime.OptInGlue},
			{Name: "take", Results: 1, Operands: 1, Properties: runtime.InGlue},
			{Name: "lanes", Results: 1, Properties: runtime.Variadic},
		},
		Instructions: []runtime.InstrInfo{{Name: "ONE", Properties: access}, {Name: "FOLD", Properties: access}, {Name: "INNER", Properties: access}},
	})}
}

const (
	_ = runtime.FirstTargetNode + iota
	opTake
	opLanes
)

// foldable lists the loads and takers of glue among n's values, and those under a sub, with the sub.
func foldable(n *runtime.SDNode) (inner []*runtime.SDNode, leaves []runtime.SDValue) {
	for _, v := range isel.Values(n) {
		if op := v.Node.Opcode; op == runtime.Load || op == opTake || op == runtime.Sub {
			below, more := foldable(v.Node)
			if op != runtime.Sub || len(below) > 0 {
				inner, leaves = append(append(inner, v.Node), below...), append(leaves, more...)
				continue
			}
		}
		leaves = append(leaves, v)
	}
	return inner, leaves
}

func (f *greedyFolder) selectCode(n *runtime.SDNode) *runtime.SDNode {
	root := impl.Root{Opcode: opFolded}
	for i := range isel.NumValueResults(n) {
		root.Types = append(root.Types, n.Result(i).Type)
	}
	if inner, leaves := foldable(n); len(inner) > 0 && f.r.Fold(f.dag, n, inner...) {
		f.folds++
		return f.r.Finish(root, leaves...)
	}
	f.r.Begin(f.dag, n)
	root.Opcode, root.Variadic = opPlain, true
	return f.r.Finish(root)
}

func TestFolding(t *testing.T) {
	deep := func(depth int) string { return strings.Repeat("(abs ", depth) + "a" + strings.Repeat(")", depth) }
	for _, c := range []struct {
		name, dag string
		folds     int
		want      string
	}{
		{"a later store follows the fold", "x=(load p) (add a x) (store x.ch v p)", 1, "(FOLD<> a p) (ONE<> v p ^FOLD)"},
		{"a load with two users", "x=(load p) (add a x) x", 0, ""},
		{"a node in between with two users", "x=(load p) y=(sub x a) y (abs y)", 1, "(FOLD<> p a) (ONE (FOLD<> p a))"},
		{"the other operand is read after a store", "x=(load p) s=(store x.ch v p) (add x (atomic_load<acquire> s p))", 0, ""},
		{"read, modify, write", "x=(load p) (store x.ch (sub x b) p)", 1, "(FOLD<> p b p)"},
		{"a store in between", "x=(load p) (store (store x.ch v q) (sub x b) p)", 1, "(ONE<> (FOLD<> p b) p ^ONE)"},
		{"a token factor", "x=(load p) (store (TokenFactor (store v q) x.ch) x p)", 1, "(FOLD<> p p ^[ONE EntryToken])"},
		{"a store behind a token factor", "x=(load p) (store (TokenFactor (store x.ch v q) x.ch) x p)", 0, ""},
		{"an empty token factor", "x=(load (TokenFactor) p) (abs x) (store x.ch v p)", 1, "(FOLD<> p ^[]) (ONE<> v p ^FOLD)"},
		{"a token factor past the budget", "x=(load p) (store (TokenFactor" + strings.Repeat(" x.ch", 65) + ") x p)", 0, ""},
		{"two loads in a row", "x=(load p) (add x (load x.ch q))", 1, "(FOLD<> p q)"},
		{"two loads around a store", "x=(load p) (add x (load (store x.ch v q) q))", 0, ""},
		{
			"two folds that together make a cycle",
			"x=(load p) y=(load q) u=(atomic_load<acquire> x.ch r) w=(atomic_load<acquire> y.ch s) (add x w) (add y u)", 1, "",
		},
		{"a search within the budget", "x=(load p) (add x " + deep(500) + ") x.ch", 1, ""},
		{"a search past the budget", "x=(load p) (add x " + deep(3000) + ") x.ch", 0, ""},

		{"the root's glue is free", "x=(load p) g=(give a) (take x g.glue) (store x.ch v p)", 1, "(FOLD<> p ~(ONE a)) (ONE<> v p ^FOLD)"},
		{"the root's glue follows the load", "x=(load p) g=(give (atomic_load<acquire> x.ch q)) (take x g.glue)", 0, ""},
		{"the user of the root's glue follows the load", "x=(load p) g=(give x) (take (atomic_load<acquire> x.ch q) g.glue)", 0, ""},
		{"an input is glued to what follows the load", "g=(give a) x=(load p) (take (atomic_load<acquire> x.ch q) g.glue) (add x g)", 0, ""},
		{"an input is glued to something else", "g=(give a) t=(take b g.glue) x=(load p) t x.ch (add x g)", 1, ""},
		{"inner glue moves to the root", "g=(give a) (add g (take b g.glue))", 1, "(FOLD (ONE a) b ~(ONE a))"},
		{"a node must follow the inner glue", "g=(give a) (add (abs g) (take b g.glue))", 0, ""},
		{"a node between inner glue and the root's", "g=(give a) h=(give (take b g.glue)) (take (abs g) h.glue)", 0, ""},
		{"glue twice", "g=(give a) h=(give b) (add (take c g.glue) (take d h.glue))", 0, ""},
	} {
		f := newGreedyFolder()
		outputs := dagtext.Build(f.dag, c.dag)
		if err := f.dag.SelectWith(f.selectCode); err != nil || f.folds != c.folds || hasCycle(f.dag) {
			t.Errorf("%s: %d folds, want %d and no cycle (%v)", c.name, f.folds, c.folds, err)
		} else if got := dagtext.Spell(f.dag, outputs...); c.want != "" && got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

// hasCycle reports whether a node, or a run of glued ones, depends on itself.
func hasCycle(dag *runtime.DAG) bool {
	run := func(n *runtime.SDNode) *runtime.SDNode {
		for len(n.Operands) > 0 && n.Operands[len(n.Operands)-1].Type == runtime.Glue {
			n = n.Operands[len(n.Operands)-1].Node
		}
		return n
	}
	inputs := map[*runtime.SDNode][]*runtime.SDNode{}
	position := map[*runtime.SDNode]int{}
	for i, n := range dag.Nodes() {
		position[n] = i + 1
		for _, v := range n.Operands {
			if at := position[v.Node]; at == 0 || v.Node == n {
				return true
			} else if run(v.Node) != run(n) {
				inputs[run(n)] = append(inputs[run(n)], run(v.Node))
			}
		}
	}
	isOpen := map[*runtime.SDNode]bool{}
	var loops func(n *runtime.SDNode) bool
	loops = func(n *runtime.SDNode) bool {
		if open, seen := isOpen[n]; seen {
			return open
		}
		isOpen[n] = true
		isOpen[n] = slices.ContainsFunc(inputs[n], loops)
		return isOpen[n]
	}
	return loops(run(dag.Root().Node))
}

// randomAccesses returns a DAG in which each access has an immediate of its own as its address.
func randomAccesses(r *rand.Rand) string {
	var text strings.Builder
	values, chains := []string{"a"}, []string{"entry"}
	unused, ends := map[string]bool{}, map[string]bool{}
	take := func(from []string, pending map[string]bool) string {
		i := r.IntN(len(from))
		for range 6 { // What has no use yet is what can be folded.
			if !pending[from[i]] {
				i = r.IntN(len(from))
			}
		}
		delete(pending, from[i])
		return from[i]
	}
	for i := range 4 + r.IntN(20) {
		name := fmt.Sprint("n", i)
		choice := r.IntN(12)
		switch {
		case choice < 4:
			fmt.Fprintf(&text, "%s=(load %s #%d) ", name, take(chains, ends), i)
		case choice < 6:
			fmt.Fprintf(&text, "%s=(store %s %s #%d) ", name, take(chains, ends), take(values, unused), i)
		case choice < 7:
			fmt.Fprintf(&text, "%s=(TokenFactor %s %s) ", name, take(chains, ends), take(chains, ends))
		case choice < 11:
			fmt.Fprintf(&text, "%s=(%s %s %s) ", name, []string{"add", "sub"}[choice%2], take(values, unused), take(values, unused))
		default:
			fmt.Fprintf(&text, "g%s=(give %s) %[1]s=(take %[3]s g%[1]s.glue) ", name, take(values, unused), take(values, unused))
			values = append(values, "g"+name)
		}
		if choice < 7 {
			chains, ends[name+".ch"] = append(chains, name+".ch"), true
		}
		if choice < 4 || choice >= 7 {
			values, unused[name] = append(values, name), true
		}
	}
	for _, name := range slices.Concat(values, chains) {
		if unused[name] || ends[name] {
			text.WriteString(name + " ")
		}
	}
	return text.String()
}

// accessOrder returns, by address, the set of accesses that each is made after or with.
func accessOrder(dag *runtime.DAG) (after [32]uint32) {
	below := map[*runtime.SDNode]uint32{}
	for _, n := range dag.Nodes() {
		if n.Opcode == runtime.TargetConstant {
			below[n] = 1 << n.Imm
		}
		for _, v := range n.Operands {
			below[n] |= below[v.Node]
		}
		for _, v := range n.Operands {
			if v.Node.Opcode != runtime.TargetConstant {
				continue
			}
			if after[v.Node.Imm] != 0 {
				return [32]uint32{} // The access is made twice.
			}
			after[v.Node.Imm] = below[n]
		}
	}
	return after
}

func TestFoldingKeepsTheOrderOfAccesses(t *testing.T) {
	r, f := rand.New(rand.NewPCG(2, 3)), newGreedyFolder()
	for range 5000 {
		text := randomAccesses(r)
		f.dag.Reset()
		dagtext.Build(f.dag, text)
		before := accessOrder(f.dag)
		if err := f.dag.SelectWith(f.selectCode); err != nil || hasCycle(f.dag) {
			t.Fatalf("%s\nhas a cycle or an error (%v):\n%s", text, err, f.dag)
		}
		for i, after := range accessOrder(f.dag) {
			if before[i]&^after != 0 {
				t.Fatalf("%s\naccess %d is lost, repeated or moved up:\n%s", text, i, f.dag)
			}
		}
	}
	if f.folds < 2500 {
		t.Errorf("only %d folds", f.folds)
	}
}

func TestResultsOfSeveralInstructions(t *testing.T) {
	f := newGreedyFolder()
	r, i32 := &f.r, []runtime.MVT{runtime.I32}
	for _, c := range []struct {
		dag, want string
		rewrite   func(values []runtime.SDValue)
	}{
		{"x=(load (store v q) p) x (store x.ch v p)", "(FOLD<> (INNER<> p ^store) ^INNER) (store<> ^FOLD v p)", func(v []runtime.SDValue) {
			r.Finish(impl.Root{Opcode: opFolded, Types: i32}, r.Ordered(opInner, i32, v[0]))
		}},
		{"x=(CopyToReg:glue (store v q) %R0 a) (call x.ch p x.glue)", "(FOLD (INNER p ^store) ^INNER ~(CopyToReg ^store %R0 a))", func(v []runtime.SDValue) {
			r.Finish(impl.Root{Opcode: opFolded}, r.Ordered(opInner, i32, v[0]))
		}},
		{"g=(give a) (take b g.glue)", "(FOLD ~(CopyToReg %R0 b ~(give a)))", func(v []runtime.SDValue) {
			r.CopyIn(1, v[0])
			r.Finish(impl.Root{Opcode: opFolded, Types: i32})
		}},
		{"x=(saddo a b) x x.1", "(FOLD b).1 (FOLD b)", func([]runtime.SDValue) {
			r.Finish(impl.Root{Opcode: opFolded, Types: append(i32, runtime.I32), Results: []int{1, 0}, Variadic: true, Fixed: 1})
		}},
		{"x=(load (store v q) p) x (store x.ch v p)", "p (store<> ^store v p)", func(v []runtime.SDValue) { r.Forward(v[0]) }},
	} {
		f.dag.Reset()
		outputs := dagtext.Build(f.dag, c.dag)
		n := outputs[0].Node
		impl.Focus(f.dag, n)
		r.Begin(f.dag, n)
		c.rewrite(isel.Values(n))
		if got := dagtext.Spell(f.dag, outputs...); got != c.want || f.dag.Err() != nil {
			t.Errorf("%s: got %s, want %s (%v)", c.dag, got, c.want, f.dag.Err())
		}
	}
}

func TestQueries(t *testing.T) {
	dag := newGreedyFolder().dag
	value := func(text string) runtime.SDValue { return dagtext.Build(dag, text)[0] }
	for text, want := range map[string]bool{
		"(lanes:v2i8 255 undef)":                 true,
		"(bitconvert:i16 (lanes:v2i8 -1 0x1ff))": true,
		"(lanes:v2i8 -1 127)":                    false,
		"(lanes:v2i8 undef undef)":               false,
		"(lanes:v2i8 -1 a)":                      false,
		"(bitconvert:v2i8 (lanes:i16 5))":        false,
		"a:v2i8":                                 false,
	} {
		if got := impl.IsSplat(dag, value(text), -1, opLanes); got != want {
			t.Errorf("IsSplat of %s is %v", text, got)
		}
	}
	for text, want := range map[string]bool{"slot": true, "@f": true, "pool": true, "5": false, "a": false} {
		if got := impl.IsSymbolic(dag.Immediate(value(text))); got != want {
			t.Errorf("IsSymbolic of %s is %v", text, got)
		}
	}
	if impl.MemoryScalar(dag, value("(load:v2i8 p)").Node) != runtime.I8 || impl.MemoryScalar(dag, value("(load p)").Node) != runtime.I32 {
		t.Error("MemoryScalar is wrong")
	}
}
