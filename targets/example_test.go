package targets_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

// This reads the records of a bundled target.
func Example() {
	root, _ := targets.Root("riscv")
	records, err := tdfront.Load(context.Background(), tdfront.Options{Roots: []tdfront.Root{{Name: root}}, FS: targets.FS()})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(root, records.Def("ADDI").IsA("Instruction"))
	// Output: riscv/RISCV.td true
}
