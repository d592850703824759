package apilist

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A lister writes the lines of one package.
type lister struct {
	pkg           *types.Package
	publicNames   map[typeKey]*types.TypeName
	lines, faults []string
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
}

func (l *lister) listPackage() {
	for _, object := range exported(l.pkg) {
		switch object := object.(type) {
		case *types.Const:
			l.listConst(object)
		case *types.Var:
			l.add("var %s %s", object.Name(), l.spell(object.Type()))
		case *types.Func:
			l.add("func %s%s", object.Name(), l.signature(object.Signature()))
		case *types.TypeName:
			l.listType(object)
		}
	}
}

func exported(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			objects = append(objects, object)
		}
	}
	return objects
}

// listConst leaves out the number of an opcode, a type, a register or any other
// named integer: only its name is stable.
func (l *lister) listConst(c *types.Const) {
	_, isNamed := types.Unalias(c.Type()).(*types.Named)
	if basic, ok := c.Type().Underlying().(*types.Basic); ok && isNamed && basic.Info()&types.IsInteger != 0 {
		l.add("const %s %s", c.Name(), l.spell(c.Type()))
	} else {
		l.add("const %s %s = %s", c.Name(), l.spell(c.Type()), c.Val().ExactString())
	}
}

func (l *lister) listType(object *types.TypeName) {
	name := object.Name()
	named, ok := types.Unalias(object.Type()).(*types.Named)
	if !ok || object.IsAlias() && l.publicNames[keyOf(named)] != object {
		l.add("type %s = %s", name, l.spell(object.Type()))
		return
	}
	heading := "type " + name + l.typeParams(named.TypeParams())
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		l.add("%s struct", heading)
		l.listFields(name, named, underlying, nil)
	case *types.Interface:
		l.listInterface(heading, name, underlying)
		return
	default:
		l.add("%s %s", heading, l.spell(underlying))
	}
	ofValue := types.NewMethodSet(named)
	for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		if f := method.Obj().(*types.Func); f.Exported() {
			receiver := name
			if ofValue.Lookup(nil, f.Name()) == nil {
				receiver = "*" + name
			}
			l.add("type %s, method (%s) %s%s", name, receiver, f.Name(), l.signature(f.Signature()))
		}
	}
}

// listFields lists the fields of s that can be selected from outer, promoted ones too.
func (l *lister) listFields(name string, outer types.Type, s *types.Struct, within []*types.Struct) {
	for field := range s.Fields() {
		if selected, _, _ := types.LookupFieldOrMethod(outer, true, nil, field.Name()); field.Exported() && selected == field {
			l.add("type %s, field %s %s", name, field.Name(), l.spell(field.Type()))
		}
		embedded := field.Type()
		if pointer, ok := embedded.(*types.Pointer); ok {
			embedded = pointer.Elem()
		}
		if inner, ok := embedded.Underlying().(*types.Struct); ok && field.Embedded() && !slices.Contains(within, inner) {
			l.listFields(name, outer, inner, append(within, inner))
		}
	}
}

// listInterface names all the methods in the heading, since a new one breaks
// those who implement it; unless it is sealed, and nobody can.
func (l *lister) listInterface(heading, name string, i *types.Interface) {
	var methods []string
	for method := range i.Methods() {
		if method.Exported() {
			methods = append(methods, method.Name())
			l.add("type %s, method %s%s", name, method.Name(), l.signature(method.Signature()))
		}
	}
	switch {
	case !i.IsMethodSet():
		l.add("%s %s", heading, l.spell(i))
	case len(methods) < i.NumMethods():
		l.add("%s interface, sealed", heading)
	default:
		l.add("%s interface { %s }", heading, strings.Join(methods, ", "))
	}
}
