package meaning

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Move is code that takes a value from one register to another.
type Move struct {
	From, To runtime.Reg
	Type     runtime.MVT

	// Spill is empty for a copy. Otherwise From is overwritten between the two parts.
	Spill, Fill []isel.Instr
	// The code may touch so many bytes of slot 0, which is Offset past the stack pointer.
	SlotSize int
	Offset   int64
}

// CheckMove runs m on a value that it draws from a seed, and says what is wrong with it.
// Nothing is, if an instruction or the type has no meaning.
func (o *Oracle) CheckMove(m Move, seed uint64) (problem string) {
	if m.Type.Bits() == 0 {
		return ""
	}
	random := rand.New(rand.NewPCG(seed, 0))
	w := &world{Oracle: o, random: random, registers: map[cell]uint64{}, bytes: map[cell]byte{}, isDrawn: true}
	r := o.newRun()
	defer o.recycle(r)
	r.world, r.node, r.Fill = w, new(node), random.Uint64
	if sp := o.target.Roles().StackPointer; sp != runtime.NoReg {
		r.Set(sp, interp.Bits(o.pointer, slotBase-uint64(m.Offset)))
	}
	want := interp.Bits(m.Type, random.Uint64())
	r.Set(m.From, want)
	err := r.runMove(m.Spill, runtime.NoReg)
	if len(m.Spill) > 0 {
		r.Set(m.From, interp.Bits(m.Type, ^want.Bits))
	}
	if err == nil {
		err = r.runMove(m.Fill, m.To)
	}
	var lack unstated
	switch {
	case errors.As(err, &lack) || errors.Is(err, interp.ErrNoMeaning) || r.guessed != nil:
		return ""
	case err != nil:
		return err.Error()
	}
	for _, a := range r.accesses {
		if a.at < slotBase || a.at+a.size > slotBase+uint64(m.SlotSize) {
			return fmt.Sprintf("it touches %d bytes at %+d from a slot of %d", a.size, int64(a.at-slotBase), m.SlotSize)
		}
	}
	if got := r.Get(m.To, m.Type); !allows(want, got) {
		return fmt.Sprintf("%s arrives as %s", show(want), show(got))
	}
	return ""
}

// runMove runs code that may change only one register, and reserved ones that hold neither flags nor the stack.
func (r *run) runMove(instrs []isel.Instr, to runtime.Reg) error {
	code := &Code{Instrs: instrs, Place: r.world.address}
	for i := range len(instrs) + 1 {
		code.Addresses = append(code.Addresses, codeBase+4*uint64(i))
	}
	before := maps.Clone(r.registers)
	if exit, err := r.Run(code); err != nil {
		return err
	} else if exit.Kind != FallsThrough {
		return errors.New("it ends in " + r.world.spellExit(exit))
	}
	for _, root := range slices.Sorted(maps.Keys(r.registers)) {
		isFlags := slices.ContainsFunc(r.table.desc.Classes, func(c runtime.RegClassInfo) bool { return c.CopyCost < 0 && c.Contains(root) })
		isScratch := r.isReserved(root) && !isFlags && root != r.target.Roles().StackPointer
		if before[root] != r.registers[root] && root != r.table.locate(to).root && !isScratch {
			return errors.New("it changes " + r.registerName(root))
		}
	}
	return nil
}
