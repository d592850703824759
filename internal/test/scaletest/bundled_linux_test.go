package scaletest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// BenchmarkBundledRISCV runs tdgo -target riscv in a user's package, with a warm
// build cache, and the six runs of llvm-tblgen that it replaces on the same description.
func BenchmarkBundledRISCV(b *testing.B) {
	llvm, includes := testenv.Tool(b, "llvm-tblgen-22"), testenv.LLVMIncludeDir(b)
	m := newModule(b)
	m.write(b, "backend.go", "package backend\n")
	new(usage).run(b, m.command(b, m.tdgo, "-target", "riscv"))

	folder := filepath.Join(m.checkout, "targets", "riscv")
	// -gen-instr-info refuses a description without this, which tdgo has no use for.
	m.write(b, "root.td", "include \"RISCV.td\"\ndefm : RemapAllTargetPseudoPointerOperands<GPR>;\n")
	var ours, theirs usage
	for b.Loop() {
		ours.run(b, m.command(b, m.tdgo, "-target", "riscv"))
		for _, action := range []string{"dag-isel", "instr-info", "register-info", "subtarget", "asm-writer", "emitter"} {
			theirs.run(b, m.command(b, llvm, "-gen-"+action, "-I", includes, "-I", folder, "root.td", "-o", os.DevNull))
		}
	}
	compare(b, ours, theirs)
}
