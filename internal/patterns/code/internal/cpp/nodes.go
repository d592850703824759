// Package cpp parses the part of C++ that the code blocks of target
// descriptions use. It knows the grammar only, and no names but those of types.
package cpp

import "fmt"

// Problem says why a block cannot be translated.
type Problem struct {
	Offset int
	Msg    string
	// Wrong is set if the code cannot be valid C++. Otherwise it may be valid,
	// and Msg names what is outside the subset.
	Wrong bool
}

// Wrong returns the problem of a mistake.
func Wrong(offset int, format string, args ...any) *Problem {
	return &Problem{Offset: offset, Msg: fmt.Sprintf(format, args...), Wrong: true}
}

// Unsupported returns the problem of a construct outside the subset.
func Unsupported(offset int, format string, args ...any) *Problem {
	return &Problem{Offset: offset, Msg: "cannot translate " + fmt.Sprintf(format, args...)}
}

// At is a node's place: the byte offset of the token that best stands for it.
type At int

// Offset returns the place.
func (a At) Offset() int { return int(a) }

// Expr is an expression.
type Expr interface{ Offset() int }

// The expressions.
type (
	// Name is a name with its qualifiers, as in llvm::isInt<12>. A type that is
	// made of keywords is one too, in its shortest spelling, such as "unsigned long".
	Name struct {
		At
		Text     string
		Template []Expr
	}
	// Number is an integer or floating literal.
	Number struct {
		At
		Text string
	}
	// Quoted is a string or character literal.
	Quoted struct {
		At
		Text string // of the first, if several are joined
	}
	// Unary is a prefix operation.
	Unary struct {
		At
		Op string
		X  Expr
	}
	// Binary is X Op Y.
	Binary struct {
		At
		Op   string
		X, Y Expr
	}
	// Assign is X Op= Y, where Op may be "". X++ and ++X are X += 1.
	Assign struct {
		At
		Op   string
		X, Y Expr
	}
	// Choice is Cond ? X : Y.
	Choice struct {
		At
		Cond, X, Y Expr
	}
	// Call is Fun(Args).
	Call struct {
		At
		Fun  Expr
		Args []Expr
	}
	// Member is X.Name or X->Name.
	Member struct {
		At
		X     Expr
		Arrow bool
		Name  *Name
	}
	// Index is X[Y].
	Index struct {
		At
		X, Y Expr
	}
	// Cast is (Type)X.
	Cast struct {
		At
		Type Type
		X    Expr
	}
)

// Type is a type as it is written.
type Type struct {
	Name                              *Name
	Const, Static, Pointer, Reference bool
}

// Stmt is a statement.
type Stmt interface{ isStmt() }

// The statements.
type (
	// Block is a scope.
	Block struct{ List []Stmt }
	// Decl declares one variable. Type Name(a, b) has the Init Type(a, b).
	Decl struct {
		Type Type
		Name *Name
		Init Expr // or nil
	}
	// If is an if statement. A declaration in its condition is moved to a
	// Block around it.
	If struct {
		Cond       Expr
		Then, Else Block
	}
	// For is a loop of the form for (Init; Cond; Step) Body.
	For struct {
		At
		Init []*Decl
		Cond Expr
		Step *Assign
		Body []Stmt
	}
	// Switch is a switch statement.
	Switch struct {
		At
		X     Expr
		Cases []Case
	}
	// Return is a return statement with a value.
	Return struct{ X Expr }
	// ExprStmt is an expression that stands as a statement.
	ExprStmt struct{ X Expr }
)

// Case is the statements that follow some labels, without a break that ends them.
type Case struct {
	Labels            []Expr
	IsDefault, Breaks bool
	Body              []Stmt
}

func (*For) isStmt()      {}
func (*Switch) isStmt()   {}
func (*Block) isStmt()    {}
func (*Decl) isStmt()     {}
func (*If) isStmt()       {}
func (*Return) isStmt()   {}
func (*ExprStmt) isStmt() {}
