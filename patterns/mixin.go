package patterns

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/tdfront"
)

// A receiver is a record that a MixInto may name, with the classes that mean something for it.
type receiver struct {
	*model.Def
	classes []string
}

func receivers(target *model.Target) map[string]receiver {
	all := map[string]receiver{}
	classes := []string{"ImmRange", "ImmNames", "OptionalRegister", "PrintedBy", "ValueEncodedBy", "EncodedAsIs"}
	for _, kind := range target.OperandKinds {
		all[kind.Name] = receiver{&kind.Def, classes}
	}
	classes = []string{"EncodedBy", "ExpandedBy"}
	for _, instr := range target.Instructions {
		all[instr.Name] = receiver{&instr.Def, classes}
	}
	classes = []string{"Total"}
	for _, c := range target.ComplexPatterns {
		all[c.Name] = receiver{&c.Def, classes}
	}
	return all
}

// mixIn attaches each MixInto to the records that it names.
func mixIn(records *tdfront.Records, target *model.Target) tdfront.Diagnostics {
	mixIns := records.DerivedFrom("MixInto")
	if len(mixIns) == 0 {
		return nil
	}
	var r tdfront.Reader
	all := receivers(target)
	for _, def := range mixIns {
		for _, name := range r.Texts(def, "Receivers") {
			if to, ok := all[name]; ok {
				r.Diagnostics = append(r.Diagnostics, to.receive(def)...)
			} else if other := records.Def(name); other == nil || !other.IsA("DAGOperand") { // An operand may be unused.
				r.Diagnostics = append(r.Diagnostics, tdfront.Errorf(def.Pos(),
					"there is no operand, instruction or ComplexPattern %s%s", name, suggest.Hint(name, maps.Keys(all))))
			}
		}
	}
	return r.Diagnostics
}

func (to receiver) receive(def *tdfront.Record) (faults tdfront.Diagnostics) {
	if slices.Contains(to.MixIns, def) {
		return nil
	}
	for _, class := range def.DirectSuperclasses() {
		if !isOrDerives(class, "MixInto") && !slices.ContainsFunc(to.classes, func(name string) bool { return isOrDerives(class, name) }) {
			faults = append(faults, tdfront.Errorf(def.Pos(), "%s cannot be mixed into %s, which takes %s", class.Name(), to.Name, strings.Join(to.classes, ", ")))
		}
	}
	for _, class := range to.classes {
		if other := to.As(class); def.IsA(class) && other != nil && other != to.Record {
			faults = append(faults, tdfront.Errorf(def.Pos(), "%s is mixed into %s twice", class, to.Name).WithNote(other.Pos(), "here too"))
		}
	}
	to.MixIns = append(to.MixIns, def)
	return faults
}

func isOrDerives(class *tdfront.Record, name string) bool {
	return class.Name() == name || class.IsA(name)
}
