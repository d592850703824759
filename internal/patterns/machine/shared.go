package machine

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/internal/suggest"
)

// readSharing reads the records that say where bytes need not tell instructions apart.
func (r *reader) readSharing() {
	for _, def := range r.records.Instances("SharedEncoding") {
		var group []*model.Instruction
		for _, instr := range optional.Defs(def, "Instructions") {
			group = append(group, r.instructions[instr])
		}
		r.Shared = append(r.Shared, slices.DeleteFunc(group, func(instr *model.Instruction) bool { return instr == nil }))
	}
	r.Lossy = map[*model.Instruction][]int{}
	for _, def := range r.records.Instances("LossyOperand") {
		instr, name := r.instructions[optional.Def(def, "Of")], optional.Text(def, "Name")
		if instr == nil {
			continue
		}
		parts, _ := Parts(instr)
		var names []string
		for i, part := range parts {
			if names = append(names, part.Name, part.Whole.Name); part.Name == name || part.Whole.Name == name {
				r.Lossy[instr] = append(r.Lossy[instr], i)
			}
		}
		if !slices.Contains(names, name) {
			r.errorf(def.Pos(), "%s has no operand $%s%s", instr.Name, name, suggest.Hint(name, slices.Values(names)))
		}
	}
}
