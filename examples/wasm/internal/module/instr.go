package module

import "sort"

// An Instr is an instruction with its immediates. Fields that it does not use are stale.
type Instr struct {
	Op     Op
	Type   Type     // of ref.null, select, or a block's one result
	Offset int      // in the module's bytes
	Index  uint32   // the first index; a block's type; the logarithm of an access's alignment
	Index2 uint32   // the second index
	Bits   uint64   // a constant, zero-extended; an access's offset
	Labels []uint32 // of br_table, with the default last
}

// inlineType is the Index of a block that has no parameters, and Type or nothing as its result.
const inlineType = 1<<32 - 1

// instr reads an instruction. It deals with the commonest itself: those whose immediates each take one byte.
func (r *reader) instr(in *Instr) {
	const window = 3
	if in.Offset = r.pos; r.left() >= window {
		next := (*[window]byte)(r.data[r.pos:])
		op, first, second := Op(next[0]), next[1], next[2]
		switch kind := forms[op].immediates; {
		case op == 0xfc:
		case kind == none:
			in.Op, r.pos = op, r.pos+1
			return
		case first >= 0x80:
		case kind == index:
			in.Op, in.Index, r.pos = op, uint32(first), r.pos+2
			return
		case kind == memArg && second < 0x80:
			in.Op, in.Index, in.Bits, r.pos = op, uint32(first), uint64(second), r.pos+3
			return
		case (op == I32Const || op == I64Const) && first < 0x40:
			in.Op, in.Bits, r.pos = op, uint64(first), r.pos+2
			return
		case kind == blockType && first == emptyType:
			in.Op, in.Index, in.Type, r.pos = op, inlineType, 0, r.pos+2
			return
		}
	}
	r.anyInstr(in)
}

// emptyType is the byte for a block with no parameter and no result.
const emptyType = 0x40

func (r *reader) anyInstr(in *Instr) {
	in.Op = Op(r.byte())
	if in.Op == 0xfc {
		n := r.u32()
		if n >= uint32(NumOps-I32TruncSatF32S) {
			r.failAt(in.Offset, "illegal opcode 0xfc %d", n)
			return
		}
		in.Op = I32TruncSatF32S + Op(n)
	}
	switch forms[in.Op].immediates {
	case none:
	case index:
		in.Index = r.u32()
	case twoIndices:
		in.Index, in.Index2 = r.u32(), r.u32()
	case memArg:
		in.Index, in.Bits = r.u32(), uint64(r.u32())
	case number:
		in.Bits = r.number(in.Op)
	case blockType:
		r.blockType(in)
	case labels:
		in.Labels = in.Labels[:0]
		for range r.length() + 1 {
			in.Labels = append(in.Labels, r.u32())
		}
	case types:
		if r.u32() != 1 {
			r.failAt(in.Offset, "invalid result arity")
		}
		in.Type = r.valueType()
	case refType:
		in.Type = r.refType()
	case memory:
		r.zero()
	case twoMemories:
		r.zero()
		r.zero()
	case indexAndMemory:
		in.Index = r.u32()
		r.zero()
	case illegal:
		if in.Op == 0xfd {
			r.failAt(in.Offset, "SIMD is not supported")
		}
		r.failAt(in.Offset, "illegal opcode %#x", uint16(in.Op))
	}
}

func (r *reader) number(op Op) uint64 {
	switch op {
	case I32Const:
		return uint64(uint32(r.leb(32, true)))
	case I64Const:
		return r.leb(64, true)
	case F32Const:
		return r.fixed(4)
	}
	return r.fixed(8)
}

func (r *reader) blockType(in *Instr) {
	in.Index, in.Type = inlineType, 0
	switch first := r.byte(); {
	case first == emptyType || r.err != nil:
	case first&0xc0 == 0x40:
		r.pos--
		in.Type = r.valueType()
	default:
		r.pos--
		n := r.leb(33, true)
		if n >= inlineType {
			r.failAt(in.Offset, "unknown type %d", int64(n))
		}
		in.Index = uint32(n)
	}
}

// singles holds each type at its distance below I32, to slice lists of one from.
var singles = [...]Type{I32, I64, F32, F64, I32 - FuncRef: FuncRef, ExternRef}

// BlockType returns the type of a valid block, loop or if.
func (m *Module) BlockType(in *Instr) FuncType {
	switch {
	case in.Index != inlineType:
		return m.Types[in.Index]
	case in.Type == 0:
		return FuncType{}
	}
	return FuncType{Results: singles[I32-in.Type:][:1]}
}

// A Body reads a function's code. The zero value is ready for Reset.
type Body struct {
	reader
	params []Type
	// The locals stay in runs, as the module has them: four bytes can declare thousands.
	runs []localRun
}

type localRun struct {
	end uint32 // the index after its last local
	typ Type
}

// Reset starts to read a function that m defines.
func (b *Body) Reset(m *Module, function uint32) {
	f := m.Funcs[function]
	b.reader = reader{data: m.source[:f.end], pos: int(f.start)}
	b.params, b.runs = m.TypeOf(function).Params, b.runs[:0]
	count := uint64(len(b.params))
	b.each("local declarations", maxLocals, func() {
		if count += uint64(b.u32()); count > maxLocals {
			b.fail("too many locals: the limit is %d", maxLocals)
		}
		b.runs = append(b.runs, localRun{uint32(count), b.valueType()})
	})
}

// Next reads an instruction into in, whose Labels it reuses.
func (b *Body) Next(in *Instr) { b.instr(in) }

// NumLocals returns the number of locals, parameters included.
func (b *Body) NumLocals() int {
	if len(b.runs) == 0 {
		return len(b.params)
	}
	return int(b.runs[len(b.runs)-1].end)
}

// Local returns the type of a local below NumLocals.
func (b *Body) Local(index uint32) Type {
	if int(index) < len(b.params) {
		return b.params[index]
	}
	return b.runs[sort.Search(len(b.runs), func(i int) bool { return index < b.runs[i].end })].typ
}

// Offset returns that of the next instruction.
func (b *Body) Offset() int { return b.pos }

// OpAt returns the opcode, or the prefix, of an instruction of a valid function.
func (b *Body) OpAt(offset int) Op { return Op(b.data[offset]) }
