package emit

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

const (
	patternsVar = goname.Reserved + "Patterns"
	holdsMethod = goname.Reserved + "Holds"

	explainSignature = "(n *runtime.SDNode) isel.Explanation"
	holdsSignature   = "(demand int, n *runtime.SDNode, outputs []runtime.SDValue) bool"

	demandsPerMethod = 250
	entryBase        = 36 // see impl.PatternList
)

// An explainer writes the patterns as a table, with each distinct demand as a
// case of a switch. The matcher itself is left with nothing to record.
type explainer struct {
	*Backend
	demands []tree.Demand
	index   map[tree.Demand]int
	outputs map[*tree.Place]int
	texts   []string
	textOf  map[string]int
}

func (b *Backend) explainPart() part {
	pos := b.tree.Target.Pos
	b.names.global(patternsVar, pos)
	b.names.member("Explain", pos)
	b.names.member(holdsMethod, pos)
	return part{
		name:    "explain",
		declare: b.declareExplain,
		sketch:  func(f *jen.File) { f.Add(method("Explain"), qualified(explainSignature)).Block(jen.Panic(jen.Nil())) },
	}
}

func (b *Backend) declareExplain(f *jen.File) {
	e := &explainer{Backend: b, index: map[tree.Demand]int{}, outputs: map[*tree.Place]int{}, textOf: map[string]int{}}
	f.Add(comment("Explain says which pattern would select n, an unselected node of the bound DAG,"))
	f.Add(comment("and why each before it would not. It calls hooks, but changes no live node."))
	f.Add(method("Explain"), qualified(explainSignature)).Block(
		jen.Return(jen.Id(patternsVar).Dot("Explain").Call(dag(), jen.Id("n"), jen.Id("s").Dot(holdsMethod))),
	).Line()

	patterns := e.lists()
	e.declareHolds(f)
	f.Var().Id(patternsVar).Op("=").Add(impl("PatternTable"), lines([]jen.Code{
		field("Outputs", number(len(e.outputs))),
		field("Demands", jen.Index().Add(impl("Demand"), verbatimLines(spelt(e.demands, spellDemand)))),
		field("Texts", jen.Index().String().Add(verbatimLines(spelt(e.texts, strconv.Quote)))),
		field("Lists", jen.Index().Add(impl("PatternList"), patterns)),
	}))
}

// lists returns an impl.PatternList for each root, and last one for all others.
func (e *explainer) lists() jen.Code {
	var roots []*tree.NodeKind
	entries := map[*tree.NodeKind][]byte{}
	for _, row := range e.tree.Rows {
		if row.Root == nil {
			for _, root := range roots {
				entries[root] = e.appendEntry(entries[root], row)
			}
		} else if entries[row.Root] == nil {
			roots, entries[row.Root] = append(roots, row.Root), slices.Clone(entries[nil])
		}
		entries[row.Root] = e.appendEntry(entries[row.Root], row)
	}
	if entries[nil] != nil {
		roots = append(roots, nil)
	}
	return rows(roots, func(root *tree.NodeKind) (fields []jen.Code) {
		if root != nil {
			fields = append(fields, field("Root", e.names.opcode(root)))
		}
		return append(fields, field("Patterns", verbatimString(string(entries[root]))))
	})
}

func (e *explainer) appendEntry(entries []byte, row tree.Row) []byte {
	at, source, result := "built in", "undef", "(IMPLICIT_DEF)"
	switch step := row.Step.(type) {
	case *tree.Hook:
		at, source, result = model.Where(step.Func.Def.Pos), step.Func.Name, ""
	case *tree.Rule:
		if p := step.Pattern; p != nil {
			at, source, result = origin(p), spell(p.Source), spell(p.Result)
		}
	}
	separator := byte('\n')
	add := func(number int) {
		entries, separator = strconv.AppendInt(append(entries, separator), int64(number), entryBase), ' '
	}
	for _, text := range []string{at, source, result} {
		add(numberIn(&e.texts, e.textOf, text))
	}
	for _, d := range row.Demands {
		add(numberIn(&e.demands, e.index, d))
	}
	return entries
}

// numberIn returns the index of item in a list, which gains it if it is new.
func numberIn[T comparable](list *[]T, index map[T]int, item T) int {
	i, ok := index[item]
	if !ok {
		i, *list = len(*list), append(*list, item)
		index[item] = i
	}
	return i
}

func spellDemand(d tree.Demand) string {
	if condition := d.Condition(); condition != "" {
		return fmt.Sprintf("{Text: %q, Condition: %q}", d, condition)
	}
	return fmt.Sprintf("{Text: %q}", d)
}

func (e *explainer) declareHolds(f *jen.File) {
	for batch, first := 0, 0; batch == 0 || first < len(e.demands); batch++ {
		var cases []jen.Code
		for ; first < len(e.demands) && len(cases) < demandsPerMethod; first++ {
			cases = append(cases, jen.Case(number(first)).Block(e.test(e.demands[first])...))
		}
		otherwise := jen.False()
		if first < len(e.demands) {
			otherwise = jen.Id("s").Dot(holdsName(batch + 1)).Call(jen.Op("demand, n, outputs"))
		}
		f.Add(method(holdsName(batch)), qualified(holdsSignature)).Block(jen.Switch(jen.Id("demand")).Block(cases...), jen.Return(otherwise)).Line()
	}
}

func holdsName(batch int) string {
	if batch == 0 {
		return holdsMethod
	}
	return holdsMethod + strconv.Itoa(batch)
}

// test returns statements that return whether a demand holds.
func (e *explainer) test(d tree.Demand) []jen.Code {
	m := &matcher{names: e.names, output: e.output}
	var result jen.Code
	switch {
	case d.Hook != nil:
		result = jen.Id("s").Dot(d.Hook.Name).Call(jen.Id("n")).Op("!=").Nil()
	case d.Fold != nil:
		result = m.fold(d.Fold)
	case d.Test.Kind == tree.Complex:
		var results []jen.Code
		for _, at := range e.tree.Outputs(d.Test) {
			results = append(results, e.output(at))
		}
		call := m.complexCall(d.Test)
		return append(m.flush(), jen.Var().Id("ok").Bool(), jen.List(append(results, jen.Id("ok"))...).Op("=").Add(call), jen.Return(jen.Id("ok")))
	default:
		result = m.condition(d.Test, &tree.Case{Outcome: d.Outcome})
	}
	return append(m.flush(), jen.Return(result))
}

func (e *explainer) output(at *tree.Place) *jen.Statement {
	if _, ok := e.outputs[at]; !ok {
		e.outputs[at] = len(e.outputs)
	}
	return jen.Id("outputs").Index(number(e.outputs[at]))
}
