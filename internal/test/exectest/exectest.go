// Package exectest runs small functions through a whole back end, and checks
// the machine code against the interpreter and against llc.
package exectest

import (
	"debug/elf"
	"fmt"

	"github.com/tdgo/tdgo/examples/ownalloc/alloc"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Machine is a target with a calling convention and a way to run its code.
type Machine struct {
	Target  isel.Target
	Pointer runtime.MVT

	// Arg returns the register of the i-th integer, or i-th float, argument, for i below 4.
	// Result does so for results, with i below 2. The type may be any scalar.
	Arg, Result func(t runtime.MVT, i int) runtime.Reg
	// Cursor is a register with no other job, which the harness keeps for itself.
	Cursor runtime.Reg

	// Repeat is for a target that selects no branch, call or symbol, whose functions
	// have none. It adds a jump to head that is taken unless Cursor equals end.
	Repeat func(out *isel.List, end runtime.Reg, head isel.Operand)

	ELF    elf.Machine
	Runner []string // the emulator and its arguments; empty for the host

	// How to call Linux.
	Syscall       []byte
	SyscallNumber runtime.Reg
	SyscallArgs   [3]runtime.Reg
	Write, Exit   int64
}

// A Function is one block, from arguments to results.
type Function struct {
	Name string
	Args []runtime.MVT

	// Address is 1 + the index of the argument through which it reaches memory,
	// or 0. It may reach 8 bytes below and 24 from its first access.
	Address int
	// Exits is how many blocks it branches to. Its result is then the index of the one taken.
	Exits int
	// Delivers is how many of those, from the first, take a second result from Result(Pointer, 0).
	Delivers int
	// Variables are what the virtual registers from number 0 on hold when it starts.
	Variables []interp.Value
	// Inputs limits how many lists of arguments are tried, if it is not 0.
	Inputs int
	// Examples, if there are any, are tried in place of boundary values.
	Examples []Example

	Build func(b *Builder, args []runtime.SDValue) (results []runtime.SDValue)

	isVariant bool // of another, with a constant for an argument
}

// An Example is arguments whose results are known without the interpreter, which must agree.
type Example struct{ Args, Results []interp.Value }

// A Builder is the DAG of a Function.
type Builder struct {
	*runtime.DAG
	*Machine
	Chain     runtime.SDValue // after all effects so far
	FirstExit runtime.Block

	variables []interp.Value // see Function.Variables
}

func isFloat(t runtime.MVT) bool { return t == runtime.F32 || t == runtime.F64 }

// registers returns where values of some types go, by Arg or by Result.
func registers(place func(runtime.MVT, int) runtime.Reg, types []runtime.MVT) []runtime.Reg {
	counts := map[bool]int{}
	regs := make([]runtime.Reg, len(types))
	for i, t := range types {
		regs[i] = place(t, counts[isFloat(t)])
		counts[isFloat(t)]++
	}
	return regs
}

func typesOf(values []runtime.SDValue) []runtime.MVT {
	types := make([]runtime.MVT, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}

// A compiler holds what is reused from block to block.
type compiler struct {
	*Machine
	dag       *runtime.DAG
	scheduler isel.Scheduler
}

func newCompiler(m *Machine) *compiler {
	return &compiler{Machine: m, dag: runtime.NewDAG(m.Target.Description())}
}

func (c *compiler) begin() *Builder {
	c.dag.Reset()
	return &Builder{DAG: c.dag, Machine: c.Machine, Chain: c.dag.Entry()}
}

// build makes f, with its arguments in their registers.
func (b *Builder) build(f *Function) []runtime.SDValue {
	args := make([]runtime.SDValue, len(f.Args))
	for i, r := range registers(b.Arg, f.Args) {
		args[i] = b.Input(f.Args[i], r)
	}
	return f.Build(b, args)
}

// deliver copies values to registers.
func (b *Builder) deliver(regs []runtime.Reg, values ...runtime.SDValue) {
	for i, v := range values {
		b.Chain = b.CopyToReg(b.Chain, regs[i], v)
	}
}

// finish compiles the block that b holds, and adds it to out.
func (c *compiler) finish(out *isel.List, b *Builder, liveOut ...runtime.Reg) error {
	var scheduled isel.List
	var virtuals isel.VirtualRegs
	if len(b.variables) > 0 {
		before := newCompiler(c.Machine).begin()
		for _, v := range b.variables {
			before.Chain = before.CopyToReg(before.Chain, virtuals.New(c.classOf(v.Type)), constant(before, v))
		}
		if err := c.schedule(&scheduled, before, &virtuals); err != nil {
			return err
		}
	}
	if err := c.schedule(&scheduled, b, &virtuals); err != nil {
		return err
	}
	options := alloc.Options{LiveOut: liveOut, Avoid: []runtime.Reg{c.Cursor}, FirstSlot: firstSpillSlot}
	allocated, err := alloc.Block(c.Target, &scheduled, &virtuals, options)
	if err != nil {
		return fmt.Errorf("%w, in\n%s", err, c.listing(&scheduled))
	}
	// The stack above its pointer holds only the program's arguments, which are not needed.
	if err := alloc.ResolveSlots(c.Target, allocated, c.Target.Roles().StackPointer, slotSize); err != nil {
		return err
	}
	for i := range allocated.Instrs {
		out.Append(&allocated.Instrs[i])
	}
	return nil
}

// schedule adds the block that b holds to out, on virtual registers.
func (c *compiler) schedule(out *isel.List, b *Builder, virtuals *isel.VirtualRegs) error {
	b.SetRoot(b.Chain)
	if err := c.Target.Legalize(b.DAG); err != nil {
		return err
	}
	err := c.Target.Select(b.DAG)
	if err == nil {
		err = c.scheduler.Schedule(out, c.Target, b.DAG, virtuals)
	}
	if err != nil {
		return fmt.Errorf("%w, in\n%s", err, b.DAG)
	}
	return nil
}

// classOf returns the largest class for values of type t.
func (m *Machine) classOf(t runtime.MVT) (best runtime.RegClass) {
	desc := m.Target.Description()
	for i, class := range desc.Classes {
		suits := class.Allocatable && class.Contains(m.Arg(t, 0)) && (!isFloat(t) || class.SpillSize*8 == t.Bits())
		if suits && (best == runtime.NoClass || len(class.Registers) > len(desc.Class(best).Registers)) {
			best = runtime.RegClass(i + 1)
		}
	}
	return best
}

const (
	slotSize       = 16
	firstSpillSlot = 2 // a Function may use those before it
)

func (c *compiler) listing(list *isel.List) string {
	if expanded, err := isel.ExpandAll(c.Target, list); err == nil {
		list = expanded
	}
	text, err := isel.AppendAsm(nil, c.Target, list)
	if err != nil {
		return fmt.Sprint(list.Instrs)
	}
	return string(text)
}

// Compile returns f as a function of the calling convention, with its text.
func (m *Machine) Compile(f *Function) (code *isel.Code, text string, err error) {
	c := newCompiler(m)
	b := c.begin()
	results := b.build(f)
	args := make([]runtime.Arg, len(results))
	for i, r := range registers(m.Result, typesOf(results)) {
		args[i] = runtime.Arg{Reg: r, Value: results[i]}
	}
	b.Chain = b.Return(b.Chain, args...)
	var list isel.List
	if err := c.finish(&list, b); err != nil {
		return nil, "", err
	}
	code, err = isel.Assemble(m.Target, &list, nil)
	return code, c.listing(&list), err
}
