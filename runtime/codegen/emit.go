package codegen

import (
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime/codegen/internal/encode"
	"github.com/tdgo/tdgo/runtime/codegen/internal/frame"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/layout"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An emitter has the passes after allocation: placeSlots, orderBlocks and encode.
type emitter struct {
	target  Target
	traits  isel.Traits
	options Options // only what a Code records
	frame   frame.Frame
	plan    layout.Plan
	encoder *encode.Encoder
	latest  []int32 // by symbol, 1 + the index of the last call of it
}

// newEmitter copies what it keeps of options, since each Code shares that.
func newEmitter(target Target, options *Options) (*emitter, error) {
	framer, err := framerOf(target)
	if err != nil {
		return nil, err
	}
	e := &emitter{target: target, traits: framer.Traits()}
	e.options.Reserved, e.options.Pinned = slices.Clone(options.Reserved), slices.Clone(options.Pinned)
	if options.Guard != nil {
		kept := *options.Guard
		e.options.Guard = &kept
	}
	if e.encoder, err = encode.New(target, framer, e.options.Guard); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *emitter) placeSlots(f *mir.Function) error {
	return e.frame.Place(f, e.target.Description(), &e.traits)
}

func (e *emitter) orderBlocks(f *mir.Function) {
	e.plan.Arrange(f, e.target.Roles().Copy)
	if e.options.Guard != nil {
		e.plan.PlacePolls(e.target.Description(), e.frame.Calls)
	}
}

// encode returns the code of f, which came from source.
func (e *emitter) encode(source *ir.Function, f *mir.Function) (*Code, error) {
	e.encoder.Add(f, &e.frame, &e.plan, mir.Exit{Code: uint32(StackOverflow), Tag: source.Tag})
	asm := e.encoder.Asm
	bytes, size, err := asm.Finish()
	if err != nil {
		return nil, err
	}
	code := &Code{
		Name:      source.Name,
		Signature: Signature{slices.Clone(source.Signature.Params), slices.Clone(source.Signature.Results)},

		Target: e.target.Description().Name, Convention: e.target.Convention().Name,
		Reserved: e.options.Reserved, Pinned: e.options.Pinned, Guard: e.options.Guard,

		Callees: e.callees(source),
		Bytes:   bytes, Size: int(size), FrameSize: int(e.frame.Size),

		Relocations: make([]Relocation, len(asm.Uses)),
		Spans:       make([]Span, len(asm.Spans)),
		Traps:       make([]TrapSite, len(e.encoder.Traps)),
	}
	for i, use := range asm.Uses {
		code.Relocations[i] = Relocation{asm.Offset(use.At), AddressRelocation, use.Symbol.Name, use.Symbol.Offset}
		if use.IsCall {
			code.Relocations[i].Kind = CallRelocation
		}
	}
	for i, span := range asm.Spans {
		code.Spans[i] = Span{asm.Offset(span.Start), span.Tag}
	}
	for i, trap := range e.encoder.Traps {
		code.Traps[i] = TrapSite{asm.Offset(trap.At), trap.Tag, TrapCode(trap.Code)}
	}
	return code, nil
}

// callees lists the direct calls of f, but for those that are like the last of their symbol.
func (e *emitter) callees(f *ir.Function) []Callee {
	e.latest = flat.Zeroed(e.latest, len(f.Symbols))
	callees, types := make([]Callee, 0, len(f.Symbols)), slices.Clone(f.Types)
	signature := func(c ir.Callee) Signature {
		return Signature{slices.Clip(types[c.Params.Start:c.Params.End]), slices.Clip(types[c.Results.Start:c.Results.End])}
	}
	for i, c := range f.Callees {
		if c.Symbol == ir.Indirect {
			continue
		}
		if last := e.latest[c.Symbol]; last == 0 || !signature(f.Callees[last-1]).Equal(signature(c)) {
			callees, e.latest[c.Symbol] = append(callees, Callee{f.Symbols[c.Symbol], signature(c)}), int32(i+1)
		}
	}
	return callees
}
