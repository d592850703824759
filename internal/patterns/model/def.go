package model

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tdgo/tdgo/tdfront"
)

// A Def names the record from which a value was read.
type Def struct {
	Name   string
	Pos    tdfront.Pos
	Record *tdfront.Record

	MixIns []*tdfront.Record // the MixInto records that name it
}

// DefOf returns the Def of a record.
func DefOf(r *tdfront.Record) Def { return Def{Name: r.Name(), Pos: r.Pos(), Record: r} }

// As returns the record that holds d's fields of a mix-in class, or nil.
func (d *Def) As(class string) *tdfront.Record {
	for _, mixIn := range d.MixIns {
		if mixIn.IsA(class) {
			return mixIn
		}
	}
	if d.Record.IsA(class) {
		return d.Record
	}
	return nil
}

// Is reports whether d has a mix-in class, of its own or by a MixInto.
func (d *Def) Is(class string) bool { return d.As(class) != nil }

func (d *Def) String() string { return d.Name }

// Title names d in a message at its place. The name of an anonymous record means nothing to its author.
func (d *Def) Title() string {
	if d.Record != nil && d.Record.IsAnonymous() {
		if classes := d.Record.DirectSuperclasses(); len(classes) > 0 {
			return "this " + classes[0].Name()
		}
	}
	return d.Name
}

// Site returns the outermost defm that made d, or else where d is written.
func (d *Def) Site() tdfront.Pos {
	if defms := d.Record.InstantiatedAt(); len(defms) > 0 {
		return defms[len(defms)-1]
	}
	return d.Pos
}

// Defined is any value that embeds a [Def].
type Defined interface{ record() *tdfront.Record }

func (d *Def) record() *tdfront.Record { return d.Record }

// Find returns the element of list that was read from r, or else the zero value.
func Find[T Defined](list []T, r *tdfront.Record) (found T) {
	if i := slices.IndexFunc(list, func(x T) bool { return x.record() == r }); i >= 0 {
		found = list[i]
	}
	return found
}

// ByRecord indexes list, for a caller that would often call [Find].
func ByRecord[T Defined](list []T) map[*tdfront.Record]T {
	index := make(map[*tdfront.Record]T, len(list))
	for _, x := range list {
		index[x.record()] = x
	}
	return index
}

// Where returns pos as file:line. It has no folder, so that generated code is the same on every machine.
func Where(pos tdfront.Pos) string {
	if !pos.IsValid() {
		return "?"
	}
	return filepath.Base(pos.File().Name()) + ":" + strconv.Itoa(pos.Line())
}
