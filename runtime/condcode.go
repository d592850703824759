package runtime

import (
	"strconv"
	"strings"
)

// A CondCode is the comparison that a SetCC node makes.
type CondCode uint8

// The comparisons. On floats, the result of the first six is undefined if
// either operand is NaN.
const (
	SetEQ CondCode = iota
	SetNE
	SetLT // signed
	SetLE
	SetGT
	SetGE
	SetULT // unsigned; for floats, also true if either is NaN
	SetULE
	SetUGT
	SetUGE
	SetOEQ // floats only: false if either is NaN
	SetONE
	SetOLT
	SetOLE
	SetOGT
	SetOGE
	SetUEQ // floats only: true if either is NaN
	SetUNE
	SetO  // neither is NaN
	SetUO // either is NaN
	numCondCodes
)

var condCodeIdents = [numCondCodes]string{
	"SetEQ", "SetNE", "SetLT", "SetLE", "SetGT", "SetGE",
	"SetULT", "SetULE", "SetUGT", "SetUGE",
	"SetOEQ", "SetONE", "SetOLT", "SetOLE", "SetOGT", "SetOGE",
	"SetUEQ", "SetUNE", "SetO", "SetUO",
}

// LookupCondCode returns the condition code with a name such as "SETEQ", in either case.
func LookupCondCode(name string) (CondCode, bool) {
	for cc, ident := range condCodeIdents {
		if strings.EqualFold(ident, name) {
			return CondCode(cc), true
		}
	}
	return 0, false
}

// String returns a name such as "seteq".
func (cc CondCode) String() string { return strings.ToLower(cc.ident()) }

// GoString returns cc as a Go expression.
func (cc CondCode) GoString() string { return "runtime." + cc.ident() }

func (cc CondCode) ident() string {
	if cc >= numCondCodes {
		return "CondCode(" + strconv.Itoa(int(cc)) + ")"
	}
	return condCodeIdents[cc]
}

func (cc CondCode) isFloatOnly() bool { return cc >= SetOEQ }

// IsUnsigned reports whether cc orders integers as unsigned.
func (cc CondCode) IsUnsigned() bool { return SetULT <= cc && cc <= SetUGE }

// Swapped returns the comparison that gives the same result with its operands exchanged.
func (cc CondCode) Swapped() CondCode {
	switch cc {
	case SetLT, SetLE, SetULT, SetULE, SetOLT, SetOLE:
		return cc + (SetGT - SetLT)
	case SetGT, SetGE, SetUGT, SetUGE, SetOGT, SetOGE:
		return cc - (SetGT - SetLT)
	}
	return cc
}

// Inverse returns the comparison that gives the opposite result on operands of the given kind.
func (cc CondCode) Inverse(kind TypeKind) CondCode {
	pairs := [...][2]CondCode{
		{SetEQ, SetNE}, {SetLT, SetGE}, {SetLE, SetGT}, {SetOEQ, SetUNE}, {SetONE, SetUEQ}, {SetO, SetUO},
		{SetOLT, SetUGE}, {SetOLE, SetUGT}, {SetOGT, SetULE}, {SetOGE, SetULT},
	}
	if kind != Float && cc.IsUnsigned() {
		return SetULT + SetUGE - cc
	}
	for _, pair := range pairs {
		if cc == pair[0] || cc == pair[1] {
			return pair[0] + pair[1] - cc
		}
	}
	return cc
}
