package exectest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A bench holds a program in which each record says what code to run on it, and which record is next.
type bench struct {
	*Meanings
	testing.TB
	desc     *runtime.Description
	compiler *compiler
	random   *rand.Rand

	tails      [2][]byte // mark whether the instruction has jumped, and go on to the next record
	code, data []byte
	failed     []runtime.Opcode
	hasChosen  bool // the last meaning to run had an either
}

// The program's code is at dataAddress, and its records follow.
const (
	maxCode        = 1 << 20
	maxRecords     = 4 << 20
	recordsAddress = dataAddress + 4*maxCode
)

// The parts of a record, by their offsets.
const (
	nextRecord   = 0
	ownCode      = 8
	hasJumped    = 16
	ownMemory    = 32
	ownRegisters = 80

	memorySize   = ownRegisters - ownMemory
	memoryCentre = ownMemory + 16
)

func (b *bench) must(code []byte, err error) []byte {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
	return code
}

func (b *bench) block(add func(*Builder)) []byte {
	p := &program{compiler: b.compiler}
	return b.must(p.routine(0, func(builder *Builder) []runtime.Reg {
		add(builder)
		return nil
	}))
}

func (b *bench) enter(d *Builder, record runtime.SDValue) {
	code := d.Load(d.Chain, b.Pointer, d.BinaryImm(runtime.Add, record, ownCode))
	d.Chain = d.BrInd(d.CopyToReg(code.Chain(), b.Cursor, record), code)
}

func (b *bench) makeTails() {
	for i := range b.tails {
		b.tails[i] = b.block(func(d *Builder) {
			d.Chain = d.Store(d.Chain, d.Constant(runtime.I8, int64(1+i)), d.field(hasJumped))
			next := d.Load(d.Chain, b.Pointer, d.field(nextRecord))
			d.Chain = next.Chain()
			b.enter(d, next)
		})
	}
}

// execute runs the trials of some snippets, and returns the records afterwards.
func (b *bench) execute(snippets []*snippet) ([]byte, error) {
	p := &program{compiler: b.compiler}
	data := append(slices.Clone(b.data), make([]byte, ownMemory)...)
	next := len(b.data)
	binary.LittleEndian.PutUint64(data[next+ownCode:], exitAddress)
	for _, s := range snippets {
		for _, t := range s.trials {
			binary.LittleEndian.PutUint64(data[t.offset+nextRecord:], uint64(recordsAddress+next))
			next = t.offset
		}
	}
	image := make([]byte, recordsAddress-imageAddress, recordsAddress-imageAddress+len(data))
	copy(image[calleeAddress-imageAddress:], b.block(func(d *Builder) { b.enter(d, d.Constant(b.Pointer, int64(recordsAddress+next))) }))
	copy(image[exitAddress-imageAddress:], slices.Concat(b.must(p.syscall(b.Write, 1, recordsAddress, int64(len(data)))), b.must(p.syscall(b.Exit, 0))))
	copy(image[dataAddress-imageAddress:], b.code)
	image = append(image, data...)
	copy(image, p.headers(calleeAddress, len(image)))
	return b.runImage(b.TB, image, len(data))
}

// run checks some snippets, and halves them until one that breaks the program stands alone.
func (b *bench) run(snippets []*snippet) {
	b.Helper()
	var ordinary []*snippet
	for _, s := range snippets {
		if !s.traps {
			ordinary = append(ordinary, s)
		} else {
			b.runTrap(s)
		}
	}
	switch out, err := b.execute(ordinary); {
	case err == nil:
		for _, s := range ordinary {
			b.compare(s, out)
		}
	case len(ordinary) == 1:
		b.failf(ordinary[0], "%v", err)
	case len(ordinary) == 0 || len(b.failed) > maxFailures:
		b.Errorf("a program of %d snippets: %v", len(ordinary), err)
	default:
		b.run(ordinary[:len(ordinary)/2])
		b.run(ordinary[len(ordinary)/2:])
	}
}

func (b *bench) runTrap(s *snippet) {
	b.Helper()
	if bytes.Equal(s.bytes, b.Syscall) {
		return // No program here could write its records or end without it.
	}
	_, err := b.execute([]*snippet{s})
	if exit := (*exec.ExitError)(nil); !errors.As(err, &exit) || exit.Exited() {
		b.failf(s, "it ended with %v, but its meaning is a trap", err)
	}
}

func (b *bench) failf(s *snippet, format string, args ...any) {
	b.Helper()
	if op := s.instr.Opcode; !slices.Contains(b.failed, op) {
		b.failed = append(b.failed, op)
		b.Errorf("%s, as %s: %s", b.desc.OpcodeName(op),
			bytes.TrimSpace([]byte(b.compiler.listing(&isel.List{Instrs: []isel.Instr{s.instr}}))), fmt.Sprintf(format, args...))
	}
}

func (b *bench) compare(s *snippet, out []byte) {
	b.Helper()
	for _, t := range s.trials {
		before, after := b.data[t.offset:][:s.recordSize()], out[t.offset:][:s.recordSize()]
		// The processor may have taken either arm of an either.
		if why := b.disagreement(s, t.outcomes[0], before, after); why != "" && (t.outcomes[1] == nil || b.disagreement(s, t.outcomes[1], before, after) != "") {
			var inputs string
			for i, r := range s.roots {
				inputs += fmt.Sprintf("%s = %#x, ", b.desc.Register(r).Name, binary.LittleEndian.Uint64(before[ownRegisters+8*i:]))
			}
			b.failf(s, "with %smemory % x: %s", inputs, before[memoryCentre:][:8], why)
			return
		}
	}
}

func (b *bench) disagreement(s *snippet, want *outcome, before, record []byte) string {
	if jumped := record[hasJumped] == 2; record[hasJumped] == 0 || jumped != (want.exit.Kind != meaning.FallsThrough) {
		return fmt.Sprintf("whether it jumps is %t, but its meaning gives %+v", jumped, want.exit)
	}
	// What a call or a return does to the stack is no part of its meaning.
	usesStack := want.exit.Kind == meaning.Calls || want.exit.Kind == meaning.Returns
	for i, r := range s.roots {
		got := binary.LittleEndian.Uint64(record[ownRegisters+8*i:])
		if !want.registers[i].Allows(got) && (!usesStack || r != b.Target.Roles().StackPointer) {
			return fmt.Sprintf("%s becomes %#x, but its meaning gives %v", b.desc.Register(r).Name, got, want.registers[i])
		}
	}
	for i := range memorySize {
		v := interp.Bits(runtime.I8, uint64(before[ownMemory+i]))
		if want.memory != nil {
			v = want.memory[i]
		}
		if got := record[ownMemory+i]; !v.Allows(uint64(got)) && !usesStack {
			return fmt.Sprintf("byte %d of memory becomes %#x, but its meaning gives %v", ownMemory+i-memoryCentre, got, v)
		}
	}
	return ""
}
