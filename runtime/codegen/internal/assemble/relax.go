package assemble

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A gap is a place among the fixed bytes for something that depends on offsets.
type gap struct {
	fixed   int32 // how many fixed bytes precede it
	size    int32
	to      Label // of padding or zeros, the multiple to reach
	operand uint8 // of instr, that names to
	kind    gapKind

	// The forms of a branch are its own encodings, then each of the jumps. A
	// conditional branch is inverted, and skips that jump.
	form    uint8
	reaches []isel.Reach
	instr   *isel.Instr

	least, most int32 // the distances that its form holds
}

type gapKind uint8

const (
	plainJump gapKind = iota
	conditionalBranch
	reference // any other instruction that names a place
	padding
	zeros
)

type jump struct {
	opcode runtime.Opcode
	isel.Reach
}

const (
	// maxSize keeps every distance within 32 bits.
	maxSize = 1 << 30
	// widestGap bounds the size of any gap.
	widestGap = 32
	// Each pass of growth may call for another, so their number is bounded. Real code takes a few.
	growingPasses, shrinkingPasses = 12, 4
)

func (a *Assembler) addGap(kind gapKind, to Label) *gap {
	a.note(gapLine, len(a.gaps))
	a.gaps = append(a.gaps, gap{})
	g := &a.gaps[len(a.gaps)-1]
	g.fixed, g.kind, g.to = int32(len(a.fixed)), kind, to
	return g
}

func (a *Assembler) addReference(instr *isel.Instr, operand int) {
	reaches, o := a.framer.Reaches(instr), &instr.Operands[operand]
	g := a.addGap(reference, Label(o.Imm))
	g.instr, g.operand, g.reaches = instr, uint8(operand), reaches
	if o.Kind, o.Imm = isel.ImmOperand, 0; len(reaches) == 0 {
		a.probe = a.encode(a.probe[:0], instr)
		g.size = int32(len(a.probe))
		return
	}
	g.kind, g.size, g.least, g.most = plainJump, reaches[0].Size, reaches[0].Min, reaches[0].Max
	if instr.Opcode != a.traits.Jump {
		g.kind, a.reach = conditionalBranch, min(a.reach, reaches[len(reaches)-1].Max)
	}
}

// skip returns the size of what precedes the jump in a longer form of g.
func (g *gap) skip() int32 {
	if g.kind == conditionalBranch {
		return g.reaches[0].Size
	}
	return 0
}

// fit gives a branch its shortest form, from first on, that reaches a distance, or else its longest.
func (a *Assembler) fit(g *gap, first uint8, distance int32) {
	for form := int(first); form < len(g.reaches)+len(a.jumps); form++ {
		var reach isel.Reach
		var skip int32
		if form < len(g.reaches) {
			reach = g.reaches[form]
		} else {
			reach, skip = a.jumps[form-len(g.reaches)].Reach, g.skip()
		}
		g.form, g.size, g.least, g.most = uint8(form), skip+reach.Size, reach.Min+skip, min(reach.Max, maxSize)+skip
		if reach.Min <= distance-skip && distance-skip <= reach.Max {
			return
		}
	}
}

// measure works out the offsets. If isBound, all padding is as long as it can be.
func (a *Assembler) measure(isBound bool) {
	var sum int32
	for i := range a.gaps {
		g := &a.gaps[i]
		if g.kind >= padding {
			if g.size = int32(g.to) - 1; !isBound {
				g.size &= -(g.fixed + sum)
			}
		}
		a.growth[i] = sum
		sum += g.size
	}
	a.growth[len(a.gaps)] = sum
}

// refit fits each branch to the offsets as last measured, and reports whether a size changed.
func (a *Assembler) refit(mayShrink bool) (changed bool) {
	for i := range a.gaps {
		g := &a.gaps[i]
		if g.kind > conditionalBranch {
			continue
		}
		size, distance := g.size, a.Offset(g.to)-g.fixed-a.growth[i]
		switch {
		case mayShrink:
			a.fit(g, 0, distance)
		case distance < g.least || distance > g.most:
			a.fit(g, g.form+1, distance)
		}
		changed = changed || g.size != size
	}
	return changed
}

// relax settles the size of each gap. Growing from the shortest forms finds the
// best sizes. If that is slow to end it shrinks from the longest, which is right
// after any number of passes, because no distance can then grow.
func (a *Assembler) relax() {
	a.growth = slices.Grow(a.growth[:0], len(a.gaps)+1)[:len(a.gaps)+1]
	for range growingPasses {
		if a.measure(false); !a.refit(false) {
			return
		}
	}
	for i := range a.gaps {
		if g := &a.gaps[i]; g.kind <= conditionalBranch {
			a.fit(g, 0, maxSize)
		}
	}
	for range shrinkingPasses {
		a.measure(true)
		a.refit(true)
	}
	a.measure(false)
}

// Finish adds the data, and returns the bytes in a new slice, with the size of the instructions.
func (a *Assembler) Finish() (code []byte, size int32, err error) {
	end := a.Here()
	a.addData()
	if len(a.fixed)+widestGap*len(a.gaps) > maxSize {
		return nil, 0, fmt.Errorf("the code could take more than the limit of %d bytes", maxSize)
	}
	for i := range a.gaps {
		if g := &a.gaps[i]; g.kind < padding && (int(g.to) >= len(a.labels) || a.labels[g.to] == unmarked) {
			a.Fail(g.instr.Tag, errors.New("an instruction names a place that is not marked"))
		}
	}
	if a.err != nil {
		return nil, 0, a.err
	}
	a.relax()

	code = make([]byte, 0, len(a.fixed)+int(a.growth[len(a.gaps)])+memoBytes)
	var copied int32
	for i := range a.gaps {
		g := &a.gaps[i]
		code, copied = append(code, a.fixed[copied:g.fixed]...), g.fixed
		if code = a.fill(code, g); a.err != nil {
			return nil, 0, a.err
		}
	}
	code = append(code, a.fixed[copied:]...)
	a.fillTables(code)
	return code, a.Offset(end), nil
}

func (a *Assembler) fill(code []byte, g *gap) []byte {
	start := len(code)
	switch g.kind {
	case zeros:
		return append(code, make([]byte, g.size)...)
	case padding:
		return a.framer.AppendPadding(code, int(g.size))
	}
	instr, far, to := g.instr, a.farJump(g), int64(a.Offset(g.to))
	switch distance := to - int64(start); {
	case g.hasTailFor(distance):
		return a.fillTail(code, g, distance)
	case far == nil:
		instr.Operands[g.operand].Imm = distance
		code = a.encode(code, instr)
	case g.kind == conditionalBranch:
		if !a.framer.Invert(instr) {
			a.Fail(instr.Tag, fmt.Errorf("%s cannot reach so far, nor be inverted", a.desc.OpcodeName(instr.Opcode)))
		}
		instr.Operands[g.operand] = isel.Imm(int64(g.size))
		code = a.encode(code, instr)
		fallthrough
	default:
		far.Operands[0] = isel.Imm(to - int64(len(code)))
		code = a.encode(code, far)
	}
	// A branch can come out shorter than its gap, if padding has shrunk since it was fitted.
	spare := start + int(g.size) - len(code)
	if spare < 0 {
		a.Fail(instr.Tag, fmt.Errorf("%s is longer than its target says", a.desc.OpcodeName(instr.Opcode)))
	}
	if spare <= 0 {
		return code
	}
	return a.framer.AppendPadding(code, spare)
}

// hasTailFor reports whether g's form is the shortest that holds a distance, and has a Tail.
func (g *gap) hasTailFor(distance int64) bool {
	for form := range g.reaches {
		if reach := &g.reaches[form]; int64(reach.Min) <= distance && distance <= int64(reach.Max) {
			return form == int(g.form) && reach.Tail != 0
		}
	}
	return false
}

// fillTail takes the bytes of the branch that goes furthest in the same form, which are
// likely to be in the memo, and then writes its own distance over that.
func (a *Assembler) fillTail(code []byte, g *gap, distance int64) []byte {
	reach, start := &g.reaches[g.form], len(code)
	g.instr.Operands[g.operand].Imm = int64(reach.Max)
	if code = a.encode(code, g.instr); len(code)-start != int(g.size) {
		a.Fail(g.instr.Tag, fmt.Errorf("%s does not have the size that its target says", a.desc.OpcodeName(g.instr.Opcode)))
		return code
	}
	distance -= int64(g.size)
	for i := len(code) - int(reach.Tail); i < len(code); i++ {
		code[i], distance = byte(distance), distance>>8
	}
	return code
}

// farJump returns the jump of a branch that needs one, without its destination, or nil.
func (a *Assembler) farJump(g *gap) *isel.Instr {
	if g.kind == reference || int(g.form) < len(g.reaches) {
		return nil
	}
	a.scratch.Opcode, a.scratch.Tag = a.jumps[int(g.form)-len(g.reaches)].opcode, g.instr.Tag
	a.scratch.Operands = append(a.scratch.Operands[:0], isel.Operand{})
	return &a.scratch
}
