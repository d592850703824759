package vet

import (
	"errors"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// blocks has every block of a description, read. Blocks with the same text
// have the same *code.Block. A wrong one is unchecked.
type blocks struct {
	read      map[*model.Block]*code.Block
	ofNode    map[*model.NodePredicate][]*code.Block
	count     int
	unchecked tdfront.Diagnostics
}

func readBlocks(target *model.Target, fs *findings) *blocks {
	type source struct {
		text string
		lang code.Language
		kind code.Kind
	}
	type written struct {
		block *code.Block
		pos   tdfront.Pos
	}
	bs := &blocks{read: map[*model.Block]*code.Block{}, ofNode: map[*model.NodePredicate][]*code.Block{}}
	bySource := map[source]*code.Block{}
	wrong := map[*code.Block]*code.Error{}
	counted := map[written]bool{}
	add := func(owner *model.Def, b *model.Block, kind code.Kind) {
		if b == nil {
			return
		}
		src := source{b.Text, b.Language, kind}
		block := bySource[src]
		if block == nil {
			var err error
			block, err = code.Read(src.text, src.lang, kind)
			if e := (*code.Error)(nil); errors.As(err, &e) {
				block = &code.Block{Text: src.text, Language: src.lang, Kind: kind, Unchecked: e}
				wrong[block] = e
			}
			bySource[src] = block
		}
		bs.read[b] = block
		if e := wrong[block]; e != nil {
			fs.addAt(mistake{wrongBlock, family{b.Pos, b.Pos}}, owner.Record, func() tdfront.Diagnostic {
				return tdfront.Warningf(b.Literal.PosAt(e.Offset), "in the code of %s: %s", owner.Name, e.Msg)
			})
		}
		if counted[written{block, b.Pos}] {
			return
		}
		counted[written{block, b.Pos}] = true
		bs.count++
		if why := block.Unchecked; why != nil && wrong[block] == nil {
			bs.unchecked = append(bs.unchecked, tdfront.Notef(b.Literal.PosAt(why.Offset), "%s is unchecked: %s", owner.Name, why.Msg))
		}
	}
	for _, p := range target.Predicates {
		add(&p.Def, p.Cond, code.Condition)
	}
	for _, p := range target.NodePredicates {
		add(&p.Def, p.Code, code.NodePredicate)
		add(&p.Def, p.Immediate, code.ImmediateKind(p.IsAPInt, p.IsAPFloat))
		for _, b := range [...]*model.Block{p.Immediate, p.Code} {
			if b != nil {
				bs.ofNode[p] = append(bs.ofNode[p], bs.read[b])
			}
		}
	}
	for _, t := range target.Transforms {
		add(&t.Def, t.Code, code.Transform)
	}
	return bs
}
