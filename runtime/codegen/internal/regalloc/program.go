package regalloc

import (
	"math"

	"github.com/tdgo/tdgo/runtime"
)

type (
	valueID   int32 // in the order of definition; 0 is none
	operandID int32 // in the order of the walk; 0 is none, and is at never
	position  int32 // the index of a step
)

const never position = math.MaxInt32

// A program is the function as the walk sees it, with no copies between virtual registers.
type program struct {
	names       []valueID // by virtual register
	values      []value
	steps       []step
	operands    []operand
	constraints []constraint

	renamings [32]renaming // some that are known to be sound

	scan
	liveness
}

// A value is what a virtual register and all copies of it hold.
type value struct {
	block     blockID  // of its definition
	lastBlock blockID  // it is live in none after this
	def, end  position // it is live nowhere outside these
	first     operandID
	next      operandID // the first use that the walk has not passed
	previous  position  // the last use that it has
	partner   valueID   // a later value that would best have the same register

	// constant is 1 + the index of an instruction that makes it again, anywhere.
	constant int32
	stamp    int32  // see walk.stamp; while values are found, the epoch of mirror
	seatedIn loopID // the last loop at whose header it has a register
	score    weight
	slot     runtime.Slot

	class  runtime.RegClass // of its definition
	bank   bankID
	bit    liveBit
	at     loc // where it is now
	born   loc // where its definition puts it
	home   loc // where it had best be
	wish   loc // its first home: where a step wants it, or it comes from
	mirror loc // the reserved register that it was copied from

	isParam       bool
	isClean       bool // it is in its slot too, if it turns out to need one
	isBarred      bool // from the header of the loop that is being walked again
	changesFlags  bool // making the constant does
	needsSlot     bool
	isStoredAtDef bool // and not where it is dropped
}

// A step is an instruction, or the tail of a block, which uses the arguments of its edges.
type step struct {
	instr      int32 // an index of the list, or -1 for a tail
	block      blockID
	uses, defs operandID // they run up to the uses of the next step
	constraint int32     // the first that is not before it
	isPlain    bool      // it has no constraint, tie or early clobber
	commutes   bool      // its first use is tied, and may be swapped with its second
	isSwapped  bool      // and it has been
	stores     bool      // some value that it defines is stored at once
}

// An operand is a use or definition of a value.
type operand struct {
	value   valueID
	at      position
	next    operandID // the next use of the value
	class   runtime.RegClass
	index   uint8 // in the instruction
	tie     uint8 // of a use, 1 + the number among the step's defs of the one that overwrites it
	loc     loc
	role    role
	isClean bool // of an argument
}

type role uint8

const (
	plainRole role = iota
	earlyDef       // written before the uses are read
	passedUse      // copied to a physical register or a parameter, so a constant may as well be made there
)

// A constraint is what a step asks of particular registers.
type constraint struct {
	at            position
	nextCall      position // the first that is not before it
	callsBefore   float64  // their weight
	reads, writes locSet   // as physical registers
	demands       locSet   // by operands whose class has one register
	held          locSet   // physical registers that are live after it
	isCall        bool
}

func (p *program) nextUse(v *value) position { return p.operands[v.next].at }

// callsBetween returns the weight of the calls from one position up to another.
func (p *program) callsBetween(from, to position) weight {
	return weight(p.constraints[p.steps[to].constraint].callsBefore - p.constraints[p.steps[from].constraint].callsBefore)
}
