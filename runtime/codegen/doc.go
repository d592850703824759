// Package codegen compiles functions to machine code, for a bundled
// target or any other [Target].
//
// A [Builder] or [Parse] makes a [Function], which knows no target. A [Compiler]
// turns it into [Code]: bytes, relocations, and tables from offsets back to the
// user's tags. A [Linker] joins the code of many functions, and package jit runs it.
// An [Interpreter] runs the same functions on any machine.
//
// The same function, target and options give the same bytes on every run and host.
package codegen
