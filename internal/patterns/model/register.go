package model

import "slices"

// A Register is a physical register. The members of a RegisterTuples record
// are registers too, with that record as their own.
type Register struct {
	Def
	Index      int // in Target.Registers
	AsmName    string
	AltNames   []string
	HWEncoding uint64
	Constant   bool // it always reads the same
	SubRegs    []SubRegister
	Aliases    []*Register
	Classes    []*RegisterClass // those that hold it
}

// Holds reports whether part is r, or a part of it at any depth.
func (r *Register) Holds(part *Register) bool {
	return slices.Contains(reachable([]*Register{r}, (*Register).parts), part)
}

func (r *Register) parts() (parts []*Register) {
	for _, sub := range r.SubRegs {
		parts = append(parts, sub.Register)
	}
	return parts
}

// A SubRegister is a direct part of a register.
type SubRegister struct {
	Index    *SubRegIndex
	Register *Register
}

// A SubRegIndex names a part of a register.
type SubRegIndex struct {
	Def
	Index        int // in Target.SubRegIndices
	Size, Offset int // in bits; -1 if unknown
	ComposedOf   []*SubRegIndex
}

// A RegisterClass is a set of registers that can hold the same types.
type RegisterClass struct {
	Def
	Index       int         // in Target.RegisterClasses
	Members     []*Register // in allocation order
	Types       []ByMode[*ValueType]
	CopyCost    int // negative if it must not be copied
	Allocatable bool
}
