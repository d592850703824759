package runtime

import (
	"slices"
	"strconv"
	"strings"
)

// A Description holds the tables of one target. A generated package has one
// and gives it to each DAG. It must not be changed.
type Description struct {
	Name         string
	Types        []TypeInfo       // from FirstTargetType
	Nodes        []NodeInfo       // from FirstTargetNode
	Instructions []InstrInfo      // from FirstInstruction
	Registers    []RegInfo        // from Reg 1
	Classes      []RegClassInfo   // from RegClass 1
	SchedClasses []SchedClassInfo // from SchedClass 1
}

// Properties are facts about every node with some opcode.
type Properties uint16

// The properties of nodes and instructions.
const (
	Commutative   Properties = 1 << iota // the first two operands can be swapped
	HasChain                             // takes a chain first, and gives one after its values
	InGlue                               // takes glue last
	OptInGlue                            // may take glue last
	OutGlue                              // gives glue last
	OptOutGlue                           // may give glue last
	MayLoad                              // reads memory
	MayStore                             // writes memory
	SideEffect                           // has some other effect
	HasMemOperand                        // its Mem field is set
	Variadic                             // may take more operands than are listed
	IsBranch                             // of an instruction, as are the rest
	IsCall
	IsReturn
	IsTerminator
	IsPseudo
)

// Has reports whether p holds any of the properties in q.
func (p Properties) Has(q Properties) bool { return p&q != 0 }

// String returns the names of the properties' constants, joined by "|".
func (p Properties) String() string {
	var held []string
	for name := range strings.FieldsSeq(`Commutative HasChain InGlue OptInGlue OutGlue OptOutGlue MayLoad MayStore
		SideEffect HasMemOperand Variadic IsBranch IsCall IsReturn IsTerminator IsPseudo`) {
		if p&1 != 0 {
			held = append(held, name)
		}
		p >>= 1
	}
	return strings.Join(held, "|")
}

// NodeInfo describes an opcode that is not an instruction. Its counts leave
// out chains and glue.
type NodeInfo struct {
	Name       string
	Results    int // negative if it varies
	Operands   int // the least, if Variadic
	Properties Properties
}

// InstrInfo describes an instruction. Its node has the operands Ins, then any
// variadic ones, a chain and glue; and the results Outs, then as many of Defs
// as are needed, a chain and glue.
type InstrInfo struct {
	Name       string
	Asm        string // the AsmString, which names operands as $name or ${name}
	Outs, Ins  []OperandInfo
	Defs, Uses []Reg // implicit
	Properties Properties
	Sched      SchedClass
}

// OperandInfo describes an operand of an instruction. An operand with several
// parts, such as an address, has one for each part.
type OperandInfo struct {
	Name  string
	Class RegClass // NoClass if the operand is not a register

	// TiedTo is, on an input that must be in the register of an output, 1 + the
	// index of that output. Otherwise it is 0.
	TiedTo uint8
	// EarlyClobber marks an output that is written before the inputs are read.
	EarlyClobber bool
}

// A Reg is a register of the target, or a virtual one of the user's.
type Reg uint32

// NoReg fills an optional register operand.
const NoReg Reg = 0

const virtualBit Reg = 1 << 31

// Virtual returns the virtual register with a number below 1<<31.
func Virtual(number uint32) Reg { return Reg(number) | virtualBit }

// IsVirtual reports whether r was made by Virtual.
func (r Reg) IsVirtual() bool { return r&virtualBit != 0 }

// Number returns the number that Virtual was given.
func (r Reg) Number() uint32 { return uint32(r &^ virtualBit) }

// RegInfo describes a register of the target.
type RegInfo struct {
	Name     string
	Asm      string
	Encoding uint64
	Constant bool      // it always reads the same
	SubRegs  []SubReg  // its parts, and theirs
	Units    []RegUnit // in order
}

// A RegUnit is a piece of storage. Registers overlap if they have one in common.
type RegUnit uint32

// A SubReg is a part of a register.
type SubReg struct {
	Index SubRegIndex
	Reg   Reg
}

// A RegClass is a set of registers that an operand may be in.
type RegClass uint16

// NoClass is the class of an operand that is not a register.
const NoClass RegClass = 0

// A SubRegIndex names a part of a register.
type SubRegIndex uint16

// RegClassInfo describes a register class.
type RegClassInfo struct {
	Name        string
	Registers   []Reg // in allocation order
	SpillSize   int   // in bytes; the largest over the hardware modes
	CopyCost    int   // negative if its registers cannot be copied
	Allocatable bool
	Members     RegSet
}

// A RegSet is a constant set of a target's registers: bit r%8 of byte r/8 stands for r.
type RegSet string

// Has reports whether r is in s.
func (s RegSet) Has(r Reg) bool { return uint(r/8) < uint(len(s)) && s[r/8]>>(r%8)&1 != 0 }

// Contains reports whether r is one of c's registers.
func (c *RegClassInfo) Contains(r Reg) bool {
	if c.Members == "" { // as in a Description that is written by hand
		return slices.Contains(c.Registers, r)
	}
	return c.Members.Has(r)
}

// Type describes t, or returns nil if the target has no such type.
func (d *Description) Type(t MVT) *TypeInfo {
	if t < FirstTargetType {
		return &builtinTypes[t].TypeInfo
	}
	return entry(d.Types, uint32(t-FirstTargetType))
}

// Node describes an opcode that is not an instruction.
func (d *Description) Node(op Opcode) (info NodeInfo, ok bool) {
	if op.isGeneric() {
		g := &genericNodes[op]
		return NodeInfo{g.name, len(g.signature.results), len(g.signature.operands), g.properties}, true
	}
	if n := entry(d.Nodes, uint32(op-FirstTargetNode)); n != nil {
		return *n, true
	}
	return NodeInfo{}, false
}

// Instruction describes op, or returns nil if it is not an instruction of the target.
func (d *Description) Instruction(op Opcode) *InstrInfo {
	return entry(d.Instructions, uint32(op-FirstInstruction))
}

// Register describes r, or returns nil if it is not a register of the target.
func (d *Description) Register(r Reg) *RegInfo { return entry(d.Registers, uint32(r-1)) }

// Class describes c, or returns nil if it is not a class of the target.
func (d *Description) Class(c RegClass) *RegClassInfo { return entry(d.Classes, uint32(c)-1) }

// SubRegister returns a part of r, or NoReg if it has no such part. Index 0 is the whole.
func (d *Description) SubRegister(r Reg, index SubRegIndex) Reg {
	if index == 0 {
		return r
	}
	if info := d.Register(r); info != nil {
		for _, sub := range info.SubRegs {
			if sub.Index == index {
				return sub.Reg
			}
		}
	}
	return NoReg
}

// Overlaps reports whether writing a can change b.
func (d *Description) Overlaps(a, b Reg) bool {
	if a == b {
		return a != NoReg
	}
	x, y := d.Register(a), d.Register(b)
	return x != nil && y != nil && slices.ContainsFunc(x.Units, func(u RegUnit) bool { return slices.Contains(y.Units, u) })
}

// Aliases returns a new list of the other registers that overlap r.
func (d *Description) Aliases(r Reg) []Reg {
	var aliases []Reg
	for i := range d.Registers {
		if other := Reg(i + 1); other != r && d.Overlaps(r, other) {
			aliases = append(aliases, other)
		}
	}
	return aliases
}

// Properties returns the properties of a node or instruction.
func (d *Description) Properties(op Opcode) Properties {
	if instr := d.Instruction(op); instr != nil {
		return instr.Properties
	}
	info, _ := d.Node(op)
	return info.Properties
}

// OpcodeName returns the name of a node or instruction.
func (d *Description) OpcodeName(op Opcode) string {
	if instr := d.Instruction(op); instr != nil {
		return instr.Name
	}
	if info, ok := d.Node(op); ok {
		return info.Name
	}
	return op.String()
}

func (d *Description) typeName(t MVT) string {
	if info := d.Type(t); info != nil {
		return info.Name
	}
	return t.String()
}

func (d *Description) registerName(r Reg) string {
	if info := d.Register(r); info != nil {
		return info.Name
	}
	if r == NoReg {
		return "noreg"
	}
	return "%" + strconv.Itoa(int(r.Number()))
}

// entry relies on i having wrapped around if it was below the table's first number.
func entry[T any](table []T, i uint32) *T {
	if uint(i) >= uint(len(table)) {
		return nil
	}
	return &table[i]
}
