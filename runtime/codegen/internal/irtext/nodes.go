package irtext

import (
	"maps"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/runtime"
)

// A target's own nodes are written by name: their numbers change with the description.

func nodesOf(desc *runtime.Description) []runtime.NodeInfo {
	if desc == nil {
		return nil
	}
	return desc.Nodes
}

func (p *printer) targetNode(op runtime.Opcode) {
	if i := int(op - runtime.FirstTargetNode); i < len(p.nodes) {
		p.printf(" %s", symbol(p.nodes[i].Name))
	} else {
		p.printf(" %d", i)
	}
}

// targetNode = symbol
func (p *parser) targetNode() runtime.Opcode {
	at := p.at
	if len(p.text) == 0 || p.text[0] != '@' {
		p.expected("the name of a node, as Function.StringFor writes it")
		return runtime.FirstTargetNode
	}
	if p.targetNodes == nil {
		p.targetNodes = map[string]runtime.Opcode{}
		for i, node := range nodesOf(p.desc) {
			p.targetNodes[node.Name] = runtime.FirstTargetNode + runtime.Opcode(i)
		}
	}
	name := p.symbol()
	op, ok := p.targetNodes[name]
	switch {
	case ok:
		return op
	case p.desc == nil:
		p.failAt(at, "%s is a node of some target; read this text with ParseFor", symbol(name))
	default:
		p.failAt(at, "%s has no node %s%s", p.desc.Name, symbol(name), suggest.Hint(name, maps.Keys(p.targetNodes)))
	}
	return runtime.FirstTargetNode
}
