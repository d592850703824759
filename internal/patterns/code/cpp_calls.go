package code

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"
)

func (c *cppChecker) call(call *cpp.Call) operand {
	switch fun := call.Fun.(type) {
	case *cpp.Member:
		return c.member(fun, call)
	case *cpp.Name:
		if c.lookup(fun.Text) == nil {
			return c.freeCall(fun, call)
		}
	}
	return c.cannot(call, "a call of an object")
}

// checkArgs looks for mistakes in the arguments of a call that is not translated.
func (c *cppChecker) checkArgs(call *cpp.Call) {
	if call != nil {
		for _, arg := range call.Args {
			c.expr(arg)
		}
	}
}

// freeCall checks a cast, a constructor or a call of a free function.
func (c *cppChecker) freeCall(fun *cpp.Name, call *cpp.Call) operand {
	name, library := unqualified(fun.Text), cppLibrary()
	if f, ok := library[name]; ok {
		return valueOf(f(&libraryCall{c, fun, call.Args}))
	}
	for _, functions := range []map[string]method{dagFunctions(), apIntFunctions()} {
		// An argument finds a function of its own namespace.
		for _, name := range []string{name, "ISD::" + name} {
			if f, ok := functions[name]; ok && fun.Template == nil {
				return c.invoke(fun, f, operand{}, call.Args)
			}
		}
	}
	target := name
	if len(fun.Template) == 1 {
		if arg, ok := fun.Template[0].(*cpp.Name); ok {
			target = arg.Text
		}
	}
	if len(call.Args) == 1 {
		arg := call.Args[0]
		t, scalar := cppType(target)
		switch {
		case scalar && t != SDValue && (name == "static_cast" || fun.Template == nil):
			return valueOf(c.as(t, arg))
		case name == "SDLoc", strings.HasSuffix(target, "SDNode") && slices.Contains([]string{"cast", "dyn_cast", "isa"}, name):
			return c.ofNode(name, unqualified(target), arg)
		}
	}
	if name == "SDLoc" && len(call.Args) == 0 {
		return operand{class: classLocation}
	}
	defer c.checkArgs(call)
	// isInf(x) is no slip for isInt<N>(x).
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(library)), func(name string) bool {
		return fun.Template == nil && slices.Contains([]string{"isInt", "isUInt", "isIntN", "isUIntN"}, name)
	})
	return c.unknown(fun, known)
}

// ofNode checks SDLoc(arg), or a cast of arg to a class of node.
func (c *cppChecker) ofNode(function, nodeClass string, arg cpp.Expr) operand {
	v := c.expr(arg)
	if v.class != classNode && !v.is(SDValue) {
		return c.cannot(arg, "%s of what is not a node", function)
	}
	switch test := isOfClass(v.expr, nodeClass); {
	case function == "SDLoc":
		return operand{class: classLocation}
	case function == "cast":
		return pointerTo(v.expr)
	case test == nil:
		return c.cannot(arg, "a test for %s", nodeClass)
	case function == "isa":
		return valueOf(test)
	default:
		return pointerTo(query("Keep", SDValue, v.expr, test))
	}
}
