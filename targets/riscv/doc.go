// Package riscv is the back end that tdgo generates from the RISC-V description
// in this folder, for those who would rather import it than generate their own.
//
// A [Selector] is the whole back end. Give it a DAG from [NewDAG], as packages
// runtime and isel describe, or give it to package codegen or jit as the target.
// The constants name the instructions, registers and classes as the description
// does. Their names are stable, and their numbers are not.
//
// The zero [Subtarget] is RV32I. Its fields, or [ParseSubtarget], turn on 64 bits
// and the extensions.
package riscv
