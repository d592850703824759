package exectest

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
)

type values = []runtime.SDValue

// Operations returns functions that exercise each form: on arguments, and with
// boundary constants in their place. Every program has the branches, symbols and
// return of the harness itself, and RunTrap has the trap.
func (m *Machine) Operations(forms []isel.Form) (functions []*Function) {
	for _, form := range forms {
		for _, f := range m.operation(form) {
			functions = append(append(functions, f), withConstants(f)...)
		}
	}
	return functions
}

// withConstants returns f with one argument fixed: the last at every boundary value, the others at a few.
func withConstants(f *Function) (functions []*Function) {
	for i, t := range f.Args {
		for j, c := range boundary.Values(t) {
			sparse := i < len(f.Args)-1 || len(f.Args) > 2 || f.Address != 0 || isFloat(t) || f.Exits > 0
			if i+1 == f.Address || len(f.Args) == 1 || sparse && j > 2 && j%11 != 0 {
				continue
			}
			fixed := *f
			fixed.isVariant = true
			fixed.Name, fixed.Inputs = fmt.Sprintf("%s with argument %d = %v", f.Name, i, c), 24
			fixed.Build = func(b *Builder, args values) values {
				args[i] = constant(b, c)
				return f.Build(b, args)
			}
			functions = append(functions, &fixed)
		}
	}
	return functions
}

func constant(b *Builder, c interp.Value) runtime.SDValue {
	if isFloat(c.Type) {
		return b.ConstantFPBits(c.Type, c.Bits)
	}
	return b.Constant(c.Type, c.Int())
}

func (m *Machine) operation(form isel.Form) []*Function {
	op, t, from := form.Op, form.Type, form.From
	name := fmt.Sprintf("%s %s", op, t)
	if from != runtime.NoType {
		name += fmt.Sprintf(" from %s", from)
	}
	one := func(build func(b *Builder, args values) runtime.SDValue, args ...runtime.MVT) []*Function {
		return []*Function{{Name: name, Args: args, Build: func(b *Builder, args values) values { return values{build(b, args)} }}}
	}
	plain := func(b *Builder, args values) runtime.SDValue { return b.Node(op, t, args...) }
	info, _ := m.Target.Description().Node(op)
	switch {
	case op == runtime.Constant || op == runtime.ConstantFP:
		var functions []*Function
		for _, c := range boundary.Values(t) {
			name = fmt.Sprint("constant ", c)
			functions = append(functions, one(func(b *Builder, _ values) runtime.SDValue { return constant(b, c) })...)
		}
		return functions
	case op == runtime.Undef:
		return one(func(b *Builder, _ values) runtime.SDValue { return b.Undef(t) })
	case info.Properties.Has(runtime.HasMemOperand):
		return m.access(name, form)
	case info.Properties.Has(runtime.HasChain) || info.Operands == 0:
		return m.control(name, form)
	case op == runtime.SetCC:
		name += " " + form.Cond.String()
		return m.comparisons(name, form)
	case op == runtime.Select:
		return one(func(b *Builder, args values) runtime.SDValue {
			return b.Select(b.BinaryImm(runtime.And, args[0], 1), args[1], args[2])
		}, m.Pointer, t, t)
	case op == runtime.SignExtendInReg:
		return one(func(b *Builder, args values) runtime.SDValue { return b.SignExtendInReg(args[0], from) }, t)
	case op == runtime.FPToSIntSat || op == runtime.FPToUIntSat:
		return one(func(b *Builder, args values) runtime.SDValue { return b.Saturate(op, t, args[0]) }, from)
	case info.Results == 2:
		return []*Function{{Name: name, Args: []runtime.MVT{t, t}, Build: func(b *Builder, args values) values {
			result, overflow := b.Checked(op, m.Pointer, args[0], args[1])
			return values{result, overflow}
		}}}
	case from != runtime.NoType && info.Operands == 1:
		return one(plain, from)
	case from != runtime.NoType:
		return one(plain, t, from)
	}
	return one(plain, slices.Repeat([]runtime.MVT{t}, info.Operands)...)
}

// comparisons has the comparison as a value, and in the places where targets fuse it.
func (m *Machine) comparisons(name string, form isel.Form) []*Function {
	from := form.From
	compare := func(b *Builder, args values) runtime.SDValue { return b.SetCC(form.Type, args[0], args[1], form.Cond) }
	functions := []*Function{{Name: name, Args: []runtime.MVT{from, from}, Build: func(b *Builder, args values) values {
		return values{compare(b, args)}
	}}}
	if form.Type != m.Pointer {
		functions[0].Inputs = 100
		return functions
	}
	return append(functions,
		&Function{Name: "select on " + name, Args: []runtime.MVT{from, from}, Build: func(b *Builder, args values) values {
			return values{b.Select(compare(b, args), args[0], args[1])}
		}},
		&Function{Name: "branch on " + name, Args: []runtime.MVT{from, from}, Exits: 2, Build: func(b *Builder, args values) values {
			b.Chain = b.Br(b.BrCond(b.Chain, compare(b, args), b.FirstExit), b.FirstExit+1)
			return nil
		}})
}

func (m *Machine) access(name string, form isel.Form) (functions []*Function) {
	op, t := form.Op, form.Type
	mem := runtime.MemOperand{Type: form.From, Ext: form.Ext}
	if mem.Type == runtime.NoType {
		mem.Type = t
	}
	orderings := []runtime.Ordering{runtime.Monotonic, runtime.Acquire, runtime.Release, runtime.AcquireRelease, runtime.SequentiallyConsistent}
	args, results := []runtime.MVT{m.Pointer, t}, []runtime.MVT{t, runtime.Chain}
	switch op {
	case runtime.Load, runtime.AtomicLoad:
		args, orderings = args[:1], []runtime.Ordering{runtime.Monotonic, runtime.Acquire, runtime.SequentiallyConsistent}
	case runtime.Store, runtime.AtomicStore:
		results, orderings = results[1:], []runtime.Ordering{runtime.Monotonic, runtime.Release, runtime.SequentiallyConsistent}
	case runtime.AtomicCmpSwap:
		args = append(args, t)
	}
	if op == runtime.Load || op == runtime.Store {
		orderings = []runtime.Ordering{runtime.NotAtomic}
	}
	for i, ordering := range orderings {
		mem.Ordering = ordering
		mem := mem
		// Parts of a word too, for a target whose atomics work on whole words.
		offset := int64(i * max(mem.Type.Bits()/8, 1) % 8)
		functions = append(functions, &Function{
			Name: fmt.Sprintf("%s, %#v, ordering %d", name, form.Ext, ordering), Args: args, Address: 1, Inputs: 400,
			Build: func(b *Builder, args values) values {
				operands := append(values{b.Chain}, args...)
				if offset != 0 {
					// The harness aims the first access at an aligned word.
					operands[0] = b.Load(b.Chain, mem.Type, args[0]).Chain()
					operands[1] = b.BinaryImm(runtime.Add, args[0], offset)
				}
				if len(results) == 1 {
					operands[1], operands[2] = operands[2], operands[1]
				}
				n := b.MemNode(op, results, mem, operands...)
				b.Chain = n.Chain()
				return values{n.Value()}[:len(results)-1]
			},
		})
	}
	return functions
}

func (m *Machine) control(name string, form isel.Form) []*Function {
	f := &Function{Name: name, Args: []runtime.MVT{m.Pointer, m.Pointer}, Inputs: 100}
	if form.Type.Bits() > 0 && (form.Op == runtime.BrCond || form.Op == runtime.BrTable) {
		f.Args = []runtime.MVT{form.Type}
	}
	switch form.Op {
	case runtime.BrCond:
		f.Exits, f.Build = 2, func(b *Builder, args values) values {
			b.Chain = b.Br(b.BrCond(b.Chain, b.BinaryImm(runtime.And, args[0], 1), b.FirstExit), b.FirstExit+1)
			return nil
		}
	case runtime.BrTable:
		f.Exits, f.Build = 3, func(b *Builder, args values) values {
			mask := int64(3)
			if args[0].Type == runtime.I1 {
				mask = 1
			}
			b.Chain = b.BrTable(b.Chain, b.BinaryImm(runtime.And, args[0], mask), b.FirstExit+2, b.FirstExit, b.FirstExit+1, b.FirstExit)
			return nil
		}
	case runtime.Call:
		direct, indirect := *f, *f
		direct.Build = call(func(b *Builder, _ values) runtime.SDValue { return b.symbol(calleeSymbol, 0) })
		indirect.Build = call(func(b *Builder, args values) runtime.SDValue {
			// The same address, but not known to be.
			return b.Select(b.SetCC(m.Pointer, args[0], args[1], runtime.SetULT), b.symbol(calleeSymbol, 0), b.Constant(m.Pointer, calleeAddress))
		})
		return []*Function{&direct, &indirect}
	case runtime.AtomicFence:
		f.Build = func(b *Builder, args values) values {
			for order := runtime.Acquire; order <= runtime.SequentiallyConsistent; order++ {
				b.Chain = b.Fence(b.Chain, m.Pointer, order)
			}
			return args[:1]
		}
	case runtime.FrameIndex:
		f.Build = func(b *Builder, args values) values {
			b.Chain = b.Store(b.Store(b.Chain, args[0], b.FrameIndex(m.Pointer, 0)), args[1], b.FrameIndex(m.Pointer, 1))
			odd := b.BinaryImm(runtime.And, args[0], 1)
			loaded := b.Load(b.Chain, m.Pointer, b.Select(odd, b.FrameIndex(m.Pointer, 0), b.FrameIndex(m.Pointer, 1)))
			b.Chain = loaded.Chain()
			return values{loaded}
		}
	case runtime.ConstantPool:
		f.Build = func(b *Builder, args values) values {
			loaded := b.Load(b.Chain, m.Pointer, b.ConstantPool(m.Pointer, 0x0123456789abcdef))
			return values{b.Binary(runtime.Xor, args[0], loaded)}
		}
	case runtime.Br, runtime.BrInd, runtime.Return, runtime.GlobalAddress, runtime.Trap:
		return nil
	default:
		f.Build = func(b *Builder, _ values) values { return values{b.Node(form.Op, form.Type)} } // Fails, and names it.
	}
	return []*Function{f}
}

// call returns a function that keeps a value across a call.
func call(callee func(*Builder, values) runtime.SDValue) func(*Builder, values) values {
	return func(b *Builder, args values) values {
		n := b.Call(b.Chain, callee(b, args),
			runtime.Arg{Reg: b.Arg(b.Pointer, 0), Value: args[1]}, runtime.Arg{Reg: b.Arg(b.Pointer, 1), Value: args[0]})
		result := b.CallResult(n, b.Pointer, b.Result(b.Pointer, 0))
		b.Chain = result.Chain()
		return values{b.Binary(runtime.Xor, result, args[0])}
	}
}
