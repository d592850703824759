package legal_test

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/legal"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/test/patterntest"
	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

//go:embed testdata/small.td
var small string

func derive(t *testing.T, text string) (*legal.Table, tdfront.Diagnostics) {
	t.Helper()
	records := patterntest.Records(t, text)
	target := patterntest.Model(t, records)
	return legal.Derive(records, tree.Build(target, func(method string) bool {
		return slices.Contains([]string{"Address", "Partial", "Whole", "Hook"}, method)
	}))
}

// answers returns those of the subtarget that has just the named fields.
func answers(table *legal.Table, fields string) (holds []bool) {
	s := legal.Subtarget{}
	for field := range strings.FieldsSeq(fields) {
		s[code.Field(field)] = true
	}
	for _, q := range table.Questions {
		holds = append(holds, q.Holds(s))
	}
	return holds
}

// stated lists the facts that hold on a subtarget, but for those that small.td gives alone.
func stated(table *legal.Table, fields string) string {
	var list []string
	holds := answers(table, fields)
	for _, fact := range table.Facts {
		if slices.ContainsFunc(fact.When, func(c int) bool { return !holds[c] }) || fact.Kind == legalize.InRegisters {
			continue
		}
		for _, f := range fact.Forms {
			text := strings.TrimPrefix(fact.Kind.String()+" "+strings.TrimPrefix(f.String(), "Opcode(0) "), "Selected ")
			if fact.With != rt.NoType {
				text += " with " + fact.With.String()
			}
			if fact.Lacks != 0 {
				text += fmt.Sprintf(" but %06b", fact.Lacks)
			}
			if kind := table.Node(fact.Wide); kind != nil {
				text += " by " + kind.Name
			}
			if f.Op != rt.Undef {
				list = append(list, text)
			}
		}
	}
	slices.Sort(list)
	return strings.Join(list, "; ")
}

func TestDerive(t *testing.T) {
	for _, c := range []struct{ name, text, fields, want string }{
		{"default mode", `def : Binary<add>;`, "", "add i32"},
		{"other mode", `def : Binary<add>;`, "Is64", "add i64"},
		{"without its feature", `let Predicates = [HasMul] in def : Binary<mul>;`, "", ""},
		{"with its feature", `let Predicates = [HasMul] in def : Binary<mul>;`, "HasMul", "mul i32"},
		{"constant operand", `def : Pat<(XLen (add X:$a, 1)), (OP1 X:$a)>;`, "", ""},
		{"immediate operand", `def : Pat<(XLen (add X:$a, imm)), (OP1 X:$a)>;`, "", ""},
		{"same operands", `def : Pat<(XLen (add X:$a, X:$a)), (OP1 X:$a)>;`, "", ""},
		{"result left out", `def none : OptionalDefOperand<XLen, (ops X), (ops (XLen zero_reg))>;
			def LOW : Instruction { let OutOperandList = (outs X:$d, none:$high); let InOperandList = (ins X:$a, X:$b); }
			def : Pat<([XLen, XLen] (uaddo X:$a, X:$b)), (LOW X:$a, X:$b)>;`, "", ""},
		{"nested", `def : Pat<(XLen (add (mul X:$a, X:$b), srcvalue)), (OP2 X:$a, X:$b)>;`, "", ""},
		{"predicate", `def one : PatFrag<(ops node:$a, node:$b), (sub $a, $b), [{ return N.HasOneUse() }]>; def : Binary<one>;`, "", ""},
		{"hook that may decline", `def : Pat<(XLen (shl X:$a, partial:$b)), (OP2 X:$a, partial:$b)>;`, "", ""},
		{"total hook", `def : Pat<(XLen (shl X:$a, total:$b)), (OP2 X:$a, total:$b)>;`, "", "shl i32 with i32"},
		{"missing hook", `def none : ComplexPattern<XLen, 1, "None">, Total; def : Pat<(XLen (sub X:$a, none:$b)), (OP2 X:$a, none:$b)>;`, "", ""},
		{"total hook at the root", `def slot : ComplexPattern<XLen, 1, "Whole", [frameindex]>, Total; def : Pat<(XLen slot:$a), (OP1 slot:$a)>;`, "", "frameindex"},
		{"condition code", `def : Pat<(XLen (setcc (XLen X:$a), X:$b, SETULT)), (OP2 X:$a, X:$b)>;`, "", "setcc setult i32 with i32"},
		{"named type", `def : Pat<(XLen (sext_inreg X:$a, i8)), (OP1 X:$a)>;`, "", "sext_inreg i32 from i8"},
		{"conversion", `def : Pat<(XLen (fp_to_sint F:$a)), (CVT F:$a)>;`, "Is64", "fp_to_sint i64 from f32"},
		{"saturation", `def : Pat<(XLen (fp_to_sint_sat F:$a, i32)), (CVT F:$a)>;`, "", "fp_to_sint_sat i32 from f32"},
		{"narrow saturation", `def : Pat<(XLen (fp_to_sint_sat F:$a, i32)), (CVT F:$a)>;`, "Is64", "Widened fp_to_sint_sat i32 from f32 with i64"},
		{"load", `def : Pat<(XLen (load addr:$a)), (OP1 addr:$a)>;`, "", "load i32"},
		{"extending load", `def : Pat<(XLen (sextloadi8 (XLen X:$a))), (OP1 X:$a)>;`, "", "sign-extending load i32 from i8"},
		{"load at an offset", `def : Pat<(XLen (load (XLen (add X:$a, 4)))), (OP1 X:$a)>;`, "", ""},
		{"aligned load", `def aligned : PatFrag<(ops node:$a), (load $a)> { let IsLoad = 1; let MinAlignment = 4; }
			def : Pat<(XLen (aligned addr:$a)), (OP1 addr:$a)>;`, "", ""},
		{"store", `def : Pat<(truncstorei16 (XLen X:$v), addr:$a), (STORE X:$v, addr:$a)>;`, "", "store i32 to i16"},
		{"indexed store", `def ist : SDNode<"ISD::STORE", SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>, [SDNPHasChain]>;
			def : Pat<(XLen (ist X:$v, X:$a, srcvalue)), (OP2 X:$v, X:$a)>;`, "", ""},
		{"ordering", `def swap : PatFrag<(ops node:$a, node:$v), (atomic_swap $a, $v)> {
				let IsAtomic = 1; let MemoryVT = i32; let IsAtomicOrderingAcquire = 1; }
			def : Pat<(XLen (swap (XLen X:$a), X:$v)), (OP2 X:$a, X:$v)>;`, "Is64", "atomic_swap i64 to i32 but 111011"},
		{"fence", `def : Pat<(atomic_fence (XLen 7), (XLen timm)), (EFFECT)>;`, "", "atomic_fence but 011111"},
		{"branch", `def : Pat<(brcond (XLen X:$c), bb:$b), (BRANCH X:$c, X:$c, bb:$b)>;`, "", "brcond with i32"},
		{"fused branch", `def : Pat<(brcond (XLen (setcc (XLen X:$a), X:$b, SETGE)), bb:$c), (BRANCH X:$a, X:$b, bb:$c)>;`, "", "SelectedUnder setcc setge i32 with i32"},
		{"branch on zero", `def : Pat<(brcond (XLen (setcc (XLen X:$a), 0, SETGE)), bb:$c), (BRANCH X:$a, X:$a, bb:$c)>;`, "", ""},
		{"select", `def : Pat<(XLen (select (XLen X:$c), X:$a, X:$b)), (OP2 X:$c, (OP2 X:$a, X:$b))>;`, "", "select i32 with i32"},
		{"float constant", `def zero : FPImmLeaf<f32, [{ return N.Imm == 0 }]>; def : Pat<(f32 zero), (FOP0)>;`, "", "Tested fpimm f32"},
		{"select hook", `def : SelectHook<fpimm, "Hook">;`, "", ""},
		{"total select hook", `def : SelectHook<fpimm, "Hook">, Total;`, "", "fpimm f32; fpimm f64"},
		{"lower hook", `def : LowerHook<mul, "Hook">;`, "", "Offered mul"},
		{"total lower hook", `def : LowerHook<mul, "Hook">, Total { let Types = [i8, XLen]; }`, "Is64", "Taken mul i64; Taken mul i8"},
		{"promotion", `def : Binary<addw>; def : PromoteTo<add, i32, addw>;`, "Is64", "Widened add i32 with i64 by addw"},
		{"promotion of a legal type", `def : Binary<addw>; def : PromoteTo<add, i32, addw>;`, "", ""},
		{"operand types", `def : OperandTypes<XLen> { let ShiftCountType = i32; }`, "Is64", "BooleanType i64; ShiftCountType i32"},
	} {
		table, diagnostics := derive(t, small+c.text)
		if got, want := stated(table, c.fields), c.want; got != want || len(diagnostics) > 0 {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, diagnostics, want)
		}
	}
}

func TestTypesAndOperandTypesDecide(t *testing.T) {
	table, _ := derive(t, small+`def : Binary<add>; def : Pat<(XLen (shl X:$a, (i16 srcvalue))), (OP1 X:$a)>;
		def : Pat<(i16 (add Flags:$a, srcvalue)), (COPY_TO_REGCLASS Flags:$a, Flags)>;`)
	for _, c := range []struct {
		fields string
		form   legalize.Form
		want   legalize.Support
	}{
		{"", legalize.Form{Op: rt.Add, Type: rt.I32}, legalize.Native},
		{"", legalize.Form{Op: rt.Add, Type: rt.I64}, legalize.Unsupported},
		{"Is64", legalize.Form{Op: rt.Add, Type: rt.I32}, legalize.Promoted},
		{"", legalize.Form{Op: rt.Add, Type: rt.I16}, legalize.Promoted},
		{"", legalize.Form{Op: rt.Shl, Type: rt.I32}, legalize.Unsupported},
	} {
		if got := legalize.NewPlan(&table.LegalTable, answers(table, c.fields)).Support(c.form); got != c.want {
			t.Errorf("%v with %q: got %d, want %d", c.form, c.fields, got, c.want)
		}
	}
}

func TestConditionsAreNamedForTheirFeature(t *testing.T) {
	table, _ := derive(t, small+`let Predicates = [HasMul, NoFast, MulOrFast, Asks] in def : Binary<mul>;`)
	if got, want := slices.Sorted(slices.Values(table.Conditions)), []string{"", "", "", "Asks", "MulOrFast", "mul"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func messages(diagnostics tdfront.Diagnostics) string {
	var list []string
	for _, d := range diagnostics {
		if d.Pos.Line() != strings.Count(small, "\n")+1 {
			list = append(list, fmt.Sprint("at ", d.Pos))
		}
		list = append(list, d.Message)
		for _, note := range d.Notes {
			list = append(list, note.Message)
		}
	}
	return strings.Join(list, "; ")
}

func TestProve(t *testing.T) {
	const (
		promise = `class P<list<Predicate> p, SDNode op> : Promise<p, [i32]> { let Only = [op]; } `
		broken  = ": no unconditional pattern, hook or expansion gives 1 of its operations; it lacks "

		kept       = `def : P<[], add>; def : Binary<add>;`
		miscounted = "this pattern never matches after Legalize: its count is an "
	)
	shift := func(predicates, count string) string {
		return "def : Pat<(XLen (shl X:$a, (" + count + " 1))), (OP1 X:$a)>, Requires<[" + predicates + "]>;"
	}
	under := func(predicates, op string) string {
		return "let Predicates = [" + predicates + "] in def : Binary<" + op + ">; "
	}
	for _, c := range []struct{ name, text, want string }{
		{"no promise", ``, ""},
		{"pattern", `def : P<[], add>; def : Binary<add>;`, ""},
		{"nothing", `def : P<[], add>;`, "this promise is broken with no feature" + broken + "add i32"},
		{"one mode", `def : P<[], add>;` + under("Is32", "add"), "this promise is broken with just 64bit" + broken + "add i32"},
		{"missing feature", `def : P<[HasMul], mul>;` + under("HasDiv", "mul"), "this promise is broken with just mul" + broken + "mul i32"},
		{"implied feature", `def : P<[HasDiv], mul>;` + under("HasMul", "mul"), ""},
		{"either feature", `def : P<[MulOrFast], mul>;` + under("HasMul", "mul"), "this promise is broken with just fast" + broken + "mul i32"},
		{"both cases", `def : P<[], mul>;` + under("HasFast", "mul") + under("NoFast", "mul"), ""},
		{"lost with a feature", `def : P<[], mul>;` + under("NoFast", "mul"), "this promise is broken with just fast" + broken + "mul i32"},
		{"unknown condition", `def : P<[], mul>;` + under("Asks", "mul"), "this promise is broken with no feature" + broken + "mul i32"},
		{"same unknown condition", `def : P<[Asks], mul>;` + under("Asks", "mul"), ""},
		{"expansion", `def : P<[Is32, HasDiv], urem>; def : Binary<sub>;` + under("HasMul", "mul") + under("HasDiv", "udiv"), ""},
		{"half an expansion", `def : P<[Is32], urem>; def : Binary<sub>; def : Binary<udiv>;`, "this promise is broken with no feature" + broken + "urem i32"},
		{"cycle of expansions", `def : P<[Is32], rotl>; def : Binary<sub>;`, "this promise is broken with no feature" + broken + "rotl i32"},
		{"no way to extend a count", `def : Promise<[Is32], [i8]> { let Only = [shl]; } def : Binary<shl>;`,
			"this promise is broken with no feature" + broken + "shl i8"},
		{"no constants", `def : Promise<[Is32], [i8]> { let Only = [shl]; } def : Binary<shl>; def : Binary<and>;`,
			"this promise is broken with no feature" + broken + "shl i8"},
		{"promotion", `def : Promise<[], [i8]> { let Only = [shl]; } def : Binary<shl>; def : Binary<and>; def : SelectHook<imm, "Hook">, Total;`, ""},
		{"total hook", `def : P<[], mul>; def : LowerHook<mul, "Hook">, Total;`, ""},
		{"hook that may decline", `def : P<[], mul>; def : LowerHook<mul, "Hook">;`, "this promise is broken with no feature" + broken + "mul i32"},
		{"contradiction", `def : P<[HasFast, NoFast], mul>;`, "this promise is empty: its predicates cannot hold together"},
		{"count of one mode", kept + shift("", "i32"), miscounted + "i32, but shl of an i64 takes an i64"},
		{"count of the only mode", kept + shift("Is32", "i32") + shift("Is64", "i64"), ""},
		{"count of each mode", kept + shift("", "XLen"), ""},
		{"count against OperandTypes", kept + `def : OperandTypes<XLen> { let ShiftCountType = i32; }` + shift("", "XLen"),
			miscounted + "i64, but shl of an i64 takes an i32"},
		{"count with no promise", shift("", "i32"), ""},
		{"useless promotion", `def : PromoteTo<add, i32, addw>;`,
			"this promotion never applies: no pattern selects its wide node for all operands of the right types"},
	} {
		table, diagnostics := derive(t, small+promise+c.text)
		if got := messages(append(diagnostics, table.Prove()...)); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestLongFindingIsCut(t *testing.T) {
	table, _ := derive(t, small+`def : Promise<[], [i1, i8, i16, i32, i64, f32]> { let Except = [imm]; }`)
	got := messages(table.Prove())
	if !strings.Contains(got, "it lacks add i64, add i32, add i16, add i8 and 1 more;") ||
		!strings.Contains(got, "it also lacks forms of ") || strings.Contains(got, " imm") {
		t.Error(got)
	}
}

func TestProofHasALimit(t *testing.T) {
	table, _ := derive(t, small+`foreach i = 0...11 in { def G#i : SubtargetFeature<"g"#i, "G"#i, "true", "">;`+
		`def Q#i : Predicate<"Subtarget.G"#i#" || !Subtarget.G"#i>; }`+
		`def : Promise<!foreach(i, !range(12), !cast<Predicate>("Q"#i)), [i32]> { let Only = [add]; } def : Binary<add>;`)
	if got := messages(table.Prove()); !strings.Contains(got, "more than the limit of 1000") {
		t.Error(got)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		`def : OperandTypes<XLen>; def : OperandTypes<XLen>;`:                        "a description has at most one OperandTypes",
		`def : OperandTypes<i8>;`:                                                    "BooleanType must be an integer of 8 bits or more that a register class holds, not i8",
		`def : OperandTypes<f32>;`:                                                   "BooleanType must be an integer of 8 bits or more that a register class holds, not f32",
		`def : Promise<[], [v4i32]>;`:                                                "the legalizer knows i1, i8, i16, i32, i64, f32 and f64, but not v4i32",
		`def : Promise<[], [XLen]>;`:                                                 "XLen depends on the mode; write a record for each type instead",
		`def : Promise<[], []> { let Except = [addw]; }`:                             "addw is not a generic operation",
		`def : PromoteTo<fadd, f32, addw>;`:                                          "only an integer narrower than i64 can be promoted, not f32",
		`def : Binary<addw>; foreach i = [1, 2] in def : PromoteTo<add, i32, addw>;`: "add i32 has more than one PromoteTo",
		`def : LowerHook<?, "Hook">;`:                                                "Node",
	} {
		if _, diagnostics := derive(t, small+text); diagnostics.Err() == nil || !strings.Contains(messages(diagnostics), want) {
			t.Errorf("%s: got %v, want %s", text, diagnostics, want)
		}
	}
}
