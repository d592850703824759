package isel

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// Code is assembled machine code. It may be put at any multiple of 16 bytes
// that keeps its distance from the symbols that it names.
type Code struct {
	Bytes  []byte
	Size   int                   // of the instructions; the constant pool follows them
	Blocks map[runtime.Block]int // where each starts
	Spans  []Span                // one for each instruction, in order
}

// A Span says where an instruction starts.
type Span struct {
	Offset int
	Opcode runtime.Opcode
	Tag    runtime.Tag
}

// Symbols gives the distance in bytes from the start of the code to a symbol.
type Symbols func(name string) (offset int64, ok bool)

const poolEntrySize = 16

// Assemble expands and encodes a list whose registers are physical and whose
// slots are resolved. Each block that it branches to must be marked in it.
// symbols may be nil if it names none.
func Assemble(target Target, list *List, symbols Symbols) (*Code, error) {
	expanded, err := ExpandAll(target, list)
	if err != nil {
		return nil, err
	}
	a := assembler{target: target, instrs: expanded.Instrs, symbols: symbols, places: map[Operand]int{}}
	if err := a.findPlaces(); err != nil {
		return nil, err
	}
	// Distances start at zero and only grow, and with them the sizes, so this settles.
	a.offsets = make([]int, len(a.instrs)+1)
	for range len(a.instrs) + 2 {
		offsets, err := a.encode()
		if slices.Equal(offsets, a.offsets) {
			if err != nil {
				return nil, err
			}
			return a.finish(), nil
		}
		a.offsets = offsets
	}
	return nil, errors.New("the sizes of the instructions do not settle")
}

// ExpandAll returns a new list, in which [Target.Expand] has replaced each copy
// and pseudo-instruction. The registers of list must be physical.
func ExpandAll(target Target, list *List) (*List, error) {
	if err := checkTarget(target); err != nil {
		return nil, err
	}
	out := &List{labels: list.labels}
	for i := range list.Instrs {
		var err error
		switch instr := &list.Instrs[i]; {
		case instr.Opcode != runtime.NoOpcode:
			err = target.Expand(out, instr)
		case len(instr.Operands) != 1 || instr.Operands[0].Kind != BlockOperand && instr.Operands[0].Kind != LabelOperand:
			err = errors.New("a mark has one operand, which is a block or a label")
		default:
			out.Append(instr)
		}
		if err != nil {
			return nil, fmt.Errorf("%w (tag %d)", err, list.Instrs[i].Tag)
		}
	}
	return out, nil
}

type assembler struct {
	target  Target
	instrs  []Instr
	symbols Symbols

	places  map[Operand]int // of a block or label, its instruction; of a constant, its pool entry
	pool    []int64
	offsets []int // of each instruction and of the end, as last encoded
	bytes   []byte
}

func (a *assembler) findPlaces() error {
	for i, instr := range a.instrs {
		for _, o := range instr.Operands {
			_, seen := a.places[o]
			switch {
			case instr.Opcode == runtime.NoOpcode && seen:
				return fmt.Errorf("%s is marked twice", placeName(o))
			case instr.Opcode == runtime.NoOpcode:
				a.places[o] = i
			case o.Kind == PoolOperand && !seen:
				a.places[o], a.pool = len(a.pool), append(a.pool, o.Imm)
			}
		}
	}
	return nil
}

// encode makes one pass, with the distances of the pass before. An error counts
// only if the offsets have settled, since the distances may still be wrong.
func (a *assembler) encode() (offsets []int, first error) {
	offsets, a.bytes = make([]int, 0, len(a.offsets)), a.bytes[:0]
	var operands []Operand
	for i, instr := range a.instrs {
		offsets = append(offsets, len(a.bytes))
		if instr.Opcode == runtime.NoOpcode {
			continue
		}
		var err error
		operands = append(operands[:0], instr.Operands...)
		for j, o := range operands {
			if o.IsRelative() && err == nil {
				operands[j].Imm, err = a.address(o)
				operands[j] = Imm(operands[j].Imm - int64(a.offsets[i]))
			}
		}
		var encoded []byte
		if instr.Operands = operands; err == nil {
			encoded, err = a.target.Encode(a.bytes, &instr)
		}
		if err != nil {
			encoded = a.bytes
			encoded = append(encoded, make([]byte, a.offsets[i+1]-a.offsets[i])...)
			if first == nil {
				first = err
			}
		}
		a.bytes = encoded
	}
	return append(offsets, len(a.bytes)), first
}

func (a *assembler) address(o Operand) (int64, error) {
	place, ok := a.places[o]
	switch {
	case o.Kind == SymbolOperand:
		if a.symbols != nil {
			if offset, ok := a.symbols(o.Symbol); ok {
				return offset + o.Imm, nil
			}
		}
		return 0, fmt.Errorf("the symbol %q has no address", o.Symbol)
	case !ok:
		return 0, fmt.Errorf("%s is not marked in the list", placeName(o))
	case o.Kind == PoolOperand:
		return int64(a.poolStart() + place*poolEntrySize), nil
	}
	return int64(a.offsets[place]), nil
}

func (a *assembler) poolStart() int {
	return (a.offsets[len(a.instrs)] + poolEntrySize - 1) / poolEntrySize * poolEntrySize
}

func (a *assembler) finish() *Code {
	code := &Code{Bytes: a.bytes, Size: len(a.bytes), Blocks: map[runtime.Block]int{}}
	for i, instr := range a.instrs {
		if instr.Opcode != runtime.NoOpcode {
			code.Spans = append(code.Spans, Span{a.offsets[i], instr.Opcode, instr.Tag})
		} else if place := instr.Operands[0]; place.Kind == BlockOperand {
			code.Blocks[runtime.Block(place.Imm)] = a.offsets[i]
		}
	}
	for i, contents := range a.pool {
		code.Bytes = append(code.Bytes, make([]byte, a.poolStart()+(i+1)*poolEntrySize-len(code.Bytes))...)
		binary.LittleEndian.PutUint64(code.Bytes[len(code.Bytes)-poolEntrySize:], uint64(contents))
	}
	return code
}
