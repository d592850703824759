package oracle

import (
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/internal/test/testenv"
)

// TestInferredFlags compares each instruction with llvm-tblgen -gen-instr-info.
func TestInferredFlags(t *testing.T) {
	names := map[model.Flags]string{
		model.MayLoad:        "MCID::MayLoad)",
		model.MayStore:       "MCID::MayStore)",
		model.HasSideEffects: "MCID::UnmodeledSideEffects)",
		model.IsBitcast:      "MCID::Bitcast)",
	}
	source := testenv.LLVMSource(t)
	for _, root := range testenv.Roots() {
		t.Run(root.Target, func(t *testing.T) {
			d := upstream(source, root.Path)
			records, rows := d.records(t), map[string]string{}
			for line := range strings.Lines(string(testenv.Run(t, "llvm-tblgen-22", d.args("-gen-instr-info")...))) {
				if row, name, ok := strings.Cut(line, "ULL },  // "); ok {
					name = strings.TrimSpace(name)
					if def := records.Def(name); def.IsA("TargetSpecializedStandardPseudoInstruction") {
						name = def.Value("Instruction").String()
					}
					rows[name] = row
				}
			}
			target := patterntest.Model(t, records)
			if len(rows) != len(target.Instructions) {
				t.Errorf("we have %d instructions and LLVM has %d", len(target.Instructions), len(rows))
			}
			wrong := tally{t: t, kind: "flags"}
			for _, in := range target.Instructions {
				for flag, name := range names {
					if in.Flags.Has(flag) != strings.Contains(rows[in.Name], name) {
						wrong.add("%s has %s, but LLVM has %q", in.Name, in.Flags, rows[in.Name])
					}
				}
			}
			wrong.close()
		})
	}
}
