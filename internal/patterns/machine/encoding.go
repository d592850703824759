package machine

import (
	"math/bits"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/tdfront"
)

func (r *reader) startEncoder() {
	if r.assembler == nil {
		r.Encoder.Refusal = "cannot be encoded: the description has no Assembler record to give the order of bytes"
		return
	}
	r.Encoder.BigEndian = r.Bool(r.assembler, "IsBigEndian")
}

func (r *reader) encoding(instr *model.Instruction, sig *signature) (encoding impl.Encoding) {
	var layout impl.Layout
	var why *gap
	switch {
	case sig.Refusal != "":
		layout.Refusal = sig.Refusal
	case instr.Flags.Has(model.IsMeta):
	case isPseudo(instr):
		layout.Refusal = "a pseudo-instruction has no encoding"
	case instr.Is("EncodedBy"):
		if why = unbounded(instr, sig); why == nil {
			layout.Hook = r.hook(&r.EncodeHooks, &instr.Def, "EncodedBy", "EncodeHook", "(code []byte, instr *isel.Instr, format Format) ([]byte, error)")
			encoding.Format = r.format(instr)
		}
	default:
		encoding.Bits, layout, why = r.readInst(instr, sig)
	}
	if why != nil {
		encoding, layout = impl.Encoding{}, impl.Layout{Refusal: r.refuse(instr, "encoded", why)}
	}
	encoding.Layout = r.layouts.add(layout)
	return encoding
}

// unbounded finds an operand about which an encoder could only guess.
func unbounded(instr *model.Instruction, sig *signature) *gap {
	for i, k := range sig.kinds {
		switch of := sig.parts[i].Kind; {
		case k.Any:
			return gapAt(instr.Pos, "%s is neither a register nor an immediate", sig.parts[i].label())
		case of.Form == model.ValueOperand && !k.isBounded():
			return gapAt(of.Pos, "nothing says which values %s takes; use an operand with an ImmRange, or an ImmLeaf", of.Name)
		}
	}
	return nil
}

func (r *reader) readInst(instr *model.Instruction, sig *signature) (fixed uint64, layout impl.Layout, why *gap) {
	inst, why := instBits(instr, sig)
	if why != nil {
		return 0, layout, why
	}
	size := instr.Size
	if size == 0 {
		size = inst.Len() / 8
	}
	pos := optional.Pos(instr.Record, "Inst")
	switch {
	case size > 8:
		return 0, layout, gapAt(pos, "Inst is past the limit of 64 bits; use EncodedBy")
	case size <= 0 || size > inst.Len()/8 || instr.Size == 0 && inst.Len()%8 != 0:
		return 0, layout, gapAt(pos, "its Size is %d bytes, but Inst has %d bits", instr.Size, inst.Len())
	}
	layout.Size = uint8(size)
	used := make([]uint64, len(sig.parts)) // the bits of each operand that are in Inst
	for to := range inst.Len() {
		switch bit := inst.At(to).(type) {
		case tdfront.Bit:
			if bit && to >= 8*size {
				return 0, layout, gapAt(pos, "bit %d of Inst is set, but is past its Size of %d bytes", to, size)
			} else if bit {
				fixed |= 1 << to
			}
		case tdfront.FieldRef:
			operand, count := sig.named(bit.Field)
			switch at := optional.Pos(instr.Record, bit.Field); {
			case count == 0:
				return 0, layout, gapAt(at, "Inst has bits of %s, which has no value and names no operand%s", bit.Field, suggest.Hint(bit.Field, sig.names))
			case count > 1:
				return 0, layout, gapAt(at, "Inst has bits of $%s, which has %d parts; name them, and give each a field", bit.Field, count)
			case to >= 8*size || bit.Bit >= 64:
				return 0, layout, gapAt(at, "bit %d of %s is past its Size of %d bytes, or past 64 bits", bit.Bit, bit.Field, size)
			}
			used[operand] |= 1 << bit.Bit
			layout.Fields = extend(layout.Fields, impl.Field{Operand: uint8(operand), From: uint8(bit.Bit), Width: 1, To: uint8(to)})
		default:
			if to < 8*size {
				return 0, layout, gapAt(instr.Pos, "bit %d of Inst is not set", to)
			}
		}
	}
	return fixed, layout, fitOperands(instr, sig, used)
}

// instBits returns the field Inst, if it alone gives the encoding.
func instBits(instr *model.Instruction, sig *signature) (tdfront.Bits, *gap) {
	def := instr.Record
	inst, ok := def.Value("Inst").(tdfront.Bits)
	switch {
	case def.IsSet("EncodingInfos"):
		return inst, gapAt(instr.Pos, "its encoding depends on the hardware mode; use EncodedBy")
	case !ok:
		return inst, gapAt(instr.Pos, "it has no Inst bits and no EncodedBy, and is not marked isPseudo")
	case optional.Text(def, "PostEncoderMethod") != "":
		return inst, gapAt(instr.Pos, "it has a C++ PostEncoderMethod, and no EncodedBy")
	}
	for _, part := range sig.parts {
		for _, of := range [...]*model.OperandKind{part.Whole.Kind, part.Kind} {
			if method := optional.Text(of.Record, "EncoderMethod"); method != "" && !of.Is("ValueEncodedBy") && !of.Is("EncodedAsIs") {
				return inst, gapAt(of.Pos, "%s has the C++ EncoderMethod %s, and no ValueEncodedBy or EncodedAsIs", of.Name, method)
			}
		}
	}
	return inst, nil
}

// extend adds one bit to fields, in the last if it continues that.
func extend(fields []impl.Field, bit impl.Field) []impl.Field {
	if n := len(fields); n > 0 {
		if last := &fields[n-1]; last.Operand == bit.Operand && last.From+last.Width == bit.From && last.To+last.Width == bit.To {
			last.Width++
			return fields
		}
	}
	return append(fields, bit)
}

// fitOperands makes sure that no operand can lose a bit in Inst.
func fitOperands(instr *model.Instruction, sig *signature, used []uint64) *gap {
	for i, part := range sig.parts {
		if part.TiedTo != 0 {
			used[part.TiedTo-1] |= used[i]
		}
	}
	for i, part := range sig.parts {
		if part.TiedTo != 0 {
			continue
		}
		var why *gap
		if class := part.Kind.Class.In(nil); class != nil {
			why = fitRegisters(instr, part, class, used[i])
		} else if k := &sig.kinds[i]; !k.Any && k.Value == 0 {
			why = k.fitImmediates(instr, part, used[i])
		}
		if why != nil {
			return why
		}
	}
	return unbounded(instr, sig)
}

func notInInst(instr *model.Instruction, part Part) *gap {
	return gapAt(instr.Pos, "%s is in no bit of Inst; give Inst the bits of a field with its name", part.label())
}

func fitRegisters(instr *model.Instruction, part Part, class *model.RegisterClass, used uint64) *gap {
	if used == 0 && len(class.Members) > 1 {
		return notInInst(instr, part)
	}
	seen := make(map[uint64]*model.Register, len(class.Members))
	for _, member := range class.Members {
		if other := seen[member.HWEncoding&used]; other != nil {
			return gapAt(instr.Pos, "the bits of %s in Inst cannot tell %s from %s", part.label(), other.Name, member.Name)
		}
		seen[member.HWEncoding&used] = member
	}
	return nil
}

// fitImmediates checks a stated range against the bits that are used, or else narrows k to them.
func (k *kind) fitImmediates(instr *model.Instruction, part Part, used uint64) *gap {
	if used == 0 {
		if k.Min == k.Max {
			return nil
		}
		return notInInst(instr, part)
	}
	low, width := bits.TrailingZeros64(used), bits.Len64(used)
	if missing := bits.TrailingZeros64(^(used >> low)) + low; missing < width {
		return gapAt(instr.Pos, "bit %d of %s is in no bit of Inst", missing, part.label())
	}
	least := int64(-1) << (width - 1)
	greatest := int64(uint64(1)<<min(width, 63) - 1)
	switch {
	case !k.hasRange:
		if k.Relative {
			greatest, k.hasRange = ^least, true
		}
		k.Min, k.Max, k.ZeroBits = max(k.Min, least), min(k.Max, greatest), uint8(low)
	case low > int(k.ZeroBits) && k.Min != k.Max:
		return gapAt(instr.Pos, "bit %d of %s is in no bit of Inst, but %s has a step of %d", low-1, part.label(), k.Name, 1<<k.ZeroBits)
	case (k.Min < least || k.Max > greatest) && bits.Len64(uint64(k.Max-k.Min)) > width:
		return gapAt(instr.Pos, "%s goes from %d to %d, but Inst has only %d bits of %s", k.Name, k.Min, k.Max, width, part.label())
	}
	return nil
}
