package machine

import (
	"math"
	"math/bits"
	"regexp"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
)

// A Part is an operand of an isel.Instr: a simple operand, or one part of a compound one.
type Part struct {
	*model.Operand
	Whole  *model.Operand
	TiedTo int // 1 + the index of its output, or 0
}

// Parts returns the operands of instr in the order of an isel.Instr, and how
// many are outs. A pattern fills an out that has a default, so that is an input.
func Parts(instr *model.Instruction) (parts []Part, outs int) {
	add := func(whole *model.Operand) {
		if len(whole.Sub) == 0 {
			parts = append(parts, Part{Operand: whole, Whole: whole})
		}
		for _, sub := range whole.Sub {
			parts = append(parts, Part{Operand: sub, Whole: whole})
		}
	}
	for _, out := range instr.Outs {
		if !out.Kind.HasDefault {
			add(out)
		}
	}
	outs = len(parts)
	for _, out := range instr.Outs {
		if out.Kind.HasDefault {
			add(out)
		}
	}
	for _, in := range instr.Ins {
		add(in)
	}
	for i := range parts {
		p, index := &parts[i], -1
		if to := p.Operand.TiedTo; to != nil {
			index = to.Index
		} else if to := p.Whole.TiedTo; to != nil && p.Index-p.Whole.Index < max(len(to.Sub), 1) {
			index = to.Index + p.Index - p.Whole.Index
		}
		p.TiedTo = 1 + slices.IndexFunc(parts[:i], func(out Part) bool { return out.Index == index })
	}
	return parts, outs
}

// A ValueHook is a method that accepts or encodes an immediate.
type ValueHook struct {
	Func *tree.Func
	// Types is set if Func is the predicate of an ImmLeaf, which sees a node.
	// That has the first type whose conditions hold; the last has none.
	Types []TypeInMode
}

// A TypeInMode is the type of an operand where some conditions hold.
type TypeInMode struct {
	Conditions []*tree.Func
	Type       runtime.MVT
}

// A signature is an impl.Signature whose kinds the encoding may yet narrow.
type signature struct {
	impl.Signature
	parts []Part
	kinds []kind
}

// A kind is an impl.Kind with how much its record says about the values.
type kind struct {
	impl.Kind
	hasRange bool // Min and Max are stated
}

// isBounded reports whether the description says which immediates k holds.
func (k *kind) isBounded() bool { return k.hasRange || k.Leaf != 0 || k.Value != 0 }

type kindOrGap struct {
	kind kind
	gap  *gap
}

// maxParts keeps 1 + the index of an operand within a byte.
const maxParts = math.MaxUint8

func (r *reader) signature(instr *model.Instruction) (*signature, *gap) {
	sig := &signature{Signature: impl.Signature{Variadic: instr.Variadic}}
	if sig.parts, _ = Parts(instr); len(sig.parts) > maxParts {
		return nil, gapAt(instr.Pos, "it is past the limit of %d operands", maxParts)
	}
	for _, part := range sig.parts {
		k, why := r.kind(part.Kind)
		if why != nil && !isPseudo(instr) {
			return nil, why
		}
		// The standard pseudo-instructions take classes and indices, whatever they declare.
		if why != nil || isStandard(instr) {
			k = kind{Kind: impl.Kind{Name: "unknown", Any: true}}
		}
		sig.kinds = append(sig.kinds, k)
	}
	var why *gap
	sig.Conditions, why = r.conditions(instr.Predicates)
	return sig, why
}

// keep adds a signature to the table, and returns its index.
func (r *reader) keep(sig *signature) uint32 {
	for i, part := range sig.parts {
		sig.Params = append(sig.Params, impl.Param{Kind: r.kinds.add(sig.kinds[i].Kind), TiedTo: uint8(part.TiedTo)})
	}
	return r.signatures.add(sig.Signature)
}

func (r *reader) conditions(predicates []*model.Predicate) (conditions []impl.Condition, why *gap) {
	for _, p := range predicates {
		f := r.tree.Condition(p)
		if f == nil {
			continue
		}
		if !r.use(f) {
			return nil, gapAt(p.Pos, "the predicate %s is beyond tdgo, and has no hook", p.Name)
		}
		i := place(&r.Conditions, f)
		if i == len(r.Rules.Conditions) {
			r.Rules.Conditions = append(r.Rules.Conditions, p.Name)
		}
		conditions = append(conditions, impl.Condition(i))
	}
	return conditions, nil
}

// use marks a block as needed, unless it has no method and need not have one.
func (r *reader) use(f *tree.Func) bool {
	if f.IsMissing() && !r.strict {
		return false
	}
	f.Used = true
	return true
}

func (r *reader) kind(of *model.OperandKind) (kind, *gap) {
	known, ok := r.kindOf[of]
	if !ok {
		known.kind.Name = of.Name
		known.gap = r.readKind(of, &known.kind)
		r.kindOf[of] = known
	}
	return known.kind, known.gap
}

func (r *reader) readKind(of *model.OperandKind, k *kind) *gap {
	switch {
	case of.Form == model.UnknownOperand:
		k.Any = true
	case len(of.Sub) > 0:
		return gapAt(of.Pos, "%s has parts, but is itself a part of an operand", of.Name)
	case of.Form == model.ValueOperand:
		return r.readImmediate(of, k)
	case len(of.Class) != 1 || of.Class.In(nil) == nil:
		return gapAt(of.Pos, "%s is not one register class on every subtarget", of.Name)
	default:
		k.Class, k.Optional = runtime.RegClass(of.Class.In(nil).Index+1), of.Is("OptionalRegister")
	}
	return nil
}

func (r *reader) readImmediate(of *model.OperandKind, k *kind) *gap {
	k.Min, k.Max, k.Relative = math.MinInt64, math.MaxInt64, of.OperandType == "OPERAND_PCREL"
	if def := of.As("ImmRange"); def != nil && def.IsSet("Step") {
		k.Min, k.Max, k.hasRange = r.Int(def, "Min"), r.Int(def, "Max"), true
		step := r.Int(def, "Step")
		if step <= 0 || step&(step-1) != 0 {
			r.errorf(of.Pos, "the step of %s is %d, which is not a power of two", of.Name, step)
		}
		k.ZeroBits = uint8(bits.TrailingZeros64(uint64(step)) % 64)
	}
	if def := of.As("ImmNames"); def != nil {
		k.Names = r.Texts(def, "Names")
		k.Min, k.Max, k.hasRange = max(k.Min, 0), min(k.Max, int64(len(k.Names)-1)), true
	}
	if k.Min > k.Max {
		r.errorf(of.Pos, "%s has no values: its range is from %d to %d", of.Name, k.Min, k.Max)
	}
	if def := of.As("ValueEncodedBy"); def != nil {
		f := r.tree.Hook(&of.Def, r.Text(def, "ValueHook"), "(value int64) (bits uint64, ok bool)")
		f.Used = true
		k.Value = r.addValueHook(ValueHook{Func: f})
	}
	return r.readLeaf(of, k)
}

func (r *reader) addValueHook(hook ValueHook) impl.Hook {
	r.ValueHooks = append(r.ValueHooks, hook)
	return impl.Hook(len(r.ValueHooks))
}

var mentionsDAG = regexp.MustCompile(`\bDAG\b`)

// readLeaf makes the code of an ImmLeaf a check on the operand.
func (r *reader) readLeaf(of *model.OperandKind, k *kind) *gap {
	p := of.Predicate
	if p == nil || p.Immediate == nil || p.IsAPFloat {
		return nil
	}
	// With a transform, the code is about the constant and not about the operand.
	if transform := optional.Def(of.Record, "OperandTransform"); transform != nil && optional.Text(transform, "XFormFunction") != "" {
		return nil
	}
	f := r.tree.Predicate(p)
	if mentionsDAG.MatchString(p.Immediate.Text) || f.UsesOperands {
		return gapAt(p.Immediate.Pos, "the code of %s needs a DAG, and an instruction has none", of.Name)
	}
	hook, widest := ValueHook{Func: f}, 0
	for _, in := range slices.Backward(of.Type) { // which puts the default mode last
		t, ok := runtime.LookupType(in.Value.Name)
		if !ok || in.Value.Kind != model.IntType || in.Value.Bits > 64 {
			t = runtime.I64
		}
		widest = max(widest, t.Bits())
		conditions, why := r.modeConditions(in.Mode)
		if why != nil {
			return why
		}
		hook.Types = append(hook.Types, TypeInMode{conditions, t})
	}
	if !r.use(f) {
		return gapAt(p.Immediate.Pos, "the code of %s is beyond tdgo, and has no hook", of.Name)
	}
	hook.Types[len(hook.Types)-1].Conditions = nil
	k.Leaf = r.addValueHook(hook)
	if !k.hasRange { // The code relies on Imm being sign-extended from its type.
		k.Min = -1 << (widest - 1)
		k.Max = ^k.Min
	}
	return nil
}

func (r *reader) modeConditions(mode *model.Mode) (funcs []*tree.Func, why *gap) {
	if mode.Features != "" {
		return nil, gapAt(mode.Pos, "the mode %s has no list of Predicates", mode.Name)
	}
	conditions, why := r.conditions(mode.Predicates)
	for _, c := range conditions {
		funcs = append(funcs, r.Conditions[c])
	}
	return funcs, why
}

// named returns the index and number of the parts that a name stands for; the number is 0 if there are none.
func (sig *signature) named(name string) (first, count int) {
	if i := slices.IndexFunc(sig.parts, func(p Part) bool { return p.Whole.Name == name }); i >= 0 && name != "" {
		return i, max(len(sig.parts[i].Whole.Sub), 1)
	}
	if i := slices.IndexFunc(sig.parts, func(p Part) bool { return p.Name == name }); i >= 0 && name != "" {
		return i, 1
	}
	return 0, 0
}

func (sig *signature) names(yield func(string) bool) {
	for _, p := range sig.parts {
		if !yield(p.Name) || !yield(p.Whole.Name) {
			return
		}
	}
}

// label returns a name for the part in a message.
func (p Part) label() string {
	if p.Name == "" {
		return "a part of $" + p.Whole.Name
	}
	return "$" + p.Name
}
