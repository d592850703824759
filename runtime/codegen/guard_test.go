package codegen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/targets/riscv"
)

// guard is that of testdata/link/harness.h.
func (c toolchain) guard() *codegen.Guard {
	return &codegen.Guard{Context: c.context, StackLimit: 0, Fuel: 8, Trap: 16, Yield: 24}
}

// A guestTest is a C program that runs guarded functions, each from an image of its own.
type guestTest struct {
	toolchain
	source, want strings.Builder
	codes        []*codegen.Code
}

// load makes f the function that later calls run.
func (g *guestTest) load(b *codegen.Builder) *codegen.Code {
	code := g.compile(g.guard(), g.finish(b))[0]
	g.codes = append(g.codes, code)
	base := uint64(0x20_0000_0000 + len(g.codes)<<24)
	fmt.Fprintf(&g.source, "f = %s;\n", loadInC(base, g.link(base, nil, code)))
	return code
}

func (g *guestTest) returns(x, room, result int) {
	fmt.Fprintf(&g.source, "yields = guarded(f, %d, %d);\n", x, room)
	fmt.Fprintln(&g.want, result)
}

func (g *guestTest) traps(x, room int, code codegen.TrapCode, tag runtime.Tag) {
	g.Helper()
	sites := g.codes[len(g.codes)-1].Traps
	i := slices.IndexFunc(sites, func(s codegen.TrapSite) bool { return s.Code == code && s.Tag == tag })
	if i < 0 {
		g.Fatalf("none of %v has the code %v and the tag %d", sites, code, tag)
	}
	fmt.Fprintf(&g.source, "guarded(f, %d, %d);\n", x, room)
	fmt.Fprintln(&g.want, "trap at", sites[i].Offset)
}

// spent checks the fuel of the last call, which yields once for each 1,000.
func (g *guestTest) spent(least, most int) {
	fmt.Fprintf(&g.source, "CHECK(yields >= %d && yields <= %d);\n", least/1000, most/1000)
}

func forEachGuest(t *testing.T, test func(g *guestTest)) {
	forEachToolchain(t, func(c toolchain) {
		g := &guestTest{toolchain: c}
		test(g)
		c.run("void test(void) { long (*f)(long), yields;\n"+g.source.String()+"}", g.want.String())
	})
}

func TestGuardChecksTheStackExactly(t *testing.T) {
	forEachGuest(t, func(g *guestTest) {
		for _, size := range []int{8, 960, 1024, 2016, 2048, 2064, 5000, 1 << 20, 1<<30 - 64} {
			// It calls itself, unless x is 0.
			b := codegen.NewBuilder("f", wordFunc(1))
			b.SetTag(7)
			slot, again, done := b.FrameIndex(b.NewSlot(size, 8)), b.NewBlock(), b.NewBlock()
			b.Store(b.Constant(runtime.I64, 42), slot, 0)
			b.Branch(b.SetCC(runtime.SetEQ, b.Param(0), b.Constant(runtime.I64, 0)), done, again)
			b.SetBlock(again)
			b.Call("f", wordFunc(1), slot)
			b.Jump(done)
			b.SetBlock(done)
			b.Return(b.Load(runtime.I64, slot, 0))
			frame := g.load(b).FrameSize
			g.returns(0, frame, 42)
			g.traps(0, frame-1, codegen.StackOverflow, 7)
			g.traps(0, 0, codegen.StackOverflow, 7)
			g.traps(1, 1<<22, codegen.StackOverflow, 7)
		}
	})
}

func TestGuardTellsTrapsApart(t *testing.T) {
	const count = 600 // enough to put the first exits beyond a short branch
	forEachGuest(t, func(g *guestTest) {
		b := codegen.NewBuilder("f", wordFunc(1))
		for i := range count {
			b.SetTag(runtime.Tag(i))
			b.TrapIf(b.SetCC(runtime.SetEQ, b.Param(0), b.Constant(runtime.I64, int64(i))), codegen.FirstUserTrap)
		}
		b.Trap(codegen.FirstUserTrap + 1)
		g.load(b)
		for i := 0; i < count; i += 23 {
			g.traps(i, 0, codegen.FirstUserTrap, runtime.Tag(i))
		}
		g.traps(count, 0, codegen.FirstUserTrap+1, count-1)
	})
}

func TestGuardYieldsInProportionToWork(t *testing.T) {
	const rounds = 20_000
	forEachGuest(t, func(g *guestTest) {
		for _, length := range []int{1, 20, 3000} {
			// A cycle of two blocks, either of which may be entered first.
			b := codegen.NewBuilder("f", wordFunc(1))
			left, x := b.NewVariable(runtime.I64), b.NewVariable(runtime.I64)
			cycle, done := [2]codegen.Block{b.NewBlock(), b.NewBlock()}, b.NewBlock()
			b.Set(left, b.Param(0))
			b.Branch(b.SetCC(runtime.SetGT, b.Param(0), b.Constant(runtime.I64, 5)), cycle[0], cycle[1])
			for i, block := range cycle {
				b.SetBlock(block)
				for range length {
					b.Set(x, b.Binary(runtime.Xor, b.Binary(runtime.Add, b.Get(x), b.Param(0)), b.Get(left)))
				}
				b.Set(left, b.BinaryImm(runtime.Sub, b.Get(left), 1))
				b.Branch(b.SetCC(runtime.SetEQ, b.Get(left), b.Constant(runtime.I64, 0)), done, cycle[1-i])
			}
			b.SetBlock(done)
			b.Return(b.Get(x))
			g.load(b)

			want := 0
			for left := rounds; left > 0; left-- {
				for range length {
					want = (want + rounds) ^ left
				}
			}
			g.returns(rounds, 0, want)
			work := rounds * (2*length + 2)
			g.spent(min(work/2, rounds*1000), 4*work)
		}
	})
}

func TestBadGuardsAreRefused(t *testing.T) {
	forEachToolchain(t, func(c toolchain) {
		changes := []func(*codegen.Guard){
			func(g *codegen.Guard) { g.Context = runtime.NoReg },
			func(g *codegen.Guard) { g.Context = c.target.Roles().StackPointer },
			func(g *codegen.Guard) { g.Fuel = g.Trap },
			func(g *codegen.Guard) { g.Yield = 36 },
		}
		if c.name == "riscv" {
			changes = append(changes, func(g *codegen.Guard) { g.Context = riscv.X31 }, func(g *codegen.Guard) { g.Fuel = 2048 })
		}
		for _, change := range changes {
			guard := c.guard()
			change(guard)
			if _, err := codegen.NewCompiler(c.target, codegen.Options{Guard: guard}); err == nil {
				c.Errorf("%+v is taken", *guard)
			}
		}
	})
}

// The loop is over a mebibyte long, so that on RISC-V its branches and its poll need the far jump.
func TestALoopBeyondEveryShortBranch(t *testing.T) {
	if !*fullSize {
		t.Skip("needs -full-size")
	}
	const stores = 80_000
	forEachGuest(t, func(g *guestTest) {
		b := codegen.NewBuilder("f", wordFunc(1))
		slot, left := b.FrameIndex(b.NewSlot(16*stores, 8)), b.NewVariable(runtime.I64)
		test, body, done := b.NewBlock(), b.NewBlock(), b.NewBlock()
		b.Set(left, b.Param(0))
		b.Store(b.Constant(runtime.I64, 42), slot, 16*(stores-1))
		b.Jump(test)
		b.SetBlock(test)
		b.Branch(b.SetCC(runtime.SetEQ, b.Get(left), b.Constant(runtime.I64, 0)), done, body)
		b.SetBlock(body)
		b.TrapIf(b.SetCC(runtime.SetEQ, b.Get(left), b.Constant(runtime.I64, 9)), codegen.FirstUserTrap)
		for i := range int64(stores) {
			b.Store(b.BinaryImm(runtime.Add, b.Get(left), 4099*(stores-1-i)), slot, 16*i)
		}
		b.Set(left, b.BinaryImm(runtime.Sub, b.Get(left), 1))
		b.Jump(test)
		b.SetBlock(done)
		b.Return(b.Load(runtime.I64, slot, 16*(stores-1)))
		if size := g.load(b).Size; g.name == "riscv" && size <= 1<<20 {
			g.Fatalf("the code takes only %d bytes", size)
		}
		g.returns(0, 1<<22, 42)
		g.returns(3, 1<<22, 1)
		g.spent(3000, 20*stores)
		g.traps(10, 1<<22, codegen.FirstUserTrap, 0)
	})
}
