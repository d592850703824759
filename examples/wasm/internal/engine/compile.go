// Package engine compiles WebAssembly modules, links their instances and runs them.
package engine

import (
	"cmp"
	"fmt"
	goruntime "runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/examples/wasm/internal/translate"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
)

// Options say how to compile.
type Options struct {
	// NewTarget is called by each goroutine that compiles.
	NewTarget func() (codegen.Target, error)
	NoMemo    bool // select every DAG, though it repeats an earlier one
	Check     bool // run codegen's verifiers
	Time      bool // fill in Compiled.Times
}

// A Compiled is a module's machine code, which any number of instances can load.
type Compiled struct {
	Codes   []*codegen.Code
	Workers int
	Times   []codegen.PassTime // summed over the workers

	unit *translate.Unit
}

// Module returns what was compiled.
func (c *Compiled) Module() *module.Module { return c.unit.Module }

// newCompiler returns a compiler that keeps an instance's home in a register that calls preserve.
func newCompiler(target codegen.Target, options Options) (*codegen.Compiler, error) {
	return jit.NewCompiler(target, codegen.Options{
		Pinned:     []runtime.Reg{target.Convention().CalleeSaved[0]},
		Memoize:    !options.NoMemo,
		Check:      options.Check,
		TimePasses: options.Time,
	})
}

// A worker compiles one function after another, in the same memory.
type worker struct {
	unit       *translate.Unit
	validator  module.Validator
	translator *translate.Translator
	function   codegen.Function
	compiler   *codegen.Compiler

	isTimed                 bool
	since                   time.Time
	validating, translating time.Duration
}

func newWorker(unit *translate.Unit, options Options) (*worker, error) {
	target, err := options.NewTarget()
	if err != nil {
		return nil, err
	}
	compiler, err := newCompiler(target, options)
	return &worker{unit: unit, translator: translate.New(unit), compiler: compiler, isTimed: options.Time}, err
}

// lap returns the time since the last lap, if w is timed.
func (w *worker) lap() time.Duration {
	if !w.isTimed {
		return 0
	}
	last := w.since
	w.since = time.Now()
	return w.since.Sub(last)
}

// compile compiles a function of the module or, counting on from those, a routine.
func (w *worker) compile(index int) (code *codegen.Code, err error) {
	m := w.unit.Module
	if w.lap(); index >= len(m.Funcs) {
		err = w.translator.Routine(translate.BulkOps()[index-len(m.Funcs)], &w.function)
	} else {
		if err := w.validator.Validate(m, uint32(index)); err != nil {
			return nil, fmt.Errorf("function %d: %w", index, err)
		}
		w.validating += w.lap()
		err = w.translator.Translate(uint32(index), &w.function)
	}
	if w.translating += w.lap(); err != nil {
		return nil, err
	}
	return w.compiler.Compile(&w.function)
}

// Compile decodes, validates and compiles a module, with as many goroutines as
// can run at once. Neither the code nor the error depends on how many that is.
func Compile(source []byte, options Options) (*Compiled, error) {
	start := time.Now()
	m, err := module.Decode(source)
	if err != nil {
		return nil, err
	}
	c, jobs := &Compiled{unit: translate.NewUnit(m)}, jobsOf(m)
	decoding := time.Since(start)

	c.Codes, c.Workers = make([]*codegen.Code, len(jobs)), max(1, min(goruntime.GOMAXPROCS(0), len(jobs)))
	workers, err := c.compileAll(jobs, options)
	if err != nil {
		return nil, err
	}
	if options.Time {
		c.addTime(codegen.PassTime{Name: "decode", Duration: decoding})
		for _, w := range workers {
			c.addTime(codegen.PassTime{Name: "validate", Duration: w.validating}, codegen.PassTime{Name: "translate", Duration: w.translating})
			c.addTime(w.compiler.Times()...)
		}
	}
	return c, nil
}

// A job is a function for some worker to compile.
type job struct{ index, size int }

// jobsOf puts the largest first, so that the workers finish together and their memory grows once.
func jobsOf(m *module.Module) []job {
	const routineSize = 200 // about what it would be in WebAssembly
	var jobs []job
	for i := int(m.Imported(module.FuncKind)); i < len(m.Funcs); i++ {
		jobs = append(jobs, job{i, m.Funcs[i].Size()})
	}
	for i := 0; len(m.Memories) > 0 && i < len(translate.BulkOps()); i++ {
		jobs = append(jobs, job{len(m.Funcs) + i, routineSize})
	}
	slices.SortFunc(jobs, func(x, y job) int { return cmp.Or(y.size-x.size, x.index-y.index) })
	return jobs
}

func (c *Compiled) compileAll(jobs []job, options Options) ([]*worker, error) {
	first := int(c.unit.Imported(module.FuncKind))
	workers, startErrs, errs := make([]*worker, c.Workers), make([]error, c.Workers), make([]error, len(jobs))
	var next atomic.Int64
	var group sync.WaitGroup
	work := func(n int) {
		defer group.Done()
		if workers[n], startErrs[n] = newWorker(c.unit, options); startErrs[n] != nil {
			return
		}
		for i := next.Add(1) - 1; i < int64(len(jobs)); i = next.Add(1) - 1 {
			if c.Codes[jobs[i].index-first], errs[i] = workers[n].compile(jobs[i].index); errs[i] != nil {
				next.Store(int64(len(jobs))) // Those before it have been taken, and will finish.
			}
		}
	}
	group.Add(len(workers))
	for n := range workers {
		go work(n)
	}
	group.Wait()
	return workers, cmp.Or(cmp.Or(startErrs...), cmp.Or(errs...))
}

func (c *Compiled) addTime(times ...codegen.PassTime) {
	for _, t := range times {
		if i := slices.IndexFunc(c.Times, func(sum codegen.PassTime) bool { return sum.Name == t.Name }); i >= 0 {
			c.Times[i].Duration += t.Duration
		} else {
			c.Times = append(c.Times, t)
		}
	}
}
