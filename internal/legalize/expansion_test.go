package legalize

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/opaque"
	rt "github.com/tdgo/tdgo/runtime"
)

// buildExpansion makes the nodes of e just as they are listed.
func buildExpansion(d *rt.DAG, e *expansion, pattern int64, operands []rt.SDValue) (chain rt.SDValue, results []rt.SDValue) {
	values := append(slices.Clone(operands), make([]rt.SDValue, maxOperands-len(operands))...)
	for _, step := range e.steps {
		var v rt.SDValue
		switch {
		case step.copied:
			v = d.Constant(step.Type, pattern)
		case step.Op == rt.ConstantPool:
			v = d.ConstantPool(step.Type, uint64(pattern))
		case step.Op.IsLeaf():
			v = opaque.Open(d).Leaf(step.Op, step.Type, step.imm)
		default:
			var inputs []rt.SDValue
			for _, i := range step.inputs {
				inputs = append(inputs, values[i])
			}
			if v = Build(step.Form, d, d.Entry(), rt.Monotonic, inputs...).Value(); step.accessesMemory() {
				chain = v.Chain()
			}
		}
		values = append(values, v)
	}
	for _, i := range e.results {
		if values[i].Type != rt.Chain {
			results = append(results, values[i])
		}
	}
	return chain, results
}

// formsToExpand adds to Forms those that only expansions and unusual DAGs have.
func formsToExpand() []Form {
	forms := Forms(everyScalar()...)
	for _, f := range forms {
		switch {
		case f.shape() == shapeCount && f.Type == rt.I16:
			forms = append(forms, Form{Op: f.Op, Type: rt.I8, From: rt.I64}, Form{Op: f.Op, Type: rt.I32, From: rt.I16})
		case f.isAtomic() && f.Type == rt.I8:
			if f.Type = rt.I32; f.Op == rt.AtomicLoad {
				f.Ext = rt.ZeroExt
			}
			forms = append(forms, f)
		}
	}
	return append(forms, Form{Op: rt.AtomicLoad, Type: rt.F32, From: rt.F32}, Form{Op: rt.AtomicStore, Type: rt.F32, From: rt.F32})
}

func TestEveryExpansionMeansWhatItReplaces(t *testing.T) {
	types := everyWidth().plan().types
	types.count, types.boolean = rt.NoType, rt.I1
	count := 0
	for _, f := range formsToExpand() {
		for _, e := range expansionsOf(f, &types) {
			if e.only != nil {
				continue // TestSelectOfConstants has their operands.
			}
			pattern := int64(math.Float32bits(-1.5))
			want := formCase(OperandTypes(f, rt.NoType), func(d *rt.DAG, operands []rt.SDValue) (rt.SDValue, []rt.SDValue) {
				if f.Op == rt.ConstantFP {
					return d.Entry(), []rt.SDValue{d.ConstantFPBits(f.Type, uint64(pattern))}
				}
				return buildForm(d, f, operands)
			})
			got := formCase(OperandTypes(f, rt.NoType), func(d *rt.DAG, operands []rt.SDValue) (rt.SDValue, []rt.SDValue) {
				return buildExpansion(d, e, pattern, operands)
			})
			if err := differ(want.dag(nil, rt.I64), got.dag(nil, rt.I64), want.inputs, nil, *legalInputs); err != nil {
				t.Errorf("%v, %q: %v", f, e.name, err)
			}
			count++
		}
	}
	t.Logf("%d expansions", count)
}

func TestRanksFall(t *testing.T) {
	eachTinyTarget(t, func(t *testing.T, m *tinyTarget) {
		p, expanded := m.plan(), 0
		for _, f := range formsToExpand() {
			p.Support(f)
		}
		for c := range p.choices.Values() {
			if c == nil {
				continue
			}
			if c.expansion == nil {
				continue
			}
			expanded++
			for _, e := range append(c.shortcuts, c.expansion) {
				for _, step := range e.steps {
					if step.need != nil && step.need.cost >= c.cost {
						t.Errorf("%v has rank %d, but %q needs %v of rank %d", c.Form, c.cost, e.name, step.Form, step.need.cost)
					}
				}
			}
		}
		if expanded == 0 {
			t.Error("nothing is expanded")
		}
	})
}

func TestChoicesDoNotDependOnTheOrderOfQuestions(t *testing.T) {
	eachTinyTarget(t, func(t *testing.T, m *tinyTarget) {
		describe := func(c *choice) string {
			if c.expansion == nil {
				return fmt.Sprint(c.cost)
			}
			return fmt.Sprint(c.cost, c.expansion.name, len(c.expansion.steps), len(c.shortcuts))
		}
		forwards, backwards, forms := m.plan(), m.plan(), formsToExpand()
		for _, f := range slices.Backward(forms) {
			backwards.Support(f)
		}
		for _, f := range forms {
			if a, b := describe(forwards.choose(f)), describe(backwards.choose(f)); a != b {
				t.Errorf("%v: %s or %s", f, a, b)
			}
		}
	})
}

func TestSupport(t *testing.T) {
	for _, c := range []struct {
		target *tinyTarget
		form   Form
		want   Support
	}{
		{rich64(), Form{Op: rt.Add, Type: rt.I64}, Native},
		{rich64(), Form{Op: rt.Add, Type: rt.I8}, Promoted},
		{rich64(), Form{Op: rt.Rotr, Type: rt.I32}, Promoted},
		{rich64(), Form{Op: rt.Rotr, Type: rt.I16}, Expanded},
		{rich64(), Form{Op: rt.Ctpop, Type: rt.I8}, Expanded},
		{rich64(), Form{Op: rt.BrTable}, Expanded},
		{rich64(), Form{Op: rt.FMA, Type: rt.F64}, Unsupported},
		{rich64(), Form{Op: rt.SetCC, Type: rt.I64, From: rt.I64, Cond: rt.SetLT}, Native},
		{rich64(), Form{Op: rt.SetCC, Type: rt.I1, From: rt.I64, Cond: rt.SetLT}, Promoted},
		{rich64(), Form{Op: rt.SetCC, Type: rt.I64, From: rt.I64, Cond: rt.SetGE}, Expanded},
		{rich64(), Form{Op: rt.Add, Type: rt.FirstTargetType}, Unsupported},
		{bare32(), Form{Op: rt.Add, Type: rt.I64}, Unsupported},
		{hooked(), Form{Op: rt.Sub, Type: rt.I8}, Lowered},
	} {
		if got := c.target.plan().Support(c.form); got != c.want {
			t.Errorf("%s: support of %v is %d, want %d", c.target.name, c.form, got, c.want)
		}
	}
}

func TestFormOfUndoesBuild(t *testing.T) {
	names := map[string]bool{}
	for _, f := range formsToExpand() {
		if names[f.String()] {
			t.Errorf("two forms are called %v", f)
		}
		names[f.String()] = true
		d := rt.NewDAG(nil)
		var operands []rt.SDValue
		for _, typ := range OperandTypes(f, rt.I64) {
			operands = append(operands, d.Undef(typ))
		}
		if operands == nil {
			continue
		}
		if n := Build(f, d, d.Entry(), rt.Monotonic, operands...); d.Err() != nil || FormOf(n) != f {
			t.Errorf("%v: %v", f, d.Err())
		}
	}
}
