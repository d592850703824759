// Package mctest compares a target's printer and encoder with llvm-mc.
//
// It knows of operands only what the target's errors tell it: it offers each
// place every register and a wide range of integers, in range or not. Whatever
// the target encodes, llvm-mc must assemble from the target's text, to the same
// bytes. So what llvm-mc refuses, the target must refuse.
package mctest

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Target is the part of an isel.Target that is compared.
type Target interface {
	Description() *runtime.Description
	Encode(code []byte, instr *isel.Instr) ([]byte, error)
	AppendAsm(text []byte, instr *isel.Instr) ([]byte, error)
}

// A Config says what to compare.
type Config struct {
	Target   Target
	Triple   string
	Features string // as for llvm-mc -mattr

	// Equivalent allows other bytes than llvm-mc's, if they decode alike and are no longer.
	Equivalent bool
	// WholeRanges demands that, just past each range of integers, llvm-mc has no encoding that the target lacks.
	WholeRanges bool
	// Stricter, if set, excuses the target for refusing what llvm-mc assembles.
	Stricter func(instr *isel.Instr, err error) bool
	// Mutations is about how many cases explore the instructions that have
	// encodings of several lengths. The default is 100,000.
	Mutations int
}

// A Result says what was compared.
type Result struct {
	Covered     []runtime.Opcode
	Unavailable []runtime.Opcode // for want of a feature

	Identical  int // cases with llvm-mc's bytes
	Equivalent int // cases with other bytes, as Config.Equivalent allows
	Refused    int // cases that the target would neither print nor encode
	BothRefuse int // cases that were shown to llvm-mc, and that neither encodes
}

const llvmMC = "llvm-mc-22"

// Compare tries every instruction but the pseudo-instructions. It skips the test if there is no llvm-mc.
func Compare(t testing.TB, config Config) Result {
	t.Helper()
	c := newComparison(t, config, llvmMC, "")
	var encoded, refused []sample
	samples, probes := c.samples()
	for _, s := range samples {
		if s.err == nil {
			encoded = append(encoded, s)
		} else {
			refused = append(refused, s)
		}
	}
	c.compareEncoded(encoded)
	for i, theirs := range c.assemble(refused) {
		if theirs.complaint != "" {
			c.BothRefuse++
		} else {
			c.refusedAlone(refused[i], theirs)
		}
	}
	if c.WholeRanges {
		c.compareProbes(probes)
	}
	if c.Identical == 0 {
		t.Errorf("no instruction has the same bytes as with llvm-mc")
	}
	t.Logf("%d instructions (%d more need other features): %d cases identical, %d equivalent, %d refused, %d refused by both; %d instructions differ",
		len(c.Covered), len(c.Unavailable), c.Identical, c.Result.Equivalent, c.Refused, c.BothRefuse, len(c.faults))
	return c.Result
}

// CompareGNU demands that GNU as, after a header, gives the target's bytes for each
// instruction that the target encodes, apart from any that skips accepts.
func CompareGNU(t testing.TB, config Config, as, header string, skips func(*isel.Instr) bool) {
	t.Helper()
	c := newComparison(t, config, as, header)
	samples, _ := c.samples()
	c.compareEncoded(slices.DeleteFunc(samples, func(s sample) bool { return s.err != nil || skips(&s.instr) }))
	if c.Identical == 0 {
		t.Errorf("no instruction has the same bytes as with %s", as)
	}
	t.Logf("%d cases identical, %d equivalent; %d instructions differ", c.Identical, c.Result.Equivalent, len(c.faults))
}

type comparison struct {
	testing.TB
	Config
	Result
	assembler, header string

	faults  map[runtime.Opcode]int
	reached map[string]bool // what llvm-mc makes of the samples that the target encodes
}

// newComparison skips the test if the assembler is not installed.
func newComparison(t testing.TB, config Config, assembler, header string) *comparison {
	t.Helper()
	testenv.Tool(t, assembler)
	return &comparison{TB: t, Config: config, assembler: assembler, header: header, faults: map[runtime.Opcode]int{}, reached: map[string]bool{}}
}

// A sample is an instruction that the target prints.
type sample struct {
	instr isel.Instr
	text  string
	code  []byte
	err   error // of encoding it
}

// fault fails the test, with a message for the first few samples of an instruction.
func (c *comparison) fault(s sample, format string, args ...any) {
	c.Helper()
	const perInstruction, instructions = 2, 40
	if c.faults[s.instr.Opcode]++; c.faults[s.instr.Opcode] <= perInstruction && len(c.faults) <= instructions {
		c.Errorf("%s: %q: %s", c.Target.Description().OpcodeName(s.instr.Opcode), s.text, fmt.Sprintf(format, args...))
	}
}

func (c *comparison) refusedAlone(s sample, theirs outcome) {
	c.Helper()
	if c.Stricter == nil || !c.Stricter(&s.instr, s.err) {
		c.fault(s, "llvm-mc gives % x, but we refuse it: %v", theirs.code, s.err)
	}
}

func (c *comparison) compareEncoded(samples []sample) {
	c.Helper()
	var agreed []byte
	var others []sample
	var codes [][]byte // ours and theirs, for each of others
	for i, theirs := range c.assemble(samples) {
		c.reached[string(theirs.code)] = true
		switch s := samples[i]; {
		case theirs.complaint != "":
			c.fault(s, "we give % x, but %s refuses it: %s", s.code, c.assembler, theirs.complaint)
		case bytes.Equal(s.code, theirs.code):
			c.Identical++
			agreed = s.code
		case c.Config.Equivalent && len(s.code) <= len(theirs.code):
			others, codes = append(others, s), append(codes, s.code, theirs.code)
		default:
			c.fault(s, "we give % x, and %s % x", s.code, c.assembler, theirs.code)
		}
	}
	if len(others) == 0 || agreed == nil {
		return
	}
	texts := c.disassemble(codes, agreed)
	for i, s := range others {
		if ours, theirs := texts[2*i], texts[2*i+1]; len(ours) == 0 || !slices.Equal(ours, theirs) {
			c.fault(s, "we give % x, which is %q, and %s % x, which is %q", s.code, ours, c.assembler, codes[2*i+1], theirs)
		} else {
			c.Result.Equivalent++
		}
	}
}
