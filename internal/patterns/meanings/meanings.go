// Package meanings reads what a description says that its instructions and
// nodes compute, for the generated tests. See docs/meanings.md.
package meanings

import (
	"fmt"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// Load returns the meanings of t's target, as text for its tests to read.
func Load(records *tdfront.Records, t *tree.Tree) (text string, diagnostics tdfront.Diagnostics) {
	l := newLoader(t)
	l.readHeader(records)
	var subjects []*subject
	for _, r := range records.DerivedFrom("Meaning") {
		if s := l.declare(r); s != nil {
			subjects = append(subjects, s)
		}
	}
	for _, s := range subjects {
		l.define(s)
	}
	patterns := map[*tdfront.Record][]*model.Pattern{}
	for _, p := range t.Target.Patterns {
		patterns[p.Record] = append(patterns[p.Record], p)
	}
	for _, instr := range t.Target.Instructions {
		if instr.HasPattern && l.subjects[key{stated.Instruction, instr.Name}] == nil {
			l.borrow(instr, patterns[instr.Record])
		}
	}
	_, faults := ReadOnlyWith(records, t.Target)
	return stated.Format(&l.header, l.definitions), append(l.Diagnostics, faults...)
}

type key struct {
	kind stated.Kind
	name string
}

type loader struct {
	tdfront.Reader
	tree        *tree.Tree
	header      stated.Header
	definitions []*stated.Definition
	subjects    map[key]*subject
	faults      map[tdfront.Pos]bool // reported; a loop may make hundreds of meanings from one line

	instructions map[*tdfront.Record]*model.Instruction
	nodes        map[*tdfront.Record]*model.SDNode
	operands     map[*tdfront.Record]*model.OperandKind
	registers    map[*tdfront.Record]*model.Register
}

func newLoader(t *tree.Tree) *loader {
	return &loader{
		tree: t, subjects: map[key]*subject{}, faults: map[tdfront.Pos]bool{},
		header:       stated.Header{Types: []map[string]string{{}}, Expanders: map[string]string{}},
		instructions: model.ByRecord(t.Target.Instructions),
		nodes:        model.ByRecord(t.Target.SDNodes),
		operands:     model.ByRecord(t.Target.OperandKinds),
		registers:    model.ByRecord(t.Target.Registers),
	}
}

func (l *loader) report(d tdfront.Diagnostic) {
	if !l.faults[d.Pos] {
		l.faults[d.Pos] = true
		l.Diagnostics = append(l.Diagnostics, d)
	}
}

func (l *loader) readHeader(records *tdfront.Records) {
	target := l.tree.Target
	l.header.Pointer = l.typeOf(l.widestInteger)
	for _, class := range target.RegisterClasses {
		l.header.Classes = append(l.header.Classes, l.typeOf(func(m *model.Mode) string { return classType(class, m) }))
	}
	clearing := map[*tdfront.Record]bool{}
	for _, r := range records.DerivedFrom("ClearsAbove") {
		clearing[l.Def(r, "Index")] = true
	}
	for _, index := range target.SubRegIndices {
		l.header.SubRegs = append(l.header.SubRegs, stated.SubReg{Size: index.Size, Offset: index.Offset, ClearsAbove: clearing[index.Record]})
	}
	l.header.MayKeepAbove = map[string]bool{}
	for _, r := range records.DerivedFrom("MayKeepAbove") {
		if instr := l.instructions[l.Def(r, "Of")]; instr != nil {
			l.header.MayKeepAbove[instr.Name] = true
		}
	}
	for _, r := range records.DerivedFrom("KeepsOrders") {
		l.header.Kept |= stated.Orders(l.Int(r, "Orders"))
	}
	for _, r := range records.DerivedFrom("CodeAlignment") {
		l.header.CodeAlignment = uint64(max(l.Int(r, "Bytes"), 1))
	}
	for _, instr := range target.Instructions {
		if mixIn := instr.As("ExpandedBy"); mixIn != nil {
			l.header.Expanders[instr.Name] = fmt.Sprintf("%s: the hook %s", model.Where(instr.Pos), l.Text(mixIn, "ExpandMethod"))
		}
	}
}
