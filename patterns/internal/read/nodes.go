package read

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// maxResults bounds what a type profile can make inference allocate.
const maxResults = 1024

func (r *reader) readNodes() {
	constraints := map[*tdfront.Record][]Constraint{}
	for _, def := range r.Records.Instances("SDNode") {
		profile := r.Def(def, "TypeProfile")
		node := &model.SDNode{
			Def:         model.DefOf(def),
			Opcode:      r.Text(def, "Opcode"),
			SDClass:     optional.Text(def, "SDClass"),
			NumResults:  int(r.Int(profile, "NumResults")),
			NumOperands: int(r.Int(profile, "NumOperands")),
			Properties:  r.properties(def),
		}
		if node.NumResults < 0 || node.NumResults > maxResults {
			r.errorAt(def, def.Pos(), "%s has %d results; the limits are 0 and %d", node.Name, node.NumResults, maxResults)
			continue
		}
		if _, done := constraints[profile]; !done {
			constraints[profile] = nil
			for _, c := range r.Defs(profile, "Constraints") {
				constraints[profile] = append(constraints[profile], r.readConstraint(c))
			}
		}
		r.Target.SDNodes = append(r.Target.SDNodes, node)
		r.define(def, &Operator{
			Op:          model.Op{Kind: model.SDNodeOp, SDNode: node},
			Results:     make([]*typeset.Set, node.NumResults),
			Constraints: constraints[profile],
		})
	}
}

func (r *reader) readConstraint(def *tdfront.Record) Constraint {
	operand := func(field string) int {
		n := int(r.Int(def, field))
		if n < 0 {
			r.errorAt(def, def.Pos(), "a type constraint names operand %d; operands count from 0", n)
		}
		return n
	}
	c := Constraint{Def: def, A: operand("OperandNum"), B: -1}
	switch {
	case def.IsA("SDTCisVT"):
		c.Rule, c.Types = typeset.Within, r.Universe.Of(r.typeOf(def, "VT"))
	case def.IsA("SDTCisPtrTy"):
		c.Rule, c.Types = typeset.Within, r.setNamed("iPTR")
	case def.IsA("SDTCisInt"):
		c.Rule = typeset.Integer
	case def.IsA("SDTCisFP"):
		c.Rule = typeset.Float
	case def.IsA("SDTCisVec"):
		c.Rule = typeset.Vector
	case def.IsA("SDTCisSameAs"):
		c.Rule, c.B = typeset.Same, operand("OtherOperandNum")
	case def.IsA("SDTCisVTSmallerThanOp"):
		c.Rule, c.A, c.B, c.TypeOperand = typeset.Larger, operand("OtherOperandNum"), c.A, true
	case def.IsA("SDTCisOpSmallerThanOp"):
		c.Rule, c.A, c.B = typeset.Larger, operand("BigOperandNum"), c.A
	case def.IsA("SDTCisEltOfVec"):
		c.Rule, c.A, c.B = typeset.HasElement, operand("OtherOpNum"), c.A
	case def.IsA("SDTCisSubVecOfVec"):
		c.Rule, c.A, c.B = typeset.HasSubVector, operand("OtherOpNum"), c.A
	case def.IsA("SDTCVecEltisVT"):
		c.Rule, c.Types = typeset.HasElement, r.Universe.Of(r.typeOf(def, "VT"))
	case def.IsA("SDTCisSameNumEltsAs"):
		c.Rule, c.B = typeset.SameLanes, operand("OtherOperandNum")
	case def.IsA("SDTCisSameSizeAs"):
		c.Rule, c.B = typeset.SameSize, operand("OtherOperandNum")
	default:
		r.errorAt(def, def.Pos(), "this type constraint is of no known kind")
	}
	return c
}

func (f *fields) properties(def *tdfront.Record) model.Properties {
	var all model.Properties
	for _, record := range f.optionalDefs(def, "Properties") {
		property, ok := model.PropertyNamed(record.Name())
		if !ok {
			f.errorAt(def, def.Pos(), "%s has the unknown property %s", def.Name(), record.Name())
		}
		all |= property
	}
	return all
}

// node returns the SDNode of a record that owner names.
func (r *reader) node(owner, def *tdfront.Record) *model.SDNode {
	if op := r.Operators[def]; op != nil && op.SDNode != nil {
		return op.SDNode
	}
	if def != nil {
		r.errorAt(owner, owner.Pos(), "%s needs an SDNode, which %s is not", owner.Name(), def.Name())
	}
	return nil
}

func (r *reader) readComplexPatterns() {
	for _, def := range r.Records.Instances("ComplexPattern") {
		c := &model.ComplexPattern{
			Def:         model.DefOf(def),
			SelectFunc:  r.Text(def, "SelectFunc"),
			Type:        r.typeOf(def, "Ty"),
			NumOperands: int(r.Int(def, "NumOperands")),
			Properties:  r.properties(def),
			Complexity:  optional.Int(def, "Complexity", -1),
		}
		if c.NumOperands < 0 || c.NumOperands > maxOperands {
			r.errorAt(def, def.Pos(), "%s has %d operands; the limits are 0 and %d", c.Name, c.NumOperands, maxOperands)
		}
		if c.Complexity == -1 {
			c.Complexity = 3 * c.NumOperands
		}
		if optional.IsTrue(def, "WantsRoot") {
			c.Properties |= model.SDNPWantRoot
		}
		if optional.IsTrue(def, "WantsParent") {
			c.Properties |= model.SDNPWantParent
		}
		for _, root := range r.optionalDefs(def, "RootNodes") {
			c.RootNodes = append(c.RootNodes, r.node(def, root))
		}
		r.Target.ComplexPatterns = append(r.Target.ComplexPatterns, c)

		leaf := r.defineLeaf(def, model.Op{Kind: model.ComplexLeaf, Complex: c}, r.Universe.Of(c.Type))
		applied := *leaf
		applied.Kind, applied.ID = model.ComplexOp, leaf.ID+1
		if t := c.Type.In(nil); len(c.Type) == 1 && t != nil && t.Name == "Untyped" {
			// As an operator, an untyped ComplexPattern takes the type of its place.
			applied.Results = []*typeset.Set{nil}
		}
		leaf.Applied = &applied
	}
}

func (r *reader) readTransforms() {
	for _, def := range r.Records.Instances("SDNodeXForm") {
		t := &model.Transform{Def: model.DefOf(def), Node: r.node(def, r.Def(def, "Opcode")), Code: r.block(def, "XFormFunction")}
		r.Target.Transforms = append(r.Target.Transforms, t)
		r.defineLeaf(def, model.Op{Kind: model.TransformOp, Transform: t}, nil)
	}
}
