package translate

import (
	"math"

	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

func (t *Translator) numeric(op module.Op) {
	b, m, typ := &t.b, &meanings[op], machineType(op.Result())
	switch m.kind {
	case unary:
		t.push(b.Convert(m.op, typ, t.popValue()))
	case wrap:
		t.wrap(&t.operands[len(t.operands)-1])
	case widen:
		x := &t.operands[len(t.operands)-1]
		if x.addend != 0 {
			*x = operand{value: t.value(*x), most: x.most}
		}
		x.typ, x.extended = i64, !x.isConstant()
	case extend:
		t.push(b.SignExtendInReg(t.popValue(), m.from))
	case truncate:
		t.push(t.truncate(m.op, typ, t.popValue()))
	case compare:
		y, x := t.popValue(), t.popValue()
		t.compare(m.cc, x, y)
	case binary, shift:
		y, x := t.pop(), t.pop()
		if m.kind == shift {
			y = t.shiftCount(y, typ)
		}
		if m.op == runtime.Add && y.isConstant() && !x.isConstant() && x.typ != i1 && y.most <= uint64(math.MaxUint16-x.addend) {
			x.addend, x.most = x.addend+uint16(y.most), min(x.most+y.most, math.MaxUint32)
			t.operands = append(t.operands, x)
			return
		}
		t.pushAtMost(b.Binary(m.op, t.value(x), t.value(y)), upperBound(op, x, y))
	}
}

// wrap leaves the low half of an i64.
func (t *Translator) wrap(x *operand) {
	switch x.typ = i32; {
	case x.isConstant():
	case !x.extended:
		x.value = t.b.Convert(runtime.Truncate, i32, x.value)
	case x.addend == 0:
		x.typ = t.b.Type(x.value)
	case t.b.Type(x.value) == i1:
		x.value = t.b.Convert(runtime.ZeroExtend, i32, x.value)
	}
	x.extended, x.most = false, x.most&math.MaxUint32
}

// shiftCount returns a count modulo the width of typ.
func (t *Translator) shiftCount(count operand, typ runtime.MVT) operand {
	mask := uint64(typ.Bits() - 1)
	if count.isConstant() {
		return operand{typ: typ, most: count.most & mask}
	}
	return operand{typ: typ, most: mask, value: t.b.BinaryImm(runtime.And, t.value(count), int64(mask))}
}

// upperBound returns a number that an i32 result does not exceed. It spares
// the bounds checks of tables that a byte or a masked number indexes.
func upperBound(op module.Op, x, y operand) uint64 {
	most := uint64(math.MaxUint32)
	switch op {
	case module.I32And:
		return min(x.most, y.most)
	case module.I32Add, module.I32Or, module.I32Xor:
		return min(x.most+y.most, most)
	case module.I32Mul:
		return min(x.most*y.most, most)
	case module.I32Shl:
		return min(x.most<<y.most, most)
	case module.I32ShrU:
		if y.isConstant() {
			return x.most >> y.most
		}
	}
	return most
}

// A comparison is remembered so that its negation can be another.
type comparison struct {
	cc           runtime.CondCode
	x, y, result codegen.Value
}

func (t *Translator) compare(cc runtime.CondCode, x, y codegen.Value) {
	t.compared = comparison{cc, x, y, t.b.SetCC(cc, x, y)}
	t.pushAtMost(t.compared.result, 1)
}

func (t *Translator) isZero() {
	if x := &t.operands[len(t.operands)-1]; x.extended && x.addend == 0 {
		t.wrap(x)
	}
	switch x, last := t.pop(), t.compared; {
	case x.typ != i1:
		t.compare(runtime.SetEQ, t.value(x), t.b.Constant(x.typ, 0))
	case x.value == last.result && t.b.Type(last.x) <= i64:
		t.compare(last.cc.Inverse(runtime.Integer), last.x, last.y)
	default:
		t.pushAtMost(t.b.BinaryImm(runtime.Xor, x.value, 1), 1)
	}
}

// truncate converts a float to an integer, and traps if that cannot hold it.
func (t *Translator) truncate(op runtime.Opcode, to runtime.MVT, x codegen.Value) codegen.Value {
	b, from := &t.b, t.b.Type(x)
	below, low, high := runtime.SetOLE, -1.0, math.Ldexp(1, to.Bits())
	if op == runtime.FPToSInt {
		high /= 2
		if low = -high - 1; from.Bits() <= to.Bits() { // No float lies between that and -high.
			below, low = runtime.SetOLT, -high
		}
	}
	b.TrapIf(b.SetCC(runtime.SetUO, x, x), InvalidConversion)
	b.TrapIf(b.SetCC(below, x, b.ConstantFP(from, low)), codegen.IntegerOverflow)
	b.TrapIf(b.SetCC(runtime.SetOGE, x, b.ConstantFP(from, high)), codegen.IntegerOverflow)
	return b.Convert(op, to, x)
}

type numericKind byte

const (
	unary numericKind = iota
	binary
	shift
	compare
	truncate
	wrap
	widen
	extend
)

// meanings says what each numeric instruction does.
var meanings = [module.NumOps]struct {
	kind numericKind
	cc   runtime.CondCode
	from runtime.MVT
	op   runtime.Opcode
}{
	module.I32Eq:           {kind: compare, cc: runtime.SetEQ},
	module.I32Ne:           {kind: compare, cc: runtime.SetNE},
	module.I32LtS:          {kind: compare, cc: runtime.SetLT},
	module.I32LtU:          {kind: compare, cc: runtime.SetULT},
	module.I32GtS:          {kind: compare, cc: runtime.SetGT},
	module.I32GtU:          {kind: compare, cc: runtime.SetUGT},
	module.I32LeS:          {kind: compare, cc: runtime.SetLE},
	module.I32LeU:          {kind: compare, cc: runtime.SetULE},
	module.I32GeS:          {kind: compare, cc: runtime.SetGE},
	module.I32GeU:          {kind: compare, cc: runtime.SetUGE},
	module.I32Clz:          {kind: unary, op: runtime.Ctlz},
	module.I32Ctz:          {kind: unary, op: runtime.Cttz},
	module.I32Popcnt:       {kind: unary, op: runtime.Ctpop},
	module.I32Add:          {kind: binary, op: runtime.Add},
	module.I32Sub:          {kind: binary, op: runtime.Sub},
	module.I32Mul:          {kind: binary, op: runtime.Mul},
	module.I32DivS:         {kind: binary, op: runtime.SDiv},
	module.I32DivU:         {kind: binary, op: runtime.UDiv},
	module.I32RemS:         {kind: binary, op: runtime.SRem},
	module.I32RemU:         {kind: binary, op: runtime.URem},
	module.I32And:          {kind: binary, op: runtime.And},
	module.I32Or:           {kind: binary, op: runtime.Or},
	module.I32Xor:          {kind: binary, op: runtime.Xor},
	module.I32Rotl:         {kind: binary, op: runtime.Rotl},
	module.I32Rotr:         {kind: binary, op: runtime.Rotr},
	module.I32Shl:          {kind: shift, op: runtime.Shl},
	module.I32ShrS:         {kind: shift, op: runtime.Sra},
	module.I32ShrU:         {kind: shift, op: runtime.Srl},
	module.I32TruncF32S:    {kind: truncate, op: runtime.FPToSInt},
	module.I32TruncSatF32S: {kind: unary, op: runtime.FPToSIntSat},
	module.I32TruncF32U:    {kind: truncate, op: runtime.FPToUInt},
	module.I32TruncSatF32U: {kind: unary, op: runtime.FPToUIntSat},
	module.I32TruncF64S:    {kind: truncate, op: runtime.FPToSInt},
	module.I32TruncSatF64S: {kind: unary, op: runtime.FPToSIntSat},
	module.I32TruncF64U:    {kind: truncate, op: runtime.FPToUInt},
	module.I32TruncSatF64U: {kind: unary, op: runtime.FPToUIntSat},

	module.I64Eq:           {kind: compare, cc: runtime.SetEQ},
	module.I64Ne:           {kind: compare, cc: runtime.SetNE},
	module.I64LtS:          {kind: compare, cc: runtime.SetLT},
	module.I64LtU:          {kind: compare, cc: runtime.SetULT},
	module.I64GtS:          {kind: compare, cc: runtime.SetGT},
	module.I64GtU:          {kind: compare, cc: runtime.SetUGT},
	module.I64LeS:          {kind: compare, cc: runtime.SetLE},
	module.I64LeU:          {kind: compare, cc: runtime.SetULE},
	module.I64GeS:          {kind: compare, cc: runtime.SetGE},
	module.I64GeU:          {kind: compare, cc: runtime.SetUGE},
	module.I64Clz:          {kind: unary, op: runtime.Ctlz},
	module.I64Ctz:          {kind: unary, op: runtime.Cttz},
	module.I64Popcnt:       {kind: unary, op: runtime.Ctpop},
	module.I64Add:          {kind: binary, op: runtime.Add},
	module.I64Sub:          {kind: binary, op: runtime.Sub},
	module.I64Mul:          {kind: binary, op: runtime.Mul},
	module.I64DivS:         {kind: binary, op: runtime.SDiv},
	module.I64DivU:         {kind: binary, op: runtime.UDiv},
	module.I64RemS:         {kind: binary, op: runtime.SRem},
	module.I64RemU:         {kind: binary, op: runtime.URem},
	module.I64And:          {kind: binary, op: runtime.And},
	module.I64Or:           {kind: binary, op: runtime.Or},
	module.I64Xor:          {kind: binary, op: runtime.Xor},
	module.I64Rotl:         {kind: binary, op: runtime.Rotl},
	module.I64Rotr:         {kind: binary, op: runtime.Rotr},
	module.I64Shl:          {kind: shift, op: runtime.Shl},
	module.I64ShrS:         {kind: shift, op: runtime.Sra},
	module.I64ShrU:         {kind: shift, op: runtime.Srl},
	module.I64TruncF32S:    {kind: truncate, op: runtime.FPToSInt},
	module.I64TruncSatF32S: {kind: unary, op: runtime.FPToSIntSat},
	module.I64TruncF32U:    {kind: truncate, op: runtime.FPToUInt},
	module.I64TruncSatF32U: {kind: unary, op: runtime.FPToUIntSat},
	module.I64TruncF64S:    {kind: truncate, op: runtime.FPToSInt},
	module.I64TruncSatF64S: {kind: unary, op: runtime.FPToSIntSat},
	module.I64TruncF64U:    {kind: truncate, op: runtime.FPToUInt},
	module.I64TruncSatF64U: {kind: unary, op: runtime.FPToUIntSat},

	module.F32Eq:          {kind: compare, cc: runtime.SetOEQ},
	module.F32Ne:          {kind: compare, cc: runtime.SetUNE},
	module.F32Lt:          {kind: compare, cc: runtime.SetOLT},
	module.F32Gt:          {kind: compare, cc: runtime.SetOGT},
	module.F32Le:          {kind: compare, cc: runtime.SetOLE},
	module.F32Ge:          {kind: compare, cc: runtime.SetOGE},
	module.F32Abs:         {kind: unary, op: runtime.FAbs},
	module.F32Neg:         {kind: unary, op: runtime.FNeg},
	module.F32Ceil:        {kind: unary, op: runtime.FCeil},
	module.F32Floor:       {kind: unary, op: runtime.FFloor},
	module.F32Trunc:       {kind: unary, op: runtime.FTrunc},
	module.F32Nearest:     {kind: unary, op: runtime.FRoundEven},
	module.F32Sqrt:        {kind: unary, op: runtime.FSqrt},
	module.F32Add:         {kind: binary, op: runtime.FAdd},
	module.F32Sub:         {kind: binary, op: runtime.FSub},
	module.F32Mul:         {kind: binary, op: runtime.FMul},
	module.F32Div:         {kind: binary, op: runtime.FDiv},
	module.F32Min:         {kind: binary, op: runtime.FMinimum},
	module.F32Max:         {kind: binary, op: runtime.FMaximum},
	module.F32Copysign:    {kind: binary, op: runtime.FCopySign},
	module.F32ConvertI32S: {kind: unary, op: runtime.SIntToFP},
	module.F32ConvertI32U: {kind: unary, op: runtime.UIntToFP},
	module.F32ConvertI64S: {kind: unary, op: runtime.SIntToFP},
	module.F32ConvertI64U: {kind: unary, op: runtime.UIntToFP},

	module.F64Eq:          {kind: compare, cc: runtime.SetOEQ},
	module.F64Ne:          {kind: compare, cc: runtime.SetUNE},
	module.F64Lt:          {kind: compare, cc: runtime.SetOLT},
	module.F64Gt:          {kind: compare, cc: runtime.SetOGT},
	module.F64Le:          {kind: compare, cc: runtime.SetOLE},
	module.F64Ge:          {kind: compare, cc: runtime.SetOGE},
	module.F64Abs:         {kind: unary, op: runtime.FAbs},
	module.F64Neg:         {kind: unary, op: runtime.FNeg},
	module.F64Ceil:        {kind: unary, op: runtime.FCeil},
	module.F64Floor:       {kind: unary, op: runtime.FFloor},
	module.F64Trunc:       {kind: unary, op: runtime.FTrunc},
	module.F64Nearest:     {kind: unary, op: runtime.FRoundEven},
	module.F64Sqrt:        {kind: unary, op: runtime.FSqrt},
	module.F64Add:         {kind: binary, op: runtime.FAdd},
	module.F64Sub:         {kind: binary, op: runtime.FSub},
	module.F64Mul:         {kind: binary, op: runtime.FMul},
	module.F64Div:         {kind: binary, op: runtime.FDiv},
	module.F64Min:         {kind: binary, op: runtime.FMinimum},
	module.F64Max:         {kind: binary, op: runtime.FMaximum},
	module.F64Copysign:    {kind: binary, op: runtime.FCopySign},
	module.F64ConvertI32S: {kind: unary, op: runtime.SIntToFP},
	module.F64ConvertI32U: {kind: unary, op: runtime.UIntToFP},
	module.F64ConvertI64S: {kind: unary, op: runtime.SIntToFP},
	module.F64ConvertI64U: {kind: unary, op: runtime.UIntToFP},

	module.I32WrapI64:        {kind: wrap},
	module.I64ExtendI32S:     {kind: unary, op: runtime.SignExtend},
	module.I64ExtendI32U:     {kind: widen},
	module.F32DemoteF64:      {kind: unary, op: runtime.FPRound},
	module.F64PromoteF32:     {kind: unary, op: runtime.FPExtend},
	module.I32ReinterpretF32: {kind: unary, op: runtime.Bitcast},
	module.I64ReinterpretF64: {kind: unary, op: runtime.Bitcast},
	module.F32ReinterpretI32: {kind: unary, op: runtime.Bitcast},
	module.F64ReinterpretI64: {kind: unary, op: runtime.Bitcast},
	module.I32Extend8S:       {kind: extend, from: runtime.I8},
	module.I32Extend16S:      {kind: extend, from: runtime.I16},
	module.I64Extend8S:       {kind: extend, from: runtime.I8},
	module.I64Extend16S:      {kind: extend, from: runtime.I16},
	module.I64Extend32S:      {kind: extend, from: runtime.I32},
}
