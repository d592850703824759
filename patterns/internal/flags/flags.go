// Package flags infers from the patterns whether instructions load, store or
// have side effects, and checks what the instructions declare.
package flags

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/read"
	"github.com/tdgo/tdgo/tdfront"
)

const effects = model.MayLoad | model.MayStore | model.HasSideEffects

// Infer sets the Flags of the target's instructions. The target's patterns must
// be in order of definition, those of instructions first. With guess, an
// instruction that no pattern decides is taken to have side effects.
func Infer(target *model.Target, guess bool) tdfront.Diagnostics {
	f := inference{decided: make([]bool, len(target.Instructions)), reported: map[*model.Def]bool{}}
	implied := make([]model.Flags, len(target.Patterns))
	for i, p := range target.Patterns {
		implied[i] = impliedBy(p.Source)
		f.decide(p, implied[i])
	}
	for _, in := range target.Instructions {
		f.settle(in, guess)
	}
	for i, p := range target.Patterns {
		f.check(p, implied[i])
	}
	return f.diagnostics
}

type inference struct {
	decided     []bool // for each instruction
	reported    map[*model.Def]bool
	diagnostics tdfront.Diagnostics
	scratch     []*model.Instruction
}

// instructionsOf returns those of p's result, until the next call.
func (f *inference) instructionsOf(p *model.Pattern) []*model.Instruction {
	f.scratch = appendInstructions(f.scratch[:0], p.Result)
	return f.scratch
}

// decide lets the first pattern that gives an instruction alone decide its unset flags.
func (f *inference) decide(p *model.Pattern, implied model.Flags) {
	instructions := f.instructionsOf(p)
	if len(instructions) != 1 || f.decided[instructions[0].Index] {
		return
	}
	in := instructions[0]
	f.decided[in.Index] = in.Unset != 0
	if denied := lowest(implied & effects &^ (in.Flags | in.Unset)); denied != 0 {
		f.report(p, in, "the pattern %s, but %s has %s = 0", verb(denied), in.Name, denied)
	} else if in.Flags.Has(model.MayStore &^ implied) {
		f.report(p, in, "%s has mayStore = 1, but the pattern does not store", in.Name)
	}
	in.Flags |= implied & in.Unset
	if p.Def == &in.Def {
		in.Flags |= implied & model.HasChain
		if isBitcast(p.Source) && implied&effects == 0 {
			in.Flags |= model.IsBitcast
		}
	}
}

// settle deals with the flags that no pattern has decided.
func (f *inference) settle(in *model.Instruction, guess bool) {
	switch {
	case f.decided[in.Index] || in.Unset == 0:
	case guess:
		in.Flags |= in.Unset & model.HasSideEffects
	default:
		f.diagnostics = append(f.diagnostics, tdfront.Errorf(in.Pos,
			"%s must set %s: no pattern decides it, and guessInstructionProperties is off", in.Name, in.Unset).In(in.Record))
	}
}

// check makes sure that p's result has the effects of its source.
func (f *inference) check(p *model.Pattern, implied model.Flags) {
	if !implied.Has(effects) {
		return
	}
	instructions := f.instructionsOf(p)
	if missing := missingFrom(instructions, implied); missing != 0 {
		f.report(p, instructions[0], "the pattern %s, but neither %s nor any other instruction of its result has %s",
			verb(missing), instructions[0].Name, missing)
	}
}

// report keeps the first error of each record.
func (f *inference) report(p *model.Pattern, in *model.Instruction, format string, args ...any) {
	if f.reported[p.Def] {
		return
	}
	f.reported[p.Def] = true
	d := tdfront.Errorf(p.Result.Pos, format, args...)
	if p.Def != &in.Def {
		d = d.WithNote(in.Pos, "%s is defined here", in.Name)
	}
	f.diagnostics = append(f.diagnostics, read.Within(p.Record, d))
}

func lowest(flags model.Flags) model.Flags { return flags & -flags }

// missingFrom returns an effect of a source that no instruction has. Each
// effect stands in for the weaker ones.
func missingFrom(instructions []*model.Instruction, implied model.Flags) model.Flags {
	if len(instructions) == 0 {
		return 0
	}
	if implied.Has(model.MayStore) {
		implied &^= model.MayLoad
	}
	if implied.Has(model.HasSideEffects) {
		implied &^= model.MayStore
	}
	missing := implied & effects
	for _, in := range instructions {
		missing &^= in.Flags
	}
	return lowest(missing)
}

func impliedBy(n *model.Node) model.Flags {
	var implied model.Flags
	if properties := n.Properties(); properties != 0 {
		if properties.Has(model.SDNPMayLoad) {
			implied |= model.MayLoad
		}
		if properties.Has(model.SDNPMayStore) {
			implied |= model.MayStore
		}
		if properties.Has(model.SDNPSideEffect) {
			implied |= model.HasSideEffects
		}
		if properties.Has(model.SDNPHasChain) && !n.Kind.IsLeaf() {
			implied |= model.HasChain
		}
	}
	for _, child := range n.Children {
		implied |= impliedBy(child)
	}
	return implied
}

func isBitcast(n *model.Node) bool {
	return n.SDNode != nil && n.SDNode.Opcode == "ISD::BITCAST" && len(n.Children) == 1 && n.Children[0].Kind.IsLeaf()
}

func appendInstructions(found []*model.Instruction, n *model.Node) []*model.Instruction {
	if n.Instruction != nil {
		found = append(found, n.Instruction)
	}
	for _, child := range n.Children {
		found = appendInstructions(found, child)
	}
	return found
}

func verb(effect model.Flags) string {
	switch effect {
	case model.MayLoad:
		return "loads"
	case model.MayStore:
		return "stores"
	}
	return "has side effects"
}
