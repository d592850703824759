package module

import (
	"fmt"
	"unicode/utf8"
)

// A reader reads the values of the binary format. After its first error it is
// at the end of its data and gives zeros, so callers need only check now and then.
type reader struct {
	data []byte // the module, up to the end of the part being read
	pos  int
	err  error
}

func (r *reader) failAt(offset int, format string, args ...any) {
	if r.err == nil {
		r.err = &Error{offset, fmt.Sprintf(format, args...)}
	}
	r.pos = len(r.data)
}

func (r *reader) fail(format string, args ...any) { r.failAt(r.pos, format, args...) }

func (r *reader) left() int { return len(r.data) - r.pos }

func (r *reader) byte() byte {
	if r.pos >= len(r.data) {
		r.fail("unexpected end")
		return 0
	}
	r.pos++
	return r.data[r.pos-1]
}

func (r *reader) bytes(n int) []byte {
	r.pos += n
	return r.data[r.pos-n : r.pos : r.pos]
}

// fixed reads a little-endian number of n bytes.
func (r *reader) fixed(n int) (x uint64) {
	for i := range n {
		x |= uint64(r.byte()) << (8 * i)
	}
	return x
}

func (r *reader) u32() uint32 {
	if p := r.pos; p < len(r.data) && r.data[p] < 0x80 {
		r.pos++
		return uint32(r.data[p])
	}
	return uint32(r.leb(32, false))
}

// leb reads a LEB128 number of a width, and extends it to 64 bits.
func (r *reader) leb(width uint, signed bool) (x uint64) {
	for shift := uint(0); shift < width; shift += 7 {
		if r.left() <= 0 {
			r.fail("unexpected end")
			return 0
		}
		b := r.data[r.pos]
		r.pos++
		x |= uint64(b&0x7f) << shift
		if b >= 0x80 {
			continue
		}
		digit, spare := int8(b), width-shift
		if signed {
			digit, spare = digit<<1>>1, spare-1
		}
		if rest := digit >> spare; rest != 0 && rest != -1 {
			r.fail("integer too large")
			return 0
		}
		return x | uint64(digit)<<shift
	}
	r.fail("integer representation too long")
	return 0
}

// length reads the length of a vector. Each element takes a byte or more,
// so no count can make a caller allocate more than the module's size warrants.
func (r *reader) length() int {
	n := r.u32()
	if uint64(n) > uint64(r.left()) {
		r.fail("unexpected end: length out of bounds")
		return 0
	}
	return int(n)
}

// each calls read for each element of a vector.
func (r *reader) each(what string, limit int, read func()) {
	n := r.length()
	if n > limit {
		r.fail("%d %s exceed the limit of %d", n, what, limit)
	}
	for ; n > 0 && r.err == nil; n-- {
		read()
	}
}

func (r *reader) name() string {
	b := r.bytes(r.length())
	if !utf8.Valid(b) {
		r.failAt(r.pos-len(b), "malformed UTF-8 encoding")
	}
	return string(b)
}

func (r *reader) valueType() Type {
	switch t := Type(r.byte()); t {
	case I32, I64, F32, F64, FuncRef, ExternRef:
		return t
	case v128:
		r.failAt(r.pos-1, "SIMD is not supported")
	default:
		r.failAt(r.pos-1, "malformed value type %#x", byte(t))
	}
	return I32
}

func (r *reader) refType() Type {
	t := Type(r.byte())
	if !t.IsRef() {
		r.failAt(r.pos-1, "malformed reference type")
	}
	return t
}

func (r *reader) flag(what string) bool {
	b := r.byte()
	if b > 1 {
		r.failAt(r.pos-1, "malformed %s", what)
	}
	return b == 1
}

func (r *reader) zero() {
	if r.byte() != 0 {
		r.failAt(r.pos-1, "zero byte expected")
	}
}
