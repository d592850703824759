// Package upstream has the hooks without which no scalar code can be selected.
package upstream

import "github.com/tdgo/tdgo/runtime"

// SelectorState holds what the stand-ins for all other hooks return.
type SelectorState struct {
	Accepts bool
	Value   runtime.SDValue
}

func (s *Selector) SelectAddrRegImm(v runtime.SDValue) (base, offset runtime.SDValue, ok bool) {
	if n := v.Node; n.Opcode == runtime.Add {
		if c := n.Operands[1].Node; c.Opcode == runtime.Constant && -2048 <= c.Imm && c.Imm < 2048 {
			return n.Operands[0], s.DAG.TargetConstant(v.Type, c.Imm), true
		}
	}
	return v, s.DAG.TargetConstant(v.Type, 0), true
}

func (s *Selector) selectShiftMaskXLen(v runtime.SDValue) (runtime.SDValue, bool) { return v, true }
