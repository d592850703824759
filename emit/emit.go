// Package emit writes the plan of a back end as Go source, in memory. It decides
// nothing about matching.
//
// A back end has a file each for its instructions, registers, subtarget and other
// tables, and files for the selector and the description's code blocks. Hooks are
// the caller's to add. [github.com/tdgo/tdgo/gen] does that too, checks the
// result against the user's package, and writes it to disk.
package emit

import (
	"context"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/patterns/legal"
	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/plan"
	"github.com/tdgo/tdgo/internal/patterns/roles"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/patterns"
)

// A Package is what matters about the Go package that the code goes into.
type Package struct {
	Name string
	// Declares reports whether hand-written code declares a package-level name.
	// Nil means that it declares none.
	Declares func(name string) bool
	// TestsDeclare is the same for the package with its tests.
	TestsDeclare func(name string) bool
}

func (p Package) declares(name string) bool { return p.Declares != nil && p.Declares(name) }

func (p Package) testsDeclare(name string) bool { return p.TestsDeclare != nil && p.TestsDeclare(name) }

// A Backend writes the files of one target.
type Backend struct {
	sealedAids

	plan    *plan.Plan
	tree    *tree.Tree
	machine *machine.Machine
	legal   *legal.Table
	roles   *roles.Roles

	pkg    Package
	names  *names
	blocks map[*tree.Func][]piece
	parts  []part

	operands *operandLists
}

type sealedAids = opaque.Box[emitted.Aids]

// A part is a file of a back end beyond the selector and its basic tables.
type part struct {
	name    string
	declare func(*jen.File)
	sketch  func(*jen.File) // declares, for a draft, what hooks and blocks may use of it
	fields  []jen.Code      // that it adds to Selector

	standsAlone bool // it can be rendered alone, so selectorFile leaves it out
}

// New prepares to write a back end into pkg.
func New(from *patterns.Plan, pkg Package) *Backend {
	p := opaque.Open(from)
	b := &Backend{
		plan: p, tree: p.Tree, machine: p.Machine, legal: p.Legal, roles: p.Roles,
		pkg: pkg, names: newNames(p.Tree, p.Legal), blocks: map[*tree.Func][]piece{},
	}
	for _, f := range b.tree.Funcs {
		if isPasted(f) {
			b.blocks[f] = cutBlock(f)
		}
	}
	b.operands = b.newOperandLists()
	b.parts = slices.Concat(b.tableParts(), b.legalizerParts(), b.conventionParts(), []part{b.rolesPart(), b.explainPart()})
	b.sealedAids = opaque.Seal(&emitted.Aids{
		Names: b.names.all, Draft: b.draft, Skeleton: b.skeleton,
		Instructions: b.instructionsFile().render, Registers: b.registersFile().render, Subtarget: b.subtargetFile().render,
		AsmWriter: b.asmWriterFile().render, Emitter: b.emitterFile().render, Selector: b.selectorFile().render,
	})
	return b
}

// Files returns the whole back end, without its tests. The same plan always gives the same bytes.
func (b *Backend) Files(ctx context.Context) ([]File, error) {
	sources := append([]source{b.instructionsFile(), b.registersFile(), b.subtargetFile()}, b.selectorFiles()...)
	for _, p := range b.parts {
		sources = append(sources, b.file(p.name, p.declare))
	}
	return renderAll(ctx, sources)
}

// TestFiles returns the back end's tests and fuzz targets.
func (b *Backend) TestFiles(ctx context.Context) ([]File, error) {
	return renderAll(ctx, b.testFiles())
}
