package roles_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/roles"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

const twoRegisters = `// tdgo:go
include "llvm/Target/Target.td"
include "tdgo/Backend.td"
def F64Bit : SubtargetFeature<"64bit", "Is64", "true", "">;
def Is64 : Predicate<"Subtarget.Is64">;
def Wide : HwMode<[Is64]>;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
let Namespace = "T" in foreach i = 0...1 in def X#i : Register<"x"#i>;
def First : RegisterClass<"T", [XLen], 32, (add X0)>;
def X : RegisterClass<"T", [XLen], 32, (add X0, X1)>;
def Info : InstrInfo;
def T : Target { let InstructionSet = Info; }
def None : CallingConv<[]>;
def Saved : CalleeSavedRegs<(sub X, X0)>;
`

func loadConventions(t *testing.T, text string) ([]roles.Convention, tdfront.Diagnostics) {
	t.Helper()
	records := patterntest.Records(t, twoRegisters+text)
	target := patterntest.Model(t, records)
	loaded, diagnostics := roles.Load(records, tree.Build(target, func(string) bool { return false }))
	return loaded.Conventions, diagnostics
}

func TestActionsAreWorkedOutForEachType(t *testing.T) {
	conventions, diagnostics := loadConventions(t, `
def Inner : CallingConv<[CCIfType<[i16], CCPromoteToType<XLen>>, CCIfType<[XLen], CCAssignToReg<[X1, X0]>>]>;
def Outer : CallingConv<[
  CCIfType<[f32], CCBitConvertToType<i32>>,
  CCDelegateTo<Inner>,
  CCIfType<[i16, i32], CCAssignToStack<0, 4>>,
  CCIfType<[i16], CCAssignToReg<[X0]>>]>;
def A : Convention<Outer, None, Saved>;
def B : Convention<Outer, None, Saved> { let Mode = Wide; }`)
	if len(diagnostics) > 0 || len(conventions) != 2 {
		t.Fatal(conventions, diagnostics)
	}
	for i, want := range []string{
		"B if 1, i64 in X, saves [X1]; i16 i64 [X1 X0] 0/0; i16 i16 [] 2/4; i32 i32 [] 4/4; i64 i64 [X1 X0] 0/0; f32 i32 [] 4/4",
		"A if 0, i64 in <nil>, saves [X1]; i16 i32 [X1 X0] 0/0; i16 i16 [] 2/4; i32 i32 [X1 X0] 0/0; i32 i32 [] 4/4; f32 i32 [X1 X0] 0/0; f32 i32 [] 4/4",
	} {
		c := conventions[i]
		got := fmt.Sprintf("%s if %d, i64 in %v, saves %v", c.Name, len(c.When), c.Classes[runtime.I64], c.CalleeSaved)
		for _, p := range c.Arguments {
			got += fmt.Sprintf("; %s %s %v %d/%d", p.Type, p.As, p.Registers, p.Size, p.Align)
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestBadConventionsAreRefused(t *testing.T) {
	with := func(action string) string { return "def : Convention<CallingConv<[" + action + "]>, None, Saved>;" }
	for text, want := range map[string]string{
		with("CCPromoteToType<i32>"):                                "cannot make that of an i64",
		with("CCPromoteToType<f64>"):                                "widens an integer",
		with("CCBitConvertToType<i32>"):                             "keeps the size",
		with("CCAssignToStack<4, 4>"):                               "an i64 needs a size from 8",
		with("CCAssignToStack<8, -1>"):                              "an alignment from 1",
		"def Odd : CCAction;" + with("Odd"):                         "no such action",
		"def : Convention<None, None, CalleeSavedRegs<(add i32)>>;": "i32 is not a register",
		`def L0 : CallingConv<[]>;
		 foreach i = 1...40 in def L#i : CallingConv<!listsplat(CCDelegateTo<!cast<CallingConv>("L"#!sub(i, 1))>, 2)>;
		 def : Convention<L40, None, Saved>;`: "limit of 1000 actions",
	} {
		if _, diagnostics := loadConventions(t, text); len(diagnostics) != 1 || !strings.Contains(diagnostics.Err().Error(), want) {
			t.Errorf("%s: got %v, want one error with %q", text, diagnostics, want)
		}
	}
}
