package batch

import (
	"slices"
	"testing"
)

func TestRunDoesEachJobOnce(t *testing.T) {
	for _, n := range []int{0, 1, Size, 10*Size + 1} {
		done := make([]int, n)
		err := Run(t.Context(), n, func() func(int) bool {
			return func(job int) bool { done[job]++; return true }
		})
		if err != nil || !slices.Equal(done, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d jobs: done %v, error %v", n, done, err)
		}
	}
}

func TestStopFinishesEarlierJobs(t *testing.T) {
	const last = 5*Size + 3
	done := make([]bool, 100*Size)
	err := Run(t.Context(), len(done), func() func(int) bool {
		return func(job int) bool { done[job] = true; return job != last }
	})
	if first := slices.Index(done, false); err != nil || first != last+1 {
		t.Errorf("the first job left is %d, want %d; error %v", first, last+1, err)
	}
}
