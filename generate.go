// Package tdgo turns a TableGen target description into a native Go
// instruction selector.
//
// The command is [github.com/tdgo/tdgo/gen/tdgo]. The code that it writes
// works on the DAGs of [github.com/tdgo/tdgo/runtime].
package tdgo

//go:generate go run ./gen/tdgo -target riscv -o targets/riscv
//go:generate go run ./gen/tdgo -target x86 -o targets/x86
//go:generate go run ./gen/tdgo -target runtime/impl/internal/tiny/tiny.td -o runtime/impl/internal/tiny
