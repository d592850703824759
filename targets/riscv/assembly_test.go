package riscv_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/runtime"
)

// A listing is the assembly text of selected blocks, each of which runs into the next.
type listing struct {
	machine
	text, data strings.Builder
	blocks     int
	opcodes    map[runtime.Opcode]bool
}

func newListing(m machine) *listing { return &listing{machine: m, opcodes: map[runtime.Opcode]bool{}} }

func (l *listing) line(format string, args ...any) { fmt.Fprintf(&l.text, format+"\n", args...) }

// move loads or stores a word of the current record, which gp points to.
func (l *listing) move(direction, reg string, offset int) {
	width := map[runtime.MVT]string{runtime.I32: "w", runtime.I64: "d"}[l.word]
	l.line("\t%s%s %s, %d(gp)", direction, width, reg, offset)
}

func (l *listing) add(b *block) error {
	if len(b.inputs) > maxInputs {
		return fmt.Errorf("%d inputs do not fit a record", len(b.inputs))
	}
	l.blocks++
	fmt.Fprintf(&l.data, "\t.org %d\n", b.record()-firstRecord)
	for _, part := range b.scratch {
		fmt.Fprintf(&l.data, "\t.byte %d\n", part)
	}
	fmt.Fprintf(&l.data, "\t.zero %d\n", inputsOffset-scratchSize)
	for _, input := range b.inputs {
		if l.word == runtime.I32 && strings.HasPrefix(input, ".L") {
			fmt.Fprintf(&l.data, "\t.word %s, 0\n", input)
		} else {
			fmt.Fprintf(&l.data, "\t.dword %s\n", input)
		}
	}

	l.line("\tli gp, %d", b.record())
	a := assignment{listing: l, block: b, held: map[*runtime.SDNode]register{}, pending: map[*runtime.SDNode]int{}}
	if err := a.printNodes(); err != nil {
		return err
	}
	for exit := range numExits {
		l.line("%s:\tli ra, %d\n\tj %s", b.label(exit), exit, b.label(numExits))
	}
	l.line("%s:", b.label(numExits))
	l.move("s", "ra", exitOffset)
	return nil
}

// program returns a Linux program that runs the blocks, then prints their records.
func (l *listing) program() string {
	return fmt.Sprintf(`
	# Not every QEMU has Zicond, so its two instructions run as they are specified.
	.macro czero.eqz rd, value, condition
	snez ra, \condition
	neg ra, ra
	and \rd, \value, ra
	.endm
	.macro czero.nez rd, value, condition
	seqz ra, \condition
	neg ra, ra
	and \rd, \value, ra
	.endm

	.globl _start
_start:
%[1]s
	li s0, %[2]d
	li s1, %[3]d
1:	li a0, 1
	mv a1, s0
	mv a2, s1
	li a7, 64 # write
	ecall
	bltz a0, 2f
	add s0, s0, a0
	sub s1, s1, a0
	bnez s1, 1b
	li a0, 0
2:	li a7, 93 # exit
	ecall
	.data
%[4]s
	.org %[3]d
`, &l.text, firstRecord, l.blocks*recordSize, &l.data)
}

type register int

func (r register) String() string { return "x" + strconv.Itoa(int(r)) }

// An assignment gives each value of a block the first free register from x5 up,
// until its last use.
type assignment struct {
	*listing
	block   *block
	busy    [32]bool
	held    map[*runtime.SDNode]register
	pending map[*runtime.SDNode]int // uses yet to be printed
}

func isData(v runtime.SDValue) bool { return v.Type == runtime.I32 || v.Type == runtime.I64 }

func (a *assignment) printNodes() error {
	nodes := a.block.dag.Nodes()
	for _, n := range nodes {
		for _, operand := range n.Operands {
			if isData(operand) {
				a.pending[operand.Node]++
			}
		}
	}
	for _, n := range nodes {
		if err := a.printNode(n); err != nil {
			return err
		}
	}
	return nil
}

func (a *assignment) printNode(n *runtime.SDNode) error {
	if !n.Opcode.IsSelected() {
		return fmt.Errorf("%s was left unselected", n.Opcode)
	}
	var operands []string
	for _, operand := range n.Operands {
		operands = append(operands, a.use(operand))
	}
	if isData(n.Value()) && n.Opcode != runtime.Register && n.Opcode != runtime.TargetConstant {
		free := slices.Index(a.busy[5:], false)
		if free < 0 {
			return fmt.Errorf("no register is left for t%d", n.ID)
		}
		a.busy[5+free] = a.pending[n] > 0
		a.held[n] = register(5 + free)
	}

	switch n.Opcode {
	case runtime.TargetFrameIndex:
		a.move("l", a.held[n].String(), inputsOffset+8*int(n.Imm))
	case runtime.CopyFromReg:
		a.move("l", a.held[n].String(), inputsOffset+8*int(n.Operands[1].Node.Reg().Number()))
	case runtime.CopyToReg:
		a.move("s", operands[2], outputsOffset+8*int(n.Operands[1].Node.Reg().Number()-maxInputs))
	}
	if info := a.block.dag.Description().Instruction(n.Opcode); info != nil {
		a.opcodes[n.Opcode] = true
		a.line("\t%s", os.Expand(info.Asm, func(name string) string {
			i := slices.IndexFunc(info.Ins, func(in runtime.OperandInfo) bool { return in.Name == name })
			if i < 0 {
				return a.held[n].String()
			}
			return operands[i]
		}))
	}
	return nil
}

// use returns the text of an operand, and frees its register if this is its last use.
func (a *assignment) use(v runtime.SDValue) string {
	switch n := v.Node; {
	case n.Opcode == runtime.TargetConstant:
		return strconv.FormatInt(n.Imm, 10)
	case n.Opcode == runtime.BasicBlock:
		return a.block.label(runtime.Block(n.Imm))
	case n.Opcode == runtime.Register && !n.Reg().IsVirtual():
		return a.block.dag.Description().Register(n.Reg()).Asm
	case !isData(v) || n.Opcode == runtime.Register:
		return ""
	}
	if a.pending[v.Node]--; a.pending[v.Node] == 0 {
		a.busy[a.held[v.Node]] = false
	}
	return a.held[v.Node].String()
}
