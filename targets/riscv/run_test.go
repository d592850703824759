package riscv_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/tdfront"
)

const randomDAGs = 10_000

// A blockMaker builds the block with some number in a DAG.
type blockMaker func(m machine, dag *runtime.DAG, number int) *block

func boundaryBlock(m machine, dag *runtime.DAG, number int) *block {
	return randomBlock(m, dag, number, (*generator).boundaryNumber)
}

var integerMachines = map[string]machine{
	"rv64im": rv64, "rv64imb_zicond": rv64.withBits(),
	"rv32im": rv32, "rv32imb_zicond": rv32.withBits(),
}

func TestRandomDAGsRunAsGoEvaluatesThem(t *testing.T) {
	for name, m := range integerMachines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkByRunning(t, m, randomDAGs, boundaryBlock)
		})
	}
}

func TestRandomDAGsUseEveryIntegerInstruction(t *testing.T) {
	used := map[string]bool{}
	for _, m := range integerMachines {
		l, _ := selectBlocks(t, m, randomDAGs/2, boundaryBlock)
		for op := range l.opcodes {
			used[riscv.NewDAG().Description().OpcodeName(op)] = true
		}
	}

	records, err := tdfront.Load(t.Context(), tdfront.Options{Roots: []tdfront.Root{{Name: "RISCV.td"}}, Fallback: targets.FS()})
	if err != nil {
		t.Fatal(err)
	}
	var unused []string
	// Only the extensions of integerMachines: another cannot be selected here.
	integerFile := regexp.MustCompile(`^RV(I|64I|M|Zb[abs]|Zicond)\.td$`)
	for _, instruction := range records.DerivedFrom("RVInst") {
		if integerFile.MatchString(instruction.Pos().File().Name()) && !used[instruction.Name()] {
			unused = append(unused, instruction.Name())
		}
	}
	want := strings.Fields("AUIPC EBREAK ECALL FENCE FENCE_TSO JAL JALR ORC_B UNIMP" + // No arithmetic stands for these.
		" CLZW CPOPW CTZW ROLW RORIW RORW") // Only the legalizer makes their nodes.
	slices.Sort(want)
	if slices.Sort(unused); !slices.Equal(unused, want) {
		t.Errorf("never selected: %v, want only %v", unused, want)
	}
}

// TestKnownMiscompiles runs what other back ends have got wrong.
func TestKnownMiscompiles(t *testing.T) {
	narrowShift := func(op runtime.Opcode, narrow func(*block) value, want int64) func(*block) (value, int64) {
		return func(b *block) (value, int64) { return b.binary(op, narrow(b), b.constant(40)), want }
	}
	cases := []func(*block) (got value, want int64){
		narrowShift(runtime.Srl, func(b *block) value { return b.binary(runtime.And, b.input(0x12345678), b.constant(1<<32-1)) }, 0),
		narrowShift(runtime.Sra, func(b *block) value { return b.extend(b.input(-0x12345678), runtime.I32) }, -1),
		func(b *block) (value, int64) {
			return b.binary(runtime.SDiv, b.extend(b.input(-1<<31), runtime.I32), b.extend(b.input(-1), runtime.I32)), 1 << 31
		},
	}
	for _, offset := range []int64{2047, 2048, 4064, 4094, 4095, 4096, -2048, -2049, -4096, -4097, 1<<31 - 2048, 1<<31 - 1} {
		cases = append(cases, func(b *block) (value, int64) {
			address := b.binary(runtime.Add, b.input(b.record()+5-offset), b.constant(offset))
			return b.load(address, runtime.I8, runtime.ZeroExt), 39
		})
	}
	for constant, want := range map[int64]int64{0x7fffffff: -2147483637, 0x80000000: -2147483638, 0x100000000: -4294967286} {
		cases = append(cases, func(b *block) (value, int64) {
			return b.binary(runtime.Sub, b.input(10), b.constant(constant)), want
		})
	}
	checkByRunning(t, rv64, len(cases), func(m machine, dag *runtime.DAG, number int) *block {
		b := newBlock(m, dag, number, [scratchSize]byte{5: 39})
		got, want := cases[number](b)
		b.output(0, value{got.node, want})
		return b
	})
}

func selectBlocks(t *testing.T, m machine, count int, makeBlock blockMaker) (*listing, []outcome) {
	t.Helper()
	l, wants := newListing(m), make([]outcome, count)
	dag, selector := riscv.NewDAG(), riscv.Selector{Subtarget: m.subtarget}
	for number := range count {
		b := makeBlock(m, dag, number)
		err := selector.Select(dag)
		if err == nil {
			err = l.add(b)
		}
		if err != nil {
			t.Fatalf("block %d: %v\n%s", number, err, dag)
		}
		wants[number] = b.want
	}
	return l, wants
}

func checkByRunning(t *testing.T, m machine, count int, makeBlock blockMaker) {
	t.Helper()
	qemu := testenv.Tool(t, "qemu-"+m.name)
	l, wants := selectBlocks(t, m, count, makeBlock)

	dir := t.TempDir()
	source, object, program := filepath.Join(dir, "blocks.s"), filepath.Join(dir, "blocks.o"), filepath.Join(dir, "blocks")
	if err := os.WriteFile(source, []byte(l.program()), 0o666); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, "llvm-mc-22", "-triple="+m.name, "-mattr=+m,+zba,+zbb,+zbs", "-filetype=obj", "-o", object, source)
	testenv.Run(t, "ld.lld-22", fmt.Sprintf("--section-start=.data=%#x", firstRecord), "--section-start=.text=0x20000000", "-o", program, object)
	records := testenv.Run(t, qemu, program)
	if len(records) != count*recordSize {
		t.Fatalf("the program printed %d bytes, want %d", len(records), count*recordSize)
	}

	for number, want := range wants {
		var got outcome
		if _, err := binary.Decode(records[number*recordSize:], binary.LittleEndian, &got); err != nil {
			t.Fatal(err)
		}
		if got != want {
			dag, selector := riscv.NewDAG(), riscv.Selector{Subtarget: m.subtarget}
			inputs := makeBlock(m, dag, number).inputs
			generic := dag.String()
			err := selector.Select(dag)
			t.Fatalf("block %d, with inputs %v:\n%s\nselected (error: %v):\n%s\n got %+v\nwant %+v", number, inputs, generic, err, dag, got, want)
		}
	}
}
