package jit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit/internal/guest"
	"github.com/tdgo/tdgo/runtime/jit/internal/pages"
)

// Imports defines the symbols that a module names and does not define.
type Imports struct {
	// Funcs has the Go functions that the code calls.
	Funcs map[string]codegen.HostFunc

	// Addresses gives the address of each other symbol: data, which must not move, or
	// a function of another module, whose code then stays until this one is closed too.
	Addresses map[string]uintptr
}

// Load links codes from [NewCompiler] with each other and with imports, and
// makes them executable. The target must be this host's, with no feature that
// the processor lacks. Load keeps neither the target nor their Bytes.
func Load(target codegen.Target, imports Imports, codes ...*codegen.Code) (*Module, error) {
	compiler, err := adapterCompiler(target)
	if err != nil {
		return nil, err
	}
	guard := guardOf(target, guest.Host())
	for i, code := range codes {
		if code == nil {
			return nil, fmt.Errorf("jit: code %d is nil", i)
		}
		if code.Guard == nil || *code.Guard != *guard {
			return nil, fmt.Errorf("jit: %q is not from a compiler of jit.NewCompiler", code.Name)
		}
	}
	return load(target, compiler, imports, slices.Clone(codes))
}

func load(target codegen.Target, compiler *codegen.Compiler, imports Imports, codes []*codegen.Code) (*Module, error) {
	m := &Module{byName: map[string]*Func{}, holders: 1}
	add := func(f *codegen.Function, err error) error {
		if err != nil {
			return fmt.Errorf("jit: %w", err)
		}
		code, err := compiler.Compile(f)
		codes = append(codes, code)
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(imports.Funcs)) {
		host := imports.Funcs[name]
		if host.Call == nil {
			return nil, fmt.Errorf("jit: the host function %q has no Call", name)
		}
		if err := add(hostAdapter(name, host.Signature, len(m.hosts))); err != nil {
			return nil, err
		}
		m.hosts = append(m.hosts, hostFunc{host.Call, len(host.Signature.Params), len(host.Signature.Results)})
	}
	adapterOf, bySignature := make([]int, len(codes)), map[string]int{}
	for i := range adapterOf {
		name := "jit entry " + codes[i].Signature.String()
		if _, ok := bySignature[name]; !ok {
			bySignature[name] = len(codes)
			if err := add(entryAdapter(name, codes[i].Signature)); err != nil {
				return nil, err
			}
		}
		adapterOf[i] = bySignature[name]
	}
	if err := m.link(target, codes, imports.Addresses); err != nil {
		return nil, err
	}
	for i, adapter := range adapterOf {
		m.funcs[i].adapter, m.byName[codes[i].Name] = m.funcs[adapter].address, &m.funcs[i]
	}
	loaded.add(m, imports.Addresses)
	return m, nil
}

// link puts codes in new executable memory.
func (m *Module) link(target codegen.Target, codes []*codegen.Code, addresses map[string]uintptr) error {
	linker, err := codegen.NewLinker(target, codes...)
	if err != nil {
		return fmt.Errorf("jit: %w", err)
	}
	for _, code := range codes {
		if _, ok := addresses[code.Name]; ok {
			return fmt.Errorf("jit: %q is both a function and one of the imported addresses", code.Name)
		}
	}
	if m.image, err = pages.Reserve(linker.Size()); err != nil {
		return err
	}
	if err = m.image.AllowWriting(); err == nil {
		err = linker.Link(m.image, uint64(m.image.Address()), func(name string) (uint64, bool) {
			address, ok := addresses[name]
			return uint64(address), ok
		})
	}
	if err == nil {
		err = m.image.AllowRunning()
	}
	if err != nil {
		_ = m.image.Free() // The first error says more.
		return err
	}
	m.funcs = make([]Func, len(codes))
	for i, code := range codes {
		m.funcs[i] = Func{
			module: m, address: m.image.Address() + uintptr(linker.Offset(i)),
			code: codegen.Code{Name: code.Name, Signature: code.Signature, Traps: code.Traps},
		}
	}
	return nil
}
