package isel

import (
	"fmt"

	"github.com/tdgo/tdgo/runtime"
)

// AppendAsm appends a list as assembly text, one instruction or mark to a line.
// It prints pseudo-instructions as they are; see ExpandAll, and AppendPool.
func AppendAsm(text []byte, target Target, list *List) ([]byte, error) {
	if err := checkTarget(target); err != nil {
		return text, err
	}
	for i := range list.Instrs {
		instr := &list.Instrs[i]
		if instr.Opcode != runtime.NoOpcode {
			text = append(text, '\t')
		}
		var err error
		if text, err = target.AppendAsm(text, instr); err != nil {
			return nil, err
		}
		text = append(text, '\n')
	}
	return text, nil
}

// AppendPool appends, as assembly text, the constants that the lists of one file
// name, laid out as Assemble does.
func AppendPool(text []byte, lists ...*List) []byte {
	seen := map[int64]bool{}
	for _, list := range lists {
		for _, instr := range list.Instrs {
			for _, o := range instr.Operands {
				if o.Kind == PoolOperand && !seen[o.Imm] {
					seen[o.Imm] = true
					text = fmt.Appendf(text, "\t.balign %d, 0\n.LCPI_%x:\n\t.quad %#[2]x, 0\n", poolEntrySize, uint64(o.Imm))
				}
			}
		}
	}
	return text
}

func placeName(place Operand) string {
	if place.Kind == BlockOperand {
		return fmt.Sprintf(".LBB%d", place.Imm)
	}
	return fmt.Sprintf(".L%d", place.Imm)
}
