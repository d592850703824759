package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

// A selector is the Selector of a bundled target.
type selector interface {
	codegen.Target
	Reset(*runtime.DAG)
	SelectCode(*runtime.SDNode) *runtime.SDNode
	Explain(*runtime.SDNode) isel.Explanation
	AppendOperand([]byte, isel.Operand) []byte
}

// A backend compiles with the command line's choices.
type backend struct {
	selector selector
	options  codegen.Options
}

func newBackend(o *options) (*backend, error) {
	b := &backend{options: codegen.Options{Check: true}}
	var err error
	switch o.target {
	case "riscv":
		s := new(riscv.Selector)
		s.Subtarget, err = riscv.ParseSubtarget(cmp.Or(o.features, "rv64gc"))
		b.selector = s
	case "x86":
		s := new(x86.Selector)
		s.Subtarget, err = x86.ParseSubtarget(cmp.Or(o.features, "x86-64-v1"))
		b.selector = s
	default:
		err = fmt.Errorf("there is no target %q, only riscv and x86%s", o.target, suggest.Target(o.target))
	}
	if err != nil {
		return nil, err
	}
	for name := range strings.FieldsFuncSeq(o.pinned, func(r rune) bool { return r == ',' }) {
		r, ok := registerNamed(b.selector, name)
		if !ok {
			return nil, fmt.Errorf("%s has no register %q", o.target, name)
		}
		b.options.Pinned = append(b.options.Pinned, r)
	}
	_, err = codegen.NewCompiler(b.selector, b.options)
	return b, err
}

func registerNamed(target selector, name string) (runtime.Reg, bool) {
	desc := target.Description()
	for r := runtime.NoReg + 1; desc.Register(r) != nil; r++ {
		info, printed := desc.Register(r), string(target.AppendOperand(nil, isel.Reg(r)))
		if strings.EqualFold(info.Name, name) || strings.EqualFold(info.Asm, name) || strings.EqualFold(printed, name) {
			return r, true
		}
	}
	return runtime.NoReg, false
}

func (b *backend) assembly(functions []*codegen.Function) ([]byte, error) {
	compiler, err := codegen.NewCompiler(b.selector, b.options)
	if err != nil {
		return nil, err
	}
	return compiler.AppendAsm(nil, functions...)
}

// inspect compiles functions, and shows each DAG before and after selection.
func (b *backend) inspect(target codegen.Target, functions []*codegen.Function, show func(title string, stage codegen.Stage, dag *runtime.DAG)) error {
	var current *codegen.Function
	options := b.options
	options.Inspect = func(stage codegen.Stage, block runtime.Block, dag *runtime.DAG) {
		if stage != codegen.Built {
			show(fmt.Sprintf("%q, block %d", current.Name(), block), stage, dag)
		}
	}
	compiler, err := codegen.NewCompiler(target, options)
	for i := 0; err == nil && i < len(functions); i++ {
		current = functions[i]
		_, err = compiler.Compile(current)
	}
	return err
}

// An explainer explains each node at the moment that it is selected, so a node
// that a user has folded in is not explained.
type explainer struct {
	selector
	text []byte
}

func (e *explainer) Select(dag *runtime.DAG) error {
	e.Reset(dag)
	err := dag.SelectWith(func(n *runtime.SDNode) *runtime.SDNode {
		e.text = append(e.text, e.Explain(n).String()...)
		return e.SelectCode(n)
	})
	return impl.AddMisses(err, e.Explain)
}

func (b *backend) explanation(functions []*codegen.Function) ([]byte, error) {
	e := &explainer{selector: b.selector}
	err := b.inspect(e, functions, func(title string, stage codegen.Stage, dag *runtime.DAG) {
		if stage == codegen.Legalized {
			e.text = fmt.Appendf(e.text, "== %s\n%s-- choices\n", title, dag)
		} else {
			e.text = fmt.Appendf(e.text, "-- selected\n%s\n", dag)
		}
	})
	return e.text, err
}
