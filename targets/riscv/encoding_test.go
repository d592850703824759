package riscv_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/testenv"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

// operandBits gives the bits that each kind of operand may have set.
var operandBits = map[string]struct {
	low, high int
	signed    bool
	prefix    string
}{
	"GPR":           {high: 4, prefix: "x"},
	"simm12":        {high: 11, signed: true},
	"uimm5":         {high: 4},
	"uimm20":        {high: 19},
	"uimmlog2xlen":  {high: 5},
	"branch_target": {low: 1, high: 12, signed: true},
	"jump_target":   {low: 1, high: 20, signed: true},
}

// An encoded is a line of assembly, with the word that the Inst field gives it.
type encoded struct {
	text string
	word uint32
}

// encodeEachBit encodes an instruction with no operand bit set, and with each one by itself.
func encodeEachBit(rd *tdfront.Reader, instruction *tdfront.Record) []encoded {
	kinds := map[string]string{}
	for _, list := range []string{"OutOperandList", "InOperandList"} {
		for _, operand := range rd.Dag(instruction, list).Args() {
			kinds[operand.Name] = operand.Value.String()
		}
	}
	encode := func(operand string, value int64) encoded {
		e := encoded{text: os.Expand(rd.Text(instruction, "AsmString"), func(name string) string {
			if name != operand {
				return operandBits[kinds[name]].prefix + "0"
			}
			return operandBits[kinds[name]].prefix + strconv.FormatInt(value, 10)
		})}
		inst := rd.Bits(instruction, "Inst")
		for i := range inst.Len() {
			bit, _ := tdfront.AsInt(inst.At(i))
			if ref, ok := inst.At(i).(tdfront.FieldRef); ok && ref.Field == operand {
				bit = value >> ref.Bit & 1
			}
			e.word |= uint32(bit) << i
		}
		return e
	}

	all := []encoded{encode("", 0)}
	for operand, kind := range kinds {
		field := operandBits[kind]
		for bit := field.low; bit <= field.high; bit++ {
			value := int64(1) << bit
			if field.signed && bit == field.high {
				value = -value
			}
			all = append(all, encode(operand, value))
		}
	}
	return all
}

func TestEncodingsAgreeWithLLVM(t *testing.T) {
	assembler := testenv.Tool(t, "llvm-mc-22")
	records, err := tdfront.Load(t.Context(), tdfront.Options{Roots: []tdfront.Root{{Name: "RISCV.td"}}, Fallback: targets.FS()})
	if err != nil {
		t.Fatal(err)
	}
	var rd tdfront.Reader
	var ours []encoded
	for _, instruction := range records.DerivedFrom("RVInst") {
		ours = append(ours, encodeEachBit(&rd, instruction)...)
	}
	if err := rd.Err(); err != nil {
		t.Fatal(err)
	}

	var text strings.Builder
	for _, e := range ours {
		fmt.Fprintln(&text, e.text)
	}
	source := filepath.Join(t.TempDir(), "all.s")
	if err := os.WriteFile(source, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	output := testenv.Run(t, assembler, "-triple=riscv64", "-mattr=+m", "-show-encoding", source)
	theirs := regexp.MustCompile(`encoding: \[0x(..),0x(..),0x(..),0x(..)\]`).FindAllStringSubmatch(string(output), -1)
	if len(theirs) != len(ours) || len(ours) == 0 {
		t.Fatalf("llvm-mc encoded %d of %d instructions", len(theirs), len(ours))
	}
	for i, e := range ours {
		if got, want := fmt.Sprintf("%08x", e.word), theirs[i][4]+theirs[i][3]+theirs[i][2]+theirs[i][1]; got != want {
			t.Errorf("%s is %s, want %s", e.text, got, want)
		}
	}
}
