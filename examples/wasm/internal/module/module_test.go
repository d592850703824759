package module_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/examples/wasm/internal/wasmtest"
)

func validate(source []byte) error {
	m, err := module.Decode(source)
	if err != nil {
		return err
	}
	var v module.Validator
	for i := m.Imported(module.FuncKind); int(i) < len(m.Funcs); i++ {
		if err := v.Validate(m, i); err != nil {
			return err
		}
	}
	return nil
}

func TestRefusals(t *testing.T) {
	const huge = "\xff\xff\xff\xff\x0f"
	binary, section, repeat := wasmtest.Module, wasmtest.Section, wasmtest.Repeat
	code := func(text string) []byte { return wasmtest.Function("\x00", text) }
	thousand := repeat(1000, "\x7f")
	for _, test := range []struct {
		source []byte
		want   string
	}{
		{nil, "offset 0x0: magic header not detected"},
		{[]byte("(module)"), "not a binary WebAssembly module"},
		{[]byte("\x00asm\x0d\x00\x01\x00"), "offset 0x4: unknown binary version"},
		{binary("\x0d\x00"), "offset 0x8: malformed section id 13"},
		{binary(section(3, "\x00"), section(1, "\x00")), "offset 0xb: section 1 is repeated or out of order"},
		{binary(section(1, "\x00\x00")), "section size mismatch"},
		{binary("\x01" + huge), "length out of bounds"},
		{binary(section(1, huge)), "length out of bounds"},
		{binary("\x01\x80\x80\x80\x80\x80\x00"), "integer representation too long"},
		{binary("\x01\x80\x80\x80\x80\x10"), "integer too large"},
		{binary(section(0, "\x01\xff")), "malformed UTF-8"},
		{binary(section(1, "\x01\x61")), "malformed function type"},
		{binary(section(1, "\x01\x60\x01\x01\x00")), "malformed value type 0x1"},
		{binary(section(1, "\x01\x60"+repeat(1001, "\x7f")+"\x00")), "1001 parameters exceed the limit of 1000"},
		{binary(section(2, "\x01\x00\x00\x04")), "malformed import kind"},
		{binary(section(4, "\x01\x7f\x00\x00")), "malformed reference type"},
		{binary(section(6, "\x01\x7f\x02\x41\x00\x0b")), "malformed mutability"},
		{binary(section(9, "\x01\x08")), "malformed element segment kind"},
		{binary(section(11, "\x01\x03")), "malformed data segment kind"},
		{binary(section(12, "\x01")), "data count and data section have inconsistent lengths"},
		{binary(section(10, "\x01\x02\x00\x0b")), "function and code section have inconsistent lengths"},
		{wasmtest.Function("\x02"+huge+"\x7f\x02\x7e", ""), "too many locals: the limit is 50000"},
		{code("\x41\x80\x80\x80\x80\x08"), "integer too large"},
		{code("\x42\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"), "integer too large"},
		{code("\x0e" + huge), "length out of bounds"},
		{code("\x02\xff\x7f\x0b"), "unknown type -1"},
		{code("\x02\x01\x0b"), "unknown type 1"},
		{code("\x05"), "type mismatch"},
		{code("\x20\x00\x05"), "else without if"},
		{code("\x20\x00\x0b"), "code after the function's end"},
		{code(strings.Repeat("\x02\x40", 100_000)), "unexpected end"},
		{code("\x3f\x01"), "zero byte expected"},
		{code("\x1c\x00"), "invalid result arity"},
		{code("\xff"), "illegal opcode 0xff"},
		{code("\xfc\x12"), "illegal opcode 0xfc 18"},
		{code("\xfd\x00"), "SIMD is not supported"},
		{binary(section(1, "\x01\x60\x00"+thousand), section(3, "\x01\x00"),
			section(10, "\x01"+wasmtest.Sized("\x00"+strings.Repeat("\x10\x00", 1000)+"\x00\x0b"))), "limit of 16 values for each byte"},
	} {
		if err := validate(test.source); !errors.As(err, new(*module.Error)) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %q", test.source, err, test.want)
		}
	}
}

// TestDamage cuts a module short at each byte, and changes each byte.
func TestDamage(t *testing.T) {
	source := wasmtest.Script(t, "../engine/testdata/linking.wast")["script.1.wasm"]
	if err := validate(source); err != nil {
		t.Fatal(err)
	}
	located := func(damaged []byte) {
		err := validate(damaged)
		if e := (*module.Error)(nil); err != nil && (!errors.As(err, &e) || e.Offset < 0 || e.Offset > len(damaged)) {
			t.Fatalf("%q: %v", damaged, err)
		}
	}
	for i, original := range source {
		located(source[:i])
		for _, b := range []byte{0, 1, 0x0b, 0x40, 0x7f, 0x80, 0xff, original + 1} {
			source[i] = b
			located(source)
		}
		source[i] = original
	}
}
