package emit

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

// The variables of a function that serves a tree.Family.
const (
	rowParam = "row"
	rowVar   = "r"
)

func hasTable(part *tree.Part) bool { return part.Family != nil && len(part.Family.Columns) > 0 }

// declarePart declares the function of a part, and the table of its family.
func (b *Backend) declarePart(f *jen.File, part *tree.Part) {
	m := b.newMatcher()
	m.family = part.Family
	params, body := []jen.Code{jen.Id("n").Add(nodePointer())}, m.body(part.Steps)
	if part.Family != nil {
		f.Add(comment("%d subtrees share this function. Its comments show the patterns of the first.", len(part.Family.Rows)))
	}
	if hasTable(part) {
		params = append(params, jen.Id(rowParam).Int32())
		body = append([]jen.Code{jen.Id(rowVar).Op(":= &").Id(b.names.tables[part]).Index(jen.Id(rowParam))}, body...)
	}
	f.Add(method(b.names.parts[part])).Params(params...).Add(nodePointer()).Block(body...).Line()
	if hasTable(part) {
		f.Var().Id(b.names.tables[part]).Op("=").Add(b.familyTable(part.Family)).Line()
	}
}

func (b *Backend) familyTable(family *tree.Family) jen.Code {
	var fields []jen.Code
	for column, value := range family.Rows[0] {
		name, goType := columnOf(value, column)
		fields = append(fields, jen.Id(name).Add(goType))
	}
	rows := spelt(family.Rows, func(row []tree.Argument) string { return braces(spelt(row, b.names.argument)) })
	return jen.Index().Struct(fields...).Add(verbatimLines(rows))
}

// columnOf returns the field for a column of a family's table, given one of its values.
func columnOf(value tree.Argument, column int) (name string, goType jen.Code) {
	switch value.(type) {
	case *model.ValueType:
		name, goType = "type", rt("MVT")
	case *model.Instruction, *tree.NodeKind:
		name, goType = "op", rt("Opcode")
	case *model.RegisterClass:
		name, goType = "class", rt("RegClass")
	case *model.SubRegIndex:
		name, goType = "sub", rt("SubRegIndex")
	case *tree.Part:
		name, goType = "row", jen.Int32()
	default:
		name, goType = "imm", jen.Int64()
	}
	return name + strconv.Itoa(column), goType
}

// argument spells a constant, in a file that imports the runtime.
func (n *names) argument(value tree.Argument) string {
	switch value := value.(type) {
	case *model.ValueType:
		if builtin, ok := builtinType(value); ok {
			return runtimeName(builtin.GoString())
		}
		return n.defs[&value.Def]
	case *tree.NodeKind:
		if name, ok := n.nodes[value]; ok {
			return name
		}
		return runtimeName(value.Generic.GoString())
	case *model.Instruction:
		return n.defs[&value.Def]
	case *model.RegisterClass:
		return n.defs[&value.Def]
	case *model.SubRegIndex:
		return n.defs[&value.Def]
	case *tree.Part:
		return strconv.Itoa(value.Row)
	default:
		return strconv.FormatInt(value.(int64), 10) //nolint:forcetypeassert // An Argument is nothing else.
	}
}

// at returns what a slot holds: constant, unless that depends on the row of the family.
func (m *matcher) at(slot tree.Slot, constant jen.Code) jen.Code {
	if m.family == nil {
		return constant
	}
	column, varies := m.family.Columns[slot]
	if !varies {
		return constant
	}
	name, _ := columnOf(m.family.Rows[0][column], column)
	return jen.Id(rowVar + "." + name)
}

// call returns a call of the function that serves a part.
func (m *matcher) call(part *tree.Part) jen.Code {
	args, served := []jen.Code{jen.Id("n")}, part
	if part.Family != nil {
		served = part.Family.Model
	}
	if hasTable(part) {
		args = append(args, m.at(tree.Slot{Part: part}, number(part.Row)))
	}
	return jen.Id("s").Dot(m.parts[served]).Call(args...)
}
