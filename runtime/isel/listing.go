package isel

import (
	"fmt"

	"github.com/tdgo/tdgo/runtime"
)

// AppendAsm appends a list as assembly text, one instruction or mark to a line.
// It prints pseudo-instructions as they are; see ExpandAll.
func AppendAsm(text []byte, target Target, list *List) ([]byte, error) {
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

func placeName(place Operand) string {
	if place.Kind == BlockOperand {
		return fmt.Sprintf(".LBB%d", place.Imm)
	}
	return fmt.Sprintf(".L%d", place.Imm)
}
