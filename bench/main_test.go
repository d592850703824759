package main

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

func TestWritePageReplacesOnlyTheResults(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "performance.md")
	results := newTable("Method.", "input", "gain")
	results.add("a<b", results.gain("a<b", 0.3))
	write := func(page string) (string, error) {
		if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
		err := writePage(folder, "Machine.", []*table{results})
		written, _ := os.ReadFile(path)
		return string(written), err
	}
	page, err := write("head\n" + resultsBegin + "\nstale\n" + resultsEnd + "\ntail\n")
	if err != nil || !strings.HasPrefix(page, "head\n") || !strings.HasSuffix(page, "\ntail\n") ||
		strings.Contains(page, "stale") || !strings.Contains(page, "| a<b | 0.30× |") {
		t.Errorf("got %q, %v", page, err)
	}
	if again, _ := write(page); again != page {
		t.Errorf("a second run gives %q", again)
	}
	if page, err := write("no marks"); err == nil || page != "no marks" {
		t.Errorf("without marks: got %q, %v", page, err)
	}
	if picture := chart([]*table{results}); xml.Unmarshal([]byte(picture), new(struct{})) != nil || strings.Contains(picture, "%!") {
		t.Errorf("the chart is malformed:\n%s", picture)
	}
}

func TestChoices(t *testing.T) {
	if rows, err := parseRows("6,1"); err != nil || !slices.Equal(rows, []int{6, 1}) {
		t.Errorf("got %v, %v", rows, err)
	}
	for _, bad := range []string{"0", "8", "1,", "x"} {
		_, rowErr := parseRows(bad)
		if _, programErr := choosePrograms(bad); rowErr == nil || programErr == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func TestAWrongOutputStopsTheRun(t *testing.T) {
	cores, err := allowedCores()
	if err != nil {
		t.Skip("needs taskset")
	}
	b := bench{repeat: 1, cores: cores}
	if _, err := b.runTimes(program{}, []string{"echo", "right"}, []string{"echo", "right"}); err != nil && !errors.Is(err, errNoise) {
		t.Error(err)
	}
	if _, err := b.runTimes(program{}, []string{"echo", "wrong"}, []string{"echo", "right"}); err == nil || errors.Is(err, errNoise) {
		t.Error("a wrong output passes")
	}
}

// The counts of instructions do not vary, so they can be a test.
func TestKernelsStayNearLLC(t *testing.T) {
	for _, tool := range []string{"llc-22", "clang-22", "ld.lld-22", "qemu-riscv64"} {
		testenv.Tool(t, tool)
	}
	results, err := (&bench{work: t.TempDir()}).kernelCounts()
	if err != nil {
		t.Fatal(err)
	}
	if len(results.gains) != 10 || slices.ContainsFunc(results.gains, func(g gain) bool { return 1/g.factor > 1.15 }) {
		t.Errorf("want ten kernels within 15%% of llc:\n%s", results)
	}
}
