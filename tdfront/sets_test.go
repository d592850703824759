package tdfront_test

import (
	"io"
	"testing"

	"github.com/tdgo/tdgo/tdfront"
)

const setPrelude = `class Set<dag d> { dag Elements = d; }
def add; def sub; def and; def shl; def decimate; def sequence; def sequense; def R0; def R1;
`

func TestWrongSets(t *testing.T) {
	for set, want := range map[string]string{
		"?":                              "3:5: error: S needs a value for its field Elements",
		"(add R0, 1)":                    "3:22: error: a set is a def, a list or a dag, not 1",
		"(add S)":                        "3:18: error: the set S contains itself",
		"(sequense)":                     "3:14: error: unknown set operator sequense; did you mean sequence?",
		"(sub R0)":                       "sub needs two sets",
		"(and R0, R0, R0)":               "and needs two sets",
		"(sub 1, R0)":                    "not 1",
		"(shl R0)":                       "shl needs a set and a number",
		"(shl 1, 1)":                     "not 1",
		"(shl R0, -1)":                   "shl cannot take -1 as its number",
		"(decimate R0, 0)":               "decimate cannot take 0",
		`(sequence "R%u", 0)`:            "sequence needs a format, a first and a last number",
		`(sequence "R%s", 0, 1)`:         "sequence needs a format of one number",
		`(sequence "R%u", 0, 1, 0)`:      "sequence needs a number from 1 to",
		`(sequence "R%u", 0, 999999999)`: "this sequence names R2, but there is no such def",
	} {
		records := load(t, source(setPrelude+"def S : Set<"+set+">;\ndef T : Set<(add S)>;"))
		wantOne(t, asDiagnostics(t, records.WriteSets(io.Discard)), want)
	}
}

func TestSetsOfTheCallersElements(t *testing.T) {
	records := load(t, source(setPrelude+`class Pairs; def P : Pairs; def S : Set<(add R1, P, P)>;`))
	sets := tdfront.NewSets(records, (*tdfront.Record).Name)
	sets.ExpandField("Set", "Elements")
	calls := 0
	sets.Expand("Pairs", func(*tdfront.Record) ([]string, error) {
		calls++
		return []string{"R0_R1", "R1", "R0_R1"}, nil
	})
	members, err := sets.Evaluate(records.Def("S"), tdfront.Pos{})
	wantText(t, members, "[R1 R0_R1]", err, "<nil>", calls, "1")
}
