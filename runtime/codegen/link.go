package codegen

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime/isel"
)

const (
	addressSize = 8
	// A stub is an address, and after it a jump to that address.
	stubSize = 32
	// maxImageSize lets a call reach anywhere in its image.
	maxImageSize = 1<<31 - 1<<16
)

// A Linker lays functions into one image, which is to be readable and executable.
// The symbols that they do not define may be at any address: a call that cannot
// reach one goes through a stub at the end of the image.
type Linker struct {
	target Target
	framer isel.Framer
	codes  []*Code

	offsets   []int    // of each of codes
	externals []string // as symbols, they are numbered after codes
	symbols   []int32  // of each relocation in turn
	stubs     map[callee]int
	callees   []callee // the keys of stubs, in order
	size      int
}

// A callee is an external symbol, with an addend, that is called.
type callee struct {
	symbol int32
	addend int64
}

// NewLinker places codes in the order given, and checks that the two sides of each call by
// name agree on its signature and on the pinned registers. They must not change while it is in use.
func NewLinker(target Target, codes ...*Code) (*Linker, error) {
	framer, err := framerOf(target)
	if err != nil {
		return nil, err
	}
	l := &Linker{target: target, framer: framer, codes: slices.Clone(codes), stubs: map[callee]int{}}
	numbers := make(map[string]int32, len(codes))
	for i, code := range codes {
		if code == nil {
			return nil, fmt.Errorf("code %d is nil", i)
		}
		if err := checkCompiledFor(target, code); err != nil {
			return nil, err
		}
		if _, ok := numbers[code.Name]; ok {
			return nil, fmt.Errorf("%q is defined twice", code.Name)
		}
		numbers[code.Name], l.offsets = int32(i), append(l.offsets, l.size)
		l.size += (len(code.Bytes) + CodeAlign - 1) &^ (CodeAlign - 1)
	}
	for _, code := range codes {
		for _, c := range code.Callees {
			if i, ok := numbers[c.Name]; ok && int(i) < len(codes) {
				if err := checkCall(target, code, codes[i], c.Signature); err != nil {
					return nil, err
				}
			}
		}
		for _, r := range code.Relocations {
			l.number(numbers, r)
		}
	}
	if l.size > maxImageSize {
		return nil, fmt.Errorf("the image takes %d bytes, and the limit is %d", l.size, maxImageSize)
	}
	return l, nil
}

// number finds the symbol of r, and makes room for a stub if it may need one.
func (l *Linker) number(numbers map[string]int32, r Relocation) {
	symbol, ok := numbers[r.Symbol]
	if !ok {
		symbol = int32(len(numbers))
		numbers[r.Symbol], l.externals = symbol, append(l.externals, r.Symbol)
	}
	l.symbols = append(l.symbols, symbol)
	if r.Kind != CallRelocation || int(symbol) < len(l.codes) {
		return
	}
	if to := (callee{symbol, r.Addend}); l.stubs[to] == 0 {
		l.stubs[to], l.callees = l.size+addressSize, append(l.callees, to)
		l.size += stubSize
	}
}

// Size returns how many bytes the image takes.
func (l *Linker) Size() int { return l.size }

// Offset returns where the code with an index starts in the image.
func (l *Linker) Offset(index int) int { return l.offsets[index] }

// Externals returns the symbols that are named and not defined, in the order of their first uses.
func (l *Linker) Externals() []string { return slices.Clone(l.externals) }

// Link fills the first Size bytes of image, which will run at the address base.
// It asks resolve for the address of each external symbol, once; resolve may be
// nil if there is none. It uses the target's encoder.
func (l *Linker) Link(image []byte, base uint64, resolve func(name string) (address uint64, ok bool)) error {
	if len(image) < l.size {
		return fmt.Errorf("the image needs %d bytes, not %d", l.size, len(image))
	}
	if base%CodeAlign != 0 {
		return fmt.Errorf("the address %#x is not a multiple of %d", base, CodeAlign)
	}
	addresses, err := l.addresses(base, resolve)
	if err != nil {
		return err
	}
	clear(image[:l.size])
	if err := l.writeStubs(image, addresses); err != nil {
		return err
	}
	p := patcher{l: l, base: base, call: isel.Instr{Opcode: l.framer.Traits().Call, Operands: []isel.Operand{isel.Imm(0)}}}
	symbols := l.symbols
	for i, code := range l.codes {
		start := l.offsets[i]
		bytes := image[start : start+len(code.Bytes)]
		copy(bytes, code.Bytes)
		for j, r := range code.Relocations {
			if err := p.patch(bytes, start, r, symbols[j], addresses[symbols[j]]+uint64(r.Addend)); err != nil {
				return fmt.Errorf("%q: the use of %q at offset %d: %w", code.Name, r.Symbol, r.Offset, err)
			}
		}
		symbols = symbols[len(code.Relocations):]
	}
	return nil
}

func (l *Linker) addresses(base uint64, resolve func(string) (uint64, bool)) ([]uint64, error) {
	addresses := make([]uint64, 0, len(l.codes)+len(l.externals))
	for _, offset := range l.offsets {
		addresses = append(addresses, base+uint64(offset))
	}
	for _, name := range l.externals {
		var address uint64
		var ok bool
		if resolve != nil {
			address, ok = resolve(name)
		}
		if !ok {
			return nil, fmt.Errorf("%q needs %q, which is not defined", l.firstUser(name), name)
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}

func (l *Linker) firstUser(symbol string) string {
	i := slices.IndexFunc(l.codes, func(code *Code) bool {
		return slices.ContainsFunc(code.Relocations, func(r Relocation) bool { return r.Symbol == symbol })
	})
	return l.codes[i].Name
}

func (l *Linker) writeStubs(image []byte, addresses []uint64) error {
	var list isel.List
	l.framer.JumpVia(&list, list.NewLabel())
	var jump []byte
	for i := range list.Instrs {
		instr := &list.Instrs[i]
		if at := slices.IndexFunc(instr.Operands, isel.Operand.IsRelative); at >= 0 {
			instr.Operands[at] = isel.Imm(int64(-addressSize - len(jump)))
		}
		var err error
		if jump, err = l.target.Encode(jump, instr); err != nil {
			return fmt.Errorf("a stub: %w", err)
		}
	}
	if len(jump) > stubSize-addressSize {
		return fmt.Errorf("the jump of a stub takes %d bytes, and the limit is %d", len(jump), stubSize-addressSize)
	}
	for _, to := range l.callees {
		at := l.stubs[to]
		binary.LittleEndian.PutUint64(image[at-addressSize:], addresses[to.symbol]+uint64(to.addend))
		copy(image[at:], jump)
	}
	return nil
}

type patcher struct {
	l     *Linker
	base  uint64
	call  isel.Instr
	bytes []byte
}

// patch applies r to the bytes of a function, which is at start in the image.
func (p *patcher) patch(code []byte, start int, r Relocation, symbol int32, address uint64) (err error) {
	if r.Kind == CallRelocation {
		at := start + int(r.Offset)
		distance := int64(address - p.base - uint64(at))
		if (distance < -maxImageSize || distance > maxImageSize) && int(symbol) >= len(p.l.codes) {
			distance = int64(p.l.stubs[callee{symbol, r.Addend}] - at)
		}
		p.call.Operands[0].Imm = distance
		if p.bytes, err = p.l.target.Encode(p.bytes[:0], &p.call); err != nil {
			return err
		}
	} else {
		p.bytes = binary.LittleEndian.AppendUint64(p.bytes[:0], address)
	}
	if r.Offset < 0 || int(r.Offset)+len(p.bytes) > len(code) {
		return errors.New("it is outside the code")
	}
	copy(code[r.Offset:], p.bytes)
	return nil
}
