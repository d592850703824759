package testenv

import "testing"

// AllocsPerRun is [testing.AllocsPerRun]. With the race detector it only runs f, and
// returns 0: the compiler then allocates where it otherwise does not, as for append(s, make(...)...).
func AllocsPerRun(t testing.TB, runs int, f func()) float64 {
	t.Helper()
	if detectsRaces {
		t.Log("allocations are not counted under -race")
		f()
		return 0
	}
	return testing.AllocsPerRun(runs, f)
}
