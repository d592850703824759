package assemble

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/tdgo/tdgo/runtime/isel"
)

// A line is one of the text, as an index in labels, gaps or listed.
type line struct {
	kind  lineKind
	index int32
}

type lineKind uint8

const (
	labelLine lineKind = iota
	gapLine
	instrLine
)

func (a *Assembler) note(kind lineKind, index int) {
	if a.KeepsText {
		a.lines = append(a.lines, line{kind, int32(index)})
	}
}

func (a *Assembler) list(instr *isel.Instr) {
	if a.KeepsText {
		a.note(instrLine, len(a.listed.Instrs))
		a.listed.Append(instr)
	}
}

// AppendText appends the finished function, as a global ELF symbol in the syntax of GNU as.
func (a *Assembler) AppendText(text []byte, name string) ([]byte, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	for _, use := range a.Uses {
		if err := checkName(use.Symbol.Name); err != nil {
			return nil, err
		}
	}
	p := printer{a: a, text: text, prefix: ".L" + name + "_"}
	symbol := spell(name)
	p.printf("\n\t.text\n\t.globl %s\n\t.type %[1]s, @function\n\t.balign 16, 0\n%[1]s:\n", symbol)
	p.printCode()
	p.printData()
	p.printf("\t.size %s, . - %[1]s\n", symbol)
	p.printAddresses()
	return p.text, a.err
}

// checkName refuses what an assembler reads as something else even between quotes.
func checkName(name string) error {
	isOdd := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`"\@`, r) }
	if name == "" || name[0] == '.' || name[0] == '%' || strings.ContainsFunc(name, isOdd) {
		return fmt.Errorf(`the name %q cannot be written as assembly: it must not be empty, start with . or %%, or have ", \, @ or a control character`, name)
	}
	return nil
}

// spell puts all but a plain name in quotes.
func spell(name string) string {
	isOdd := func(r rune) bool {
		return r != '_' && r != '.' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
	}
	if strings.ContainsFunc(name, isOdd) || unicode.IsDigit(rune(name[0])) {
		return `"` + name + `"`
	}
	return name
}

type printer struct {
	a      *Assembler
	text   []byte
	prefix string // of labels
}

func (p *printer) printf(format string, args ...any) { p.text = fmt.Appendf(p.text, format, args...) }

func (p *printer) operand(l Label) isel.Operand {
	return isel.Operand{Kind: isel.SymbolOperand, Symbol: p.prefix + strconv.Itoa(int(l))}
}

func (p *printer) name(l Label) string { return spell(p.operand(l).Symbol) }

func (p *printer) printInstr(instr *isel.Instr) {
	text, err := p.a.target.AppendAsm(append(p.text, '\t'), instr)
	if err != nil {
		p.a.Fail(instr.Tag, err)
		return
	}
	p.text = text
	p.text = append(p.text, '\n')
}

func (p *printer) printCode() {
	a := p.a
	isNamed := make([]bool, len(a.labels))
	for i := range a.gaps {
		if g := &a.gaps[i]; g.kind < padding {
			isNamed[g.to] = true
		}
	}
	for _, to := range a.data.entries {
		isNamed[to] = true
	}
	for _, line := range a.lines {
		switch {
		case line.kind == instrLine:
			p.printInstr(&a.listed.Instrs[line.index])
		case line.kind == gapLine:
			p.printGap(&a.gaps[line.index])
		case isNamed[line.index]:
			p.printf("%s:\n", p.name(Label(line.index)))
		}
	}
}

func (p *printer) printGap(g *gap) {
	if g.kind == padding {
		p.printf("\t.balign %d\n", g.to)
		return
	}
	instr, far := g.instr, p.a.farJump(g)
	if far == nil {
		instr.Operands[g.operand] = p.operand(g.to)
		p.printInstr(instr)
		return
	}
	far.Operands[0] = p.operand(g.to)
	if g.kind == plainJump {
		p.printInstr(far)
		return
	}
	skip := p.a.NewLabel()
	instr.Operands[g.operand] = p.operand(skip) // Finish has inverted it.
	p.printInstr(instr)
	p.printInstr(far)
	p.printf("%s:\n", p.name(skip))
}

func (p *printer) printData() {
	d := &p.a.data
	for _, bits := range d.constants.values {
		p.printf("\t.balign %d, 0\n%s:\n\t.quad %#x, 0\n", constantSize, p.name(d.constants.labels[bits]), uint64(bits))
	}
	for _, t := range d.tables {
		start := p.name(t.label)
		p.printf("\t.balign %d, 0\n%s:\n", entrySize, start)
		for _, to := range d.entries[t.start:t.end] {
			p.printf("\t.long %s - %s\n", p.name(to), start)
		}
	}
}

// printAddresses puts them where a loader may write, so that the code is position-independent.
func (p *printer) printAddresses() {
	addresses := &p.a.data.addresses
	for i, symbol := range addresses.values {
		if i == 0 {
			p.printf("\t.section .data.rel.ro, \"aw\"\n\t.balign %d\n", addressSize)
		}
		p.printf("%s:\n\t.quad %s", p.name(addresses.labels[symbol]), spell(symbol.Name))
		if symbol.Offset != 0 {
			p.printf("%+d", symbol.Offset)
		}
		p.printf("\n")
	}
}
