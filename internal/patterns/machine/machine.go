// Package machine reads what a description says beyond selection: features,
// scheduling models, assembly syntax and encodings.
//
// The result is the tables that package mc reads, and the methods that their
// hooks stand for. What a description leaves to LLVM's C++ is a gap: the
// instruction is refused at run time or, if the description has an Assembler
// that IsComplete, the gap is an error.
package machine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/tdfront"
)

// A Machine holds the tables of a target. Their pointers to one another, and
// to the Description, are nil.
type Machine struct {
	Registers  []Register // for each of the target's
	SpillSizes []int      // for each register class, in bytes

	Catalog      impl.Catalog
	Processors   []Processor          // from 1
	Models       []runtime.SchedModel // the first is for no processor
	SchedClasses []runtime.SchedClassInfo
	SchedOf      []runtime.SchedClass // for each instruction

	Rules      impl.Rules
	Conditions []*tree.Func // for each impl.Condition
	ValueHooks []ValueHook  // from 1, as are all hooks

	Printer    impl.Printer
	PrintHooks []*tree.Func

	Encoder      impl.Encoder
	EncodeHooks  []*tree.Func
	FormatFields []FormatField
	Formats      [][]FormatValue

	MayCollide bool // The description does not claim that encodings are distinct.

	Shared [][]*model.Instruction       // the groups that may have the same bytes
	Lossy  map[*model.Instruction][]int // the Parts that need not be read back from them
}

// A reader builds a Machine.
type reader struct {
	tdfront.Reader
	*Machine
	records *tdfront.Records
	tree    *tree.Tree
	target  *model.Target

	assembler *tdfront.Record // or nil
	strict    bool            // a gap is an error
	reported  map[gap]bool

	instructions map[*tdfront.Record]*model.Instruction
	predicates   map[*tdfront.Record]*model.Predicate
	operandKinds map[*tdfront.Record]*model.OperandKind
	registers    map[*tdfront.Record]*model.Register

	kindOf     map[*model.OperandKind]kindOrGap
	kinds      pool[impl.Kind]
	signatures pool[impl.Signature]
	tails      pool[impl.Tail]
	layouts    pool[impl.Layout]
	formats    pool[[]FormatValue]
}

// Load reads the tables of t's target, and marks the methods that they need as used.
func Load(records *tdfront.Records, t *tree.Tree) (*Machine, tdfront.Diagnostics) {
	target := t.Target
	r := &reader{
		Machine: new(Machine), records: records, tree: t, target: target,
		reported: map[gap]bool{}, kindOf: map[*model.OperandKind]kindOrGap{},
		instructions: byRecord(target.Instructions, func(x *model.Instruction) *model.Def { return &x.Def }),
		predicates:   byRecord(target.Predicates, func(x *model.Predicate) *model.Def { return &x.Def }),
		operandKinds: byRecord(target.OperandKinds, func(x *model.OperandKind) *model.Def { return &x.Def }),
		registers:    byRecord(target.Registers, func(x *model.Register) *model.Def { return &x.Def }),
	}
	r.readAssembler()
	r.readRegisters()
	r.readFeatures()
	r.readTimings()
	r.readInstructions()
	return r.Machine, r.Diagnostics
}

func (r *reader) readAssembler() {
	for i, def := range r.defs("Assembler") {
		if !def.IsSet("IsComplete") { // some other class of that name
			return
		}
		if i > 0 {
			r.Diagnostics = append(r.Diagnostics, tdfront.Errorf(def.Pos(), "a description has at most one Assembler").
				WithNote(r.assembler.Pos(), "the first is here"))
			return
		}
		r.assembler, r.strict = def, r.Bool(def, "IsComplete")
		r.MayCollide = integer(def, "HasDistinctEncodings", 1) == 0
	}
}

func (r *reader) readInstructions() {
	r.startPrinter()
	r.startEncoder()
	variant := r.variant()
	for _, instr := range r.target.Instructions {
		sig, why := r.signature(instr)
		if why != nil {
			sig = &signature{Signature: impl.Signature{Refusal: r.refuse(instr, "checked", why)}}
		}
		if r.assembler != nil {
			r.Encoder.Encodings = append(r.Encoder.Encodings, r.encoding(instr, sig))
		}
		r.Printer.Spellings = append(r.Printer.Spellings, r.spelling(instr, sig, variant))
		r.Rules.SignatureOf = append(r.Rules.SignatureOf, r.keep(sig))
	}
	r.Rules.Signatures, r.Printer.Tails, r.Encoder.Layouts, r.Formats = r.signatures.all, r.tails.all, r.layouts.all, r.formats.all
	if r.assembler != nil {
		r.readCompressions()
		r.readSharing()
	}
	r.Rules.Kinds = r.kinds.all
}

// PrintRefusal says why an instruction that is not a pseudo-instruction cannot be printed, or returns "".
func (m *Machine) PrintRefusal(instr *model.Instruction) string {
	if isPseudo(instr) {
		return ""
	}
	return m.Printer.Tails[m.Printer.Spellings[instr.Index].Tail].Refusal
}

// EncodeRefusal is as PrintRefusal, for encoding.
func (m *Machine) EncodeRefusal(instr *model.Instruction) string {
	if isPseudo(instr) || m.Encoder.Refusal != "" {
		return m.Encoder.Refusal
	}
	return m.Encoder.Layouts[m.Encoder.Encodings[instr.Index].Layout].Refusal
}

// A gap is something that keeps tdgo from printing or encoding an instruction.
type gap struct {
	pos tdfront.Pos
	why string
}

func gapAt(pos tdfront.Pos, format string, args ...any) *gap {
	return &gap{pos, fmt.Sprintf(format, args...)}
}

// refuse returns what to say at run time about a gap, and reports it if that is due.
func (r *reader) refuse(instr *model.Instruction, verb string, g *gap) string {
	if r.strict && !isStandard(instr) {
		r.report(instr, verb, g)
	}
	return "cannot be " + verb + ": " + g.why
}

// report makes an error of a gap, once for all the instructions that have it.
func (r *reader) report(instr *model.Instruction, verb string, g *gap) {
	if r.reported[*g] {
		return
	}
	r.reported[*g] = true
	d := tdfront.Errorf(g.pos, "%s cannot be %s: %s", instr.Name, verb, g.why)
	if g.pos != instr.Pos {
		d = d.WithNote(instr.Pos, "%s is defined here", instr.Name)
	}
	r.Diagnostics = append(r.Diagnostics, d.In(instr.Record))
}

func (r *reader) errorf(pos tdfront.Pos, format string, args ...any) {
	r.Diagnostics = append(r.Diagnostics, tdfront.Errorf(pos, format, args...))
}

// complain reports a mistake that other descriptions are allowed, as they may rely on more of LLVM.
func (r *reader) complain(pos tdfront.Pos, format string, args ...any) {
	if g := gapAt(pos, format, args...); r.strict && !r.reported[*g] {
		r.reported[*g] = true
		r.errorf(pos, "%s", g.why)
	}
}

// isStandard reports whether every target has instr.
func isStandard(instr *model.Instruction) bool { return instr.Namespace == "TargetOpcode" }

func isPseudo(instr *model.Instruction) bool {
	return instr.Flags.Has(model.IsPseudo) || isStandard(instr) || instr.Is("ExpandedBy")
}

// defs returns the defs of a class in order of definition.
func (r *reader) defs(class string) []*tdfront.Record {
	defs := r.records.DerivedFrom(class)
	slices.SortFunc(defs, func(a, b *tdfront.Record) int { return cmp.Compare(a.ID(), b.ID()) })
	return defs
}

// hook returns the number, in a list, of the method that a field of one of def's mix-ins names.
func (r *reader) hook(list *[]*tree.Func, def *model.Def, class, field, signature string) impl.Hook {
	f := r.tree.Hook(def, r.Text(def.As(class), field), signature)
	f.Used = true
	return impl.Hook(place(list, f) + 1)
}

// place returns the index of x in a list, to which it is added if need be.
func place[T comparable](list *[]T, x T) int {
	if i := slices.Index(*list, x); i >= 0 {
		return i
	}
	*list = append(*list, x)
	return len(*list) - 1
}

func byRecord[T any](items []T, def func(T) *model.Def) map[*tdfront.Record]T {
	index := make(map[*tdfront.Record]T, len(items))
	for _, item := range items {
		index[def(item).Record] = item
	}
	return index
}

// A pool holds one of each row of a table.
type pool[T any] struct {
	all   []T
	index map[string]uint32
}

func (p *pool[T]) add(row T) uint32 {
	key := fmt.Sprintf("%#v", row)
	i, ok := p.index[key]
	if !ok {
		if p.index == nil {
			p.index = map[string]uint32{}
		}
		i, p.all = uint32(len(p.all)), append(p.all, row)
		p.index[key] = i
	}
	return i
}

// These read fields that a record may lack, as those of other versions of LLVM do.

func text(def *tdfront.Record, field string) string {
	s, _ := def.Value(field).(tdfront.String)
	return s.Text
}

func integer(def *tdfront.Record, field string, otherwise int) int {
	if n, ok := tdfront.AsInt(def.Value(field)); ok {
		return int(n)
	}
	return otherwise
}

func record(def *tdfront.Record, field string) *tdfront.Record {
	other, _ := def.Value(field).(*tdfront.Record)
	return other
}

func elements(def *tdfront.Record, field string) []tdfront.Value {
	list, ok := def.Value(field).(tdfront.List)
	if !ok {
		return nil
	}
	values := make([]tdfront.Value, list.Len())
	for i, v := range list.All() {
		values[i] = v
	}
	return values
}

func records(def *tdfront.Record, field string) []*tdfront.Record {
	var defs []*tdfront.Record
	for _, v := range elements(def, field) {
		if other, ok := v.(*tdfront.Record); ok {
			defs = append(defs, other)
		}
	}
	return defs
}

func fieldPos(def *tdfront.Record, name string) tdfront.Pos {
	if field, ok := def.Field(name); ok && field.Pos().IsValid() {
		return field.Pos()
	}
	return def.Pos()
}
