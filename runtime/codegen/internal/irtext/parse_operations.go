package irtext

import (
	"maps"
	"math"
	"strconv"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

func operationsByName() map[string]runtime.Opcode {
	operations := map[string]runtime.Opcode{}
	for _, op := range []runtime.Opcode{runtime.Constant, runtime.GlobalAddress, runtime.CopyFromReg, runtime.CopyToReg, ir.TrapIf, runtime.FirstTargetNode} {
		operations[ir.OpName(op)] = op
	}
	for op := runtime.Add; op <= runtime.Trap; op++ {
		if op != runtime.BrInd {
			operations[ir.OpName(op)] = op
		}
	}
	return operations
}

// operation reads what follows a word, and returns the values that it gives.
func (p *parser) operation(word name) (first ir.Value, count int) {
	d := &p.draft
	switch word.text {
	case "slot":
		n, size := p.name('$', "a slot such as $s"), p.integer(0, math.MaxInt32)
		p.expect("align")
		define(p, p.slots, n, d.NewSlot(int(size), int(p.integer(0, math.MaxInt32))))
		return 0, 0
	case "var":
		define(p, p.variables, p.name('$', "a variable such as $v"), d.NewVariable(p.valueType()))
		return 0, 0
	case "get":
		return d.Get(lookUp(p, p.variables, '$', "a variable")), 1
	case "set":
		variable := lookUp(p, p.variables, '$', "a variable")
		p.expect(",")
		d.Set(variable, p.value())
		return 0, 0
	}
	op, ok := p.operations[word.text]
	switch {
	case !ok:
		p.failAt(word.at, "there is no operation %.40q%s", word.text, suggest.Hint(word.text, maps.Keys(p.operations)))
	case op == runtime.Call:
		return p.call()
	case op == runtime.Br, op == runtime.BrCond, op == runtime.BrTable, op == runtime.Return:
		p.terminator(op)
	default:
		in := p.instr(op)
		if in.Type != runtime.NoType {
			count++
		}
		if ir.IsChecked(op) {
			count++
		}
		return d.Add(in), count
	}
	return 0, 0
}

// call = (symbol | value) "(" [value {"," value}] ")" [types]
func (p *parser) call() (first ir.Value, count int) {
	callee, address := int32(ir.Indirect), ir.Value(0)
	if p.startsWith('%') {
		address = p.value()
	} else {
		callee = p.draft.Symbol(p.symbol())
	}
	p.expect("(")
	args := p.arguments()
	signature := ir.Signature{Results: p.resultTypes()}
	for _, v := range args {
		signature.Params = append(signature.Params, p.draft.Type(v))
	}
	return p.draft.Call(callee, address, signature, args) + 1, len(signature.Results)
}

func (p *parser) terminator(op runtime.Opcode) {
	switch op {
	case runtime.Return:
		var values []ir.Value
		for more := p.startsWith('%'); more; more = p.accept(",") {
			values = append(values, p.value())
		}
		p.draft.Return(values)
	case runtime.Br:
		p.draft.Branch(op, 0, p.destination())
	case runtime.BrCond:
		condition := p.value()
		p.expect(",")
		then := p.destination()
		p.expect(",")
		p.draft.Branch(op, condition, then, p.destination())
	default:
		index := p.value()
		p.expect(",")
		p.expect("[")
		var table []ir.Destination
		p.list("]", func() { table = append(table, p.destination()) })
		p.expect(",")
		p.draft.Switch(index, p.destination(), len(table), func(i int) ir.Destination { return table[i] })
	}
}

// instr = [type] modifiers [value {"," value}] ["," offset]
func (p *parser) instr(op runtime.Opcode) ir.Instr {
	in := ir.Instr{Op: op}
	switch op {
	case runtime.Store, runtime.AtomicStore, runtime.AtomicFence, runtime.CopyToReg, runtime.Trap, ir.TrapIf:
	default:
		in.Type = p.valueType()
	}
	mem, offset := p.modifiers(&in), int64(0)
	isPlainAccess := op == runtime.Load || op == runtime.Store
	for i, more := 0, p.startsWith('%'); more; i, more = i+1, p.accept(",") {
		if isPlainAccess && !p.startsWith('%') {
			offset = p.integer(math.MinInt32, math.MaxInt32)
			break
		}
		if i == len(in.Args) {
			p.failAt(p.at, "no operation takes more than %d values", len(in.Args))
			break
		}
		in.Args[i] = p.value()
	}
	if op == runtime.AtomicStore {
		mem.Type = p.draft.Type(in.Args[0])
	}
	if isPlainAccess || isAtomic(op) {
		in.Imm = ir.Access(mem, int32(offset))
	}
	return in
}

// modifiers reads what stands between the type and the operands.
func (p *parser) modifiers(in *ir.Instr) runtime.MemOperand {
	mem := runtime.MemOperand{Type: in.Type}
	switch in.Op {
	case runtime.Constant:
		p.constant(in)
	case runtime.GlobalAddress:
		if p.startsWith('$') {
			in.Op, in.Imm = runtime.FrameIndex, int64(lookUp(p, p.slots, '$', "a slot"))
		} else {
			in.Imm = int64(p.draft.Symbol(p.symbol()))
		}
	case runtime.CopyFromReg, runtime.CopyToReg:
		in.Imm = p.integer(0, ir.MaxPinned-1)
	case runtime.SetCC:
		cc, ok := runtime.LookupCondCode(p.text)
		if in.Imm = int64(cc); !ok {
			p.expected("a condition such as setlt")
		}
		p.next()
	case runtime.SignExtendInReg:
		in.Imm = int64(p.valueType())
	case runtime.Load:
		if !p.startsWith('%') {
			mem.Ext = runtime.Extension(p.oneOf("an address, sext or zext", extensionNames[:]))
			mem.Type = p.valueType()
		}
	case runtime.Store:
		mem.Type = p.valueType()
	case runtime.Trap, ir.TrapIf:
		if p.text != "" && '0' <= p.text[0] && p.text[0] <= '9' {
			in.Imm = p.integer(0, math.MaxUint16)
		} else {
			in.Imm = int64(p.oneOf("a trap code", trapNames[:]))
		}
	case runtime.FirstTargetNode:
		in.Op = p.targetNode()
	default:
		if isAtomic(in.Op) {
			mem.Ordering = runtime.Ordering(p.oneOf("an ordering such as seq_cst", orderingNames[:]))
		}
	}
	return mem
}

// constant = integer | float | "bits" integer
func (p *parser) constant(in *ir.Instr) {
	width := max(in.Type.Bits(), 1)
	most := uint64(1)<<width - 1
	if !ir.IsFloat(in.Type) {
		in.Imm = ir.SignExtend(in.Type, p.integer(-1<<(width-1), most))
		return
	}
	if in.Op = runtime.ConstantFP; p.accept("bits") {
		in.Imm = p.integer(0, most)
		return
	}
	x, err := strconv.ParseFloat(p.text, width)
	if err != nil || math.IsNaN(x) {
		p.expected("a number that fits " + in.Type.String() + `, or "bits" and an integer`)
	}
	if in.Imm = int64(math.Float64bits(x)); in.Type == runtime.F32 {
		in.Imm = int64(math.Float32bits(float32(x)))
	}
	p.next()
}
