// Package machine reads what a description says beyond selection: features,
// scheduling models, assembly syntax and encodings.
//
// The result is the tables that runtime/impl reads, and the methods that their
// hooks stand for. What a description leaves to LLVM's C++ is a gap: the
// instruction is refused at run time or, if the description has an Assembler
// that IsComplete, the gap is an error.
package machine

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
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

	Clobbers [][]*model.Register // for each instruction, its Defs and then what its optional outputs may set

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
		instructions: model.ByRecord(target.Instructions),
		predicates:   model.ByRecord(target.Predicates),
		operandKinds: model.ByRecord(target.OperandKinds),
		registers:    model.ByRecord(target.Registers),
	}
	r.readAssembler()
	r.readRegisters()
	r.readClobbers()
	r.readFeatures()
	r.readTimings()
	r.readInstructions()
	r.warnOfDelaySlots()
	return r.Machine, r.Diagnostics
}

func (r *reader) readAssembler() {
	for i, def := range r.records.Instances("Assembler") {
		if !def.IsSet("IsComplete") { // some other class of that name
			return
		}
		if i > 0 {
			r.Diagnostics = append(r.Diagnostics, tdfront.Errorf(def.Pos(), "a description has at most one Assembler").
				WithNote(r.assembler.Pos(), "the first is here"))
			return
		}
		r.assembler, r.strict = def, r.Bool(def, "IsComplete")
		r.MayCollide = optional.IsFalse(def, "HasDistinctEncodings")
	}
}

// warnOfDelaySlots names the first instruction that would run whatever came to follow it.
func (r *reader) warnOfDelaySlots() {
	for _, instr := range r.target.Instructions {
		if instr.Flags.Has(model.HasDelaySlot) && !instr.Is("ExpandedBy") {
			r.Diagnostics = append(r.Diagnostics, tdfront.Warningf(instr.Site(),
				"%s has a delay slot, and tdgo fills none; clear hasDelaySlot, and select a pseudo-instruction that expands to it and its slot", instr.Name))
			return
		}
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

// isStandard reports whether every target has instr.
func isStandard(instr *model.Instruction) bool { return instr.Namespace == "TargetOpcode" }

func isPseudo(instr *model.Instruction) bool {
	return instr.Flags.Has(model.IsPseudo) || isStandard(instr) || instr.Is("ExpandedBy")
}

// hook returns the number, in a list, of the method that a field of one of def's mix-ins names.
func (r *reader) hook(list *[]*tree.Func, def *model.Def, class, field, signature string) impl.Hook {
	f := r.tree.Hook(def, r.Text(def.As(class), field), signature)
	f.Used = true
	return impl.Hook(place(list, f) + 1)
}
