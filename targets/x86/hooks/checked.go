package hooks

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// splitChecked gives each result of checked arithmetic a node of its own, so
// that patterns can fuse the second with whatever uses it.
func (s *Selector) splitChecked(n *runtime.SDNode) isel.Results {
	op := [...]runtime.Opcode{
		runtime.SAddO: X86ISD_SADDO, runtime.SSubO: X86ISD_SSUBO, runtime.SMulO: X86ISD_SMULO,
		runtime.UAddO: X86ISD_UADDO, runtime.USubO: X86ISD_USUBO, runtime.UMulO: X86ISD_UMULO,
	}[n.Opcode]
	value := s.DAG.Binary(op, n.Operand(0), n.Operand(1))
	overflowed := s.DAG.Node(X86ISD_OVERFLOWED, runtime.I8, value)
	return isel.Results{value, s.DAG.SetCC(n.Result(1).Type, overflowed, s.DAG.Constant(runtime.I8, 0), runtime.SetNE)}
}
