package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

const (
	meaningsConst     = goname.Reserved + "Meanings"
	meaningModeMethod = goname.Reserved + "MeaningMode"
)

// meaningsFile returns the test file that holds the description's meanings, so that no program carries them.
func (b *Backend) meaningsFile() source {
	return b.file("meanings_test", func(f *jen.File) {
		f.Add(comment("%s names the hardware mode, on which the types in meanings depend.", meaningModeMethod))
		f.Add(method(meaningModeMethod)).Params().String().BlockFunc(func(g *jen.Group) {
			for _, m := range b.tree.Target.Modes[1:] {
				if holds := b.modeHolds(m.Predicates); holds != nil && m.Features == "" {
					g.If(holds).Block(jen.Return(jen.Lit(m.Name)))
				}
			}
			g.Return(jen.Lit(""))
		}).Line()
		f.Add(comment("%s says what each instruction and node computes.", meaningsConst))
		f.Const().Id(meaningsConst).Op("=").Op("`" + b.plan.Meanings + "`")
	})
}

// modeHolds returns nil if the selector never tests one of the predicates, since then no pattern depends on their mode.
func (b *Backend) modeHolds(predicates []*model.Predicate) jen.Code {
	var conditions []*tree.Func
	for _, p := range predicates {
		i := slices.IndexFunc(b.tree.Funcs, func(f *tree.Func) bool { return f.Def == &p.Def && f.Used })
		if i >= 0 {
			conditions = append(conditions, b.tree.Funcs[i])
		} else if p.Cond != nil {
			return nil
		}
	}
	return allHold(conditions)
}
