package syntax

// A Node is a statement or an expression.
type Node interface {
	Pos() Pos
}

// at is embedded in each node. It is where the node starts or, for a suffix,
// where the suffix does.
type at Pos

func (a at) Pos() Pos { return Pos(a) }

// A Stmt is a statement, or an item in the body of a record.
type Stmt interface {
	Node
	isStmt()
}

type stmt struct{ at }

func (stmt) isStmt() {}

type (
	// A BadStmt stands for text with a syntax error, which has been reported.
	BadStmt struct {
		stmt
		Names []Declared // what it seems to have defined
	}

	// A ClassStmt is: class Name<Params> : Parents { Body }.
	ClassStmt struct {
		stmt
		Name    *Ident
		Params  []*FieldStmt
		Parents []*Instance
		Body    []Stmt
	}

	// A DefStmt is: def Name : Parents { Body }.
	DefStmt struct {
		stmt
		Name    Expr // or nil
		Parents []*Instance
		Body    []Stmt
	}

	// A MulticlassStmt is: multiclass Name<Params> : Parents { Body }.
	MulticlassStmt ClassStmt

	// A DefmStmt is: defm Name : Parents;.
	DefmStmt struct {
		stmt
		Name    Expr // or nil
		Parents []*Instance
	}

	// A DefsetStmt is: defset Type Name = { Body }.
	DefsetStmt struct {
		stmt
		Type *Type
		Name *Ident
		Body []Stmt
	}

	// A DeftypeStmt is: deftype Name = Type;.
	DeftypeStmt struct {
		stmt
		Name *Ident
		Type *Type
	}

	// A DefvarStmt is: defvar Name = Value;.
	DefvarStmt struct {
		stmt
		Name  *Ident
		Value Expr
	}

	// A ForeachStmt is: foreach Var = Over in Body.
	ForeachStmt struct {
		stmt
		Var    *Ident
		Over   []Span // one, unless Braced
		Braced bool
		Body   []Stmt
	}

	// An IfStmt is: if Cond then Then else Else.
	IfStmt struct {
		stmt
		Cond       Expr
		Then, Else []Stmt
	}

	// A LetStmt is: let Bindings in Body.
	LetStmt struct {
		stmt
		Bindings []*Binding
		Body     []Stmt
	}

	// A Binding is Field{Bits} = Value, in a let statement or a record's body.
	Binding struct {
		stmt
		Field string
		Bits  []Span
		Value Expr
	}

	// A FieldStmt declares a field or a template argument: Type Name = Value.
	FieldStmt struct {
		stmt
		Marked bool // with the keyword field
		Type   *Type
		Name   *Ident
		Value  Expr // or nil
	}

	// An AssertStmt is: assert Cond, Message;.
	AssertStmt struct {
		stmt
		Cond, Message Expr
	}

	// A DumpStmt is: dump Message;.
	DumpStmt struct {
		stmt
		Message Expr
	}
)

// A Declared is a name in a [BadStmt].
type Declared struct {
	Name   string
	IsStem bool // it is only a part of names, as that of a defm is
}

// A TypeKind is a way to write a type.
type TypeKind uint8

// The kinds of type. Code is another spelling of string.
const (
	BitType TypeKind = iota
	BitsType
	IntType
	StringType
	CodeType
	DagType
	ListType
	NamedType
)

// A Type is a type as it is written.
type Type struct {
	at
	Kind  TypeKind
	Width int64  // of BitsType
	Elem  *Type  // of ListType
	Name  string // of NamedType
}

// An Expr is an expression.
type Expr interface {
	Node
	isExpr()
}

type expr struct{ at }

func (expr) isExpr() {}

type (
	// An Ident is a name.
	Ident struct {
		expr
		Name string
	}

	// An UnsetLit is ?.
	UnsetLit struct{ expr }

	// An IntLit is a number, true or false.
	IntLit struct {
		expr
		Value int64
		Width int // of a binary number; otherwise 0
	}

	// A StringLit is adjacent quoted strings, or a code block.
	StringLit struct {
		expr
		IsCode bool
		Text   string
	}

	// A BitsLit is { Elems }.
	BitsLit struct {
		expr
		Elems []Expr
	}

	// A ListLit is [ Elems ]<Elem>.
	ListLit struct {
		expr
		Elems []Expr
		Elem  *Type // or nil
	}

	// A DagLit is (operator arguments).
	DagLit struct {
		expr
		Parts []DagPart // the operator comes first
	}

	// An Instance is Class<Args>, as a value or as a parent.
	Instance struct {
		expr
		Class string
		Args  []Arg
	}

	// A Call is !Op<Type>(Args). The conditions and values of !cond alternate.
	Call struct {
		expr
		Op   Op
		Type *Type // or nil
		Args []Expr
	}

	// A BitSelection is X{Spans}.
	BitSelection struct {
		expr
		X     Expr
		Spans []Span
	}

	// A ListSelection is X[Spans].
	ListSelection struct {
		expr
		X      Expr
		Spans  []Span
		Single bool // one index and no comma
	}

	// A FieldSelection is X.Field.
	FieldSelection struct {
		expr
		X     Expr
		Field string
	}

	// A Paste is X # Y.
	Paste struct {
		expr
		X, Y Expr // Y is nil after a trailing #
	}
)

// A DagPart is Value:$Name.
type DagPart struct {
	Value Expr
	Name  string
}

// An Arg is a template argument, Name = Value or just Value.
type Arg struct {
	Name  *Ident
	Value Expr
}

// A Span is From...To, or just From.
type Span struct {
	From, To Expr
}

// Start returns where x starts, which for a suffix is before its Pos.
func Start(x Expr) Pos {
	for {
		switch suffix := x.(type) {
		case *BitSelection:
			x = suffix.X
		case *ListSelection:
			x = suffix.X
		case *FieldSelection:
			x = suffix.X
		case *Paste:
			x = suffix.X
		default:
			return x.Pos()
		}
	}
}
