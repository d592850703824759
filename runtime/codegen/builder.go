package codegen

import (
	"fmt"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

// Handles to the parts of the function that a [Builder] is building.
type (
	// A Value is a result of an operation, or a parameter. It can be used wherever
	// every path from the entry has passed its definition. The zero Value is none.
	Value = ir.Value

	// A Block is a run of operations that ends with Jump, Branch, Switch, Return or Trap.
	Block = ir.Block

	// A Variable holds one value after another.
	Variable = ir.Variable
)

// Entry is the block that a function starts in. Its parameters are the function's.
// It cannot be jumped to.
const Entry = ir.Entry

// An Edge is a block to go to, with a value for each of its parameters.
type Edge struct {
	Block Block
	Args  []Value
}

// A Builder makes functions, one at a time. Values have the types I1 to I64, F32
// and F64; a condition is an I1 and an address an I64.
//
// Operations are named by the opcodes of package runtime, and mean what they do in a
// DAG, undefined results included, except that division is checked. Effects
// happen in the order written. A value, block or variable means something only
// in the function that it was made for.
//
// The methods check types. After the first mistake they do nothing, and
// [Builder.Finish] reports it with the tag that was set at the time.
type Builder struct {
	draft   ir.Draft
	name    string
	results []Value // what calls have returned
}

// NewBuilder starts a function, in its [Entry] block.
func NewBuilder(name string, signature Signature) *Builder {
	b := new(Builder)
	b.Reset(name, signature)
	return b
}

// Reset starts another function, and keeps b's memory. The zero Builder needs it first.
func (b *Builder) Reset(name string, signature Signature) {
	b.name, b.results = name, b.results[:0]
	b.draft.Reset(name, ir.Signature(signature))
}

// Finish returns the function, without its dead code and with its variables made
// into values and block parameters. An error wraps a [*runtime.BuildError].
func (b *Builder) Finish() (*Function, error) {
	f := new(Function)
	if err := b.FinishInto(f); err != nil {
		return nil, err
	}
	return f, nil
}

// FinishInto is [Builder.Finish] in the memory of a function that is no longer
// needed. After an error f is as it was.
func (b *Builder) FinishInto(f *Function) error {
	if b.draft.Finish(&f.body) != nil {
		return b.Err()
	}
	return nil
}

// Err returns the first mistake so far, as [Builder.Finish] will, or nil.
func (b *Builder) Err() error {
	if mistake := b.draft.Mistake(); mistake != nil {
		return fmt.Errorf("function %q: %w", b.name, mistake)
	}
	return nil
}

// SetTag sets the tag of the operations added from now on. It comes back in
// errors, traps and the table of offsets.
func (b *Builder) SetTag(tag runtime.Tag) { b.draft.Tag = tag }

// LimitPassed makes [Builder.Finish] fail if more than n values must be passed between
// this function's blocks. A variable is passed along each edge to a block where its
// values merge, so a small function that is not trusted can need millions.
func (b *Builder) LimitPassed(n int) { b.draft.LimitPassed(n) }

// Type returns the type of v, or NoType if it is not a value.
func (b *Builder) Type(v Value) runtime.MVT { return b.draft.Type(v) }

// NewBlock adds a block with parameters of the given types. A block that cannot
// be reached is dropped, and need not be ended.
func (b *Builder) NewBlock(params ...runtime.MVT) Block {
	block := b.draft.NewBlock()
	b.draft.SetParams(block, params)
	return block
}

// SetBlock chooses the block that operations are added to. Blocks can be filled
// in any order, and left and taken up again.
func (b *Builder) SetBlock(block Block) { b.draft.SetBlock(block) }

// Block returns the block that operations are added to.
func (b *Builder) Block() Block { return b.draft.Current() }

// Ended reports whether the current block has been ended.
func (b *Builder) Ended() bool { return b.draft.IsTerminated() }

// Param returns parameter i of the function.
func (b *Builder) Param(i int) Value { return b.draft.Param(Entry, i) }

// BlockParam returns parameter i of a block.
func (b *Builder) BlockParam(block Block, i int) Value { return b.draft.Param(block, i) }

// NewVariable adds a variable, which holds zero when the function starts.
func (b *Builder) NewVariable(t runtime.MVT) Variable { return b.draft.NewVariable(t) }

// Get returns what v holds at this point.
func (b *Builder) Get(v Variable) Value { return b.draft.Get(v) }

// Set makes v hold value from this point.
func (b *Builder) Set(v Variable, value Value) { b.draft.Set(v, value) }

// Call calls the function with a name, and returns its results. The slice is valid until Reset.
func (b *Builder) Call(name string, signature Signature, args ...Value) []Value {
	return b.call(b.draft.Symbol(name), 0, signature, args)
}

// CallIndirect is [Builder.Call] for the function at an address, which must have the signature.
func (b *Builder) CallIndirect(address Value, signature Signature, args ...Value) []Value {
	return b.call(ir.Indirect, address, signature, args)
}

func (b *Builder) call(symbol int32, address Value, signature Signature, args []Value) []Value {
	call, start := b.draft.Call(symbol, address, ir.Signature(signature), args), len(b.results)
	for i := range signature.Results {
		b.results = append(b.results, follower(call, i))
	}
	return b.results[start:len(b.results):len(b.results)]
}

// follower returns the value at index i of those that follow v, or none if v is none.
func follower(v Value, i int) Value {
	if v == 0 {
		return 0
	}
	return v + 1 + Value(i)
}

// TrapIf stops with a [TrapError] if condition is 1. It does not end the block.
func (b *Builder) TrapIf(condition Value, code TrapCode) {
	b.add(ir.TrapIf, runtime.NoType, int64(code), condition, 0, 0)
}

// Trap ends the block, and stops with a [TrapError].
func (b *Builder) Trap(code TrapCode) { b.add(runtime.Trap, runtime.NoType, int64(code), 0, 0, 0) }

// Return ends the block, and returns from the function.
func (b *Builder) Return(values ...Value) { b.draft.Return(values) }

// Jump ends the block, and goes to another.
func (b *Builder) Jump(to Block, args ...Value) {
	b.draft.Branch(runtime.Br, 0, ir.Destination{Block: to, Args: args})
}

// Branch ends the block, and goes to then if condition is 1 and to otherwise if it is 0.
func (b *Builder) Branch(condition Value, then, otherwise Block) {
	b.BranchWith(condition, Edge{Block: then}, Edge{Block: otherwise})
}

// BranchWith is [Builder.Branch] to blocks that have parameters.
func (b *Builder) BranchWith(condition Value, then, otherwise Edge) {
	b.draft.Branch(runtime.BrCond, condition, ir.Destination(then), ir.Destination(otherwise))
}

// Switch ends the block, and goes to the one at an unsigned index in table, or
// to otherwise if there is none.
func (b *Builder) Switch(index Value, table []Block, otherwise Block) {
	b.draft.Switch(index, ir.Destination{Block: otherwise}, len(table), func(i int) ir.Destination { return ir.Destination{Block: table[i]} })
}

// SwitchWith is [Builder.Switch] to blocks that have parameters.
func (b *Builder) SwitchWith(index Value, table []Edge, otherwise Edge) {
	b.draft.Switch(index, ir.Destination(otherwise), len(table), func(i int) ir.Destination { return ir.Destination(table[i]) })
}
