//go:build tdgo_vendored

package main

// No build has this file, but go mod vendor follows its imports. So a module
// with a tool line gets all that generated code needs, even before it has any.
import (
	_ "github.com/tdgo/tdgo/runtime/impl"
	_ "github.com/tdgo/tdgo/runtime/iseltest"
)
