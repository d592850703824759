// Package batch spreads numbered jobs over the processors.
package batch

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Size is how many consecutive jobs a worker takes at once. Neighbouring
// records are alike, so this keeps a worker's caches warm.
const Size = 64

// Run does jobs 0 to n-1. Each goroutine calls newWorker once, and then the
// function that it returns for each of its jobs, in rising order. If that
// returns false, its goroutine stops and no further batch is begun, but every
// earlier batch is still worked on. The only error is that of ctx.
func Run(ctx context.Context, n int, newWorker func() func(job int) bool) error {
	var (
		next    atomic.Int64
		stopped atomic.Bool
		workers sync.WaitGroup
	)
	for range min(runtime.GOMAXPROCS(0), (n+Size-1)/Size) {
		work := newWorker()
		workers.Add(1)
		go func() {
			defer workers.Done()
			for !stopped.Load() {
				first := int(next.Add(Size)) - Size
				for job := first; job < first+Size; job++ {
					if job >= n || ctx.Err() != nil || !work(job) {
						stopped.Store(true)
						return
					}
				}
			}
		}()
	}
	workers.Wait()
	return ctx.Err()
}
