// Package translate turns valid WebAssembly functions into those of package codegen.
//
// The code is the same for every instance of a module. It finds the instance's
// state through pinned register 0, as [Layout] describes. An operation's tag is
// its offset in the module.
package translate

import (
	"slices"
	"strconv"

	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

const (
	i1  = runtime.I1
	i32 = runtime.I32
	i64 = runtime.I64

	homeRegister = 0 // the index in codegen.Options.Pinned
)

func machineType(t module.Type) runtime.MVT {
	switch t {
	case module.I32:
		return i32
	case module.F32:
		return runtime.F32
	case module.F64:
		return runtime.F64
	}
	return i64
}

func machineTypes(types []module.Type) []runtime.MVT {
	converted := make([]runtime.MVT, len(types))
	for i, t := range types {
		converted[i] = machineType(t)
	}
	return converted
}

// Signature returns the signature that functions of type t have.
func Signature(t module.FuncType) codegen.Signature {
	return codegen.Signature{Params: machineTypes(t.Params), Results: machineTypes(t.Results)}
}

// A Unit is a module with what all its Translators share.
type Unit struct {
	*module.Module
	Layout     Layout
	Symbols    []string // of each function
	signatures []codegen.Signature
	leastSize  uint64 // of the memory, which never shrinks

	sparesLastPage bool // the memory is the module's own, and MostPages is below module.MaxPages
}

// MostPages returns how far a memory of a type may grow. It does not grow into the
// last page of the address space, so that a small sum with a valid address never wraps.
func MostPages(l module.Limits) uint32 {
	most := max(l.Min, module.MaxPages-1)
	if l.HasMax {
		return min(most, l.Max)
	}
	return most
}

// NewUnit prepares m for translation.
func NewUnit(m *module.Module) *Unit {
	u := &Unit{Module: m, Layout: NewLayout(m), Symbols: make([]string, len(m.Funcs))}
	for i := range u.Symbols {
		u.Symbols[i] = "function " + strconv.Itoa(i)
	}
	for _, t := range m.Types {
		u.signatures = append(u.signatures, Signature(t))
	}
	if len(m.Memories) > 0 {
		u.leastSize = uint64(m.Memories[0].Min) * module.PageSize
		u.sparesLastPage = m.Imported(module.MemoryKind) == 0 && MostPages(m.Memories[0]) < module.MaxPages
	}
	return u
}

// A Translator translates one function after another, in the same memory.
type Translator struct {
	unit  *Unit
	b     codegen.Builder
	body  module.Body
	in    module.Instr
	ahead module.Instr // for looking ahead

	operands []operand
	frames   []frame
	locals   []local
	unnamed  local    // stands in for one, for an address that none holds
	touched  []uint32 // the locals to clear for the next function
	checks   []check
	edges    []codegen.Edge // of all the function's tables

	stretch    int32         // counts the places where control can merge
	homeValue  codegen.Value // the pinned register, if this block has read it
	loopDepth  int
	lastOffset int        // of the instruction before this one
	compared   comparison // the latest
	args       []codegen.Value
}

// New returns a Translator for the functions of u.
func New(u *Unit) *Translator { return &Translator{unit: u} }

// Translate builds a valid function of the module, in the memory of out.
func (t *Translator) Translate(function uint32, out *codegen.Function) error {
	u := t.unit
	signature := u.signatures[u.Funcs[function].Type]
	t.body.Reset(u.Module, function)
	t.reset(u.Symbols[function], signature)
	t.b.LimitPassed(u.Funcs[function].Budget())
	t.locals = slices.Grow(t.locals[:0], t.body.NumLocals())[:t.body.NumLocals()]
	t.b.SetTag(runtime.Tag(t.body.Offset()))
	for i := range signature.Params {
		t.push(t.b.Param(i))
		t.setLocal(uint32(i))
	}
	t.open(module.Block, module.FuncType{Results: u.TypeOf(function).Results})
	for len(t.frames) > 0 {
		t.lastOffset = t.in.Offset
		if t.body.Next(&t.in); t.b.Ended() {
			t.skipDeadCode()
		}
		t.b.SetTag(runtime.Tag(t.in.Offset))
		t.instr(&t.in)
	}
	if !t.b.Ended() {
		t.b.Return(t.popValues(len(signature.Results))...)
	}
	return t.b.FinishInto(out)
}

func (t *Translator) reset(name string, signature codegen.Signature) {
	t.b.Reset(name, signature)
	for _, i := range t.touched {
		t.locals[i] = local{}
	}
	t.operands, t.touched, t.checks, t.edges = t.operands[:0], t.touched[:0], t.checks[:0], t.edges[:0]
	t.stretch, t.loopDepth, t.homeValue, t.compared = 1, 0, 0, comparison{}
}

func (t *Translator) instr(in *module.Instr) {
	switch in.Op {
	case module.Nop:
	case module.Unreachable, module.Block, module.Loop, module.If, module.Else, module.End,
		module.Br, module.BrIf, module.BrTable, module.Return:
		t.control(in)
	case module.Call:
		t.call(in.Index)
	case module.CallIndirect:
		t.callIndirect(in.Index, in.Index2)

	case module.Drop:
		t.pop()
	case module.Select, module.SelectTyped:
		condition, y, x := t.popCondition(), t.popValue(), t.popValue()
		t.push(t.b.Select(condition, x, y))
	case module.LocalGet:
		t.getLocal(in.Index)
	case module.LocalSet:
		t.setLocal(in.Index)
	case module.LocalTee:
		t.setLocal(in.Index)
		t.getLocal(in.Index)
	case module.GlobalGet:
		t.getGlobal(in.Index)
	case module.GlobalSet:
		address, offset := t.global(in.Index)
		t.b.Store(t.popValue(), address, offset)

	case module.I32Const, module.I64Const, module.F32Const, module.F64Const:
		t.pushConstant(machineType(in.Op.Result()), in.Bits)
	case module.RefNull:
		t.pushConstant(i64, 0)
	case module.RefIsNull, module.I32Eqz, module.I64Eqz:
		t.isZero()
	case module.RefFunc:
		t.push(t.b.BinaryImm(runtime.Add, t.home(), t.unit.Layout.Record(in.Index)))

	case module.TableGet:
		t.push(t.b.Load(i64, t.element(in.Index, TableBounds), 0))
	case module.TableSet:
		reference := t.popValue()
		t.b.Store(reference, t.element(in.Index, TableBounds), 0)
	case module.TableSize:
		address, offset := t.table(in.Index)
		t.push(t.b.Load(i32, address, offset+TableLength))
	case module.MemorySize:
		t.push(t.b.Convert(runtime.Truncate, i32, t.b.BinaryImm(runtime.UDiv, t.limit(0), module.PageSize)))
	case module.MemoryCopy, module.MemoryFill:
		t.bulk(in.Op)
	case module.MemoryGrow, module.TableGrow, module.MemoryInit, module.DataDrop,
		module.TableInit, module.ElemDrop, module.TableCopy, module.TableFill:
		t.builtin(in)

	default:
		if in.Op.Width() != 0 {
			t.access(in)
		} else {
			t.numeric(in.Op)
		}
	}
}

// home returns the instance's home. It is read anew in each block and after each
// call, so that it is never kept in a second register.
func (t *Translator) home() codegen.Value {
	if t.homeValue == 0 {
		t.homeValue = t.b.ReadPinned(homeRegister)
	}
	return t.homeValue
}

// locate returns the address of a global or table whose place is at an offset from the home.
func (t *Translator) locate(kind module.Kind, index uint32, place Offset) (codegen.Value, Offset) {
	if index < t.unit.Imported(kind) {
		return t.b.Load(i64, t.home(), place), 0
	}
	return t.home(), place
}

func (t *Translator) global(index uint32) (codegen.Value, Offset) {
	return t.locate(module.GlobalKind, index, t.unit.Layout.Global(index))
}

func (t *Translator) table(index uint32) (codegen.Value, Offset) {
	return t.locate(module.TableKind, index, t.unit.Layout.Table(index))
}

func (t *Translator) getGlobal(index uint32) {
	g := &t.unit.Globals[index]
	if !g.Mutable && module.I32Const <= g.Init.Op && g.Init.Op <= module.F64Const {
		t.pushConstant(machineType(g.Type), g.Init.Value)
		return
	}
	address, offset := t.global(index)
	t.push(t.b.Load(machineType(g.Type), address, offset))
}

// element pops an index and returns the address of that element of a table.
func (t *Translator) element(table uint32, trap codegen.TrapCode) codegen.Value {
	index := t.widen(t.pop())
	address, offset := t.table(table)
	t.b.TrapIf(t.b.SetCC(runtime.SetUGE, index, t.b.Load(i64, address, offset+TableLength)), trap)
	return t.b.Binary(runtime.Add, t.b.Load(i64, address, offset+TableElements), t.b.BinaryImm(runtime.Mul, index, WordSize))
}
