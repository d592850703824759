// Package code reads the code blocks of a target description, in Go or in
// LLVM's C++, into one small typed form that can be evaluated and rendered.
//
// The form has Go's semantics and no implicit conversions. The C++ reader
// writes out every promotion and conversion that C++ makes silently, and
// expands helpers such as isInt into plain arithmetic.
//
// Reading has three outcomes. A block is translated; or it is unchecked,
// because it may be right but the form cannot express it; or it is wrong.
package code

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/goname"
)

// Language is the language that a block is written in.
type Language uint8

// The languages. A file is Go if it has the line "// tdgo:go".
const (
	CPP Language = iota
	Go
)

func (l Language) String() string { return [...]string{CPP: "C++", Go: "Go"}[l] }

// Kind says what a block sees and what it gives.
type Kind uint8

const (
	// ImmPredicate is the body of an ImmLeaf. It sees Imm and returns a bool.
	ImmPredicate Kind = iota
	// APIntPredicate is the body of an IntImmLeaf, whose Imm is an APInt in C++.
	APIntPredicate
	// APFloatPredicate is the body of an FPImmLeaf, whose Imm is an APFloat in C++.
	APFloatPredicate
	// NodePredicate is the body of a PatFrag. It sees N and returns a bool.
	NodePredicate
	// Transform is the body of an SDNodeXForm. It sees N and returns a value.
	Transform
	// Condition is the expression of a Predicate. It sees only Subtarget.
	Condition
)

// ImmediateKind returns the kind of an ImmediateCode, given its record's flags.
func ImmediateKind(isAPInt, isAPFloat bool) Kind {
	switch {
	case isAPInt:
		return APIntPredicate
	case isAPFloat:
		return APFloatPredicate
	}
	return ImmPredicate
}

// Field names a field of the generated Subtarget.
type Field string

// FieldNamed returns the field for a SubtargetFeature's FieldName or for the
// name of a C++ accessor.
func FieldNamed(name string) Field {
	if name == "" {
		return ""
	}
	return Field(goname.Exported(name))
}

// Block is a block that is not known to be wrong. It is immutable.
type Block struct {
	Text     string
	Language Language
	Kind     Kind

	// Body is the translation, and nil if the block is unchecked. Every path
	// through it returns. That of a Condition is a single Return.
	Body []Stmt
	// Unchecked says why Body is nil. An unchecked Go block can still be
	// compiled. An unchecked C++ block must never be taken as true.
	Unchecked *Error
	// Fields lists, sorted, the bools of Subtarget that the block reads. It
	// is empty for an unchecked C++ block.
	Fields []Field
	// Settings lists the other fields that a C++ block reads. Except in a
	// condition, the block gives up while one of them is zero, which is unset.
	Settings []Setting
}

// A Setting is a field of Subtarget that holds a Uint32 or an MVT.
type Setting struct {
	Field Field
	Type  Type
}

// Error is a problem at one place in a block.
type Error struct {
	Offset int // in bytes, from the start of the block's text
	Msg    string
}

func (e *Error) Error() string { return e.Msg }

func errorAt(offset int, format string, args ...any) *Error {
	return &Error{Offset: offset, Msg: fmt.Sprintf(format, args...)}
}

// Read reads the text between "[{" and "}]", or a Predicate's condition. If
// the block is wrong, the error is an [*Error] for its first mistake. An empty
// condition is true.
func Read(text string, lang Language, kind Kind) (*Block, error) {
	b := &Block{Text: text, Language: lang, Kind: kind}
	var wrong *Error
	if lang == Go {
		wrong = b.readGo()
	} else {
		wrong = b.readCPP()
	}
	if wrong != nil {
		return nil, wrong
	}
	slices.Sort(b.Fields)
	b.Fields = slices.Compact(b.Fields)
	return b, nil
}
