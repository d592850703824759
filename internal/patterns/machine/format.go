package machine

import (
	"slices"
	"strconv"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/tdfront"
)

// A FormatField is a field of the struct that an encode hook is given.
type FormatField struct {
	Name string
	Type FormatType
	Bits int // of an Unsigned: the most that any instruction has

	source string // its name in the description
}

// A FormatType is the type of a FormatField.
type FormatType uint8

// The types of field.
const (
	Bool     FormatType = iota // a bit
	Unsigned                   // bits
	Signed                     // an int
	String
)

// GoType returns the name of f's type in Go.
func (f FormatField) GoType() string {
	if f.Type != Unsigned {
		return [...]string{Bool: "bool", Signed: "int64", String: "string"}[f.Type]
	}
	width := 8
	for width < f.Bits {
		width *= 2
	}
	return "uint" + strconv.Itoa(width)
}

// A FormatValue is what one instruction has in a FormatField, if that is not zero.
type FormatValue struct {
	Field  int // an index in Machine.FormatFields
	Number int64
	Text   string
}

// format returns the index of instr's fields in Machine.Formats.
func (r *reader) format(instr *model.Instruction) uint32 {
	def, mixIn := instr.Record, instr.As("EncodedBy")
	pos := optional.Pos(mixIn, "FormatFields")
	var values []FormatValue
	for _, name := range r.Texts(mixIn, "FormatFields") {
		field, value, ok := formatValue(def.Value(name))
		if !ok {
			why := gapAt(optional.Pos(def, name), "EncodedBy lists %s, which is not set to a bit, up to 64 bits, an int or a string", name)
			if def.Value(name) == nil {
				why = gapAt(pos, "EncodedBy lists %s, which is not one of its fields", name)
			}
			r.report(instr, "encoded", why)
			continue
		}
		field.Name, field.source = goname.Exported(name), name
		value.Field = slices.IndexFunc(r.FormatFields, func(f FormatField) bool { return f.Name == field.Name })
		if value.Field < 0 {
			value.Field, r.FormatFields = len(r.FormatFields), append(r.FormatFields, field)
		}
		switch known := &r.FormatFields[value.Field]; {
		case known.source != name:
			r.report(instr, "encoded", gapAt(pos, "the fields %s and %s would both be Format.%s", known.source, name, field.Name))
		case known.Type != field.Type:
			r.report(instr, "encoded", gapAt(optional.Pos(def, name), "%s has the type %s here, but %s in an earlier instruction", name, field.GoType(), known.GoType()))
		default:
			known.Bits = max(known.Bits, field.Bits)
			if (value.Number != 0 || value.Text != "") && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return r.formats.add(values)
}

func formatValue(v tdfront.Value) (field FormatField, value FormatValue, ok bool) {
	value.Number, ok = tdfront.AsInt(v)
	switch v := v.(type) {
	case tdfront.Bits:
		field.Type, field.Bits, ok = Unsigned, v.Len(), ok && v.Len() <= 64
	case tdfront.Int:
		field.Type = Signed
	case tdfront.String:
		field.Type, value.Text, ok = String, v.Text, true
	}
	return field, value, ok
}
