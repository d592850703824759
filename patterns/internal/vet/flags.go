package vet

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// checkFlags finds an instruction whose flags say that it cannot do what r's
// source does. Type inference has already refused one that declares too little
// about memory.
func (v *vetter) checkFlags(r *rule) {
	for n := range r.Result.All() {
		if n.Kind != model.InstructionOp {
			continue
		}
		if why := flagFault(r.Pattern, n); why != "" {
			v.add(wrongFlag, r.Def, func() tdfront.Diagnostic {
				in := n.Instruction
				d := tdfront.Warningf(place(r.Pattern, n), "%s %s", in.Name, why)
				if in.Record != r.Record {
					d = d.WithNote(in.Pos, "%s is defined here", in.Name)
				}
				return d
			})
		}
	}
}

// needChain are the flags of an instruction that must keep its place among
// other effects.
const needChain = model.MayLoad | model.MayStore | model.IsBranch | model.IsReturn | model.IsCall

func flagFault(p *model.Pattern, n *model.Node) string {
	flags := n.Instruction.Declared
	if !mayReadVariable(p.Source) {
		flags &^= model.MayLoad
	}
	if flags.Has(needChain) && !hasChain(p.Source) {
		return "has " + (flags & needChain).String() + ", but the source has no chain to keep it in order"
	}
	// A custom inserter makes other instructions, with flags of their own.
	if n != p.Result || p.Source.Kind != model.SDNodeOp || flags.Has(model.UsesCustomInserter) {
		return ""
	}
	root := p.Source.SDNode
	switch root.Opcode {
	case "ISD::BR", "ISD::BRIND", "ISD::BRCOND", "ISD::BR_CC":
		conditional := root.Opcode == "ISD::BRCOND" || root.Opcode == "ISD::BR_CC"
		switch {
		case !flags.Has(model.IsBranch | model.IsIndirectBranch):
			return "is selected for " + root.Name + ", but has isBranch = 0"
		case !flags.Has(model.IsTerminator):
			return "is selected for " + root.Name + ", but has isTerminator = 0"
		case conditional && flags.Has(model.IsBarrier):
			return "has isBarrier, but " + root.Name + " can fall through"
		}
	case "ISD::SUB", "ISD::SDIV", "ISD::UDIV", "ISD::SREM", "ISD::UREM", "ISD::SHL", "ISD::SRL", "ISD::SRA",
		"ISD::ROTL", "ISD::ROTR", "ISD::FSUB", "ISD::FDIV", "ISD::FREM":
		// In one bit, subtraction is commutative.
		if flags.Has(model.IsCommutable) && takesJustOperands(p) && p.Source.Types[0].Scalar().Bits > 1 {
			return "has isCommutable, but " + root.Name + " is not commutative"
		}
	}
	return ""
}

// mayReadVariable reports whether a load for a source could be from an address
// that the program gives, and not from a table of constants or symbols.
func mayReadVariable(source *model.Node) bool {
	return isGeneric(source) && slices.ContainsFunc(source.Children, (*model.Node).IsWildcard)
}

func hasChain(source *model.Node) bool {
	for n := range source.All() {
		if n.Properties().Has(model.SDNPHasChain | model.SDNPInGlue | model.SDNPOptInGlue) {
			return true
		}
	}
	return false
}

// takesJustOperands reports whether p gives its instruction the two operands
// of its root, whatever they are, and nothing else.
func takesJustOperands(p *model.Pattern) bool {
	operands, inputs := p.Source.Children, p.Result.Children
	if len(operands) != 2 || len(inputs) != 2 || operands[0].Name == operands[1].Name {
		return false
	}
	for _, operand := range operands {
		given := slices.ContainsFunc(inputs, func(n *model.Node) bool { return n.Kind.IsLeaf() && n.Name == operand.Name })
		if !given || !operand.IsWildcard() {
			return false
		}
	}
	return true
}
