// Package lower turns a function's operations into a target's instructions on
// virtual registers.
//
// It first divides the function into regions: runs of operations with one entry,
// from which only traps lead out before the end. A value that another region needs
// either travels in a virtual register or, if it is cheap, is made again there.
// Each region is written out as an outline, which stands alone. That becomes a DAG,
// which is legalized, selected and scheduled, unless a memo has its instructions.
//
// These values cross between regions in a special way:
//
//   - A constant, a comparison, or a small offset that is used only as an address is made
//     again, and so folds into an immediate, a branch or an access.
//   - With a memo, so is a pinned register, and on x86-64 its sum with an index, until the
//     block ends or the register may change.
//   - A constant that needs a register, in a loop with no call, is made once before the
//     innermost loop, up to a third of the registers of its kind.
//   - An integer narrower than any register is extended once where it is made, if a
//     comparison, extension or call needs that as often. Otherwise its upper bits are undefined.
package lower

import (
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// Options say how to lower.
type Options struct {
	Pinned    []runtime.Reg
	AddsIndex bool // an access can add two registers
	Memoize   bool // as in codegen.Options
	Translate Translator
}

// A Translator adds the instructions for a DAG to a function. They will be in the given block.
type Translator func(dag *runtime.DAG, block runtime.Block, out *mir.Function) error

// A Lowerer lowers one function after another, and keeps its memory.
type Lowerer struct {
	desc      *runtime.Description
	roles     *isel.Roles
	boolean   runtime.MVT
	addsIndex bool
	carriers  carriers
	builder   builder
	memo      *memo // or nil

	in  *ir.Function
	out *mir.Function
	err error

	values      []valueState // by ir.Value
	resultsAt   valueState   // the address for the function's results, if they are in memory
	blocks      []blockState // by ir.Block
	heads       []ir.Block   // by region: the head of its run of blocks
	pending     []ir.Value   // parameters whose arguments have yet to be extended
	pinnedSince ir.Value     // while surveying: no pinned register has changed since this value

	// The region being lowered.
	outline
	region region
	block  runtime.Block
	tag    runtime.Tag

	edgeState
	hoister
}

// New returns a Lowerer. The convention must have 64-bit addresses.
func New(target isel.Target, convention *isel.Convention, options Options) *Lowerer {
	l := &Lowerer{desc: target.Description(), roles: target.Roles(), boolean: target.BooleanType(), addsIndex: options.AddsIndex}
	for t := runtime.I1; t <= runtime.F64; t++ {
		l.carriers[t] = carrierOf(t, convention)
	}
	l.builder = builder{
		dag: runtime.NewDAG(l.desc), convention: convention, carriers: &l.carriers,
		pinned: options.Pinned, translate: options.Translate,
	}
	if options.Memoize {
		l.memo = newMemo(target, &l.builder)
	}
	return l
}

// Lower overwrites out with the instructions for in.
func (l *Lowerer) Lower(in *ir.Function, out *mir.Function) error {
	out.Reset()
	l.in, l.out, l.err = in, out, l.builder.startFunction(in, out)
	l.values, l.blocks = flat.Zeroed(l.values, len(in.Instrs)), flat.Zeroed(l.blocks, len(in.Blocks))
	// Most functions need no more than this, and growing by steps would touch several times the memory.
	out.List.Instrs, out.Blocks = slices.Grow(out.List.Instrs, len(in.Instrs)), slices.Grow(out.Blocks, 2*len(in.Blocks))
	l.findRegions()
	l.resetHoisting()
	for b := range l.blocks {
		if l.blocks[b].role == head && l.err == nil {
			l.lowerRun(ir.Block(b))
		}
	}
	l.fillPreheaders()
	l.in, l.out = nil, nil
	return l.err
}

// lowerRun lowers a head, and the blocks that continue it, into one block.
func (l *Lowerer) lowerRun(first ir.Block) {
	block := &l.in.Blocks[first]
	l.begin(l.blocks[first].lowered, first)
	l.startRegion(l.values[block.First].home)
	if first == ir.Entry {
		l.receiveArguments()
	} else {
		l.receiveParams(block)
	}
	for b := first; ; b = l.blocks[b].next {
		block = &l.in.Blocks[b]
		for v := block.Body; v < block.End; v++ {
			if home := l.values[v].home; home != l.region {
				l.finishRegion()
				l.startRegion(home)
			}
			if v != block.Terminator() && !l.values[v].isRepeated {
				l.operation(v)
			}
		}
		if l.terminator(b); l.blocks[b].next == ir.NoBlock {
			return
		}
	}
}

// begin starts a block that stands for some or all of source.
func (l *Lowerer) begin(b runtime.Block, source ir.Block) {
	l.block, l.loop = b, l.in.Blocks[source].Loop
	l.describe(b, source)
	l.out.Begin(b)
}

func (l *Lowerer) describe(b runtime.Block, source ir.Block) {
	from, to := &l.in.Blocks[source], &l.out.Blocks[b]
	last := &l.in.Instrs[from.Terminator()]
	to.Depth, to.Tag, to.Cold = from.LoopDepth, last.Tag, l.isRare(source)
}

func (l *Lowerer) startRegion(r region) {
	l.region = r
	l.resetOutline(l.tag)
}

// finishRegion adds the instructions for the outline.
func (l *Lowerer) finishRegion() {
	if l.err != nil || len(l.steps) == 1 {
		return
	}
	start := len(l.out.List.Instrs)
	if l.memo == nil || !l.memo.lower(&l.outline, l.block, l.out) {
		l.builder.function = l.out
		l.err = l.builder.lower(&l.outline, l.block, l.out)
		l.builder.function = nil
	}
	if l.err == nil {
		l.hoistConstants(l.out.List.Instrs[start:])
	}
}

func (l *Lowerer) fail(tag runtime.Tag, message string) {
	if l.err == nil {
		l.err = &runtime.BuildError{Tag: tag, Message: message}
	}
}
