package infer

import (
	"cmp"

	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// A side is the source or the result of a pattern.
type side bool

const (
	inSource side = false
	inResult side = true
)

// parse returns the tree that an argument of a dag stands for.
func (w *worker) parse(arg tdfront.Arg, s side) *node {
	var n *node
	switch value := arg.Value.(type) {
	case tdfront.Dag:
		w.descend()
		n = w.parseDag(value, arg.Name, s)
		w.depth--
		return n
	case *tdfront.Record:
		n = w.parseRecord(value, arg.Pos, s)
	case tdfront.Unset:
		if arg.Name == "" {
			w.failf(arg.Pos, "? needs a name in a pattern")
		}
		n = w.newNode(w.Wildcard, arg.Pos, 1, 0)
	default:
		number, ok := tdfront.AsInt(value)
		if !ok {
			w.failf(arg.Pos, "%s cannot stand in a pattern: it is not a record, a dag or a known number", value)
		}
		if arg.Name != "" {
			w.failf(arg.Pos, "the constant %d cannot have the name $%s", number, arg.Name)
		}
		n = w.newNode(w.Integer, arg.Pos, 1, 0)
		n.value = number
	}
	n.name = arg.Name
	return n
}

func (w *worker) parseRoot(dag tdfront.Dag, s side) *node {
	return w.parseDag(dag, "", s)
}

// parseRecord reads a record that has no parentheses.
func (w *worker) parseRecord(record *tdfront.Record, pos tdfront.Pos, s side) *node {
	op := w.Operators[record]
	switch {
	case op == nil:
		w.failf(pos, "%s cannot be an operand in a pattern", record.Name())
	case op.Fragment != nil || op.Kind == model.SDNodeOp && op.Intrinsic == nil:
		return w.parseOperator(record, pos, tdfront.Dag{}, s)
	case !op.Kind.IsLeaf():
		w.failf(pos, "%s is an operator; write (%[1]s ...)", record.Name())
	}
	return w.newNode(op, pos, 1, 0)
}

func (w *worker) parseDag(dag tdfront.Dag, name string, s side) *node {
	head := dag.Head()
	if list, ok := head.Value.(tdfront.List); ok {
		var types []tdfront.Value
		for _, t := range list.All() {
			types = append(types, t)
		}
		return w.parseCast(types, head, dag, name, s)
	}
	record, ok := head.Value.(*tdfront.Record)
	if !ok {
		w.failf(head.Pos, "%s cannot be the operator of a pattern", head.Value)
	}
	if op := w.Operators[record]; op != nil && op.Kind == model.TypeLeaf {
		return w.parseCast([]tdfront.Value{record}, head, dag, name, s)
	}
	n := w.parseOperator(record, head.Pos, dag, s)
	n.name = cmp.Or(head.Name, name)
	return n
}

// parseCast reads (type x), or ([type, ...] x) for several results.
func (w *worker) parseCast(types []tdfront.Value, head tdfront.Arg, dag tdfront.Dag, name string, s side) *node {
	pos := head.Pos
	if dag.Len() != 1 {
		w.failf(pos, "a cast takes one operand, not %d", dag.Len())
	}
	if name != "" {
		w.failf(pos, "a cast cannot have a name; put $%s on its operand", name)
	}
	n := w.parse(dag.Arg(0), s)
	_, isList := head.Value.(tdfront.List)
	if len(n.types) == 0 || isList && len(types) != len(n.types) {
		w.failf(pos, "the cast gives %s, but %s has %s", english.Count(len(types), "type"), operatorName(n), english.Count(len(n.types), "result"))
	}
	for i, t := range types {
		record, _ := t.(*tdfront.Record)
		op := w.Operators[record]
		if op == nil || op.Kind != model.TypeLeaf {
			w.failf(pos, "%s in a cast is not a value type", t)
		}
		w.cast(n, i, op.Results[0])
	}
	return n
}

func (w *worker) cast(n *node, result int, types *typeset.Set) {
	if types != nil && n.types[result] != types {
		w.apply(w.restrict(byCast, n, value{n, result}, typeset.Within, types))
	}
}

func (w *worker) parseOperator(record *tdfront.Record, pos tdfront.Pos, args tdfront.Dag, s side) *node {
	op := w.Operators[record]
	if op == nil && (record.Name() == "set" || record.Name() == "implicit") {
		w.failf(pos, "%s belongs only at the top of an instruction's own Pattern", record.Name())
	}
	if op == nil {
		w.failf(pos, "%s cannot be the operator of a pattern", record.Name())
	}
	if op.Kind.IsLeaf() && op.Applied == nil {
		w.failf(pos, "%s cannot be the operator of a pattern; write it without parentheses, or in a cast such as (i32 ...)", record.Name())
	}
	switch name := op.Spelling; {
	case op.Applied != nil:
		op = op.Applied
	case op.Fragment != nil:
	case s == inSource && op.Kind == model.InstructionOp:
		w.failf(pos, "%s is an instruction, which belongs in a pattern's result; the source, made of nodes such as add, comes first", name)
	case s == inSource && op.Kind == model.TransformOp:
		w.failf(pos, "%s is a transform, which belongs in a pattern's result", name)
	case s == inResult && op.Kind == model.SDNodeOp && !canBeOperand(name):
		w.failf(pos, "%s is a node to be matched, not an instruction, so it cannot be in a pattern's result", record.Name())
	}

	results, first := len(op.Results), 0
	if op.Fragment != nil {
		results = w.parsedTemplate(op.Fragment, pos).results
	}
	if op.Intrinsic != nil {
		first = 1
	}
	n := w.newNode(op, pos, results, first+args.Len())
	if op.Intrinsic != nil {
		n.children[0] = w.newNode(w.Integer, pos, 1, 0)
		n.children[0].value = int64(op.Intrinsic.ID)
	}
	for i := range args.Len() {
		child := w.parse(args.Arg(i), s)
		if op.Kind == model.ComplexOp && child.name == "" {
			w.failf(child.pos, "each operand of the ComplexPattern %s needs a name", op.Spelling)
		}
		n.children[first+i] = child
	}
	return n
}

// canBeOperand reports whether the SDNode of that name needs no selecting, so
// that an instruction can take it as it is.
func canBeOperand(name string) bool {
	switch name {
	case "imm", "timm", "fpimm", "bb", "vt", "mcsym", "tglobaladdr", "tglobaltlsaddr",
		"tconstpool", "tjumptable", "tframeindex", "texternalsym", "tblockaddress":
		return true
	}
	return false
}

// isNull reports whether null_frag, which cancels a pattern, is anywhere in a
// dag or a list of dags.
func (w *worker) isNull(v tdfront.Value) bool {
	// Dags can share their parts, and so be far larger than their text.
	pending := []tdfront.Value{v}
	for i := 0; i < len(pending); i++ {
		switch v := pending[i].(type) {
		case *tdfront.Record:
			if v == w.nullFrag {
				return true
			}
		case tdfront.List:
			for k := 0; k < v.Len() && len(pending) < w.limits.Nodes; k++ {
				pending = append(pending, v.At(k))
			}
		case tdfront.Dag:
			if op := v.Operator(); op != nil && op == w.nullFrag {
				return true
			}
			for k := 0; k < v.Len() && len(pending) < w.limits.Nodes; k++ {
				pending = append(pending, v.Arg(k).Value)
			}
		}
	}
	return false
}
