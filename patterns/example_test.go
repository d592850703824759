package patterns_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

const toy = `include "llvm/Target/Target.td"
def R0 : Register<"r0">;
def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;
class Binary : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a, GPR:$b); }
def SUB : Binary;
def : Pat<(sub GPR:$a, GPR:$b), (SUB $a, $b)>;
def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }
`

// This lists a target's patterns with their inferred types, and vets them.
func Example() {
	ctx := context.Background()
	records, err := tdfront.Load(ctx, tdfront.Options{Roots: []tdfront.Root{{Name: "toy.td", Text: []byte(toy)}}, Fallback: targets.FS()})
	if err != nil {
		log.Fatal(err)
	}
	target, _, err := patterns.Load(ctx, records)
	if err != nil {
		log.Fatal(err)
	}
	if err := target.WritePatterns(os.Stdout); err != nil {
		log.Fatal(err)
	}
	fmt.Println("findings:", len(target.Vet().Findings))
	// Output:
	// Src: (sub:{ *:[i32] } GPR:{ *:[i32] }:$a, GPR:{ *:[i32] }:$b) - Complexity = 3
	// Dst: (SUB:{ *:[i32] } ?:{ *:[i32] }:$a, ?:{ *:[i32] }:$b)
	// At:  toy.td:6
	//
	// findings: 0
}
