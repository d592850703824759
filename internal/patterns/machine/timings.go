package machine

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// A schedModel gathers the records of one SchedMachineModel.
type schedModel struct {
	*reader
	def       *tdfront.Record
	resources []*tdfront.Record
	units     map[*tdfront.Record]*tdfront.Record    // of each ProcResourceKind
	meanings  map[*tdfront.Record]*tdfront.Record    // of each SchedWrite: a WriteRes, or another SchedWrite
	overrides map[*model.Instruction]*tdfront.Record // an InstRW
	timings   map[*tdfront.Record]*runtime.Timing    // of each SchedWrite that has been asked about; nil if it has none
}

func (r *reader) readTimings() {
	var defs []*tdfront.Record
	for i := range r.Processors {
		p := &r.Processors[i]
		if def := optional.Def(p.Record, "SchedModel"); def != nil && !optional.IsTrue(def, "NoModel") {
			p.Model = place(&defs, def) + 1
		}
	}
	models := r.gatherModels(defs)

	// One instruction stands for all those that no model tells apart.
	var examples []*model.Instruction
	classes := map[string]runtime.SchedClass{"[][]": 0}
	r.SchedOf = make([]runtime.SchedClass, len(r.target.Instructions))
	for i, instr := range r.target.Instructions {
		var names []string
		for _, rw := range optional.Defs(instr.Record, "SchedRW") {
			names = append(names, rw.Name())
		}
		var overrides []int
		for _, m := range models {
			if def := m.overrides[instr]; def != nil {
				overrides = append(overrides, def.ID())
			}
		}
		key := fmt.Sprintf("%q%d", names, overrides)
		if _, ok := classes[key]; !ok {
			if len(examples) == math.MaxUint16 {
				r.errorf(instr.Pos, "%s is past the limit of %d scheduling classes", instr.Name, len(examples))
				return
			}
			examples, r.SchedClasses = append(examples, instr), append(r.SchedClasses, runtime.SchedClassInfo{SchedRW: names})
			classes[key] = runtime.SchedClass(len(examples))
		}
		r.SchedOf[i] = classes[key]
	}

	r.Models = []runtime.SchedModel{{Name: "generic", IssueWidth: 1, LoadLatency: defaultLoadLatency}}
	if len(models) == 0 {
		r.Models[0].LoadLatency = 1 // Nothing says that its processors wait, so there is nothing to schedule for.
	}
	for _, m := range models {
		r.Models = append(r.Models, m.build(examples))
	}
}

// defaultLoadLatency is what LLVM assumes too.
const defaultLoadLatency = 4

func (r *reader) gatherModels(defs []*tdfront.Record) []*schedModel {
	models := make([]*schedModel, len(defs))
	for i, def := range defs {
		models[i] = &schedModel{
			reader: r, def: def, units: map[*tdfront.Record]*tdfront.Record{}, meanings: map[*tdfront.Record]*tdfront.Record{},
			overrides: map[*model.Instruction]*tdfront.Record{}, timings: map[*tdfront.Record]*runtime.Timing{},
		}
	}
	each := func(class string, needsModel bool, add func(*schedModel, *tdfront.Record)) {
		for _, def := range r.records.Instances(class) {
			owner := optional.Def(def, "SchedModel")
			if i := slices.Index(defs, owner); i >= 0 {
				add(models[i], def)
			} else if owner == nil && needsModel {
				r.complain(def.Pos(), "this %s belongs to no model; set its SchedModel", class)
			}
		}
	}
	each("ProcResourceUnits", false, func(m *schedModel, def *tdfront.Record) {
		m.units[optional.Def(def, "Kind")] = def
		m.resources = append(m.resources, def)
	})
	each("WriteRes", true, func(m *schedModel, def *tdfront.Record) { m.define(optional.Def(def, "WriteType"), def, def) })
	each("SchedAlias", true, func(m *schedModel, def *tdfront.Record) {
		m.define(optional.Def(def, "MatchRW"), optional.Def(def, "AliasRW"), def)
	})
	byName := slices.SortedFunc(slices.Values(r.target.Instructions), func(a, b *model.Instruction) int { return cmp.Compare(a.Name, b.Name) })
	each("InstRW", true, func(m *schedModel, def *tdfront.Record) {
		for _, instr := range r.instructionSet(def.Value("Instrs"), def.Pos(), byName) {
			m.overrides[instr] = def
		}
	})
	return models
}

func (m *schedModel) define(write, meaning, by *tdfront.Record) {
	if write != nil && m.meanings[write] != nil {
		m.complain(by.Pos(), "%s already has a timing on %s", write.Name(), m.def.Name())
	}
	m.meanings[write] = meaning
}

// instructionSet evaluates (instrs A, B) and (instregex "^A").
func (r *reader) instructionSet(v tdfront.Value, pos tdfront.Pos, byName []*model.Instruction) (set []*model.Instruction) {
	switch v := v.(type) {
	case *tdfront.Record:
		if instr := r.instructions[v]; instr != nil {
			return []*model.Instruction{instr}
		}
	case tdfront.List:
		for _, element := range v.All() {
			set = append(set, r.instructionSet(element, pos, byName)...)
		}
		return set
	case tdfront.Dag:
		if v.Operator() == nil || !slices.Contains([]string{"instrs", "instregex", "add"}, v.Operator().Name()) {
			break
		}
		for _, arg := range v.Args() {
			if pattern, ok := arg.Value.(tdfront.String); ok && v.Operator().Name() == "instregex" {
				set = append(set, r.matching(pattern.Text, arg.Pos, byName)...)
			} else {
				set = append(set, r.instructionSet(arg.Value, arg.Pos, byName)...)
			}
		}
		return set
	}
	r.complain(pos, "%v is not an instruction, (instrs ...) or (instregex ...)", v)
	return nil
}

// matching returns the instructions whose names start with a match of pattern.
func (r *reader) matching(pattern string, pos tdfront.Pos, byName []*model.Instruction) (set []*model.Instruction) {
	re, err := regexp.Compile(strings.TrimPrefix(pattern, "^"))
	if err != nil {
		r.complain(pos, "%v", err)
		return nil
	}
	prefix, _ := re.LiteralPrefix()
	// Anchored, it gives up on most names at their first letter.
	if anchored, err := regexp.Compile("^(?:" + re.String() + ")"); err == nil {
		re = anchored
	}
	first, _ := slices.BinarySearchFunc(byName, prefix, func(instr *model.Instruction, name string) int { return cmp.Compare(instr.Name, name) })
	for _, instr := range byName[first:] {
		if !strings.HasPrefix(instr.Name, prefix) {
			break
		}
		if at := re.FindStringIndex(instr.Name); at != nil && at[0] == 0 {
			set = append(set, instr)
		}
	}
	if set == nil {
		r.complain(pos, "%q matches no instruction", pattern)
	}
	return set
}

func (m *schedModel) build(examples []*model.Instruction) runtime.SchedModel {
	built := runtime.SchedModel{
		Name: m.def.Name(), IssueWidth: max(optional.Int(m.def, "IssueWidth", 1), 1), LoadLatency: optional.Int(m.def, "LoadLatency", -1),
	}
	if built.LoadLatency < 0 {
		built.LoadLatency = defaultLoadLatency
	}
	var timings pool[runtime.Timing]
	timings.add(runtime.Timing{Latency: -1}) // equal to no real one
	for _, instr := range examples {
		writes := optional.Defs(instr.Record, "SchedRW")
		if def := m.overrides[instr]; def != nil {
			writes = optional.Defs(def, "OperandReadWrites")
		}
		var index uint32
		if t := m.combine(writes, atOnce); t != nil {
			index = timings.add(*t)
		}
		built.TimingOf = append(built.TimingOf, uint16(index))
		m.checkComplete(instr, writes)
	}
	built.Timings = timings.all
	built.Timings[0].Latency = 0
	for _, def := range m.resources {
		units := optional.Int(def, "NumUnits", 0)
		for _, member := range optional.Defs(def, "Resources") {
			units += optional.Int(member, "NumUnits", 0)
		}
		built.Resources = append(built.Resources, runtime.Resource{Name: def.Name(), Units: max(units, 1)})
	}
	return built
}

func (m *schedModel) checkComplete(instr *model.Instruction, writes []*tdfront.Record) {
	unsupported := optional.Defs(m.def, "UnsupportedFeatures")
	if !optional.IsTrue(m.def, "CompleteModel") ||
		slices.ContainsFunc(instr.Predicates, func(p *model.Predicate) bool { return slices.Contains(unsupported, p.Record) }) {
		return
	}
	for _, write := range writes {
		if write.IsA("SchedWrite") && m.timing(write) == nil {
			m.complain(m.def.Pos(), "%s has no WriteRes for %s; give it one, or set CompleteModel to false", m.def.Name(), write.Name())
		}
	}
}

// The ways in which the latencies of writes combine.
func atOnce(a, b int) int { return max(a, b) }
func inTurn(a, b int) int { return a + b }

// combine returns the timing of several writes, or nil if none has one.
func (m *schedModel) combine(writes []*tdfront.Record, latency func(a, b int) int) (sum *runtime.Timing) {
	for _, write := range writes {
		t := m.timing(write)
		if t == nil {
			continue
		}
		sum = cmp.Or(sum, new(runtime.Timing))
		sum.Latency = latency(sum.Latency, t.Latency)
		for _, use := range t.Usage {
			sum.Usage = addUse(sum.Usage, use)
		}
	}
	return sum
}

func addUse(usage []runtime.ResourceUse, use runtime.ResourceUse) []runtime.ResourceUse {
	if i := slices.IndexFunc(usage, func(u runtime.ResourceUse) bool { return u.Resource == use.Resource }); i >= 0 {
		usage[i].Cycles += use.Cycles
		return usage
	}
	return append(usage, use)
}

func (m *schedModel) timing(write *tdfront.Record) *runtime.Timing {
	t, ok := m.timings[write]
	if ok {
		return t
	}
	m.timings[write] = nil // which ends a circle of aliases
	switch {
	case m.meanings[write] != nil:
		t = m.timing(m.meanings[write])
	case write.IsA("ProcWriteResources"):
		t = m.resourceTiming(write)
	case write.IsA("WriteSequence"):
		if t = m.combine(optional.Defs(write, "Writes"), inTurn); t != nil {
			repeat := max(optional.Int(write, "Repeat", 1), 1)
			t.Latency *= repeat
			for i := range t.Usage {
				t.Usage[i].Cycles *= repeat
			}
		}
	case write.IsA("SchedWriteVariant"):
		// The choice is made in C++. The last variant is the usual one.
		if variants := optional.Defs(write, "Variants"); len(variants) > 0 {
			t = m.combine(optional.Defs(variants[len(variants)-1], "Selected"), atOnce)
		}
	}
	m.timings[write] = t
	return t
}

func (m *schedModel) resourceTiming(def *tdfront.Record) *runtime.Timing {
	t := &runtime.Timing{Latency: max(optional.Int(def, "Latency", 1), 0)}
	kinds, acquired := optional.Defs(def, "ProcResources"), optional.Values(def, "AcquireAtCycles")
	released := append(optional.Values(def, "ReleaseAtCycles"), optional.Values(def, "ResourceCycles")...) // its name up to LLVM 17
	if len(released) > 0 && len(released) != len(kinds) {
		m.complain(optional.Pos(def, "ReleaseAtCycles"), "there are %d ReleaseAtCycles for %d resources", len(released), len(kinds))
	}
	for i, kind := range kinds {
		if cycles := intAt(released, i, 1) - intAt(acquired, i, 0); cycles > 0 {
			t.Usage = addUse(t.Usage, runtime.ResourceUse{Resource: place(&m.resources, cmp.Or(m.units[kind], kind)), Cycles: cycles})
		}
	}
	return t
}

func intAt(values []tdfront.Value, i, otherwise int) int {
	if i < len(values) {
		if n, ok := tdfront.AsInt(values[i]); ok {
			return int(n)
		}
	}
	return otherwise
}
