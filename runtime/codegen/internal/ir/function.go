// Package ir is the form that functions have before selection: static single
// assignment with block parameters, in flat slices.
//
// A [Draft] takes operations in any order, with mutable variables, and checks
// their types. [Draft.Finish] makes a [Function] of it, which passes only read.
package ir

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// Pointer is the type of an address.
const Pointer = runtime.I64

// A Value is the index of an Instr, and stands for its result. 0 is no value.
type Value int32

// A Block is the index of a basic block.
type Block int32

// Entry is the first block. Its parameters are the function's, and no edge leads to it.
const Entry Block = 0

// NoBlock stands where there is no dominator or no loop.
const NoBlock Block = -1

// A Signature gives the types that a function takes and returns.
type Signature struct {
	Params, Results []runtime.MVT
}

// Equal reports whether s and other have the same types.
func (s Signature) Equal(other Signature) bool {
	return slices.Equal(s.Params, other.Params) && slices.Equal(s.Results, other.Results)
}

// A Slot is a piece of the stack frame.
type Slot struct{ Size, Align int32 }

// A Span is the part of a slice from Start up to End.
type Span struct{ Start, End int32 }

// Len returns how many elements s has.
func (s Span) Len() int { return int(s.End - s.Start) }

// An Edge is a way from one block to another. Two edges may join the same blocks.
type Edge struct {
	From, To Block
	Args     Span // in Lists: a value for each parameter of To
}

// A BasicBlock is a run of Instrs that ends in its only terminator.
type BasicBlock struct {
	First, Body, End Value // its parameters are from First up to Body
	Out              Span  // in Edges
	In               Span  // in Incoming

	Dominator Block // the immediate one
	Loop      Block // the header of the innermost natural loop that it is in; a header names itself
	OuterLoop Block // of a header: the header of the loop around its own
	LoopEnd   Block // of a header: the block after the last of its loop
	LoopDepth int32

	dominated Span // its subtree, in a preorder of the dominator tree
}

// NumParams returns how many parameters b has.
func (b *BasicBlock) NumParams() int { return int(b.Body - b.First) }

// Terminator returns the last Instr of b.
func (b *BasicBlock) Terminator() Value { return b.End - 1 }

// A Callee is what a Call knows of the function that it calls.
type Callee struct {
	Symbol          int32 // in Symbols, or Indirect
	Params, Results Span  // in Types
	Args            Span  // in Lists
}

// Indirect is the Symbol of a call to an address.
const Indirect = -1

// A Function is finished code. Every block can be reached, every Instr is needed,
// and no parameter but the entry's always gets the same value.
//
// Blocks are in a reverse postorder in which each natural loop is contiguous. So a
// value is less than its users, and every cycle has an edge with To <= From.
type Function struct {
	Name      string
	Signature Signature
	Tag       runtime.Tag // of the function as a whole, as for a stack overflow

	Instrs   []Instr // block after block, from index 1
	Blocks   []BasicBlock
	Edges    []Edge
	Incoming []int32 // indices in Edges, grouped by To
	Tables

	HasCalls bool
}

// Tables hold what does not fit in an Instr.
type Tables struct {
	Lists   []Value
	Cases   []int32
	Callees []Callee
	Types   []runtime.MVT
	Symbols []string
	Slots   []Slot
}

func (t *Tables) reset() {
	*t = Tables{t.Lists[:0], t.Cases[:0], t.Callees[:0], t.Types[:0], t.Symbols[:0], t.Slots[:0]}
}

// List returns the arguments of a Call, or the values of a Return.
func (t *Tables) List(in *Instr) []Value {
	s := in.span()
	if in.Op == runtime.Call {
		s = t.Callees[in.Imm].Args
	}
	return t.Lists[s.Start:s.End]
}

// Table returns the destinations of a BrTable for the indices from 0, each as an
// index in the Successors of its block. It may be empty.
func (t *Tables) Table(in *Instr) []int32 {
	s := in.span()
	return t.Cases[s.Start:s.End]
}

// Callee returns the name, which is empty if the call is indirect, and the signature of what a Call calls.
func (t *Tables) Callee(in *Instr) (string, Signature) {
	c := &t.Callees[in.Imm]
	signature := Signature{t.Types[c.Params.Start:c.Params.End], t.Types[c.Results.Start:c.Results.End]}
	if c.Symbol == Indirect {
		return "", signature
	}
	return t.Symbols[c.Symbol], signature
}

// Args returns the values that e gives to the parameters of its destination.
func (t *Tables) Args(e Edge) []Value { return t.Lists[e.Args.Start:e.Args.End] }

// Successors returns the edges that leave b.
func (f *Function) Successors(b Block) []Edge {
	s := f.Blocks[b].Out
	return f.Edges[s.Start:s.End]
}

// Predecessors returns the indices in Edges of those that enter b.
func (f *Function) Predecessors(b Block) []int32 {
	s := f.Blocks[b].In
	return f.Incoming[s.Start:s.End]
}

// Dominates reports whether every path from the entry to b includes a.
func (f *Function) Dominates(a, b Block) bool {
	return f.Blocks[a].dominated.has(f.Blocks[b].dominated.Start)
}

func (s Span) has(i int32) bool { return s.Start <= i && i < s.End }

// reuse returns n elements that may hold stale contents, in the memory of s if that is enough.
func reuse[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}

// moved returns a copy of s that has a capacity. Unlike append it does not touch the spare memory.
func moved[T any](s []T, capacity int) []T { return append(make([]T, 0, capacity), s...) }

// appendSpan appends items to *s, and returns where they are.
func appendSpan[T any](s *[]T, items []T) Span {
	start := len(*s)
	*s = append(*s, items...)
	return Span{int32(start), int32(len(*s))}
}
