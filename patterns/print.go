package patterns

import (
	"io"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// WritePatterns lists the patterns, best first, as -print-patterns does.
// The Src: and Dst: lines are spelt as llvm-tblgen -gen-dag-isel spells them.
// If: has the pattern's predicates and its mode, if there are any. The default mode
// is written as "not mode RV64".
func (t *Target) WritePatterns(w io.Writer) error {
	const perBuffer = 512
	buffers := make([][]byte, runtime.GOMAXPROCS(0))
	for round := range slices.Chunk(t.model().Patterns, perBuffer*len(buffers)) {
		var printers sync.WaitGroup
		filled := 0
		for patterns := range slices.Chunk(round, perBuffer) {
			buffer := &buffers[filled]
			filled++
			printers.Add(1)
			go func() {
				defer printers.Done()
				*buffer = appendPatterns((*buffer)[:0], patterns)
			}()
		}
		printers.Wait()
		for _, buffer := range buffers[:filled] {
			if _, err := w.Write(buffer); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendPatterns(b []byte, patterns []*model.Pattern) []byte {
	for _, p := range patterns {
		b = append(append(p.Append(b), "At:  "...), p.Pos.File().Name()...)
		b = append(strconv.AppendInt(append(b, ':'), int64(p.Pos.Line()), 10), "\n\n"...)
	}
	return b
}
