package extract

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// places is a list of lines, as file:line, with none twice.
type places []string

// add passes over LLVM's target-independent files and the prelude, which are not the user's to mend.
func (p *places) add(positions ...tdfront.Pos) {
	for _, pos := range positions {
		if line := model.Where(pos); pos.IsValid() && !slices.Contains(*p, line) && (len(*p) == 0 || !isGeneric(pos)) {
			*p = append(*p, line)
		}
	}
}

func isGeneric(pos tdfront.Pos) bool {
	return pos.IsValid() && strings.HasSuffix(filepath.ToSlash(filepath.Dir(pos.File().Name())), "llvm/Target")
}

func (p *places) addRecord(r *tdfront.Record) {
	p.add(r.Pos())
	p.add(r.InstantiatedAt()...)
}

// addValue adds the lines of the trees in v, and of the fragments that they use.
func (p *places) addValue(v tdfront.Value) {
	switch v := v.(type) {
	case tdfront.List:
		for _, element := range v.All() {
			p.addValue(element)
		}
	case tdfront.Dag:
		p.add(v.Pos())
		p.addValue(v.Head().Value)
		for _, arg := range v.Args() {
			p.add(arg.Pos)
			p.addValue(arg.Value)
		}
	case *tdfront.Record:
		// A leaf has only code, which is named apart.
		if operands, ok := v.Value("Operands").(tdfront.Dag); ok && v.IsA("PatFrags") && operands.Len() > 0 && !isGeneric(v.Pos()) {
			p.addValue(v.Value("Fragments"))
		}
	}
}

// placesOf lists the lines on which a mistake in p could be.
func (x *extractor) placesOf(p *model.Pattern) []string {
	if x.places[p.Record] == nil {
		var lines places
		lines.addRecord(p.Record)
		for _, field := range []string{"PatternToMatch", "ResultInstrs", "Pattern"} {
			lines.addValue(p.Record.Value(field))
		}
		x.places[p.Record] = lines
	}
	return x.places[p.Record]
}

// predicatesAt returns the line that gives r its predicates, or else r's own.
func predicatesAt(r *tdfront.Record) string {
	if field, _ := r.Field("Predicates"); field.Pos().IsValid() && !isGeneric(field.Pos()) {
		return model.Where(field.Pos())
	}
	return model.Where(r.Pos())
}
