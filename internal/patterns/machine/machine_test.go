package machine_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

const base = `
include "llvm/Target/Target.td"
include "tdgo/Backend.td"
foreach i = 0...3 in def R#i : Register<"r"#i> { let HWEncoding = i; }
def Spare : Register<"spare">;
def GPR : RegisterClass<"T", [i32], 32, (sequence "R%u", 0, 3)>;
def simm4 : Operand<i32>, SignedImm<4>;
def pair : Operand<i32> { let MIOperandInfo = (ops GPR, simm4); }
class Bare<dag operands, string asm = "op"> : Instruction {
  let OutOperandList = (outs);
  let InOperandList = operands;
  let AsmString = asm;
}
class Op<dag operands = (ins GPR:$reg, simm4:$value), string asm = "op"> : Bare<operands, asm> {
  bits<2> reg;
  bits<4> value;
  bits<8> Inst = {0b01, reg, value};
}
def TInstrInfo : InstrInfo;
def T : Target { let InstructionSet = TInstrInfo; }
`

const caseFile = "case.td"

func load(t *testing.T, roots ...tdfront.Root) (*model.Target, *machine.Machine, tdfront.Diagnostics) {
	t.Helper()
	records, err := tdfront.Load(t.Context(), tdfront.Options{Roots: roots, Fallback: targets.FS()})
	if err != nil {
		t.Fatal(err)
	}
	target := patterntest.Model(t, records)
	m, diagnostics := machine.Load(records, tree.Build(target, func(string) bool { return false }))
	return target, m, diagnostics
}

func loadCase(t *testing.T, text string) (*model.Target, *machine.Machine, tdfront.Diagnostics) {
	t.Helper()
	return load(t, tdfront.Root{Name: "base.td", Text: []byte(base)}, tdfront.Root{Name: caseFile, Text: []byte(text)})
}

var errorMark = regexp.MustCompile(`// ERROR (.*)`)

// TestMistakes checks that the errors are exactly those that the marks quote, each on its line or with a note there.
func TestMistakes(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/mistakes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			_, _, diagnostics := loadCase(t, string(file.Data)+"def : Assembler;")
			for i, line := range strings.Split(string(file.Data), "\n") {
				mark := errorMark.FindStringSubmatch(line)
				if mark == nil {
					continue
				}
				found := slices.IndexFunc(diagnostics, func(d tdfront.Diagnostic) bool {
					isHere := func(d tdfront.Diagnostic) bool { return d.Pos.File().Name() == caseFile && d.Pos.Line() == i+1 }
					return strings.Contains(d.Message, mark[1]) && (isHere(d) || slices.ContainsFunc(d.Notes, isHere))
				})
				if found < 0 {
					t.Errorf("line %d has no error %q", i+1, mark[1])
					continue
				}
				diagnostics = slices.Delete(diagnostics, found, found+1)
			}
			if len(diagnostics) > 0 {
				t.Errorf("unexpected:\n%v", diagnostics)
			}
		})
	}
}

func TestGapsAreRefusedAtRunTime(t *testing.T) {
	const instructions = `
		def special : Operand<i32>, SignedImm<4> { let PrintMethod = "printSpecial"; let EncoderMethod = "encodeSpecial"; }
		def InCPP : Predicate<"Subtarget->getFunction(MF).isSmall()">;
		def GOOD : Op;
		def SPECIAL : Op<(ins GPR:$reg, special:$value), "op $value">;
		let Predicates = [InCPP] in def GUARDED : Op;
		def : CompressPat<(SPECIAL $r, $v), (GOOD $r, $v)>;
	`
	target, m, diagnostics := loadCase(t, instructions+"let IsComplete = false in def : Assembler;")
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	const guarded = "cannot be checked: the predicate InCPP is beyond tdgo, and has no hook"
	for name, want := range map[string][2]string{
		"GOOD":    {},
		"GUARDED": {guarded, guarded},
		"SPECIAL": {
			"cannot be printed: special has the C++ PrintMethod printSpecial, and no PrintedBy",
			"cannot be encoded: special has the C++ EncoderMethod encodeSpecial, and no ValueEncodedBy or EncodedAsIs",
		},
	} {
		i := slices.IndexFunc(target.Instructions, func(instr *model.Instruction) bool { return instr.Name == name })
		got := [2]string{m.Printer.Tails[m.Printer.Spellings[i].Tail].Refusal, m.Encoder.Layouts[m.Encoder.Encodings[i].Layout].Refusal}
		if got != want {
			t.Errorf("%s is refused with %q; want %q", name, got, want)
		}
	}

	if _, m, diagnostics = loadCase(t, instructions); len(diagnostics) > 0 || !strings.Contains(m.Encoder.Refusal, "no Assembler") {
		t.Errorf("with no Assembler: %v, and the refusal %q", diagnostics, m.Encoder.Refusal)
	}
}

func TestLeafWithTransformDoesNotCheckOperand(t *testing.T) {
	_, m, diagnostics := loadCase(t, `
		// tdgo:go
		def Log : SDNodeXForm<imm, [{ return DAG.TargetConstant(N.Type, int64(bits.Len64(uint64(Imm))-1)) }]>;
		def exponent : Operand<i32>, UnsignedImm<4>, ImmLeaf<i32, [{ return Imm > 0 && Imm&(Imm-1) == 0 }], Log>;
		def OP : Op<(ins GPR:$reg, exponent:$value)>;
		def : Assembler;`)
	i := slices.IndexFunc(m.Rules.Kinds, func(k impl.Kind) bool { return k.Name == "exponent" })
	if k := m.Rules.Kinds[i]; len(diagnostics) > 0 || k.Leaf != 0 || k.Max != 15 {
		t.Errorf("got %+v, %v", k, diagnostics)
	}
}

// TestTiny pins what the tests of runtime/impl do not see of their target.
func TestTiny(t *testing.T) {
	const path = "../../../runtime/impl/internal/tiny/tiny.td"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	target, m, diagnostics := load(t, tdfront.Root{Name: path, Text: text})
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	var fields []string
	for _, f := range m.FormatFields {
		fields = append(fields, f.Name+" "+f.GoType())
	}
	if want := []string{"Opcode12 uint16", "Padded bool", "Bias int64", "Prefix string"}; !slices.Equal(fields, want) {
		t.Errorf("Format has %q; want %q", fields, want)
	}
	if got := len(m.Encoder.Layouts); got >= len(target.Instructions)/2+1 {
		t.Errorf("%d instructions have %d layouts, which should be shared", len(target.Instructions), got)
	}
	for _, class := range target.RegisterClasses {
		for _, r := range target.Registers {
			if got := machine.Members(class).Has(machine.Reg(r)); got != slices.Contains(class.Members, r) {
				t.Errorf("%s has %s: %v", class.Name, r.Name, got)
			}
		}
	}
}

func TestOptionalOutputsAreClobbers(t *testing.T) {
	target, m, _ := loadCase(t, `
		def sets : OptionalDefOperand<i32, (ops GPR), (ops (i32 R1))>;
		def may : OptionalDefOperand<i32, (ops GPR), (ops (i32 zero_reg))>;
		def reads : PredicateOperand<i32, (ops GPR), (ops (i32 R1))>;
		let Defs = [R0], OutOperandList = (outs GPR:$d, sets:$s) in def OUT : Bare<(ins GPR:$a)>;
		let OutOperandList = (outs GPR:$d) in {
			def IN : Bare<(ins GPR:$a, sets:$s)>;
			def GIVEN : Bare<(ins GPR:$a, may:$s)>;
			def NONE : Bare<(ins GPR:$a, reads:$p, may:$s)>;
		}
		def : Pat<(abs GPR:$a), (NONE (GIVEN GPR:$a, (i32 R2)))>;`)
	for name, want := range map[string][]string{"OUT": {"R0", "R1"}, "IN": {"R1"}, "GIVEN": {"R2"}, "NONE": nil} {
		var got []string
		for _, r := range m.Clobbers[patterntest.Named(t, target.Instructions, name).Index] {
			got = append(got, r.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s sets %q; want %q", name, got, want)
		}
	}
}

func TestSpillSlotHoldsEveryType(t *testing.T) {
	target, m, _ := loadCase(t, `def Floats : RegisterClass<"T", [f32, f64], 64, (add Spare)>;`)
	if got := m.SpillSizes[patterntest.Named(t, target.RegisterClasses, "Floats").Index]; got != 8 {
		t.Errorf("got %d bytes; want 8", got)
	}
}

func TestDelaySlotsGetOneWarning(t *testing.T) {
	_, _, diagnostics := loadCase(t, "def PLAIN : Op;\nlet hasDelaySlot = true in { def JUMP : Op; def LEAP : Op; }")
	if len(diagnostics) != 1 || !strings.HasPrefix(diagnostics[0].Error(), caseFile+":2:34: warning: JUMP has a delay slot") {
		t.Errorf("got %v, want one warning, about JUMP", diagnostics)
	}
}
