package mctest_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/mctest"
	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A target is three x86 instructions, written by hand so that they can be wrong.
type target struct {
	least, greatest int64  // of an immediate
	registers       int    // how many are accepted; llvm-mc knows 3
	move            []byte // the opcode of a move, and the shifts of its destination and source
	neverShort      bool
	unlucky         int64 // if not 0, printed but not encoded
}

const (
	opMove = runtime.FirstInstruction + iota
	opPush
	opNewer
	opPseudo
)

func (target) Description() *runtime.Description {
	register := []runtime.OperandInfo{{Class: 1}}
	return &runtime.Description{
		Registers: []runtime.RegInfo{{Asm: "eax"}, {Asm: "ecx"}, {Asm: "edx"}, {Asm: "bogus"}},
		Classes:   []runtime.RegClassInfo{{Registers: []runtime.Reg{1, 2, 3}}},
		Instructions: []runtime.InstrInfo{
			{Name: "MOVE", Outs: register, Ins: register}, {Name: "PUSH", Ins: []runtime.OperandInfo{{}}},
			{Name: "NEWER"}, {Name: "PSEUDO", Properties: runtime.IsPseudo},
		},
	}
}

func (t target) check(instr *isel.Instr) error {
	if instr.Opcode >= opNewer {
		return &isel.InstrError{Operand: -1, Fault: isel.MissingFeature}
	}
	for i, o := range instr.Operands {
		if o.Kind == isel.RegOperand && (o.Reg == runtime.NoReg || int(o.Reg) > t.registers) || o.Imm < t.least || o.Imm > t.greatest {
			return &isel.InstrError{Operand: i, Fault: isel.OutOfRange}
		}
	}
	return nil
}

func (t target) AppendAsm(text []byte, instr *isel.Instr) ([]byte, error) {
	if err := t.check(instr); err != nil {
		return text, err
	}
	if instr.Opcode == opPush {
		return fmt.Appendf(text, "pushq $%d", instr.Operands[0].Imm), nil
	}
	name := func(i int) string { return t.Description().Register(instr.Operands[i].Reg).Asm }
	return fmt.Appendf(text, "movl %%%s, %%%s", name(1), name(0)), nil
}

func (t target) Encode(code []byte, instr *isel.Instr) ([]byte, error) {
	if err := t.check(instr); err != nil {
		return code, err
	}
	switch o := instr.Operands; {
	case instr.Opcode == opMove:
		return append(code, t.move[0], 0xc0|byte(o[0].Reg-1)<<t.move[1]|byte(o[1].Reg-1)<<t.move[2]), nil
	case o[0].Imm == t.unlucky && t.unlucky != 0:
		return code, errors.New("unlucky")
	case o[0].Imm == int64(int8(o[0].Imm)) && !t.neverShort:
		return append(code, 0x6a, byte(o[0].Imm)), nil
	default:
		return append(code, 0x68, byte(o[0].Imm), byte(o[0].Imm>>8), byte(o[0].Imm>>16), byte(o[0].Imm>>24)), nil
	}
}

// A recorder keeps the failures of a test that is meant to have some.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func TestCompare(t *testing.T) {
	testenv.Tool(t, "llvm-mc-22")
	reversed := []byte{0x8b, 3, 0}
	for name, test := range map[string]struct {
		change func(*target, *mctest.Config)
		want   string // in the first failure
	}{
		"right":               {func(*target, *mctest.Config) {}, ""},
		"another encoding":    {func(t *target, _ *mctest.Config) { t.move = reversed }, "we give 8b c0, and llvm-mc-22 89 c0"},
		"an equivalent":       {func(t *target, c *mctest.Config) { t.move, c.Equivalent = reversed, true }, ""},
		"not an equivalent":   {func(t *target, c *mctest.Config) { t.move, c.Equivalent = []byte{0x8b, 0, 3}, true }, `which is ["movl`},
		"longer":              {func(t *target, c *mctest.Config) { t.neverShort, c.Equivalent = true, true }, "and llvm-mc-22 6a"},
		"a register too many": {func(t *target, _ *mctest.Config) { t.registers++ }, "llvm-mc-22 refuses it"},
		"a range too wide":    {func(t *target, _ *mctest.Config) { t.greatest = 1 << 32 }, "llvm-mc-22 refuses it"},
		"a range too narrow":  {func(t *target, _ *mctest.Config) { t.greatest = 1 << 20 }, "but we refuse it"},
		"a strict hook":       {func(t *target, _ *mctest.Config) { t.unlucky = 127 }, "but we refuse it: unlucky"},
		"an excused hook": {func(t *target, c *mctest.Config) {
			t.unlucky, c.Stricter = 127, func(*isel.Instr, error) bool { return true }
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			subject, config := target{least: -1 << 31, greatest: 1<<31 - 1, registers: 3, move: []byte{0x89, 0, 3}}, mctest.Config{Triple: "x86_64", WholeRanges: true, Mutations: 200}
			test.change(&subject, &config)
			config.Target = subject
			r := &recorder{TB: t}
			result := mctest.Compare(r, config)
			if (len(r.failures) == 0) != (test.want == "") || test.want != "" && !strings.Contains(r.failures[0], test.want) {
				t.Errorf("failures %q; want %q", r.failures, test.want)
			}
			if !slices.Equal(result.Covered, []runtime.Opcode{opMove, opPush}) || !slices.Equal(result.Unavailable, []runtime.Opcode{opNewer}) {
				t.Errorf("got %+v", result)
			}
		})
	}
}
