package encoding

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/isel"
)

// The instructions of a toy target.
const (
	add = runtime.FirstInstruction + iota
	addImm
	halt
	double
	push
	short
)

const (
	registerKind = iota
	byteKind
	wideKind
	evenKind
)

type toy struct {
	Tables
	hasShort bool
	push     func(code []byte, r runtime.Reg, imm int64) ([]byte, error)
}

func (t *toy) Holds(c impl.Condition) bool { return t.hasShort == (c == 0) }

func (t *toy) Value(_ impl.Hook, v int64) (uint64, bool) { return uint64(v), v&1 == 0 }

func (t *toy) Print(_ impl.Hook, text []byte, _ []isel.Operand, _ string) []byte { return text }

func (t *toy) Encode(_ impl.Hook, code []byte, instr *isel.Instr, _ uint32) ([]byte, error) {
	return t.push(code, instr.Operands[0].Reg, instr.Operands[1].Imm)
}

func (t *toy) encoding(op runtime.Opcode) *impl.Encoding {
	return &t.Encoder.Encodings[op-runtime.FirstInstruction]
}

func (t *toy) layout(op runtime.Opcode) *impl.Layout {
	return &t.Encoder.Layouts[t.encoding(op).Layout]
}

func newToy() *toy {
	r, n := runtime.OperandInfo{Name: "r", Class: 1}, runtime.OperandInfo{Name: "n"}
	desc := &runtime.Description{
		Registers: []runtime.RegInfo{{Name: "A"}, {Name: "B", Encoding: 1}, {Name: "C", Encoding: 2}, {Name: "D", Encoding: 3}},
		Classes:   []runtime.RegClassInfo{{Registers: []runtime.Reg{1, 2, 3, 4}, Members: "\x1e"}},
		Instructions: []runtime.InstrInfo{
			{Name: "ADD", Ins: []runtime.OperandInfo{r, r}}, {Name: "ADDI", Ins: []runtime.OperandInfo{r, n}}, {Name: "HALT"},
			{Name: "DOUBLE", Outs: []runtime.OperandInfo{r}, Ins: []runtime.OperandInfo{r}},
			{Name: "PUSH", Ins: []runtime.OperandInfo{r, n}}, {Name: "SHORT", Ins: []runtime.OperandInfo{r}},
		},
	}
	rules := &impl.Rules{
		Description: desc, Conditions: []string{"HasShort", "NoShort"},
		Kinds: []impl.Kind{{Class: 1}, {Min: -128, Max: 127}, {Min: math.MinInt32, Max: math.MaxInt32}, {Max: 2, Leaf: 1}},
		Signatures: []impl.Signature{
			{Params: []impl.Param{{}, {}}}, {Params: []impl.Param{{}, {Kind: byteKind}}}, {}, {Params: []impl.Param{{}, {TiedTo: 1}}},
			{Params: []impl.Param{{}, {Kind: wideKind}}}, {Params: []impl.Param{{}}, Conditions: []impl.Condition{0}},
		},
		SignatureOf: []uint32{0, 1, 2, 3, 4, 5},
	}
	t := &toy{push: func(code []byte, r runtime.Reg, imm int64) ([]byte, error) {
		return append(code, 0x50+byte(r), byte(imm), byte(imm>>8), byte(imm>>16), byte(imm>>24)), nil
	}}
	first := impl.Field{Width: 2}
	t.Tables = Tables{
		Encoder: &impl.Encoder{
			Rules: rules,
			Layouts: []impl.Layout{
				{Size: 2, Fields: []impl.Field{first, {Operand: 1, Width: 2, To: 8}}}, {Size: 2, Fields: []impl.Field{first, {Operand: 1, Width: 8, To: 8}}},
				{Size: 2}, {Size: 1, Fields: []impl.Field{{Operand: 1, Width: 2}}}, {Hook: 1}, {Size: 1, Fields: []impl.Field{first}},
			},
			Encodings: []impl.Encoding{
				{Bits: 0x10},
				{Bits: 0x20, Layout: 1, Shorter: []impl.Compression{{To: short, Match: []impl.Arg{{}, {Fixed: true, Imm: 1}}, Build: []impl.Arg{{Same: 1}}}}},
				{Bits: 0x30, Layout: 2}, {Bits: 0x40, Layout: 3}, {Layout: 4}, {Bits: 0x60, Layout: 5},
			},
		},
		Printer: &impl.Printer{Rules: rules, Registers: []string{"a", "b", "c", "d"}, Tails: []impl.Tail{{Listed: true}, {}}, Spellings: make([]impl.Spelling, 6)},
		Catalog: &impl.Catalog{Implies: [][]impl.Feature{{}, {0}}, Names: []impl.Name{{Text: "short", Features: []impl.Feature{0}}}},
		Hooks: func(c impl.Choice) (impl.EncodeHooks, impl.PrintHooks) {
			chosen := *t
			chosen.hasShort = c.Has[0]
			return &chosen, &chosen
		},
		Places: []string{"toy.td:1", "toy.td:2", "toy.td:3", "toy.td:4", "toy.td:5", "toy.td:6"},
	}
	return t
}

// sortedAdd makes ADD a hook that puts its registers in order.
func sortedAdd(t *toy) {
	*t.layout(add) = impl.Layout{Hook: 1}
	*t.layout(push) = impl.Layout{Refusal: "unused"}
	t.Hooks = func(impl.Choice) (impl.EncodeHooks, impl.PrintHooks) { return sorter{t}, t }
}

type sorter struct{ *toy }

func (sorter) Encode(_ impl.Hook, code []byte, instr *isel.Instr, _ uint32) ([]byte, error) {
	a, b := byte(instr.Operands[0].Reg), byte(instr.Operands[1].Reg)
	return append(code, 0x10, min(a, b), max(a, b)), nil
}

func pushing(bytes func(r runtime.Reg, imm int64) []byte) func(*toy) {
	return func(t *toy) {
		t.push = func(code []byte, r runtime.Reg, imm int64) ([]byte, error) {
			return append(code, bytes(r, imm)...), nil
		}
	}
}

func TestPlantedFaults(t *testing.T) {
	haltInAddImm := func(t *toy) { t.encoding(halt).Bits = 0x5b22 }
	forgetful := func(t *toy) {
		t.Printer.Spellings[push-runtime.FirstInstruction] = impl.Spelling{Head: "push", Tail: 1}
		pushing(func(_ runtime.Reg, imm int64) []byte { return []byte{0x50, byte(imm)} })(t)
	}
	for _, test := range []struct {
		name, want string
		plant      func(*toy)
		surveyOnly bool
	}{
		{name: "sound", plant: func(*toy) {}},
		{name: "one exact immediate", want: "(ADDI C, 91)", plant: haltInAddImm},
		{name: "declared", plant: func(t *toy) { haltInAddImm(t); t.Shared = [][]runtime.Opcode{{halt, addImm}} }},
		{name: "declared of others", want: "blame: toy.td:3: HALT, or toy.td:2: ADDI", plant: func(t *toy) {
			haltInAddImm(t)
			t.Shared = [][]runtime.Opcode{{halt, add}, {addImm, add}}
		}},
		{name: "big-endian prefix", want: "ADDI starts with the bytes of", plant: func(t *toy) { t.Encoder.BigEndian = true }},
		{name: "prefix", want: "HALT starts with the bytes of DOUBLE", plant: func(t *toy) { t.encoding(halt).Bits = 0x41 }},
		{name: "never together", plant: func(t *toy) {
			t.encoding(double).Bits, t.Encoder.Rules.Signatures[3].Conditions = 0x60, []impl.Condition{1}
		}},
		{name: "without a feature", want: "features: none", plant: func(t *toy) {
			t.encoding(double).Bits, t.Encoder.Rules.Signatures[3].Conditions = 0x30, []impl.Condition{1}
		}},
		{name: "signed and unsigned", want: "operand 1 ($n) of ADDI cannot be read back", plant: func(t *toy) { t.Encoder.Rules.Kinds[byteKind].Max = 128 }},
		{name: "a hook loses a bit", want: "operand 1 ($n) of PUSH cannot be read back", plant: pushing(func(r runtime.Reg, imm int64) []byte {
			return []byte{0x50 + byte(r), byte(imm), byte(imm >> 8), byte(imm>>16) &^ 8, byte(imm >> 24)}
		})},
		{name: "a hook is another's start", want: "starts with the bytes of PUSH", surveyOnly: true, plant: pushing(func(r runtime.Reg, imm int64) []byte {
			if imm == 0 {
				return []byte{0x50 + byte(r)}
			}
			return []byte{0x50 + byte(r), byte(imm), byte(imm >> 8), byte(imm >> 16), byte(imm >> 24)}
		})},
		{name: "in neither text nor bytes", want: "operand 0 ($r) of PUSH is in none of its bytes", plant: forgetful, surveyOnly: true},
		{name: "lossy", plant: func(t *toy) { forgetful(t); t.Lossy = map[runtime.Opcode][]uint8{push: {0}} }},
		{name: "swapped", want: "of ADD cannot be read back", plant: sortedAdd},
		{name: "commutable", plant: func(t *toy) {
			sortedAdd(t)
			t.Encoder.Rules.Description.Instructions[0].Properties = runtime.Commutative
		}},
		{name: "compression loses", want: "a CompressPat loses operand 1 ($n) of ADDI", plant: func(t *toy) {
			t.encoding(addImm).Shorter[0].Match[1] = impl.Arg{Kind: evenKind + 1}
		}},
		{name: "panic", want: "panics: no", plant: pushing(func(runtime.Reg, int64) []byte { panic("no") })},
		{name: "overwrites", want: "changes the code before it", plant: func(t *toy) {
			t.push = func([]byte, runtime.Reg, int64) ([]byte, error) { return []byte{1}, nil }
		}},
		{name: "refuses all", want: "refuses all", surveyOnly: true, plant: func(t *toy) {
			t.push = func([]byte, runtime.Reg, int64) ([]byte, error) { return nil, errors.New("no") }
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			target := newToy()
			test.plant(target)
			check := func(by string, faults []string) {
				if got := strings.Join(faults, "\n"); !strings.Contains(got, test.want) || test.want == "" && got != "" {
					t.Errorf("%s found %q, want %q", by, got, test.want)
				}
			}
			oracle := New(target.Tables)
			check("the survey", oracle.Survey().Faults)
			if test.surveyOnly {
				return
			}
			var faults []string
			random, data := rand.NewChaCha8([32]byte{}), make([]byte, 40)
			for range 400 {
				_, _ = random.Read(data)
				faults = append(faults, oracle.Try(data)...)
			}
			check("fuzzing", faults)
		})
	}
}

func TestUncheckedIsListed(t *testing.T) {
	target := newToy()
	target.Encoder.Rules.Signatures[2].Conditions = []impl.Condition{0, 1}
	survey := New(target.Tables).Survey()
	if len(survey.Unchecked) != 1 || !strings.HasPrefix(survey.Unchecked[0], "toy.td:3: ") || survey.Instructions != 5 {
		t.Errorf("got %+v, want all checked but HALT", survey)
	}
}
