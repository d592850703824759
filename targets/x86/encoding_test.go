package x86_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/mctest"
	"github.com/tdgo/tdgo/runtime/isel"
)

func TestEncodingAgreesWithLLVM(t *testing.T) {
	s := selector(t, v3)
	result := mctest.Compare(t, mctest.Config{
		Target: s, Triple: "x86_64", WholeRanges: true,
		// llvm-mc lets the four reserved bits of a rounding direction be set.
		Stricter: func(instr *isel.Instr, _ error) bool {
			return strings.Contains(s.Description().OpcodeName(instr.Opcode), "ROUNDS") && instr.Operands[len(instr.Operands)-1].Imm&^15 != 0
		},
	})
	if len(result.Unavailable) > 0 {
		t.Errorf("%d instructions are beyond %s", len(result.Unavailable), v3)
	}
}

func TestEncodingAgreesWithGNU(t *testing.T) {
	s, commutes := selector(t, v3), regexp.MustCompile(`^V(AND|OR|XOR)P[SD]rr$`)
	mctest.CompareGNU(t, mctest.Config{Target: s, Mutations: 10_000}, "x86_64-linux-gnu-as", "", func(instr *isel.Instr) bool {
		// It does not exchange operands for the sake of a shorter prefix.
		return commutes.MatchString(s.Description().OpcodeName(instr.Opcode)) && s.Description().Register(instr.Operands[2].Reg).Encoding&8 != 0
	})
}
