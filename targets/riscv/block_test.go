package riscv_test

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

// A machine is a subtarget, with what it takes to run its code.
type machine struct {
	name      string
	word      runtime.MVT
	subtarget riscv.Subtarget
}

var (
	rv64 = machine{"riscv64", runtime.I64, riscv.Subtarget{IsRV64: true, HasStdExtM: true}}
	rv32 = machine{"riscv32", runtime.I32, riscv.Subtarget{HasStdExtM: true}}
)

// withBits returns m with Zba, Zbb, Zbs and Zicond.
func (m machine) withBits() machine {
	s := &m.subtarget
	s.HasStdExtZba, s.HasStdExtZbb, s.HasStdExtZbs, s.HasStdExtZicond = true, true, true, true
	return m
}

// Each block has a record in memory, at a known address, so that Go can
// evaluate pointers too. It holds scratch memory, and 8-byte cells for the
// results, for the block that control went to, and for the inputs.
const (
	firstRecord = 0x10000000

	scratchSize = 32
	maxOutputs  = 3
	maxInputs   = 64

	outputsOffset = scratchSize
	exitOffset    = outputsOffset + 8*maxOutputs
	inputsOffset  = exitOffset + 8
	recordSize    = inputsOffset + 8*maxInputs
)

// The ways out of a block.
const (
	fallsThrough runtime.Block = iota
	branches
	jumps
	numExits
)

// An outcome is all that running a block can be seen to do.
type outcome struct {
	Scratch [scratchSize]byte
	Outputs [maxOutputs]int64
	Exit    int64
}

// A value is a node, with what Go makes it, sign-extended from a word.
type value struct {
	node runtime.SDValue
	is   int64
}

// A block builds a DAG and evaluates it in Go as it goes.
type block struct {
	machine
	dag     *runtime.DAG
	number  int
	scratch [scratchSize]byte // at the start
	inputs  []string          // of virtual registers and frame slots, as assembler expressions
	want    outcome

	chain runtime.SDValue
	loads []runtime.SDValue // chains that the next effect must wait for
}

func newBlock(m machine, dag *runtime.DAG, number int, scratch [scratchSize]byte) *block {
	dag.Reset()
	return &block{
		machine: m, dag: dag, number: number, chain: dag.Entry(),
		scratch: scratch, want: outcome{Scratch: scratch},
	}
}

func (b *block) record() int64 { return firstRecord + int64(b.number)*recordSize }

func (b *block) label(exit runtime.Block) string { return fmt.Sprintf(".L%d_%d", b.number, exit) }

func signExtend(x int64, from runtime.MVT) int64 {
	return x << (64 - from.Bits()) >> (64 - from.Bits())
}

func zeroExtend(x int64, from runtime.MVT) uint64 { return uint64(x) & (1<<from.Bits() - 1) }

func (b *block) value(node runtime.SDValue, x int64) value { return value{node, signExtend(x, b.word)} }

func (b *block) constant(x int64) value {
	return b.value(b.dag.Constant(b.word, signExtend(x, b.word)), x)
}

func (b *block) addInput(expression string) uint32 {
	b.inputs = append(b.inputs, expression)
	return uint32(len(b.inputs) - 1)
}

func (b *block) symbolicInput(expression string) runtime.SDValue {
	return b.dag.Input(b.word, runtime.Virtual(b.addInput(expression)))
}

// input returns x as a value that the selector knows nothing of.
func (b *block) input(x int64) value { return b.value(b.symbolicInput(strconv.FormatInt(x, 10)), x) }

// slot returns a frame slot that will be at an address.
func (b *block) slot(address int64) value {
	slot := runtime.Slot(b.addInput(strconv.FormatInt(address, 10)))
	return b.value(b.dag.FrameIndex(b.word, slot), address)
}

func (b *block) binary(op runtime.Opcode, x, y value) value {
	return b.value(b.dag.Binary(op, x.node, y.node), b.evaluate(op, x.is, y.is))
}

func (b *block) evaluate(op runtime.Opcode, x, y int64) int64 {
	ux, uy := zeroExtend(x, b.word), zeroExtend(y, b.word)
	switch op {
	case runtime.Add:
		return x + y
	case runtime.Sub:
		return x - y
	case runtime.And:
		return x & y
	case runtime.Or:
		return x | y
	case runtime.Xor:
		return x ^ y
	case runtime.Shl:
		return x << y
	case runtime.Srl:
		return int64(ux >> y)
	case runtime.Sra:
		return x >> y
	case runtime.Mul:
		return x * y
	case runtime.MulHU:
		return b.highHalf(ux, uy)
	case runtime.MulHS:
		return b.highHalf(ux, uy) - x>>63&y - y>>63&x
	case runtime.SDiv:
		return x / y
	case runtime.SRem:
		return x % y
	case runtime.UDiv:
		return int64(ux / uy)
	case runtime.URem:
		return int64(ux % uy)
	case runtime.SMin:
		return min(x, y)
	case runtime.SMax:
		return max(x, y)
	case runtime.UMin:
		return int64(min(ux, uy))
	case runtime.UMax:
		return int64(max(ux, uy))
	case runtime.Rotr:
		return b.evaluate(runtime.Rotl, x, -y)
	case runtime.Rotl:
		width := int64(b.word.Bits())
		return int64(ux<<(y&(width-1)) | ux>>(-y&(width-1)))
	}
	panic("cannot evaluate " + op.String())
}

func (b *block) highHalf(x, y uint64) int64 {
	high, _ := bits.Mul64(x<<(64-b.word.Bits()), y)
	return int64(high)
}

func (b *block) unary(op runtime.Opcode, x value) value {
	ux, width := zeroExtend(x.is, b.word), b.word.Bits()
	return b.value(b.dag.Unary(op, x.node), map[runtime.Opcode]int64{
		runtime.Abs:   max(x.is, -x.is),
		runtime.BSwap: int64(bits.ReverseBytes64(ux) >> (64 - width)),
		runtime.Ctlz:  int64(width - bits.Len64(ux)),
		runtime.Cttz:  int64(min(bits.TrailingZeros64(ux), width)),
		runtime.Ctpop: int64(bits.OnesCount64(ux)),
	}[op])
}

func (b *block) choose(condition, yes, no value) value {
	chosen := value{b.dag.Select(condition.node, yes.node, no.node), no.is}
	if condition.is != 0 {
		chosen.is = yes.is
	}
	return chosen
}

func (b *block) extend(x value, from runtime.MVT) value {
	return b.value(b.dag.SignExtendInReg(x.node, from), signExtend(x.is, from))
}

func (b *block) compare(cc runtime.CondCode, x, y value) value {
	ux, uy := zeroExtend(x.is, b.word), zeroExtend(y.is, b.word)
	holds := [...]bool{
		runtime.SetEQ: x.is == y.is, runtime.SetNE: x.is != y.is,
		runtime.SetLT: x.is < y.is, runtime.SetLE: x.is <= y.is,
		runtime.SetGT: x.is > y.is, runtime.SetGE: x.is >= y.is,
		runtime.SetULT: ux < uy, runtime.SetULE: ux <= uy,
		runtime.SetUGT: ux > uy, runtime.SetUGE: ux >= uy,
	}
	result := value{node: b.dag.SetCC(b.word, x.node, y.node, cc)}
	if holds[cc] {
		result.is = 1
	}
	return result
}

func (b *block) memoryAt(address value, t runtime.MVT) []byte {
	return b.want.Scratch[address.is-b.record():][:t.Bits()/8]
}

// load takes the undefined bits of an AnyExt load as zero; callers must drop them.
func (b *block) load(address value, from runtime.MVT, ext runtime.Extension) value {
	node := b.dag.ExtLoad(b.chain, b.word, address.node, from, ext)
	b.loads = append(b.loads, node.Chain())
	var x int64
	for _, part := range slices.Backward(b.memoryAt(address, from)) {
		x = x<<8 | int64(part)
	}
	if ext == runtime.SignExt {
		x = signExtend(x, from)
	}
	return b.value(node, x)
}

// afterLoads returns the chain for the next effect.
func (b *block) afterLoads() runtime.SDValue {
	if len(b.loads) > 0 {
		b.chain, b.loads = b.dag.TokenFactor(b.loads...), nil
	}
	return b.chain
}

func (b *block) setChain(chain runtime.SDValue) {
	b.chain = chain
	b.dag.SetRoot(chain)
}

func (b *block) store(x, address value, to runtime.MVT) {
	b.setChain(b.dag.TruncStore(b.afterLoads(), x.node, address.node, to))
	memory := b.memoryAt(address, to)
	for i := range memory {
		memory[i] = byte(x.is >> (8 * i))
	}
}

func (b *block) output(i int, x value) {
	b.setChain(b.dag.CopyToReg(b.afterLoads(), runtime.Virtual(uint32(maxInputs+i)), x.node))
	b.want.Outputs[i] = int64(zeroExtend(x.is, b.word))
}

func (b *block) leave(exit runtime.Block) {
	if b.want.Exit == int64(fallsThrough) {
		b.want.Exit = int64(exit)
	}
}

func (b *block) branchIf(condition value) {
	b.setChain(b.dag.BrCond(b.afterLoads(), condition.node, branches))
	if condition.is != 0 {
		b.leave(branches)
	}
}

func (b *block) jump() {
	b.setChain(b.dag.Br(b.afterLoads(), jumps))
	b.leave(jumps)
}

// jumpIndirect jumps to the sum of an input and offset.
func (b *block) jumpIndirect(offset int32) {
	address := b.symbolicInput(fmt.Sprintf("%s - (%d)", b.label(jumps), offset))
	if offset != 0 {
		address = b.dag.Binary(runtime.Add, address, b.constant(int64(offset)).node)
	}
	b.setChain(b.dag.Node(runtime.BrInd, runtime.Chain, b.afterLoads(), address))
	b.leave(jumps)
}
