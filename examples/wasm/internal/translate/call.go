package translate

import (
	"slices"

	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

func (t *Translator) call(function uint32) {
	u := t.unit
	signature := u.signatures[u.Funcs[function].Type]
	args := t.popValues(len(signature.Params))
	if function < u.Imported(module.FuncKind) {
		t.returned(callRecord(&t.b, t.home(), u.Layout.Record(function), signature, args))
	} else {
		t.returned(t.b.Call(u.Symbols[function], signature, args...))
	}
}

func (t *Translator) callIndirect(typ, table uint32) {
	b, signature := &t.b, t.unit.signatures[typ]
	record := b.Load(i64, t.element(table, UndefinedElement), 0)
	b.TrapIf(b.SetCC(runtime.SetEQ, record, b.Constant(i64, 0)), UninitializedElement)
	b.TrapIf(b.SetCC(runtime.SetNE, b.Load(i64, record, RecordType), b.Load(i64, t.home(), t.unit.Layout.Type(typ))), WrongType)
	t.returned(callRecord(b, record, 0, signature, t.popValues(len(signature.Params))))
}

func (t *Translator) returned(results []codegen.Value) {
	t.homeValue = 0
	for _, v := range results {
		t.push(v)
	}
}

// callRecord calls the function whose record is at address + offset, in its own instance.
func callRecord(b *codegen.Builder, address codegen.Value, offset Offset, signature codegen.Signature, args []codegen.Value) []codegen.Value {
	home, code := b.ReadPinned(homeRegister), b.Load(i64, address, offset+RecordCode)
	b.WritePinned(homeRegister, b.Load(i64, address, offset+RecordHome))
	results := b.CallIndirect(code, signature, args...)
	b.WritePinned(homeRegister, home)
	return results
}

// Entry returns the function by which Go calls those of type t. It takes a
// funcref, and then that function's arguments.
func Entry(t module.FuncType) (*codegen.Function, error) {
	signature := Signature(t)
	b := codegen.NewBuilder("entry", codegen.Signature{
		Params:  slices.Concat([]runtime.MVT{i64}, signature.Params),
		Results: signature.Results,
	})
	args := make([]codegen.Value, len(t.Params))
	for i := range args {
		args[i] = b.Param(1 + i)
	}
	b.Return(callRecord(b, b.Param(0), 0, signature, args)...)
	return b.Finish()
}

// Builtin names the Go function that does the work of the rarer instructions. It
// takes the opcode, its two indices, and three operands, each zero-extended or 0.
// It returns the instruction's result or, if that has none, 1 for a trap.
const Builtin = "builtin"

// BuiltinSignature returns that of [Builtin].
func BuiltinSignature() codegen.Signature {
	return codegen.Signature{Params: []runtime.MVT{i32, i32, i32, i64, i64, i64}, Results: []runtime.MVT{i32}}
}

func (t *Translator) builtin(in *module.Instr) {
	switch in.Op {
	case module.MemoryGrow:
		t.push(t.callBuiltin(in.Op, 0, 0, 1))
	case module.TableGrow:
		t.push(t.callBuiltin(in.Op, in.Index, 0, 2))
	case module.DataDrop, module.ElemDrop:
		t.callBuiltin(in.Op, in.Index, 0, 0)
	case module.MemoryInit:
		t.trapUnlessZero(t.callBuiltin(in.Op, in.Index, 0, 3), MemoryBounds)
	case module.TableFill:
		t.trapUnlessZero(t.callBuiltin(in.Op, in.Index, 0, 3), TableBounds)
	default:
		t.trapUnlessZero(t.callBuiltin(in.Op, in.Index, in.Index2, 3), TableBounds)
	}
}

func (t *Translator) trapUnlessZero(v codegen.Value, code codegen.TrapCode) {
	t.b.TrapIf(t.b.SetCC(runtime.SetNE, v, t.b.Constant(i32, 0)), code)
}

// callBuiltin pops so many operands and calls [Builtin].
func (t *Translator) callBuiltin(op module.Op, index, index2 uint32, operands int) codegen.Value {
	b := &t.b
	zero := b.Constant(i64, 0)
	args := []codegen.Value{b.Constant(i32, int64(op)), b.Constant(i32, int64(index)), b.Constant(i32, int64(index2)), zero, zero, zero}
	for i, v := range t.popValues(operands) {
		if b.Type(v) == i32 {
			v = b.Convert(runtime.ZeroExtend, i64, v)
		}
		args[3+i] = v
	}
	t.homeValue = 0
	return b.Call(Builtin, BuiltinSignature(), args...)[0]
}
