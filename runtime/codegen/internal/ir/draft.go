package ir

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/runtime"
)

// The limits of one function.
const (
	maxItems      = 1 << 26 // of operations, and of the arguments of all edges
	maxSignature  = 1 << 12 // of parameters, and of results
	maxSlotsBytes = 1 << 30
	maxSlotAlign  = 16
)

// minRoom is the least number of operations that a Draft makes room for.
const minRoom = 64

// A Variable is a place that holds one value after another.
type Variable int32

// A Destination is a block, with a value for each of its parameters.
type Destination struct {
	Block Block
	Args  []Value
}

// A Draft is a function being built. After the first mistake its methods do
// nothing, and Finish reports it. Call Reset first.
type Draft struct {
	Tag runtime.Tag // of the operations added from now on

	name      string
	signature Signature
	firstTag  runtime.Tag
	isStarted bool
	err       *runtime.BuildError

	instrs []Instr
	home   []Block // of each Instr
	blocks []draftBlock
	edges  []Edge
	tables Tables

	symbols    map[string]int32
	slotsBytes int
	zeros      Value // the zero of I1, which those of the other types follow

	current   Block
	visit     int32 // counts the changes of current
	room      int   // while there are fewer instrs, current is known to be open
	crossings []crossing
	variables []variableState
	accesses  []variableAccess
	maxPassed int // values, between blocks

	finisher
}

// A crossing is a use of a value outside its block.
type crossing struct {
	value Value
	block Block
	tag   runtime.Tag
}

type draftBlock struct {
	params     Span // in instrs
	out        Span // in edges
	terminator Value
	tag        runtime.Tag // of its last operation, or else of its making
	lastEdge   int32       // the latest that leads here
}

// Reset starts a function, in its entry block, and keeps d's memory.
func (d *Draft) Reset(name string, signature Signature) {
	d.Tag, d.name, d.firstTag, d.isStarted, d.err = 0, name, 0, false, nil
	d.signature.Params = append(d.signature.Params[:0], signature.Params...)
	d.signature.Results = append(d.signature.Results[:0], signature.Results...)
	d.instrs, d.home = append(d.instrs[:0], Instr{}), append(d.home[:0], Entry)
	d.blocks, d.edges, d.variables, d.accesses = d.blocks[:0], d.edges[:0], d.variables[:0], d.accesses[:0]
	d.crossings, d.room = d.crossings[:0], 0
	for _, name := range d.tables.Symbols { // Clearing the map would cost as much as the largest function so far.
		delete(d.symbols, name)
	}
	d.tables.reset()
	d.current, d.visit, d.slotsBytes, d.maxPassed = Entry, 1, 0, maxItems

	d.checkName(name)
	d.checkSignature(signature)
	d.SetParams(d.NewBlock(), signature.Params)
	d.zeros = Value(len(d.instrs))
	for t := runtime.I1; t <= runtime.F64; t++ {
		op := runtime.Constant
		if IsFloat(t) {
			op = runtime.ConstantFP
		}
		d.place(op, t, Entry)
	}
}

// LimitPassed lowers the limit on the values passed between blocks.
func (d *Draft) LimitPassed(n int) { d.maxPassed = min(n, maxItems) }

// Failf records a mistake at the current tag, unless there has been one.
func (d *Draft) Failf(format string, args ...any) { d.failAt(d.Tag, format, args...) }

func (d *Draft) failAt(tag runtime.Tag, format string, args ...any) {
	if d.err == nil {
		d.err, d.room = &runtime.BuildError{Tag: tag, Message: fmt.Sprintf(format, args...)}, 0
	}
}

// Mistake returns the first mistake, or nil.
func (d *Draft) Mistake() *runtime.BuildError { return d.err }

// isUsable reports whether d has been Reset, and has had no mistake since.
func (d *Draft) isUsable() bool {
	if len(d.blocks) == 0 {
		d.Failf("no function has been started")
	}
	return d.err == nil
}

func (d *Draft) checkName(name string) {
	if name == "" || strings.IndexByte(name, 0) >= 0 {
		d.Failf("the name %q is empty or has a zero byte", name)
	}
}

func (d *Draft) checkSignature(s Signature) {
	if max(len(s.Params), len(s.Results)) > maxSignature {
		d.Failf("a signature is limited to %d parameters and as many results", maxSignature)
	}
	d.checkTypes(s.Params...)
	d.checkTypes(s.Results...)
}

func (d *Draft) checkTypes(types ...runtime.MVT) {
	for _, t := range types {
		if !isData(t) {
			d.Failf("a value cannot have the type %s", t)
		}
	}
}

func (d *Draft) hasBlock(b Block) bool {
	if d.isUsable() && uint(b) >= uint(len(d.blocks)) {
		d.Failf("this function has no block %d", b)
	}
	return d.err == nil
}

// NewBlock adds a block with no parameters.
func (d *Draft) NewBlock() Block {
	if len(d.instrs) == 0 {
		d.Failf("no function has been started")
	}
	d.blocks = append(d.blocks, draftBlock{tag: d.Tag, lastEdge: -1})
	return Block(len(d.blocks) - 1)
}

// SetParams gives parameters to a block that has none.
func (d *Draft) SetParams(b Block, types []runtime.MVT) {
	if d.checkTypes(types...); !d.hasBlock(b) {
		return
	}
	start := int32(len(d.instrs))
	for _, t := range types {
		d.place(Param, t, b)
	}
	d.blocks[b].params = Span{start, int32(len(d.instrs))}
}

// Param returns parameter i of b.
func (d *Draft) Param(b Block, i int) Value {
	if !d.hasBlock(b) {
		return 0
	}
	params := d.blocks[b].params
	if uint(i) >= uint(params.Len()) {
		d.Failf("block %d has %d parameters, and none with the index %d", b, params.Len(), i)
		return 0
	}
	return Value(params.Start) + Value(i)
}

// SetBlock makes b the block that operations are added to.
func (d *Draft) SetBlock(b Block) {
	if d.hasBlock(b) && b != d.current {
		d.current, d.room = b, 0
		d.visit++
	}
}

// Current returns the block that operations are added to.
func (d *Draft) Current() Block { return d.current }

// IsTerminated reports whether the current block has its terminator.
func (d *Draft) IsTerminated() bool {
	return int(d.current) < len(d.blocks) && d.blocks[d.current].terminator != 0
}

// Type returns the type of v, or NoType if it is no value.
func (d *Draft) Type(v Value) runtime.MVT { return typeOf(d.instrs, v) }

// NewSlot adds a stack slot.
func (d *Draft) NewSlot(size, align int) runtime.Slot {
	switch {
	case align < 1 || align > maxSlotAlign || bits.OnesCount(uint(align)) != 1:
		d.Failf("the alignment of a slot is 1, 2, 4, 8 or 16, not %d", align)
	case size < 0 || size > maxSlotsBytes-d.slotsBytes:
		d.Failf("a slot of %d bytes is negative, or takes the function's slots past the limit of 1 GiB", size)
	default:
		d.slotsBytes += size + align - 1
		d.tables.Slots = append(d.tables.Slots, Slot{int32(size), int32(align)})
	}
	return runtime.Slot(len(d.tables.Slots) - 1)
}

// Symbol returns the index of a name.
func (d *Draft) Symbol(name string) int32 {
	index, ok := d.symbols[name]
	if !ok {
		if d.checkName(name); d.symbols == nil {
			d.symbols = map[string]int32{}
		}
		index = int32(len(d.tables.Symbols))
		d.symbols[name], d.tables.Symbols = index, append(d.tables.Symbols, name)
	}
	return index
}

func (d *Draft) place(op runtime.Opcode, t runtime.MVT, b Block) (Value, *Instr) {
	v := len(d.instrs)
	d.instrs, d.home = append(d.instrs, Instr{}), append(d.home, b)
	in := &d.instrs[v]
	in.Op, in.Tag, in.Type = op, d.Tag, t
	return Value(v), in
}

func (d *Draft) placeResult(of Value, i int, t runtime.MVT) {
	_, in := d.place(Result, t, d.current)
	in.Args[0], in.Imm = of, int64(i)
}

// isOpen reports whether the current block can take an operation.
func (d *Draft) isOpen() bool { return len(d.instrs) < d.room || d.checkOpen() }

func (d *Draft) checkOpen() bool {
	switch {
	case !d.isUsable():
	case d.blocks[d.current].terminator != 0:
		d.Failf("the block has already ended with %s", OpName(d.instrs[d.blocks[d.current].terminator].Op))
	case len(d.instrs) > maxItems || len(d.tables.Lists) > maxItems || len(d.tables.Cases) > maxItems:
		d.Failf("a function is limited to %d operations, arguments or cases", maxItems)
	default:
		if n := len(d.instrs); n+minRoom > cap(d.instrs) { // Left to append, they would be copied far more often.
			d.instrs, d.home = moved(d.instrs, 4*n+minRoom), moved(d.home, 4*n+minRoom)
		}
		d.room = min(cap(d.instrs)-minRoom/2, maxItems)
	}
	return d.err == nil
}

// Add appends an operation that has no list and no edges to the current block.
func (d *Draft) Add(in Instr) Value {
	return d.Append(in.Op, in.Type, in.Imm, in.Args[0], in.Args[1], in.Args[2])
}

// Append is Add of an operation's parts.
func (d *Draft) Append(op runtime.Opcode, t runtime.MVT, imm int64, x, y, z Value) Value {
	if !d.isOpen() {
		return 0
	}
	xType, yType, zType := d.operand(x), d.operand(y), d.operand(z)
	v, in := d.place(op, t, d.current)
	in.Args[0], in.Args[1], in.Args[2], in.Imm = x, y, z, imm
	if _, ok := d.tables.typeRule(in, xType, yType, zType); !ok || max(xType, yType, zType) == noValue || op == runtime.Call {
		if problem := d.tables.typeProblem(in, d.instrs[:v]); problem != "" {
			d.Failf("%s", problem)
			return 0
		}
	}
	if !d.isStarted {
		d.isStarted, d.firstTag = true, d.Tag
	}
	block := &d.blocks[d.current]
	if block.tag = d.Tag; in.IsTerminator() {
		block.terminator, d.room = v, 0
	} else if IsChecked(op) {
		d.placeResult(v, 1, runtime.I1)
	}
	return v
}

// noValue stands for the type of an operand that is not a value of the function.
const noValue = ^runtime.MVT(0)

// operand notes a use of v, which may be none, and returns its type.
func (d *Draft) operand(v Value) runtime.MVT {
	if v == 0 {
		return runtime.NoType
	}
	if uint(v) >= uint(len(d.home)) || d.instrs[v].Type == runtime.NoType {
		return noValue
	}
	if d.home[v] != d.current {
		d.crossings = append(d.crossings, crossing{v, d.current, d.Tag})
	}
	return d.instrs[v].Type
}

func (d *Draft) noteUses(values ...Value) {
	for _, v := range values {
		d.operand(v)
	}
}

// Constant adds an integer that fits t as signed or unsigned.
func (d *Draft) Constant(t runtime.MVT, value int64) Value {
	if IsInteger(t) && uint64(value)>>t.Bits() == 0 {
		value = SignExtend(t, value)
	}
	return d.Append(runtime.Constant, t, value, 0, 0, 0)
}

// Call adds a call of a symbol, or if that is Indirect of an address. The values after the one returned are its results.
func (d *Draft) Call(symbol int32, address Value, signature Signature, args []Value) Value {
	if d.checkSignature(signature); !d.isOpen() {
		return 0
	}
	t := &d.tables
	d.room = 0 // The lists have a limit too.
	t.Callees = append(t.Callees, Callee{symbol, appendSpan(&t.Types, signature.Params), appendSpan(&t.Types, signature.Results), appendSpan(&t.Lists, args)})
	call := d.Add(Instr{Op: runtime.Call, Args: [3]Value{address}, Imm: int64(len(t.Callees) - 1)})
	d.noteUses(args...)
	for i, result := range signature.Results {
		d.placeResult(call, i, result)
	}
	return call
}

// Return ends the current block.
func (d *Draft) Return(values []Value) {
	if given, ok := haveTypes(d.instrs, values, d.signature.Results); !ok {
		d.Failf("the function returns %s, not %s", TypeList(d.signature.Results), given)
	}
	d.noteUses(values...)
	d.Add(Instr{Op: runtime.Return, Imm: appendSpan(&d.tables.Lists, values).imm()})
}

// Branch ends the current block with a Br or BrCond.
func (d *Draft) Branch(op runtime.Opcode, condition Value, destinations ...Destination) {
	start := len(d.edges)
	for _, to := range destinations {
		d.addEdge(to)
	}
	d.terminate(op, 0, condition, start)
}

// Switch ends the current block with a BrTable of n cases. Equal destinations share an edge.
func (d *Draft) Switch(index Value, otherwise Destination, n int, destination func(i int) Destination) {
	start, firstCase := len(d.edges), len(d.tables.Cases)
	d.addEdge(otherwise)
	for i := range n {
		to := destination(i)
		if !d.hasBlock(to.Block) {
			return
		}
		last := &d.blocks[to.Block].lastEdge
		if int(*last) < start || !slices.Equal(d.tables.Args(d.edges[*last]), to.Args) {
			d.addEdge(to)
		}
		d.tables.Cases = append(d.tables.Cases, *last-int32(start))
	}
	d.terminate(runtime.BrTable, Span{int32(firstCase), int32(len(d.tables.Cases))}.imm(), index, start)
}

func (d *Draft) addEdge(to Destination) {
	if to.Block == Entry {
		d.Failf("the entry block cannot be a destination")
	}
	if d.hasBlock(to.Block) {
		d.noteUses(to.Args...)
		d.blocks[to.Block].lastEdge = int32(len(d.edges))
		d.edges = append(d.edges, Edge{d.current, to.Block, appendSpan(&d.tables.Lists, to.Args)})
	}
}

func (d *Draft) terminate(op runtime.Opcode, imm int64, x Value, firstEdge int) {
	if d.Append(op, runtime.NoType, imm, x, 0, 0) != 0 {
		d.blocks[d.current].out = Span{int32(firstEdge), int32(len(d.edges))}
	}
}
