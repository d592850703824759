package runtime_test

import (
	"errors"
	"testing"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/test/dagtext"
	"github.com/tdgo/tdgo/runtime"
)

func morphToAny(dag *runtime.DAG) func(*runtime.SDNode) *runtime.SDNode {
	return func(n *runtime.SDNode) *runtime.SDNode {
		return dag.Morph(n, opAny, n.Operands...)
	}
}

// checkUses compares the use counts with the operands of the live nodes.
func checkUses(t *testing.T, dag *runtime.DAG) {
	t.Helper()
	uses := map[runtime.SDValue]int{dag.Root(): 1}
	for _, n := range dag.Nodes() {
		for _, v := range n.Operands {
			uses[v]++
		}
	}
	for v, want := range uses {
		if v != v.Resolve() || v.Uses() != want {
			t.Errorf("result %d of %s has %d uses, want %d", v.ResNo, dag.NodeString(v.Node), v.Uses(), want)
		}
	}
}

// Each rewrite is given the sub or saddo, with its operands. Other nodes become ANY.
func TestRewriting(t *testing.T) {
	dag, other := newSmallDAG(), newSmallDAG()
	const i32 = runtime.I32
	pair := []runtime.MVT{i32, i32}
	type (
		node  = runtime.SDNode
		value = runtime.SDValue
	)
	const one, two = "(sub (abs a) b)", "x=(saddo (abs a) b) x x.1 x.1"
	for _, c := range []struct {
		dag, want string // which starts with ! for a mistake
		rewrite   func(n *node, a, b value)
	}{
		{one, "(PAIR b (ANY a))", func(n *node, a, b value) { dag.Morph(n, opPair, b, a) }},
		{one, "(ANY b)", func(n *node, _, _ value) { dag.Morph(n, opAny, n.Operands[1:]...) }},
		{one, "(ANY b b b (ANY a))", func(n *node, a, b value) { dag.Morph(n, opAny, b, b, b, a) }},
		{one, "(ANY a)", func(n *node, a, _ value) { opaque.Open(dag).ReplaceNode(n, a.Node) }},
		{one, "(PAIR b b)", func(n *node, _, b value) { opaque.Open(dag).ReplaceNode(n, dag.Node(opPair, i32, b, b).Node) }},
		{one, "(ANY b (ANY))", func(n *node, _, b value) { opaque.Open(dag).ReplaceNode(n, dag.BinaryImm(runtime.Add, b, 1).Node) }},
		{one, "(PAIR b b)", func(n *node, _, b value) { opaque.Open(dag).ReplaceNode(n, dag.MultiNode(opPair, pair, b, b)) }},
		{one, "b", func(n *node, _, b value) { dag.Replace(n, b); opaque.Open(dag).ReplaceNode(n, b.Node) }},
		{one, "b", func(n *node, _, b value) { dag.Unary(runtime.Abs, n.Value()); dag.Replace(n, b) }},
		{two, "b (ANY a) (ANY a)", func(n *node, a, b value) { dag.Replace(n, b, a) }},
		{two, "(ANY b) (ANY b).1 (ANY b).1", func(n *node, _, b value) { opaque.Open(dag).ReplaceNode(n, dag.MultiNode(opAny, pair, b)) }},

		{one, "!is no value of this DAG", func(n *node, _, _ value) { dag.Morph(n, opAny, value{}) }},
		{one, "!is no value of this DAG", func(n *node, _, _ value) { dag.Morph(n, opAny, other.Undef(i32)) }},
		{one, "!by its own user", func(n *node, _, _ value) { dag.Morph(n, opAny, n.Value()) }},
		{one, "!its own user", func(n *node, _, _ value) { dag.Morph(n, opAny, dag.Node(opAny, i32, n.Value())) }},
		{one, "!its own user", func(n *node, _, _ value) { opaque.Open(dag).ReplaceNode(n, dag.Node(opAny, i32, n.Value()).Node) }},
		{one, "!its own user", func(n *node, _, _ value) { dag.Replace(n, dag.Unary(runtime.Abs, dag.Unary(runtime.Abs, n.Value()))) }},
		{one, "!replaced by itself", func(n *node, _, _ value) { dag.Replace(n, n.Value()) }},
		{one, "!by no value of this DAG", func(n *node, _, _ value) { opaque.Open(dag).ReplaceNode(n, other.Node(opAny, i32).Node) }},
		{one, "!is i32, but was replaced by f32", func(n *node, _, _ value) { opaque.Open(dag).ReplaceNode(n, dag.Undef(runtime.F32).Node) }},
		{one, "!after it had been replaced", func(n *node, a, b value) { dag.Replace(n, a); dag.Replace(n, b) }},
		{one, "!did not select it", func(*node, value, value) {}},
		{two, "!has 2 results, but was replaced by 1", func(n *node, a, _ value) { dag.Replace(n, a) }},
		{two, "!result 1 of saddo is i32", func(n *node, a, _ value) { opaque.Open(dag).ReplaceNode(n, a.Node) }},
		{two, "!is gone", func(n *node, a, _ value) { dag.Replace(n, a, value{}) }},
		{one, "!selection does not end", func(n *node, a, b value) { dag.Replace(n, dag.Binary(runtime.Sub, a, b)) }},
	} {
		dag.Reset()
		outputs := dagtext.Build(dag, c.dag)
		err := dag.SelectWith(func(n *node) *node {
			if n.Opcode != runtime.Sub && n.Opcode != runtime.SAddO {
				return morphToAny(dag)(n)
			}
			c.rewrite(n, n.Operand(0), n.Operand(1))
			return n
		})
		if c.want[0] == '!' {
			wantMistake(t, err, c.want[1:])
		} else if got := dagtext.Spell(dag, outputs...); got != c.want || err != nil {
			t.Errorf("got %s, want %s (%v)", got, c.want, err)
		} else {
			checkUses(t, dag)
		}
	}
}

func TestNewNodesTakeTheTagOfTheSelectedOne(t *testing.T) {
	dag := newSmallDAG()
	dag.SetTag(5)
	x := dag.Undef(runtime.I32)
	dag.SetTag(6)
	dag.SetRoot(dag.Unary(runtime.Abs, x))
	err := dag.SelectWith(func(n *runtime.SDNode) *runtime.SDNode {
		if n.Opcode == runtime.Abs {
			return opaque.Open(dag).ReplaceNode(n, dag.Unary(runtime.BSwap, x).Node)
		}
		return nil
	})
	var failure *runtime.CannotSelectError
	ok := errors.As(err, &failure)
	if want := "cannot select t3: i32 = bswap i32 t1 (tag 6)"; !ok || failure.Tag != 6 || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestWhatCannotBeSelectedFrom(t *testing.T) {
	for _, dag := range []*runtime.DAG{nil, new(runtime.DAG)} {
		if dag.SelectWith(nil) == nil {
			t.Error("no error without NewDAG")
		}
	}
	dag := newSmallDAG()
	dag.Undef(runtime.I32)
	wantMistake(t, dag.SelectWith(nil), "call SetRoot")
	if opaque.Open(dag).Focus(dag.Entry().Node) {
		t.Error("Focus accepts a DAG with a mistake")
	}

	for text, isLost := range map[string]bool{
		"x=(store v p) a": true, "x=(load<volatile> p) a": true, "x=(atomic_load<acquire> p) a": true, "x=(load p) a": false,
	} {
		dag.Reset()
		dagtext.Build(dag, text)
		if err := dag.SelectWith(morphToAny(dag)); isLost {
			wantMistake(t, err, "the root does not depend on")
		} else if checkUses(t, dag); err != nil {
			t.Error(err)
		}
	}

	dag.Reset()
	root := dagtext.Build(dag, "(store v p)")[0].Node
	dag.Replace(root, runtime.SDValue{})
	wantMistake(t, dag.SelectWith(nil), "the root was replaced by no value")
}

func TestRehearsalChangesNothing(t *testing.T) {
	dag := newSmallDAG()
	n := dagtext.Build(dag, "(sub a b)")[0].Node
	before, called := dag.String(), false
	opaque.Open(dag).Rehearse(n, func() {
		x := dag.Node(opAny, runtime.I32, n.Operand(0))
		dag.Morph(n, opAny, x)
		dag.Replace(n, x)
		called = true
	})
	if checkUses(t, dag); dag.String() != before || !called || dag.Err() != nil {
		t.Errorf("got:\n%s\nwant:\n%s(%v)", dag, before, dag.Err())
	}
	if dag.Binary(runtime.Sub, n.Operand(0), n.Operand(1)).Node != n {
		t.Error("equal nodes are no longer merged")
	}
}

func TestResetEndsARehearsalThatPanicked(t *testing.T) {
	dag := newSmallDAG()
	func() {
		defer func() { _ = recover() }()
		opaque.Open(dag).Rehearse(dagtext.Build(dag, "(sub a b)")[0].Node, func() { panic("in a hook") })
	}()
	dag.Reset()
	if n := morphToAny(dag)(dagtext.Build(dag, "(sub a b)")[0].Node); n.Opcode != opAny {
		t.Errorf("the node was not rewritten: %v", dag.Err())
	}
}

func TestMayDependOn(t *testing.T) {
	dag := newSmallDAG()
	values := dagtext.Build(dag, "x=(load p) x y=(load q) y (store y.ch v r) (abs x)")
	x, y, store, abs := values[0], values[1], values[2], values[3]
	dependsOn := func(v, on runtime.SDValue) bool {
		return opaque.Open(dag).MayDependOn([]runtime.SDValue{v}, []*runtime.SDNode{on.Node})
	}
	if !dependsOn(x, x) || !dependsOn(store, y) || dependsOn(store, x) || dependsOn(x, abs) {
		t.Error("a dependence is wrong")
	}
	// An early node that comes to use a later one must not be passed over for its number.
	dag.Morph(x.Node, opAny, store)
	if !dependsOn(x, y) {
		t.Error("a new dependence is missed")
	}

	for depth, want := range map[int]bool{100: false, 5000: true} {
		dag.Reset()
		first, v := dag.Undef(runtime.I32), dag.Constant(runtime.I32, 0)
		for range depth {
			v = dag.Unary(runtime.Abs, v)
		}
		if got := dependsOn(v, first); got != want {
			t.Errorf("%d nodes apart: got %v, want %v, as the budget decides", depth, got, want)
		}
		if dependsOn(v, dag.Undef(runtime.I64)) {
			t.Error("the search is not bounded by the order of nodes")
		}
	}
}
