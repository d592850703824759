package gen_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/tdgo/tdgo/gen"
)

// This does what tdgo -print-enums -class=Color does. With Target set and no
// Action, Run writes a back end.
func Example() {
	report, err := gen.Run(context.Background(), gen.Options{
		Action: gen.PrintEnums,
		Class:  "Color",
		Stdin:  strings.NewReader(`class Color; def Red : Color; def Green : Color;`),
		Stdout: os.Stdout,
	})
	if err := report.Diagnostics.Render(os.Stderr, false); err != nil {
		log.Fatal(err)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output: Green, Red,
}
