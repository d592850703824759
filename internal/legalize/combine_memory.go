package legalize

import (
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
)

// rewriteWhole deals with the nodes that have an effect or several results, which
// cannot be made first and simplified after. It reports whether it filled in results.
func (c *Combiner) rewriteWhole(old *runtime.SDNode, operands, results []runtime.SDValue) bool {
	var first, second term
	switch op := old.Opcode; {
	case op < runtime.SAddO || op > runtime.BrCond || !isScalar(old):
	case op <= runtime.UMulO:
		first, second = c.checked(old, term(operands[0]), term(operands[1]))
	case op == runtime.Load || op == runtime.AtomicLoad:
		first, second = c.load(loadSpec{op, old.Type, old.Mem, term(operands[0]), term(operands[1])})
	case op == runtime.Store:
		first = c.store(old.Mem, operands[0], term(operands[1]), operands[2])
	case op == runtime.BrCond && term(operands[1]).is(0):
		first = term(operands[0])
	case op == runtime.BrCond && term(operands[1]).is(1) && c.allows(Form{Op: runtime.Br}):
		first = c.node(runtime.Br, runtime.Chain, term(operands[0]), term(operands[2]))
	}
	if !first.exists() || len(results) > 1 && !second.exists() {
		return false
	}
	copy(results, []runtime.SDValue{first.value(), second.value()})
	return true
}

// A loadSpec is a load that has yet to be made.
type loadSpec struct {
	op             runtime.Opcode
	result         runtime.MVT
	mem            runtime.MemOperand
	chain, address term
}

// load makes a load do the work of its user. What it gives in place of the old
// value is wrapped so that the user's own rules find nothing left to do.
func (c *Combiner) load(l loadSpec) (value, chain term) {
	isOrdinary := l.op == runtime.Load && !l.mem.Volatile
	if stored := storedValue(l); isOrdinary && stored.exists() {
		return stored, l.chain
	}
	if c.use.user == nil {
		if isOrdinary && c.use.users == 0 {
			return term(c.dag.Undef(l.result)), l.chain
		}
		return term{}, term{}
	}
	user := term(c.use.user.Value())
	switch {
	case user.op() == runtime.Bitcast && isOrdinary && c.use.users == 1 && l.mem.Ext == runtime.NoExt && user.Type != l.result:
		return c.loadAs(l, user.Type, user.Type, runtime.NoExt, 0)
	case !user.isInteger() || integerOf(l.result.Bits()) != l.result:
		return term{}, term{}
	case user.isExtension():
		return c.loadExtended(l, user)
	}
	return c.loadPart(l, user, isOrdinary)
}

// storedValue returns what the store just before l has written, if that is just what l reads.
func storedValue(l loadSpec) term {
	store := l.chain
	if store.op() != runtime.Store || store.z() != l.address || store.y().Type != l.result || l.mem.Type != l.result {
		return term{}
	}
	if mem := store.Node.Mem; mem.Type != l.result || mem.AddrSpace != l.mem.AddrSpace || mem.Volatile {
		return term{}
	}
	return store.y()
}

func (c *Combiner) loadExtended(l loadSpec, user term) (value, chain term) {
	ext := l.mem.Ext
	switch isOpen := ext == runtime.NoExt || ext == runtime.AnyExt; {
	case isOpen && user.op() == runtime.SignExtend:
		ext = runtime.SignExt
	case isOpen && user.op() == runtime.ZeroExtend:
		ext = runtime.ZeroExt
	case isOpen:
		ext = runtime.AnyExt
	case ext == runtime.SignExt && user.op() == runtime.ZeroExtend:
		return term{}, term{}
	}
	return c.loadAs(l, user.Type, l.mem.Type, ext, 0)
}

// loadPart reads only the bytes that matter, extended as the user wants them.
func (c *Combiner) loadPart(l loadSpec, user term, mayNarrow bool) (value, chain term) {
	wanted, whole := c.use.bits&lowOnes(l.result.Bits()), l.mem.Type.Bits()
	var offset, width int
	ext := runtime.ZeroExt
	switch _, k, isConstant := user.with(user.op()); {
	case user.op() == runtime.SignExtendInReg:
		width, ext = user.named().Bits(), runtime.SignExt
	case user.op() == runtime.And && isConstant:
		offset, width = bits.TrailingZeros64(k), bits.OnesCount64(k)
		if k != lowOnes(width)<<offset || offset != 0 && c.use.users != 1 {
			return term{}, term{}
		}
	case user.op() == runtime.Truncate && mayNarrow && c.use.users == 1 && 8 <= user.width() && user.width() <= whole:
		return c.loadAs(l, user.Type, user.Type, runtime.NoExt, 0)
	case (user.op() == runtime.Srl || user.op() == runtime.Sra) && isConstant && k < uint64(whole) && c.use.users == 1:
		offset = int(k)
		if width = bits.Len64(wanted) - offset; user.op() == runtime.Sra {
			ext = runtime.SignExt
		}
	default:
		return term{}, term{}
	}
	// Any user may be given defined bits in place of undefined ones.
	refines := l.mem.Ext == runtime.AnyExt && offset == 0 && width == whole
	switch part := integerOf(width); {
	case width < 8 || part == runtime.NoType || part == l.result || offset%width != 0 || offset+width > whole:
	case width == whole && ext == l.mem.Ext, width < whole && !mayNarrow:
	case refines || wanted&^(lowOnes(width)<<offset) == 0:
		return c.loadAs(l, l.result, part, ext, offset)
	}
	return term{}, term{}
}

// loadAs loads a t from a part that starts offset bits into what l reads, and puts it in its place in l's result.
func (c *Combiner) loadAs(l loadSpec, t, part runtime.MVT, ext runtime.Extension, offset int) (value, chain term) {
	if !c.isCheap(Form{Op: l.op, Type: t, From: part, Ext: ext}) {
		return term{}, term{}
	}
	if l.mem.Type, l.mem.Ext = part, ext; offset != 0 {
		l.address = c.binaryBy(runtime.Add, l.address, uint64(offset/8))
		l.mem.Align = min(l.mem.Align, uint16(part.Bits()/8))
	}
	// An atomic or volatile load that has been made cannot be dropped, so ask first.
	back := Form{Op: runtime.Truncate, Type: l.result, From: t}
	if !l.address.exists() || t.Bits() > l.result.Bits() && !c.allows(back) {
		return term{}, term{}
	}
	n := c.dag.MemNode(l.op, []runtime.MVT{t, runtime.Chain}, l.mem, l.chain.value(), l.address.value())
	switch value, chain = term(n.Value()), term(n.Chain()); {
	case t.Bits() > l.result.Bits():
		return term(c.dag.Node(back.Op, l.result, n.Value())), chain
	case t.Bits() == l.result.Bits() && t != l.result:
		return c.node(runtime.Bitcast, l.result, value), chain
	}
	return c.shift(runtime.Shl, c.resize(runtime.AnyExtend, l.result, value), offset), chain
}

// store makes a store do the work of the conversion before it.
func (c *Combiner) store(mem runtime.MemOperand, chain runtime.SDValue, value term, address runtime.SDValue) term {
	isWhole := mem.Type == value.Type
	switch op := value.op(); {
	case op == runtime.Truncate, value.isExtension() && value.x().width() >= mem.Type.Bits():
		value = value.x()
	case op == runtime.Bitcast && isWhole:
		value, mem.Type = value.x(), value.x().Type
	case op == runtime.ConstantFP && isWhole && c.sole(value):
		mem.Type = integerOf(value.width())
		value = c.constant(mem.Type, value.Node.Uint())
	default:
		return term{}
	}
	if !value.exists() || !c.isCheap(Form{Op: runtime.Store, Type: value.Type, From: mem.Type}) {
		return term{}
	}
	return term(c.dag.MemNode(runtime.Store, []runtime.MVT{runtime.Chain}, mem, chain, value.value(), address).Value())
}
