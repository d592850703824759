package legal

import (
	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// A promotion is a PromoteTo record.
type promotion struct {
	model.Def
	op     runtime.Opcode
	narrow runtime.MVT
	wide   *tree.NodeKind
	isUsed bool
	rival  *promotion // another that does one of its forms
}

func (d *deriver) readPromotions() (list []*promotion) {
	for _, r := range d.instances("PromoteTo") {
		p := &promotion{Def: model.DefOf(r), op: d.operation(r, d.Def(r, "Node")), narrow: d.fixedType(r, d.Def(r, "Type")), wide: d.kindOf(d.Def(r, "Wide"))}
		if p.narrow != runtime.NoType && (!isInteger(p.narrow) || p.narrow == runtime.I64) {
			d.errorf(r, "only an integer narrower than i64 can be promoted, not %s", p.narrow)
		}
		list = append(list, p)
	}
	return list
}

// claim notes that p does f, which no other promotion may.
func (d *deriver) claim(p *promotion, f legalize.Form) {
	if d.promoted == nil {
		d.promoted = map[legalize.Form]*promotion{}
	}
	first := d.promoted[f]
	if p.isUsed = true; first == nil {
		d.promoted[f] = p
	} else if first != p && p.rival == nil {
		p.rival = first
		d.Diagnostics = append(d.Diagnostics, tdfront.Errorf(p.Site(), "%s has more than one PromoteTo", f).
			WithNote(first.Site(), "the other is here"))
	}
}

// addPromotion finds the forms that n, a pattern for p's wide node, does.
func (d *deriver) addPromotion(g guard, p *promotion, n *model.Node) {
	if len(n.Predicates) > 0 {
		return
	}
	for _, f := range d.forms[p.op] {
		wide, fits := runtime.NoType, true
		match := func(want, got runtime.MVT) {
			if want == p.narrow && wide == runtime.NoType {
				wide = got
			}
			fits = fits && (want == p.narrow && got == wide || want != p.narrow && (got == want || want == runtime.NoType))
		}
		if f.Op != runtime.SetCC && len(n.Types) > 0 {
			match(f.Type, resultType(n, 0))
		}
		operands := legalize.OperandTypes(f, runtime.NoType)
		for i, child := range n.Children {
			if i >= len(operands) {
				fits = fits && matchesDetail(child, f)
			} else if fits = fits && isAny(child); f.Op != runtime.Select || i > 0 {
				match(operands[i], resultType(child, 0))
			}
		}
		if fits && len(n.Children) >= len(operands) && isInteger(wide) && wide > p.narrow {
			d.claim(p, f)
			d.add(g, legalize.Fact{Kind: legalize.Widened, With: wide, Wide: d.opcode(p.wide)}, f)
		}
	}
}
