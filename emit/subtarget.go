package emit

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/emit/internal/block"
	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
)

const pointerTypeField = "PointerType"

// subtargetFile returns the file that declares the features, the processors and their timings.
func (b *Backend) subtargetFile() source {
	return b.file("subtarget", func(f *jen.File) {
		b.declareSubtarget(f)
		b.declareSubtargetFuncs(writer(f))
		b.declareChosen(f)
		f.Var().Id(catalogVar).Op("=").Add(b.tableLiteral(b.machine.Catalog)).Line()
		models := make([]jen.Code, len(b.machine.Models))
		for i, m := range b.machine.Models {
			description := []jen.Code{field("Description", jen.Op("&").Id(descriptionVar))}
			models[i] = number(i).Op(":").Add(lines(append(description, b.fields(reflect.ValueOf(m), b.rowsLiteral)...)))
		}
		f.Var().Id(modelsVar).Op("=").Index(jen.Op("...")).Add(rt("SchedModel"), lines(models))
	})
}

// featureField returns the field of Subtarget that a feature sets, or "" if it sets none.
func (b *Backend) featureField(feature *model.Feature) string {
	name := string(code.FieldNamed(feature.FieldName))
	if feature.FieldName == "" || feature.Value != "true" && feature.Value != "false" ||
		name == "Processor" || name == pointerTypeField && b.tree.NeedsPointerType {
		return ""
	}
	return name
}

func (b *Backend) declareSubtarget(f *jen.File) {
	f.Add(comment("A Subtarget says which features the code may use."))
	f.Type().Id("Subtarget").StructFunc(func(g *jen.Group) {
		declared := map[code.Field]bool{pointerTypeField: b.tree.NeedsPointerType, "Processor": true}
		declare := func(name code.Field, doc string) {
			if !declared[name] {
				declared[name] = true
				g.Id(string(name)).Bool().Add(comment("%s", doc))
			}
		}
		for _, feature := range b.tree.Target.Features {
			if name := b.featureField(feature); name != "" {
				declare(code.Field(name), cmp.Or(feature.Desc, feature.Name))
			}
		}
		// C++ asks a class that the description does not define, so its questions become fields.
		for _, fn := range b.tree.Funcs {
			if fn.Code != nil && fn.Block.Language == code.CPP {
				for _, name := range fn.Code.Fields {
					declare(name, "read by "+fn.Def.Name)
				}
			}
		}
		for _, s := range b.settings() {
			g.Id(string(s.Field)).Add(block.TypeName(s.Type), comment("what get%s gives in C++; while it is zero, patterns whose code reads it are of no use", s.Field))
		}
		g.Line().Id("Processor").Id("Processor").Add(comment("whose timings guide scheduling"))
		if b.tree.NeedsPointerType {
			g.Line().Add(comment("%s is the type that iPTR stands for. Unset, it is the widest integer that a register holds.", pointerTypeField))
			g.Id(pointerTypeField).Add(rt("MVT"))
		}
	}).Line()

	f.Add(comment("A Processor is one that the description names. The zero Processor is a generic one."))
	f.Type().Id("Processor").Int().Line()
	processors := make([]*model.Def, len(b.machine.Processors))
	for i := range processors {
		processors[i] = &b.machine.Processors[i].Def
	}
	enum(f, "The processors.", jen.Id("Processor").Call(jen.Iota().Op("+").Lit(1)), processors, b.names.of)
}

// settings returns the numbers and types that C++ blocks ask of the subtarget.
func (b *Backend) settings() (settings []code.Setting) {
	for _, fn := range b.tree.Funcs {
		if fn.Code == nil {
			continue
		}
		for _, s := range fn.Code.Settings {
			if !slices.Contains(settings, s) {
				settings = append(settings, s)
			}
		}
	}
	return settings
}

func (b *Backend) declareSubtargetFuncs(declare funcWriter) {
	declare([]string{
		"ParseSubtarget returns the subtarget that a string names: any base first, then",
		"features and processors, split by commas or underscores. A name with a minus",
		"sign takes a feature away.",
	}, "ParseSubtarget(features string) (Subtarget, error)", jen.Return(jen.Id(chosenFunc).Call(jen.Id(catalogVar).Op(".Parse(features)"))))
	declare([]string{"HostSubtarget returns the features of the machine that runs the program."},
		"HostSubtarget() (Subtarget, error)", jen.Return(jen.Id(chosenFunc).Call(jen.Id(catalogVar).Op(".Host()"))))

	var names, models []jen.Code
	for i := range b.machine.Processors {
		p := &b.machine.Processors[i]
		names = append(names, jen.Case(b.names.of(&p.Def)).Block(jen.Return(jen.Lit(p.Flag))))
		if p.Model != 0 {
			models = append(models, jen.Case(b.names.of(&p.Def)).Block(jen.Return(jen.Op("&").Id(modelsVar).Index(number(p.Model)))))
		}
	}
	declare([]string{"String returns the name of p in a feature string."},
		"(p Processor) String() string", byProcessor(names, jen.Lit("generic"))...)
	declare([]string{"Model returns the timings of p. It is never nil."},
		"(p Processor) Model() *runtime.SchedModel", byProcessor(models, jen.Op("&").Id(modelsVar).Index(jen.Lit(0)))...)
}

func byProcessor(cases []jen.Code, otherwise jen.Code) (body []jen.Code) {
	if len(cases) > 0 {
		body = append(body, jen.Switch(jen.Id("p")).Block(cases...))
	}
	return append(body, jen.Return(otherwise))
}

// declareChosen declares the function that makes a Subtarget of an impl.Choice.
func (b *Backend) declareChosen(f *jen.File) {
	var names []string
	setBy, clearedBy := map[string][]jen.Code{}, map[string][]jen.Code{}
	for i, feature := range b.tree.Target.Features {
		name, has := b.featureField(feature), jen.Id("c").Dot("Has").Index(number(i))
		if name != "" && setBy[name] == nil && clearedBy[name] == nil {
			names = append(names, name)
		}
		if feature.Value == "true" {
			setBy[name] = append(setBy[name], has)
		} else {
			clearedBy[name] = append(clearedBy[name], jen.Op("!").Add(has))
		}
	}
	fields := []jen.Code{field("Processor", jen.Op("Processor(c.Processor)"))}
	for _, name := range names {
		// A field that features can only clear starts out set.
		terms := clearedBy[name]
		if setBy[name] != nil {
			terms = append(terms, jen.Parens(joined("||", setBy[name])))
			if len(terms) == 1 {
				terms[0] = joined("||", setBy[name])
			}
		}
		fields = append(fields, field(name, joined("&&", terms)))
	}
	for _, s := range b.settings() {
		// Of the features that give a field a number, the greatest wins.
		var values []jen.Code
		for i, feature := range b.tree.Target.Features {
			if v, err := strconv.ParseUint(feature.Value, 10, 31); err == nil && s.Type == code.Uint32 && code.FieldNamed(feature.FieldName) == s.Field {
				values = append(values, jen.If(jen.Id("c").Dot("Has").Index(number(i))).Block(jen.Op("v = max").Call(jen.Id("v"), number(int(v)))))
			}
		}
		if len(values) > 0 {
			fields = append(fields, field(string(s.Field), jen.Op("func() (v uint32)").Block(append(values, jen.Return(jen.Id("v")))...).Call()))
		}
	}
	f.Func().Id(chosenFunc).Params(jen.Id("c").Add(impl("Choice")), jen.Err().Error()).Op("(Subtarget, error)").Block(
		jen.If(jen.Op("err != nil")).Block(jen.Return(jen.Op("Subtarget{}, err"))),
		jen.Return(jen.Id("Subtarget").Add(lines(fields)), jen.Nil()),
	).Line()
}

// camelCase turns "sifive-7" into "Sifive7" and "x86-64-v3" into "X86_64V3".
func camelCase(name string) (joined string) {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	for word := range strings.FieldsFuncSeq(goname.Word(name), func(r rune) bool { return r == '_' }) {
		switch {
		case !isDigit(word[0]):
			word = goname.Exported(word)
		case joined != "" && isDigit(joined[len(joined)-1]):
			word = "_" + word
		}
		joined += word
	}
	return joined
}
