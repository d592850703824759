package syntax

type token uint8

const (
	tokEOF token = iota
	tokBad       // a mistake that the scanner has reported

	tokName
	tokVarName // $name
	tokBang    // !name
	tokInteger
	tokBinary // 0b101, which has a width
	tokQuoted
	tokCodeBlock

	tokMinus
	tokPlus
	tokLbrack
	tokRbrack
	tokLbrace
	tokRbrace
	tokLparen
	tokRparen
	tokLess
	tokGreater
	tokColon
	tokSemi
	tokComma
	tokDot
	tokEllipsis
	tokEqual
	tokQuestion
	tokPaste

	tokAssert
	tokBit
	tokBits
	tokClass
	tokCode
	tokDag
	tokDef
	tokDefm
	tokDefset
	tokDeftype
	tokDefvar
	tokDump
	tokElse
	tokFalse
	tokField
	tokForeach
	tokIf
	tokIn
	tokInclude
	tokInt
	tokLet
	tokList
	tokMulticlass
	tokString
	tokThen
	tokTrue
)

var spellings = [...]string{
	tokMinus: "-", tokPlus: "+", tokLbrack: "[", tokRbrack: "]", tokLbrace: "{", tokRbrace: "}",
	tokLparen: "(", tokRparen: ")", tokLess: "<", tokGreater: ">", tokColon: ":", tokSemi: ";",
	tokComma: ",", tokDot: ".", tokEllipsis: "...", tokEqual: "=", tokQuestion: "?", tokPaste: "#",

	tokAssert: "assert", tokBit: "bit", tokBits: "bits", tokClass: "class", tokCode: "code", tokDag: "dag",
	tokDef: "def", tokDefm: "defm", tokDefset: "defset", tokDeftype: "deftype", tokDefvar: "defvar",
	tokDump: "dump", tokElse: "else", tokFalse: "false", tokField: "field", tokForeach: "foreach",
	tokIf: "if", tokIn: "in", tokInclude: "include", tokInt: "int", tokLet: "let", tokList: "list",
	tokMulticlass: "multiclass", tokString: "string", tokThen: "then", tokTrue: "true",
}

// punctuation maps a byte to the token that it spells alone, or to tokEOF.
var punctuation = func() (table [256]token) {
	for tok := tokMinus; tok <= tokPaste; tok++ {
		if len(spellings[tok]) == 1 {
			table[spellings[tok][0]] = tok
		}
	}
	return table
}()

// keyword returns the keyword that word spells, or tokName.
func keyword(word string) token {
	if word[0] < 'a' || len(word) > len("multiclass") {
		return tokName
	}
	for tok := tokAssert; tok <= tokTrue && spellings[tok][0] <= word[0]; tok++ {
		if spellings[tok][0] == word[0] && spellings[tok] == word {
			return tok
		}
	}
	return tokName
}

func (tok token) isKeyword() bool { return tok >= tokAssert }

// declaresName reports whether the keyword is followed by a name that it defines.
func (tok token) declaresName() bool {
	return tok.startsDefinition() || tok == tokDefvar || tok == tokDeftype
}

// startsDefinition reports whether the keyword can only start a statement.
func (tok token) startsDefinition() bool {
	return tok == tokClass || tok == tokDef || tok == tokDefm || tok == tokDefset || tok == tokMulticlass
}

func (tok token) startsStatement() bool {
	return tok.declaresName() || tok == tokAssert || tok == tokDump || tok == tokForeach || tok == tokIf || tok == tokLet
}

func statementKeywords(yield func(string) bool) {
	for tok := tokAssert; tok <= tokTrue; tok++ {
		if (tok.startsStatement() || tok == tokInclude) && !yield(spellings[tok]) {
			return
		}
	}
}
