package codegen_test

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

func (c toolchain) link(base uint64, symbols map[string]uint64, codes ...*codegen.Code) []byte {
	c.Helper()
	linker, err := codegen.NewLinker(c.target, codes...)
	c.must(err)
	image := make([]byte, linker.Size())
	c.must(linker.Link(image, base, func(name string) (uint64, bool) {
		address, ok := symbols[name]
		return address, ok
	}))
	return image
}

// loadInC returns a C expression that puts an image at its base, and gives that as a function.
func loadInC(base uint64, image []byte) string {
	var text []byte
	for i := range image {
		text = hex.AppendEncode(append(text, `\x`...), image[i:i+1])
	}
	return fmt.Sprintf(`((long (*)(long))load(%#x, "%s", %d))`, base, text, len(image))
}

func TestSymbolsAtAnyDistance(t *testing.T) {
	forEachToolchain(t, func(c toolchain) {
		const callee, page = 0x20_0000_0000, 4096
		b := codegen.NewBuilder("triple", wordFunc(1))
		b.Return(b.BinaryImm(runtime.Mul, b.Param(0), 3))
		triple := c.link(callee, nil, c.compile(nil, c.finish(b))...)

		b = codegen.NewBuilder("peek", wordFunc(1))
		b.Return(b.Binary(runtime.Add, b.ExtLoad(runtime.I64, b.GlobalAddress("triple"), 1, runtime.I8, runtime.ZeroExt),
			b.Call("outer", wordFunc(1), b.Param(0))[0]))
		codes := c.compile(nil, c.finish(b), c.chain("inner", "triple"), c.chain("outer", "inner"))

		source, want := "void test(void) { long (*f)(long); "+loadInC(callee, triple)+";\n", ""
		for _, distance := range []uint64{page, 1 << 20, 1<<31 - 32*page, 1<<31 - page, 1 << 31, 1<<31 + page, 1 << 32, 1 << 36} {
			for _, base := range []uint64{callee - distance, callee + distance} {
				source += "f = " + loadInC(base, c.link(base, map[string]uint64{"triple": callee}, codes...)) + `; printf("%ld %ld\n", f(0), f(10));` + "\n"
				want += fmt.Sprintln(int(triple[1])+2, int(triple[1])+32)
			}
		}
		c.run(source+"}", want)
	})
}

func TestLinkerRefusals(t *testing.T) {
	forEachToolchain(t, func(c toolchain) {
		codes := c.compile(nil, c.chain("f", "g"), c.chain("g", "h"))
		linker, err := codegen.NewLinker(c.target, codes...)
		c.must(err)
		if got := linker.Externals(); !slices.Equal(got, []string{"h"}) || linker.Offset(1) < len(codes[0].Bytes) {
			c.Errorf("the externals are %q, and the second function is at %d", got, linker.Offset(1))
		}
		link := func(size int, base uint64, codes ...*codegen.Code) error {
			linker, err := codegen.NewLinker(c.target, codes...)
			if err != nil {
				return err
			}
			return linker.Link(make([]byte, size), base, nil)
		}
		b := codegen.NewBuilder("h", wordFunc(1))
		b.Call("g", wordFunc(1), b.Param(0))
		b.Return(b.Call("g", wordFunc(0))...)
		mistaken := c.compile(nil, c.finish(b))[0]
		foreign := &codegen.Code{Name: "f", Target: "Toy"}
		cut := &codegen.Code{Name: "f", Target: codes[0].Target, Convention: codes[0].Convention, Bytes: make([]byte, 7), Relocations: []codegen.Relocation{{Symbol: "f"}}}
		for want, err := range map[string]error{
			`"g" needs "h", which is not defined`:                    link(4096, 0, codes...),
			`"f" is defined twice`:                                   link(4096, 0, codes[0], codes[0]),
			"bytes, not 16":                                          link(16, 0, codes...),
			"0x8 is not a multiple of 16":                            link(4096, 8, codes...),
			`"h" calls "g" as () -> (i64), but it is (i64) -> (i64)`: link(4096, 0, codes[1], mistaken),

			"code 1 is nil":    link(4096, 0, codes[0], nil),
			"compiled for Toy": link(4096, 0, foreign),
			"outside the code": link(4096, 0, cut),
		} {
			if err == nil || !strings.Contains(err.Error(), want) {
				c.Errorf("the error is %v, not %s", err, want)
			}
		}
	})
	if _, err := codegen.NewLinker(&riscv.Selector{}); err == nil {
		t.Error("RV32 has a linker")
	}
}

// callerAndCallee returns the code of a function that calls another, and that of the other.
func callerAndCallee(t *testing.T, targets [2]codegen.Target, options [2]codegen.Options) (codes []*codegen.Code) {
	t.Helper()
	c := toolchain{T: t}
	for i, name := range []string{"f", "g"} {
		b := codegen.NewBuilder(name, wordFunc(1))
		b.Return(b.Call([]string{"g", "external"}[i], wordFunc(1), b.Param(0))...)
		compiler, err := codegen.NewCompiler(targets[i], options[i])
		c.must(err)
		code, err := compiler.Compile(c.finish(b))
		c.must(err)
		codes = append(codes, code)
	}
	return codes
}

func TestLinkerRefusesAnotherConvention(t *testing.T) {
	soft := &riscv.Selector{Subtarget: riscv.Subtarget{IsRV64: true}}
	hard := &riscv.Selector{Subtarget: riscv.Subtarget{IsRV64: true, HasStdExtF: true, HasStdExtD: true}}
	_, err := codegen.NewLinker(hard, callerAndCallee(t, [2]codegen.Target{hard, soft}, [2]codegen.Options{})...)
	if want := `"g" was compiled with the calling convention LP64, but these features have LP64D`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestLinkerChecksPinnedRegisters(t *testing.T) {
	pinning := func(r ...runtime.Reg) codegen.Options { return codegen.Options{Pinned: r} }
	for _, c := range []struct {
		caller, callee codegen.Options
		want           string
	}{
		{pinning(x86.RBX, x86.R12), pinning(x86.RBX, x86.R12), ""},
		{pinning(x86.RBX, x86.R12), pinning(x86.RBX), ""},
		{pinning(x86.RBX), pinning(), ""}, // The callee restores it.
		{codegen.Options{Reserved: []runtime.Reg{x86.EBX}}, pinning(x86.RBX), ""},
		{pinning(), pinning(x86.RBX), `"g" pins RBX and "f" does not`},
		{pinning(x86.R12), pinning(x86.RBX), `"g" pins RBX and "f" does not`},
		{pinning(x86.RBX, x86.R12), pinning(x86.R12, x86.RBX), `"g" pins R12 and "f" does not`},
		{pinning(x86.R10), pinning(), `"f" pins R10 and "g" does not`},
	} {
		target := new(x86.Selector)
		_, err := codegen.NewLinker(target, callerAndCallee(t, [2]codegen.Target{target, target}, [2]codegen.Options{c.caller, c.callee})...)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("a caller that pins %v, and a callee %v: got %v, want %q", c.caller.Pinned, c.callee.Pinned, err, c.want)
		}
	}
}

func TestTagsAndTrapSites(t *testing.T) {
	forEachToolchain(t, func(c toolchain) {
		b := codegen.NewBuilder("f", wordFunc(2))
		b.SetTag(10)
		product := b.Binary(runtime.Mul, b.Param(0), b.Param(0))
		b.SetTag(20)
		quotient := b.Binary(runtime.UDiv, product, b.Param(1))
		b.SetTag(30)
		b.Return(quotient)
		code := c.compile(nil, c.finish(b))[0]

		seen := map[runtime.Tag]bool{}
		for offset := -1; offset <= code.Size; offset++ {
			tag, ok := code.TagAt(offset)
			if seen[tag] = true; ok != (offset >= 0 && offset < code.Size) {
				c.Errorf("offset %d of %d has a tag: %v", offset, code.Size, ok)
			}
		}
		if !seen[10] || !seen[20] || !seen[30] || len(code.Traps) != 1 {
			c.Fatalf("the spans are %v, and the traps %v", code.Spans, code.Traps)
		}
		at := int(code.Traps[0].Offset)
		site, _ := code.TrapAt(at)
		tag, _ := code.TagAt(at)
		if _, ok := code.TrapAt(at + 1); ok || site.Code != codegen.DivideByZero || site.Tag != 20 || tag != 20 {
			c.Errorf("the trap is %v, in an instruction with the tag %d", site, tag)
		}
	})
}
