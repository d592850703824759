package codegen

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

func checkCompiledFor(target Target, code *Code) error {
	if name := target.Description().Name; code.Target != name {
		return fmt.Errorf("%q was compiled for %s, not %s", code.Name, code.Target, name)
	}
	if name := target.Convention().Name; code.Convention != name {
		return fmt.Errorf("%q was compiled with the calling convention %s, but these features have %s", code.Name, code.Convention, name)
	}
	return nil
}

// checkCall reports a call, made with the signature as, on which its two sides disagree.
func checkCall(target Target, caller, callee *Code, as Signature) error {
	if !callee.Signature.Equal(as) {
		return fmt.Errorf("%q calls %q as %s, but it is %s", caller.Name, callee.Name, as, callee.Signature)
	}
	if slices.Equal(caller.Pinned, callee.Pinned) {
		return nil
	}
	desc := target.Description()
	unkept := func(pinner, other *Code, r runtime.Reg) error {
		name := "an unknown register"
		if info := desc.Register(r); info != nil {
			name = info.Name
		}
		return fmt.Errorf("%q calls %q, but %q pins %s and %q does not, or at another index; compile them with the same Pinned",
			caller.Name, callee.Name, pinner.Name, name, other.Name)
	}
	for i, r := range callee.Pinned {
		if !caller.keeps(desc, r, i) {
			return unkept(callee, caller, r)
		}
	}
	for i, r := range caller.Pinned {
		if !slices.Contains(target.Convention().CalleeSaved, r) && !callee.keeps(desc, r, i) {
			return unkept(caller, callee, r)
		}
	}
	return nil
}

// keeps reports whether c leaves r alone, or pins it at an index.
func (c *Code) keeps(desc *runtime.Description, r runtime.Reg, index int) bool {
	if index < len(c.Pinned) {
		return c.Pinned[index] == r
	}
	return slices.ContainsFunc(c.Reserved, func(reserved runtime.Reg) bool { return desc.Overlaps(reserved, r) })
}
