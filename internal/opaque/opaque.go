// Package opaque lets a public type carry a value that only this module can read.
package opaque

// A Box is embedded in a public type, under an unexported alias. It adds no
// exported field or method.
type Box[T any] struct{ value *T }

// Seal puts a value in a box.
func Seal[T any](value *T) Box[T] { return Box[T]{value} }

func (b Box[T]) open() *T { return b.value }

// Open returns the value in the box that holder embeds.
func Open[T any](holder interface{ open() *T }) *T { return holder.open() }
