package code_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/code"
)

const (
	imm   = code.ImmPredicate
	node  = code.NodePredicate
	xform = code.Transform
	cond  = code.Condition
)

func ExampleRead() {
	// The same text means different things in the two languages.
	const text = "return Imm + 0x800 >> 12 == 1;"
	for _, lang := range []code.Language{code.CPP, code.Go} {
		block, _ := code.Read(text, lang, code.ImmPredicate)
		holds, _ := block.Holds(code.Env{Imm: 2048})
		fmt.Println(holds)
	}
	// Output:
	// true
	// false
}

func translate(t *testing.T, text string, lang code.Language, kind code.Kind) *code.Block {
	t.Helper()
	b, err := code.Read(text, lang, kind)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	if b.Unchecked != nil {
		t.Fatalf("%s: unchecked: %v", text, b.Unchecked)
	}
	return b
}

// Each expression gives want when X is the i64 constant x.
var values = []struct {
	lang    code.Language
	expr    string
	x, want int64
}{
	{code.CPP, "-1 < 0u", 0, 0},
	{code.CPP, "-1l < 0u", 0, 1},
	{code.CPP, "X < 0ul", -1, 0},
	{code.CPP, "-0x80000000", 0, 1 << 31},
	{code.CPP, "-2147483648", 0, -1 << 31},
	{code.CPP, "~0u", 0, math.MaxUint32},
	{code.CPP, "0xffffffffffffffff >> 63", 0, 1},
	{code.CPP, "010 + 0b11 + 1'000", 0, 1011},
	{code.CPP, "1 << 31", 0, -1 << 31},
	{code.CPP, "(uint8_t)X + (uint8_t)X", 255, 510},
	{code.CPP, "~(unsigned char)X", 1, -2},
	{code.CPP, "(unsigned short)X * (signed char)X", 0xffff, -0xffff},
	{code.CPP, "uint64_t(int32_t(X))", 1 << 31, -1 << 31},
	{code.CPP, "static_cast<int16_t>(uint8_t(X))", -1, 255},
	{code.CPP, "(unsigned long long)X >> 60", -1, 15},
	{code.CPP, "(bool)X + true", 256, 2},
	{code.CPP, "X ? -1 : 0u", 1, math.MaxUint32},
	{code.CPP, "X & 1 == 0", 2, 0},
	{code.CPP, "X | 1 ^ 3 & 2", 4, 7},
	{code.CPP, "X / 2 * 10 + X % 2", -7, -31},
	{code.CPP, "X >= 0 and not (X <= 3) or X != 9", 9, 1},
	{code.CPP, "+X - -X", 4, 8},
	{code.CPP, "isInt<12>(X)", -2048, 1},
	{code.CPP, "isInt<12>(X)", 2048, 0},
	{code.CPP, "isInt<64>(X) + isUInt<0>(X)", math.MinInt64, 1},
	{code.CPP, "isUInt<5>(X)", -1, 0},
	{code.CPP, "isShiftedInt<3, 1+1>(X)", -16, 1},
	{code.CPP, "isShiftedUInt<3, 2>(X)", 30, 0},
	{code.CPP, "isIntN(4, X) + isUIntN(4, X)", 8, 1},
	{code.CPP, "isPowerOf2_32(X)", 1<<32 + 4, 1},
	{code.CPP, "isMask_64(X) + isShiftedMask_64(X)", 14, 1},
	{code.CPP, "Log2_64(X)", 0, math.MaxUint32},
	{code.CPP, "Log2_32_Ceil(X)", 5, 3},
	{code.CPP, "llvm::countr_zero<uint16_t>(X)", 0, 16},
	{code.CPP, "llvm::countl_one((unsigned)X)", -2, 31},
	{code.CPP, "SignExtend64<12>(X)", 0x800, -2048},
	{code.CPP, "SignExtend32(X, X)", 2, -2},
	{code.CPP, "maskLeadingOnes<uint32_t>(X)", 4, 0xf0000000},
	{code.CPP, "Hi_32(X)", -1, math.MaxUint32},
	{code.CPP, "std::min<int>(X, 3) + std::max(X, INT64_C(7))", 5, 10},
	{code.CPP, "N->getValueType(0) == MVT::i64 ? N->getValueType(0).getSizeInBits() : 0", 0, 64},
	{code.CPP, "cast<ConstantSDNode>(N)->getAPIntValue().getZExtValue()", 6, 6},
	{code.Go, "X | 1 + 1", 2, 4},
	{code.Go, "1 << 70 >> 68", 0, 4},
	{code.Go, "1 << X", 64, 0},
	{code.Go, "-X >> 1", 3, -2},
	{code.Go, "X &^ 3", 7, 4},
	{code.Go, "int64(uint8(X) + uint8(X))", 255, 254},
	{code.Go, "int64(^uint32(X))", 0, math.MaxUint32},
	{code.Go, "int64(N.Uint() & math.MaxUint64 >> 63)", -1, 1},
	{code.Go, "X / -1", math.MinInt64, math.MinInt64},
	{code.Go, "int64(bits.Len8(uint8(X)) + bits.OnesCount64(N.Uint()))", 5, 5},
	{code.Go, "int64(bits.LeadingZeros16(uint16(X)) * bits.TrailingZeros32(uint32(X)))", 4, 26},
	{code.Go, "N.Imm + int64(N.Type.Bits()+runtime.I8.Bits())", 1, 73},
}

func TestValues(t *testing.T) {
	for _, test := range values {
		text := "int64_t X = N->getSExtValue(); return CurDAG->getTargetConstant(" + test.expr + ", SDLoc(N), MVT::i64);"
		if test.lang == code.Go {
			text = "X := Imm; _ = X; return DAG.TargetConstant(runtime.I64, " + test.expr + ")"
		}
		got, known := translate(t, text, test.lang, xform).Apply(code.Env{Imm: test.x, Type: code.I64})
		if !known || got.Value != test.want {
			t.Errorf("%s with X = %d is %d (known: %v), want %d", test.expr, test.x, got.Value, known, test.want)
		}
	}
}

func TestPredicates(t *testing.T) {
	for _, test := range []struct {
		lang    code.Language
		kind    code.Kind
		text    string
		yes, no int64
	}{
		{code.CPP, imm, "/* odd */ return Imm & 1; // or not", 3, 2},
		{code.CPP, imm, "int a = Imm, b(2); a <<= b; a++; --a; assert(f(a)); (void)a; return a == 4;", 1<<32 + 1, 2},
		{code.CPP, imm, "int a = 1; { int a = Imm; if (a) a = 5; } return a == Imm;", 1, 5},
		{code.CPP, imm, "unsigned a; if (Imm < 0) a = 1; else if (Imm) { a = 2; } else return false; return a == 2;", 1, -1},
		{code.CPP, imm, "if (auto low = Imm & 3) return low == 2; return false;", 6, 4},
		{code.CPP, imm, "if (int8_t b = Imm; b < 0) return true; else return false;", 128, 256},
		{code.CPP, imm, "const unsigned W = 3; if (W > 2) return isUInt<W>(Imm);", 7, 8},
		{code.CPP, imm, "bool wide = Subtarget->is64Bit(); return Imm < (wide ? 64 : 32);", 63, 64},
		{code.CPP, code.APIntPredicate, "return Imm.getZExtValue() > 0x7fffffff;", -1, 1},
		{code.CPP, node, "auto *C = cast<ConstantSDNode>(N); SDLoc DL(N); return C->hasOneUse() && C->isAllOnes();", -1, 1},
		{code.CPP, node, "return N->getZExtValue() == UINT32_MAX;", -1, 0},
		{code.Go, imm, "return Imm >= -2048 && Imm < 2048", -2048, 2048},
		{code.Go, imm, "a, b := Imm, int64(1); a, b = b, a; return a < b", 2, 0},
		{code.Go, imm, "const k = 2; var a, b int8; var c = Imm; a++; b -= int8(c); return a+b == k", 255, 1},
		{code.Go, imm, "if a := Imm % 3; a == 0 { return !Subtarget.Is64Bit } else if a == 1 { return true }; return false", 4, 3},
		{code.Go, node, "return N.HasOneUse() && N.Type == runtime.I32 && N.Uint() > 5", -1, 5},
	} {
		b := translate(t, test.text, test.lang, test.kind)
		for x, want := range map[int64]bool{test.yes: true, test.no: false} {
			env := code.Env{Imm: x, Type: code.I32, OneUse: true, Fields: map[code.Field]bool{"Is64Bit": true}}
			if got, known := b.Holds(env); !known || got != want {
				t.Errorf("%s on %d is %v (known: %v)", test.text, x, got, known)
			}
		}
	}
}

func TestConditions(t *testing.T) {
	for lang, text := range map[code.Language]string{
		code.CPP: "Subtarget->hasMul() && !(Subtarget->is64Bit() || !Subtarget->getHasMul())",
		code.Go:  "\n  Subtarget.HasMul &&\n !Subtarget.Is64Bit // narrow\n",
	} {
		b := translate(t, text, lang, cond)
		if want := []code.Field{"HasMul", "Is64Bit"}; !slices.Equal(b.Fields, want) {
			t.Errorf("%s reads %v, want %v", text, b.Fields, want)
		}
		for _, wide := range []bool{false, true} {
			if got, _ := b.Holds(code.Env{Fields: map[code.Field]bool{"HasMul": true, "Is64Bit": wide}}); got == wide {
				t.Errorf("%s is %v when Is64Bit is too", text, got)
			}
		}
		if holds, _ := translate(t, " ", lang, cond).Holds(code.Env{}); !holds {
			t.Error("an empty condition does not hold")
		}
	}
}

func TestFieldsAreExported(t *testing.T) {
	b := translate(t, "Subtarget->_() && Subtarget->_x() && Subtarget->has_y()", code.CPP, cond)
	if want := []code.Field{"Has_y", "X_", "X_x"}; !slices.Equal(b.Fields, want) {
		t.Errorf("it reads %v, want %v", b.Fields, want)
	}
}

func TestTransformWrapsToItsType(t *testing.T) {
	b := translate(t, "return DAG.TargetConstant(N.Type, Imm+1)", code.Go, xform)
	if got, _ := b.Apply(code.Env{Imm: 127, Type: code.I8}); got != (code.Constant{Type: code.I8, Value: -128}) {
		t.Errorf("got %v", got)
	}
	if _, known := b.Apply(code.Env{Imm: 127}); known {
		t.Error("the result is known without a type")
	}
}

func TestPanicsAreUnknown(t *testing.T) {
	for _, text := range []string{"return 1/(Imm+1) == 0", "return int64(1)<<Imm == 0"} {
		if holds, known := translate(t, text, code.Go, imm).Holds(code.Env{Imm: -1}); holds || known {
			t.Errorf("%s gives %v, %v", text, holds, known)
		}
	}
}

func TestDivisionByZeroGivesUp(t *testing.T) {
	env := code.Env{Settings: map[code.Field]uint64{"X": 0}}
	for text, kind := range map[string]code.Kind{"return !(1 / Imm);": imm, "!(8 % Subtarget->getX())": cond} {
		if holds, known := translate(t, text, code.CPP, kind).Holds(env); holds || !known {
			t.Errorf("%s gives %v, %v", text, holds, known)
		}
	}
}

// A problem is marked with ‸ in its text.
type problem struct {
	lang       code.Language
	kind       code.Kind
	text, want string
}

func (p problem) read() (*code.Block, error) {
	return code.Read(strings.Replace(p.text, "‸", "", 1), p.lang, p.kind)
}

func (p problem) check(t *testing.T, got *code.Error) {
	t.Helper()
	if got.Offset != strings.Index(p.text, "‸") || !strings.HasSuffix(got.Msg, p.want) {
		t.Errorf("%s: got %q at %d, want ...%q", p.text, got, got.Offset, p.want)
	}
}

const (
	addMarker  = `add the line "// tdgo:go" to its file`
	dropMarker = `looks like C++, but its file has the line "// tdgo:go"`
)

var mistakes = []problem{
	{code.CPP, imm, " ‸isInnt<6>(imm) ", "unknown name isInnt; did you mean isInt?"},
	{code.CPP, imm, "return isInt<6>(‸imm);", "did you mean Imm?"},
	{code.CPP, imm, "return mine(Imm) && ‸isPowerof2_64(Imm);", "did you mean isPowerOf2_64?"},
	{code.CPP, imm, "int shift = 1; return ‸shfit;", "did you mean shift?"},
	{code.CPP, node, "return N->‸hasOneUser();", "did you mean hasOneUse?"},
	{code.CPP, node, "return isInt<3>(‸Imm);", "write N->getSExtValue()"},
	{code.CPP, imm, "isInt<6>(Imm);‸\n", "missing return"},
	{code.CPP, imm, "if (mine()) return true;‸", "missing return"},
	{code.CPP, imm, "return isInt<6>(Imm)‸ ", "expected ';'"},
	{code.CPP, imm, "int a = 1‸\nreturn a;", "expected ';'"},
	{code.CPP, imm, "return isInt<6>‸(Imm;", "'(' is never closed"},
	{code.CPP, imm, "return isInt<6>(Imm)‸);", "')' closes nothing"},
	{code.CPP, imm, "return Imm <‸;", "expected a value, found ';'"},
	{code.CPP, imm, "return true; ‸/* ", "never closed"},
	{code.CPP, imm, "return ‸\"a;", "never closed"},
	{code.CPP, imm, "return Imm ‸≥ 0;", "U+2265 '≥'"},
	{code.CPP, imm, "‸else return true;", "else without an if"},
	{code.CPP, imm, "int a = 1; int ‸a = 2; return isInt<2>(a);", "a is declared twice"},
	{code.CPP, imm, "return Imm ‸/ 0;", "division by zero"},
	{code.CPP, imm, "return ‸0x1ffffffffffffffff;", "does not fit in 64 bits"},
	{code.CPP, imm, "return ‸llvm::isInt(Imm);", "it takes 1"},
	{code.CPP, imm, "return ‸isShiftedInt<12>(Imm);", "it takes 2"},
	{code.CPP, imm, "return ‸isInt<12>();", "it takes 1"},
	{code.CPP, imm, "return ‸isShiftedInt<60, 5>(Imm);", "more than 64 bits"},
	{code.CPP, imm, "return SignExtend32<‸33>(Imm);", "from 33 bits"},
	{code.CPP, imm, "return llvm::popcount(‸Imm);", "needs an unsigned argument, but this is int64"},
	{code.CPP, imm, "return ‸maskTrailingOnes<int>(3);", "needs an unsigned type"},
	{code.CPP, node, "return N->‸hasOneUse(0);", "takes no arguments"},
	{code.CPP, xform, "return N->getSExtValue() ‸+ 1;", "wrap it in CurDAG->getTargetConstant"},
	{code.CPP, xform, "return CurDAG->‸getTargetConstant(1, MVT::i32);", "a value, an SDLoc and a type"},
	{code.CPP, cond, "Subtarget->hasMul()‸;", "with no ';'"},

	{code.CPP, imm, "return Imm >= 0 && Imm < 32‸", addMarker},
	{code.CPP, imm, "a ‸:= Imm; return a > 0;", addMarker},
	{code.CPP, imm, "if ‸Imm > 0 { return true }; return false", addMarker},
	{code.CPP, imm, "var a int64 = 1\nreturn a < Imm‸", addMarker},
	{code.CPP, imm, "return Imm < ‸1_000;", addMarker},
	{code.CPP, node, "return N.‸HasOneUse();", addMarker},
	{code.CPP, xform, "return DAG.TargetConstant(N.‸Type, -Imm)", addMarker},
	{code.CPP, cond, "Subtarget.‸HasMul", addMarker},

	{code.Go, imm, "return Imm >‸", "expected operand, found '}'"},
	{code.Go, imm, "return true ‸}; func f() bool { return false", "'}' closes nothing"},
	{code.Go, imm, "_ = mine(Imm)‸\n", "missing return"},
	{code.Go, imm, "return ‸Imm", "as bool value in return statement"},
	{code.Go, imm, "return Imm == ‸N.Uint()", "(mismatched types int64 and uint64)"},
	{code.Go, imm, "return isInt‸<12>(Imm);", dropMarker},
	{code.Go, node, "return N-‸>hasOneUse();", dropMarker},
	{code.Go, cond, "‸Subtarget.A; println()", "must be one expression"},
}

func TestMistakes(t *testing.T) {
	for _, test := range mistakes {
		var wrong *code.Error
		if b, err := test.read(); errors.As(err, &wrong) {
			test.check(t, wrong)
		} else {
			t.Errorf("%s: no error (unchecked: %v)", test.text, b.Unchecked)
		}
	}
}

var unchecked = []problem{
	{code.CPP, node, "return ‸isLucky(N);", "isLucky"},
	{code.CPP, imm, "return ‸isInt8(Imm) || isInf(Imm);", "isInt8"},
	{code.CPP, imm, "return Imm < Subtarget->‸width();", "not used as a bool"},
	{code.CPP, imm, "auto n = Subtarget->width(); return ‸n == 1;", "not used as a bool"},
	{code.CPP, imm, "‸for (int i = 0; i < Imm; ++i) if (Imm == i) return true; return false;", "at most 256 rounds"},
	{code.CPP, imm, "if (Imm) return true; ‸report_fatal_error(\"no\" \"ne\");", "report_fatal_error"},
	{code.CPP, imm, "return 1 ‸<< 32;", "which C++ leaves undefined"},
	{code.CPP, imm, "return Imm > ‸1.5e+3;", "1.5e+3"},
	{code.CPP, imm, "return ‸(char)Imm < 0;", "a cast to char"},
	{code.CPP, imm, "int a = 0; return a‸++ + a;", "within an expression"},
	{code.CPP, imm, "int a = 0; int &‸b = a; b = 1; return a;", "a reference"},
	{code.CPP, imm, "int a = 0, b = 0; const int &‸r = Imm ? a : b; a = 1; return r;", "a reference"},
	{code.CPP, imm, "static int ‸a = Imm; return a;", "a static variable"},
	{code.CPP, imm, "int a = 1; { int a = ‸a; return a; }", "this use of an object"},
	{code.CPP, imm, "Imm ‸>>= 1; return Imm;", "anything but a local variable"},
	{code.CPP, imm, "return Imm‸, false;", "',' here"},
	{code.CPP, imm, "return ‸[&] { return true; }();", "'[' here"},
	{code.CPP, imm, "return isIntN(‸Imm, 3);", "not constant"},
	{code.CPP, imm, "‸#if 0\nreturn 1;\n#endif", "the preprocessor"},
	{code.CPP, imm, "‸// \\\nreturn true;\nreturn false;", "a backslash continues"},
	{code.CPP, imm, "‸APInt V(32, Imm); return V.isMask();", "APInt"},
	{code.CPP, node, "return N->‸getGluedNode()->hasOneUse();", "getGluedNode"},
	{code.CPP, node, "return N->getValueType(0) == ‸MVT::iPTR;", "MVT::iPTR"},
	{code.CPP, node, "return isa<MemSDNode>(‸N);", "a test for MemSDNode"},
	{code.CPP, code.APIntPredicate, "return ‸Imm * 3 == 1;", "this use of an object"},
	{code.CPP, imm, "‸switch (Imm) { case 1: (void)Imm; case 2: return true; } return false;", "falls through"},
	{code.CPP, imm, "‸for (int i = 0; i != 1; i += 2) {} return true;", "at most 256 rounds"},
	{code.CPP, imm, "for (int i = 0; i < 2; i++) if (Imm) ‸break; return true;", "'break'"},
	{code.CPP, node, "return N->isExactlyValue(‸0.1);", "the number 0.1"},
	{code.CPP, cond, "‸MF->getFunction().hasMinSize()", "MF"},
	{code.CPP, imm, "return " + strings.Repeat("(", 9999) + "‸1;", "more than 10000 tokens"},
	{code.CPP, imm, "return isMask_64(‸" + strings.Repeat("isMask_64(", 7) + "Imm" + strings.Repeat(")", 8) + ";", "10000 operations"},

	{code.Go, imm, "return ‸fits(Imm, 12)", "fits"},
	{code.Go, imm, "return ‸isel.Fits(Imm)", "isel"},
	{code.Go, node, "return N.‸Operands[0].Node.HasOneUse()", "Operands"},
	{code.Go, imm, "return Subtarget.XLen == ‸64", "untyped int)"},
	{code.Go, imm, "‸for range 3 {}; return true", "this statement"},
	{code.Go, imm, "‸Imm = 3; return Imm == 3", "anything but a local variable"},
	{code.Go, imm, "return ‸float64(Imm) > 0.5", "float64"},
	{code.Go, imm, "return ‸N.Type < runtime.I32", "this operation"},
	{code.Go, imm, "return N.Type == ‸4", "this type"},
	{code.Go, imm, "return Imm == ‸int64(runtime.I32)", "the number of a type"},
}

func TestUnchecked(t *testing.T) {
	for _, test := range unchecked {
		b, err := test.read()
		if err != nil || b.Unchecked == nil {
			t.Errorf("%.80s: not unchecked (error: %v)", test.text, err)
			continue
		}
		test.check(t, b.Unchecked)
		if holds, known := b.Holds(code.Env{}); holds || known {
			t.Errorf("%s gives %v, %v", test.text, holds, known)
		}
	}
}

func TestUncheckedGoReportsFields(t *testing.T) {
	b, err := code.Read("Subtarget.B && Subtarget.Method() && mine(Subtarget.A)", code.Go, cond)
	if err != nil || !slices.Equal(b.Fields, []code.Field{"A", "B"}) {
		t.Errorf("got %+v, %v", b, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, p := range slices.Concat(mistakes, unchecked) {
		if len(p.text) < 200 {
			f.Add(strings.Replace(p.text, "‸", "", 1), uint8(p.kind), p.lang == code.Go)
		}
	}
	for _, v := range values {
		f.Add("return ("+strings.ReplaceAll(v.expr, "X", "Imm")+") != 0;", uint8(imm), v.lang == code.Go)
	}
	f.Fuzz(func(t *testing.T, text string, kind uint8, isGo bool) {
		lang := code.CPP
		if isGo {
			lang = code.Go
		}
		b, err := code.Read(text, lang, code.Kind(kind)%(cond+1))
		var problem *code.Error
		if !errors.As(err, &problem) {
			problem = b.Unchecked
			b.Holds(code.Env{Imm: 5, Type: code.I32})
			if (b.Body == nil) == (problem == nil) {
				t.Fatalf("body %v, but unchecked %v", b.Body, problem)
			}
		}
		if problem != nil && (problem.Offset < 0 || problem.Offset > len(text)) {
			t.Fatalf("%v is at %d", problem, problem.Offset)
		}
	})
}
