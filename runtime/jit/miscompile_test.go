//go:build linux && (amd64 || riscv64)

package jit_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
)

// These tests cover kinds of fault that other back ends have shipped. Inputs come
// at run time, so that nothing folds.

type bits = []uint64

// A subject is one compiled function.
type subject struct {
	t *testing.T
	f *jit.Func
}

func (s subject) expect(args, want bits) {
	s.t.Helper()
	if got, err := s.f.Call(s.t.Context(), args...); err != nil || !slices.Equal(got, want) {
		s.t.Errorf("f%#x = %#x, %v; want %#x", args, got, err, want)
	}
}

func (m machine) with(t *testing.T, f *codegen.Function, test func(subject)) {
	t.Helper()
	module, err := m.load(jit.Imports{}, f)
	if err != nil {
		t.Fatal(err)
	}
	defer module.Close()
	compiled, err := module.Func(f.Name())
	if err != nil {
		t.Fatal(err)
	}
	test(subject{t, compiled})
}

// withText compiles a signature and statements, split by semicolons or lines, with
// none of the host's optional features and with all.
func withText(t *testing.T, signature, body string, test func(subject)) {
	t.Helper()
	functions, err := codegen.Parse(t.Name(), []byte("func @f"+signature+" {\n"+strings.ReplaceAll(body, ";", "\n")+"\n}"))
	if err != nil {
		t.Fatal(err)
	}
	for _, keep := range []bool{false, true} {
		hostMachine(t, func() bool { return keep }).with(t, functions[0], test)
	}
}

func signed(x int64) uint64 { return uint64(x) }

func TestMiscompileWideShiftOfExtendedWord(t *testing.T) {
	withText(t, "(%u i32, %s i32) (i64, i64)", `%n = const i64 40
		%zu = zext i64 %u; %a = srl i64 %zu, %n
		%ss = sext i64 %s; %b = sra i64 %ss, %n
		return %a, %b`, func(s subject) {
		s.expect(bits{0x12345678, signed(-0x12345678)}, bits{0, signed(-1)})
	})
}

func TestMiscompileCompareAndSwapOfNegativeWord(t *testing.T) {
	cell := newData(t, 8)
	for _, expected := range []string{"%e = trunc i32 %wide", "%e = const i32 0x90000001"} {
		withText(t, "(%p i64, %wide i64, %new i32) (i1, i32)", expected+`
			%old = atomic_cmp_swap i32 seq_cst %p, %e, %new
			%swapped = setcc i1 seteq %old, %e; %now = load i32 %p
			return %swapped, %now`, func(s subject) {
			binary.LittleEndian.PutUint32(cell.Bytes(), 0x90000001)
			s.expect(bits{uint64(cell.Address()), 0x90000001, 7}, bits{1, 7})
			s.expect(bits{uint64(cell.Address()), 0x90000001, 8}, bits{0, 7})
		})
	}
}

func TestMiscompileBitSetInMemory(t *testing.T) {
	p := newData(t, 8)
	withText(t, "(%p i64, %n i32)", `%mask = const i32 31; %one = const i32 1
		%count = and i32 %n, %mask; %bit = shl i32 %one, %count
		%old = load i32 %p; %new = or i32 %old, %bit; store i32 %new, %p
		return`, func(s subject) {
		clear(p.Bytes())
		s.expect(bits{uint64(p.Address()), 35}, nil)
		if got := p.Bytes()[:8]; binary.LittleEndian.Uint64(got) != 8 {
			t.Errorf("p is % x, want the words 8 and 0", got)
		}
	})
}

func TestMiscompileSelectOnFloatEquality(t *testing.T) {
	withText(t, "(%x f64, %y f64, %a i64, %b i64) (i64)", `%hundred = const i64 100; %ten = const i64 10
		%equal = setcc i1 setoeq %x, %y; %r = select i64 %equal, %a, %b
		%r100 = mul i64 %r, %hundred; %a10 = mul i64 %a, %ten
		%sum = add i64 %r100, %a10; %all = add i64 %sum, %b
		return %all`, func(s subject) {
		for _, c := range [][3]float64{{1.5, 1.5, 334}, {1.5, 2.5, 434}, {math.NaN(), math.NaN(), 434}} {
			s.expect(bits{math.Float64bits(c[0]), math.Float64bits(c[1]), 3, 4}, bits{uint64(c[2])})
		}
	})
}

func TestMiscompileFlagsAcrossCheckedShifts(t *testing.T) {
	withText(t, "(%x i64, %n i64) (i64)", `%width = const i64 64; %most = const i64 63; %zero = const i64 0
		%fits = setcc i1 setult %n, %width
		%shifted = shl i64 %x, %n; %left = select i64 %fits, %shifted, %zero
		%count = select i64 %fits, %n, %most; %right = sra i64 %left, %count
		return %right`, func(s subject) {
		for n, want := range map[uint64]int64{20: -45, 63: -1, 64: 0} {
			s.expect(bits{signed(-45), n}, bits{signed(want)})
		}
	})
}

func TestMiscompileSaturatingConversion(t *testing.T) {
	withText(t, "(%x f64) (i32, i64)", "%r = fp_to_uint_sat i32 %x; %wide = zext i64 %r; return %r, %wide", func(s subject) {
		for _, c := range [][2]float64{{math.NaN(), 0}, {-3.5, 0}, {3e9, 3000000000}, {5e9, 4294967295}} {
			s.expect(bits{math.Float64bits(c[0])}, bits{uint64(c[1]), uint64(c[1])})
		}
	})
}

func TestMiscompileFloatMinimumIsNotCommutative(t *testing.T) {
	negativeZero, nan := math.Copysign(0, -1), math.NaN()
	// The second result keeps an operand alive, which tempts an allocator to exchange them.
	for kept, name := range []string{"%a", "%b"} {
		withText(t, "(%a f64, %b f64) (f64, f64)", "%less = setcc i1 setolt %a, %b; %r = select f64 %less, %a, %b; return %r, "+name, func(s subject) {
			for _, c := range [][3]float64{{0, negativeZero, negativeZero}, {negativeZero, 0, 0}, {nan, 2, 2}, {2, nan, nan}} {
				s.expect(bits{math.Float64bits(c[0]), math.Float64bits(c[1])}, bits{math.Float64bits(c[2]), math.Float64bits(c[kept])})
			}
		})
	}
}

func TestMiscompileRemainderOfLeastInteger(t *testing.T) {
	withText(t, "(%a i32, %b i32, %c i64, %d i64) (i32, i64)", "%r = srem i32 %a, %b; %s = srem i64 %c, %d; return %r, %s", func(s subject) {
		s.expect(bits{1 << 31, signed(-1), 1 << 63, signed(-1)}, bits{0, 0})
		s.expect(bits{1 << 31, 7, 1 << 63, 7}, bits{1<<32 - 2, signed(-1)})
	})
}

func TestMiscompileByteRegisters(t *testing.T) {
	const quotients = "%x = udiv i8 %a, %b; %y = udiv i8 %a, %c; %z = udiv i8 %a, %d;"
	withText(t, "(%a i8, %b i8, %c i8, %d i8) (i8, i8, i8)", quotients+"return %x, %y, %z", func(s subject) {
		s.expect(bits{200, 7, 9, 11}, bits{28, 22, 18})
	})
	// Three results take the first register for their address; with these it holds a.
	out := newData(t, 8)
	withText(t, "(%a i8, %b i8, %c i8, %d i8, %p i64) (i8, i8)", quotients+"store i8 %z, %p; store i8 %a, %p, 1; store i8 %b, %p, 2; return %x, %y", func(s subject) {
		clear(out.Bytes())
		s.expect(bits{200, 7, 9, 11, uint64(out.Address())}, bits{28, 22})
		if got, want := out.Bytes()[:3], []byte{18, 200, 7}; !slices.Equal(got, want) {
			t.Errorf("it stores %d, want %d", got, want)
		}
	})
}

// skippable returns f(x, skip, rounds, p), which applies x = x*3 + 1 n times in each round, unless skip is 1.
// It pads the body with operations on *p that take many bytes each.
func skippable(t *testing.T, n, padding int) *codegen.Function {
	b := codegen.NewBuilder("f", codegen.Signature{Params: []runtime.MVT{runtime.I32, runtime.I1, runtime.I32, runtime.I64}, Results: []runtime.MVT{runtime.I32}})
	x, rounds := b.NewVariable(runtime.I32), b.NewVariable(runtime.I32)
	test, body, next, done := b.NewBlock(), b.NewBlock(), b.NewBlock(), b.NewBlock()
	b.Set(x, b.Param(0))
	b.Set(rounds, b.Param(2))
	b.Jump(test)
	b.SetBlock(test)
	b.Branch(b.Param(1), next, body)
	b.SetBlock(body)
	for range n {
		b.Set(x, b.BinaryImm(runtime.Add, b.BinaryImm(runtime.Mul, b.Get(x), 3), 1))
	}
	for range padding {
		b.Atomic(runtime.AtomicLoadNand, b.Param(3), b.Convert(runtime.Truncate, runtime.I8, b.Param(0)), runtime.Monotonic)
	}
	b.Jump(next)
	b.SetBlock(next)
	b.Set(rounds, b.BinaryImm(runtime.Sub, b.Get(rounds), 1))
	b.Branch(b.SetCC(runtime.SetGT, b.Get(rounds), b.Constant(runtime.I32, 0)), test, done)
	b.SetBlock(done)
	b.Return(b.Get(x))
	f, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// A ruler compiles skippable functions for the host, and runs them.
type ruler struct {
	t *testing.T
	machine
	compiler *codegen.Compiler
	cell     uint64
}

func newRuler(t *testing.T, hasFeatures bool) ruler {
	m := hostMachine(t, func() bool { return hasFeatures })
	compiler, err := jit.NewCompiler(m.target, codegen.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return ruler{t, m, compiler, uint64(newData(t, 8).Address())}
}

// measure returns the size of the code, and what one round gives. It checks that, two rounds, and skipping.
func (r ruler) measure(n, padding int) (size int, result uint64) {
	code, err := r.compiler.Compile(skippable(r.t, n, padding))
	if err != nil {
		r.t.Fatal(err)
	}
	module, err := jit.Load(r.target, jit.Imports{}, code)
	if err != nil {
		r.t.Fatal(err)
	}
	defer module.Close()
	f, err := module.Func("f")
	if err != nil {
		r.t.Fatal(err)
	}
	once, twice := uint32(5), uint32(5)
	for range n {
		once, twice = once*3+1, twice*9+4
	}
	s := subject{r.t, f}
	s.expect(bits{5, 1, 2, r.cell}, bits{5})
	s.expect(bits{5, 0, 1, r.cell}, bits{uint64(once)})
	s.expect(bits{5, 0, 2, r.cell}, bits{uint64(twice)})
	return code.Size, uint64(once)
}

func TestMiscompileJumpRange(t *testing.T) {
	r := newRuler(t, true)
	for n, want := range map[int]uint64{600: 1249088597, 2000: 1616027749, 300000: 1409933381} {
		if _, got := r.measure(n, 0); got != want {
			t.Errorf("%d steps give %d, want %d", n, got, want)
		}
	}
}

// The jump over the body, and the one back to its start, grow step by step past each limit.
func TestMiscompileJumpRangeSweep(t *testing.T) {
	const large, longJumps = 64 << 10, 48 // The latter is more than all their long forms add.
	for _, hasFeatures := range []bool{false, true} {
		r := newRuler(t, hasFeatures)
		bare, _ := r.measure(1, 0)
		base, _ := r.measure(0, 100)
		more, _ := r.measure(0, 200)
		for _, limit := range jumpLimits() {
			if limit > large && !hasFeatures {
				continue
			}
			// No jump is longer than the function, or shorter than what the body adds to it.
			padding := max(0, 100+(limit-base)/((more-base)/100)-1)
			size, _ := r.measure(0, padding)
			for size > limit && padding > 0 {
				padding--
				size, _ = r.measure(0, padding)
			}
			for n := 1; size < limit+bare+longJumps; n++ {
				size, _ = r.measure(n, padding)
			}
		}
	}
}

func TestMiscompileOffsetsNearTwelveBits(t *testing.T) {
	buffer := newData(t, 8192)
	for i := range buffer.Bytes() {
		buffer.Bytes()[i] = byte(i % 251)
	}
	for offset, want := range map[int]uint64{2047: 39, 2048: 40, 4064: 48, 4094: 78, 4095: 79, 4096: 80} {
		body := fmt.Sprintf("%%x = load i8 %%p, %d; %%n = const i64 %[1]d; %%a = add i64 %%q, %%n; %%y = load i8 %%a; return %%x, %%y", offset)
		withText(t, "(%p i64, %q i64) (i8, i8)", body, func(s subject) {
			s.expect(bits{uint64(buffer.Address()), uint64(buffer.Address())}, bits{want, want})
		})
	}
}

func TestMiscompileWideImmediates(t *testing.T) {
	for constant, want := range map[int64]int64{0x7FFFFFFF: -2147483637, 0x80000000: -2147483638, 0x100000000: -4294967286} {
		withText(t, "(%x i64) (i64)", fmt.Sprintf("%%c = const i64 %d; %%r = sub i64 %%x, %%c; return %%r", constant), func(s subject) {
			s.expect(bits{10}, bits{signed(want)})
		})
	}
}

// The code that takes results to Go needs its mask for an i1 both before and after the call.
// With these types it once kept that in a register that the callee had pinned.
func TestMiscompileAdapterKeepsNothingInPinnedRegisters(t *testing.T) {
	functions, err := codegen.Parse(t.Name(), []byte(`func @f(%x i64, %b i32, %c i8, %d i8, %e f32, %f f32, %g f32, %h i64, %i i8, `+
		`%j f32, %k i8, %flag i1, %m f32, %n i64, %o i8, %p f64, %q f32) (i8, i8, i1, i1, i8, i8, f64, i8, f32) {
		%zero = const i64 0
		write_pinned 0 %zero
		return %c, %d, %flag, %flag, %i, %k, %p, %o, %q
	}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range spareRegisters() {
		m := hostMachine(t, func() bool { return false })
		m.options.Pinned = []runtime.Reg{r}
		m.with(t, functions[0], func(s subject) { s.expect(slices.Repeat(bits{1}, 17), slices.Repeat(bits{1}, 9)) })
	}
}

// A load that comes before a division's guard may be folded into the user of the quotient.
func TestMiscompileDivisionBeforeItsGuard(t *testing.T) {
	data := newData(t, 8)
	data.Bytes()[0] = 5
	p := uint64(data.Address())
	for _, c := range []struct {
		use  string
		want uint64
	}{
		{"%r = add i64 %loaded, %d", 12},
		{"%r = sub i64 %d, %loaded", 2},
		{"%r = mul i64 %d, %onStack", 21},
		{"%r = udiv i64 %loaded, %d", 0},
		{"%c = setcc i1 setult %loaded, %d; %r = select i64 %c, %x, %y", 42},
		{"%c = setcc i1 setult %d, %loaded; trap_if 16 %c; %r = add i64 %x, %y", 48},
		{"%c = setcc i1 setult %x, %y; %r = select i64 %c, %d, %loaded", 5},
		{"%r, %o = uaddo i64 %d, %loaded; trap_if 16 %o", 12},
		{"%f = sint_to_fp f64 %d; %k = const f64 3.3; %m = fmul f64 %f, %k; %r = fp_to_sint i64 %m", 23},
	} {
		for _, op := range []string{"udiv", "sdiv"} {
			body := "%loaded = load i64 %p; %d = " + op + " i64 %x, %y; " + c.use + "; return %r"
			withText(t, "(%p i64, %x i64, %y i64, %a i64, %b i64, %e i64, %onStack i64) (i64)", body, func(s subject) {
				s.expect(bits{p, 42, 6, 0, 0, 0, 3}, bits{c.want})
				wantTrap(t, errorOf(s.f.Call(t.Context(), p, 42, 0, 0, 0, 0, 3)), codegen.TrapError{Code: codegen.DivideByZero, Tag: 3, Function: "f"})
			})
		}
	}
}

// A pinned register is 0 when a call starts.
func TestMiscompileDivisionBesideAPinnedRegister(t *testing.T) {
	for _, body := range []string{"%r = udiv i64 %x, %p", "%r = srem i64 %p, %y", "%d = sdiv i64 %x, %y; %r = add i64 %d, %p"} {
		functions, err := codegen.Parse(t.Name(), []byte(strings.ReplaceAll("func @f(%x i64, %y i64) (i64) {; %p = read_pinned i64 0; "+body+"; return %r; }", ";", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		for _, memoizes := range []bool{false, true} {
			m := hostMachine(t, func() bool { return true })
			m.options.Pinned, m.options.Memoize = spareRegisters()[:1], memoizes
			m.with(t, functions[0], func(s subject) {
				wantTrap(t, errorOf(s.f.Call(t.Context(), 42, 0)), codegen.TrapError{Code: codegen.DivideByZero, Tag: 3, Function: "f"})
			})
		}
	}
}
