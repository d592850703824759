package meanings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/internal/patterns/meanings"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

var base = "// tdgo:go\n" + `include "llvm/Target/Target.td"
include "tdgo/Backend.td"
def Is64 : Predicate<"true">;
def Wide : HwMode<[Is64]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def low : SubRegIndex<8>;
def R0 : Register<"r0">;
def R1 : Register<"r1">;
def GPR : RegisterClass<"T", [Word], 32, (add R0, R1)>;
def address : Operand<Word> { let MIOperandInfo = (ops GPR, i32imm); }
def addr : ComplexPattern<Word, 2, "Address">;
def scaled : ComplexPattern<Word, 1, "Scaled">;
class Op<dag operands, list<dag> pattern = []> : Instruction {
  let Namespace = "T";
  let OutOperandList = (outs GPR:$d);
  let InOperandList = operands;
  let Pattern = pattern;
}
def ADD : Op<(ins GPR:$x, GPR:$y)>, ExpandedBy<"Expand">;
def LOAD : Op<(ins address:$p)>;
def twice : SDNode<"T::TWICE", SDTIntUnaryOp>;
def odd_add : PatFrag<(ops node:$a, node:$b), (add $a, $b), [{ return N.ID&1 == 1 }]>;
def Info : InstrInfo;
def T : Target { let InstructionSet = Info; }
`

func read(t *testing.T, text string) (string, tdfront.Diagnostics) {
	t.Helper()
	records := patterntest.Records(t, base+text)
	target := patterntest.Model(t, records)
	return meanings.Load(records, tree.Build(target, func(string) bool { return true }))
}

func parse(t *testing.T, text string) (*stated.Header, map[string]*stated.Definition) {
	t.Helper()
	text, diagnostics := read(t, text)
	header, list, err := stated.Parse(text)
	if err != nil || len(diagnostics) > 0 {
		t.Fatal(err, diagnostics)
	}
	definitions := map[string]*stated.Definition{}
	for _, d := range list {
		definitions[d.Name] = d
	}
	return header, definitions
}

func TestMistakesAreLocated(t *testing.T) {
	doubling := "def f0 : PatFrag<(ops node:$a), (add $a, $a)>; def : Meaning<(ADD $a, $b), " + strings.Repeat("(f0 ", 40) + "$a" + strings.Repeat(")", 40) + ">;"
	for text, want := range map[string]string{
		"def : Meaning<(ADD $a), (outs $a)>;":                                   "ADD has 2 inputs, but its meaning names 1",
		"def : Meaning<(ADD $a, $a), (outs $a)>;":                               "two inputs are named $a",
		"def : Meaning<(add $a, $b), (outs $a)>;":                               "which add is not",
		"def : Meaning<(ADD), (outs 1)>; def : Meaning<(ADD), (outs 2)>;":       "ADD already has a meaning",
		"def : Meaning<(ADD $left, $b), (add $lefts, $b)>;":                     "did you mean $left?",
		"def : Meaning<(ADD), (add $x)>;":                                       "add takes 2 operands, not 1",
		"def : Meaning<(ADD), (not $x, $y)>;":                                   "not takes 1 operands, not 2",
		"def : Meaning<(ADD), (pick $x)>;":                                      "pick takes at least 2 operands",
		"def : Meaning<(ADD), (return $x, $y)>;":                                "return takes at most 1 operands",
		"def : Meaning<(ADD), (twice $x)>;":                                     "twice has no meaning",
		"def : Meaning<(ADD), (add $x, GPR)>;":                                  "GPR has no value",
		"def : Meaning<(ADD), (add $x, (imm))>;":                                "imm has no value",
		"def : Meaning<(ADD), (v4i32 $x)>;":                                     "not on v4i32",
		"def : Meaning<(ADD), (odd_add $x, $y)>;":                               "odd_add has code or alternatives",
		"def : Meaning<(ADD), (ADD $y, $x)>;":                                   "the meaning of ADD depends on itself",
		"def : Meaning<(LOAD $p), (load $p)>;":                                  "address needs a Meaning too",
		"def f : Formula<(ops $a), (not $b)>; def : Meaning<(ADD), (f $x)>;":    "$b is not an input of f",
		"def f : Formula<(ops $a), (not $a)>; def : Meaning<(ADD), (f $x, 1)>;": "f takes 1 operands, not 2",
		`def : OnlyWith<Is64, ["A.*", "AD"]>;`:                                  `no instruction's name matches "AD"`,
		`def : OnlyWith<Is64, ["(ADD"]>;`:                                       "missing closing )",
		doubling:                                                                "past the limit of 10000",
	} {
		_, diagnostics := read(t, text)
		place := fmt.Sprintf("t.td:%d:", strings.Count(base, "\n")+1)
		if len(diagnostics) != 1 || !strings.HasPrefix(diagnostics.Error(), place) || !strings.Contains(diagnostics[0].Message, want) {
			t.Errorf("%.70s\n got %v\nwant %s ... %s", text, diagnostics, place, want)
		}
	}
}

func TestReadsEachKindOfSubject(t *testing.T) {
	header, definitions := parse(t, `
		def : ClearsAbove<low>; def : KeepsOrders<LoadThenStore>; def : CodeAlignment<4>;
		def : Meaning<(R0), (outs 0)>;
		def : Meaning<(address $base, $offset), (add $base, (sext $offset))>;
		def : Meaning<(LOAD $p), (Word (sextloadi8 $p))>;
		def : Meaning<(ADD), (select (setlt $x, R0), (sext_inreg R1, i8), undef)>;
		def hook : MeaningHook<"Back`+"`"+`quote">;
		def : Meaning<(twice $a), (given (ADD $a, $a):$sum, (hook $sum))>;`)
	for name, kind := range map[string]stated.Kind{"R0": stated.Register, "address": stated.Operand, "LOAD": stated.Instruction, "twice": stated.Node} {
		if d := definitions[name]; d == nil || d.Kind != kind || d.Borrowed {
			t.Fatalf("%s is %+v, want a %s", name, d, kind)
		}
	}
	cast := definitions["LOAD"].Body
	if names := header.Types[cast.Type]; names[""] != "i32" || names["Wide"] != "i64" || cast.Type != header.Pointer {
		t.Errorf("Word is %v", names)
	}
	if load := cast.Args[0]; load.Name != "ISD::LOAD" || load.Ext != runtime.SignExt || header.Types[load.Type][""] != "i8" {
		t.Errorf("sextloadi8 is %+v", load)
	}
	if given := definitions["twice"].Body; given.Args[0].Bind != 2 || given.Args[1].Args[0].Int != 1 || given.Args[1].Name != "Back`quote" {
		t.Errorf("$sum is bound by %+v and used by %+v", given.Args[0], given.Args[1])
	}
	if !header.SubRegs[0].ClearsAbove || header.Kept != stated.LoadThenStore || header.CodeAlignment != 4 || !strings.HasSuffix(header.Expanders["ADD"], "the hook Expand") {
		t.Errorf("the header is %+v", header)
	}
}

func TestBorrowsOnlyPatternsThatSayEverything(t *testing.T) {
	_, definitions := parse(t, `
		class Binary<dag source> : Op<(ins GPR:$x, GPR:$y), [(set GPR:$d, source)]>;
		def ANDN : Binary<(and GPR:$x, (not GPR:$y))>;
		def STATED : Binary<(or GPR:$x, GPR:$y)>; def : Meaning<(STATED), (or $x, $y)>;
		def SOMETIMES : Binary<(odd_add GPR:$x, GPR:$y)>;
		def HOOKED : Binary<(sub GPR:$x, scaled:$y)>;
		def CUSTOM : Binary<(xor GPR:$x, (twice GPR:$y))>;
		def ADDRESSED : Op<(ins address:$p), [(set GPR:$d, (load addr:$p))]>;
		let OutOperandList = (outs) in def STORE : Op<(ins GPR:$p), [(store (not (Word (load GPR:$p))), GPR:$p)]>;`)
	var borrowed []string
	for name, d := range definitions {
		if d.Borrowed {
			borrowed = append(borrowed, name)
		}
	}
	if slices.Sort(borrowed); !slices.Equal(borrowed, []string{"ANDN", "STORE"}) {
		t.Fatalf("borrowed %v", borrowed)
	}
	if e := definitions["STORE"].Body.Args[0].Args[0].Args[0]; e.Op != stated.Cast || e.Args[0].Name != "ISD::LOAD" {
		t.Errorf("the load is %+v, and lacks its inferred type", e)
	}
}
