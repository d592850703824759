package impl

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Printer turns instructions into assembly text.
type Printer struct {
	Rules           *Rules
	RegisterPrefix  string
	ImmediatePrefix string
	Here            string   // the address of the instruction
	Registers       []string // if there are any, they replace the registers' Asm
	SubRegIndices   []string
	Tails           []Tail
	Spellings       ByInstruction[Spelling]
}

// A Spelling is that of one instruction.
type Spelling struct {
	Head string // what precedes the first operand
	Tail uint32 // an index in Printer.Tails
}

// A Tail is the rest of a Spelling.
type Tail struct {
	Pieces  []Piece
	Listed  bool   // in place of pieces, all the operands are listed
	Refusal string // if not empty, why there is no spelling
}

// A Piece is an operand and the text after it.
type Piece struct {
	Operand  uint8
	Parts    uint8 // how many operands Hook prints
	Hook     Hook
	Modifier string
	After    string
}

// PrintHooks runs the code that printing needs.
type PrintHooks interface {
	Checker
	Print(hook Hook, text []byte, parts []isel.Operand, modifier string) []byte
}

// Append appends the text of instr, with no line end. On an error it returns text as it was.
func (p *Printer) Append(hooks PrintHooks, text []byte, instr *isel.Instr) ([]byte, error) {
	r, op := p.Rules, instr.Opcode
	if op == runtime.NoOpcode && len(instr.Operands) == 1 && instr.Operands[0].IsRelative() {
		return append(appendPlace(text, instr.Operands[0]), ':'), nil
	}
	if err := r.known(op); err != nil {
		return text, err
	}
	spelling, sig := &p.Spellings[op-runtime.FirstInstruction], r.signature(op)
	tail := &p.Tails[spelling.Tail]
	if tail.Refusal != "" {
		return text, r.refuse(op, tail.Refusal)
	}
	if v := r.check(hooks, sig, instr.Operands, symbolic); v.failed {
		return text, r.explain(instr, v)
	}
	if tail.Listed {
		return p.appendListed(text, instr), nil
	}
	text = append(text, spelling.Head...)
	for i := range tail.Pieces {
		piece := &tail.Pieces[i]
		if piece.Hook != 0 {
			text = hooks.Print(piece.Hook, text, instr.Operands[piece.Operand:][:piece.Parts:piece.Parts], piece.Modifier)
		} else {
			text = p.appendParam(text, &r.Kinds[sig.Params[piece.Operand].Kind], instr.Operands[piece.Operand])
		}
		text = append(text, piece.After...)
	}
	return text, nil
}

func (p *Printer) appendListed(text []byte, instr *isel.Instr) []byte {
	text = append(text, p.Rules.Description.OpcodeName(instr.Opcode)...)
	separator := " "
	for _, o := range instr.Operands {
		text, separator = p.AppendOperand(append(text, separator...), o), ", "
	}
	return text
}

func (p *Printer) appendParam(text []byte, k *Kind, o isel.Operand) []byte {
	switch {
	case o.Kind == isel.ImmOperand && k.Names != nil:
		return append(text, k.Names[o.Imm]...)
	case o.Kind == isel.ImmOperand && k.Relative && p.Here != "":
		return appendOffset(append(text, p.Here...), o.Imm)
	case o.Kind == isel.ImmOperand && !k.Relative:
		text = append(text, p.ImmediatePrefix...)
	}
	return p.AppendOperand(text, o)
}

// AppendOperand appends a register with its prefix, a bare number, or the name of a place.
func (p *Printer) AppendOperand(text []byte, o isel.Operand) []byte {
	switch info := p.Rules.Description.Register(o.Reg); {
	case o.Kind == isel.ImmOperand:
		return strconv.AppendInt(text, o.Imm, 10)
	case o.Kind != isel.RegOperand:
		return appendPlace(text, o)
	case o.Reg.IsVirtual():
		text = strconv.AppendUint(append(text, '%'), uint64(o.Reg.Number()), 10)
		if i := int(o.SubReg) - 1; i >= 0 && i < len(p.SubRegIndices) {
			text = append(append(text, '.'), p.SubRegIndices[i]...)
		}
		return text
	case info == nil:
		return text
	case p.Registers != nil:
		return append(append(text, p.RegisterPrefix...), p.Registers[o.Reg-1]...)
	default:
		return append(append(text, p.RegisterPrefix...), info.Asm...)
	}
}

func appendPlace(text []byte, o isel.Operand) []byte {
	switch o.Kind {
	case isel.SlotOperand:
		return strconv.AppendInt(append(text, "%slot"...), o.Imm, 10)
	case isel.BlockOperand:
		return strconv.AppendInt(append(text, ".LBB"...), o.Imm, 10)
	case isel.LabelOperand:
		return strconv.AppendInt(append(text, ".L"...), o.Imm, 10)
	case isel.PoolOperand:
		return strconv.AppendUint(append(text, ".LCPI_"...), uint64(o.Imm), 16)
	case isel.SymbolOperand:
		text = appendSymbol(text, o.Symbol)
		if o.Imm != 0 {
			text = appendOffset(text, o.Imm)
		}
		return text
	default:
		return fmt.Appendf(text, "an operand of the unknown kind %d", o.Kind)
	}
}

func appendOffset(text []byte, offset int64) []byte {
	if offset >= 0 {
		text = append(text, '+')
	}
	return strconv.AppendInt(text, offset, 10)
}

// appendSymbol quotes a name that an assembler could take for anything else.
func appendSymbol(text []byte, name string) []byte {
	isLetter := func(r rune) bool { return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
	isOdd := func(r rune) bool { return !isLetter(r) && r != '.' && (r < '0' || r > '9') }
	if strings.IndexFunc(strings.TrimPrefix(name, "."), isLetter) == 0 && !strings.ContainsFunc(name, isOdd) {
		return append(text, name...)
	}
	text = append(text, '"')
	for i := range len(name) {
		switch c := name[i]; {
		case c == '"' || c == '\\':
			text = append(text, '\\', c)
		case c < ' ' || c == 0x7f:
			text = append(text, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		default:
			text = append(text, c)
		}
	}
	return append(text, '"')
}
