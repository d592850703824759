package tree

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// A Func is a method of the selector that the tree calls: a block of the
// description, or a hand-written hook.
type Func struct {
	Kind FuncKind
	Name string
	Def  *model.Def // the record that asks for it

	Block *model.Block // nil if the record has no code
	Code  *code.Block  // Block as read, if the method is to be written from it

	// IsHook says that the method is hand-written. If it is not and Code is nil,
	// the method is missing, and Why says why.
	IsHook bool
	Why    tdfront.Diagnostic
	// IsWrong says that Block has a mistake, and is not just beyond translating.
	IsWrong bool

	Used bool // by the generated code

	signature string // of an OtherFunc

	UsesOperands bool                  // of a PredicateFunc
	Complex      *model.ComplexPattern // of a ComplexFunc
}

// IsMissing reports whether f has neither a hook nor a block that can be written as Go.
func (f *Func) IsMissing() bool { return !f.IsHook && f.Code == nil }

// WantsRoot reports whether a ComplexFunc also takes the node being selected.
func (f *Func) WantsRoot() bool { return f.Complex.Properties.Has(model.SDNPWantRoot) }

// WantsParent reports whether a ComplexFunc also takes the user of its value.
func (f *Func) WantsParent() bool { return f.Complex.Properties.Has(model.SDNPWantParent) }

// Signature returns f's parameters and results, as in "(n *runtime.SDNode) bool".
func (f *Func) Signature() string {
	switch f.Kind {
	case ConditionFunc:
		return "() bool"
	case PredicateFunc:
		if f.UsesOperands {
			return "(N *runtime.SDNode, Operands ...runtime.SDValue) bool"
		}
		return "(N *runtime.SDNode) bool"
	case TransformFunc:
		return "(N *runtime.SDNode) runtime.SDValue"
	case SelectFunc:
		return "(n *runtime.SDNode) *runtime.SDNode"
	case ComplexFunc:
		params := "v runtime.SDValue"
		if f.WantsParent() {
			params = "parent *runtime.SDNode, " + params
		}
		if f.WantsRoot() {
			params = "root *runtime.SDNode, " + params
		}
		return "(" + params + ") (" + strings.Repeat("runtime.SDValue, ", f.Complex.NumOperands) + "bool)"
	default:
		return f.signature
	}
}

// A FuncKind gives the signature of a Func.
type FuncKind uint8

// The kinds of method.
const (
	ConditionFunc FuncKind = iota
	PredicateFunc
	TransformFunc
	ComplexFunc
	SelectFunc
	OtherFunc // not called by the tree; see Tree.Hook
)

func (b *builder) conditionFunc(p *model.Predicate) *Func {
	return b.blockFunc(Func{Kind: ConditionFunc, Name: "condition_", Def: &p.Def, Block: p.Cond}, code.Condition)
}

func (b *builder) transformFunc(t *model.Transform) *Func {
	return b.blockFunc(Func{Kind: TransformFunc, Name: "transform_", Def: &t.Def, Block: t.Code}, code.Transform)
}

// predicateFunc returns nil if p has only built-in checks.
func (b *builder) predicateFunc(p *model.NodePredicate) *Func {
	f := Func{Kind: PredicateFunc, Name: "predicate_", Def: &p.Def, Block: p.Immediate, UsesOperands: p.UsesOperands}
	switch {
	case p.Immediate == nil && p.Code == nil:
		return nil
	case p.Immediate == nil:
		f.Block = p.Code
		return b.blockFunc(f, code.NodePredicate)
	case p.Code != nil:
		f.Block = nil // One method cannot be both blocks, and neither may be dropped.
	}
	return b.blockFunc(f, code.ImmediateKind(p.IsAPInt, p.IsAPFloat))
}

// blockFunc completes and returns the one Func of a record with a block. Its Name is given as a prefix.
func (b *builder) blockFunc(f Func, kind code.Kind) *Func {
	if known := b.funcs[f.Def]; known != nil {
		return known
	}
	prefix := f.Name
	f.Name = b.methodNames.Claim(prefix + goname.Word(f.Def.Name))
	added := b.addFunc(f)
	if added.IsHook || added.Block == nil {
		return added
	}
	added.read(kind)
	b.claimFields(added)
	if name := b.classHookName(prefix, added); name != "" && added.Code == nil {
		added.Name, added.IsHook = name, b.hasHook(name)
	}
	return added
}

// claimFields notes the fields of Subtarget that a C++ block reads. It needs a
// hook instead if one of them has another type already.
func (b *builder) claimFields(f *Func) {
	if f.Code == nil || f.Block.IsGo() {
		return
	}
	if b.fields == nil {
		b.fields = map[code.Field]code.Type{}
		for _, feature := range b.tree.Target.Features {
			if feature.Value == "true" || feature.Value == "false" {
				b.fields[code.FieldNamed(feature.FieldName)] = code.Bool
			}
		}
	}
	reads := slices.Clone(f.Code.Settings)
	for _, name := range f.Code.Fields {
		reads = append(reads, code.Setting{Field: name, Type: code.Bool})
	}
	for _, read := range reads {
		if t, isTaken := b.fields[read.Field]; isTaken && t != read.Type || read.Field == "Processor" || read.Field == "PointerType" {
			f.Code, f.Why = nil, tdfront.Errorf(f.Block.Pos, "it would read Subtarget.%s, which has another use", read.Field)
			return
		}
		b.fields[read.Field] = read.Type
	}
}

func (f *Func) read(kind code.Kind) {
	block, err := code.Read(f.Block.Text, f.Block.Language, kind)
	var fault *code.Error
	switch {
	case errors.As(err, &fault):
		f.IsWrong = true
	case f.Block.Language == code.CPP && block.Unchecked != nil:
		fault = block.Unchecked
	default:
		f.Code = block
		return
	}
	f.Why = tdfront.Errorf(f.Block.Literal.PosAt(fault.Offset), "%s", fault.Msg)
}

func (b *builder) complexFunc(c *model.ComplexPattern) *Func {
	if known := b.funcs[&c.Def]; known != nil {
		return known
	}
	return b.addFunc(Func{Kind: ComplexFunc, Name: b.hookNames[hookKey(c)], Def: &c.Def, Complex: c})
}

func (b *builder) selectFunc(h *model.SelectHook) *Func {
	return b.addFunc(Func{Kind: SelectFunc, Name: goname.Ident(h.Method), Def: &h.Def})
}

func (b *builder) addFunc(f Func) *Func {
	if known := b.funcs[f.Def]; known != nil {
		return known
	}
	f.IsHook = b.hasHook(f.Name)
	b.funcs[f.Def] = &f
	b.tree.Funcs = append(b.tree.Funcs, &f)
	return &f
}

// addGoFuncs adds the Go blocks and the hooks that no pattern needs: they are
// checked like the rest, and hooks may call them.
func (b *builder) addGoFuncs() {
	target := b.tree.Target
	for _, p := range target.Predicates {
		if p.Cond.IsGo() {
			b.conditionFunc(p)
		}
	}
	for _, p := range target.NodePredicates {
		if p.Code.IsGo() || p.Immediate.IsGo() {
			b.predicateFunc(p)
		}
	}
	for _, t := range target.Transforms {
		if t.Code.IsGo() {
			b.transformFunc(t)
		}
	}
	for _, c := range target.ComplexPatterns {
		b.complexFunc(c)
	}
}
