package tree

import (
	"slices"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
)

// Build returns the decision tree of a target. hasHook reports whether the
// selector has a hand-written method of some name.
func Build(target *model.Target, hasHook func(method string) bool) *Tree {
	b := &builder{
		tree:        &Tree{Target: target},
		hasHook:     hasHook,
		root:        new(Place),
		places:      map[Place]*Place{},
		tests:       map[Test]*Test{},
		kinds:       map[string]*NodeKind{},
		funcs:       map[*model.Def]*Func{},
		modeOf:      map[*model.Mode]*Mode{},
		methodNames: selectorMembers(),
	}
	b.tree.builder = b
	b.collectNodeKinds()
	b.collectTypes()
	b.nameComplexHooks()

	var rows []*row
	for _, hook := range target.SelectHooks {
		rows = append(rows, b.hookRow(hook))
	}
	for _, p := range target.Patterns {
		rows = append(rows, b.patternRows(p)...)
	}
	rows = append(rows, b.undefRows()...)
	b.addGoFuncs()

	for _, r := range rows {
		b.tree.Rows = append(b.tree.Rows, b.exportRow(r))
	}
	b.tree.Steps = b.split(factor(rows))
	return b.tree
}

type builder struct {
	tree    *Tree
	hasHook func(string) bool

	root        *Place
	places      map[Place]*Place
	tests       map[Test]*Test
	kinds       map[string]*NodeKind
	funcs       map[*model.Def]*Func
	modeOf      map[*model.Mode]*Mode
	folds       []*Rule
	methodNames goname.Scope
	hookNames   map[string]string        // by a ComplexPattern's SelectFunc and signature, or as classHookName says
	fields      map[code.Field]code.Type // of Subtarget
}

func intern[T comparable](table map[T]*T, value T) *T {
	p := table[value]
	if p == nil {
		copied := value
		p = &copied
		table[value] = p
	}
	return p
}

// patternRows returns a row for each opcode at which p can match.
func (b *builder) patternRows(p *model.Pattern) []*row {
	l := b.lower(p)
	if len(l.missing) > 0 || l.reason.Message != "" {
		b.tree.Skipped = append(b.tree.Skipped, Skipped{p, l.missing, l.reason})
		return nil
	}
	if l.clashes {
		return nil // No node matches it.
	}
	l.keep()
	if len(l.rootKinds) == 0 {
		return []*row{{checks: l.checks, step: l.rule}}
	}
	rows := make([]*row, len(l.rootKinds))
	for i, kind := range l.rootKinds {
		rows[i] = &row{checks: slices.Clone(l.checks), step: l.rule}
		rows[i].checks[0].outcome.Node = kind
	}
	return rows
}

func (b *builder) hookRow(hook *model.SelectHook) *row {
	l := b.newLowering(nil)
	l.require(Test{Kind: Opcode, Place: b.root}, Outcome{Node: b.kinds[hook.Node.Opcode]}, noCheck)
	l.requireConditions(hook.Predicates)
	f := l.use(b.selectFunc(hook))
	l.keep() // A select hook is never skipped, so what it lacks is an error.
	return &row{checks: l.checks, step: &Hook{f}}
}

// undefRows selects an undefined value that no pattern took, as LLVM does.
func (b *builder) undefRows() []*row {
	instr := b.tree.Target.Instruction("IMPLICIT_DEF")
	if instr == nil || len(instr.Ins) > 0 {
		return nil
	}
	l := b.newLowering(nil)
	l.require(Test{Kind: Opcode, Place: b.root}, Outcome{Node: b.genericKind("ISD::UNDEF")}, noCheck)
	return []*row{{checks: l.checks, step: &Rule{InPlace: true, Value: &Operand{Kind: Built, Instr: &Instr{Instruction: instr}}}}}
}

// genericKind returns a kind that the runtime knows, whether or not the description does.
func (b *builder) genericKind(enum string) *NodeKind {
	if kind := b.kinds[enum]; kind != nil {
		return kind
	}
	op, ok := runtime.LookupOpcode(enum)
	if !ok {
		return nil
	}
	info, _ := new(runtime.Description).Node(op)
	b.kinds[enum] = &NodeKind{Enum: enum, Generic: op, NodeInfo: info}
	return b.kinds[enum]
}
