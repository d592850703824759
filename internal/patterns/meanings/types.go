package meanings

import (
	"maps"
	"slices"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// typeOf numbers the type that has the given name in each mode.
func (l *loader) typeOf(nameIn func(*model.Mode) string) stated.Type {
	names, usual := map[string]string{}, l.scalar(nameIn, nil)
	if usual != "" {
		names[""] = usual
	}
	for _, m := range l.tree.Target.Modes[1:] {
		if name := l.scalar(nameIn, m); name != usual {
			names[m.Name] = name
		}
	}
	i := slices.IndexFunc(l.header.Types, func(other map[string]string) bool { return maps.Equal(other, names) })
	if i < 0 {
		i, l.header.Types = len(l.header.Types), append(l.header.Types, names)
	}
	return stated.Type(i)
}

// scalar returns "" for a type that the interpreter does not know.
func (l *loader) scalar(nameIn func(*model.Mode) string, m *model.Mode) string {
	name := nameIn(m)
	if name == "iPTR" || name == "Other" { // the latter is the type of a block
		return l.widestInteger(m)
	}
	if t, _ := runtime.LookupType(name); t.Bits() == 0 {
		return ""
	}
	return name
}

func (l *loader) widestInteger(m *model.Mode) string { return nameOf(l.tree.Target.WidestInteger(m)) }

func nameOf(t *model.ValueType) string {
	if t == nil {
		return ""
	}
	return t.Name
}

func classType(class *model.RegisterClass, m *model.Mode) string {
	if class == nil || len(class.Types) == 0 {
		return ""
	}
	return nameOf(class.Types[0].In(m))
}

func (l *loader) operandType(kind *model.OperandKind) stated.Type {
	return l.typeOf(func(m *model.Mode) string {
		switch kind.Form {
		case model.RegisterOperand:
			return classType(kind.Class.In(m), m)
		case model.PointerOperand:
			return "iPTR"
		default:
			return nameOf(kind.Type.In(m))
		}
	})
}

func (l *loader) registerType(r *model.Register) stated.Type {
	if len(r.Classes) == 0 {
		return l.header.Pointer
	}
	return l.header.Classes[r.Classes[0].Index]
}

// recordType reads a ValueType, which may depend on the mode.
func (l *loader) recordType(r *tdfront.Record) stated.Type {
	return l.typeOf(func(m *model.Mode) string {
		if !r.IsA("HwModeSelect") {
			return r.Name()
		}
		name, objects := "", l.Defs(r, "Objects")
		for i, mode := range l.Defs(r, "Modes") {
			if m != nil && mode == m.Record || name == "" && mode.Name() == "DefaultMode" {
				name = objects[i].Name()
			}
		}
		return name
	})
}
