package flat

import (
	"slices"
	"testing"
)

func TestTableKeepsItsValuesAsItGrows(t *testing.T) {
	var table Table[uint64, int]
	var want []int
	for i := range 1000 {
		key := uint64(i+1) << 20
		if _, ok := table.Get(key); ok {
			t.Fatalf("%#x has a value before it is set", key)
		}
		table.Set(key, i)
		want = append(want, i)
	}
	for _, i := range want {
		if got, ok := table.Get(uint64(i+1) << 20); !ok || got != i {
			t.Errorf("value %d is %d, %v", i, got, ok)
		}
	}
	if got := slices.Sorted(table.Values()); !slices.Equal(got, want) {
		t.Errorf("the values are %v", got)
	}
}

func TestZeroedReusesMemory(t *testing.T) {
	old := []int{1, 2, 3}
	if got := Zeroed(old, 2); !slices.Equal(got, []int{0, 0}) || &got[0] != &old[0] {
		t.Errorf("got %v, or other memory", got)
	}
}
