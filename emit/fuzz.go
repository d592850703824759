package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/internal/plain/extract"
)

const (
	suiteFunc    = goname.Reserved + "Suite"
	plainPattern = goname.Reserved + "PlainPatterns"
)

func (b *Backend) testFiles() []source {
	table, methods := extract.Table(extract.Backend{Records: b.plan.Records, Tree: b.tree, LowerHooks: b.legal.Lowers, Field: b.featureField})
	table.StatesMeanings, table.IsPartial = b.plan.StatesMeanings, b.isPartial()
	var named []jen.Code
	seen := goname.Scope{}
	for _, f := range methods {
		if !seen[f.Name] {
			seen[f.Name] = true
			named = append(named, jen.Lit(f.Name).Op(": (*Selector).").Id(f.Name))
		}
	}
	return append(b.encodingTestFiles(),
		b.file("fuzz_test", func(f *jen.File) { b.declareSuite(f, named) }),
		b.meaningsFile(),
		b.file("patterns_test", func(f *jen.File) {
			f.Add(comment("%s holds the patterns as plain trees, for the reference matcher.", plainPattern))
			f.Const().Id(plainPattern).Op("=").Add(verbatimString(plain.Encode(table)))
		}),
	)
}

func (b *Backend) isPartial() bool {
	return b.plan.IsForLLVM || b.plan.IsNarrowed || len(b.tree.Skipped) > 0
}

// newTestSelector gives a value to each setting, where no meaning depends on its
// being right. While one is zero, the patterns that read it go untested.
func (b *Backend) newTestSelector() jen.Code {
	var settings []jen.Code
	for _, s := range b.settings() {
		switch {
		case !b.isPartial() || b.plan.StatesMeanings:
		case s.Type == code.MVT:
			settings = append(settings, field(string(s.Field), rt("I64")))
		default:
			settings = append(settings, field(string(s.Field), number(128)))
		}
	}
	if settings == nil {
		return jen.Op("func() *Selector { return &Selector{} }")
	}
	return jen.Op("func() *Selector { return &Selector{Subtarget: Subtarget").Values(settings...).Op("} }")
}

// testName returns name, with a suffix if the user's package or the description has taken it.
func (b *Backend) testName(name string) string {
	for b.names.globals[name] || b.pkg.testsDeclare(name) {
		name += "Tdgo"
	}
	return name
}

func (b *Backend) declareSuite(f *jen.File, methods []jen.Code) {
	importTesting(f)
	for _, test := range []struct{ name, param, method, doc string }{
		{"TestSelectorPatterns", "T", "Test", "fires every pattern, and checks what is selected."},
		{"FuzzSelect", "F", "Fuzz", "goes on with DAGs of the fuzzer's choice."},
		{"BenchmarkFuzzSelect", "B", "Benchmark", "reports how many of those are checked in a second."},
	} {
		name := b.testName(test.name)
		f.Add(comment("%s %s", name, test.doc))
		f.Func().Id(name).Params(jen.Id("tb").Op("*").Qual("testing", test.param)).Block(jen.Id(suiteFunc).Call().Dot(test.method).Call(jen.Id("tb"))).Line()
	}
	fields := []jen.Code{
		field("New", b.newTestSelector()),
		field("Patterns", jen.Id(plainPattern)),
		field("Meanings", jen.Id(meaningsConst)),
		field("Mode", jen.Op("(*Selector).").Id(meaningModeMethod)),
	}
	if b.tree.NeedsPointerType {
		fields = append(fields, field("PointerType", jen.Op("(*Selector).").Id(pointerTypeMethod)))
	}
	fields = append(fields, field("Methods", jen.Qual(iseltestPath, "Methods").Add(lines(methods))))
	suite := func() *jen.Statement { return jen.Qual(iseltestPath, "Suite").Types(jen.Op("*Selector")) }
	f.Func().Id(suiteFunc).Params().Op("*").Add(suite()).Block(jen.Return(jen.Op("&").Add(suite(), lines(fields))))
}

// importTesting gives the imports of a test file names that the user's package cannot clash with.
func importTesting(f *jen.File) {
	for _, importPath := range []string{iseltestPath, "testing"} {
		f.ImportAlias(importPath, emitted.ImportAlias(importPath))
	}
}
