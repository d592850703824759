// Package x86 is the back end that tdgo generates from the x86-64 description
// in this folder, for those who would rather import it than generate their own.
//
// A [Selector] is the whole back end. Give it a DAG from [NewDAG], as packages
// runtime and isel describe, or give it to package codegen or jit as the target.
// The constants name the instructions, registers and classes as the description
// does. Their names are stable, and their numbers are not.
//
// The zero [Subtarget] is x86-64-v1. [ParseSubtarget] and [HostSubtarget] give others.
package x86
