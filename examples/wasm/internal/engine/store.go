package engine

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/examples/wasm/internal/translate"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
)

// A Store owns instances that can import from each other. They all live until
// Close, as any table may refer to any of them. It is for one goroutine at a time.
type Store struct {
	target   codegen.Target
	compiler *codegen.Compiler
	types    map[string]*storeType
	elements uint64 // in all tables

	instances []*Instance // the collector cannot see what their code refers to
	mappings  []io.Closer
}

// A storeType is what all equal function types share.
type storeType struct {
	number uint64
	entry  *jit.Func // compiled by the first call from Go
}

// NewStore returns an empty store. The target must be this machine.
func NewStore(options Options) (*Store, error) {
	target, err := options.NewTarget()
	if err != nil {
		return nil, err
	}
	compiler, err := newCompiler(target, options)
	if err != nil {
		return nil, err
	}
	return &Store{target: target, compiler: compiler, types: map[string]*storeType{}}, nil
}

// Close frees the code and the memories. Nothing of s may be used afterwards.
func (s *Store) Close() error {
	var errs []error
	for _, m := range s.mappings {
		errs = append(errs, m.Close())
	}
	*s = Store{}
	return errors.Join(errs...)
}

func (s *Store) intern(t module.FuncType) *storeType {
	key := t.String()
	if s.types[key] == nil {
		s.types[key] = &storeType{number: uint64(len(s.types))}
	}
	return s.types[key]
}

func (s *Store) load(imports jit.Imports, codes ...*codegen.Code) (*jit.Module, error) {
	loaded, err := jit.Load(s.target, imports, codes...)
	if err == nil {
		s.mappings = append(s.mappings, loaded)
	}
	return loaded, err
}

func (s *Store) compileEntry(t module.FuncType) (*jit.Func, error) {
	function, err := translate.Entry(t)
	if err != nil {
		return nil, err
	}
	code, err := s.compiler.Compile(function)
	if err != nil {
		return nil, err
	}
	loaded, err := s.load(jit.Imports{}, code)
	if err != nil {
		return nil, err
	}
	return loaded.Func(function.Name())
}

// A Func is a function of an instance.
type Func struct {
	Type module.FuncType

	owner  *Instance
	record translate.Offset
	shared *storeType
}

// Call runs f. Each value is the low bits of a uint64, and the null reference is 0.
// A trap gives a [*Trap].
func (f *Func) Call(ctx context.Context, args ...uint64) (results []uint64, err error) {
	if len(args) != len(f.Type.Params) {
		return nil, fmt.Errorf("a function of type %v takes %d arguments, not %d", f.Type, len(f.Type.Params), len(args))
	}
	if f.shared.entry == nil {
		if f.shared.entry, err = f.owner.store.compileEntry(f.Type); err != nil {
			return nil, err
		}
	}
	results, err = f.shared.entry.Call(ctx, append([]uint64{f.owner.state.address(f.record)}, args...)...)
	if trap := (*codegen.TrapError)(nil); errors.As(err, &trap) {
		return nil, &Trap{*trap}
	}
	return results, err
}

// A Trap reports that a function stopped. Its Tag is an offset in the function's module.
type Trap struct{ codegen.TrapError }

func (t *Trap) Error() string {
	return fmt.Sprintf("%s: offset %#x: trap: %s", t.Function, t.Tag, translate.Reason(t.Code))
}
