package vet

import (
	"fmt"
	"math/bits"
	"strconv"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/tdfront"
)

// encoded is the set of an operand's bits that its instruction holds. It is
// zero if the description does not say.
type encoded uint64

func encodedBits(in *model.Instruction, operand *model.Operand) encoded {
	inst, ok := in.Record.Value("Inst").(tdfront.Bits)
	if !ok || operand.FieldBits == 0 || optional.Text(operand.Kind.Record, "EncoderMethod") != "" {
		return 0
	}
	var mask encoded
	for i := range inst.Len() {
		switch bit := inst.At(i).(type) {
		case tdfront.FieldRef:
			if bit.Field == operand.Name {
				mask |= 1 << bit.Bit
			}
		case tdfront.Expr: // it may be computed from any bit
			return 0
		}
	}
	return mask
}

// holds reports whether v can be read back from the bits, as either a signed
// or an unsigned number.
func (e encoded) holds(v int64) bool {
	width := bits.Len64(uint64(e))
	dropped := uint64(v) &^ uint64(e) & (1<<width - 1)
	return dropped == 0 && (v>>width == 0 || v>>(width-1) == -1)
}

func (e encoded) String() string {
	high, low := bits.Len64(uint64(e))-1, bits.TrailingZeros64(uint64(e))
	switch {
	case bits.OnesCount64(uint64(e)) != high-low+1:
		return fmt.Sprintf("the bits %#x", uint64(e))
	case low > 0:
		return fmt.Sprintf("bits %d to %d", low, high)
	case high == 0:
		return "1 bit"
	}
	return strconv.Itoa(high+1) + " bits"
}

// edges returns a block that is true of much the same values as holds,
// so that samples include the values at its edges.
func (e encoded) edges() *code.Block {
	width := min(bits.Len64(uint64(e)), 62)
	low := min(bits.TrailingZeros64(uint64(e)), 6)
	text := fmt.Sprintf("return Imm >= %d && Imm < %d && !(Imm & %d);", -1<<(width-1), 1<<width, 1<<low-1)
	b, _ := code.Read(text, code.CPP, code.ImmPredicate)
	return b
}

// checkEncodings finds an operand whose predicate accepts a value that its
// instruction has no room for.
func (im *immediates) checkEncodings() {
	for _, in := range im.target.Instructions {
		for _, operand := range in.Ins {
			for _, slot := range append([]*model.Operand{operand}, operand.Sub...) {
				im.checkEncoding(in, slot)
			}
		}
	}
}

func (im *immediates) checkEncoding(in *model.Instruction, slot *model.Operand) {
	test := im.operandTest(slot)
	if test == nil || slot.FieldBits == 0 {
		return
	}
	mask := encodedBits(in, slot)
	if mask == 0 {
		return
	}
	set := constantSet{tests: im.constants.extend(nil, test), when: im.conditions.all(in.Predicates)}
	if t := slot.Kind.Type.In(nil); t != nil {
		set.typ = code.ValueTypeNamed(t.Name)
	}
	if misfits := im.misfits(flow{from: set, typ: set.typ, to: limit{mask: mask}}); len(misfits) > 0 {
		im.add(narrowEncoding, &in.Def, func() tdfront.Diagnostic {
			return tdfront.Warningf(in.Pos, "%s accepts %d, but %s encodes only %v of $%s",
				slot.Kind.Name, misfits[0].Imm, in.Name, mask, slot.Name)
		})
	}
}
