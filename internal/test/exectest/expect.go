package exectest

import (
	"encoding/binary"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// The layout of the record that holds one run of a function.
const (
	argsOffset    = 0  // 4 of 8 bytes
	resultsOffset = 32 // 2 of 8 bytes
	cellOffset    = 48 // the memory that it may reach
	cellSize      = 32
	recordSize    = cellOffset + cellSize
)

// A trial is one run of a function, with what the interpreter made of it.
type trial struct {
	args    []interp.Value
	record  []byte
	results []interp.Value
	cell    []interp.Value
}

const (
	maxInputs     = 6400 // enough for every pair of boundary values
	sampledInputs = 1000
)

var everyPair = flag.Bool("every-pair", os.Getenv("CI") != "", "run each function on every pair of boundary values, not a sample")

// inputs returns every list of boundary values for f, or a sample if there are too many.
func inputs(f *Function, rng *rand.Rand) (lists [][]interp.Value) {
	for _, example := range f.Examples {
		lists = append(lists, slices.Clone(example.Args))
	}
	if lists != nil {
		return lists
	}
	limit, count := sampledInputs, 1
	if f.Inputs != 0 {
		limit = f.Inputs
	} else if *everyPair {
		limit = maxInputs
	}
	choices := make([][]interp.Value, len(f.Args))
	for i, t := range f.Args {
		if choices[i] = boundary.Values(t); i+1 == f.Address {
			choices[i] = choices[i][:1]
		}
		count *= len(choices[i])
	}
	repeats := 1
	if f.Address != 0 {
		repeats = 64 // with other contents of memory
	}
	for n := range min(limit, count*repeats) {
		list := make([]interp.Value, len(f.Args))
		for i, values := range choices {
			if list[i], n = values[n%len(values)], n/len(values); count > limit {
				list[i] = values[rng.IntN(len(values))]
			}
		}
		lists = append(lists, list)
	}
	return lists
}

// A probe is memory that only notes the first address, and type, that is accessed.
type probe struct {
	address uint64
	typ     runtime.MVT
}

var errProbed = errors.New("probed")

func (p *probe) Load(address uint64, t runtime.MVT) (interp.Value, error) {
	p.address, p.typ = address, t
	return interp.Value{}, errProbed
}

func (p *probe) Store(address uint64, v interp.Value) error {
	p.address, p.typ = address, v.Type
	return errProbed
}

// slotsAddress is where the interpreter has the stack slots, above all records.
const slotsAddress = 0x70000000

type memory struct{ cell, slots *interp.Region }

func (m memory) at(address uint64) *interp.Region {
	if address >= slotsAddress {
		return m.slots
	}
	return m.cell
}

func (m memory) Load(address uint64, t runtime.MVT) (interp.Value, error) {
	return m.at(address).Load(address, t)
}

func (m memory) Store(address uint64, v interp.Value) error { return m.at(address).Store(address, v) }

// An oracle runs one function in the interpreter.
type oracle struct {
	*Builder
	f          *Function
	argRegs    []runtime.Reg
	resultRegs []runtime.Reg
	types      []runtime.MVT

	// These are kept from one trial to the next, since there are millions.
	machine  interp.Machine
	slots    *interp.Region
	contents map[runtime.MVT][]interp.Value // boundary values for memory
}

func newOracle(c *compiler, f *Function) (*oracle, error) {
	o := &oracle{
		Builder: c.begin(), f: f, contents: map[runtime.MVT][]interp.Value{},
		slots: interp.NewRegion(slotsAddress, make([]byte, firstSpillSlot*slotSize)),
	}
	o.argRegs = registers(o.Arg, f.Args)
	o.machine = interp.Machine{
		Registers: map[runtime.Reg]interp.Value{}, Symbols: map[string]uint64{calleeSymbol: calleeAddress},
		Slots: map[runtime.Slot]uint64{0: slotsAddress, 1: slotsAddress + slotSize}, Call: o.callee,
	}
	results := o.build(f)
	o.types = typesOf(results)
	o.resultRegs = registers(o.Result, o.types)
	o.deliver(o.resultRegs, results...)
	o.SetRoot(o.Chain)
	if f.Exits > 0 {
		o.types = []runtime.MVT{o.Pointer}
	}
	return o, o.Err()
}

// callee is what the function at calleeAddress does.
func (o *oracle) callee(m *interp.Machine, _ uint64) error {
	x, y := m.Registers[o.Arg(o.Pointer, 0)], m.Registers[o.Arg(o.Pointer, 1)]
	difference, err := interp.Eval(runtime.Sub, o.Pointer, x, y)
	for t := runtime.I8; t <= o.Pointer; t++ { // The interpreter does not know which registers overlap.
		m.Registers[o.Result(t, 0)] = difference
	}
	return err
}

func (o *oracle) run(args []interp.Value, mem interp.Memory) (interp.Outcome, error) {
	o.machine.Memory = mem
	clear(o.machine.Registers)
	for i, r := range o.argRegs {
		o.machine.Registers[r] = args[i]
	}
	for i, v := range o.f.Variables {
		o.machine.Registers[runtime.Virtual(uint32(i))] = v
	}
	return o.machine.Run(o.DAG)
}

// trial runs the function for a record at an address. It returns nil for inputs on which anything may happen.
func (o *oracle) trial(args []interp.Value, address uint64, rng *rand.Rand) (*trial, error) {
	t := &trial{args: args, record: make([]byte, recordSize)}
	for i := 0; i < recordSize; i += 8 {
		binary.LittleEndian.PutUint64(t.record[i:], rng.Uint64())
	}
	if i := o.f.Address - 1; i >= 0 {
		// Aim the first access into the cell, and put a boundary value there.
		var p probe
		if _, err := o.run(args, &p); errors.Is(err, errProbed) {
			args[i] = interp.Bits(o.Pointer, args[i].Bits+address+cellOffset+8-p.address)
			if o.contents[p.typ] == nil {
				o.contents[p.typ] = boundary.Values(p.typ)
			}
			values := o.contents[p.typ]
			contents := values[rng.IntN(len(values))]
			if other := args[rng.IntN(len(args))]; other.Type == p.typ && rng.IntN(2) == 0 {
				contents = other
			}
			put(t.record[cellOffset+8:], contents, max(p.typ.Bits(), 8))
		}
	}
	// The bits beyond each argument's type stay random, as a caller may leave them.
	for i, v := range args {
		put(t.record[argsOffset+8*i:], v, v.Type.Bits())
	}
	cell := interp.NewRegion(address+cellOffset, t.record[cellOffset:])
	for i := range o.slots.Bytes {
		o.slots.Bytes[i] = interp.Value{Type: runtime.I8}
	}
	outcome, err := o.run(args, memory{cell, o.slots})
	if errors.Is(err, interp.ErrUndefined) {
		return nil, nil
	}
	t.cell = cell.Bytes
	for _, r := range o.resultRegs {
		t.results = append(t.results, o.machine.Registers[r])
	}
	if o.f.Exits > 0 {
		if outcome.Undefined != nil {
			return nil, err
		}
		t.results = []interp.Value{interp.Bits(o.Pointer, uint64(outcome.Block))}
		if int(outcome.Block) < o.f.Delivers {
			t.results = append(t.results, o.machine.Registers[o.Result(o.Pointer, 0)])
		}
	}
	return t, err
}

func put(at []byte, v interp.Value, bits int) {
	mask := ^uint64(0) >> (64 - bits)
	binary.LittleEndian.PutUint64(at, binary.LittleEndian.Uint64(at)&^mask|v.Bits)
}
