package typeset_test

import (
	"fmt"
	"strings"
	"testing"

	pt "github.com/tdgo/tdgo/internal/test/patterntest"
)

// describe returns a target whose registers hold i64 and the legal types, and
// that has one pattern: an op, of unknown type, on a value of a given type.
func describe(constraints, legal, operand string) string {
	name := "$a"
	if !strings.Contains(operand, name) {
		name = ""
	}
	return fmt.Sprintf(`include "llvm/Target/Target.td"
		def R : Register<"r">;
		def Wide : HwMode<[Predicate<"wide">]>;
		def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
		def C : RegisterClass<"T", [%s], 8, (add R)>;
		def OP : Instruction { let OutOperandList = (outs C:$d); let InOperandList = (ins variable_ops); }
		def op : SDNode<"T::OP", SDTypeProfile<1, 1, [%s]>>;
		def : Pat<(op %s), (OP %s)>;
		def T : Target;`, legal, constraints, operand, name)
}

// Each constraint decides the type of a result that is ambiguous without it, and
// explains itself when no type will do.
func TestConstraints(t *testing.T) {
	for _, c := range []struct {
		constraint, operand string
		legal, want         string
		wrong, message      string
	}{
		{"SDTCisVT<0, f32>", "i8:$a", "i32, f32", "f32", "i32", "the source is f32 and the result is i32"},
		{"SDTCisVT<0, XLen>", "i8:$a", "i64, f32", "i64", "f32", "the source is i32 (i64 in Wide)"},
		{"SDTCisPtrTy<0>", "i8:$a", "i32, f32", "i32", "f32", "the source is iPTR"},
		{"SDTCisPtrTy<0>", "i8:$a", "i32, i64, f32", "iPTR", "v2i32", "the source is iPTR"},
		{"SDTCisInt<0>", "i8:$a", "i32, f32", "i32", "f32", "op needs a result of integer type"},
		{"SDTCisInt<0>", "i8:$a", "v2i32, v2f32", "v2i32", "v2f32", "op needs a result of integer type"},
		{"SDTCisFP<0>", "i8:$a", "i32, f32", "f32", "i32", "op needs a result of floating-point type"},
		{"SDTCisVec<0>", "i8:$a", "i32, v2i32", "v2i32", "i32", "op needs a result of vector type"},
		{"SDTCisSameAs<0, 1>", "f32:$a", "i32, f32", "f32", "i32", "op needs the result of op and $a to have one type"},
		{"SDTCisVTSmallerThanOp<1, 0>", "i32", "i32, i64, f64", "i64", "i32", "of the same kind as i32, and wider"},
		{"SDTCisOpSmallerThanOp<0, 1>", "i32:$a", "i16, i32, f16", "i16", "i32", "op needs $a to be of the same kind as the result of op, and wider"},
		{"SDTCisOpSmallerThanOp<1, 0>", "v2f32:$a", "f64, v2f32, v2f64, v2i64", "v2f64", "f64", "and wider"},
		{"SDTCisEltOfVec<0, 1>", "v2f32:$a", "i32, f32", "f32", "i32", "op needs $a to be a vector with lanes of the same type as the result of op"},
		{"SDTCisSubVecOfVec<0, 1>", "v4i32:$a", "v2i32, v4i32, v2f32, nxv2i32", "v2i32", "v4i32", "to be a shorter vector than $a"},
		{"SDTCVecEltisVT<0, f32>", "i8:$a", "f32, v2i32, v2f32", "v2f32", "f32", "lanes of the same type as f32"},
		{"SDTCisSameNumEltsAs<0, 1>", "nxv2f32:$a", "i32, v2i32, nxv2i32, nxv4i32", "nxv2i32", "v2i32", "as many lanes"},
		{"SDTCisSameNumEltsAs<0, 1>", "f32:$a", "i64, v1i64", "i64", "v1i64", "as many lanes"},
		{"SDTCisSameSizeAs<0, 1>", "f64:$a", "i32, v2i32, nxv2i32", "v2i32", "i32", "as many bits"},
	} {
		t.Run(c.constraint, func(t *testing.T) {
			patterns := pt.Load(t, describe(c.constraint, c.legal, c.operand)).Patterns
			if len(patterns) != 1 || patterns[0].Source.Types[0].Name != c.want {
				t.Errorf("got %v, want one pattern of type %s", patterns, c.want)
			}
			if got := pt.Diagnostics(t, describe("", c.legal, c.operand)); !strings.Contains(got, "could be") {
				t.Errorf("without the constraint got %q, want an ambiguity", got)
			}
			if got := pt.Diagnostics(t, describe(c.constraint, c.wrong, c.operand)); !strings.Contains(got, c.message) {
				t.Errorf("with only %s got %q, want %q", c.wrong, got, c.message)
			}
		})
	}
}

func TestLongListsAreCut(t *testing.T) {
	got := pt.Diagnostics(t, describe("", "i1, i8, i16, i32, i64, i128, f16, f32, f64, f128", "i8:$a"))
	if want := "could be i1, i8, i16, i32, i64, i128, f16, f32 or 2 more;"; !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
