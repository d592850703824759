package syntax

import (
	"iter"
	"slices"
)

// An Op is an operator.
type Op uint8

// The bang operators, by name, and then the operators of list slices.
const (
	Add Op = iota
	And
	Cast
	Con
	Cond
	Dag
	Div
	Empty
	Eq
	Exists
	Filter
	Find
	Foldl
	Foreach
	Ge
	GetDagArg
	GetDagName
	GetDagOp
	GetDagOpName
	Gt
	Head
	If
	Initialized
	Instances
	Interleave
	IsA
	Le
	ListConcat
	ListFlatten
	ListRemove
	ListSplat
	LogTwo
	Lt
	Match
	Mul
	Ne
	Not
	Or
	Range
	Repr
	SetDagArg
	SetDagName
	SetDagOp
	SetDagOpName
	Shl
	Size
	Sra
	Srl
	StrConcat
	Sub
	Subst
	Substr
	Tail
	ToLower
	ToUpper
	Xor

	ListElem  // list[i]
	ListSlice // list[i, j]
	Through   // i...j
)

var opNames = [...]string{
	"add", "and", "cast", "con", "cond", "dag", "div", "empty", "eq", "exists", "filter", "find", "foldl",
	"foreach", "ge", "getdagarg", "getdagname", "getdagop", "getdagopname", "gt", "head", "if", "initialized",
	"instances", "interleave", "isa", "le", "listconcat", "listflatten", "listremove", "listsplat", "logtwo",
	"lt", "match", "mul", "ne", "not", "or", "range", "repr", "setdagarg", "setdagname", "setdagop",
	"setdagopname", "shl", "size", "sra", "srl", "strconcat", "sub", "subst", "substr", "tail", "tolower",
	"toupper", "xor",
}

// String returns the spelling of a bang operator, with its "!".
func (op Op) String() string {
	if op >= ListElem {
		return "a list slice"
	}
	return "!" + opNames[op]
}

func lookupOp(name string) (Op, bool) {
	switch name { // as LLVM 16 could spell them
	case "getop":
		return GetDagOp, true
	case "setop":
		return SetDagOp, true
	}
	i, ok := slices.BinarySearch(opNames[:], name)
	return Op(i), ok
}

func bangOperators() iter.Seq[string] {
	return func(yield func(string) bool) {
		for op := range ListElem {
			if !yield(op.String()) {
				return
			}
		}
	}
}
