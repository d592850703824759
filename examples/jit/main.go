// Jit compiles an integer expression in x to machine code, and runs it.
//
//	go run ./examples/jit '100 / (x - 3) + x*x' 1 2 3
package main

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"strconv"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
	"github.com/tdgo/tdgo/targets/host"
)

var operations = map[token.Token]runtime.Opcode{
	token.ADD: runtime.Add, token.SUB: runtime.Sub, token.MUL: runtime.Mul, token.QUO: runtime.SDiv, token.REM: runtime.SRem,
	token.AND: runtime.And, token.OR: runtime.Or, token.XOR: runtime.Xor,
}

// translate adds the operations of e. Each has its column as its tag.
func translate(b *codegen.Builder, e ast.Expr) (codegen.Value, error) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if e.Name == "x" {
			return b.Param(0), nil
		}
	case *ast.BasicLit:
		if n, err := strconv.ParseInt(e.Value, 0, 64); err == nil {
			return b.Constant(runtime.I64, n), nil
		}
	case *ast.UnaryExpr:
		return translate(b, &ast.BinaryExpr{X: &ast.BasicLit{Value: "0"}, OpPos: e.OpPos, Op: signs[e.Op], Y: e.X})
	case *ast.BinaryExpr:
		op, ok := operations[e.Op]
		if !ok {
			return 0, fmt.Errorf("column %d: the operators are + - * / %% & | ^", e.OpPos)
		}
		x, leftErr := translate(b, e.X)
		y, rightErr := translate(b, e.Y)
		b.SetTag(runtime.Tag(e.OpPos))
		return b.Binary(op, x, y), errors.Join(leftErr, rightErr)
	}
	return 0, fmt.Errorf("column %d: expected x or a 64-bit integer", e.Pos())
}

var signs = map[token.Token]token.Token{token.ADD: token.ADD, token.SUB: token.SUB}

func compile(source string) (*jit.Module, error) {
	e, err := parser.ParseExpr(source)
	if err != nil {
		return nil, err
	}
	i64 := []runtime.MVT{runtime.I64}
	b := codegen.NewBuilder("f", codegen.Signature{Params: i64, Results: i64})
	result, err := translate(b, e)
	if err != nil {
		return nil, err
	}
	b.Return(result)
	function, err := b.Finish()
	if err != nil {
		return nil, err
	}
	target, err := host.Target()
	if err != nil {
		return nil, err
	}
	return jit.Compile(target, jit.Imports{}, function)
}

func run(source string, inputs ...string) error {
	module, err := compile(source)
	if err != nil {
		return err
	}
	defer module.Close()
	f, err := module.Func("f")
	if err != nil {
		return err
	}
	for _, input := range inputs {
		x, err := strconv.ParseInt(input, 0, 64)
		if err != nil {
			return err
		}
		results, err := f.Call(context.Background(), uint64(x))
		if trap := (*codegen.TrapError)(nil); errors.As(err, &trap) {
			fmt.Printf("f(%d): %s at column %d\n", x, trap.Code, trap.Tag)
		} else if err != nil {
			return err
		} else {
			fmt.Printf("f(%d) = %d\n", x, int64(results[0]))
		}
	}
	return nil
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: jit EXPRESSION X...")
	}
	if err := run(os.Args[1], os.Args[2:]...); err != nil {
		log.Fatal(err)
	}
}
