package oracle

import (
	"bytes"
	"fmt"

	"github.com/tdgo/tdgo/runtime"
)

// CheckSpellings reports two instructions that print alike and have other bytes, so that one would be assembled
// as the other. A longer or a shorter form of one instruction passes, as does one that isWaived accepts.
func (c *Checker) CheckSpellings(isWaived func(name string) bool) (report string) {
	type spelt struct {
		op   runtime.Opcode
		code []byte
	}
	if c.backend.Table.IsPartial {
		return ""
	}
	c.sub = c.backend.Subtarget(c.backend.Richest()[0])
	seen := map[string][]spelt{}
	for i := range c.sub.Desc.Instructions {
		op, info := runtime.FirstInstruction+runtime.Opcode(i), &c.sub.Desc.Instructions[i]
		instr := c.standIn(op, info, nil)
		code, err := c.sub.Selector.Encode(nil, &instr)
		if err != nil || len(code) == 0 || isWaived(info.Name) {
			continue
		}
		text, err := c.sub.Selector.AppendAsm(nil, &instr)
		if err != nil || len(text) == 0 {
			continue
		}
		for _, other := range seen[string(text)] {
			if len(other.code) == len(code) && !bytes.Equal(other.code, code) {
				return fmt.Sprintf("%s: two instructions are printed as %q, but are encoded as %x and %x\nblame: %s, or %s",
					Structure, text, other.code, code, c.instructionPlace(other.op), c.instructionPlace(op))
			}
		}
		seen[string(text)] = append(seen[string(text)], spelt{op, code})
	}
	return ""
}
