package regalloc

import (
	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
)

// A place is a loc, or a slot from firstSlot on.
type place int32

const (
	nowhere   place = -1 // the source of a constant
	firstSlot place = maxLocs
)

func slotPlace(s runtime.Slot) place { return firstSlot + place(s) }
func (p place) slot() runtime.Slot   { return runtime.Slot(p - firstSlot) }

// A shuffle puts the moves of an edge in an order that reads each place before it is written.
type shuffle struct {
	transfers []transfer
	readers   []int32 // by place, how many transfers have yet to read it
	writer    []int32 // by place, 1 + the transfer that has yet to write it
	busy      locSet
	scratch   [][2]place // by bank, slots for breaking a cycle and for borrowing a register, or 0
}

type transfer struct {
	value    valueID
	to, from place
}

func (a *Allocator) emitMoves(e *edge) {
	if e.moves.Len() == 0 {
		return
	}
	a.listTransfers(e)
	if n := int(firstSlot) + len(a.f.Slots); n > len(a.readers) {
		a.readers, a.writer = flat.Zeroed(a.readers, 2*n), flat.Zeroed(a.writer, 2*n)
	}
	for i, t := range a.transfers {
		if a.writer[t.to] = int32(i + 1); t.from != nowhere {
			a.readers[t.from]++
		}
	}
	for _, t := range a.transfers {
		a.drain(t.to)
	}
	// Only cycles are left. Setting one value aside turns each into a chain.
	for _, t := range a.transfers {
		if a.writer[t.to] == 0 {
			continue
		}
		v, busy := &a.values[t.value], a.busy
		aside := place(a.spare(v.bank))
		if aside == firstSlot {
			aside = a.scratchSlot(v.bank, 0)
		} else {
			a.busy |= loc(aside).set()
		}
		a.transfer(v, aside, t.from)
		a.writer[t.to], a.readers[t.from] = 0, 0
		a.drain(t.from)
		a.transfer(v, t.to, aside)
		a.busy = busy
	}
}

// listTransfers leaves out the moves that have turned out needless, and makes the stores of dropped values.
func (a *Allocator) listTransfers(e *edge) {
	a.transfers, a.busy = a.transfers[:0], 0
	for _, r := range a.residentsOf(a.blocks[e.to].entry) {
		a.busy |= r.loc.set()
	}
	for _, m := range a.moves[e.moves.Start:e.moves.End] {
		source, t := &a.values[m.source], transfer{m.source, place(m.to), place(m.from)}
		if m.isDrop {
			a.emitEdit(edit{value: m.source, to: noLoc, from: m.from})
			continue
		}
		if m.from == noLoc {
			if t.from = nowhere; source.needsSlot {
				t.from = slotPlace(source.slot)
			}
		}
		if m.to == noLoc {
			t.to = slotPlace(a.values[m.dest].slot)
			if source.needsSlot && slotPlace(source.slot) == t.to && (m.from == noLoc || m.isClean || source.isStoredAtDef) {
				continue
			}
		}
		a.transfers, a.busy = append(a.transfers, t), a.busy|m.from.set()
	}
}

// drain writes a place if nothing is left to read it, then the place that this has read, and so on.
func (a *Allocator) drain(p place) {
	for p != nowhere && a.readers[p] == 0 && a.writer[p] != 0 {
		t := a.transfers[a.writer[p]-1]
		a.transfer(&a.values[t.value], t.to, t.from)
		if a.writer[p], p = 0, t.from; p != nowhere {
			a.readers[p]--
		}
	}
}

// spare returns a register that may be overwritten, or maxLocs.
func (a *Allocator) spare(bank bankID) loc {
	return (a.banks[bank].locs &^ a.busy & (a.touched | ^a.calleeSaved)).first()
}

func (a *Allocator) scratchSlot(bank bankID, i int) place {
	if a.scratch[bank][i] == 0 {
		a.scratch[bank][i] = slotPlace(a.newSlot(bank))
	}
	return a.scratch[bank][i]
}

func (a *Allocator) transfer(v *value, to, from place) {
	isFromRegister := from != nowhere && from < firstSlot
	switch {
	case to < firstSlot && from == nowhere:
		a.emitConstant(v, loc(to))
	case to < firstSlot && isFromRegister:
		a.emitCopy(v.bank, loc(to), loc(from))
	case to < firstSlot:
		a.emitLoad(v.bank, loc(to), from.slot())
	case isFromRegister:
		a.emitStore(v.bank, to.slot(), loc(from))
	case a.spare(v.bank) < maxLocs:
		through := place(a.spare(v.bank))
		a.transfer(v, through, from)
		a.transfer(v, to, through)
	default:
		borrowed, keep := a.banks[v.bank].locs.prefer(a.busy).first(), a.scratchSlot(v.bank, 1)
		a.touched |= borrowed.set()
		a.emitStore(v.bank, keep.slot(), borrowed)
		a.transfer(v, place(borrowed), from)
		a.transfer(v, to, place(borrowed))
		a.emitLoad(v.bank, borrowed, keep.slot())
	}
}
