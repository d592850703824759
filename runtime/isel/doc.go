// Package isel takes a DAG to machine code, for a compiler that brings its own
// register allocator.
//
// The Selector of a generated package is a [Target]. For each block:
//
//  1. [Target.Legalize] leaves only operations that the target can select.
//  2. [Target.Select] turns them into instructions.
//  3. A [Scheduler] puts those in a [List], on virtual registers.
//  4. The caller gives each virtual register a physical one, as the operands'
//     classes, ties and early clobbers in the Description demand, with the help
//     of [Target.Spill] and [Target.Reload], and resolves the stack slots.
//  5. [Assemble] or [AppendAsm] turns the list into bytes or text.
//
// A target's hooks use this package too: they add an [Instr] to a [List], ask for
// [KnownBits], and give a [Framer]. To leave allocation, frames and linking to
// tdgo, use [github.com/tdgo/tdgo/runtime/codegen].
package isel
