package impl

import (
	"io/fs"
	"slices"
	"testing"
)

func TestHost(t *testing.T) {
	const base, a, b, bf16 = 0, 1, 2, 3
	catalog := Catalog{
		Implies: [][]Feature{base: nil, a: nil, b: {a}, bf16: nil},
		Names: []Name{
			{Text: "m64", IsBase: true, TakesLetters: true}, {Text: "a", Features: []Feature{a}}, {Text: "b", Features: []Feature{b}},
			{Text: "bf16", Features: []Feature{bf16}}, {Text: "cpu", Features: []Feature{bf16}, Processor: 1},
		},
		Hosts: []Host{{Arch: "m", Key: "flags", Base: []Feature{base}}},
	}
	for info, want := range map[string][]bool{
		"model\t: b\nflags\t: x a avx_bf16 cpu\nvmx flags\t: b\n": {true, true, false, false},
		"flags : b bf16\nflags : b bf16\nflags : a bf16\n":        {true, true, false, true},
		"flags : m64xb_zother_bf16":                               {true, true, true, true},
		"flags :\n":                                               {true, false, false, false},
		"model : b\n":                                             nil,
	} {
		got, err := catalog.host("m", func() ([]byte, error) { return []byte(info), nil })
		if !slices.Equal(got.Has, want) || (err == nil) != (want != nil) {
			t.Errorf("%q gives %v, %v; want %v", info, got.Has, err, want)
		}
	}
	if _, err := catalog.host("m", func() ([]byte, error) { return nil, fs.ErrNotExist }); err == nil {
		t.Error("no error without the file")
	}
}
