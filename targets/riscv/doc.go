// Package riscv is the back end that tdgo generates from the RISC-V description
// in this folder, for those who would rather import it than generate their own.
//
// The zero [Subtarget] is RV32I. Its fields turn on 64 bits and the extensions.
package riscv
