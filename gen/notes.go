package gen

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/tdfront"
)

// isForLLVM reports whether a description was written for LLVM alone: it builds
// on LLVM's own classes, and has no Go and no promise. It then relies on C++ that
// is not here, and its user is seldom its author.
func (r *run) isForLLVM(target *model.Target) bool {
	base := r.records.Class("Target")
	return base != nil && base.Pos().File().Origin() != tdfront.FromFallback &&
		len(r.records.DerivedFrom("Promise")) == 0 && !hasGoBlock(target)
}

// findings returns what -vet would warn of. LLVM's descriptions have hundreds
// of findings, which would bury the notes that matter, so those are only counted.
func (g *generation) findings() tdfront.Diagnostics {
	const most = 10
	defer g.phase("vet")()
	findings := patterns.Vet(g.tree.Target).Findings
	if g.forLLVM && len(findings) > most {
		return tdfront.Diagnostics{notef(tdfront.Pos{}, "the description has %s; -vet lists them", count(len(findings), "finding"))}
	}
	return findings
}

// tableNotes says which tables are left out because LLVM has them in C++.
func (g *generation) tableNotes(actions ...Action) (notes tdfront.Diagnostics) {
	if !g.forLLVM {
		return nil
	}
	if slices.Contains(actions, GenAsmWriter) {
		notes = append(notes, g.refusalNote("AppendAsm", g.machine.PrintRefusal)...)
	}
	switch whole := g.machine.Encoder.Refusal; {
	case !slices.Contains(actions, GenEmitter):
	case whole != "":
		notes = append(notes, notef(tdfront.Pos{}, "the encoding tables are left out, since instructions %s", whole))
	default:
		notes = append(notes, g.refusalNote("Encode", g.machine.EncodeRefusal)...)
	}
	return notes
}

func (g *generation) refusalNote(method string, refusal func(*model.Instruction) string) tdfront.Diagnostics {
	all := g.tree.Target.Instructions
	refused := slices.DeleteFunc(slices.Clone(all), func(instr *model.Instruction) bool { return refusal(instr) == "" })
	if len(refused) == 0 {
		return nil
	}
	return tdfront.Diagnostics{notef(tdfront.Pos{}, "%s leaves out %d of %d instructions; the first, %s, %s",
		method, len(refused), len(all), refused[0].Name, refusal(refused[0]))}
}
