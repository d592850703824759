package machine

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/tdfront"
)

// A Processor is one that a subtarget can name.
type Processor struct {
	model.Def
	Flag  string // its name in a feature string
	Model int    // an index in Machine.Models
}

func (r *reader) readFeatures() {
	numbers := map[*tdfront.Record]impl.Feature{}
	for i, feature := range r.target.Features {
		numbers[feature.Record] = impl.Feature(i)
	}
	features := func(def *tdfront.Record, field string) (list []impl.Feature) {
		for _, other := range optional.Defs(def, field) {
			if f, ok := numbers[other]; ok {
				list = append(list, f)
			}
		}
		return list
	}
	add := func(def *tdfront.Record, name impl.Name) {
		name.Text = strings.ToLower(optional.Text(def, "Name"))
		if strings.IndexAny(name.Text, "+-") == 0 || strings.ContainsFunc(name.Text, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
			r.complain(def.Pos(), "a feature string cannot hold the name %q: it has a comma, a space or a sign", name.Text)
		}
		if name.Text != "" {
			r.Catalog.Names = append(r.Catalog.Names, name)
		}
	}

	for i, feature := range r.target.Features {
		r.Catalog.Implies = append(r.Catalog.Implies, features(feature.Record, "Implies"))
		add(feature.Record, impl.Name{Features: []impl.Feature{impl.Feature(i)}})
	}
	for _, def := range r.records.Instances("FeatureSet") {
		add(def, impl.Name{
			Features: features(def, "Features"), IsBase: def.IsA("BaseFeatureSet"), TakesLetters: optional.IsTrue(def, "TakesLetters"),
		})
	}
	for _, def := range r.records.Instances("Processor") {
		flag := optional.Text(def, "Name")
		if slices.ContainsFunc(r.Processors, func(p Processor) bool { return strings.EqualFold(p.Flag, flag) }) {
			r.complain(def.Pos(), "two processors are named %q", flag)
			continue
		}
		r.Processors = append(r.Processors, Processor{Def: model.DefOf(def), Flag: flag})
		add(def, impl.Name{Features: append(features(def, "Features"), features(def, "TuneFeatures")...), Processor: len(r.Processors)})
	}
	for _, def := range r.records.Instances("Host") {
		base := optional.Def(def, "Base")
		if !base.IsA("BaseFeatureSet") {
			continue
		}
		host := impl.Host{Arch: r.Text(def, "GoArch"), Key: r.Text(def, "Key"), Base: features(base, "Features")}
		if slices.ContainsFunc(r.Catalog.Hosts, func(h impl.Host) bool { return h.Arch == host.Arch }) {
			r.errorf(def.Pos(), "two Host records are for %s", host.Arch)
		}
		r.Catalog.Hosts = append(r.Catalog.Hosts, host)
	}
}
