// Package extract makes the plain table of a target from its model. Of the decision
// tree it asks only what things are called, and which patterns were left out.
package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/meanings"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// A Backend is what has been decided about a target.
type Backend struct {
	Records    *tdfront.Records // if nil, what only tdgo's own classes say is left out
	Tree       *tree.Tree
	LowerHooks []*tree.Func
	// Field returns the field of the Subtarget that a feature sets, or "".
	Field func(*model.Feature) string
}

// Table returns the table of b, and the methods that it names.
func Table(b Backend) (*plain.Table, []*tree.Func) {
	x := &extractor{
		Backend: b, funcs: map[*model.Def]*tree.Func{}, methods: map[*tree.Func]*plain.Method{},
		checks: map[*model.NodePredicate]*plain.Check{}, places: map[*tdfront.Record][]string{},
	}
	for _, f := range b.Tree.Funcs {
		if f.IsHook || f.Code != nil && (f.Used || f.Block.IsGo()) {
			x.funcs[f.Def] = f
		}
	}
	target := b.Tree.Target
	t := &plain.Table{IsPartial: len(b.Tree.Skipped) > 0, Patterns: x.patterns(), Features: x.features()}
	for _, h := range target.SelectHooks {
		t.SelectHooks = append(t.SelectHooks, &plain.Hook{Node: x.opcode(h.Node), Method: x.method(&h.Def), Needs: x.needs(h.Predicates)})
	}
	for _, class := range target.RegisterClasses {
		t.Classes = append(t.Classes, x.heldTypes(class))
	}
	for _, instr := range target.Instructions {
		t.Instructions = append(t.Instructions, x.instruction(instr))
	}
	for _, node := range target.SDNodes {
		if node.Opcode == "ISD::BUILD_VECTOR" || node.Opcode == "ISD::SPLAT_VECTOR" {
			t.Splats = append(t.Splats, x.opcode(node))
		}
	}
	if b.Records != nil {
		x.addRecords(t)
	}
	return t, x.named
}

// addRecords adds what the model does not hold.
func (x *extractor) addRecords(t *plain.Table) {
	target := x.Tree.Target
	said, _ := meanings.ReadOnlyWith(x.Records, target)
	for i, instr := range target.Instructions {
		for _, only := range said[instr] {
			for _, need := range x.needs([]*model.Predicate{only.Predicate}) {
				t.Instructions[i].OnlyWith = append(t.Instructions[i].OnlyWith, plain.OnlyWith{Need: need, At: model.Where(only.Pos)})
			}
		}
	}
	var rd tdfront.Reader
	for _, r := range x.Records.DerivedFrom("Machine") {
		t.Copy, t.Spill, t.Reload = rd.Text(r, "Copy"), rd.Text(r, "Spill"), rd.Text(r, "Reload")
	}
	for _, r := range x.Records.Instances("ExampleDAG") {
		var lines places
		lines.addRecord(r)
		t.Examples = append(t.Examples, plain.Example{At: lines[len(lines)-1], Text: strings.Join(rd.Texts(r, "Lines"), "\n")})
	}
	nodeOf := func(r *tdfront.Record) *model.SDNode { return model.Find(target.SDNodes, rd.Def(r, "Node")) }
	// One method may be the hook of several nodes.
	for _, r := range x.Records.DerivedFrom("LowerHook") {
		for _, f := range x.LowerHooks {
			if node := nodeOf(r); node != nil && f.Name == rd.Text(r, "Method") {
				t.LowerHooks = append(t.LowerHooks, &plain.Hook{Node: x.opcode(node), Method: x.method(f.Def)})
			}
		}
	}
	for _, r := range x.Records.DerivedFrom("PromoteTo") {
		if node := nodeOf(r); node != nil {
			var lines places
			lines.addRecord(r)
			t.Promotions = append(t.Promotions, plain.Promotion{Node: x.opcode(node), At: lines})
		}
	}
}

type extractor struct {
	Backend
	funcs   map[*model.Def]*tree.Func // those that the selector has
	methods map[*tree.Func]*plain.Method
	checks  map[*model.NodePredicate]*plain.Check
	places  map[*tdfront.Record][]string
	named   []*tree.Func
	lacks   bool // some method was asked for that the selector does not have
}

func (x *extractor) patterns() (table []*plain.Pattern) {
	skipped := map[*model.Pattern]bool{}
	for _, s := range x.Tree.Skipped {
		skipped[s.Pattern] = true
	}
	ranked := slices.Clone(x.Tree.Target.Patterns)
	slices.SortStableFunc(ranked, func(a, b *model.Pattern) int {
		return cmp.Or(b.Complexity-a.Complexity, a.Cost-b.Cost, a.CodeSize-b.CodeSize, a.Order-b.Order)
	})
	records := map[*tdfront.Record]int{}
	for _, p := range ranked {
		if skipped[p] {
			continue
		}
		if records[p.Record] == 0 {
			records[p.Record] = len(records) + 1
		}
		x.lacks = false
		// Code is left out of a selector if its only patterns contradict themselves.
		if form := x.pattern(p); !x.lacks {
			form.Record = records[p.Record]
			table = append(table, form)
		}
	}
	return table
}

func (x *extractor) method(def *model.Def) *plain.Method {
	f := x.funcs[def]
	if f == nil {
		x.lacks = true
		return nil
	}
	if x.methods[f] == nil {
		m := &plain.Method{Name: f.Name, Record: def.Name, At: model.Where(def.Pos), IsHook: f.IsHook}
		if !f.IsHook {
			m.At = blockLines(def, f.Block)
		}
		x.methods[f], x.named = m, append(x.named, f)
	}
	return x.methods[f]
}

// blockLines returns the lines that a block is written on.
func blockLines(def *model.Def, block *model.Block) string {
	if !block.Pos.IsValid() {
		return model.Where(def.Pos)
	}
	if more := strings.Count(block.Text, "\n"); more > 0 {
		return fmt.Sprintf("%s-%d", model.Where(block.Pos), block.Pos.Line()+more)
	}
	return model.Where(block.Pos)
}

func (x *extractor) opcode(node *model.SDNode) plain.Opcode {
	kind := x.Tree.NodeKind(node)
	if kind.Generic != runtime.NoOpcode {
		return plain.Opcode{Name: kind.Enum}
	}
	return plain.Opcode{Name: kind.Name}
}

func typeOf(t *model.ValueType) plain.Type {
	if t == nil {
		return plain.Type{}
	}
	return plain.Type{Name: t.Name}
}

// needs returns one need for each predicate.
func (x *extractor) needs(predicates []*model.Predicate) (needs []*plain.Need) {
	for _, p := range predicates {
		if need := x.allOf([]*model.Predicate{p}); len(need.Conditions) > 0 {
			needs = append(needs, need)
		}
	}
	return needs
}

func (x *extractor) allOf(predicates []*model.Predicate) *plain.Need {
	need := new(plain.Need)
	for _, p := range predicates {
		if p.Cond == nil {
			continue
		}
		if m := x.method(&p.Def); m != nil {
			need.Conditions = append(need.Conditions, m)
		}
	}
	return need
}

func (x *extractor) modeNeeds(mode *model.Mode, notModes []*model.Mode) (needs []*plain.Need) {
	if mode != nil && !mode.IsDefault() {
		needs = x.needs(mode.Predicates)
	}
	for _, other := range notModes {
		need := x.allOf(other.Predicates)
		need.IsNegated = true
		needs = append(needs, need)
	}
	return needs
}

func (x *extractor) heldTypes(class *model.RegisterClass) (held []plain.HeldType) {
	for _, types := range class.Types {
		var named []*model.Mode
		for _, entry := range slices.Backward(types) {
			var not []*model.Mode
			if entry.Mode.IsDefault() {
				not = named
			}
			x.lacks, named = false, append(named, entry.Mode)
			needs := x.modeNeeds(entry.Mode, not)
			if x.lacks {
				needs = nil
			}
			if slices.Contains(x.Tree.Types, entry.Value) {
				held = append(held, plain.HeldType{Type: typeOf(entry.Value), Needs: needs})
			}
		}
	}
	return held
}

func (x *extractor) instruction(instr *model.Instruction) *plain.Instruction {
	entry := &plain.Instruction{At: model.Where(instr.Pos), Needs: x.needs(instr.Predicates), NeedsAt: predicatesAt(instr.Record)}
	entry.IsExpanded = instr.Is("ExpandedBy")
	parts, outs := machine.Parts(instr)
	for _, part := range parts[outs:] {
		operand := plain.Operand{IsImmediate: part.Kind.Form == model.ValueOperand}
		if p := part.Kind.Predicate; p != nil && p.Immediate != nil && !p.IsAPFloat {
			operand.Accepts = x.method(&p.Def)
		}
		entry.Ins = append(entry.Ins, operand)
	}
	return entry
}

func (x *extractor) features() (features []plain.Feature) {
	for _, f := range x.Tree.Target.Features {
		if x.Field(f) == "" || f.Value != "true" {
			continue
		}
		feature := plain.Feature{Field: x.Field(f)}
		for _, implied := range f.AllImplied() {
			if field := x.Field(implied); field != "" && implied.Value == "true" {
				feature.Implies = append(feature.Implies, field)
			}
		}
		features = append(features, feature)
	}
	return features
}
