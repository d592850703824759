package codegen_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

func interpreterOf(t *testing.T, text string) *codegen.Interpreter {
	t.Helper()
	in := new(codegen.Interpreter)
	if err := in.Define(mustParse(t, text)...); err != nil {
		t.Fatal(err)
	}
	return in
}

// interpreted returns the results in hexadecimal, or the error.
func interpreted(ctx context.Context, in *codegen.Interpreter, name string, args ...uint64) string {
	results, err := in.Call(ctx, name, args...)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%x", results)
}

func TestInterpreterOperations(t *testing.T) {
	const least, minusOne = 1 << 31, math.MaxUint64
	for _, c := range []struct {
		body string
		x, y uint64
		want string
	}{
		{"%r = sdiv i32 %x, %y", 7, minusOne, "[fffffff9]"},
		{"%r = sdiv i32 %x, %y", least, minusOne, "integer overflow in f at tag 4"},
		{"%r = srem i32 %x, %y", least, minusOne, "[0]"},
		{"%r = urem i32 %x, %y", 1, 1 << 32, "integer divide by zero in f at tag 4"},
		{"%unused = udiv i32 %x, %y !9\n%r = const i32 0", 1, 0, "integer divide by zero in f at tag 9"},
		{"%s, %o = uaddo i32 %x, %y\n%r = select i32 %o, %s, %x", least + 5, least, "[5]"},
		{"%c = setcc i1 setlt %x, %y\ntrap_if 17 %c\n%r = sext_inreg i32 i8 %x", 0x80, 0, "[ffffff80]"},
		{"%c = setcc i1 setlt %x, %y\ntrap_if 17 %c\n%r = const i32 0", least, 0, "trap 17 in f at tag 5"},
		{"%f = const f64 -1e30\n%r = fp_to_sint_sat i32 %f", 0, 0, "[80000000]"},
		{"%r = load i32 sext i16 %p, 1", 0, 0, "[ffff8302]"},
		{"store i8 %x, %p, 1\n%r = load i32 %p", 0x1234, 0, "[4833401]"},
		{"%r = load i32 %p, 5", 0, 0, "in f at tag 4: there are no 4 bytes of memory at 0x1005"},
		{"%r = load i32 %p, -1", 0, 0, "in f at tag 4: there are no 4 bytes of memory at 0xfff"},
		{"%o = atomic_load_sub i32 seq_cst %p, %x\n%n = load i32 %p\n%r = sub i32 %o, %n", 9, 0, "[9]"},
		{"%o = atomic_cmp_swap i32 seq_cst %p, %x, %y\n%r = atomic_load i32 acquire %p", 0x4830201, 6, "[6]"},
		{"%q = zext i64 %x\n%r = atomic_load i32 acquire %q", 0x1001, 0, "in f at tag 5: the atomic access to an i32 at 0x1001 is not aligned"},
		{"slot $s 4 align 4\n%q = address i64 $s\nstore i32 %y, %q\n%r = load i32 %q", 0, 3, "[3]"},
		{"write_pinned 3 %p\n%q = read_pinned i64 3\n%r = trunc i32 %q", 0, 0, "[1000]"},
		{"%r = node i32 @minus %x, %y", 7, 2, "[5]"},
		{"%r = node i32 @\"odd one\" %x", 0, 0, fmt.Sprintf("in f at tag 4: no meaning is known for %s", runtime.FirstTargetNode+1)},
		{"%r = call @g() (i32)", 0, 0, `in f at tag 4: "g" is not defined`},
		{"%r = call %p() (i32)", 0, 0, "in f at tag 4: there is no function at 0x1000"},
		{"%r = call @f(%x) (i32)", 0, 0, "in f at tag 4: f is called as (i32) -> (i32), but is (i32, i32) -> (i32)"},
		{"%g = address i64 @f\n%r = call %g(%x, %y) (i32)", 0, 0, "stack overflow in f at tag 1"},
		{"switch %x, [j(%y), j(%x)], out\nout:\ntrap 16\nj(%r i32):", 0, 8, "[8]"},
		{"switch %x, [j(%y), j(%x)], out\nout:\ntrap 16\nj(%r i32):", 2, 8, "trap 16 in f at tag 6"},
	} {
		in := interpreterOf(t, "func @f(%x i32, %y i32) (i32) {\n\n%p = address i64 @data\n"+c.body+"\nreturn %r\n}")
		in.Addresses, in.StackLimit = map[string]uint64{"data": 0x1000}, 1<<16
		in.Meanings = map[runtime.Opcode]func([]uint64) uint64{runtime.FirstTargetNode: func(v []uint64) uint64 { return v[0] - v[1] }}
		if err := in.Map(0x1000, []byte{1, 2, 0x83, 4, 5, 6, 7, 8}); err != nil {
			t.Fatal(err)
		}
		if got := interpreted(t.Context(), in, "f", c.x, c.y); got != c.want {
			t.Errorf("%s\nwith %#x, %#x: got %s, want %s", c.body, c.x, c.y, got, c.want)
		}
	}
}

func TestInterpreterHostFunctions(t *testing.T) {
	in := interpreterOf(t, `func @f(%n i64) (i64, i8) {
		slot $s 8 align 8
		%p = address i64 $s
		store i64 %n, %p
		%r = call @host(%p) (i8)
		%kept = load i64 %p
		return %kept, %r
	}`)
	failure := errors.New("refused")
	in.Funcs = map[string]codegen.HostFunc{"host": {
		Signature: codegen.Signature{Params: []runtime.MVT{runtime.I64}, Results: []runtime.MVT{runtime.I8}},
		Call: func(ctx context.Context, args, results []uint64) error {
			cell, err := in.Bytes(args[0], 8)
			if err != nil {
				return err
			}
			next := uint64(cell[0])
			switch next {
			case 0:
				results[0] = 0x1ff
				return nil
			case 100:
				return failure
			case 101:
				panic(failure)
			case 102:
			default:
				next--
			}
			inner, err := in.Call(ctx, "f", next)
			if err == nil {
				results[0] = inner[1] + 2
			}
			return err
		},
	}}
	in.StackLimit = 1 << 16
	for range 100 { // Each must leave the stack as it was.
		func() {
			defer func() {
				if recover() == nil {
					t.Error("the panic was lost")
				}
			}()
			_, _ = in.Call(t.Context(), "f", 101)
		}()
	}
	for n, want := range map[uint64]string{0: "[0 ff]", 3: "[3 5]", 100: "refused", 102: "stack overflow in f at tag 1"} {
		if got := interpreted(t.Context(), in, "f", n); got != want {
			t.Errorf("f(%d) = %s, want %s", n, got, want)
		}
	}
	if got := interpreted(t.Context(), in, "host", 0); !strings.Contains(got, "no 8 bytes") {
		t.Errorf("host(0) = %s", got)
	}
}

func TestInterpreterCancellation(t *testing.T) {
	in := interpreterOf(t, "func @f() {\ncall @started()\njump loop\nloop:\njump loop\n}")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	in.Funcs = map[string]codegen.HostFunc{"started": {Call: func(context.Context, []uint64, []uint64) error {
		go cancel()
		return nil
	}}}
	for range 2 {
		if _, err := in.Call(ctx, "f"); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func TestInterpreterFill(t *testing.T) {
	in := interpreterOf(t, "func @f(%x i8) (i16, i8) {\n%a = anyext i16 %x\n%b = shl i8 %x, %x\nreturn %a, %b\n}")
	for _, want := range []string{"[8 0]", "[ff08 ff]"} {
		if got := interpreted(t.Context(), in, "f", 8); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		in.Fill = func() uint64 { return math.MaxUint64 }
	}
}

func TestInterpreterMisuse(t *testing.T) {
	in := interpreterOf(t, readSample(t, "sum.fn"))
	if err := errors.Join(in.Map(100, make([]byte, 10)), in.Map(120, nil), in.Map(100, slices.Repeat([]byte{2}, 20))); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{interpreted(t.Context(), in, "sum", 100, 20), "[28]"},
		{interpreted(t.Context(), in, "sum", 100), "sum takes 2 arguments, not 1"},
		{interpreted(t.Context(), in, "other"), `there is no function "other"`},
		{fmt.Sprint(in.Define(mustParse(t, readSample(t, "sum.fn"))...)), `"sum" is defined twice`},
		{fmt.Sprint(in.Define(new(codegen.Function))), "a function has not been built"},
		{fmt.Sprint(in.Map(119, make([]byte, 1))), "the 1 bytes at 0x77 overlap other memory"},
		{fmt.Sprint(in.Map(99, make([]byte, 2))), "the 2 bytes at 0x63 overlap other memory"},
		{fmt.Sprint(in.Map(math.MaxUint64, make([]byte, 2))), "memory at 0xffffffffffffffff does not end below 2^62"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
