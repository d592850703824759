package jit

import (
	"fmt"

	"github.com/tdgo/tdgo/runtime/jit/internal/pages"
)

// A Memory is zeroed data that generated code and Go can share. It is outside
// Go's heap and never moves, so code may keep its address, but it must hold no
// pointer into that heap. Grow and Close must not run beside another method.
type Memory struct {
	region      pages.Region
	size, limit int
}

// NewMemory returns an empty memory that can grow to limit bytes. Only the
// pages that are written take up room.
func NewMemory(limit int) (*Memory, error) {
	if limit < 0 {
		return nil, fmt.Errorf("jit: a memory cannot have %d bytes", limit)
	}
	region, err := pages.Reserve(limit)
	if err != nil {
		return nil, err
	}
	return &Memory{region: region, limit: limit}, nil
}

// Grow makes m size bytes long, which must be no less than it was.
func (m *Memory) Grow(size int) error {
	if m.region == nil {
		return ErrClosed
	}
	if size < m.size || size > m.limit {
		return fmt.Errorf("jit: a memory of %d bytes, with a limit of %d, cannot grow to %d", m.size, m.limit, size)
	}
	if fresh := m.region[pages.RoundUp(m.size):pages.RoundUp(size)]; len(fresh) > 0 {
		if err := fresh.AllowWriting(); err != nil {
			return err
		}
	}
	m.size = size
	return nil
}

// Bytes returns the contents, which are valid until Close.
func (m *Memory) Bytes() []byte { return m.region[:m.size:m.size] }

// Address returns where the first byte is, which is a multiple of 4096.
func (m *Memory) Address() uintptr { return m.region.Address() }

// Close frees m. No code may use it any more. A second Close does nothing.
func (m *Memory) Close() error {
	region := m.region
	if region == nil {
		return nil
	}
	*m = Memory{}
	return region.Free()
}
