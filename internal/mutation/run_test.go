package mutation_test

import (
	"cmp"
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/tdgo/tdgo/internal/mutation"
	"github.com/tdgo/tdgo/targets"
)

var (
	faults   = flag.Int("faults", 0, "how many faults to try")
	workers  = flag.Int("workers", 1, "how many faults to try at once")
	seed     = flag.Uint64("seed", 1, "from which the faults are drawn")
	only     = flag.String("only", "", "try only the faults whose description matches this regular expression")
	logPath  = flag.String("log", "", "keep results in this file, and go on from those that it has")
	fuzzTime = flag.String("survivor-fuzztime", "1m", "how long to fuzz each survivor, as for -fuzztime; 0 leaves them for a later run")
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func bundledSites(t *testing.T) (sites []mutation.Site) {
	t.Helper()
	for _, target := range targets.Names() {
		root, _ := targets.Root(target)
		sites = append(sites, must(mutation.Sites(t.Context(), targets.FS(), root, filepath.Join("../../targets", target, "hooks")))(t)...)
	}
	return sites
}

func TestMutants(t *testing.T) {
	if *faults == 0 {
		t.Skip("builds a back end for each fault; use -faults")
	}
	log := must(mutation.OpenLog(cmp.Or(*logPath, filepath.Join(t.TempDir(), "log"))))(t)
	defer log.Close()
	benches := make(chan *mutation.Bench, max(*workers, 1))
	first := must(mutation.NewBench(t.Context(), must(filepath.Abs("../.."))(t), t.TempDir()))(t)
	for range cap(benches) {
		benches <- must(first.Copy(t.TempDir()))(t)
	}
	// each replaces the results that are due with what try makes of their faults.
	each := func(results []mutation.Result, due mutation.Outcome, try func(*mutation.Bench, mutation.Fault) (mutation.Result, error)) {
		var group errgroup.Group
		var writing sync.Mutex
		for i, r := range results {
			if r.Outcome != due {
				continue
			}
			bench := <-benches
			group.Go(func() (err error) {
				defer func() { benches <- bench }()
				if results[i], err = try(bench, r.Fault); err != nil {
					return err
				}
				writing.Lock()
				defer writing.Unlock()
				t.Logf("%s: %s (%.1f s)", r.Fault, results[i].Outcome, results[i].CPU.Seconds())
				return log.Add(results[i])
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
	}
	sites, wanted := bundledSites(t), must(regexp.Compile(*only))(t)
	drawn := slices.DeleteFunc(mutation.Draw(sites, *seed), func(f mutation.Fault) bool { return !wanted.MatchString(f.String()) })

	var results []mutation.Result
	for left := *faults; left > 0 && len(drawn) > 0; {
		batch := make([]mutation.Result, min(left, len(drawn)))
		for i := range batch {
			batch[i], _ = log.Lookup(drawn[i])
			batch[i].Fault = drawn[i]
		}
		each(batch, "", func(b *mutation.Bench, f mutation.Fault) (mutation.Result, error) { return b.Try(t.Context(), f) })
		results, drawn = append(results, batch...), drawn[len(batch):]
		left -= len(slices.DeleteFunc(batch, func(r mutation.Result) bool { return !r.IsFault() }))
	}
	if *fuzzTime != "0" {
		each(results, mutation.Unfuzzed, func(b *mutation.Bench, f mutation.Fault) (mutation.Result, error) {
			return b.Fuzz(t.Context(), f, *fuzzTime)
		})
	}
	t.Logf("seed %d, of %d sites\n%s", *seed, len(sites), mutation.Summary(results))
}
