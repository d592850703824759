package code

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// goSource is a Go block within a file that declares what the block can see,
// as far as the typed form can express it. The user's own names are missing,
// so a block that uses one is unchecked here, and is checked with its package.
type goSource struct {
	block *Block
	start int // of the block's text in the file
	files *token.FileSet
	file  *ast.File
	body  *ast.BlockStmt
	info  *types.Info
}

// readGo fills in b from its text, or returns its first mistake.
func (b *Block) readGo() *Error {
	if b.Kind == Condition && strings.TrimSpace(b.Text) == "" {
		b.Body = []Stmt{&Return{Value: truth(true)}}
		return nil
	}
	src := &goSource{block: b, files: token.NewFileSet()}
	if err := src.parse(); err != nil {
		return err
	}
	b.Fields = src.fields()
	if err := src.findCPP(); err != nil {
		return err
	}
	unchecked, wrong := src.check()
	if wrong != nil || unchecked != nil {
		b.Unchecked = unchecked
		return wrong
	}
	l := goLowerer{goSource: src, locals: map[types.Object]*Local{}}
	if body := l.stmts(src.body.List); l.unsupported == nil {
		b.Body = body
	}
	b.Unchecked = l.unsupported
	return nil
}

func (s *goSource) parse() *Error {
	head := "package block\nimport (\"runtime\"; \"math\"; \"bits\")\n"
	const params = "Imm int64, N *runtime.SDNode, DAG *runtime.DAG, Subtarget *subtarget"
	tail := "\n}"
	switch s.block.Kind {
	case Condition:
		head += "func _(Subtarget *subtarget) bool { return "
		head += strings.Repeat(" ", len(s.block.Text)-len(strings.TrimLeft(s.block.Text, " \t\r\n")))
	case Transform:
		head += "func _(" + params + ") runtime.SDValue {"
	default:
		head += "func _(" + params + ") bool {"
	}
	text := s.block.Text
	s.start = len(head)
	if s.block.Kind == Condition { // a newline after return would end the statement
		text = strings.TrimLeft(text, " \t\r\n")
		s.start -= len(s.block.Text) - len(text)
	}
	var err error
	s.file, err = parser.ParseFile(s.files, "", head+text+tail, parser.SkipObjectResolution)
	if list := (scanner.ErrorList{}); errors.As(err, &list) {
		return s.syntaxError(list[0])
	}
	s.body = s.file.Decls[1].(*ast.FuncDecl).Body
	switch {
	case len(s.file.Decls) > 2 || s.offset(s.body.Rbrace) < len(s.block.Text):
		return errorAt(s.offset(s.body.Rbrace), "'}' closes nothing")
	case s.block.Kind != Condition:
		return nil
	}
	if _, err := parser.ParseExpr(text); err != nil {
		return errorAt(0, "a condition must be one expression")
	}
	return nil
}

func (s *goSource) syntaxError(err *scanner.Error) *Error {
	e := errorAt(s.clamp(err.Pos.Offset), "%s", err.Msg)
	if strings.Contains(s.block.Text, "->") {
		e.Msg += cppHint
	}
	return e
}

const cppHint = `; this looks like C++, but its file has the line "// tdgo:go"`

func (s *goSource) clamp(fileOffset int) int {
	return min(max(fileOffset-s.start, 0), len(s.block.Text))
}

func (s *goSource) offset(pos token.Pos) int { return s.clamp(s.files.File(pos).Offset(pos)) }

// fields returns every x of Subtarget.x that is not called.
func (s *goSource) fields() []Field {
	var fields []Field
	called := map[ast.Expr]bool{}
	ast.Inspect(s.body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			called[n.Fun] = true
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok && x.Name == "Subtarget" && !called[n] && n.Sel.IsExported() {
				fields = append(fields, Field(n.Sel.Name))
			}
		}
		return true
	})
	slices.Sort(fields)
	return slices.Compact(fields)
}

// findCPP finds isInt<12>(Imm), which Go parses as two comparisons.
func (s *goSource) findCPP() *Error {
	for n := range ast.Preorder(s.body) {
		if outer, ok := n.(*ast.BinaryExpr); ok && outer.Op == token.GTR {
			if inner, ok := outer.X.(*ast.BinaryExpr); ok && inner.Op == token.LSS {
				return errorAt(s.offset(inner.OpPos), "Go has no templates%s", cppHint)
			}
		}
	}
	return nil
}

// check type-checks the block. An error counts as a mistake only if nothing
// that the file lacks could be its cause.
func (s *goSource) check() (unchecked, wrong *Error) {
	decl := "package block\ntype subtarget struct {\n"
	for _, f := range s.block.Fields {
		decl += string(f) + " bool\n"
	}
	subtarget, err := parser.ParseFile(s.files, "", decl+"}", parser.SkipObjectResolution)
	if err != nil {
		return errorAt(0, "%v", err), nil
	}
	var errs []types.Error
	config := types.Config{
		Importer: s,
		Sizes:    types.SizesFor("gc", "amd64"),
		Error: func(err error) {
			var e types.Error
			if errors.As(err, &e) && e.Pos >= s.body.Lbrace && e.Pos <= s.body.Rbrace {
				errs = append(errs, e)
			}
		},
	}
	s.info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{},
		Defs:  map[*ast.Ident]types.Object{},
		Uses:  map[*ast.Ident]types.Object{},
	}
	_, _ = config.Check("block", s.files, []*ast.File{s.file, subtarget}, s.info) // errs has them all
	if len(errs) == 0 {
		return nil, nil
	}
	if last := errs[len(errs)-1]; last.Pos == s.body.Rbrace {
		return nil, errorAt(len(strings.TrimRight(s.block.Text, " \t\r\n")), "%s", last.Msg) // missing return
	}
	for n := range ast.Preorder(s.body) {
		if id, ok := n.(*ast.Ident); ok && id.Name != "_" && s.info.ObjectOf(id) == nil {
			return errorAt(s.offset(id.Pos()), "cannot evaluate %s", id.Name), nil
		}
	}
	first := errorAt(s.offset(errs[0].Pos), "%s", errs[0].Msg)
	if len(s.block.Fields) > 0 { // one may not be a bool
		return first, nil
	}
	for id, obj := range s.info.Uses {
		// A type of runtime's has more to it than is declared here.
		if _, isType := obj.(*types.TypeName); isType && obj.Pkg() != nil && id.Pos() > s.body.Lbrace && id.Pos() < s.body.Rbrace {
			return first, nil
		}
	}
	return nil, first
}

// Import declares the parts of a package that the typed form can express.
func (s *goSource) Import(path string) (*types.Package, error) {
	src := "package " + path + "\n"
	switch {
	case path == "runtime":
		src += runtimeDecls
	case !strings.Contains(s.block.Text, path):
	case path == "math":
		for _, n := range []int{8, 16, 32, 64} {
			src += fmt.Sprintf("const (MaxInt%d = 1<<%[2]d - 1; MinInt%[1]d = -1 << %[2]d; MaxUint%[1]d = 1<<%[1]d - 1)\n", n, n-1)
		}
	case path == "bits":
		for _, name := range []string{"OnesCount", "LeadingZeros", "TrailingZeros", "Len"} {
			for _, n := range []int{8, 16, 32, 64} {
				src += fmt.Sprintf("var %s%d func(uint%[2]d) int\n", name, n)
			}
		}
	}
	file, err := parser.ParseFile(s.files, "", src, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return (&types.Config{IgnoreFuncBodies: true}).Check(path, s.files, []*ast.File{file}, nil)
}

// runtimeDecls numbers the value types as ValueType does.
const runtimeDecls = `
type MVT uint16
const (I1 MVT = iota + 1; I8; I16; I32; I64; F32; F64)
func (MVT) Bits() int
type SDValue struct{ node *SDNode }
type SDNode struct { Type MVT; Imm int64 }
func (*SDNode) HasOneUse() bool
func (*SDNode) Uint() uint64
type DAG struct{}
func (*DAG) TargetConstant(MVT, int64) SDValue
`
