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
	// NewTarget is called for each goroutine that compiles.
	NewTarget func() (codegen.Target, error)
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
		Memoize:    true,
		Check:      options.Check,
		TimePasses: options.Time,
	})
}

// A worker compiles one function after another, in the same memory.
type worker struct {
	validator  module.Validator
	translator *translate.Translator
	function   codegen.Function
	compiler   *codegen.Compiler

	validating, translating time.Duration
}

func newWorker(unit *translate.Unit, options Options) (*worker, error) {
	target, err := options.NewTarget()
	if err != nil {
		return nil, err
	}
	compiler, err := newCompiler(target, options)
	return &worker{translator: translate.New(unit), compiler: compiler}, err
}

func (w *worker) compile(m *module.Module, function uint32) (*codegen.Code, error) {
	start := time.Now()
	if err := w.validator.Validate(m, function); err != nil {
		return nil, fmt.Errorf("function %d: %w", function, err)
	}
	validated := time.Since(start)
	if err := w.translator.Translate(function, &w.function); err != nil {
		return nil, err
	}
	w.validating += validated
	w.translating += time.Since(start) - validated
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
	c := &Compiled{unit: translate.NewUnit(m)}
	decoding := time.Since(start)

	c.Codes = make([]*codegen.Code, len(m.Funcs)-int(m.Imported(module.FuncKind)))
	c.Workers = max(1, min(goruntime.GOMAXPROCS(0), len(c.Codes)))
	workers := make([]*worker, c.Workers)
	for i := range workers {
		if workers[i], err = newWorker(c.unit, options); err != nil {
			return nil, err
		}
	}
	if err := c.compileFunctions(workers); err != nil {
		return nil, err
	}
	if err := c.compileRoutines(workers[0]); err != nil {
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

func (c *Compiled) compileFunctions(workers []*worker) error {
	m := c.Module()
	first := m.Imported(module.FuncKind)
	// The largest go first, so that the workers finish together and their memory grows once.
	order := make([]uint32, len(c.Codes))
	for i := range order {
		order[i] = first + uint32(i)
	}
	slices.SortFunc(order, func(x, y uint32) int {
		return cmp.Or(m.Funcs[y].Size()-m.Funcs[x].Size(), cmp.Compare(x, y))
	})

	var next atomic.Int64
	var group sync.WaitGroup
	errs := make([]error, len(order))
	for _, w := range workers {
		group.Add(1)
		go func() {
			defer group.Done()
			for i := next.Add(1) - 1; i < int64(len(order)); i = next.Add(1) - 1 {
				if c.Codes[order[i]-first], errs[i] = w.compile(m, order[i]); errs[i] != nil {
					next.Store(int64(len(order))) // Those before it have been taken, and will finish.
				}
			}
		}()
	}
	group.Wait()
	return cmp.Or(errs...)
}

func (c *Compiled) compileRoutines(w *worker) error {
	if len(c.unit.Memories) == 0 {
		return nil
	}
	for _, op := range translate.BulkOps() {
		if err := w.translator.Routine(op, &w.function); err != nil {
			return err
		}
		code, err := w.compiler.Compile(&w.function)
		if err != nil {
			return err
		}
		c.Codes = append(c.Codes, code)
	}
	return nil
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
