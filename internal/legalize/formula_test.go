package legalize_test

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/runtime"
)

// A formula is a DAG written as an expression, such as "(add x (zext y.i8))".
//
// An operation has the type after its dot, or else that of its first operand; a
// conversion has i64, and a comparison i1. The inputs x, y and z are i64 unless
// they say otherwise, and a number has the type of its neighbour. (load.i64.sext.i8 4)
// reads at an offset into memory, (store.i8 value 4) writes there,
// and (flag (saddo x y)) is a second result.
type formula struct {
	dag    *runtime.DAG
	tokens []string
	chain  runtime.SDValue
}

const memoryBase = 0x1000

func formulaTokens(text string) []string {
	return strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(text))
}

func inputRegister(name byte, t runtime.MVT) runtime.Reg {
	return runtime.Virtual(uint32(name)<<8 | uint32(t))
}

// buildFormula puts the result in virtual register 0. A formula with wrong types leaves an error in dag.
func buildFormula(dag *runtime.DAG, tokens []string) {
	dag.Reset()
	dag.SetTag(1)
	f := &formula{dag, tokens, dag.Entry()}
	if root := f.value(runtime.I64); root.Type == runtime.Chain {
		dag.SetRoot(root)
	} else {
		dag.SetRoot(dag.CopyToReg(f.chain, runtime.Virtual(0), root))
	}
}

func (f *formula) next() (name string, suffixes []string) {
	token := f.tokens[0]
	f.tokens = f.tokens[1:]
	parts := strings.Split(token, ".")
	return parts[0], parts[1:]
}

func suffixType(suffixes []string, otherwise runtime.MVT) runtime.MVT {
	if len(suffixes) > 0 {
		otherwise, _ = runtime.LookupType(suffixes[0])
	}
	return otherwise
}

func (f *formula) value(likely runtime.MVT) runtime.SDValue {
	name, suffixes := f.next()
	if name == "(" {
		return f.operation()
	}
	if cc, ok := runtime.LookupCondCode("set" + name); ok {
		return f.dag.Condition(cc)
	}
	if t, ok := runtime.LookupType(name); ok {
		return f.dag.ValueType(t)
	}
	number, err := strconv.ParseInt(name, 0, 64)
	switch t := suffixType(suffixes, likely); {
	case name == "undef":
		return f.dag.Undef(t)
	case name[0] == '@':
		offset, _ := strconv.ParseInt(name[1:], 0, 64)
		return f.dag.GlobalAddress(runtime.I64, runtime.Symbol{Name: "data", Offset: offset})
	case name == "half":
		return f.dag.ConstantFP(t, 0.5)
	case err != nil:
		t = suffixType(suffixes, runtime.I64)
		return f.dag.Input(t, inputRegister(name[0], t))
	case t == runtime.F32 || t == runtime.F64:
		return f.dag.ConstantFP(t, float64(number))
	default:
		spare := 64 - t.Bits()
		return f.dag.Constant(t, number<<spare>>spare)
	}
}

func (f *formula) operation() runtime.SDValue {
	name, suffixes := f.next()
	var operands []runtime.SDValue
	likely := suffixType(suffixes, runtime.I64)
	for f.tokens[0] != ")" {
		if name == "load" || name == "store" && len(operands) == 1 {
			likely = runtime.I64
		}
		v := f.value(likely)
		if operands = append(operands, v); name != "select" || len(operands) > 1 {
			likely = v.Type
		}
	}
	f.next()
	if f.dag.Err() != nil {
		return operands[0]
	}
	switch name {
	case "flag":
		return operands[0].Node.Result(1)
	case "load", "store":
		return f.access(name, suffixes, operands)
	case "brcond":
		return f.dag.Br(f.dag.BrCond(f.chain, operands[0], 1), 2)
	}
	op := runtime.Add
	for op < runtime.Select && op.String() != name {
		op++
	}
	t := operands[0].Type
	switch {
	case op == runtime.SetCC:
		t = runtime.I1
	case op == runtime.Select:
		t = operands[len(operands)-1].Type
	case runtime.SignExtend <= op && op <= runtime.AnyExtend:
		t = runtime.I64
	case runtime.SAddO <= op && op <= runtime.UMulO:
		return f.dag.MultiNode(op, []runtime.MVT{t, runtime.I1}, operands...).Value()
	}
	return f.dag.Node(op, suffixType(suffixes, t), operands...)
}

func (f *formula) access(name string, suffixes []string, operands []runtime.SDValue) runtime.SDValue {
	address := func(offset runtime.SDValue) runtime.SDValue {
		return f.dag.Constant(runtime.I64, memoryBase+offset.Node.Imm&15)
	}
	if name == "store" {
		value := operands[0]
		f.chain = f.dag.TruncStore(f.chain, value, address(operands[1]), suffixType(suffixes, value.Type))
		return f.chain
	}
	t := suffixType(suffixes, runtime.I64)
	mem := runtime.MemOperand{Type: t, Volatile: len(suffixes) == 2}
	if len(suffixes) == 3 {
		mem.Type = suffixType(suffixes[2:], t)
		mem.Ext = map[string]runtime.Extension{"any": runtime.AnyExt, "sext": runtime.SignExt, "zext": runtime.ZeroExt}[suffixes[1]]
	}
	n := f.dag.MemNode(runtime.Load, []runtime.MVT{t, runtime.Chain}, mem, f.chain, address(operands[0]))
	f.chain = n.Chain()
	return n.Value()
}

// outline returns text that is equal for DAGs of one structure, however their nodes are numbered.
func outline(dag *runtime.DAG, v runtime.SDValue) string {
	n := v.Node
	if symbol, ok := dag.Symbol(n); ok {
		return fmt.Sprint(symbol)
	}
	switch {
	case n.Opcode == runtime.CopyFromReg:
		return fmt.Sprintf("%c.%s", n.Operand(1).Node.Reg().Number()>>8, v.Type)
	case n.Opcode.IsLeaf():
		return fmt.Sprintf("%d.%s", n.Imm, v.Type)
	}
	text := fmt.Sprintf("(%s.%s", n.Opcode, v.Type)
	if n.Mem.Type != runtime.NoType {
		text += fmt.Sprint(n.Mem)
	}
	for _, operand := range n.Operands {
		text += " " + outline(dag, operand)
	}
	return text + ")"
}
