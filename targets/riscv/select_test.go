package riscv_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

// A sketch builds DAGs in few words.
type sketch struct {
	*runtime.DAG
	word runtime.MVT
	a, b runtime.SDValue
}

func newSketch(word runtime.MVT) sketch {
	dag := riscv.NewDAG()
	return sketch{dag, word, dag.Input(word, runtime.Virtual('a')), dag.Input(word, runtime.Virtual('b'))}
}

func (s sketch) k(x int64) runtime.SDValue { return s.Constant(s.word, x) }

func (s sketch) with(op runtime.Opcode, x runtime.SDValue, y int64) runtime.SDValue {
	return s.Binary(op, x, s.k(y))
}

func (s sketch) sext32(x runtime.SDValue) runtime.SDValue { return s.SignExtendInReg(x, runtime.I32) }

func (s sketch) zext32(x runtime.SDValue) runtime.SDValue { return s.with(runtime.And, x, 1<<32-1) }

func (s sketch) load(address runtime.SDValue) runtime.SDValue {
	return s.Load(s.Entry(), s.word, address)
}

// tree prints a selected value as a result pattern would be written, without chains.
func (s sketch) tree(v runtime.SDValue) string {
	n := v.Node
	switch n.Opcode {
	case runtime.CopyFromReg:
		return string(rune(n.Operands[1].Node.Reg().Number()))
	case runtime.Register:
		return s.Description().Register(n.Reg()).Name
	case runtime.TargetConstant:
		return fmt.Sprint(n.Imm)
	case runtime.TargetFrameIndex:
		return fmt.Sprint("slot", n.Imm)
	case runtime.BasicBlock:
		return fmt.Sprint("bb", n.Imm)
	}
	words := []string{s.Description().OpcodeName(n.Opcode)}
	for _, operand := range n.Operands {
		if operand.Type != runtime.Chain {
			words = append(words, s.tree(operand))
		}
	}
	return "(" + strings.Join(words, " ") + ")"
}

// selects maps the root of each DAG to what it must become.
type selects map[string]func(s sketch) runtime.SDValue

func (cases selects) check(t *testing.T, m machine) {
	t.Helper()
	for want, build := range cases {
		s := newSketch(m.word)
		s.SetRoot(build(s))
		generic := s.String()
		selector := riscv.Selector{Subtarget: m.subtarget}
		if err := selector.Select(s.DAG); err != nil {
			t.Errorf("%s%v, want %s", generic, err, want)
		} else if got := s.tree(s.Root()); got != want {
			t.Errorf("%s got %s\nwant %s", generic, got, want)
		}
	}
}

type val = runtime.SDValue

func TestArithmetic(t *testing.T) {
	selects{
		"(ADD a (MUL b (ADDI X0 5)))": func(s sketch) val { return s.Binary(runtime.Add, s.a, s.with(runtime.Mul, s.b, 5)) },
		"(ADDI a 2047)":               func(s sketch) val { return s.with(runtime.Add, s.a, 2047) },
		"(ADDI (ADDI a 1024) 1024)":   func(s sketch) val { return s.with(runtime.Add, s.a, 2048) },
		"(ADDI a -2048)":              func(s sketch) val { return s.with(runtime.Sub, s.a, 2048) },
		"(SUB a (ADDI X0 -2048))":     func(s sketch) val { return s.with(runtime.Sub, s.a, -2048) },
		"(SUB X0 a)":                  func(s sketch) val { return s.Binary(runtime.Sub, s.k(0), s.a) },
		"(ANDI a 255)":                func(s sketch) val { return s.with(runtime.And, s.a, 0xff) },
		"(SRLI (SLLI a 48) 48)":       func(s sketch) val { return s.with(runtime.And, s.a, 0xffff) },
		"(SLLI (SRLI a 12) 12)":       func(s sketch) val { return s.with(runtime.And, s.a, -4096) },
		"(SRAI (SLLI a 56) 56)":       func(s sketch) val { return s.SignExtendInReg(s.a, runtime.I8) },
		"(SLL a b)":                   func(s sketch) val { return s.Binary(runtime.Shl, s.a, s.with(runtime.And, s.b, 63)) },
		"(SLL a (ANDI b 31))":         func(s sketch) val { return s.Binary(runtime.Shl, s.a, s.with(runtime.And, s.b, 31)) },
	}.check(t, rv64)
}

func TestWordForms(t *testing.T) {
	selects{
		"(ADDW a b)":          func(s sketch) val { return s.sext32(s.Binary(runtime.Add, s.a, s.b)) },
		"(ADDIW a 0)":         func(s sketch) val { return s.sext32(s.a) },
		"(SLLW a b)":          func(s sketch) val { return s.sext32(s.Binary(runtime.Shl, s.a, s.with(runtime.And, s.b, 31))) },
		"(ADDIW (SLL a b) 0)": func(s sketch) val { return s.sext32(s.Binary(runtime.Shl, s.a, s.b)) },

		"(SRLIW a 31)":                    func(s sketch) val { return s.with(runtime.Srl, s.zext32(s.a), 31) },
		"(SRLI (SRLI (SLLI a 32) 32) 0)":  func(s sketch) val { return s.with(runtime.Srl, s.zext32(s.a), 0) },
		"(SRLI (SRLI (SLLI a 32) 32) 40)": func(s sketch) val { return s.with(runtime.Srl, s.zext32(s.a), 40) },
		"(SRAIW a 31)":                    func(s sketch) val { return s.with(runtime.Sra, s.sext32(s.a), 31) },
		"(SRAI (ADDIW a 0) 40)":           func(s sketch) val { return s.with(runtime.Sra, s.sext32(s.a), 40) },

		"(REMW a b)":                    func(s sketch) val { return s.Binary(runtime.SRem, s.sext32(s.a), s.sext32(s.b)) },
		"(DIVW a b)":                    func(s sketch) val { return s.sext32(s.Binary(runtime.SDiv, s.sext32(s.a), s.sext32(s.b))) },
		"(DIV (ADDIW a 0) (ADDIW b 0))": func(s sketch) val { return s.Binary(runtime.SDiv, s.sext32(s.a), s.sext32(s.b)) },
	}.check(t, rv64)
}

func TestComparisons(t *testing.T) {
	compare := func(cc runtime.CondCode, with int64) func(sketch) val {
		return func(s sketch) val { return s.SetCC(s.word, s.a, s.k(with), cc) }
	}
	cases := selects{
		"(SLTIU a 1)":                     compare(runtime.SetEQ, 0),
		"(SLTU X0 (XORI a 7))":            compare(runtime.SetNE, 7),
		"(SLTIU a -1)":                    compare(runtime.SetNE, -1),
		"(SLT X0 a)":                      compare(runtime.SetGT, 0),
		"(XORI (SLTI a 7) 1)":             compare(runtime.SetGE, 7),
		"(SLTI a 2047)":                   compare(runtime.SetLE, 2046),
		"(XORI (SLT (ADDI X0 2047) a) 1)": compare(runtime.SetLE, 2047),
		"(SLTU (ADDI X0 -1) a)":           compare(runtime.SetUGT, -1),
	}
	cases.check(t, rv64)
	cases.check(t, rv32)
}

func TestConstants(t *testing.T) {
	cases := selects{}
	for constant, want := range map[int64]string{
		0:                  "X0",
		-2048:              "(ADDI X0 -2048)",
		2048:               "(ADDI (LUI 1) -2048)",
		-1 << 31:           "(LUI 524288)",
		1<<31 - 1:          "(ADDIW (LUI 524288) -1)",
		1 << 31:            "(SLLI (ADDI X0 1) 31)",
		1<<32 - 1:          "(SRLI (ADDI X0 -1) 32)",
		1<<63 - 1:          "(SRLI (ADDI X0 -1) 1)",
		-1 << 63:           "(SLLI (ADDI X0 -1) 63)",
		0x12345 << 40:      "(SLLI (LUI 74565) 28)",
		0x123456789abcdef1: "(ADDI (SLLI (ADDI (SLLI (ADDI (SLLI (ADDI (LUI 583) -1875) 14) -947) 12) 1511) 13) -271)",
	} {
		cases[want] = func(s sketch) val { return s.k(constant) }
	}
	cases.check(t, rv64)
}

func TestMemory(t *testing.T) {
	selects{
		"(LD a 0)":                func(s sketch) val { return s.load(s.a) },
		"(LD a 16)":               func(s sketch) val { return s.load(s.with(runtime.Add, s.a, 16)) },
		"(LD (ADDI a 1) 2047)":    func(s sketch) val { return s.load(s.with(runtime.Add, s.a, 2048)) },
		"(LD (ADD a (LUI 1)) -1)": func(s sketch) val { return s.load(s.with(runtime.Add, s.a, 4095)) },
		"(LD (ADD a b) 0)":        func(s sketch) val { return s.load(s.Binary(runtime.Add, s.a, s.b)) },
		"(LD slot3 8)":            func(s sketch) val { return s.load(s.with(runtime.Add, s.FrameIndex(s.word, 3), 8)) },
		"(ADDI slot3 8)":          func(s sketch) val { return s.with(runtime.Add, s.FrameIndex(s.word, 3), 8) },
		"(LWU a 0)":               func(s sketch) val { return s.ExtLoad(s.Entry(), s.word, s.a, runtime.I32, runtime.ZeroExt) },
		"(SD b a -8)":             func(s sketch) val { return s.Store(s.Entry(), s.b, s.with(runtime.Add, s.a, -8)) },
		"(SB X0 a 0)":             func(s sketch) val { return s.TruncStore(s.Entry(), s.k(0), s.a, runtime.I8) },
		"(SD (ADDI slot1 0) slot1 0)": func(s sketch) val {
			return s.Store(s.Entry(), s.FrameIndex(s.word, 1), s.FrameIndex(s.word, 1))
		},
	}.check(t, rv64)
}

func TestBranches(t *testing.T) {
	cases := selects{
		"(BLTU b a bb1)": func(s sketch) val { return s.BrCond(s.Entry(), s.SetCC(s.word, s.a, s.b, runtime.SetUGT), 1) },
		"(BEQ a X0 bb1)": func(s sketch) val { return s.BrCond(s.Entry(), s.SetCC(s.word, s.a, s.k(0), runtime.SetEQ), 1) },
		"(BNE a X0 bb1)": func(s sketch) val { return s.BrCond(s.Entry(), s.a, 1) },
		"(BGE a X0 bb1)": func(s sketch) val { return s.BrCond(s.Entry(), s.SetCC(s.word, s.a, s.k(-1), runtime.SetGT), 1) },
		"(BGE X0 a bb1)": func(s sketch) val { return s.BrCond(s.Entry(), s.SetCC(s.word, s.a, s.k(1), runtime.SetLT), 1) },
		"(J bb2)":        func(s sketch) val { return s.Br(s.Entry(), 2) },
		"(JR a 8)": func(s sketch) val {
			return s.Node(runtime.BrInd, runtime.Chain, s.Entry(), s.with(runtime.Add, s.a, 8))
		},
	}
	cases.check(t, rv64)
	cases.check(t, rv32)
}

func TestRV32(t *testing.T) {
	selects{
		"(ADDI (LUI 524288) -1)": func(s sketch) val { return s.k(1<<31 - 1) },
		"(SRLI (SLLI a 16) 16)":  func(s sketch) val { return s.with(runtime.And, s.a, 0xffff) },
		"(SLL a b)":              func(s sketch) val { return s.Binary(runtime.Shl, s.a, s.with(runtime.And, s.b, 31)) },
		"(SLL a (ADDI X0 32))":   func(s sketch) val { return s.with(runtime.Shl, s.a, 32) },
		"(SW (LW b 0) a 0)":      func(s sketch) val { x := s.load(s.b); return s.Store(x.Chain(), x, s.a) },
	}.check(t, rv32)
}

func TestWhatTheSubtargetLacksIsRefused(t *testing.T) {
	narrow := func(s sketch) val { return s.Input(runtime.I32, runtime.Virtual('c')) }
	rv64i := machine{word: runtime.I64, subtarget: riscv.Subtarget{IsRV64: true}}
	for name, c := range map[string]struct {
		machine
		build func(s sketch) val
	}{
		"mul without M":        {rv64i, func(s sketch) val { return s.Binary(runtime.Mul, s.a, s.b) }},
		"no pattern":           {rv64, func(s sketch) val { return s.Unary(runtime.Ctpop, s.a) }},
		"i32 sum on RV64":      {rv64, func(s sketch) val { return s.Binary(runtime.Add, narrow(s), narrow(s)) }},
		"i32 constant on RV64": {rv64, func(s sketch) val { return s.Constant(runtime.I32, 1<<20) }},
		"i32 address on RV64":  {rv64, func(s sketch) val { return s.load(narrow(s)) }},
		"i32 count on RV64":    {rv64, func(s sketch) val { return s.Binary(runtime.Shl, s.a, narrow(s)) }},
		"i32 compare on RV64":  {rv64, func(s sketch) val { return s.SetCC(s.word, narrow(s), narrow(s), runtime.SetLT) }},
		"i32 store on RV64":    {rv64, func(s sketch) val { return s.Store(s.Entry(), narrow(s), s.a) }},
		"i32 branch on RV64":   {rv64, func(s sketch) val { return s.BrCond(s.Entry(), narrow(s), 1) }},
		"i32 jump on RV64":     {rv64, func(s sketch) val { return s.Node(runtime.BrInd, runtime.Chain, s.Entry(), narrow(s)) }},
		"i64 constant on RV32": {rv32, func(s sketch) val { return s.Constant(runtime.I64, 1<<40) }},
		"i64 load on RV32":     {rv32, func(s sketch) val { return s.Load(s.Entry(), runtime.I64, s.a) }},
		"float compare": {rv64, func(s sketch) val {
			x := s.Input(runtime.F64, runtime.Virtual('f'))
			return s.SetCC(s.word, x, x, runtime.SetLT)
		}},
	} {
		s := newSketch(c.word)
		s.SetTag(42)
		s.SetRoot(c.build(s))
		selector := riscv.Selector{Subtarget: c.subtarget}
		err := selector.Select(s.DAG)
		if refusal := (*runtime.CannotSelectError)(nil); !errors.As(err, &refusal) || refusal.Tag != 42 || refusal.Node != s.Root().Node {
			t.Errorf("%s: got error %v, want a CannotSelectError for the root of\n%s", name, err, s)
		}
	}
}
