package codegen

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/nilcheck"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/alloccheck"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/loops"
	"github.com/tdgo/tdgo/runtime/codegen/internal/lower"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/regalloc"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Compiler compiles functions for one target. It keeps its memory from one to
// the next, and belongs, with its target, to one goroutine at a time.
type Compiler struct {
	target    Target
	options   Options
	registers mir.Registers
	passes    []pass
	watch     stopwatch

	improver  loops.Improver
	lowerer   *lower.Lowerer
	scheduler isel.Scheduler
	allocator *regalloc.Allocator
	emitter   *emitter

	// The function being compiled, in each of its forms.
	source      *ir.Function
	machine     mir.Function
	unallocated mir.Function
	code        *Code
}

type pass struct {
	name    string
	run     func() error
	isCheck bool
}

// pipeline returns every pass, in order.
func (c *Compiler) pipeline() []pass {
	m := &c.machine
	return []pass{
		{name: "verify", isCheck: true, run: func() error { return ir.Verify(c.source) }},
		{name: "loops", run: func() error { c.source = c.improver.Improve(c.source); return nil }},
		{name: "verify", isCheck: true, run: func() error { return ir.Verify(c.source) }},
		{name: "lower", run: func() error { return c.lowerer.Lower(c.source, m) }}, // It calls translate.
		{name: "check", isCheck: true, run: func() error { c.unallocated.CopyFrom(m); return nil }},
		{name: "allocate", run: func() error { return c.allocator.Allocate(m) }},
		{name: "check", isCheck: true, run: func() error { return alloccheck.Check(c.target, c.registers, &c.unallocated, m) }},
		{name: "frame", run: func() error { return c.emitter.placeSlots(m) }},
		{name: "layout", run: func() error { c.emitter.orderBlocks(m); return nil }},
		{name: "encode", run: func() (err error) { c.code, err = c.emitter.encode(c.source, m); return err }},
	}
}

// translate takes one DAG to instructions.
func (c *Compiler) translate(dag *runtime.DAG, block runtime.Block, out *mir.Function) error {
	reach := func(stage Stage, by string) {
		if c.watch.charge(by); c.options.Inspect != nil {
			c.options.Inspect(stage, block, dag)
			c.watch.start()
		}
	}
	reach(Built, "lower")
	if err := c.target.Legalize(dag); err != nil {
		return err
	}
	reach(Legalized, "legalize")
	if err := c.target.Select(dag); err != nil {
		return err
	}
	reach(Selected, "select")
	err := c.scheduler.Schedule(&out.List, c.target, dag, &out.Virtuals)
	c.watch.charge("schedule")
	return err
}

// NewCompiler returns a Compiler for a target, whose features must not change afterwards.
func NewCompiler(target Target, options Options) (*Compiler, error) {
	if nilcheck.IsNil(target) {
		return nil, errors.New("a compiler needs a target")
	}
	convention := target.Convention()
	if convention == nil || convention.PointerType() != ir.Pointer || target.Framer() == nil {
		return nil, &isel.UnsupportedError{
			Target: target.Description().Name,
			What:   "compile functions with these features: that takes 64-bit addresses, a calling convention and frames",
		}
	}
	c := &Compiler{target: target, options: options, watch: stopwatch{isOn: options.TimePasses}}
	var err error
	if c.registers, err = options.registers(target, convention); err != nil {
		return nil, err
	}
	if c.allocator, err = regalloc.New(target, c.registers); err != nil {
		return nil, err
	}
	if c.emitter, err = newEmitter(target, &options); err != nil {
		return nil, err
	}
	c.allocator.KeepOrigins = options.Check
	c.improver.Machine = loops.Machine{
		Registers: len(target.Description().Class(convention.Classes[ir.Pointer]).Registers),
		MaxScale:  c.emitter.traits.MaxScale,
	}
	c.lowerer = lower.New(target, convention, lower.Options{
		Pinned: slices.Clone(options.Pinned), AddsIndex: c.emitter.traits.MaxScale > 0, Memoize: options.Memoize, Translate: c.translate,
	})
	c.passes = slices.DeleteFunc(c.pipeline(), func(p pass) bool { return p.isCheck && !options.Check })
	return c, nil
}

// Compile returns the machine code of f. If the target lacks an operation, the
// error wraps an [*isel.LegalizeError]. After an error c can still be used.
func (c *Compiler) Compile(f *Function) (*Code, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	if f == nil || len(f.body.Blocks) == 0 {
		return nil, errors.New("there is no function to compile; get one from Builder.Finish or Parse")
	}
	c.source = &f.body
	defer func() { c.source, c.code = nil, nil }()
	c.watch.start()
	for _, p := range c.passes {
		if err := p.run(); err != nil {
			return nil, fmt.Errorf("function %q: %w", f.Name(), err)
		}
		c.watch.charge(p.name)
	}
	return c.code, nil
}

func (c *Compiler) checkMade() error {
	if c == nil || c.target == nil {
		return errors.New("there is no compiler; get one from NewCompiler")
	}
	return nil
}
