package vet

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// immediates follows constants from a source, through transforms, to operands.
type immediates struct {
	*vetter
	limits map[*model.Operand]limit
	found  map[flow][]misfit
}

func newImmediates(v *vetter) *immediates {
	return &immediates{v, map[*model.Operand]limit{}, map[flow][]misfit{}}
}

// limit is what an operand accepts: what its predicate does, or else what its
// instruction can encode.
type limit struct {
	test *code.Block
	mask encoded
}

// flow is a way for constants to reach an operand.
type flow struct {
	from       constantSet
	transforms *chain
	typ        code.ValueType // of the operand
	to         limit
}

// misfit is a constant that its operand does not accept.
type misfit struct {
	example
	becomes int64
}

// operandTest returns the block that says which values an operand takes. If
// the operand's record has a transform, its block is about those before it.
func (im *immediates) operandTest(slot *model.Operand) *code.Block {
	p := slot.Kind.Predicate
	if p == nil || p.Immediate == nil || im.blocks.read[p.Immediate].Body == nil {
		return nil
	}
	if t, ok := p.Record.Value("OperandTransform").(*tdfront.Record); ok && t.Name() != "NOOP_SDNodeXForm" {
		return nil
	}
	return im.blocks.read[p.Immediate]
}

func (im *immediates) limitOf(in *model.Instruction, slot *model.Operand) limit {
	l, ok := im.limits[slot]
	if !ok {
		if l.test = im.operandTest(slot); l.test == nil {
			l.mask = encodedBits(in, slot)
		}
		im.limits[slot] = l
	}
	return l
}

// check checks each transform and each immediate operand of r's result.
func (im *immediates) check(r *rule) {
	for n := range r.Result.All() {
		switch n.Kind {
		case model.TransformOp:
			im.checkTransform(r, n)
		case model.InstructionOp:
			if !slices.ContainsFunc(n.Instruction.Ins, mayBeLimited) {
				continue
			}
			for _, input := range n.Inputs() {
				if input.Slot != nil && input.Slot.Kind.Form == model.ValueOperand && mayBeLimited(input.Slot) {
					im.checkInput(r, n.Instruction, input)
				}
			}
		}
	}
}

func mayBeLimited(o *model.Operand) bool {
	return o.Kind.Form == model.ValueOperand && (o.Kind.Predicate != nil || o.FieldBits > 0 || len(o.Sub) > 0)
}

func (im *immediates) checkTransform(r *rule, n *model.Node) {
	takes := n.Transform.Node
	if takes == nil || n.Transform.Code == nil || takes.SDClass != "ConstantSDNode" && takes.SDClass != "ConstantFPSDNode" {
		return
	}
	arg := n.Children[0]
	if from := im.originOf(r.Source, arg.Name); from.mayBeVariable() && im.reaches(r.rank, r.region()) {
		im.add(notConstant, r.Def, func() tdfront.Diagnostic {
			return tdfront.Warningf(place(r.Pattern, n), "%s transforms a constant, but $%s can be any value", n.Transform.Name, arg.Name).
				WithNote(place(r.Pattern, from.Node), "$%s is matched here; write %s:$%[1]s, or a leaf with a range", arg.Name, takes.Name)
		})
	}
}

func (im *immediates) checkInput(r *rule, in *model.Instruction, input model.Input) {
	f := flow{typ: valueType(input.Value), to: im.limitOf(in, input.Slot)}
	if f.to == (limit{}) {
		return
	}
	leaf, ok := im.throughTransforms(input.Value, &f)
	if !ok {
		return
	}
	from := im.originOf(r.Source, leaf.Name)
	switch {
	case from.Node == nil && leaf.Kind == model.IntLeaf:
		f.from = im.constants.matchedBy(leaf, r.when)
	case from.Node == nil || from.vouched || !isConstant(from.Node) || from.isChosen():
		return
	default:
		f.from = im.constants.matchedBy(from.Node, r.when)
	}
	if m, ok := im.firstReached(r, from, im.misfits(f)); ok {
		im.add(badImmediate, r.Def, func() tdfront.Diagnostic { return describeMisfit(r, in, input, from, f.to, m) })
	}
}

// throughTransforms returns the leaf below n's transforms, and lists them in f.
func (im *immediates) throughTransforms(n *model.Node, f *flow) (leaf *model.Node, ok bool) {
	if n.Kind != model.TransformOp {
		return n, true
	}
	leaf, ok = im.throughTransforms(n.Children[0], f)
	if n.Transform.Code == nil {
		return leaf, ok
	}
	b := im.blocks.read[n.Transform.Code]
	f.transforms = im.constants.extend(f.transforms, b)
	return leaf, ok && b.Body != nil
}

func (im *immediates) misfits(f flow) []misfit {
	list, ok := im.found[f]
	if ok {
		return list
	}
	transforms := f.transforms.blocks()
	test := f.to.test
	if test == nil {
		test = f.to.mask.edges()
	}
	for _, e := range im.constants.examplesFor(f.from, append(slices.Clip(transforms), test)...) {
		env, known := e.Env, true
		for _, t := range transforms {
			c, ok := t.Apply(env)
			env.Imm, env.Type, known = c.Value, c.Type, known && ok
		}
		if known && f.to.refuses(env) {
			list = append(list, misfit{e, env.Imm})
		}
	}
	im.found[f] = list
	return list
}

// refuses gives a constant the benefit of either sign, since 255 and -1 are the
// same i8.
func (l limit) refuses(env code.Env) bool {
	readings := []int64{env.Imm}
	if env.Type.IsInteger() {
		readings = append(readings, env.Imm&^(-1<<env.Type.Bits()))
	}
	for _, env.Imm = range readings {
		if l.test != nil && !refuses(l.test, env) || l.test == nil && l.mask.holds(env.Imm) {
			return false
		}
	}
	return true
}

// firstReached returns a misfit for which the operation is defined and no
// better pattern is selected. It tries the smallest and the largest.
func (im *immediates) firstReached(r *rule, from origin, misfits []misfit) (misfit, bool) {
	const tries = 8
	if from.parent != nil {
		misfits = slices.DeleteFunc(slices.Clone(misfits), func(m misfit) bool { return from.isUndefinedFor(m.Imm) })
	}
	for i, m := range misfits {
		if i >= tries && i < len(misfits)-tries {
			continue
		}
		source := r.Source
		if from.Node != nil && isImm(from.Node) {
			source = replaced(source, from.Node, pinned(from.Node, m.Imm))
		}
		if im.reaches(r.rank, region{source, r.Mode, m.when}) {
			return m, true
		}
	}
	return misfit{}, false
}

func describeMisfit(r *rule, in *model.Instruction, input model.Input, from origin, to limit, m misfit) tdfront.Diagnostic {
	fault := "does not satisfy " + describeOperand(in, input.Slot)
	if to.test == nil {
		fault = fmt.Sprintf("does not fit %s, which encodes only %v", describeOperand(in, input.Slot), to.mask)
	}
	subject := fmt.Sprint(m.Imm)
	if from.Node != nil {
		subject = fmt.Sprintf("$%s can be %d, which", from.Name, m.Imm)
	}
	if input.Value.Kind == model.TransformOp {
		subject += fmt.Sprintf(" becomes %d in %s, and that", m.becomes, input.Value.Transform.Name)
	}
	d := tdfront.Warningf(place(r.Pattern, input.Value), "%s %s", subject, fault)
	if from.Node != nil && isImm(from.Node) {
		d = d.WithNote(place(r.Pattern, from.Node), "$%s is matched by %s", from.Name, spell(from.Node))
	}
	return d
}
