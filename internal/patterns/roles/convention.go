package roles

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// A Convention is a Convention record, with its actions worked out for each scalar type.
type Convention struct {
	model.Def
	When []*tree.Func

	Classes            [runtime.FirstTargetType]*model.RegisterClass
	Arguments, Results []Passing
	CalleeSaved        []*model.Register
	ResultRegisters    int
	ReturnsAddress     bool
	ExtendsI32         bool
}

// A Passing is what isel.Passing is at run time.
type Passing struct {
	Type, As    runtime.MVT
	Registers   []*model.Register
	Size, Align int
}

const (
	// maxActions limits how many actions are tried on one type, since lists may delegate to each other.
	maxActions = 1000
	// maxStackBytes limits the size and alignment of one value on the stack.
	maxStackBytes = 1024
)

type conventionLoader struct {
	*loader
	sets *tdfront.Sets[*tdfront.Record]

	mode   *model.Mode
	source runtime.MVT // the type that the actions are being tried on
	ways   []Passing
	budget int
}

func (l *loader) readConventions(records *tdfront.Records) {
	defs := records.DerivedFrom("Convention")
	if len(defs) == 0 {
		return
	}
	c := conventionLoader{loader: l}
	c.sets = tdfront.NewSets(records, func(r *tdfront.Record) *tdfront.Record { return r })
	c.sets.ExpandField("CalleeSavedRegs", "SaveList")
	c.sets.ExpandField("RegisterClass", "MemberList")
	for _, def := range defs {
		l.roles.Conventions = append(l.roles.Conventions, c.read(def))
	}
	slices.SortStableFunc(l.roles.Conventions, func(a, b Convention) int { return len(b.When) - len(a.When) })
}

func (l *conventionLoader) refuse(at *tdfront.Record, format string, args ...any) {
	l.Diagnostics = append(l.Diagnostics, tdfront.Errorf(at.Pos(), format, args...))
	l.budget = -1
}

func (l *conventionLoader) read(def *tdfront.Record) Convention {
	target := l.tree.Target
	c := Convention{
		Def:             model.DefOf(def),
		ResultRegisters: int(l.Int(def, "ResultRegisters")), ReturnsAddress: l.Bool(def, "ReturnsAddress"),
		ExtendsI32: l.Bool(def, "ExtendsI32"),
	}
	l.mode, l.budget = cmp.Or(model.Find(target.Modes, l.Def(def, "Mode")), target.Modes[0]), 0
	wanted := l.Defs(def, "Predicates")
	for _, p := range target.Predicates {
		if slices.Contains(wanted, p.Record) || slices.Contains(l.mode.Predicates, p) {
			if f := l.tree.Condition(p); f != nil {
				c.When = append(c.When, f)
			}
		}
	}
	l.findClasses(&c)
	c.Arguments, c.Results = l.passings(l.Def(def, "Arguments")), l.passings(l.Def(def, "Results"))
	if saved := l.Def(def, "Saved"); saved != nil {
		members, err := l.sets.Evaluate(saved, saved.Pos())
		if err != nil {
			l.refuse(saved, "%s does not list registers: %v", saved.Name(), err)
		}
		c.CalleeSaved = l.registerList(saved, members)
	}
	return c
}

func (l *conventionLoader) findClasses(c *Convention) {
	for _, class := range l.tree.Target.RegisterClasses {
		for _, types := range class.Types {
			vt := types.In(l.mode)
			if vt == nil || !class.Allocatable || class.CopyCost < 0 {
				continue
			}
			if t, _ := runtime.LookupType(vt.Name); t.Bits() > 1 && (c.Classes[t] == nil || len(class.Members) > len(c.Classes[t].Members)) {
				c.Classes[t] = class
			}
		}
	}
}

func (l *conventionLoader) registerList(owner *tdfront.Record, members []*tdfront.Record) (list []*model.Register) {
	for _, member := range members {
		if l.registers[member] == nil {
			l.refuse(owner, "%s is not a register", member.Name())
			return nil
		}
		list = append(list, l.registers[member])
	}
	return list
}

func (l *conventionLoader) passings(list *tdfront.Record) []Passing {
	l.ways = nil
	for t := runtime.I1; t <= runtime.F64 && l.budget >= 0; t++ {
		l.source, l.budget = t, maxActions
		l.tryAll(list, t)
	}
	return l.ways
}

// tryAll tries the actions of a CallingConv on a value that has type t by now.
// It reports whether one of them always gives it a place.
func (l *conventionLoader) tryAll(list *tdfront.Record, t runtime.MVT) (isPlaced bool) {
	return list != nil && slices.ContainsFunc(l.Defs(list, "Actions"), func(action *tdfront.Record) bool { return l.try(action, &t) })
}

func (l *conventionLoader) try(action *tdfront.Record, t *runtime.MVT) (isPlaced bool) {
	if action == nil || l.budget < 0 {
		return true
	}
	switch l.budget--; {
	case l.budget < 0:
		l.refuse(action, "a calling convention tries more than the limit of %d actions on an %s", maxActions, l.source)
	case action.IsA("CCIfType"):
		applies := slices.ContainsFunc(l.Defs(action, "VTs"), func(vt *tdfront.Record) bool { return l.scalar(vt) == *t })
		return applies && l.try(l.Def(action, "SubAction"), t)
	case action.IsA("CCDelegateTo"):
		return l.tryAll(l.Def(action, "CC"), *t)
	case action.IsA("CCPromoteToType"):
		to := l.scalar(l.Def(action, "DestTy"))
		if to < *t || to > runtime.I64 {
			l.refuse(action, "CCPromoteToType widens an integer, and cannot make that of an %s", *t)
		}
		*t = to
	case action.IsA("CCBitConvertToType"):
		to := l.scalar(l.Def(action, "DestTy"))
		if to.Bits() != t.Bits() {
			l.refuse(action, "CCBitConvertToType keeps the size, and cannot make that of an %s", *t)
		}
		*t = to
	case action.IsA("CCAssignToReg") && !action.IsA("CCAssignToRegAndStack"):
		if registers := l.registerList(action, l.Defs(action, "RegList")); len(registers) > 0 {
			l.ways = append(l.ways, Passing{Type: l.source, As: *t, Registers: registers})
		}
	case action.IsA("CCAssignToStack"):
		natural := int64(t.Bits()+7) / 8
		size, align := cmp.Or(l.Int(action, "Size"), natural), cmp.Or(l.Int(action, "Align"), natural)
		if size < natural || align < 1 || max(size, align) > maxStackBytes {
			l.refuse(action, "an %s needs a size from %d and an alignment from 1, each up to %d", *t, natural, maxStackBytes)
		}
		l.ways = append(l.ways, Passing{Type: l.source, As: *t, Size: int(size), Align: int(align)})
		return true
	default:
		l.refuse(action, "tdgo knows no such action; it has CCIfType, CCPromoteToType, CCBitConvertToType, CCAssignToReg, CCAssignToStack and CCDelegateTo")
	}
	return false
}

// scalar returns the type that a ValueType record stands for, or NoType if it is not built in.
func (l *conventionLoader) scalar(vt *tdfront.Record) runtime.MVT {
	if vt == nil {
		return runtime.NoType
	}
	if vt.IsA("ValueTypeByHwMode") {
		modes, types := l.Defs(vt, "Modes"), l.Defs(vt, "Objects")
		i := slices.Index(modes, l.mode.Record)
		if i < 0 {
			i = slices.Index(modes, l.tree.Target.Modes[0].Record)
		}
		if 0 <= i && i < len(types) {
			vt = types[i]
		}
	}
	t, _ := runtime.LookupType(vt.Name())
	return t
}
