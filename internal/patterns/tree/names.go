package tree

import (
	"go/token"
	"strings"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// selectorMembers returns the exported names that a generated Selector may have, which no ComplexPattern can take.
func selectorMembers() goname.Scope {
	taken := goname.Scope{}
	for name := range strings.FieldsSeq(`DAG Subtarget State Select Reset SelectCode Explain Legalize Promised BooleanType
		AppendAsm AppendOperand Encode Model Description Roles Copy Spill Reload ResolveSlot Expand Framer Convention`) {
		taken[name] = true
	}
	return taken
}

// nameComplexHooks gives each SelectFunc a method of its own, though many are
// not identifiers: pick<1> is pick_1, and pick<-1> is pick_Minus1. An overload
// gets a number.
func (b *builder) nameComplexHooks() {
	b.hookNames = map[string]string{}
	for _, identifiers := range []bool{true, false} {
		for _, c := range b.tree.Target.ComplexPatterns {
			if name, key := selectFuncName(c), hookKey(c); token.IsIdentifier(name) == identifiers && b.hookNames[key] == "" {
				if name = goname.Ident(strings.ReplaceAll(name, "-", " Minus")); strings.HasPrefix(name, goname.Reserved) {
					name = goname.Exported(name)
				}
				b.hookNames[key] = b.methodNames.Claim(name)
			}
		}
	}
}

func selectFuncName(c *model.ComplexPattern) string {
	return strings.Join(strings.Fields(c.SelectFunc), "")
}

func hookKey(c *model.ComplexPattern) string {
	return selectFuncName(c) + (&Func{Kind: ComplexFunc, Complex: c}).Signature()
}

// classHookName returns the name of the hook that serves every anonymous record
// with the block of f's class, or "". The number of such a record changes with
// any edit to the description, and its hook would then replace another's block.
func (b *builder) classHookName(prefix string, f *Func) string {
	if f.Def.Record == nil || !f.Def.Record.IsAnonymous() || f.Block.IsGo() {
		return ""
	}
	for _, class := range f.Def.Record.Superclasses() {
		for field := range class.Fields() {
			if text, ok := class.Value(field.Name()).(tdfront.String); !ok || text.Text != f.Block.Text {
				continue
			}
			key := prefix + class.Name() + f.Signature()
			if b.hookNames[key] == "" {
				b.hookNames[key] = b.methodNames.Claim(prefix + goname.Word(class.Name()))
			}
			return b.hookNames[key]
		}
	}
	return ""
}
