// Package roles reads the Machine record of a description and its expand
// hooks: what a register allocator needs beyond the instructions.
package roles

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// Roles holds the registers that have a fixed job, and the hooks. Any may be nil.
type Roles struct {
	Reserved     []*model.Register
	StackPointer *model.Register

	Copy, Spill, Reload, ResolveSlot *tree.Func
	Framer                           *tree.Func
	Expansions                       []Expansion

	Conventions []Convention
}

// An Expansion is a hook with the pseudo-instructions that it expands.
type Expansion struct {
	Hook         *tree.Func
	Instructions []*model.Instruction
}

// Load reads the roles of t's target.
func Load(records *tdfront.Records, t *tree.Tree) (*Roles, tdfront.Diagnostics) {
	l := loader{tree: t, registers: model.ByRecord(t.Target.Registers)}
	machines := records.DerivedFrom("Machine")
	for i, machine := range machines {
		if i == 0 {
			l.readMachine(machine)
			continue
		}
		l.Diagnostics = append(l.Diagnostics, tdfront.Errorf(machine.Pos(), "a target has one Machine").
			WithNote(machines[0].Pos(), "%s is the other", machines[0].Name()))
	}
	l.readExpansions()
	l.readConventions(records)
	return &l.roles, l.Diagnostics
}

type loader struct {
	tdfront.Reader
	tree      *tree.Tree
	registers map[*tdfront.Record]*model.Register
	roles     Roles
}

func (l *loader) readMachine(machine *tdfront.Record) {
	for _, r := range l.Defs(machine, "Reserved") {
		l.roles.Reserved = append(l.roles.Reserved, l.registers[r])
	}
	if machine.IsSet("StackPointer") {
		l.roles.StackPointer = l.registers[l.Def(machine, "StackPointer")]
	}
	const transfer = "(out *isel.List, r runtime.Reg, class runtime.RegClass, slot isel.Operand) bool"
	def := model.DefOf(machine)
	l.roles.Copy = l.hook(&def, "Copy", "(out *isel.List, to, from runtime.Reg) bool")
	l.roles.Spill = l.hook(&def, "Spill", transfer)
	l.roles.Reload = l.hook(&def, "Reload", transfer)
	l.roles.ResolveSlot = l.hook(&def, "ResolveSlot", "(instr *isel.Instr, operand int, base runtime.Reg, offset int64) bool")
	l.roles.Framer = l.hook(&def, "Framer", "() isel.Framer")
}

func (l *loader) readExpansions() {
	index := map[*tree.Func]int{}
	for _, instr := range l.tree.Target.Instructions {
		if !instr.Is("ExpandedBy") {
			continue
		}
		hook := l.named(&instr.Def, l.Text(instr.As("ExpandedBy"), "ExpandMethod"), "(out *isel.List, instr *isel.Instr)")
		if hook == nil {
			continue
		}
		if _, ok := index[hook]; !ok {
			index[hook] = len(l.roles.Expansions)
			l.roles.Expansions = append(l.roles.Expansions, Expansion{Hook: hook})
		}
		e := &l.roles.Expansions[index[hook]]
		e.Instructions = append(e.Instructions, instr)
	}
}

func (l *loader) hook(def *model.Def, field, signature string) *tree.Func {
	return l.named(def, l.Text(def.Record, field), signature)
}

func (l *loader) named(def *model.Def, method, signature string) *tree.Func {
	if method == "" {
		return nil
	}
	f := l.tree.Hook(def, method, signature)
	f.Used = true
	return f
}
