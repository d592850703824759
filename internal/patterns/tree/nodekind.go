package tree

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// A NodeKind is what all SDNode records with one Opcode string have in common.
type NodeKind struct {
	Enum    string // the Opcode string
	Pos     tdfront.Pos
	Generic runtime.Opcode // NoOpcode if the runtime does not know it
	runtime.NodeInfo
}

// collectNodeKinds gives each Opcode string a descriptor that admits the nodes
// of all its records and patterns. The DAG enforces it, and the matcher tests
// only what it leaves open.
func (b *builder) collectNodeKinds() {
	for _, node := range b.tree.Target.SDNodes {
		kind := b.genericKind(node.Opcode)
		info := nodeInfo(node)
		if kind == nil {
			kind = &NodeKind{Enum: node.Opcode, Pos: node.Pos, NodeInfo: info}
			b.kinds[node.Opcode] = kind
			b.tree.Nodes = append(b.tree.Nodes, kind)
		}
		kind.admit(info)
	}
	for _, p := range b.tree.Target.Patterns {
		for n := range p.Source.All() {
			if n.Intrinsic != nil {
				info := nodeInfo(n.SDNode)
				info.Results = len(n.Types)
				b.kinds[n.SDNode.Opcode].admit(info)
			}
		}
	}
}

func nodeInfo(node *model.SDNode) runtime.NodeInfo {
	info := runtime.NodeInfo{Name: node.Name, Results: node.NumResults, Operands: max(node.NumOperands, 0)}
	for from, to := range map[model.Properties]runtime.Properties{
		model.SDNPCommutative: runtime.Commutative,
		model.SDNPHasChain:    runtime.HasChain,
		model.SDNPInGlue:      runtime.InGlue,
		model.SDNPOptInGlue:   runtime.OptInGlue,
		model.SDNPOutGlue:     runtime.OutGlue,
		model.SDNPMayLoad:     runtime.MayLoad,
		model.SDNPMayStore:    runtime.MayStore,
		model.SDNPSideEffect:  runtime.SideEffect,
		model.SDNPMemOperand:  runtime.HasMemOperand,
		model.SDNPVariadic:    runtime.Variadic,
	} {
		if node.Properties.Has(from) {
			info.Properties |= to
		}
	}
	if node.NumOperands < 0 {
		info.Properties |= runtime.Variadic
	}
	return info
}

// admit widens k to allow nodes as info describes them, except for their chain.
func (k *NodeKind) admit(info runtime.NodeInfo) {
	if k.Generic != runtime.NoOpcode {
		return
	}
	if k.Results != info.Results {
		k.Results = -1
	}
	if k.Operands != info.Operands {
		k.Operands = min(k.Operands, info.Operands)
		k.Properties |= runtime.Variadic
	}
	differ := k.Properties ^ info.Properties
	if differ.Has(runtime.InGlue) {
		k.Properties |= runtime.OptInGlue
	}
	if differ.Has(runtime.OutGlue) {
		k.Properties |= runtime.OptOutGlue
	}
	const needsAll = runtime.Commutative | runtime.HasMemOperand | runtime.InGlue | runtime.OutGlue
	k.Properties &^= differ & needsAll
	k.Properties |= info.Properties &^ (needsAll | runtime.HasChain)
}

// canBe reports whether some node of kind k has the shape of the pattern's node n.
func (k *NodeKind) canBe(n *model.Node) bool {
	switch props := n.SDNode.Properties; {
	case props.Has(model.SDNPHasChain) != k.Properties.Has(runtime.HasChain):
		return false
	case k.Generic == runtime.NoOpcode:
		return true
	default:
		return !props.Has(model.SDNPInGlue) && props.Has(model.SDNPOutGlue) == k.Properties.Has(runtime.OutGlue) &&
			len(n.Children) == k.Operands && len(n.Types) == k.Results
	}
}

// isIndexedStore reports whether n is LLVM's ist, which also gives the next address.
// A DAG has no such store, so its patterns fail at the count of results.
func (k *NodeKind) isIndexedStore(n *model.Node) bool {
	return k.Generic == runtime.Store && n.SDNode.Properties.Has(model.SDNPHasChain) && len(n.Types) == 1 && len(n.Children) == 3
}

// operandIndex returns where child i of the pattern's node n is among the operands in the DAG.
func (k *NodeKind) operandIndex(n *model.Node, i int) int {
	if k.Generic == runtime.AtomicStore && takesAddressFirst(n.SDNode) {
		i = 1 - i
	}
	if k.Properties.Has(runtime.HasChain) {
		i++
	}
	return i
}

// takesAddressFirst recognizes the atomic store of LLVM 17 and before.
func takesAddressFirst(node *model.SDNode) bool {
	var rd tdfront.Reader
	for _, constraint := range rd.Defs(rd.Def(node.Record, "TypeProfile"), "Constraints") {
		if constraint.IsA("SDTCisPtrTy") && rd.Int(constraint, "OperandNum") == 0 {
			return true
		}
	}
	return false
}
