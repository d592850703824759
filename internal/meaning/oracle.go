package meaning

import (
	"slices"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An Oracle is a Table for one choice of features.
type Oracle struct {
	table   *Table
	target  isel.Target
	types   []runtime.MVT // by stated.Type
	pointer runtime.MVT

	spare  []*run
	latest *Check

	hasClearingPart bool
	everyType       [runtime.FirstTargetType]runtime.MVT // each at its own index
}

// Oracle returns the meanings for a selector, which is in the hardware mode of that name.
func (t *Table) Oracle(target isel.Target, mode string) *Oracle {
	o := &Oracle{table: t, target: target}
	for _, names := range t.header.Types {
		name, ok := names[mode]
		if !ok {
			name = names[""]
		}
		mvt, _ := runtime.LookupType(name)
		o.types = append(o.types, mvt)
	}
	if o.pointer = o.types[t.header.Pointer]; o.pointer == runtime.NoType {
		o.pointer = runtime.I64
	}
	for i := range o.everyType {
		o.everyType[i] = runtime.MVT(i)
	}
	o.hasClearingPart = slices.ContainsFunc(t.header.SubRegs, func(part stated.SubReg) bool { return part.ClearsAbove })
	return o
}

// Table returns the meanings that o is for.
func (o *Oracle) Table() *Table { return o.table }

// ClassType returns the type of a class's registers, or else that of a pointer.
func (o *Oracle) ClassType(class runtime.RegClass) runtime.MVT {
	if classes := o.table.header.Classes; class != runtime.NoClass && int(class) <= len(classes) && o.types[classes[class-1]] != runtime.NoType {
		return o.types[classes[class-1]]
	}
	return o.pointer
}
