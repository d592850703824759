package meanings

import (
	"regexp"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// An OnlyWith says that a processor lacks an instruction unless a predicate holds.
type OnlyWith struct {
	Predicate *model.Predicate
	Pos       tdfront.Pos
}

// ReadOnlyWith returns what the OnlyWith records say of each instruction.
func ReadOnlyWith(records *tdfront.Records, target *model.Target) (map[*model.Instruction][]OnlyWith, tdfront.Diagnostics) {
	var rd tdfront.Reader
	said := map[*model.Instruction][]OnlyWith{}
	for _, r := range records.DerivedFrom("OnlyWith") {
		feature := rd.Def(r, "Feature")
		i := slices.IndexFunc(target.Predicates, func(p *model.Predicate) bool { return p.Record == feature })
		for _, expression := range rd.Texts(r, "Names") {
			whole, err := regexp.Compile(expression)
			if err != nil {
				rd.Diagnostics = append(rd.Diagnostics, tdfront.Errorf(r.Pos(), "%v", err))
				continue
			}
			whole.Longest()
			matches := false
			for _, instr := range target.Instructions {
				if whole.FindString(instr.Name) == instr.Name && i >= 0 {
					said[instr], matches = append(said[instr], OnlyWith{target.Predicates[i], r.Pos()}), true
				}
			}
			if !matches && i >= 0 {
				rd.Diagnostics = append(rd.Diagnostics, tdfront.Errorf(r.Pos(), "no instruction's name matches %q", expression))
			}
		}
	}
	return said, rd.Diagnostics
}
