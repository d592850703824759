package infer

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// prepareDefaults infers the trees with which operands fill themselves in.
func (w *worker) prepareDefaults() tdfront.Diagnostics {
	var diagnostics tdfront.Diagnostics
	for _, kind := range w.Target.OperandKinds {
		if !kind.HasDefault {
			continue
		}
		failed := w.attempt(&kind.Def, func() {
			defaults, _ := kind.Record.Value("DefaultOps").(tdfront.Dag)
			for _, arg := range defaults.Args() {
				w.result.load(w, []*node{w.only(w.parse(arg, inResult))}, nil)
				w.result.solve(w)
				w.requireUnambiguous(w.result.trees)
				tree := w.finishResult()
				typeTransforms(tree)
				if tree.find(isUnknown) != nil {
					w.fail(w.explainOpen(tree, isUnknown))
				}
				if named := tree.find(func(n *node) bool { return n.name != "" }); named != nil {
					w.failf(named.pos, "a default cannot refer to $%s", named.name)
				}
				w.checkResult(tree)
				kind.Default = append(kind.Default, w.freezeDefault(tree))
			}
		})
		diagnostics = append(append(diagnostics, w.warnings...), failed.diagnostics(&kind.Def)...)
	}
	return diagnostics
}

// freezeDefault gives a default the types of the first mode in which it has any.
// The instruction's operand kind has its type in each mode.
func (w *worker) freezeDefault(tree *node) *model.Node {
	for _, mode := range w.Target.Modes {
		if possibleIn(tree, mode) {
			w.checkRanges(tree, mode)
			return w.freezer.freeze(tree, mode, inResult)
		}
	}
	w.failf(tree.pos, "the types of this default agree in no hardware mode")
	return nil
}
