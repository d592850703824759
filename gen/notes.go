package gen

import (
	"slices"

	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// findings returns what -vet would warn of. LLVM's descriptions have hundreds
// of findings, which would bury the notes that matter, so those are only counted.
func (g *generation) findings() tdfront.Diagnostics {
	const most = 10
	defer g.phase("vet")()
	findings := g.target.Vet().Findings
	if g.planned.IsForLLVM && len(findings) > most {
		return tdfront.Diagnostics{tdfront.Notef(tdfront.Pos{}, "the description has %s; -vet lists them", english.Count(len(findings), "finding"))}
	}
	return findings
}

// tableNotes says which tables are left out because LLVM has them in C++.
func (g *generation) tableNotes(actions ...Action) (notes tdfront.Diagnostics) {
	if !g.planned.IsForLLVM {
		return nil
	}
	if slices.Contains(actions, GenAsmWriter) {
		notes = append(notes, g.refusalNote("AppendAsm", g.planned.Machine.PrintRefusal)...)
	}
	switch whole := g.planned.Machine.Encoder.Refusal; {
	case !slices.Contains(actions, GenEmitter):
	case whole != "":
		notes = append(notes, tdfront.Notef(tdfront.Pos{}, "the encoding tables are left out, since instructions %s", whole))
	default:
		notes = append(notes, g.refusalNote("Encode", g.planned.Machine.EncodeRefusal)...)
	}
	return notes
}

func (g *generation) refusalNote(method string, refusal func(*model.Instruction) string) tdfront.Diagnostics {
	all := g.tree.Target.Instructions
	refused := slices.DeleteFunc(slices.Clone(all), func(instr *model.Instruction) bool { return refusal(instr) == "" })
	if len(refused) == 0 {
		return nil
	}
	return tdfront.Diagnostics{tdfront.Notef(tdfront.Pos{}, "%s leaves out %d of %d instructions; the first, %s, %s",
		method, len(refused), len(all), refused[0].Name, refusal(refused[0]))}
}
