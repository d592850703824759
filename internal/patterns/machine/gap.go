package machine

import (
	"fmt"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// A gap is something that keeps tdgo from printing or encoding an instruction.
type gap struct {
	pos tdfront.Pos
	why string
}

func gapAt(pos tdfront.Pos, format string, args ...any) *gap {
	return &gap{pos, fmt.Sprintf(format, args...)}
}

// refuse returns what to say at run time about a gap, and reports it if that is due.
func (r *reader) refuse(instr *model.Instruction, verb string, g *gap) string {
	if r.strict && !isStandard(instr) {
		r.report(instr, verb, g)
	}
	return "cannot be " + verb + ": " + g.why
}

// report makes an error of a gap, once for all the instructions that have it.
func (r *reader) report(instr *model.Instruction, verb string, g *gap) {
	if r.reported[*g] {
		return
	}
	r.reported[*g] = true
	d := tdfront.Errorf(g.pos, "%s cannot be %s: %s", instr.Name, verb, g.why)
	if g.pos != instr.Pos {
		d = d.WithNote(instr.Pos, "%s is defined here", instr.Name)
	}
	r.Diagnostics = append(r.Diagnostics, d.In(instr.Record))
}

func (r *reader) errorf(pos tdfront.Pos, format string, args ...any) {
	r.Diagnostics = append(r.Diagnostics, tdfront.Errorf(pos, format, args...))
}

// complain reports a mistake that other descriptions are allowed, as they may rely on more of LLVM.
func (r *reader) complain(pos tdfront.Pos, format string, args ...any) {
	if g := gapAt(pos, format, args...); r.strict && !r.reported[*g] {
		r.reported[*g] = true
		r.errorf(pos, "%s", g.why)
	}
}
