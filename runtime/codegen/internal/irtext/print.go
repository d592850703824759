// Package irtext writes functions as text and reads them back.
// docs/formats.md defines the format.
package irtext

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/interp"
)

// The words of the format that stand for numbers, by those numbers.
var (
	extensionNames = [...]string{runtime.SignExt: "sext", runtime.ZeroExt: "zext"}
	orderingNames  = [...]string{
		runtime.Monotonic: "monotonic", runtime.Acquire: "acquire", runtime.Release: "release",
		runtime.AcquireRelease: "acq_rel", runtime.SequentiallyConsistent: "seq_cst",
	}
	trapNames = [...]string{ir.DivideByZero: "divide_by_zero", ir.IntegerOverflow: "integer_overflow", ir.StackOverflow: "stack_overflow"}
)

// Print returns the text of f. A target's own node that desc, which may be nil, does
// not name is shown by its number, which Parse refuses.
func Print(f *ir.Function, desc *runtime.Description) string {
	if len(f.Blocks) == 0 {
		return ""
	}
	p := printer{Function: f, nodes: nodesOf(desc)}
	p.printf("func %s", symbol(f.Name))
	p.params(ir.Entry)
	p.resultTypes(f.Signature.Results)
	p.printf(" !%d {\n", f.Tag)
	for i, slot := range f.Slots {
		p.printf("\tslot $%d %d align %d\n", i, slot.Size, slot.Align)
	}
	tag := f.Tag
	for b := range ir.Block(len(f.Blocks)) {
		block := &f.Blocks[b]
		if b != ir.Entry {
			if p.printf("b%d", b); block.NumParams() > 0 {
				p.params(b)
			}
			p.printf(":\n")
		}
		for v := block.Body; v < block.End; v++ {
			in := &f.Instrs[v]
			if in.Op == ir.Result {
				continue
			}
			p.results(v, block.End)
			p.operation(in, b)
			if in.Tag != tag {
				tag = in.Tag
				p.printf(" !%d", tag)
			}
			p.printf("\n")
		}
	}
	p.printf("}\n")
	return p.text.String()
}

type printer struct {
	*ir.Function
	nodes []runtime.NodeInfo
	text  bytes.Buffer
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(&p.text, format, args...) }

func symbol(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) }) {
		name = strconv.Quote(name)
	}
	return "@" + name
}

func (p *printer) separate(i int) {
	if i > 0 {
		p.printf(", ")
	}
}

func (p *printer) params(b ir.Block) {
	p.printf("(")
	for v := p.Blocks[b].First; v < p.Blocks[b].Body; v++ {
		p.separate(int(v - p.Blocks[b].First))
		p.printf("%%%d %s", v, p.Instrs[v].Type)
	}
	p.printf(")")
}

func (p *printer) resultTypes(types []runtime.MVT) {
	if len(types) > 0 {
		p.printf(" %s", ir.TypeList(types))
	}
}

// results names the values of the operation v, in a block that stops before end.
func (p *printer) results(v, end ir.Value) {
	var values []ir.Value
	if p.Instrs[v].Type != runtime.NoType {
		values = append(values, v)
	}
	for v++; v < end && p.Instrs[v].Op == ir.Result; v++ {
		values = append(values, v)
	}
	if p.printf("\t"); len(values) > 0 {
		p.values("", values, " = ")
	}
}

func (p *printer) values(before string, values []ir.Value, after string) {
	if len(values) == 0 {
		return
	}
	p.text.WriteString(before)
	for i, v := range values {
		p.separate(i)
		p.printf("%%%d", v)
	}
	p.text.WriteString(after)
}

func (p *printer) operation(in *ir.Instr, b ir.Block) {
	if p.printf("%s", ir.OpName(in.Op)); in.Type != runtime.NoType {
		p.printf(" %s", in.Type)
	}
	if in.Op == runtime.Call {
		p.call(in)
		return
	}
	p.modifiers(in)
	p.values(" ", in.Operands(), "")
	edges := p.Successors(b)
	switch in.Op {
	case runtime.Load, runtime.Store:
		if in.Offset() != 0 {
			p.printf(", %d", in.Offset())
		}
	case runtime.Return:
		p.values(" ", p.List(in), "")
	case runtime.Br:
		p.edge(" ", edges[0])
	case runtime.BrCond:
		p.edge(", ", edges[0])
		p.edge(", ", edges[1])
	case runtime.BrTable:
		p.printf(", [")
		for i, e := range p.Table(in) {
			p.separate(i)
			p.edge("", edges[e])
		}
		p.edge("], ", edges[0])
	}
}

// modifiers prints what stands between the type and the operands.
func (p *printer) modifiers(in *ir.Instr) {
	switch mem := in.Mem(); in.Op {
	case runtime.Constant:
		p.printf(" %d", constantValue(in))
	case runtime.ConstantFP:
		if x := interp.Bits(in.Type, uint64(in.Imm)).Float(); math.IsNaN(x) {
			p.printf(" bits %#x", uint64(in.Imm))
		} else {
			p.printf(" %s", strconv.FormatFloat(x, 'g', -1, in.Type.Bits()))
		}
	case runtime.FrameIndex:
		p.printf(" $%d", in.Imm)
	case runtime.GlobalAddress:
		p.printf(" %s", symbol(p.Symbols[in.Imm]))
	case runtime.CopyFromReg, runtime.CopyToReg:
		p.printf(" %d", in.Imm)
	case runtime.SetCC:
		p.printf(" %s", runtime.CondCode(in.Imm))
	case runtime.SignExtendInReg:
		p.printf(" %s", runtime.MVT(in.Imm))
	case runtime.Load:
		if mem.Ext != runtime.NoExt {
			p.printf(" %s %s", extensionNames[mem.Ext], mem.Type)
		}
	case runtime.Store:
		p.printf(" %s", mem.Type)
	case runtime.Trap, ir.TrapIf:
		if 0 < in.Imm && in.Imm < int64(len(trapNames)) {
			p.printf(" %s", trapNames[in.Imm])
		} else {
			p.printf(" %d", in.Imm)
		}
	default:
		if isAtomic(in.Op) {
			p.printf(" %s", orderingNames[mem.Ordering])
		} else if ir.IsTargetNode(in.Op) {
			p.targetNode(in.Op)
		}
	}
}

func isAtomic(op runtime.Opcode) bool { return runtime.AtomicLoad <= op && op <= runtime.AtomicFence }

func constantValue(in *ir.Instr) int64 {
	if in.Type == runtime.I1 {
		return in.Imm & 1
	}
	return in.Imm
}

func (p *printer) call(in *ir.Instr) {
	name, signature := p.Callee(in)
	if p.values(" ", in.Operands(), ""); name != "" {
		p.printf(" %s", symbol(name))
	}
	p.printf("(")
	p.values("", p.List(in), "")
	p.printf(")")
	p.resultTypes(signature.Results)
}

func (p *printer) edge(before string, e ir.Edge) {
	p.printf("%sb%d", before, e.To)
	p.values("(", p.Args(e), ")")
}
