package vet

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
)

// chain is a list of blocks. Equal lists are one value, so it can key a map.
type chain struct {
	last *code.Block
	rest *chain
}

func (c *chain) blocks() []*code.Block {
	if c == nil {
		return nil
	}
	return append(c.rest.blocks(), c.last)
}

// constantSet is the constants that a source node matches.
type constantSet struct {
	tests     *chain // the predicates that can be evaluated
	unchecked bool   // there are others, so the set may be smaller
	isLiteral bool
	literal   int64
	typ       code.ValueType
	when      *formula
}

// example is a constant, on the subtargets that give it its fields.
type example struct {
	code.Env
	when *formula
}

// constants answers questions about sets of constants by trying values.
type constants struct {
	blocks     *blocks
	conditions *conditions
	chains     map[chain]*chain
	found      map[constantSet][]example
	proved     map[claim]bool
}

type claim struct {
	set   constantSet
	block *code.Block
}

func newConstants(bs *blocks, c *conditions) *constants {
	return &constants{bs, c, map[chain]*chain{}, map[constantSet][]example{}, map[claim]bool{}}
}

func (cs *constants) extend(c *chain, b *code.Block) *chain {
	key := chain{b, c}
	if cs.chains[key] == nil {
		cs.chains[key] = &key
	}
	return cs.chains[key]
}

func (cs *constants) matchedBy(n *model.Node, when *formula) constantSet {
	set := constantSet{isLiteral: n.Kind == model.IntLeaf, literal: n.Int, typ: valueType(n), when: when}
	for _, p := range n.Predicates {
		for _, b := range cs.blocks.ofNode[p.NodePredicate] {
			if b.Body == nil {
				set.unchecked = true
			} else {
				set.tests = cs.extend(set.tests, b)
			}
		}
	}
	return set
}

// allSatisfy reports whether b is proved to hold of every member.
func (cs *constants) allSatisfy(set constantSet, b *code.Block) bool {
	if b.Body == nil {
		return false
	}
	// Most claims are false, and fail on the greatest member.
	if known := cs.examples(set); len(known) > 0 && len(b.Fields) == 0 && refuses(b, known[len(known)-1].Env) {
		return false
	}
	proved, ok := cs.proved[claim{set, b}]
	if !ok {
		members, all := cs.members(set, b)
		proved = all && !slices.ContainsFunc(members, func(e example) bool {
			holds, _ := b.Holds(e.Env)
			return !holds
		})
		cs.proved[claim{set, b}] = proved
	}
	return proved
}

// examples returns certain members of a set, smallest first.
func (cs *constants) examples(set constantSet) []example {
	list, ok := cs.found[set]
	if !ok {
		list = cs.examplesFor(set)
		cs.found[set] = list
	}
	return list
}

// examplesFor is like examples, and chooses them to put other blocks to the test.
func (cs *constants) examplesFor(set constantSet, others ...*code.Block) []example {
	if set.unchecked {
		return nil
	}
	members, _ := cs.members(set, others...)
	tests := set.tests.blocks()
	return slices.DeleteFunc(members, func(e example) bool {
		return !e.when.sometimes() || slices.ContainsFunc(tests, func(b *code.Block) bool {
			_, known := b.Holds(e.Env)
			return !known
		})
	})
}

// members returns constants that may be in a set. If all is true, the other
// blocks behave on every member as they do on one of these.
func (cs *constants) members(set constantSet, others ...*code.Block) (members []example, all bool) {
	tests := set.tests.blocks()
	blocks := slices.Concat(tests, others)
	settings := cs.settings(blocks, set.when)
	values, all := []int64{set.typ.SignExtend(set.literal)}, true
	if !set.isLiteral {
		values, all = samples(blocks, set.typ)
	}
	for _, value := range values {
		for _, e := range settings {
			e.Imm, e.Type = value, set.typ
			if !slices.ContainsFunc(tests, func(b *code.Block) bool { return refuses(b, e.Env) }) {
				members = append(members, e)
			}
		}
	}
	return members, all && settings != nil
}

func refuses(b *code.Block, env code.Env) bool {
	holds, known := b.Holds(env)
	return known && !holds
}

// settings returns each possible choice of all that the blocks read but the
// constant itself, or nil if there are too many.
func (cs *constants) settings(blocks []*code.Block, when *formula) []example {
	const maxFields = 6
	var fields []code.Field
	readsUses := false
	for _, b := range blocks {
		fields = append(fields, b.Fields...)
		code.Walk(b.Body, func(e *code.Expr) { readsUses = readsUses || e.Op == code.OpOneUse })
	}
	slices.Sort(fields)
	if fields = slices.Compact(fields); len(fields) > maxFields {
		return nil
	}
	list := []example{{code.Env{OneUse: true, Fields: map[code.Field]bool{}}, when}}
	if readsUses {
		list = append(list, example{code.Env{Fields: map[code.Field]bool{}}, when})
	}
	for _, field := range fields {
		var longer []example
		for _, e := range list {
			for _, on := range [...]bool{false, true} {
				next := example{e.Env, cs.conditions.and(e.when, literal(cs.conditions.field(field), on))}
				next.Fields = maps.Clone(e.Fields)
				next.Fields[field] = on
				if !next.when.never() {
					longer = append(longer, next)
				}
			}
		}
		list = longer
	}
	return list
}

// samples returns values of a type to try blocks on, smallest first, and
// whether they stand for all values.
func samples(blocks []*code.Block, t code.ValueType) (values []int64, all bool) {
	marks := findLandmarks(blocks, t)
	for _, point := range marks.points {
		for d := -marks.period; d <= marks.period; d++ {
			values = append(values, point+d)
		}
	}
	if !marks.exact {
		for i := range 64 {
			p := int64(1) << i
			for _, v := range [...]int64{int64(i), p - 1, p, p + 1, p - 8, p - 4096, p + 2048, p * 3} {
				values = append(values, v, -v, ^v)
			}
		}
	}
	for i, v := range values {
		values[i] = t.SignExtend(v)
	}
	magnitude := func(v int64) uint64 { return uint64(max(v, -v)) }
	slices.SortFunc(values, func(a, b int64) int { return cmp.Or(cmp.Compare(magnitude(a), magnitude(b)), cmp.Compare(b, a)) })
	return slices.Compact(values), marks.exact
}
