package read_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/internal/patterns/model"
	pt "github.com/tdgo/tdgo/internal/test/patterntest"
)

func TestMistakes(t *testing.T) { pt.Mistakes(t, "testdata/mistakes.txtar") }

func expect(t *testing.T, want string, values ...any) {
	t.Helper()
	if got := strings.TrimSpace(fmt.Sprintln(values...)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSubtarget(t *testing.T) {
	target := pt.Load(t, pt.Base+`include "tdgo/Backend.td"
		def FA : SubtargetFeature<"a", "HasA", "true", "An A">;
		def FB : SubtargetFeature<"b", "Level", "2", "", [FA]>;
		def Always : Predicate<"">;
		def Hook : SelectHook<imm, "SelectConstant"> { let Predicates = [HasB]; }`)
	b, hook := target.Features[1], target.SelectHooks[0]
	expect(t, "b Level 2 [FA]", b.Flag, b.FieldName, b.Value, b.Implies)
	expect(t, "[DefaultMode Wide] [Is64]", target.Modes, target.Modes[1].Predicates)
	expect(t, "<nil>", pt.Named(t, target.Predicates, "Always").Cond)
	expect(t, "imm SelectConstant [HasB]", hook.Node, hook.Method, hook.Predicates)
}

func TestLanguageIsThatOfTheLiteralsFile(t *testing.T) {
	for marker, want := range map[string]string{"// tdgo:go": "Go", "// not tdgo:go": "C++"} {
		target := pt.Load(t, pt.Base+marker+"\n"+`
			def Own : Predicate<"Subtarget.Own">;
			def Borrowed : Predicate<HasA.CondString>;`)
		own := pt.Named(t, target.Predicates, "Own").Cond
		expect(t, want+" 4", own.Language, own.Pos.Line())
		expect(t, "C++", pt.Named(t, target.Predicates, "Borrowed").Cond.Language)
	}
}

func TestRegisters(t *testing.T) {
	target := pt.Load(t, pt.Base+`
		def Q : Register<"q", ["quad"]> { let HWEncoding = 37; let SubRegs = [F0, F1]; let SubRegIndices = [lo, hi]; }
		def Odd : RegisterClass<"T", [XLen, f32], 32, (add Q, (decimate (shl W, 1), 2))> { let isAllocatable = false; }`)
	q, pair := pt.Named(t, target.Registers, "Q"), pt.Named(t, target.Registers, "W2_W3")
	expect(t, "q [quad] 37 [{lo F0} {hi F1}] [Odd]", q.AsmName, q.AltNames, q.HWEncoding, subRegs(q), q.Classes)
	expect(t, "[{lo W2} {hi W3}] [D]", subRegs(pair), pair.Classes)
	odd := pt.Named(t, target.RegisterClasses, "Odd")
	expect(t, "[Q W1 W3] i32 i64 f32 false", odd.Members, odd.Types[0].In(nil), odd.Types[0].In(target.Modes[1]), odd.Types[1].In(target.Modes[1]), odd.Allocatable)
	expect(t, "-1", pt.Named(t, target.RegisterClasses, "Flag").CopyCost)
}

func subRegs(r *model.Register) (parts []string) {
	for _, sub := range r.SubRegs {
		parts = append(parts, fmt.Sprintf("{%s %s}", sub.Index, sub.Register))
	}
	return parts
}

func TestInstruction(t *testing.T) {
	target := pt.Load(t, pt.Base+`
		def simm5 : Operand<i32>, ImmLeaf<i32, [{ return isInt<5>(Imm); }]>;
		def mem : Operand<iPTR> { let MIOperandInfo = (ops W:$base, simm5:$offset); }
		def ByMode : RegisterOperand<RegClassByHwMode<[DefaultMode, Wide], [W, D]>>;
		def NEW : I<(outs W:$d, W:$wb, W:$wb2), (ins mem:$m, (mem $p, $i):$n, ByMode:$r, ptr_rc:$q, variable_ops)> {
		  let Constraints = "$m.base = $wb, @earlyclobber $d,$wb2=$p";
		  let Defs = [CARRY];
		  let Uses = [W0];
		  let Size = 4;
		  let isCall = true;
		  let mayLoad = false;
		  bits<5> i;
		}`)
	in := pt.Named(t, target.Instructions, "NEW")
	m, n := in.Ins[0], in.Ins[1]
	expect(t, "3 4 true [CARRY] [W0] 4", len(in.Outs), len(in.Ins), in.Variadic, in.Defs, in.Uses, in.Size)
	expect(t, "isCall mayStore|hasSideEffects", in.Declared, in.Unset)
	expect(t, "true wb wb2", in.Outs[0].EarlyClobber, m.Sub[0].TiedTo.Name, n.Sub[0].TiedTo.Name)
	expect(t, "i 6 5 simm5", n.Sub[1].Name, n.Sub[1].Index, n.Sub[1].FieldBits, n.Sub[1].Kind.Predicate)
	expect(t, "7 D true", in.Ins[2].Index, in.Ins[2].Kind.Class.In(target.Modes[1]), in.Ins[3].Kind.Form == model.PointerOperand)
}

func TestProperties(t *testing.T) {
	for p := model.SDNPCommutative; p <= model.SDNPVariadic; p <<= 1 {
		target := pt.Load(t, pt.Base+`def op : SDNode<"T::OP", SDTIntBinOp, [`+p.String()+`]>;`)
		if got := pt.Named(t, target.SDNodes, "op").Properties; got != p {
			t.Errorf("got %s, want %s", got, p)
		}
	}
	target := pt.Load(t, pt.Base+`
		def SDNPWantRoot : SDNodeProperty;
		def SDNPWantParent : SDNodeProperty;
		def : ComplexPattern<i32, 1, "f", [], [SDNPWantRoot]>;
		def : ComplexPattern<i32, 1, "f", [], [SDNPWantParent]>;
		let WantsRoot = true in def : ComplexPattern<i32, 1, "f">;
		let WantsParent = true in def : ComplexPattern<i32, 1, "f">;`)
	for i, c := range target.ComplexPatterns {
		expect(t, []string{"SDNPWantRoot", "SDNPWantParent"}[i%2], c.Properties)
	}
}

func TestBuiltInPredicates(t *testing.T) {
	const weak = model.NotAtomic | model.Unordered | model.Monotonic
	for fields, want := range map[string]model.MemoryAccess{
		"IsLoad = 1, IsUnindexed = 1, IsSignExtLoad = 1":       {IsLoad: true, Unindexed: true, Extension: model.SignExtLoad},
		"IsLoad = 1, AddressSpaces = [1, 3], MinAlignment = 8": {IsLoad: true, AddressSpaces: []int{1, 3}, MinAlignment: 8},
		"IsStore = 1, IsTruncStore = 0":                        {IsStore: true, Truncation: model.NonTruncStore},
		"IsStore = 1, IsTruncStore = 1":                        {IsStore: true, Truncation: model.TruncStore},
		"IsAtomic = 1, IsAtomicOrderingRelease = 1":            {IsAtomic: true, Orderings: model.Release},
		"IsAtomic = 1, IsAtomicOrderingAcquireOrStronger = 0":  {IsAtomic: true, Orderings: weak | model.Release},
		"IsAtomic = 1, IsAtomicOrderingReleaseOrStronger = 1":  {IsAtomic: true, Orderings: model.Release | model.AcquireRelease | model.SequentiallyConsistent},
	} {
		target := pt.Load(t, pt.Base+"let "+fields+" in def f : PatFrag<(ops node:$p), (ld node:$p)>;")
		if diff := cmp.Diff(&want, pt.Named(t, target.NodePredicates, "f").Memory); diff != "" {
			t.Errorf("%s (-want +got):\n%s", fields, diff)
		}
	}
	target := pt.Load(t, pt.Base+`let IsLoad = 1, MemoryVT = v4i16, ScalarMemoryVT = i16, HasNoUse = 1 in
		def f : PatFrag<(ops node:$p), (load node:$p)>;`)
	f := pt.Named(t, target.NodePredicates, "f")
	expect(t, "v4i16 i16 true", f.Memory.Type, f.Memory.ScalarType, f.Uses == model.NoUse)
}

func TestIntrinsicNumbers(t *testing.T) {
	target := pt.Load(t, pt.Base+`include "intrinsics.td"
		let TargetPrefix = "a" in def int_a_x : Intrinsic<[], []>;
		def int_z_y : Intrinsic<[LLVMType<iAny>], [LLVMMatchType<0>], [IntrNoMem, Commutative]>;
		let LLVMName = "llvm.b" in def int_zz : Intrinsic<[], [], [IntrReadMem, IntrArgMemOnly]>;`)
	for i, want := range []string{"1 llvm.b SDNPMayLoad", "2 llvm.z.y SDNPCommutative", "3 llvm.a.x SDNPMayStore|SDNPMayLoad|SDNPSideEffect"} {
		in := target.Intrinsics[i]
		expect(t, want, in.ID, in.LLVMName, in.Properties)
	}
}

func TestOlderSchema(t *testing.T) {
	target := pt.Load(t, `
		class ValueType<int size, int value> { int Size = size; int Value = value; }
		def OtherVT : ValueType<0, 1>;
		def i32 : ValueType<32, 2>;
		def bf16 : ValueType<16, 3>;
		def v4i32 : ValueType<128, 4>;
		def nxv2bf16 : ValueType<32, 5>;
		def i64x8 : ValueType<512, 6>;
		def FlagVT : ValueType<0, 7>;
		def untyped : ValueType<8, 8>;
		def iPTRAny : ValueType<0, 9>;
		def iPTR : ValueType<0, 10>;
		def Alias : ValueType<32, 2>;
		class HwMode<string features> { string Features = features; }
		def Wide : HwMode<"+64bit">;
		class SubtargetFeature { string Name = "a"; string Attribute = "HasA"; string Value = "true"; }
		def A : SubtargetFeature;
		class Target;
		def T : Target;`)
	expect(t, "[Other i32 bf16 v4i32 nxv2bf16 i64x8 Glue Untyped pAny iPTR]", target.Types)
	fixed, scalable := target.Types[3], target.Types[4]
	expect(t, "4 i32 false true", fixed.Lanes, fixed.Element, fixed.Scalable, fixed.Kind == model.IntType)
	expect(t, "2 bf16 true true", scalable.Lanes, scalable.Element, scalable.Scalable, scalable.Kind == model.FloatType)
	expect(t, "true +64bit HasA", target.Types[5].Kind == model.OtherType, target.Modes[1].Features, target.Features[0].FieldName)
}
