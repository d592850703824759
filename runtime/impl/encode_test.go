package impl_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl/internal/tiny"
	"github.com/tdgo/tdgo/runtime/isel"
)

func selector(t testing.TB, features string) *tiny.Selector {
	t.Helper()
	subtarget, err := tiny.ParseSubtarget(features)
	if err != nil {
		t.Fatal(err)
	}
	return &tiny.Selector{Subtarget: subtarget}
}

func instr(op runtime.Opcode, operands ...isel.Operand) *isel.Instr {
	return &isel.Instr{Opcode: op, Operands: operands}
}

var (
	r, imm                 = isel.Reg, isel.Imm
	r0, r1, r2, r5, r6, sp = r(tiny.R0), r(tiny.R1), r(tiny.R2), r(tiny.R5), r(tiny.R6), r(tiny.R7)
	flags, none            = r(tiny.FLAGS), r(runtime.NoReg)
)

func TestEncodeAndPrint(t *testing.T) {
	for _, test := range []struct {
		features   string
		instr      *isel.Instr
		code, text string
	}{
		{"t32", instr(tiny.ADDI, r1, sp, imm(-128)), "01 17 80", "addi #-128, %sp, %r1"},
		{"t32", instr(tiny.SHL, r1, r2, imm(31)), "02 12 1f", "shl %r1, %r2, #31"},
		{"t64", instr(tiny.SHL, r1, r2, imm(63)), "02 12 3f", "shl %r1, %r2, #63"},
		{"t32", instr(tiny.BSET, r1, r2, imm(1024)), "03 12 0a", "bset %r1, {%r2|$#1024}"},
		{"t32m", instr(tiny.MUL, r1, r2, r5), "04 12 05", "mul %r1, %r2, %r5"},
		{"t32", instr(tiny.MAC, r1, r1, r2, r5), "05 12 05", "mac %r1, %r2, %r5"},
		{"t32", instr(tiny.LOAD, r1, r2, r5, imm(60)), "e5 5f", "load %r1, word[%r2+%r5+60]"},
		{"t32", instr(tiny.LOAD, r1, r2, none, imm(4)), "e5 01", "load %r1, word[%r2+4]"},
		{"t32", instr(tiny.BCC, imm(3), imm(-256), flags), "c0 38", "blt .-256"},
		{"t32", instr(tiny.BCC, imm(0), imm(254), flags), "c3 c7", "b .+254"},
		{"t32", instr(tiny.PUSH, imm(5), r1, r2), "22 21 0a bc 04", "push #5"},

		{"t32", instr(tiny.ADDI, r5, r5, imm(-8)), "01 55 f8", "addi #-8, %r5, %r5"},
		{"t32c", instr(tiny.ADDI, r5, r5, imm(-8)), "98", "addi #-8, %r5, %r5"},
		{"t32c", instr(tiny.ADDI, r5, r5, imm(8)), "01 55 08", "addi #8, %r5, %r5"},
		{"t32c", instr(tiny.ADDI, r5, r6, imm(1)), "01 56 01", "addi #1, %r6, %r5"},
		{"t32c", instr(tiny.ADDI, r1, r1, imm(1)), "01 11 01", "addi #1, %r1, %r1"},
		{"t32c", instr(tiny.ADDI, r0, r0, imm(0)), "00", "addi #0, %r0, %r0"},
		{"t32", instr(tiny.ADDI, r0, r0, imm(0)), "01 00 00", "addi #0, %r0, %r0"},
		{"t32c", instr(tiny.SHL, r6, r6, imm(0)), "a0", "shl %r6, %r6, #0"},
		{"t32c", instr(tiny.PUSH, imm(5)), "0d 05 00", "push #5"},
		{"t32c", instr(tiny.PUSH, imm(7)), "22 21 0a bc 06", "push #7"},
		{"t32", instr(runtime.NoOpcode, isel.Block(3)), "", ".LBB3:"},
		{"t32", instr(tiny.IMPLICIT_DEF, r1), "", "IMPLICIT_DEF %r1"},
	} {
		s := selector(t, test.features)
		code, err := s.Encode([]byte{0xff}, test.instr)
		if got := fmt.Sprintf("% x", code[1:]); err != nil || code[0] != 0xff || got != test.code {
			t.Errorf("%s on %s is % x, %v; want ff %s", test.text, test.features, code, err, test.code)
		}
		if text, err := s.AppendAsm([]byte(">"), test.instr); err != nil || string(text) != ">"+test.text {
			t.Errorf("printed %q, %v; want >%s", text, err, test.text)
		}
	}
}

func TestPrintUnresolved(t *testing.T) {
	virtual := func(n uint32) isel.Operand { return r(runtime.Virtual(n)) }
	branch := func(to isel.Operand) *isel.Instr { return instr(tiny.BCC, imm(1), to, flags) }
	symbol := func(name string, offset int64) *isel.Instr {
		return branch(isel.Operand{Kind: isel.SymbolOperand, Symbol: name, Imm: offset})
	}
	s := selector(t, "t32")
	for want, instr := range map[string]*isel.Instr{
		"mac %1, %3, %r1":          instr(tiny.MAC, virtual(1), virtual(2), virtual(3), r1),
		"COPY %1, %2.odd_lo":       instr(tiny.COPY, virtual(1), isel.Operand{Reg: runtime.Virtual(2), SubReg: tiny.Odd_lo}),
		"SWAP %r1, %r2":            instr(tiny.SWAP, r1, r2),
		"load %r1, word[%slot2+0]": instr(tiny.LOAD, r1, isel.Operand{Kind: isel.SlotOperand, Imm: 2}, none, imm(0)),
		"bne .LBB7":                branch(isel.Block(7)),
		"bne .L2":                  branch(isel.Operand{Kind: isel.LabelOperand, Imm: 2}),
		"bne .LCPI_ff":             branch(isel.Operand{Kind: isel.PoolOperand, Imm: 255}),
		"bne main.f-4":             symbol("main.f", -4),
		`bne "1f"+8`:               symbol("1f", 8),
		`bne "."`:                  symbol(".", 0),
		`bne "a\";\\nop"`:          symbol(`a";\nop`, 0),
	} {
		if text, err := s.AppendAsm(nil, instr); err != nil || string(text) != want {
			t.Errorf("printed %q, %v; want %s", text, err, want)
		}
		if _, err := s.Encode(nil, instr); err == nil {
			t.Errorf("%s was encoded", want)
		}
	}
}

func TestFaults(t *testing.T) {
	s := selector(t, "t32c")
	for _, test := range []struct {
		instr   *isel.Instr
		fault   isel.InstrFault
		message string
		printed bool
	}{
		{instr(runtime.Add), isel.NotSupported, "add: not an instruction of Tiny", false},
		{instr(tiny.SWAP, r1, r2), isel.NotSupported, "SWAP: a pseudo-instruction has no encoding", true},
		{instr(tiny.MUL, r1, r1, r1), isel.MissingFeature, "MUL: needs HasMul, which does not hold on this subtarget", false},
		{instr(tiny.ADDI, r1, r1), isel.WrongCount, "ADDI: takes 3 operands, not 2", false},
		{instr(tiny.NOP, r1), isel.WrongCount, "NOP: takes 0 operands, not 1", false},
		{instr(tiny.ADDI, r1, imm(1), imm(1)), isel.WrongKind, "ADDI: operand 1: needs a physical register of GPR, not 1", false},
		{instr(tiny.ADDI, r1, r1, r2), isel.WrongKind, "ADDI: operand 2: needs an immediate of simm8, not R2", false},
		{instr(tiny.ADDI, r1, r1, isel.Block(1)), isel.WrongKind, "ADDI: operand 2: needs an immediate of simm8, not .LBB1", true},
		{instr(tiny.ADDI, r1, r(runtime.Virtual(4)), imm(0)), isel.WrongKind, "ADDI: operand 1: needs a physical register of GPR, not the virtual register %4", true},
		{instr(tiny.ADDI, isel.Operand{Reg: tiny.R1, SubReg: tiny.Lo}, r1, imm(0)), isel.WrongKind, "ADDI: operand 0: needs a physical register of GPR, not a part of R1", false},
		{instr(tiny.ADDI, r1, r(tiny.L1), imm(0)), isel.WrongClass, "ADDI: operand 1: L1 is not in GPR", false},
		{instr(tiny.ADDI, r1, none, imm(0)), isel.WrongClass, "ADDI: operand 1: NoReg is not in GPR", false},
		{instr(tiny.ADDI, r1, r(9999), imm(0)), isel.WrongClass, "ADDI: operand 1: the unknown register 9999 is not in GPR", false},
		{instr(tiny.MAC, r1, r2, r1, r1), isel.BrokenTie, "MAC: operand 1: R2 is tied to operand 0, which is R1", false},
		{instr(tiny.ADDI, r1, r1, imm(128)), isel.OutOfRange, "ADDI: operand 2: 128 is outside the range of simm8, -128 to 127", false},
		{instr(tiny.SHL, r1, r1, imm(32)), isel.OutOfRange, "SHL: operand 2: 32 is not a value of count", false},
		{instr(tiny.BSET, r1, r1, imm(3)), isel.OutOfRange, "BSET: operand 2: 3 is not a value of power", false},
		{instr(tiny.BCC, imm(2), imm(0), flags), isel.OutOfRange, "BCC: operand 0: 2 is not a value of test", false},
		{instr(tiny.BCC, imm(0), imm(256), flags), isel.OutOfRange, "BCC: operand 1: 256 is outside the range of target, -256 to 255", false},
		{instr(tiny.BCC, imm(0), imm(3), flags), isel.Misaligned, "BCC: operand 1: 3 is not a multiple of 2, as target must be", false},
		{instr(tiny.LOAD, r1, r1, r1, imm(6)), isel.Misaligned, "LOAD: operand 3: 6 is not a multiple of 4, as offset must be", false},
		{instr(tiny.PUSH, isel.Operand{Kind: isel.SymbolOperand, Symbol: "a\nb"}), isel.WrongKind, `PUSH: operand 0: the symbol "a\nb" is empty or has a control character`, false},
		{instr(tiny.PUSH, imm(13)), isel.RefusedByHook, "PUSH: that number is unlucky", true},
	} {
		code, err := s.Encode([]byte{1}, test.instr)
		if e := (*isel.InstrError)(nil); !errors.As(err, &e) || e.Fault != test.fault || e.Error() != test.message || len(code) != 1 {
			t.Errorf("got % x, %v; want fault %d, %s", code, err, test.fault, test.message)
		}
		if text, err := s.AppendAsm(nil, test.instr); (err == nil) != test.printed || (text != nil) != test.printed {
			t.Errorf("%s: printed %q, %v", test.message, text, err)
		}
	}
	if _, err := s.Encode(nil, instr(tiny.PUSH, imm(13))); !errors.Is(err, tiny.ErrUnlucky) {
		t.Errorf("%v does not wrap the hook's error", err)
	}
}

func TestAnyInstructionIsEncodedOrRefused(t *testing.T) {
	s := selector(t, "t64g")
	operand := rapid.Custom(func(t *rapid.T) isel.Operand {
		return isel.Operand{
			Kind:   rapid.SampledFrom([]isel.OperandKind{0, 0, 0, 1, 1, 2, 5, 6, 200}).Draw(t, "kind"),
			SubReg: rapid.SampledFrom([]runtime.SubRegIndex{0, 0, 0, 0, 1, 999}).Draw(t, "part"),
			Reg:    rapid.SampledFrom([]runtime.Reg{0, tiny.R5, tiny.R5, tiny.FLAGS, 999, math.MaxUint32}).Draw(t, "register"),
			Imm:    rapid.Int64().Draw(t, "value"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		operands := rapid.SliceOfN(operand, 0, 4).Draw(t, "operands")
		for op := runtime.FirstInstruction - 1; op <= tiny.SWAP+1; op++ {
			_, encodeErr := s.Encode(nil, instr(op, operands...))
			_, printErr := s.AppendAsm(nil, instr(op, operands...))
			if encodeErr == nil && printErr != nil || encodeErr != nil && !errors.As(encodeErr, new(*isel.InstrError)) {
				t.Fatalf("%v: encoding gives %v, and printing %v", op, encodeErr, printErr)
			}
		}
	})
}

func mixture() []*isel.Instr {
	return []*isel.Instr{
		instr(tiny.ADDI, r1, r2, imm(3)), instr(tiny.ADDI, r5, r5, imm(3)), instr(tiny.SHL, r1, r2, imm(3)),
		instr(tiny.LOAD, r1, r2, none, imm(8)), instr(tiny.PUSH, imm(100)), instr(tiny.BSET, r1, r2, imm(8)),
	}
}

func TestNoAllocation(t *testing.T) {
	s, instrs, buffer := selector(t, "t64g"), mixture(), make([]byte, 0, 64)
	allocations := testenv.AllocsPerRun(t, 10, func() {
		for _, instr := range instrs {
			_, encodeErr := s.Encode(buffer, instr)
			_, printErr := s.AppendAsm(buffer, instr)
			if encodeErr != nil || printErr != nil {
				t.Fatal(encodeErr, printErr)
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkInstruction(b *testing.B) {
	s, instrs, buffer := selector(b, "t64g"), mixture(), make([]byte, 0, 64)
	run := func(name string, write func([]byte, *isel.Instr) ([]byte, error)) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if _, err := write(buffer, instrs[i%len(instrs)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("Encode", s.Encode)
	run("AppendAsm", s.AppendAsm)
}
