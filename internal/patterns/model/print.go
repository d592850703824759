package model

import "strconv"

// String spells n as the comments of llvm-tblgen -gen-dag-isel do.
func (n *Node) String() string { return string(n.Append(nil)) }

// Append appends what String returns to b.
func (n *Node) Append(b []byte) []byte {
	if !n.Kind.IsLeaf() {
		b = append(b, '(')
	}
	if n.Kind == IntLeaf && n.Spelling == "" {
		b = strconv.AppendInt(b, n.Int, 10)
	}
	b = append(b, n.Spelling...)
	if n.Notes != nil && n.Notes.Candidates != nil {
		b = appendTypes(b, n.Notes.Candidates)
	} else {
		for i := range n.Types {
			b = appendTypes(b, n.Types[i:i+1])
		}
	}
	for i, child := range n.Children {
		if i > 0 {
			b = append(b, ',')
		}
		b = child.Append(append(b, ' '))
	}
	if !n.Kind.IsLeaf() {
		b = append(b, ')')
	}
	return n.appendLabels(b)
}

func appendTypes(b []byte, types []*ValueType) []byte {
	b = append(b, ":{ *:["...)
	for i, t := range types {
		if i > 0 {
			b = append(b, ' ')
		}
		b = append(b, t.Name...)
	}
	return append(b, "] }"...)
}

func (n *Node) appendLabels(b []byte) []byte {
	for _, call := range n.Predicates {
		b = append(b, "<<P:"...)
		if call.Scope != 0 {
			b = append(strconv.AppendInt(b, int64(call.Scope), 10), ':')
		}
		b = append(append(append(b, "Predicate_"...), call.Name...), ">>"...)
	}
	if n.Notes != nil && n.Notes.Transform != nil {
		b = append(append(append(b, "<<X:"...), n.Notes.Transform.Name...), ">>"...)
	}
	if n.Name != "" {
		b = append(append(b, ":$"...), n.Name...)
	}
	if n.Notes != nil {
		for _, arg := range n.Notes.Arguments {
			b = strconv.AppendInt(append(b, ":$pred:"...), int64(arg.Scope), 10)
			b = append(append(b, ':'), arg.Name...)
		}
	}
	return b
}

// Append appends the lines that -print-patterns has for p to b, but for its
// position.
func (p *Pattern) Append(b []byte) []byte {
	b = p.Source.Append(append(b, "Src: "...))
	b = strconv.AppendInt(append(b, " - Complexity = "...), int64(p.Complexity), 10)
	b = p.Result.Append(append(b, "\nDst: "...))
	separator := "\nIf:  "
	condition := func(prefix, name string) {
		b = append(append(append(b, separator...), prefix...), name...)
		separator = ", "
	}
	for _, predicate := range p.Predicates {
		condition("", predicate.Name)
	}
	if p.Mode != nil && !p.Mode.IsDefault() {
		condition("mode ", p.Mode.Name)
	}
	for _, mode := range p.NotModes {
		condition("not mode ", mode.Name)
	}
	return append(b, '\n')
}
