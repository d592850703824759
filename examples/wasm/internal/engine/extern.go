package engine

import (
	"context"
	"fmt"
	"unsafe"

	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/examples/wasm/internal/translate"
	"github.com/tdgo/tdgo/runtime/jit"
)

// An Extern is what can be imported: a [*Func], [HostFunc], [*Table], [*Memory] or [*Global].
type Extern interface {
	// fits reports whether it has the type that m gives to ref.
	fits(m *module.Module, ref module.Ref) bool
}

// A HostFunc is a Go function for modules to import. Its Call is as that of a
// codegen.HostFunc, and is also given the instance that imported it.
type HostFunc struct {
	Type module.FuncType
	Call func(ctx context.Context, importer *Instance, args, results []uint64) error
}

func (f HostFunc) fits(m *module.Module, ref module.Ref) bool {
	return ref.Kind == module.FuncKind && f.Type.Equal(m.TypeOf(ref.Index))
}

func (f *Func) fits(m *module.Module, ref module.Ref) bool {
	return HostFunc{Type: f.Type}.fits(m, ref)
}

// A state is the mapping that holds what translate.Layout describes.
type state struct {
	mapping *jit.Memory
	home    int // its offset in the mapping
}

func (s state) word(at translate.Offset) *uint64 {
	return (*uint64)(unsafe.Pointer(&s.mapping.Bytes()[s.home+int(at)]))
}

func (s state) address(at translate.Offset) uint64 {
	return uint64(s.mapping.Address()) + uint64(int64(s.home)+at)
}

// A Global is a global variable.
type Global struct {
	module.GlobalType
	state state
	at    translate.Offset
}

// Value returns the bits that g holds.
func (g *Global) Value() uint64 { return *g.state.word(g.at) }

func (g *Global) fits(m *module.Module, ref module.Ref) bool {
	return ref.Kind == module.GlobalKind && g.GlobalType == m.Globals[ref.Index].GlobalType
}

// A Memory is a linear memory. It never moves.
type Memory struct {
	limits module.Limits // Min is the present size
	state  state
}

// Bytes returns the contents. Those of a nil Memory are empty.
func (m *Memory) Bytes() []byte {
	if m == nil {
		return nil
	}
	return m.state.mapping.Bytes()[m.state.home:]
}

func (m *Memory) resize(pages uint64) error {
	if most := translate.MostPages(m.limits); pages > uint64(most) {
		return fmt.Errorf("the memory is limited to %d pages", most)
	}
	size := pages * module.PageSize
	if err := m.state.mapping.Grow(m.state.home + int(size)); err != nil {
		return err
	}
	m.limits.Min = uint32(pages)
	for at, reach := range translate.Limits {
		*m.state.word(at) = size - reach
	}
	return nil
}

func (m *Memory) fits(importer *module.Module, ref module.Ref) bool {
	return ref.Kind == module.MemoryKind && m.limits.Within(importer.Memories[ref.Index])
}

// maxElements limits all the tables of a store together.
const maxElements = 10_000_000

// A Table is a table of references.
type Table struct {
	typ      module.Table // Min is the present size
	elements []uint64
	owner    *Instance
	at       translate.Offset
}

func (t *Table) grow(by, fill uint64) error {
	store, size := t.owner.store, uint64(len(t.elements))+by
	switch {
	case t.typ.HasMax && size > uint64(t.typ.Max):
		return fmt.Errorf("the table is limited to %d elements", t.typ.Max)
	case store.elements+by > maxElements:
		return fmt.Errorf("the tables exceed the limit of %d elements", maxElements)
	}
	store.elements += by
	for range by {
		t.elements = append(t.elements, fill)
	}
	t.typ.Min = uint32(size)
	// Go does not move what is in its heap, and the store keeps t alive.
	*t.owner.state.word(t.at + translate.TableElements) = uint64(uintptr(unsafe.Pointer(unsafe.SliceData(t.elements))))
	*t.owner.state.word(t.at + translate.TableLength) = size
	return nil
}

func (t *Table) fits(m *module.Module, ref module.Ref) bool {
	return ref.Kind == module.TableKind && t.typ.Element == m.Tables[ref.Index].Element && t.typ.Within(m.Tables[ref.Index].Limits)
}
