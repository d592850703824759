package meanings

import (
	"regexp"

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
		predicate := model.Find(target.Predicates, rd.Def(r, "Feature"))
		for _, expression := range rd.Texts(r, "Names") {
			whole, err := regexp.Compile(expression)
			if err != nil {
				rd.Diagnostics = append(rd.Diagnostics, tdfront.Errorf(r.Pos(), "%v", err))
				continue
			}
			whole.Longest()
			matches := false
			for _, instr := range target.Instructions {
				if whole.FindString(instr.Name) == instr.Name && predicate != nil {
					said[instr], matches = append(said[instr], OnlyWith{predicate, r.Pos()}), true
				}
			}
			if !matches && predicate != nil {
				rd.Diagnostics = append(rd.Diagnostics, tdfront.Errorf(r.Pos(), "no instruction's name matches %q", expression))
			}
		}
	}
	return said, rd.Diagnostics
}
