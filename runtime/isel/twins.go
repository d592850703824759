package isel

import (
	"math/bits"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
)

// A twinTable holds the pure instructions of a block by their hashes, with open addressing.
type twinTable struct {
	slots        []runtime.NodeID // a power of two of them; 0 is empty
	replacements []runtime.SDValue
}

func (t *twinTable) reset(nodes int) { t.slots = flat.Zeroed(t.slots, 1<<bits.Len(uint(nodes))) }

// mergeWithTwin replaces a pure instruction by an earlier one that is equal to it, and returns
// that, or nil. The result of a pattern is a tree, so two patterns often build the same
// compare, division or constant. It also finds out that one is not pure after all.
func (s *Scheduler) mergeWithTwin(it *item) *runtime.SDNode {
	const golden = 0x9e3779b97f4a7c15
	n := it.node
	t, hash := &s.twins, uint64(n.Opcode)*golden
	for i := range n.Operands {
		op, number := identity(n.Operand(i))
		// Any other register may be written between two reads of it.
		if r := runtime.Reg(number); op == runtime.Register && r != runtime.NoReg && !slices.Contains(s.roles.Reserved, r) {
			it.isPure = false
		}
		hash = (hash ^ hash>>32 ^ uint64(op)<<48 ^ uint64(number)) * golden
	}
	if !it.isPure || it.isShared {
		return nil
	}
	for i := int(hash >> 33); ; i++ {
		slot := &t.slots[i&(len(t.slots)-1)]
		if *slot == 0 {
			*slot = n.ID
			return nil
		}
		if twin := s.dag.At(*slot); twin.Opcode == n.Opcode && areTwins(n, twin) {
			t.replacements = t.replacements[:0]
			for i := range n.NumResults() {
				t.replacements = append(t.replacements, twin.Result(i))
			}
			s.dag.Replace(n, t.replacements...)
			s.index[n.ID] = s.index[twin.ID]
			return twin
		}
	}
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
