package hooks

import "github.com/tdgo/tdgo/runtime"

// A bank is the registers of one kind and width, as X86Registers.td numbers them.
type bank uint8

const (
	bank8 bank = iota
	bank16
	bank32
	bank64
	bankXMM
	bankOther
)

// A regNumber is how an instruction names a register within its bank.
type regNumber uint8

const (
	accumulator  regNumber = 0
	stackPointer regNumber = 4
	framePointer regNumber = 5
)

// field returns the part of n that ModRM, SIB or an opcode holds.
func (n regNumber) field() byte { return byte(n & 7) }

// extension returns the part of n that a prefix holds.
func (n regNumber) extension() byte { return byte(n >> 3) }

// locate returns the bank and number of r, which are bankOther and 0 unless it is a physical register.
func (s *Selector) locate(r runtime.Reg) (bank, regNumber) {
	info := s.Description().Register(r)
	if info == nil {
		return bankOther, 0
	}
	return bank(info.Encoding >> 4), regNumber(info.Encoding & 15)
}

// resized returns the general register that overlaps r and is in a bank. It returns any other r as it is.
func (s *Selector) resized(r runtime.Reg, to bank) runtime.Reg {
	from, number := s.locate(r)
	if from > bank64 {
		return r
	}
	whole := [...]runtime.Reg{RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15}[number]
	if to == bank64 {
		return whole
	}
	return s.Description().SubRegister(whole, [...]runtime.SubRegIndex{Sub_8bit, Sub_16bit, Sub_32bit}[to])
}
