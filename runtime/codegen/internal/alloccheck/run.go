package alloccheck

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A content is what a place holds: so many bytes of a symbol, or of what a place held at the block's start.
type content struct {
	symbol symbol // unread if it came from a place
	from   place
	width  int32
}

type blockPlace struct {
	block runtime.Block
	place place
}

// A run is the state of running the allocated blocks.
type run struct {
	block    runtime.Block
	at       int32 // the instruction
	contents []content
	written  []place
	atExit   map[blockPlace]content // only where it differs from the start
	spill    isel.List
}

func (c *checker) untouched(p place) content {
	if int(p) < c.units && c.isConstant[p] {
		return content{symbol: c.constants[p], width: fullWidth}
	}
	return content{unread, p, fullWidth}
}

func (c *checker) set(p place, to content) {
	c.contents[p], c.written = to, append(c.written, p)
}

func (c *checker) runBlocks() {
	c.contents, c.atExit = make([]content, c.units+len(c.after.Slots)), map[blockPlace]content{}
	for p := range c.contents {
		c.contents[p] = c.untouched(place(p))
	}
	c.demanded = map[demand]struct{}{}
	for _, c.block = range c.reachable {
		var source mir.Span // the instructions that have yet to appear
		if int(c.block) < len(c.before.Blocks) {
			source = c.before.Blocks[c.block].Instrs
			for unit, s := range c.atEntry[c.block] {
				if s != garbage && (c.block == 0 || c.isReserved[unit]) {
					c.set(place(unit), content{symbol: s, width: fullWidth})
				}
			}
		}
		span := c.after.Blocks[c.block].Instrs
		for c.at = span.Start; c.at < span.End && c.err == nil; c.at++ {
			c.runInstr(&source)
		}
		if c.skipOptional(&source); source.Len() > 0 {
			c.fail("block %d has lost %s", c.block, mir.FormatInstr(c.desc, &c.before.List.Instrs[source.Start]))
		}
		for _, p := range c.written {
			c.atExit[blockPlace{c.block, p}] = c.contents[p]
		}
		for _, p := range c.written {
			c.contents[p] = c.untouched(p)
		}
		c.written = c.written[:0]
	}
}

func (c *checker) skipOptional(source *mir.Span) {
	for source.Len() > 0 && !c.effects[source.Start].isRequired {
		source.Start++
	}
}

func (c *checker) reject(why string) {
	c.fail("in block %d, %s %s", c.block, mir.FormatInstr(c.desc, &c.after.List.Instrs[c.at]), why)
}

func (c *checker) runInstr(source *mir.Span) {
	instr, origin := &c.after.List.Instrs[c.at], c.after.Origins[c.at]
	if err := impl.CheckAllocated(c.desc, instr); err != nil {
		c.reject("is malformed: " + err.Error())
		return
	}
	if origin == mir.Spilled || origin == mir.Reloaded {
		c.runSpill(instr, origin)
		return
	}
	index, isSwapped := int32(origin&^mir.Swapped), origin >= mir.Swapped
	var e effect
	if origin >= 0 && int(index) < len(c.effects) {
		e = c.effects[index]
	}
	switch {
	case e.isRequired:
		if c.skipOptional(source); source.Len() == 0 || source.Start != index {
			c.reject("is out of order")
		}
		source.Start++
	case e.isConstant:
	case instr.Opcode == c.target.Roles().Copy:
		c.runMove(instr.Operands[0].Reg, instr.Operands[1].Reg)
		return
	default:
		c.reject("comes from nowhere")
	}
	if c.err == nil && c.compare(&c.before.List.Instrs[index], instr, isSwapped) {
		c.runEffect(&e, instr, isSwapped)
	}
}

// compare reports whether an instruction is its original, with a register of the right class for each virtual one.
func (c *checker) compare(original, instr *isel.Instr, isSwapped bool) bool {
	isSame := original.Opcode == instr.Opcode && original.Mem == instr.Mem && len(original.Operands) == len(instr.Operands)
	for i := 0; isSame && i < len(instr.Operands); i++ {
		switch was, is := original.Operands[i], instr.Operands[i]; {
		case was.Reg.IsVirtual():
			class := c.desc.Class(c.before.Virtuals.Class(was.Reg))
			isSame = class != nil && is.Kind == isel.RegOperand && class.Contains(is.Reg)
		case was.Kind == isel.BlockOperand:
			isSame = is.Kind == was.Kind && c.destination(runtime.Block(is.Imm)) == runtime.Block(was.Imm)
		default:
			isSame = is == was
		}
	}
	info := c.desc.Instruction(instr.Opcode)
	if isSwapped && (!info.Properties.Has(runtime.Commutative) || len(info.Ins) < 2) {
		isSame = false
	}
	if !isSame {
		c.reject("is not " + mir.FormatInstr(c.desc, original))
	}
	return isSame
}

func (c *checker) runEffect(e *effect, instr *isel.Instr, isSwapped bool) {
	outs := len(c.desc.Instruction(instr.Opcode).Outs)
	for _, read := range e.reads {
		r, i := read.reg, read.operand
		if isSwapped && (i == outs || i == outs+1) {
			i = 2*outs + 1 - i
		}
		if i >= 0 {
			r = instr.Operands[i].Reg
		}
		s, width := c.original(read.symbol, read.width)
		for _, unit := range c.unitsOf(r) {
			c.require(c.contents[unit], demand{c.block, place(unit), s, width}, c.at)
		}
	}
	for _, write := range e.writes {
		made := content{symbol: write.symbol, width: fullWidth}
		switch {
		case write.operand == wholeUnit:
			c.set(place(write.reg), made)
		case write.reg.IsVirtual():
			c.allocate(instr.Operands[write.operand].Reg, made)
		default:
			c.write(write.reg, made)
		}
	}
}

// allocate writes a register of the allocator's choosing.
func (c *checker) allocate(r runtime.Reg, to content) {
	if c.reserves(r) {
		c.reject("writes a reserved register")
	}
	c.write(r, to)
}

func (c *checker) write(r runtime.Reg, to content) {
	for _, unit := range c.unitsOf(r) {
		if c.isPreserved[unit] && !c.isSaved[unit] && !c.isReserved[unit] {
			c.reject("writes a callee-saved register that is not saved")
		}
		if !c.isConstant[unit] {
			c.set(place(unit), to)
		}
	}
}

// read returns so many bytes of what all of r holds.
func (c *checker) read(r runtime.Reg, width int32) content {
	units := c.unitsOf(r)
	if len(units) == 0 {
		return content{symbol: garbage}
	}
	held := c.contents[units[0]]
	for _, unit := range units[1:] {
		if other := c.contents[unit]; other != held && other != c.untouched(place(unit)) {
			return content{symbol: garbage}
		}
	}
	held.width = min(held.width, width)
	return held
}

func (c *checker) runMove(to, from runtime.Reg) {
	if c.spill.Reset(); c.target.Copy(&c.spill, to, from) != nil {
		c.reject("cannot be done")
		return
	}
	c.allocate(to, c.read(from, min(c.widths[to], c.widths[from])))
}

// runSpill recognizes a spill or reload by asking the target for the same one.
func (c *checker) runSpill(instr *isel.Instr, origin mir.Origin) {
	i := slices.IndexFunc(instr.Operands, func(o isel.Operand) bool { return o.Kind == isel.SlotOperand })
	if i < 0 || instr.Operands[i].Imm < int64(len(c.before.Slots)) || instr.Operands[i].Imm >= int64(len(c.after.Slots)) {
		c.reject("has no spill slot")
		return
	}
	slot, emit := runtime.Slot(instr.Operands[i].Imm), c.target.Spill
	if origin == mir.Reloaded {
		emit = c.target.Reload
	}
	for _, o := range instr.Operands {
		for j := range c.desc.Classes {
			class := &c.desc.Classes[j]
			if c.spill.Reset(); o.Reg == runtime.NoReg || !class.Contains(o.Reg) || emit(&c.spill, o.Reg, runtime.RegClass(j+1), slot) != nil ||
				!c.comesNext(c.spill.Instrs) {
				continue
			}
			p, width := place(c.units+int(slot)), int32(class.SpillSize)
			if c.after.Slots[slot].Size < width {
				c.reject("overruns its slot")
			}
			if origin == mir.Spilled {
				c.set(p, c.read(o.Reg, width))
			} else {
				held := c.contents[p]
				held.width = min(held.width, width)
				c.allocate(o.Reg, held)
			}
			c.at += int32(len(c.spill.Instrs) - 1)
			return
		}
	}
	c.reject("is not a spill or reload")
}

func (c *checker) comesNext(instrs []isel.Instr) bool {
	rest := c.after.List.Instrs[c.at:c.after.Blocks[c.block].Instrs.End]
	return len(instrs) > 0 && len(instrs) <= len(rest) && slices.EqualFunc(instrs, rest[:len(instrs)], func(x, y isel.Instr) bool {
		return x.Opcode == y.Opcode && slices.Equal(x.Operands, y.Operands)
	})
}
