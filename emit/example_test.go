package emit_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/tdgo/tdgo/emit"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

const toy = `include "llvm/Target/Target.td"
def R0 : Register<"r0">;
def GPR : RegisterClass<"Toy", [i32], 32, (add R0)>;
def SUB : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a, GPR:$b); }
def : Pat<(sub GPR:$a, GPR:$b), (SUB $a, $b)>;
def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }
`

// This generates a back end with no file on disk and no go command.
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
	plan, _, err := target.Plan(nil)
	if err != nil {
		log.Fatal(err)
	}
	files, err := emit.New(plan, emit.Package{Name: "toy"}).Files(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range files {
		if strings.Contains(string(file.Text), "func (s *Selector) SelectCode(") {
			fmt.Println(file.Name)
		}
	}
	// Output: tdgo_selector.go
}
