package isel

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// A twinKey is what equal instructions have in common.
type twinKey struct {
	opcode runtime.Opcode
	hash   uint64
}

// mergeTwins replaces each pure instruction by an earlier one that is equal to
// it. The result of a pattern is a tree, so two patterns often build the same
// compare, division or constant. It reports whether it found any.
func (s *Scheduler) mergeTwins() (found bool) {
	if s.twins == nil {
		s.twins = map[twinKey]*runtime.SDNode{}
	}
	for _, n := range s.nodes {
		s.state[n.ID].isShared = n.Opcode == s.roles.ImplicitDef && n.Value().Uses() > 1
		if !s.isPure(n) || s.state[n.ID].isShared {
			continue
		}
		key := twinKey{opcode: n.Opcode}
		for i := range n.Operands {
			op, number := identity(n.Operand(i))
			key.hash = (key.hash ^ key.hash>>32 ^ uint64(op)<<48 ^ uint64(number)) * 0x9e3779b97f4a7c15
		}
		twin := s.twins[key]
		if twin == nil || !areTwins(n, twin) {
			s.twins[key], s.twinKeys = n, append(s.twinKeys, key)
			continue
		}
		s.replacements = s.replacements[:0]
		for i := range n.NumResults() {
			s.replacements = append(s.replacements, twin.Result(i))
		}
		s.dag.Replace(n, s.replacements...)
		found = true
	}
	// Clearing the map would cost as much for a small block as for the largest so far.
	for _, key := range s.twinKeys {
		delete(s.twins, key)
	}
	s.twinKeys = s.twinKeys[:0]
	return found
}

func (s *Scheduler) isPure(n *runtime.SDNode) bool {
	info := s.desc.Instruction(n.Opcode)
	return info != nil && len(Values(n)) == len(n.Operands) && NumValueResults(n) == n.NumResults() && len(info.Uses) == 0 &&
		!info.Properties.Has(runtime.MayStore|runtime.SideEffect) && !slices.ContainsFunc(n.Operands, s.isChanging)
}

// isChanging reports whether v is a register that may be written between two reads of it.
func (s *Scheduler) isChanging(v runtime.SDValue) bool {
	n := v.Resolve().Node
	return n.Opcode == runtime.Register && n.Reg() != runtime.NoReg && !slices.Contains(s.roles.Reserved, n.Reg())
}

// identity tells values apart: leaves by what they hold, since selection makes a new one for each use.
func identity(v runtime.SDValue) (runtime.Opcode, int64) {
	if n := v.Node; !n.Opcode.IsInstruction() && len(n.Operands) == 0 {
		return n.Opcode, n.Imm
	}
	return runtime.NoOpcode, int64(v.Node.ID)<<16 | int64(v.ResNo)
}

func areTwins(n, earlier *runtime.SDNode) bool {
	if n.NumResults() > earlier.NumResults() {
		return false
	}
	for i := range n.NumResults() {
		if n.Result(i).Type != earlier.Result(i).Type {
			return false
		}
	}
	return slices.EqualFunc(n.Operands, earlier.Operands, func(a, b runtime.SDValue) bool {
		aOp, aNumber := identity(a.Resolve())
		bOp, bNumber := identity(b.Resolve())
		return aOp == bOp && aNumber == bNumber
	})
}
