package read

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/tdfront"
)

func (r *reader) readFeatures() {
	features := map[*tdfront.Record]*model.Feature{}
	for _, def := range r.Records.Instances("SubtargetFeature") {
		name := "FieldName"
		if def.Value(name) == nil {
			name = "Attribute"
		}
		features[def] = &model.Feature{
			Def:       model.DefOf(def),
			Flag:      r.Text(def, "Name"),
			FieldName: r.Text(def, name),
			Value:     r.Text(def, "Value"),
			Desc:      optional.Text(def, "Desc"),
		}
		r.Target.Features = append(r.Target.Features, features[def])
	}
	for _, feature := range r.Target.Features {
		feature.Implies = lookUp(&r.fields, feature.Record, "Implies", features)
	}
}

func (r *reader) readPredicates() {
	for _, def := range r.Records.Instances("Predicate") {
		r.predicates[def] = &model.Predicate{Def: model.DefOf(def), Cond: r.block(def, "CondString")}
		r.Target.Predicates = append(r.Target.Predicates, r.predicates[def])
	}
}

// Predicates returns the Predicates field of a record.
func (d *Description) Predicates(def *tdfront.Record) ([]*model.Predicate, tdfront.Diagnostics) {
	var f fields
	return lookUp(&f, def, "Predicates", d.predicates), f.Diagnostics
}
