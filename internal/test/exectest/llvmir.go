package exectest

import (
	"fmt"
	"math"
	"strings"

	"github.com/tdgo/tdgo/runtime"
)

// An irWriter writes the DAG of a function as LLVM IR, one instruction for each node.
type irWriter struct {
	strings.Builder
	names map[*runtime.SDNode]string
}

func irType(t runtime.MVT) string {
	switch t {
	case runtime.F32:
		return "float"
	case runtime.F64:
		return "double"
	}
	return t.String()
}

// llvmIR returns f as an LLVM function with the same operations.
func (m *Machine) llvmIR(f *Function, name string) (string, error) {
	b := newCompiler(m).begin()
	results := b.build(f)
	b.deliver(registers(m.Result, typesOf(results)), results...)
	if b.SetRoot(b.Chain); b.Err() != nil {
		return "", b.Err()
	}
	w := &irWriter{names: map[*runtime.SDNode]string{}}
	params := make([]string, len(f.Args))
	for i, r := range registers(m.Arg, f.Args) {
		params[i] = fmt.Sprintf("%s %%r%d", irType(f.Args[i]), r)
	}
	result := "void"
	if len(results) > 0 {
		result = irType(results[0].Type)
	}
	fmt.Fprintf(w, "define %s @%s(%s) nounwind {\n", result, name, strings.Join(params, ", "))
	for _, n := range b.Nodes() {
		w.node(n)
	}
	if len(results) > 0 {
		result = w.typed(results[0])
	}
	fmt.Fprintf(w, "  ret %s\n}\n", result)
	return w.String(), nil
}

func (w *irWriter) typed(v runtime.SDValue) string { return irType(v.Type) + " " + w.names[v.Node] }

// define adds an instruction, and returns the name of its value.
func (w *irWriter) define(format string, args ...any) string {
	name := fmt.Sprintf("%%t%d", w.Len())
	fmt.Fprintf(w, "  %s = %s\n", name, fmt.Sprintf(format, args...))
	return name
}

func (w *irWriter) node(n *runtime.SDNode) {
	t := irType(n.Type)
	operand := func(i int) string { return w.typed(n.Operands[i]) }
	var name string
	switch n.Opcode {
	case runtime.EntryToken, runtime.TokenFactor, runtime.CopyToReg, runtime.Register, runtime.Condition, runtime.ValueType:
	case runtime.CopyFromReg:
		name = fmt.Sprintf("%%r%d", n.Operands[1].Node.Reg())
	case runtime.Constant:
		name = fmt.Sprint(n.Imm)
	case runtime.ConstantFP:
		name = fmt.Sprintf("0x%016X", math.Float64bits(n.Float()))
	case runtime.Load:
		name = w.define("load %s, ptr %s", t, w.define("inttoptr %s to ptr", operand(1)))
	case runtime.Store:
		address := w.define("inttoptr %s to ptr", operand(2))
		fmt.Fprintf(w, "  store %s, ptr %s\n", operand(1), address)
	case runtime.SetCC:
		name = w.define("%s %s, %s", irComparison(n), operand(0), w.names[n.Operands[1].Node])
	case runtime.Select:
		name = w.define("select %s, %s, %s", operand(0), operand(1), operand(2))
	case runtime.FNeg:
		name = w.define("fneg %s", operand(0))
	case runtime.MulHS, runtime.MulHU:
		extend := map[runtime.Opcode]string{runtime.MulHS: "sext", runtime.MulHU: "zext"}[n.Opcode]
		product := w.define("mul i128 %s, %s", w.define("%s %s to i128", extend, operand(0)), w.define("%s %s to i128", extend, operand(1)))
		name = w.define("trunc i128 %s to %s", w.define("lshr i128 %s, %d", product, n.Type.Bits()), t)
	default:
		name = w.operation(n)
	}
	w.names[n] = name
}

func irComparison(n *runtime.SDNode) string {
	cc := strings.TrimPrefix(n.Operands[2].Node.CondCode().String(), "set")
	switch {
	case cc == "o" || cc == "uo":
		return "fcmp " + map[string]string{"o": "ord", "uo": "uno"}[cc]
	case isFloat(n.Operands[0].Type):
		return "fcmp " + cc
	case len(cc) == 2 && cc != "eq" && cc != "ne":
		return "icmp s" + cc
	}
	return "icmp " + cc
}

func (w *irWriter) operation(n *runtime.SDNode) string {
	t, x := irType(n.Type), w.typed(n.Operands[0])
	var operands []string
	for _, v := range n.Operands {
		operands = append(operands, w.typed(v))
	}
	// LLVM's name for the operation, where it is not ours.
	name := n.Opcode.String()
	if other, ok := map[string]string{
		"srl": "lshr", "sra": "ashr", "bitconvert": "bitcast", "fpextend": "fpext", "fpround": "fptrunc",
		"sint_to_fp": "sitofp", "uint_to_fp": "uitofp", "fp_to_sint": "fptosi", "fp_to_uint": "fptoui",
		"fp_to_sint_sat": "fptosi.sat", "fp_to_uint_sat": "fptoui.sat", "rotl": "fshl", "rotr": "fshr",
		"fsqrt": "sqrt", "fcopysign": "copysign", "ffloor": "floor", "ftrunc": "trunc",
		"fceil": "ceil", "froundeven": "roundeven", "fminimum": "minimum", "fmaximum": "maximum",
	}[name]; ok {
		name = other
	}
	switch n.Opcode {
	case runtime.Add, runtime.Sub, runtime.Mul, runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem, runtime.And, runtime.Or,
		runtime.Xor, runtime.Shl, runtime.Srl, runtime.Sra, runtime.FAdd, runtime.FSub, runtime.FMul, runtime.FDiv:
		return w.define("%s %s, %s", name, x, w.names[n.Operands[1].Node])
	case runtime.SignExtend, runtime.ZeroExtend, runtime.Truncate, runtime.Bitcast, runtime.FPExtend, runtime.FPRound,
		runtime.SIntToFP, runtime.UIntToFP, runtime.FPToSInt, runtime.FPToUInt:
		return w.define("%s %s to %s", name, x, t)
	case runtime.FPToSIntSat, runtime.FPToUIntSat:
		return w.define("call %s @llvm.%s.%s.%s(%s)", t, name, n.Type, n.Operands[0].Type, x)
	case runtime.Rotl, runtime.Rotr:
		operands = append([]string{x}, operands...)
	case runtime.Abs, runtime.Ctlz, runtime.Cttz:
		operands = append(operands, "i1 false")
	}
	return w.define("call %s @llvm.%s.%s(%s)", t, name, n.Type, strings.Join(operands, ", "))
}
