package codegen

import (
	"fmt"
)

// AppendAsm compiles functions, and appends them as one file for GNU as and
// ELF. Each is a global symbol. The text has the instructions that Compile
// gives, and suits a position-independent executable.
func (c *Compiler) AppendAsm(text []byte, functions ...*Function) ([]byte, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	asm := c.emitter.encoder.Asm
	asm.KeepsText = true
	defer func() { asm.KeepsText = false }()

	text = append(text, c.emitter.traits.Directives...)
	isDefined := make(map[string]bool, len(functions))
	for _, f := range functions {
		code, err := c.Compile(f)
		if err != nil {
			return nil, err
		}
		if isDefined[code.Name] {
			return nil, fmt.Errorf("%q is defined twice", code.Name)
		}
		isDefined[code.Name] = true
		if text, err = asm.AppendText(text, code.Name); err != nil {
			return nil, fmt.Errorf("%q: %w", code.Name, err)
		}
	}
	// Without this a linker makes the stack executable.
	return append(text, "\n\t.section .note.GNU-stack, \"\", @progbits\n"...), nil
}
