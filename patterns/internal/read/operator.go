package read

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// An Operator is what a record means in a pattern, as an operator or a leaf.
type Operator struct {
	model.Op
	ID int // different for each operator

	// Results has the types that each result may have; nil where any will do.
	// A leaf has one. That of an unnamed leaf is Unnamed, if that is set.
	Results []*typeset.Set
	Unnamed *typeset.Set

	Params      []Param      // of an intrinsic, its ID first; or an instruction's ins
	Constraints []Constraint // of an SDNode
	Applied     *Operator    // the ComplexOp that goes with a ComplexLeaf
	Fragment    *Fragment    // if set, Op has only a spelling
}

// A Param has the types that an operand may have; nil if any will do.
type Param struct {
	Types *typeset.Set
	Parts []*typeset.Set // of an instruction's sub-operands
}

// A Constraint is an entry of a type profile. A and B count an SDNode's
// results and then its operands.
type Constraint struct {
	Def   *tdfront.Record
	Rule  typeset.Rule
	A, B  int          // B is negative if the rule has no second value
	Types *typeset.Set // what stands for B, if anything

	// TypeOperand says that B must be a value type, such as the i8 in
	// (sext_inreg $x, i8), and that the rule is about that type.
	TypeOperand bool
}

// define makes op the meaning of def. A later meaning replaces an earlier one,
// so an Operand that is also an ImmLeaf or a ComplexPattern counts as that.
func (r *reader) define(def *tdfront.Record, op *Operator) *Operator {
	op.ID = 2 * (def.ID() + 1)
	if op.Spelling == "" {
		op.Spelling = def.Name()
	}
	r.Operators[def] = op
	return op
}

func (r *reader) defineLeaf(def *tdfront.Record, op model.Op, types *typeset.Set) *Operator {
	return r.define(def, &Operator{Op: op, Results: []*typeset.Set{types}})
}

func (r *reader) readLeaves() {
	unknown := []*typeset.Set{nil}
	r.Integer = &Operator{Op: model.Op{Kind: model.IntLeaf}, ID: 0, Results: unknown}
	r.Wildcard = &Operator{Op: model.Op{Kind: model.AnyLeaf, Spelling: "?"}, ID: 1, Results: unknown}
	for name, kind := range map[string]model.NodeKind{
		"node":             model.AnyLeaf,
		"srcvalue":         model.SrcValueLeaf,
		"zero_reg":         model.ZeroRegLeaf,
		"undef_tied_input": model.UndefTiedLeaf,
		"immAllOnesV":      model.AllOnesLeaf,
		"immAllZerosV":     model.AllZerosLeaf,
	} {
		if def := r.Records.Def(name); def != nil {
			r.defineLeaf(def, model.Op{Kind: kind}, nil)
		}
	}

	other, number := r.setNamed("Other"), r.setNamed("i32")
	for def, t := range r.types {
		r.defineLeaf(def, model.Op{Kind: model.TypeLeaf, Type: t}, r.Universe.Of(t)).Unnamed = other
	}
	for _, def := range r.Records.Instances("CondCode") {
		code := &model.CondCode{Def: model.DefOf(def)}
		r.Target.CondCodes = append(r.Target.CondCodes, code)
		r.defineLeaf(def, model.Op{Kind: model.CondCodeLeaf, CondCode: code}, other)
	}
	for def, index := range r.indices {
		r.defineLeaf(def, model.Op{Kind: model.SubRegIndexLeaf, SubRegIndex: index}, number)
	}
	for def, register := range r.registers {
		r.defineLeaf(def, model.Op{Kind: model.RegisterLeaf, Register: register}, r.Universe.Of(registerTypes(register)...))
	}
}

// IsFragment reports whether o is a fragment. It is false for a nil o.
func (o *Operator) IsFragment() bool { return o != nil && o.Fragment != nil }
