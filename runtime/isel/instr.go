package isel

import (
	"github.com/tdgo/tdgo/runtime"
)

// An Instr is a machine instruction in a List.
type Instr struct {
	Opcode runtime.Opcode // NoOpcode marks the place of its one operand, a Block or Label
	Tag    runtime.Tag

	// Operands are the Outs of its InstrInfo, then the Ins, then any variadic
	// ones. An input that is tied to an output is listed too.
	Operands []Operand
	Mem      runtime.MemOperand
}

// An Operand is an operand of an Instr. Operands compare equal if they are the same.
type Operand struct {
	Kind   OperandKind
	SubReg runtime.SubRegIndex // if not 0, the operand is only this part of a virtual Reg
	Reg    runtime.Reg
	Imm    int64
	Symbol string
}

// An OperandKind says which fields of an Operand are set.
type OperandKind uint8

// The kinds of operand. The last four stand for the distance in bytes from the
// start of their instruction, which Assemble works out.
const (
	RegOperand    OperandKind = iota // Reg, which may be NoReg, and SubReg
	ImmOperand                       // Imm
	SlotOperand                      // Imm is a runtime.Slot; see Target.ResolveSlot
	BlockOperand                     // Imm is a runtime.Block
	LabelOperand                     // Imm numbers a place within a List
	SymbolOperand                    // Symbol, plus the offset Imm
	PoolOperand                      // Imm is the contents of 8 bytes in the constant pool
)

// Reg returns a register as an operand.
func Reg(r runtime.Reg) Operand { return Operand{Reg: r} }

// Imm returns an integer as an operand.
func Imm(value int64) Operand { return Operand{Kind: ImmOperand, Imm: value} }

// Block returns a basic block as an operand.
func Block(b runtime.Block) Operand { return Operand{Kind: BlockOperand, Imm: int64(b)} }

// setReg and setNumber are faster than to copy an Operand, which has too many fields for Go to keep in registers.
func (o *Operand) setReg(r runtime.Reg) {
	*o = Operand{}
	o.Reg = r
}

func (o *Operand) setNumber(kind OperandKind, number int64) {
	*o = Operand{}
	o.Kind, o.Imm = kind, number
}

// IsRelative reports whether o stands for a distance from its instruction.
func (o Operand) IsRelative() bool { return o.Kind >= BlockOperand }

// A List is a sequence of instructions. The zero List is empty.
type List struct {
	Instrs []Instr
	Tag    runtime.Tag // of the instructions added from now on

	operands []Operand
	labels   int64
}

// Reset empties l and keeps its memory.
func (l *List) Reset() {
	l.Instrs = l.Instrs[:0]
	l.operands = l.operands[:0]
	l.Tag, l.labels = 0, 0
}

// Add appends an instruction with a copy of operands. The result is valid until the next Add.
func (l *List) Add(op runtime.Opcode, operands ...Operand) *Instr {
	room := l.reserve(len(operands))
	for i := range operands { //nolint:staticcheck // For so few, copy is slower.
		room[i] = operands[i]
	}
	return l.push(op, room)
}

// push appends an instruction whose operands came from reserve.
func (l *List) push(op runtime.Opcode, operands []Operand) *Instr {
	l.Instrs = append(l.Instrs, Instr{})
	instr := &l.Instrs[len(l.Instrs)-1]
	instr.Opcode, instr.Tag, instr.Operands = op, l.Tag, operands
	return instr
}

// reserve returns room for operands, which may hold stale contents.
func (l *List) reserve(count int) []Operand {
	if len(l.operands)+count > cap(l.operands) {
		l.operands = make([]Operand, 0, 2*cap(l.operands)+count)
	}
	start, end := len(l.operands), len(l.operands)+count
	l.operands = l.operands[:end]
	return l.operands[start:end:end]
}

// Append adds a copy of instr, and makes its tag the list's.
func (l *List) Append(instr *Instr) *Instr {
	l.Tag = instr.Tag
	added := l.Add(instr.Opcode, instr.Operands...)
	added.Mem = instr.Mem
	return added
}

// NewLabel returns an operand for a place in l, which Mark must give.
func (l *List) NewLabel() Operand {
	l.labels++
	return Operand{Kind: LabelOperand, Imm: l.labels}
}

// Mark says that a label or block starts at the next instruction.
func (l *List) Mark(place Operand) { l.Add(runtime.NoOpcode, place) }
