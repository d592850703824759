package x86_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

// instr takes each operand as a register or an int.
func instr(op runtime.Opcode, operands ...any) *isel.Instr {
	in := &isel.Instr{Opcode: op}
	for _, o := range operands {
		switch o := o.(type) {
		case runtime.Reg:
			in.Operands = append(in.Operands, isel.Reg(o))
		case int:
			in.Operands = append(in.Operands, isel.Imm(int64(o)))
		}
	}
	return in
}

const none = runtime.NoReg

func TestEncodeAndPrint(t *testing.T) {
	s := selector(t, v3)
	for _, test := range []struct {
		instr      *isel.Instr
		text, code string
	}{
		{instr(x86.MOV8rr, x86.AL, x86.SIL), "movb %sil, %al", "4088f0"},
		{instr(x86.MOV8rr, x86.AL, x86.DL), "movb %dl, %al", "88d0"},
		{instr(x86.ADD32ri, x86.EAX, x86.EAX, 127), "addl $127, %eax", "83c07f"},
		{instr(x86.ADD32ri, x86.EAX, x86.EAX, 128), "addl $128, %eax", "0580000000"},
		{instr(x86.ADD16ri, x86.R9W, x86.R9W, 128), "addw $128, %r9w", "664181c18000"},
		{instr(x86.SHL64ri, x86.RCX, x86.RCX, 1), "shlq $1, %rcx", "48d1e1"},
		{instr(x86.MOV64rm, x86.RAX, x86.RSP, 1, none, 0), "movq (%rsp), %rax", "488b0424"},
		{instr(x86.MOV64rm, x86.RAX, x86.R13, 1, none, 0), "movq (%r13), %rax", "498b4500"},
		{instr(x86.MOV32rm, x86.EAX, none, 8, x86.R12, -1), "movl -1(,%r12,8), %eax", "428b04e5ffffffff"},
		{instr(x86.MOV32rm, x86.EAX, none, 1, none, 16), "movl 16, %eax", "8b042510000000"},
		{instr(x86.MOV8mi, x86.RIP, 1, none, 16, 1), "movb $1, .+16(%rip)", "c6050900000001"},
		{instr(x86.LEA32r8, x86.EAX, x86.DIL, 2, x86.SIL, 128), "leal 128(%rdi,%rsi,2), %eax", "8d847780000000"},
		{instr(x86.JCC, 129, 4, x86.EFLAGS), "je .+129", "747f"},
		{instr(x86.JCC, 130, 4, x86.EFLAGS), "je .+130", "0f847c000000"},
		{instr(x86.JMP, -126), "jmp .-126", "eb80"},
		{instr(x86.JMP, -127), "jmp .-127", "e97cffffff"},
		{instr(x86.SHLX32rrr, x86.EAX, x86.EDI, x86.SIL), "shlxl %esi, %edi, %eax", "c4e249f7c7"},
		{instr(x86.VMOVAPSrr, x86.XMM0, x86.XMM8), "vmovaps %xmm8, %xmm0", "c57829c0"},
		{instr(x86.VXORPSrr, x86.XMM0, x86.XMM1, x86.XMM8), "vxorps %xmm8, %xmm1, %xmm0", "c5b857c1"},
		{instr(x86.LOCK_XADD16rm, x86.AX, x86.AX, x86.RDI, 1, none, 0), "lock xaddw %ax, (%rdi)", "66f00fc107"},
		{instr(x86.MFENCE), "mfence", "0faef0"},
	} {
		text, err := s.AppendAsm(nil, test.instr)
		if got := strings.Join(strings.Fields(string(text)), " "); err != nil || got != test.text {
			t.Errorf("printed %q, %v; want %q", got, err, test.text)
		}
		// Bytes that are there already must not count towards a distance.
		code, err := s.Encode([]byte{0x90}, test.instr)
		if got := hex.EncodeToString(code); err != nil || got != "90"+test.code {
			t.Errorf("%s: encoded %s, %v; want 90%s", test.text, got, err, test.code)
		}
	}
}

func TestEncodeRefuses(t *testing.T) {
	s := selector(t, v2)
	for name, test := range map[string]struct {
		instr *isel.Instr
		fault isel.InstrFault
	}{
		"RSP as an index":          {instr(x86.LEA64r, x86.RAX, x86.RAX, 1, x86.RSP, 0), isel.WrongClass},
		"an index with RIP":        {instr(x86.LEA64r, x86.RAX, x86.RIP, 1, x86.RAX, 0), isel.RefusedByHook},
		"a scale of 3":             {instr(x86.LEA64r, x86.RAX, x86.RAX, 3, x86.RAX, 0), isel.OutOfRange},
		"a far address":            {instr(x86.LEA64r, x86.RAX, x86.RIP, 1, none, math.MinInt32), isel.RefusedByHook},
		"a far jump":               {instr(x86.JMP, math.MinInt32), isel.RefusedByHook},
		"a count that is not CL":   {instr(x86.SHL32rr, x86.EAX, x86.EAX, x86.DL), isel.WrongClass},
		"three addresses":          {instr(x86.SUB32rr, x86.EAX, x86.ECX, x86.EDX), isel.BrokenTie},
		"a feature that is not on": {instr(x86.LZCNT32rr, x86.EAX, x86.EAX), isel.MissingFeature},
	} {
		var fault *isel.InstrError
		if _, err := s.Encode(nil, test.instr); !errors.As(err, &fault) || fault.Fault != test.fault {
			t.Errorf("%s: got %v, want fault %d", name, err, test.fault)
		}
	}
}

func TestCopySpillAndReload(t *testing.T) {
	for _, test := range []struct {
		features string
		class    runtime.RegClass
		to, from runtime.Reg
		want     string
	}{
		{v1, x86.GR8, x86.AL, x86.SIL, "movb %sil, %al movb %sil, 24(%rsp) movb 24(%rsp), %al"},
		{v1, x86.GR16, x86.AX, x86.SI, "movw %si, %ax movw %si, 24(%rsp) movw 24(%rsp), %ax"},
		{v1, x86.GR32, x86.EAX, x86.ESI, "movl %esi, %eax movl %esi, 24(%rsp) movl 24(%rsp), %eax"},
		{v1, x86.GR64, x86.RAX, x86.RSI, "movq %rsi, %rax movq %rsi, 24(%rsp) movq 24(%rsp), %rax"},
		{v1, x86.FR32, x86.XMM0, x86.XMM9, "movaps %xmm9, %xmm0 movss %xmm9, 24(%rsp) movss 24(%rsp), %xmm0"},
		{v1, x86.FR64, x86.XMM0, x86.XMM9, "movaps %xmm9, %xmm0 movsd %xmm9, 24(%rsp) movsd 24(%rsp), %xmm0"},
		{v3, x86.FR32, x86.XMM0, x86.XMM9, "vmovaps %xmm9, %xmm0 vmovss %xmm9, 24(%rsp) vmovss 24(%rsp), %xmm0"},
		{v3, x86.FR64, x86.XMM0, x86.XMM9, "vmovaps %xmm9, %xmm0 vmovsd %xmm9, 24(%rsp) vmovsd 24(%rsp), %xmm0"},
	} {
		s := selector(t, test.features)
		var list isel.List
		if err := errors.Join(s.Copy(&list, test.to, test.from), s.Spill(&list, test.from, test.class, 3), s.Reload(&list, test.to, test.class, 3)); err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(s.ResolveSlot(&list.Instrs[1], 0, x86.RSP, 24), s.ResolveSlot(&list.Instrs[2], 1, x86.RSP, 24)); err != nil {
			t.Fatal(err)
		}
		text, err := isel.AppendAsm(nil, s, &list)
		if got := string(bytes.Join(bytes.Fields(text), []byte(" "))); err != nil || got != test.want {
			t.Errorf("got %q, %v; want %q", got, err, test.want)
		}
	}
}

func TestImpossibleMoves(t *testing.T) {
	s := selector(t, v1)
	var list, spill isel.List
	if err := s.Spill(&spill, x86.RAX, x86.GR64, 0); err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"a copy of the flags":        s.Copy(&list, x86.EAX, x86.EFLAGS),
		"a copy between widths":      s.Copy(&list, x86.RAX, x86.ECX),
		"a copy between banks":       s.Copy(&list, x86.XMM0, x86.RAX),
		"a spill of the flags":       s.Spill(&list, x86.EFLAGS, x86.CCR, 0),
		"a reload in another class":  s.Reload(&list, x86.XMM0, x86.GR64, 0),
		"a reload in no class":       s.Reload(&list, x86.RAX, runtime.NoClass, 0),
		"a slot beyond 32-bit reach": s.ResolveSlot(&spill.Instrs[0], 0, x86.RSP, 1<<31),
	} {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	if len(list.Instrs) > 0 {
		t.Errorf("the refusals added %v", list.Instrs)
	}
}

func TestFeatureStrings(t *testing.T) {
	level2 := x86.Subtarget{HasSSE41: true, HasPOPCNT: true}
	level3 := level2
	level3.HasAVX, level3.HasFMA, level3.HasLZCNT, level3.HasBMI1, level3.HasBMI2, level3.HasMOVBE = true, true, true, true, true, true
	for text, want := range map[string]x86.Subtarget{
		v1: {}, v2: level2, v3: level3,
		"x86-64,+fma":             {HasSSE41: true, HasAVX: true, HasFMA: true},
		"x86-64-v2,+bmi1,-popcnt": {HasSSE41: true, HasBMI1: true},
	} {
		if got := selector(t, text).Subtarget; got != want {
			t.Errorf("%s is %+v, want %+v", text, got, want)
		}
	}
}
