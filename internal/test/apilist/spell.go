package apilist

import (
	"fmt"
	"go/types"
	"strings"
)

type typeKey struct{ pkg, name string }

func keyOf(t *types.Named) typeKey {
	if t.Obj().Pkg() == nil {
		return typeKey{name: t.Obj().Name()}
	}
	return typeKey{t.Obj().Pkg().Path(), t.Obj().Name()}
}

func isHidden(t *types.Named) bool {
	return t.Obj().Pkg() != nil && (!t.Obj().Exported() || isInternal(t.Obj().Pkg().Path()))
}

// addPublicNames notes the first alias by which users know each hidden type.
// The listing uses that name, so moving the type changes no line.
func addPublicNames(names map[typeKey]*types.TypeName, pkg *types.Package) {
	for _, object := range exported(pkg) {
		alias, _ := object.(*types.TypeName)
		if t, ok := types.Unalias(object.Type()).(*types.Named); ok && alias != nil && isHidden(t) && names[keyOf(t)] == nil {
			names[keyOf(t)] = alias
		}
	}
}

// spell is like types.TypeString, but without the names of parameters, which may change.
func (l *lister) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return l.named(t)
	case *types.Pointer:
		return "*" + l.spell(t.Elem())
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.spell(t.Elem()))
	case *types.Map:
		return "map[" + l.spell(t.Key()) + "]" + l.spell(t.Elem())
	case *types.Signature:
		return "func" + l.signature(t)
	case *types.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name()+" "+l.spell(field.Type()))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // byte is uint8
	default:
		return strings.ReplaceAll(types.TypeString(t, l.qualifier), "interface{}", "any")
	}
}

func (l *lister) qualifier(pkg *types.Package) string {
	if pkg == nil || pkg.Path() == l.pkg.Path() {
		return ""
	}
	return pkg.Name()
}

func (l *lister) named(t *types.Named) string {
	object := t.Obj()
	if alias := l.publicNames[keyOf(t)]; alias != nil {
		object = alias
	} else if isHidden(t) {
		l.faults = append(l.faults, fmt.Sprintf("the API has the type %s.%s, which users cannot name", object.Pkg().Name(), object.Name()))
	}
	name := strings.TrimPrefix(l.qualifier(object.Pkg())+"."+object.Name(), ".")
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, l.spell(argument))
	}
	return name + bracketed(arguments)
}

func (l *lister) signature(s *types.Signature) string {
	params, results := l.tuple(s.Params()), l.tuple(s.Results())
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := l.typeParams(s.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

func (l *lister) tuple(t *types.Tuple) (spelt []string) {
	for v := range t.Variables() {
		spelt = append(spelt, l.spell(v.Type()))
	}
	return spelt
}

func (l *lister) typeParams(list *types.TypeParamList) string {
	var params []string
	for param := range list.TypeParams() {
		params = append(params, param.Obj().Name()+" "+l.spell(param.Constraint()))
	}
	return bracketed(params)
}

func bracketed(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "[" + strings.Join(list, ", ") + "]"
}
