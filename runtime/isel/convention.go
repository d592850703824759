package isel

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// A Convention says where functions keep and pass values. The generator makes
// it of a description's CallingConv records. It must not be changed.
type Convention struct {
	Name string

	// Classes has, for each type that a register holds, the largest class of such registers.
	Classes [runtime.FirstTargetType]runtime.RegClass

	// A value takes the first way that is for its type and has room.
	Arguments, Results []Passing
	CalleeSaved        []runtime.Reg

	ResultRegisters int  // more results than this go in memory
	ReturnsAddress  bool // the address of that memory is then the one result
	ExtendsI32      bool // whoever receives a widened I32 may rely on its upper bits
}

// A Passing is one way to pass the values of a type.
type Passing struct {
	Type runtime.MVT
	// As is the type that the value has on the way. An I1 is widened with zeros,
	// any other integer with its sign, and a float as the integer with its bits.
	As runtime.MVT

	Registers   []runtime.Reg // or, if there are none,
	Size, Align int32         // bytes of the stack
}

// A Location is where one argument or result is passed.
type Location struct {
	As     runtime.MVT // see Passing
	Reg    runtime.Reg // or NoReg, if it is in memory
	Offset int32       // of an argument from the stack pointer before the call; of a result from their address
}

// A Placement says where the arguments and results of one signature are passed.
type Placement struct {
	Arguments, Results []Location
	StackSize          int32 // of the arguments that are on the stack

	// If ResultSize is not 0, the caller provides so many bytes for the results,
	// and passes their address in ResultAddress. The callee gives it back in
	// ReturnedAddress, unless that is NoReg.
	ResultSize      int32
	ResultAddress   Location
	ReturnedAddress runtime.Reg

	taken []runtime.Reg
}

// resultSpacing is the distance between results in memory.
const resultSpacing = 8

// PointerType returns the type of an address: the widest integer that a register holds.
func (c *Convention) PointerType() runtime.MVT {
	t := runtime.I64
	for t > runtime.I8 && c.Classes[t] == runtime.NoClass {
		t--
	}
	return t
}

// Place fills in p for a signature, and reuses p's memory.
func (c *Convention) Place(p *Placement, desc *runtime.Description, arguments, results []runtime.MVT) error {
	*p = Placement{Arguments: p.Arguments[:0], Results: p.Results[:0], taken: p.taken[:0]}
	fits := len(results) <= c.ResultRegisters
	for i := 0; fits && i < len(results); i++ {
		l := p.take(desc, c.Results, results[i])
		p.Results, fits = append(p.Results, l), l.Reg != runtime.NoReg
	}
	p.taken, p.StackSize = p.taken[:0], 0
	if !fits {
		p.Results, p.ResultSize = p.Results[:0], int32(len(results)*resultSpacing)
		for i, t := range results {
			p.Results = append(p.Results, Location{As: t, Offset: int32(i * resultSpacing)})
		}
		if c.ReturnsAddress {
			p.ReturnedAddress, p.taken = p.take(desc, c.Results, c.PointerType()).Reg, p.taken[:0]
		}
		if p.ResultAddress = p.take(desc, c.Arguments, c.PointerType()); p.ResultAddress.As == runtime.NoType {
			return &UnsupportedError{desc.Name, "pass the address of results under " + c.Name}
		}
	}
	for i, t := range arguments {
		if p.Arguments = append(p.Arguments, p.take(desc, c.Arguments, t)); p.Arguments[i].As == runtime.NoType {
			return &UnsupportedError{desc.Name, fmt.Sprintf("pass argument %d, of type %s, under %s", i, t, c.Name)}
		}
	}
	return nil
}

// take returns the next location for a value of type t, or the zero Location.
func (p *Placement) take(desc *runtime.Description, ways []Passing, t runtime.MVT) Location {
	for i := range ways {
		way := &ways[i]
		if way.Type != t {
			continue
		}
		if len(way.Registers) == 0 {
			offset := (p.StackSize + way.Align - 1) / way.Align * way.Align
			p.StackSize = offset + way.Size
			return Location{As: way.As, Offset: offset}
		}
		for _, r := range way.Registers {
			if !slices.ContainsFunc(p.taken, func(taken runtime.Reg) bool { return desc.Overlaps(r, taken) }) {
				p.taken = append(p.taken, r)
				return Location{As: way.As, Reg: r}
			}
		}
	}
	return Location{}
}
