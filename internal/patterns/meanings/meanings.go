// Package meanings reads what a description says that its instructions and
// nodes compute, for the generated tests. See docs/meanings.md.
package meanings

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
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

func byRecord[T any](items []*T, record func(*T) *tdfront.Record) map[*tdfront.Record]*T {
	index := make(map[*tdfront.Record]*T, len(items))
	for _, item := range items {
		index[record(item)] = item
	}
	return index
}

func newLoader(t *tree.Tree) *loader {
	return &loader{
		tree: t, subjects: map[key]*subject{}, faults: map[tdfront.Pos]bool{},
		header:       stated.Header{Types: []map[string]string{{}}, Expanders: map[string]string{}},
		instructions: byRecord(t.Target.Instructions, func(x *model.Instruction) *tdfront.Record { return x.Record }),
		nodes:        byRecord(t.Target.SDNodes, func(x *model.SDNode) *tdfront.Record { return x.Record }),
		operands:     byRecord(t.Target.OperandKinds, func(x *model.OperandKind) *tdfront.Record { return x.Record }),
		registers:    byRecord(t.Target.Registers, func(x *model.Register) *tdfront.Record { return x.Record }),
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
			l.header.Expanders[instr.Name] = fmt.Sprintf("%s: the hook %s", where(instr.Pos), l.Text(mixIn, "ExpandMethod"))
		}
	}
}

func where(pos tdfront.Pos) string {
	if !pos.IsValid() {
		return "?"
	}
	return fmt.Sprintf("%s:%d", filepath.Base(pos.File().Name()), pos.Line())
}

// typeOf numbers the type that has the given name in each mode.
func (l *loader) typeOf(nameIn func(*model.Mode) string) stated.Type {
	names, usual := map[string]string{}, l.scalar(nameIn, nil)
	if usual != "" {
		names[""] = usual
	}
	for _, m := range l.tree.Target.Modes[1:] {
		if name := l.scalar(nameIn, m); name != usual {
			names[m.Name] = name
		}
	}
	i := slices.IndexFunc(l.header.Types, func(other map[string]string) bool { return maps.Equal(other, names) })
	if i < 0 {
		i, l.header.Types = len(l.header.Types), append(l.header.Types, names)
	}
	return stated.Type(i)
}

// scalar returns "" for a type that the interpreter does not know.
func (l *loader) scalar(nameIn func(*model.Mode) string, m *model.Mode) string {
	name := nameIn(m)
	if name == "iPTR" || name == "Other" { // the latter is the type of a block
		return l.widestInteger(m)
	}
	if t, _ := runtime.LookupType(name); t.Bits() == 0 {
		return ""
	}
	return name
}

func (l *loader) widestInteger(m *model.Mode) (name string) {
	widest := 0
	for _, class := range l.tree.Target.RegisterClasses {
		for _, types := range class.Types {
			if t := types.In(m); t != nil && t.Kind == model.IntType && !t.IsVector() && widest < t.Bits && t.Bits <= 64 {
				name, widest = t.Name, t.Bits
			}
		}
	}
	return name
}

func nameOf(t *model.ValueType) string {
	if t == nil {
		return ""
	}
	return t.Name
}

func classType(class *model.RegisterClass, m *model.Mode) string {
	if class == nil || len(class.Types) == 0 {
		return ""
	}
	return nameOf(class.Types[0].In(m))
}

func (l *loader) operandType(kind *model.OperandKind) stated.Type {
	return l.typeOf(func(m *model.Mode) string {
		switch kind.Form {
		case model.RegisterOperand:
			return classType(kind.Class.In(m), m)
		case model.PointerOperand:
			return "iPTR"
		default:
			return nameOf(kind.Type.In(m))
		}
	})
}

func (l *loader) registerType(r *model.Register) stated.Type {
	if len(r.Classes) == 0 {
		return l.header.Pointer
	}
	return l.header.Classes[r.Classes[0].Index]
}

// recordType reads a ValueType, which may depend on the mode.
func (l *loader) recordType(r *tdfront.Record) stated.Type {
	return l.typeOf(func(m *model.Mode) string {
		if !r.IsA("HwModeSelect") {
			return r.Name()
		}
		name, objects := "", l.Defs(r, "Objects")
		for i, mode := range l.Defs(r, "Modes") {
			if m != nil && mode == m.Record || name == "" && mode.Name() == "DefaultMode" {
				name = objects[i].Name()
			}
		}
		return name
	})
}
