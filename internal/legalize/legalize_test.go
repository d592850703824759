package legalize

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// operations returns the forms that have operands, and that m can do.
func (m *tinyTarget) operations() []Form {
	return slices.DeleteFunc(formsToExpand(), func(f Form) bool {
		lacks := func(t rt.MVT) bool { return t != rt.NoType && !slices.Contains(m.types, t) }
		return f.Op == rt.FMA || lacks(f.Type) || lacks(f.From) || OperandTypes(f, rt.NoType) == nil
	})
}

func constantOf(d *rt.DAG, v interp.Value) rt.SDValue {
	if isFloatType(v.Type) {
		return d.ConstantFPBits(v.Type, v.Bits)
	}
	return d.Constant(v.Type, v.Int())
}

func valueCase(build func(d *rt.DAG, in []rt.SDValue) rt.SDValue, inputs ...rt.MVT) legalCase {
	return formCase(inputs, func(d *rt.DAG, in []rt.SDValue) (rt.SDValue, []rt.SDValue) {
		v := build(d, in)
		if v.Type == rt.Chain {
			return v, nil
		}
		return v.Chain(), []rt.SDValue{v}
	})
}

func TestLegalizeEveryOperation(t *testing.T) {
	eachTinyTarget(t, func(t *testing.T, m *tinyTarget) {
		rng := rand.New(rand.NewPCG(2, 3))
		for _, f := range m.operations() {
			types := OperandTypes(f, rt.NoType)
			m.check(t, f.String(), formCase(types, func(d *rt.DAG, operands []rt.SDValue) (rt.SDValue, []rt.SDValue) {
				return buildForm(d, f, operands)
			}), *legalInputs/4)

			for i, typ := range types {
				for range *legalInputs / 100 * min(typ.Bits(), 1) {
					k := boundaryOf(rng, typ)
					m.check(t, fmt.Sprintf("%v with operand %d = %v", f, i, k), formCase(types, func(d *rt.DAG, operands []rt.SDValue) (rt.SDValue, []rt.SDValue) {
						operands[i] = constantOf(d, k)
						return buildForm(d, f, operands)
					}), 8)
				}
			}
		}
	})
}

// TestLegalizeExpressions feeds each operation with the results of others, whose upper bits may hold anything.
func TestLegalizeExpressions(t *testing.T) {
	eachTinyTarget(t, func(t *testing.T, m *tinyTarget) {
		forms := slices.DeleteFunc(m.operations(), Form.accessesMemory)
		for seed := range uint64(2 * *legalInputs) {
			m.check(t, fmt.Sprint("seed ", seed), formCase(m.types, func(d *rt.DAG, values []rt.SDValue) (rt.SDValue, []rt.SDValue) {
				rng := rand.New(rand.NewPCG(seed, 4))
				for range 8 {
					f := forms[rng.IntN(len(forms))]
					var operands []rt.SDValue
					for _, typ := range OperandTypes(f, rt.NoType) {
						same := slices.DeleteFunc(slices.Clone(values), func(v rt.SDValue) bool { return v.Type != typ })
						same = append(same[max(len(same)-2, 0):], constantOf(d, boundaryOf(rng, typ)))
						operands = append(operands, same[rng.IntN(len(same))])
					}
					_, results := buildForm(d, f, operands)
					values = append(values, results...)
				}
				return d.Entry(), values[len(m.types):]
			}), 10)
		}
	})
}

// TestLegalizeForRandomTargets lets a target have any types and operations. It
// may be refused what it asks, but must never be given what is wrong or illegal.
func TestLegalizeForRandomTargets(t *testing.T) {
	forms, accepted := formsToExpand(), 0
	for seed := range uint64(*legalInputs) {
		rng := rand.New(rand.NewPCG(seed, 5))
		m := &tinyTarget{}
		for _, typ := range everyScalar() {
			if rng.IntN(3) > 0 {
				m.state(Fact{Kind: InRegisters}, Form{Type: typ})
			}
		}
		m.state(Fact{Kind: BooleanType}, Form{Type: everyScalar()[rng.IntN(5)]})
		m.state(Fact{Kind: ShiftCountType}, Form{Type: everyScalar()[rng.IntN(5)]})
		m.selects(everyScalar(), rt.Constant, rt.Undef)
		share, reachesPool := 3+rng.IntN(7), m.plan().PointerType() >= rt.I32 // The interpreter's pool is high in memory.
		m.state(Fact{Kind: Selected}, slices.DeleteFunc(slices.Clone(forms), func(f Form) bool {
			return rng.IntN(10) >= share || f.From == rt.I1 || f.Op == rt.ConstantPool && !reachesPool
		})...)
		for range 30 {
			f := forms[rng.IntN(len(forms))]
			if OperandTypes(f, rt.NoType) == nil {
				continue
			}
			c := formCase(OperandTypes(f, rt.NoType), func(d *rt.DAG, operands []rt.SDValue) (rt.SDValue, []rt.SDValue) {
				return buildForm(d, f, operands)
			})
			got := c.dag(nil, rt.I16)
			err := m.legalize(got)
			if errors.As(err, new(*Error)) {
				continue
			}
			if accepted++; err == nil {
				err = differ(c.dag(nil, rt.I16), got, c.inputs, nil, 8)
			}
			if err != nil || m.illegalNode(got) != nil {
				t.Fatalf("seed %d, %v: %v, in\n%v", seed, f, err, got)
			}
		}
	}
	if accepted < 5**legalInputs {
		t.Errorf("only %d operations were legalized", accepted)
	}
}

func TestLegalizeConditions(t *testing.T) {
	eachTinyTarget(t, func(t *testing.T, m *tinyTarget) {
		for _, f := range m.operations() {
			if f.Op != rt.SetCC {
				continue
			}
			m.check(t, "select on "+f.String(), valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue {
				return d.Select(d.SetCC(rt.I16, in[0], in[1], f.Cond), in[2], in[3])
			}, f.From, f.From, rt.I32, rt.I32), 16)
			m.check(t, "branch on "+f.String(), valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue {
				c := d.SetCC(rt.I1, in[0], in[1], f.Cond)
				return d.Br(d.BrCond(d.CopyToReg(d.Entry(), rt.Virtual(firstSink), c), c, 1), 2)
			}, f.From, f.From), 16)
		}
	})
}

func TestSelectOfConstants(t *testing.T) {
	m := bare64()
	for _, typ := range []rt.MVT{rt.I1, rt.I8, rt.I64} {
		values := []int64{0, 1, -1, 2, leastInteger(typ), ^leastInteger(typ)}
		for _, y := range values {
			for _, z := range values {
				m.check(t, fmt.Sprint(typ, y, z), valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue {
					return d.Select(in[0], d.Constant(typ, wrapTo(typ, y)), d.Constant(typ, wrapTo(typ, z)))
				}, rt.I1), 8)
			}
		}
	}
}

func TestLegalizeOddTypes(t *testing.T) {
	eachTinyTarget(t, func(t *testing.T, m *tinyTarget) {
		for _, wide := range m.types[1 : len(m.types)-2] {
			for _, other := range m.types[:len(m.types)-2] {
				for op := rt.Shl; op <= rt.Rotr; op++ {
					m.check(t, fmt.Sprint(op, wide, "by", other), valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue {
						return d.Binary(op, in[0], in[1])
					}, wide, other), 20)
				}
				m.check(t, fmt.Sprint("flag", wide, other), valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue {
					_, flag := d.Checked(rt.UAddO, other, in[0], in[1])
					return flag
				}, wide, wide), 20)
				for op := rt.FPToSIntSat; op <= rt.FPToUIntSat && other < wide; op++ {
					m.check(t, fmt.Sprint(op, wide, "within", other), valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue {
						return d.Node(op, wide, in[0], d.ValueType(other))
					}, rt.F64), 20)
				}
			}
		}
		m.check(t, "table", valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue {
			return d.BrTable(d.Entry(), d.BinaryImm(rt.And, in[0], 3), 5, 7, 6, 7)
		}, rt.I8), 40)
		m.check(t, "narrow address", valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue {
			return d.Load(d.Entry(), rt.I8, d.BinaryImm(rt.Add, d.BinaryImm(rt.And, in[0], 7), cellAddress))
		}, m.types[len(m.types)-3]), 20)
		m.check(t, "return", valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue {
			return d.Return(d.Entry(), rt.Arg{Reg: rt.Virtual(firstSink), Value: d.SetCC(rt.I1, in[0], in[1], rt.SetGE)},
				rt.Arg{Reg: rt.Virtual(firstSink + 1), Value: d.ConstantFP(rt.F32, 2)})
		}, rt.I8, rt.I8), 20)
	})
}

func opcodesOf(d *rt.DAG) string {
	var names []string
	for _, n := range d.Nodes() {
		if !n.Opcode.IsSelected() && n.Opcode != rt.Constant {
			names = append(names, d.Description().OpcodeName(n.Opcode))
		}
	}
	return strings.Join(names, " ")
}

func TestWhatLegalizingMakes(t *testing.T) {
	type builder = func(d *rt.DAG, x, y rt.SDValue) rt.SDValue
	binary := func(op rt.Opcode) builder {
		return func(d *rt.DAG, x, y rt.SDValue) rt.SDValue { return d.Binary(op, x, y) }
	}
	for _, c := range []struct {
		typ   rt.MVT
		build builder
		want  string
	}{
		{rt.I32, binary(rt.Add), "add"},
		{rt.I32, binary(rt.Sra), "sraw"},
		{rt.I32, binary(rt.Rotl), "sub rotrw"},
		{rt.I32, func(d *rt.DAG, x, _ rt.SDValue) rt.SDValue { return d.BinaryImm(rt.Sra, x, 3) }, "sext_inreg sra"},
		{rt.I32, func(d *rt.DAG, x, y rt.SDValue) rt.SDValue { return d.SetCC(rt.I8, x, y, rt.SetUGT) }, "sext_inreg sext_inreg setcc"},
		{rt.I64, func(d *rt.DAG, x, y rt.SDValue) rt.SDValue { return d.SetCC(rt.I1, x, y, rt.SetLE) }, "setcc xor"},
		{rt.I64, func(d *rt.DAG, x, y rt.SDValue) rt.SDValue {
			return d.BrCond(d.Entry(), d.SetCC(rt.I1, x, y, rt.SetLE), 1)
		}, "setcc brcond"},
		{rt.I64, func(d *rt.DAG, x, y rt.SDValue) rt.SDValue {
			return d.Select(d.SetCC(rt.I1, x, y, rt.SetLT), d.Constant(rt.I64, 0), x)
		}, "setcc add and"},
		{rt.I32, func(d *rt.DAG, x, _ rt.SDValue) rt.SDValue { return d.Node(rt.UIntToFP, rt.F64, x) }, "and sint_to_fp"},
		{rt.F64, func(d *rt.DAG, _, _ rt.SDValue) rt.SDValue { return d.ConstantFP(rt.F64, 0) }, "fpimm"},
		{rt.F64, func(d *rt.DAG, _, _ rt.SDValue) rt.SDValue { return d.ConstantFP(rt.F64, 1) }, "constpool load"},
	} {
		m := rich64()
		d := rt.NewDAG(&m.desc)
		d.SetRoot(c.build(d, d.Input(c.typ, rt.Virtual(1)), d.Input(c.typ, rt.Virtual(2))))
		if err := m.legalizeOnly(d); err != nil || opcodesOf(d) != c.want || m.illegalNode(d) != nil {
			t.Errorf("got %s, %v; want %s", opcodesOf(d), err, c.want)
		}
	}
}

func TestTagsSurviveLegalizing(t *testing.T) {
	m := bare64()
	d := rt.NewDAG(&m.desc)
	x, y := d.Input(rt.I64, rt.Virtual(1)), d.Input(rt.I64, rt.Virtual(2))
	d.SetTag(1)
	x = d.Binary(rt.URem, x, y)
	d.SetTag(2)
	x = d.SetCC(rt.I64, x, y, rt.SetGE)
	d.SetTag(3)
	d.SetRoot(d.Binary(rt.Add, x, y))
	if err := m.legalizeOnly(d); err != nil {
		t.Fatal(err)
	}
	want := map[rt.Opcode]rt.Tag{rt.UDiv: 1, rt.Mul: 1, rt.Sub: 1, rt.SetCC: 2, rt.Xor: 2, rt.Add: 3}
	for _, n := range d.Nodes() {
		if tag, ok := want[n.Opcode]; ok && n.Tag != tag {
			t.Errorf("%s has tag %d, want %d", n.Opcode, n.Tag, tag)
		}
		delete(want, n.Opcode)
	}
	if len(want) > 0 {
		t.Errorf("no node for %v in\n%v", want, d)
	}
}

// featureTarget has multiplication, floats and fused multiply-add only under conditions.
func featureTarget() *tinyTarget {
	m := &tinyTarget{table: LegalTable{Conditions: []string{"m", "", "f", "fma", "c"}}, holds: make([]bool, 5)}
	m.state(Fact{Kind: InRegisters}, Form{Type: rt.I32}, Form{Type: rt.F32})
	m.selects([]rt.MVT{rt.I32}, rt.Constant, rt.Add, rt.Sub, rt.And)
	m.state(Fact{Kind: Selected, When: []int{0}}, Form{Op: rt.Mul, Type: rt.I32}, Form{Op: rt.UDiv, Type: rt.I32})
	m.state(Fact{Kind: Selected, When: []int{1}}, Form{Op: rt.Xor, Type: rt.I32})
	m.state(Fact{Kind: Selected, When: []int{2, 3}}, Form{Op: rt.FMA, Type: rt.F32})
	m.state(Fact{Kind: Selected, When: []int{2}}, Form{Op: rt.SetCC, From: rt.F32, Cond: rt.SetOLT})
	m.state(Fact{Kind: Selected, Lacks: 1 << rt.Acquire}, Form{Op: rt.AtomicSwap, Type: rt.I32, From: rt.I32})
	return m
}

func TestLegalizeErrors(t *testing.T) {
	const lacking = "no pattern, hook or expansion gives it"
	for _, c := range []struct {
		form Form
		want string
	}{
		{Form{Op: rt.Mul, Type: rt.I32}, "mul i32 (tag 7): it needs the feature m"},
		{Form{Op: rt.URem, Type: rt.I8}, "urem i8 (tag 7): it needs the feature m"},
		{Form{Op: rt.UMulO, Type: rt.I32}, "umulo i32 (tag 7): " + lacking},
		{Form{Op: rt.Xor, Type: rt.I32}, "xor i32 (tag 7): " + lacking},
		{Form{Op: rt.AtomicSwap, Type: rt.I32, From: rt.I32}, "atomic_swap i32 (tag 7): " + lacking},
		{Form{Op: rt.FMA, Type: rt.F32}, "fma f32 (tag 7): it needs the features f and fma; there is no soft float"},
		{Form{Op: rt.SetCC, Type: rt.I1, From: rt.F32, Cond: rt.SetOGT}, "setcc setogt f32 (tag 7): it needs the feature f; there is no soft float"},
		{Form{Op: rt.ZeroExtend, Type: rt.I64, From: rt.I32},
			"zext i64 from i32 (tag 7): no register holds an i64, and the legalizer does not split one into narrower integers"},
		{Form{Op: rt.Abs, Type: rt.I64},
			"CopyFromReg i64 (tag 0): no register holds an i64, and the legalizer does not split one into narrower integers"},
		{Form{Op: rt.FPExtend, Type: rt.F64, From: rt.F32}, "fpextend f64 from f32 (tag 7): no register holds an f64; there is no soft float"},
	} {
		d := formCase(OperandTypes(c.form, rt.NoType), func(d *rt.DAG, operands []rt.SDValue) (rt.SDValue, []rt.SDValue) {
			d.SetTag(7)
			defer d.SetTag(8)
			return buildForm(d, c.form, operands)
		}).dag(nil, rt.I32)
		err := featureTarget().legalize(d)
		if !errors.As(err, new(*Error)) || err.Error() != "cannot legalize "+c.want {
			t.Errorf("got  %v\nwant %s", err, c.want)
		}
	}
	if err := featureTarget().legalize(nil); err == nil {
		t.Error("no error without a DAG")
	}
}

func TestErrorSaysThatConstantsAreLacking(t *testing.T) {
	m := &tinyTarget{}
	m.state(Fact{Kind: InRegisters}, Form{Type: rt.I32})
	m.selects([]rt.MVT{rt.I32}, rt.Add, rt.Shl)
	d := valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue { return d.BinaryImm(rt.Mul, in[0], 8) }, rt.I32).dag(nil, rt.I32)
	const want = "cannot legalize mul i32 (tag 0): no pattern, hook or expansion gives it; " +
		"most expansions need a pattern that takes any i32 constant, and there is none"
	if err := m.legalize(d); err == nil || err.Error() != want {
		t.Errorf("got  %v\nwant %s", err, want)
	}
}

func TestLegalizerFollowsTheSubtarget(t *testing.T) {
	m := featureTarget()
	for _, hasMul := range []bool{true, false, true} {
		m.holds[0] = hasMul
		d := valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue { return d.Binary(rt.Mul, in[0], in[1]) }, rt.I32, rt.I32).dag(nil, rt.I32)
		if err := m.legalize(d); (err == nil) != hasMul {
			t.Errorf("with multiplication %v: %v", hasMul, err)
		}
	}
}

func TestFaultyLowerHooks(t *testing.T) {
	for want, lower := range map[string]func(*rt.DAG, *rt.SDNode) Results{
		"the lower hook of sub keeps making nodes": func(d *rt.DAG, n *rt.SDNode) Results {
			return Results{d.Binary(rt.Sub, n.Operands[0], n.Operands[1])}
		},
		"the lower hook of sub gave i8 for result 0, which is i32":   func(d *rt.DAG, _ *rt.SDNode) Results { return Results{d.Undef(rt.I8)} },
		"is not a value of this DAG":                                 func(d *rt.DAG, n *rt.SDNode) Results { return Results{d.Unary(rt.Abs, n.Value())} },
		"the lower hook of sub gave the node that it was to replace": func(_ *rt.DAG, n *rt.SDNode) Results { return Results{n.Value()} },
		"cannot legalize sub i32":                                    func(*rt.DAG, *rt.SDNode) Results { return Results{} },
	} {
		m := everyWidth()
		m.state(Fact{Kind: Taken}, Form{Op: rt.Sub, Type: rt.I32})
		m.lower = lower
		d := valueCase(func(d *rt.DAG, in []rt.SDValue) rt.SDValue { return d.Binary(rt.Sub, in[0], in[1]) }, rt.I32, rt.I32).dag(nil, rt.I64)
		if err := m.legalize(d); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLowerHookOnAnAccess(t *testing.T) {
	m := rich64()
	m.state(Fact{Kind: Offered}, Form{Op: rt.AtomicLoadXor, Type: rt.I16})
	m.lower = func(d *rt.DAG, n *rt.SDNode) Results {
		old := d.Load(n.Operands[0], n.Type, n.Operands[1])
		return Results{old, d.Store(old.Chain(), d.Binary(rt.Xor, old, n.Operands[2]), n.Operands[1])}
	}
	f := Form{Op: rt.AtomicLoadXor, Type: rt.I16, From: rt.I16}
	m.check(t, f.String(), formCase(OperandTypes(f, rt.NoType), func(d *rt.DAG, operands []rt.SDValue) (rt.SDValue, []rt.SDValue) {
		return buildForm(d, f, operands)
	}), 20)
	if got := opcodesOf(m.dag); got != "load xor store" {
		t.Errorf("got %s", got)
	}
}
