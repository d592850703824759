package tree

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
)

// A Rule replaces the node with the result of a pattern.
type Rule struct {
	Pattern *model.Pattern // nil for the rule that selects an undefined value
	Value   *Operand

	// InPlace says that Value is an instruction with just the node's results,
	// and its chain and glue if KeepsChain and KeepsGlue say so. The other
	// fields are then unset.
	InPlace, KeepsChain, KeepsGlue bool

	// Folded lists the nodes that must vanish into the result; if they cannot,
	// the rule declines. See impl.Rewriter.Fold.
	Folded []*Place
	Copies []Copy

	// These are as in impl.Root.
	Results  []int
	Variadic bool
	Fixed    int
}

// IsTotal implements Step.
func (r *Rule) IsTotal() bool { return len(r.Folded) == 0 }

// A Copy puts a matched value in the register from which the result reads it.
type Copy struct {
	Register *model.Register
	Place    *Place
}

// An Instr is an instruction of a result.
type Instr struct {
	*model.Instruction
	Types    []*model.ValueType // nil stands for an untyped result that is not used
	Operands []*Operand
	Ordered  bool // it is not the last, and takes its turn in the pattern's chain
}

// An Operand is a value of a result.
type Operand struct {
	Kind     OperandKind
	Type     *model.ValueType // nil if any will do
	Place    *Place
	Int      int64
	Register *model.Register
	Class    *model.RegisterClass
	SubReg   *model.SubRegIndex
	Func     *Func
	Input    *Operand
	Instr    *Instr
}

// An OperandKind says how an Operand is made, and from which of its fields.
type OperandKind uint8

// The kinds of operand.
const (
	Matched       OperandKind = iota // Place
	Immediate                        // Place, in its form as an immediate
	Literal                          // Int, Type
	FixedRegister                    // Register, or none; Type
	ClassNumber                      // Class
	SubRegNumber                     // SubReg
	Condition                        // Int, a runtime.CondCode
	NamedType                        // Type
	Undefined                        // Type
	Transformed                      // Func, Input
	Built                            // Instr's first result
)

func (l *lowering) planResult() {
	source, result, rule := l.pattern.Source, l.pattern.Result, l.rule
	if result.Kind != model.InstructionOp {
		rule.Value = l.keptOperand(model.Input{Value: result})
		l.requireUnused(1)
		if len(rule.Copies) > 0 || source.Properties().Has(model.SDNPOutGlue) {
			l.refuse(result.Pos, "the result has no instruction to take a fixed register or give glue")
		}
		return
	}
	instr := l.instruction(result)
	rule.Value = &Operand{Kind: Built, Instr: instr}
	l.mapResults(instr)
	l.checkFixedRegisters(result)

	if source.Kind != model.SDNodeOp {
		// The root is a constant, or whatever a ComplexPattern accepts.
		rule.InPlace = source.Kind == model.IntLeaf && l.fitsInPlace(instr)
	} else if props := l.kinds[source.SDNode.Opcode].Properties; !props.Has(runtime.OptInGlue) && l.fitsInPlace(instr) {
		rule.InPlace, rule.KeepsChain, rule.KeepsGlue = true, props.Has(runtime.HasChain), props.Has(runtime.InGlue)
	}
	if !rule.InPlace {
		l.noteTypes(instr.Types...)
	}
}

// checkFixedRegisters refuses a result in which an inner instruction needs what only the last one gets:
// a copy to a fixed register, or the glue that keeps a register from being overwritten.
func (l *lowering) checkFixedRegisters(result *model.Node) {
	last, props := result.Instruction, l.pattern.Source.Properties()
	takesGlue := props.Has(model.SDNPInGlue) && len(last.Uses) == 0
	givesGlue := props.Has(model.SDNPOutGlue) && !props.Has(model.SDNPHasChain) && len(last.Defs) == 0
	if len(l.rule.Copies) == 0 && !takesGlue && !givesGlue {
		return
	}
	for n := range result.All() {
		if n == result || n.Kind != model.InstructionOp {
			continue
		}
		inner := n.Instruction
		for _, c := range l.rule.Copies {
			if slices.ContainsFunc(inner.Uses, func(r *model.Register) bool { return r.Holds(c.Register) || c.Register.Holds(r) }) {
				l.refuse(n.Pos, "%s reads %s, which is filled only for the last instruction of the result, %s", inner.Name, c.Register.Name, last.Name)
			}
		}
		if takesGlue && len(inner.Uses) > 0 {
			l.refuse(n.Pos, "%s reads %s, but only the last instruction of the result, %s, takes the glue", inner.Name, inner.Uses[0].Name, last.Name)
		}
		if givesGlue && len(inner.Defs) > 0 {
			l.refuse(n.Pos, "%s sets %s, but only the last instruction of the result, %s, gives the glue", inner.Name, inner.Defs[0].Name, last.Name)
		}
	}
}

func (l *lowering) fitsInPlace(instr *Instr) bool {
	r := l.rule
	return len(r.Folded) == 0 && len(r.Copies) == 0 && !r.Variadic && r.Results == nil &&
		len(instr.Types) == len(l.pattern.Source.Types) && !hasOrdered(instr.Operands)
}

func hasOrdered(operands []*Operand) bool {
	return slices.ContainsFunc(operands, func(o *Operand) bool {
		for o.Kind == Transformed {
			o = o.Input
		}
		return o.Kind == Built && (o.Instr.Ordered || hasOrdered(o.Instr.Operands))
	})
}

// mapResults gives the last instruction a result for each value of the source:
// its outs, and then the registers that it defines.
func (l *lowering) mapResults(instr *Instr) {
	outs := len(instr.Types)
	results, identity := make([]int, len(l.pattern.Source.Types)), true
	for i, t := range l.pattern.Source.Types {
		j := i
		if i < len(l.pattern.ResultOrder) {
			j = l.pattern.ResultOrder[i]
		}
		if implicit := j - outs; implicit >= 0 && implicit < len(l.pattern.ImplicitDefs) {
			j = outs + slices.Index(instr.Defs, l.pattern.ImplicitDefs[implicit])
		}
		if j >= outs+len(instr.Defs) && !instr.VariadicOuts {
			l.requireUnused(i) // Only the last results can be left over.
			results[i], identity = -1, false
			continue
		}
		for len(instr.Types) <= j {
			instr.Types = append(instr.Types, nil)
		}
		// Users were selected for the source's type, which the registers hold too.
		instr.Types[j], results[i], identity = t, j, identity && i == j
	}
	if !identity {
		l.rule.Results = results
	}
}

// requireUnused adds the checks that the source's results from index first on have no use.
func (l *lowering) requireUnused(first int) {
	l.stage++
	for i := first; i < len(l.pattern.Source.Types); i++ {
		l.requireTrue(Test{Kind: ResultUnused, Place: l.root, Arg: int64(i)}, noCheck)
	}
}

func (l *lowering) instruction(n *model.Node) *Instr {
	instr := &Instr{Instruction: n.Instruction}
	outs := 0
	for _, out := range n.Instruction.Outs {
		if !out.Kind.HasDefault {
			outs++
		}
	}
	instr.Types = slices.Clone(n.Types[:min(outs, len(n.Types))])
	for _, input := range n.Inputs() {
		instr.Operands = append(instr.Operands, l.keptOperand(input))
	}
	return instr
}

// keptOperand returns an operand that outlives the match, as a transform's input need not.
func (l *lowering) keptOperand(input model.Input) *Operand {
	o, n := l.operand(input), input.Value
	switch {
	case o.Kind != Matched:
	case o.Place == l.root:
		l.refuse(n.Pos, "$%s is the node being selected, so the result would use itself", n.Name)
	case slices.Contains(l.rule.Folded, o.Place):
		l.refuse(n.Pos, "$%s is folded into the result, so it cannot also be an operand", n.Name)
	}
	return o
}

func (l *lowering) operand(input model.Input) *Operand {
	n := input.Value
	var t *model.ValueType
	if len(n.Types) > 0 {
		t = n.Types[0]
	}
	if n.Name != "" && !input.Default && n.Kind != model.InstructionOp && n.Kind != model.TransformOp {
		return l.namedOperand(input)
	}
	switch n.Kind {
	case model.InstructionOp:
		return l.innerInstruction(n)
	case model.TransformOp:
		operand := l.operand(model.Input{Value: n.Children[0]})
		if operand.Kind == Immediate {
			operand.Kind = Matched // The code reads the same from either form.
		}
		return &Operand{Kind: Transformed, Func: l.use(l.transformFunc(n.Transform)), Input: operand}
	case model.IntLeaf:
		if t != nil && t.Kind != model.PointerType && (t.Kind != model.IntType || t.IsVector()) {
			t = nil
		}
		return l.typed(&Operand{Kind: Literal, Int: n.Int, Type: t})
	case model.RegisterLeaf, model.ZeroRegLeaf:
		return l.typed(&Operand{Kind: FixedRegister, Register: n.Register, Type: t})
	case model.UndefTiedLeaf:
		return l.typed(&Operand{Kind: Undefined, Type: t})
	case model.TypeLeaf:
		return l.typed(&Operand{Kind: NamedType, Type: n.Type.In(l.pattern.Mode)})
	case model.SubRegIndexLeaf:
		return &Operand{Kind: SubRegNumber, SubReg: n.SubRegIndex}
	case model.ClassLeaf:
		if class := n.Operand.Class.In(l.pattern.Mode); class != nil {
			return &Operand{Kind: ClassNumber, Class: class}
		}
	case model.CondCodeLeaf:
		if cc, ok := runtime.LookupCondCode(n.CondCode.Name); ok {
			return &Operand{Kind: Condition, Int: int64(cc)}
		}
	default:
	}
	l.refuse(n.Pos, "%s cannot be built in a result", n.Spelling)
	return new(Operand)
}

func (l *lowering) typed(o *Operand) *Operand {
	l.noteTypes(o.Type)
	return o
}

func (l *lowering) noteTypes(types ...*model.ValueType) {
	for _, t := range types {
		if t != nil && t.Kind == model.PointerType {
			l.usePointerType()
		}
	}
}

func (l *lowering) innerInstruction(n *model.Node) *Operand {
	instr := l.instruction(n)
	if len(instr.Types) == 0 {
		instr.Types = n.Types // Its value is the first register that it defines.
	}
	if len(instr.Types) == 0 {
		l.refuse(n.Pos, "%s has no result to be an operand", n.Spelling)
	}
	l.noteTypes(instr.Types...)
	instr.Ordered = l.hasChain && instr.Flags.Has(model.Ordered)
	return &Operand{Kind: Built, Instr: instr}
}

func (l *lowering) namedOperand(input model.Input) *Operand {
	n := input.Value
	source := l.named[n.Name]
	switch {
	case source == nil:
		l.refuse(n.Pos, "$%s is not in the source", n.Name)
		return new(Operand)
	case source.Complex != nil && source.Complex.NumOperands > 0:
		if source.Complex.NumOperands != n.Width() {
			l.refuse(n.Pos, "$%s is %d operands in the source, but %d here", n.Name, source.Complex.NumOperands, n.Width())
		}
		return &Operand{Kind: Matched, Place: l.output(source, input.Part)}
	case input.Part > 0 && source.Kind == model.OperandLeaf && input.Part < source.Width():
		// An operand with parts names several outputs of a ComplexPattern in a row.
		next := *l.placeOf[source]
		next.Index += input.Part
		return &Operand{Kind: Matched, Place: intern(l.places, next)}
	case input.Part > 0:
		l.refuse(n.Pos, "$%s is one operand in the source, but %d here", n.Name, n.Width())
	}
	operand := &Operand{Kind: Matched, Place: l.placeOf[source]}
	if operand.Place == l.root && !l.isImmediate(source) {
		return operand
	}
	// Unlike LLVM, go by what the instruction takes where it says: a constant
	// in a register's place must still be selected, however it is spelt here.
	wanted := l.isImmediate(n)
	if input.Slot != nil && input.Slot.Kind.Form != model.UnknownOperand && operand.Place != l.root {
		wanted = input.Slot.Kind.Form == model.ValueOperand
	}
	if (wanted || operand.Place == l.root) && (l.isImmediate(source) || l.isImmediate(n)) {
		operand.Kind = Immediate
	}
	return operand
}

// isImmediate reports whether n is a leaf that DAG.Immediate turns into an operand.
func (l *lowering) isImmediate(n *model.Node) bool {
	if n.Kind != model.SDNodeOp {
		return n.Kind == model.IntLeaf
	}
	op := l.kinds[n.SDNode.Opcode].Generic
	return op.IsLeaf() && !op.IsSelected() && op != runtime.Undef
}
