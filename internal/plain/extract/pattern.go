package extract

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
)

// A copier copies the trees of one pattern.
type copier struct {
	*extractor
	*model.Pattern
	marked   []*model.Node // the operands of predicates
	hasChain bool
}

func (x *extractor) pattern(p *model.Pattern) *plain.Pattern {
	c := &copier{extractor: x, Pattern: p}
	for n := range p.Source.All() {
		for _, call := range n.Predicates {
			c.marked = append(c.marked, call.Operands...)
		}
		c.hasChain = c.hasChain || n.Properties().Has(model.SDNPHasChain)
	}
	form := &plain.Pattern{
		Source: c.source(p.Source), Result: c.result(model.Input{Value: p.Result}), At: x.placesOf(p), NeedsAt: predicatesAt(p.Record),
		Needs: append(x.needs(p.Predicates), x.modeNeeds(p.Mode, p.NotModes)...),
	}
	form.Results, form.Result.IsOrdered = c.results(), false
	if p.Record.IsA("Instruction") {
		form.Owner.Name = p.Name
	}
	return form
}

func copyNode(n *model.Node) *plain.Node {
	out := &plain.Node{Spelling: n.Spelling, Name: n.Name}
	for _, t := range n.Types {
		out.Types = append(out.Types, typeOf(t))
	}
	return out
}

// leaf fills in the leaves that are the same in a source and in a result.
func (c *copier) leaf(n *model.Node, out *plain.Node) {
	switch n.Kind {
	case model.IntLeaf:
		out.Kind, out.Int = plain.Integer, n.Int
	case model.CondCodeLeaf:
		cc, _ := runtime.LookupCondCode(n.CondCode.Name)
		out.Kind, out.Int = plain.Condition, int64(cc)
	case model.RegisterLeaf:
		out.Kind, out.Int = plain.Register, int64(n.Register.Index+1)
	case model.TypeLeaf:
		if n.Name == "" {
			out.Kind, out.Named = plain.ValueType, typeOf(n.Type.In(c.Mode))
		}
	default:
	}
}

func (c *copier) source(n *model.Node) *plain.Node {
	out := copyNode(n)
	out.Mark = slices.Index(c.marked, n) + 1
	for _, child := range n.Children {
		out.Children = append(out.Children, c.source(child))
	}
	for _, call := range n.Predicates {
		out.Checks = append(out.Checks, c.check(call))
	}
	switch props := n.Properties(); n.Kind {
	case model.SDNodeOp:
		out.Kind, out.Op, out.IsVariadic = plain.Operation, c.opcode(n.SDNode), n.SDNode.Properties.Has(model.SDNPVariadic)
		// LLVM 17 and before put the address first.
		if n.SDNode.Opcode == "ISD::ATOMIC_STORE" && c.Tree.OperandIndex(n, 0) > c.Tree.OperandIndex(n, 1) {
			slices.Reverse(out.Children)
		}
	case model.ComplexOp, model.ComplexLeaf:
		out.Kind, out.Method, out.Int = plain.Complex, c.method(&n.Complex.Def), int64(n.Complex.NumOperands)
		out.HasChain, out.WantsRoot, out.WantsParent = props.Has(model.SDNPHasChain), props.Has(model.SDNPWantRoot), props.Has(model.SDNPWantParent)
		for _, root := range n.Complex.RootNodes {
			out.Roots = append(out.Roots, c.opcode(root))
		}
	case model.OperandLeaf:
		out.Width = n.Width()
	case model.AllOnesLeaf:
		out.Kind = plain.AllOnes
	case model.AllZerosLeaf:
		out.Kind = plain.AllZeros
	default:
		c.leaf(n, out)
	}
	return out
}

func (c *copier) check(call model.PredicateCall) *plain.Check {
	p := call.NodePredicate
	if known := c.checks[p]; known != nil {
		return known
	}
	check := &plain.Check{Name: p.Name, IsImmediate: p.Immediate != nil && !p.IsAPFloat, Memory: memory(p.Memory)}
	if p.Code != nil || p.Immediate != nil {
		check.Code = c.method(&p.Def)
	}
	check.Uses = map[model.UseCount][]int{model.NoUse: {0}, model.OneUse: {1}}[p.Uses]
	if p.UsesOperands {
		for _, operand := range call.Operands {
			check.Operands = append(check.Operands, slices.Index(c.marked, operand)+1)
		}
	} else if !c.lacks {
		c.checks[p] = check
	}
	return check
}

func memory(m *model.MemoryAccess) *plain.Memory {
	if m == nil {
		return nil
	}
	out := &plain.Memory{Type: typeOf(m.Type), Scalar: typeOf(m.ScalarType), Alignment: m.MinAlignment}
	out.Extensions = map[model.Extension][]runtime.Extension{
		model.NonExtLoad: {runtime.NoExt}, model.AnyExtLoad: {runtime.AnyExt},
		model.SignExtLoad: {runtime.SignExt}, model.ZeroExtLoad: {runtime.ZeroExt},
	}[m.Extension]
	if m.Truncation != model.EveryTruncation {
		out.Truncates = []bool{m.Truncation == model.TruncStore}
	}
	for _, space := range m.AddressSpaces {
		out.AddressSpaces = append(out.AddressSpaces, runtime.AddrSpace(space))
	}
	for i, o := range []model.Orderings{
		model.NotAtomic, model.Monotonic, model.Acquire, model.Release, model.AcquireRelease, model.SequentiallyConsistent,
	} {
		if m.Orderings&o != 0 {
			out.Orderings = append(out.Orderings, runtime.Ordering(i))
		}
	}
	if m.Orderings == model.Unordered {
		out.Orderings = []runtime.Ordering{runtime.SequentiallyConsistent + 1} // which no DAG has
	}
	return out
}

func (c *copier) result(input model.Input) *plain.Node {
	n := input.Value
	out := copyNode(n)
	switch {
	case n.Kind == model.InstructionOp:
		out.Kind, out.Op.Name, out.Name = plain.Build, n.Instruction.Name, ""
		out.IsOrdered = c.hasChain && n.Instruction.Flags.Has(model.Ordered)
		if outs := countOuts(n.Instruction); outs > 0 && outs < len(out.Types) {
			out.Types = out.Types[:outs]
		}
		for _, operand := range n.Inputs() {
			out.Children = append(out.Children, c.result(operand))
		}
	case n.Kind == model.TransformOp:
		operand := c.result(model.Input{Value: n.Children[0]})
		operand.AsImmediate = false
		out.Kind, out.Method, out.Name, out.Children = plain.Transform, c.method(&n.Transform.Def), "", []*plain.Node{operand}
	case n.Name != "" && !input.Default:
		out.Kind, out.Int, out.Types, out.AsImmediate = plain.Bound, int64(input.Part), nil, c.wantsImmediate(input)
	case n.Kind == model.ZeroRegLeaf:
		out.Kind = plain.Register
	case n.Kind == model.UndefTiedLeaf:
		out.Kind = plain.Undefined
	case n.Kind == model.SubRegIndexLeaf:
		out.Kind, out.Int, out.Types = plain.Integer, int64(n.SubRegIndex.Index+1), []plain.Type{{Name: "i32"}}
	case n.Kind == model.ClassLeaf:
		out.Kind, out.Int, out.Types = plain.Integer, int64(n.Operand.Class.In(c.Mode).Index+1), []plain.Type{{Name: "i32"}}
	default:
		c.leaf(n, out)
	}
	return out
}

func countOuts(instr *model.Instruction) (count int) {
	for _, out := range instr.Outs {
		if !out.Kind.HasDefault {
			count++
		}
	}
	return count
}

// wantsImmediate goes by what the instruction takes or, where that says nothing, by how the result is spelt.
func (c *copier) wantsImmediate(input model.Input) bool {
	source := c.Source.Find(input.Value.Name)
	switch {
	case source.Complex != nil || input.Part > 0 || !isConstant(source) && !isConstant(input.Value):
		return false
	case source == c.Source:
		return true
	case input.Slot != nil && input.Slot.Kind.Form != model.UnknownOperand:
		return input.Slot.Kind.Form == model.ValueOperand
	}
	return isConstant(input.Value)
}

func isConstant(n *model.Node) bool {
	return n.Kind == model.IntLeaf || n.Kind == model.SDNodeOp &&
		slices.Contains([]string{"ISD::Constant", "ISD::ConstantFP", "ISD::FrameIndex", "ISD::GlobalAddress", "ISD::ConstantPool"}, n.SDNode.Opcode)
}

// results numbers an instruction's results as its outs, and then its Defs.
func (c *copier) results() (results []int) {
	instr := c.Result.Instruction
	for i := range c.Source.Types {
		if instr == nil {
			results = append(results, -min(i, 1))
			continue
		}
		outs, j := min(countOuts(instr), len(c.Result.Types)), i
		if i < len(c.ResultOrder) {
			j = c.ResultOrder[i]
		}
		if j >= outs && j-outs < len(c.ImplicitDefs) {
			j = outs + slices.Index(instr.Defs, c.ImplicitDefs[j-outs])
		}
		if j >= outs+len(instr.Defs) && !instr.VariadicOuts {
			j = -1
		}
		results = append(results, j)
	}
	return results
}
