// Package hooks is the part of the RISC-V target that no pattern can express.
//
// tdgo copies the other files here into each package that it generates for this
// target. This one stands in for the generated names, so that the hooks can be
// compiled and checked where they are. Do not import it: none of its names is
// promised, and its Selector selects nothing.
package hooks

import "github.com/tdgo/tdgo/targets/riscv"

// Selector stands in for the generated type.
type Selector struct{ riscv.Selector }

// The generated constants that the hooks use.
//
//nolint:revive // They are named as their records are.
const (
	ADD               = riscv.ADD
	ADDI              = riscv.ADDI
	ADDIW             = riscv.ADDIW
	AND               = riscv.AND
	ANDI              = riscv.ANDI
	BEQ               = riscv.BEQ
	BGE               = riscv.BGE
	BGEU              = riscv.BGEU
	BINVI             = riscv.BINVI
	BLT               = riscv.BLT
	BLTU              = riscv.BLTU
	BNE               = riscv.BNE
	BSETI             = riscv.BSETI
	CALL              = riscv.CALL
	C_JR              = riscv.C_JR
	FENCE             = riscv.FENCE
	FLD               = riscv.FLD
	FLW               = riscv.FLW
	FPR32             = riscv.FPR32
	FPR32C            = riscv.FPR32C
	FPR64             = riscv.FPR64
	FPR64C            = riscv.FPR64C
	FSD               = riscv.FSD
	FSGNJ_D           = riscv.FSGNJ_D
	FSGNJ_S           = riscv.FSGNJ_S
	FSW               = riscv.FSW
	GPR               = riscv.GPR
	GPRC              = riscv.GPRC
	J                 = riscv.J
	JALR              = riscv.JALR
	JR                = riscv.JR
	J_FAR             = riscv.J_FAR
	J_WIDE            = riscv.J_WIDE
	LB                = riscv.LB
	LD                = riscv.LD
	LD_POOL           = riscv.LD_POOL
	LH                = riscv.LH
	LLA               = riscv.LLA
	LR_D              = riscv.LR_D
	LR_W              = riscv.LR_W
	LUI               = riscv.LUI
	LW                = riscv.LW
	OR                = riscv.OR
	PseudoJumpTable   = riscv.PseudoJumpTable
	PseudoPartAdd     = riscv.PseudoPartAdd
	PseudoPartAnd     = riscv.PseudoPartAnd
	PseudoPartCmpSwap = riscv.PseudoPartCmpSwap
	PseudoPartMax     = riscv.PseudoPartMax
	PseudoPartMaxU    = riscv.PseudoPartMaxU
	PseudoPartMin     = riscv.PseudoPartMin
	PseudoPartMinU    = riscv.PseudoPartMinU
	PseudoPartNand    = riscv.PseudoPartNand
	PseudoPartOr      = riscv.PseudoPartOr
	PseudoPartSwap    = riscv.PseudoPartSwap
	PseudoPartXor     = riscv.PseudoPartXor
	RISCVISD_POOLED   = riscv.RISCVISD_POOLED
	SB                = riscv.SB
	SC_D              = riscv.SC_D
	SC_W              = riscv.SC_W
	SD                = riscv.SD
	SH                = riscv.SH
	SH2ADD            = riscv.SH2ADD
	SLL               = riscv.SLL
	SLLI              = riscv.SLLI
	SLLI_UW           = riscv.SLLI_UW
	SLLW              = riscv.SLLW
	SLTU              = riscv.SLTU
	SRL               = riscv.SRL
	SRLI              = riscv.SRLI
	SRLW              = riscv.SRLW
	SW                = riscv.SW
	UNIMP             = riscv.UNIMP
	X0                = riscv.X0
	X1                = riscv.X1
	X2                = riscv.X2
	X31               = riscv.X31
	XOR               = riscv.XOR
	XORI              = riscv.XORI
)
