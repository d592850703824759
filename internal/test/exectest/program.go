package exectest

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A program is one segment: its headers, two routines, the records and the code.
const (
	imageAddress  = 0x10000
	calleeAddress = imageAddress + 0x100 // returns the difference of its two arguments
	exitAddress   = imageAddress + 0x200 // writes the records to standard output
	dataAddress   = imageAddress + 0x1000

	calleeSymbol = "callee"
	exitSymbol   = "exit"
	dataSymbol   = "data"
)

type program struct {
	*compiler
	data   []byte
	code   isel.List
	blocks runtime.Block
}

func (p *program) newBlocks(count int) runtime.Block {
	p.blocks += runtime.Block(count)
	return p.blocks - runtime.Block(count)
}

func (b *Builder) symbol(name string, offset int) runtime.SDValue {
	return b.GlobalAddress(b.Pointer, runtime.Symbol{Name: name, Offset: int64(offset)})
}

// record returns the address of the record at an offset in the data.
func (b *Builder) record(offset int) runtime.SDValue {
	if b.Repeat != nil {
		return b.Constant(b.Pointer, int64(dataAddress+offset))
	}
	return b.symbol(dataSymbol, offset)
}

// field returns the address of part of the current record.
func (b *Builder) field(offset int) runtime.SDValue {
	return b.BinaryImm(runtime.Add, b.Input(b.Pointer, b.Cursor), int64(offset))
}

// whole returns the type in which the harness moves a value of type t: for an integer, all its register.
func (m *Machine) whole(t runtime.MVT) runtime.MVT {
	if isFloat(t) {
		return t
	}
	return m.Pointer
}

func (m *Machine) wholes(types []runtime.MVT) []runtime.MVT {
	wholes := make([]runtime.MVT, len(types))
	for i, t := range types {
		wholes[i] = m.whole(t)
	}
	return wholes
}

func (b *Builder) loadArgs(types []runtime.MVT) []runtime.SDValue {
	args, chains := make([]runtime.SDValue, len(types)), []runtime.SDValue{b.Chain}
	for i, t := range types {
		args[i] = b.Load(b.Entry(), t, b.field(argsOffset+8*i))
		chains = append(chains, args[i].Chain())
	}
	b.Chain = b.TokenFactor(chains...)
	return args
}

func (b *Builder) storeResults(results []runtime.SDValue) {
	for i, v := range results {
		b.Chain = b.Store(b.Chain, v, b.field(resultsOffset+8*i))
	}
}

// addLoop adds code that runs f on the records from offset start to the end of the data so far.
// If inMemory, f's own block loads the arguments and stores the results, which invites folding.
func (p *program) addLoop(f *Function, results []runtime.MVT, start int, inMemory bool) (listing string, err error) {
	head := p.newBlocks(2)
	step := func(add func(b *Builder) (liveOut []runtime.Reg)) {
		if err == nil {
			b := p.begin()
			err = p.finish(&p.code, b, add(b)...)
		}
	}
	step(func(b *Builder) []runtime.Reg {
		b.deliver([]runtime.Reg{p.Cursor}, b.record(start))
		return nil
	})
	p.code.Mark(isel.Block(head))
	if !inMemory {
		step(func(b *Builder) []runtime.Reg {
			regs := registers(p.Arg, p.wholes(f.Args))
			b.deliver(regs, b.loadArgs(p.wholes(f.Args))...)
			return regs
		})
	}
	first, exits := len(p.code.Instrs), p.newBlocks(f.Exits)
	step(func(b *Builder) []runtime.Reg {
		var delivered []runtime.Reg
		if f.Delivers > 0 {
			delivered = append(delivered, p.Result(p.Pointer, 0))
		}
		if b.FirstExit, b.variables = exits, f.Variables; inMemory {
			b.storeResults(f.Build(b, b.loadArgs(f.Args)))
			return delivered
		}
		values := b.build(f)
		regs := registers(p.Result, typesOf(values))
		b.deliver(regs, values...)
		return append(regs, delivered...)
	})
	listing = p.listing(&isel.List{Instrs: p.code.Instrs[first:]})

	for i := range f.Exits {
		p.code.Mark(isel.Block(exits + runtime.Block(i)))
		step(func(b *Builder) []runtime.Reg {
			b.storeResults(values{b.Constant(p.Pointer, int64(i)), b.Input(p.Pointer, p.Result(p.Pointer, 0))})
			b.Chain = b.Br(b.Chain, head+1)
			return nil
		})
	}
	p.code.Mark(isel.Block(head + 1))
	end := p.Arg(p.Pointer, 0)
	step(func(b *Builder) []runtime.Reg {
		if !inMemory && f.Exits == 0 {
			values := make([]runtime.SDValue, len(results))
			for i, r := range registers(p.Result, p.wholes(results)) {
				values[i] = b.Input(p.whole(results[i]), r)
			}
			b.storeResults(values)
		}
		next := b.field(recordSize)
		b.deliver([]runtime.Reg{p.Cursor}, next)
		if p.Repeat != nil {
			b.deliver([]runtime.Reg{end}, b.record(len(p.data)))
			return []runtime.Reg{end}
		}
		b.Chain = b.BrCond(b.Chain, b.SetCC(p.Pointer, next, b.record(len(p.data)), runtime.SetNE), head)
		return nil
	})
	if p.Repeat != nil {
		p.Repeat(&p.code, end, isel.Block(head))
	}
	return listing, err
}

// routine assembles one block that is to be at an address.
func (p *program) routine(address int, add func(b *Builder) (liveOut []runtime.Reg)) ([]byte, error) {
	var list isel.List
	b := p.begin()
	if err := p.finish(&list, b, add(b)...); err != nil {
		return nil, err
	}
	return p.assemble(&list, address)
}

func (p *program) assemble(list *isel.List, address int) ([]byte, error) {
	code, err := isel.Assemble(p.Target, list, func(name string) (int64, bool) {
		at, ok := map[string]int{calleeSymbol: calleeAddress, exitSymbol: exitAddress, dataSymbol: dataAddress}[name]
		return int64(at - address), ok
	})
	if err != nil {
		return nil, err
	}
	return code.Bytes, nil
}

func (p *program) syscall(number int64, args ...int64) ([]byte, error) {
	code, err := p.routine(0, func(b *Builder) []runtime.Reg {
		regs := append([]runtime.Reg{p.SyscallNumber}, p.SyscallArgs[:len(args)]...)
		for i, value := range append([]int64{number}, args...) {
			b.deliver(regs[i:], b.Constant(p.Pointer, value))
		}
		return regs
	})
	return append(code, p.Syscall...), err
}

// leave ends the code with a jump to the exit, and returns the routine that functions may call.
func (p *program) leave() (callee []byte, err error) {
	if p.Repeat != nil {
		return nil, nil // The code runs on into a copy of the exit.
	}
	b := p.begin()
	b.Chain = b.BrInd(b.Chain, b.symbol(exitSymbol, 0))
	if err := p.finish(&p.code, b); err != nil {
		return nil, err
	}
	return p.routine(calleeAddress, func(b *Builder) []runtime.Reg {
		difference := b.Binary(runtime.Sub, b.Input(p.Pointer, p.Arg(p.Pointer, 0)), b.Input(p.Pointer, p.Arg(p.Pointer, 1)))
		b.Chain = b.Return(b.Chain, runtime.Arg{Reg: p.Result(p.Pointer, 0), Value: difference})
		return nil
	})
}

// link returns the program as an executable.
func (p *program) link() ([]byte, error) {
	callee, err := p.leave()
	if err != nil {
		return nil, err
	}
	write, err := p.syscall(p.Write, 1, dataAddress, int64(len(p.data)))
	if err != nil {
		return nil, err
	}
	exit, err := p.syscall(p.Exit, 0)
	if err != nil {
		return nil, err
	}
	// A page between data and code keeps an emulator from translating the code again after each store.
	image := make([]byte, (dataAddress-imageAddress+len(p.data))&^0xfff+0x2000)
	entry := imageAddress + len(image)
	code, err := p.assemble(&p.code, entry)
	copy(image[calleeAddress-imageAddress:], callee)
	copy(image[exitAddress-imageAddress:], slices.Concat(write, exit))
	copy(image[dataAddress-imageAddress:], p.data)
	image = slices.Concat(image, code, write, exit)
	copy(image, p.headers(entry, len(image)))
	return image, err
}
