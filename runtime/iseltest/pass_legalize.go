package iseltest

import (
	"slices"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/invent"
)

// legalize takes each promised operation through the legalizer, and every likely constant too.
func (p *pass) legalize() {
	for _, features := range p.promising() {
		sub := p.Subtarget(features)
		for _, form := range sub.Promised() {
			for range p.triesOf(form) {
				p.aim(invent.Aim{Features: features, Form: form})
			}
		}
		values := p.Candidates(p.Desc.Type(sub.Pointer).Bits)
		// A hook that builds constants has a way for each of many shapes.
		if !slices.ContainsFunc(p.Table.SelectHooks, func(h *plain.Hook) bool { return h.Node.Number == runtime.Constant }) {
			values = spread(values, sweepSize)
		}
		for _, value := range values {
			p.aim(invent.Aim{Features: features, Form: isel.Form{Op: runtime.Constant, Type: sub.Pointer}, Pin: new(plain.Node), Pinned: value})
		}
	}
}

// triesOf is more for an operation that the description has a hand in legalizing.
func (p *pass) triesOf(form isel.Form) int {
	if slices.ContainsFunc(p.Table.Promotions, func(r plain.Promotion) bool { return r.Node.Number == form.Op }) ||
		slices.ContainsFunc(p.Table.LowerHooks, func(h *plain.Hook) bool { return h.Node.Number == form.Op }) {
		return lowerTries
	}
	return 1
}

// promising returns, for each type of pointer, the most features, and the fewest that keep nearly all of the promises.
func (p *pass) promising() (sets []backend.Features) {
	if p.Table.IsPartial {
		return nil
	}
	for _, most := range p.Richest() {
		sub := p.Subtarget(most)
		if len(sub.Promised()) == 0 || slices.ContainsFunc(sets, func(f backend.Features) bool { return p.Subtarget(f).Pointer == sub.Pointer }) {
			continue
		}
		fewest := most
		for i := range p.Fields {
			if fewer := p.Subtarget(p.Flip(fewest, i)); fewest[i] != 0 && fewer.Pointer == sub.Pointer && len(fewer.Promised()) > len(sub.Promised())*9/10 {
				fewest = fewer.Features
			}
		}
		sets = append(sets, most, fewest)
	}
	return slices.Compact(sets)
}
