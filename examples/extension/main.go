// Extension adds an instruction, a node and two patterns to the RISC-V target
// from Average.td, then selects and encodes that instruction.
//
// It is a module of its own, as yours would be. From the root of tdgo:
//
//	go install ./gen/tdgo
//	cd examples/extension && go generate && go run .
package main

//go:generate tdgo -target riscv Average.td

import (
	"fmt"
	"log"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

func main() {
	subtarget, err := ParseSubtarget("rv64gc_xaverage")
	check(err)
	selector := Selector{Subtarget: subtarget}

	// The mean of a and b by the idiom, then of that and c by the new node.
	dag := NewDAG()
	a, b, c := dag.Input(runtime.I64, X10), dag.Input(runtime.I64, X11), dag.Input(runtime.I64, X12)
	half := dag.BinaryImm(runtime.Srl, dag.Binary(runtime.Xor, a, b), 1)
	mean := dag.Binary(runtime.Add, dag.Binary(runtime.And, a, b), half)
	dag.SetRoot(dag.Binary(Average, mean, c))
	check(selector.Select(dag))
	fmt.Print(dag)

	instr := isel.Instr{Opcode: AVGU, Operands: []isel.Operand{isel.Reg(X10), isel.Reg(X10), isel.Reg(X11)}}
	text, err := selector.AppendAsm(nil, &instr)
	check(err)
	code, err := selector.Encode(nil, &instr)
	check(err)
	fmt.Printf("%s is % x\n", text, code)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
