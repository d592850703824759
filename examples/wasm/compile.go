package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tdgo/tdgo/examples/wasm/internal/engine"
	"github.com/tdgo/tdgo/examples/wasm/internal/module"
)

// printCompilation compiles a module, and prints the sizes and the times.
func printCompilation(w io.Writer, source []byte, options engine.Options) error {
	start := time.Now()
	compiled, err := engine.Compile(source, options)
	if err != nil {
		return err
	}
	elapsed := time.Since(start)

	m, bodies, code := compiled.Module(), 0, 0
	for _, f := range m.Funcs {
		bodies += f.Size()
	}
	for _, c := range compiled.Codes {
		code += len(c.Bytes)
	}
	var text strings.Builder
	count := func(name string, n int, unit string) { fmt.Fprintf(&text, "%-14s %10d%s\n", name, n, unit) }
	duration := func(name string, d time.Duration) { fmt.Fprintf(&text, "%-14s %10.3f ms\n", name, d.Seconds()*1000) }
	count("functions", len(m.Funcs)-int(m.Imported(module.FuncKind)), "")
	count("module", len(source), " bytes")
	count("bodies", bodies, " bytes")
	count("machine code", code, " bytes")
	count("workers", compiled.Workers, "")
	var total time.Duration
	for _, phase := range compiled.Times {
		duration(strings.ToUpper(phase.Name[:1])+phase.Name[1:], phase.Duration)
		total += phase.Duration
	}
	if options.Time {
		duration("all phases", total)
	}
	duration("elapsed", elapsed)
	_, err = io.WriteString(w, text.String())
	return err
}
