package read

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

func (r *reader) readRegisters() {
	for i, def := range r.Records.Instances("SubRegIndex") {
		r.indices[def] = &model.SubRegIndex{
			Def: model.DefOf(def), Index: i, Size: optional.Int(def, "Size", -1), Offset: optional.Int(def, "Offset", -1),
		}
		r.Target.SubRegIndices = append(r.Target.SubRegIndices, r.indices[def])
	}
	for _, index := range r.Target.SubRegIndices {
		index.ComposedOf = lookUp(&r.fields, index.Record, "ComposedOf", r.indices)
	}

	for _, def := range r.Records.Instances("Register") {
		register := &model.Register{Def: model.DefOf(def), AsmName: optional.Text(def, "AsmName"), Constant: optional.IsTrue(def, "isConstant")}
		if def.IsSet("AltNames") {
			register.AltNames = r.Texts(def, "AltNames")
		}
		encoding, _ := def.Value("HWEncoding").(tdfront.Bits)
		for i := range min(encoding.Len(), 64) {
			if bit, _ := encoding.At(i).(tdfront.Bit); bit {
				register.HWEncoding |= 1 << i
			}
		}
		r.registers[def] = register
		r.addRegister(register)
	}
	for _, register := range r.Target.Registers {
		def := register.Record
		register.Aliases = lookUp(&r.fields, def, "Aliases", r.registers)
		register.SubRegs = r.subRegisters(def, lookUp(&r.fields, def, "SubRegs", r.registers))
	}
}

func (r *reader) addRegister(register *model.Register) {
	register.Index = len(r.Target.Registers)
	r.Target.Registers = append(r.Target.Registers, register)
}

// subRegisters pairs parts with the SubRegIndices of def.
func (r *reader) subRegisters(def *tdfront.Record, parts []*model.Register) []model.SubRegister {
	indices := lookUp(&r.fields, def, "SubRegIndices", r.indices)
	if len(indices) != len(parts) {
		r.errorAt(def, def.Pos(), "%s has %d SubRegs but %d SubRegIndices", def.Name(), len(parts), len(indices))
		return nil
	}
	var subs []model.SubRegister
	for i, part := range parts {
		subs = append(subs, model.SubRegister{Index: indices[i], Register: part})
	}
	return subs
}

type registerSets = tdfront.Sets[*model.Register]

func (r *reader) readClasses() {
	// A def that is no register becomes one with a negative index, for members to report.
	sets := tdfront.NewSets(r.Records, func(def *tdfront.Record) *model.Register {
		if register := r.registers[def]; register != nil {
			return register
		}
		return &model.Register{Def: model.DefOf(def), Index: -1}
	})
	sets.ExpandField("RegisterClass", "MemberList")
	sets.Expand("RegisterTuples", func(def *tdfront.Record) ([]*model.Register, error) { return r.tuples(sets, def), nil })
	for _, def := range r.Records.Instances("RegisterTuples") {
		r.members(sets, def, def)
	}

	for i, def := range r.Records.Instances("RegisterClass") {
		class := &model.RegisterClass{
			Def:         model.DefOf(def),
			Index:       i,
			Members:     r.members(sets, def, def),
			CopyCost:    optional.Int(def, "CopyCost", 1),
			Allocatable: !optional.IsFalse(def, "isAllocatable"),
		}
		for _, t := range r.Defs(def, "RegTypes") {
			class.Types = append(class.Types, r.types[t])
		}
		if len(class.Types) == 0 {
			r.errorAt(def, def.Pos(), "the register class %s holds no type", def.Name())
		}
		for _, member := range class.Members {
			member.Classes = append(member.Classes, class)
		}
		r.classes[def] = class
		r.Target.RegisterClasses = append(r.Target.RegisterClasses, class)
	}
	r.Universe = typeset.NewUniverse(r.Target)
}

// members evaluates a set of registers that def holds.
func (r *reader) members(sets *registerSets, def *tdfront.Record, set tdfront.Value) []*model.Register {
	members, err := sets.Evaluate(set, def.Pos())
	if diagnostics := tdfront.Diagnostics(nil); errors.As(err, &diagnostics) {
		r.Diagnostics = append(r.Diagnostics, diagnostics...)
	} else if diagnostic := (tdfront.Diagnostic{}); errors.As(err, &diagnostic) {
		r.Diagnostics = append(r.Diagnostics, diagnostic)
	} else if err != nil {
		r.errorAt(def, def.Pos(), "%v", err)
	}
	for _, member := range members {
		if member.Index < 0 {
			r.errorAt(def, def.Pos(), "%s holds %s, which is not a register", def.Name(), member.Name)
			return nil
		}
	}
	return members
}

// tuples makes a register of the first members of def's lists, one of the
// second members, and so on until a list runs out.
func (r *reader) tuples(sets *registerSets, def *tdfront.Record) []*model.Register {
	var columns [][]*model.Register
	for _, list := range r.Dags(def, "SubRegs") {
		columns = append(columns, r.members(sets, def, list))
	}
	if len(columns) < 2 {
		r.errorAt(def, def.Pos(), "the tuples %s need at least two lists of registers", def.Name())
		return nil
	}
	var asmNames []string
	if def.IsSet("RegAsmNames") {
		asmNames = r.Texts(def, "RegAsmNames")
	}
	shortest := slices.MinFunc(columns, func(a, b []*model.Register) int { return cmp.Compare(len(a), len(b)) })
	var tuples []*model.Register
	for row := range shortest {
		parts, names := make([]*model.Register, len(columns)), make([]string, len(columns))
		for i, column := range columns {
			parts[i], names[i] = column[row], column[row].Name
		}
		tuple := &model.Register{Def: model.DefOf(def), HWEncoding: parts[0].HWEncoding, SubRegs: r.subRegisters(def, parts)}
		if tuple.SubRegs == nil {
			return nil
		}
		tuple.Name = strings.Join(names, "_")
		if row < len(asmNames) {
			tuple.AsmName = asmNames[row]
		}
		r.addRegister(tuple)
		tuples = append(tuples, tuple)
	}
	return tuples
}

// registerTypes returns the different types of all the classes that hold a register.
func registerTypes(register *model.Register) []model.ByMode[*model.ValueType] {
	compare := func(a, b model.ByMode[*model.ValueType]) int {
		return slices.CompareFunc(a, b, func(x, y model.InMode[*model.ValueType]) int {
			return cmp.Or(cmp.Compare(x.Mode.Index, y.Mode.Index), cmp.Compare(x.Value.Index, y.Value.Index))
		})
	}
	var types []model.ByMode[*model.ValueType]
	for _, class := range register.Classes {
		for _, t := range class.Types {
			if i, found := slices.BinarySearchFunc(types, t, compare); !found {
				types = slices.Insert(types, i, t)
			}
		}
	}
	return types
}
