package impl_test

import (
	"fmt"
	"log"

	"github.com/tdgo/tdgo/runtime/impl"
)

// Generated code declares constant tables, and its functions call methods of
// those. This is how ParseSubtarget works.
func Example() {
	const multiply, float, double = 0, 1, 2
	catalog := impl.Catalog{
		Implies: [][]impl.Feature{multiply: nil, float: nil, double: {float}},
		Names: []impl.Name{
			{Text: "mul", Features: []impl.Feature{multiply}},
			{Text: "float", Features: []impl.Feature{float}},
			{Text: "double", Features: []impl.Feature{double}},
		},
	}
	choice, err := catalog.Parse("double")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(choice.Has[multiply], choice.Has[float], choice.Has[double])
	// Output: false true true
}
