package hooks

import "github.com/tdgo/tdgo/runtime"

// selectAddr splits an address into a base, which is a register or a frame
// slot, and a 12-bit offset.
func (s *Selector) selectAddr(address runtime.SDValue) (base, offset runtime.SDValue, ok bool) {
	if address.Type != s.registerType() {
		return base, offset, false
	}
	base, displacement := s.splitAddress(address)
	if base.Node.Opcode == runtime.FrameIndex {
		base = s.DAG.Immediate(base)
	}
	return base, s.DAG.TargetConstant(address.Type, displacement), true
}

func (s *Selector) splitAddress(address runtime.SDValue) (base runtime.SDValue, offset int64) {
	sum := address.Node
	if sum.Opcode != runtime.Add || sum.Operand(1).Node.Opcode != runtime.Constant {
		return address, 0
	}
	base, total := sum.Operand(0), sum.Operand(1).Node.Imm

	// Taking part of a larger constant leaves a sum that is cheaper by one
	// instruction, which is a gain only if nothing else needs the whole.
	switch {
	case fitsSimm12(total):
		return base, total
	case !sum.HasOneUse() || !fitsInt32(total):
		return address, 0
	case fitsSimm12(total - maxSimm12):
		offset = maxSimm12
	case fitsSimm12(total - minSimm12):
		offset = minSimm12
	default:
		offset = low12(total)
	}
	return s.DAG.Binary(runtime.Add, base, s.DAG.Constant(address.Type, total-offset)), offset
}
