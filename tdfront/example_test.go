package tdfront_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/tdgo/tdgo/tdfront"
)

// This back end turns a table of errors into Go, and checks it on the way.
func Example() {
	files := fstest.MapFS{"errors.td": {Data: []byte(`
class Error<int status, string text> { int Status = status; string Text = text; }
def NotFound : Error<404, "no such page">;
foreach i = 1...2 in def Retry#i : Error<!add(500, i), "attempt " # i>;
def Teapot : Error<4180, "short and stout">;
`)}}
	records, err := tdfront.Load(context.Background(), tdfront.Options{FS: files, Roots: []tdfront.Root{{Name: "errors.td"}}})
	if err != nil {
		log.Fatal(err)
	}
	var read tdfront.Reader
	for _, def := range records.DerivedFrom("Error") {
		status := read.Int(def, "Status")
		if status > 599 {
			read.Diagnostics = append(read.Diagnostics, tdfront.Warningf(def.Pos(), "%d is no HTTP status", status))
			continue
		}
		fmt.Printf("var Err%s = Error{%d, %q}\n", def.Name(), status, read.Text(def, "Text"))
	}
	if err := read.Diagnostics.Render(os.Stdout, false); err != nil {
		log.Fatal(err)
	}
	// Output:
	// var ErrNotFound = Error{404, "no such page"}
	// var ErrRetry1 = Error{501, "attempt 1"}
	// var ErrRetry2 = Error{502, "attempt 2"}
	// errors.td:5:5: warning: 4180 is no HTTP status
	// def Teapot : Error<4180, "short and stout">;
	//     ^
}
