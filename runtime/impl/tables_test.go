package impl_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl/internal/tiny"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestRegisterInfo(t *testing.T) {
	d := new(tiny.Selector).Description()
	for index, want := range map[runtime.SubRegIndex]runtime.Reg{
		0: tiny.P0, tiny.Even: tiny.R0, tiny.Odd: tiny.R1, tiny.Lo: tiny.L0, tiny.Odd_lo: tiny.L1, 99: runtime.NoReg,
	} {
		equal(t, "a part of P0", d.SubRegister(tiny.P0, index), want)
	}
	equal(t, "aliases of H1", d.Aliases(tiny.H1), []runtime.Reg{tiny.R1, tiny.P0})
	equal(t, "aliases of R2", d.Aliases(tiny.R2), []runtime.Reg{tiny.L2, tiny.H2})
	equal(t, "aliases of FLAGS", d.Aliases(tiny.FLAGS), []runtime.Reg{tiny.CARRY})
	equal(t, "NoReg overlaps itself", d.Overlaps(runtime.NoReg, runtime.NoReg), false)
	equal(t, "R0 is constant", d.Register(tiny.R0).Constant, true)

	gpr, flags := d.Class(tiny.GPR), d.Class(tiny.Flags)
	equal(t, "allocation order", gpr.Registers, []runtime.Reg{tiny.R1, tiny.R2, tiny.R3, tiny.R4, tiny.R5, tiny.R6, tiny.R7, tiny.R0})
	equal(t, "members", []bool{gpr.Contains(tiny.R0), gpr.Contains(tiny.L0), gpr.Contains(runtime.Virtual(1))}, []bool{true, false, false})
	equal(t, "spill sizes", []int{gpr.SpillSize, d.Class(tiny.Upper).SpillSize, d.Class(tiny.Half).SpillSize}, []int{8, 8, 2})
	equal(t, "copy costs", []int{gpr.CopyCost, flags.CopyCost}, []int{1, -1})
	equal(t, "allocatable", []bool{gpr.Allocatable, flags.Allocatable}, []bool{true, false})
}

func TestInstrInfo(t *testing.T) {
	d := new(tiny.Selector).Description()
	mul, mac := d.Instruction(tiny.MUL), d.Instruction(tiny.MAC)
	equal(t, "early clobber", mul.Outs, []runtime.OperandInfo{{Name: "a", Class: tiny.GPR, EarlyClobber: true}})
	equal(t, "tie", mac.Ins[:2], []runtime.OperandInfo{{Name: "sum", Class: tiny.GPR, TiedTo: 1}, {Name: "b", Class: tiny.GPR}})
	equal(t, "implicit", [][]runtime.Reg{mul.Defs, mac.Uses}, [][]runtime.Reg{{tiny.FLAGS}, {tiny.CARRY}})
	equal(t, "parts", d.Instruction(tiny.LOAD).Ins, []runtime.OperandInfo{{Name: "base", Class: tiny.GPR}, {Name: "index", Class: tiny.GPR}, {Name: "offset"}})
	equal(t, "SchedRW", d.SchedClasses[d.Instruction(tiny.SHL).Sched-1].SchedRW, []string{"WriteALU", "ReadALU"})
}

func TestModels(t *testing.T) {
	ops := []runtime.Opcode{tiny.ADDI, tiny.SHL, tiny.MUL, tiny.MAC, tiny.NOP, tiny.LOAD, tiny.BCC, runtime.Add}
	for features, want := range map[string][]int{
		"t32":         {1, 1, 1, 1, 1, 4, 1, 1},
		"t32,plain":   {1, 1, 1, 1, 1, 4, 1, 1},
		"t32,fast-2":  {1, 2, 4, 5, 4, 3, 1, 1},
		"t32,plodder": {9, 9, 9, 18, 1, 4, 1, 1},
	} {
		var got []int
		for _, op := range ops {
			got = append(got, selector(t, features).Model().Latency(op))
		}
		equal(t, "latencies on "+features, got, want)
	}
	fast := tiny.ProcessorFast2.Model()
	equal(t, "issue width", fast.IssueWidth, 2)
	equal(t, "resources", fast.Resources, []runtime.Resource{{Name: "Adder", Units: 2}, {Name: "Multiplier", Units: 1}, {Name: "AnyUnit", Units: 3}})
	equal(t, "usage of MAC", fast.Usage(tiny.MAC), []runtime.ResourceUse{{Resource: 1, Cycles: 2}, {Resource: 0, Cycles: 2}})
	equal(t, "usage of LOAD", fast.Usage(tiny.LOAD), nil)
	equal(t, "an unknown processor", tiny.Processor(99).Model().Name, "generic")
	equal(t, "a processor's name", tiny.ProcessorFast2.String(), "fast-2")
}

func TestParseSubtarget(t *testing.T) {
	for features, want := range map[string]tiny.Subtarget{
		"t32":                      {},
		"T64MC":                    {IsWide: true, HasMul: true, HasShort: true},
		"t32g":                     {HasMul: true, HasDiv: true, HasShort: true},
		"t32m2p0_c2p1":             {HasMul: true, HasShort: true},
		"t32_sqrt2":                {HasMul: true, HasDiv: true, HasRoot: true},
		"t32, +bit_ops\r\n":        {HasBits: true},
		"tiny-v2":                  {IsWide: true, HasMul: true, HasDiv: true},
		"tiny-v2,+sqrt2,-m":        {IsWide: true},
		"t32g,-d":                  {HasMul: true, HasShort: true},
		"fast-2,c":                 {IsWide: true, HasMul: true, HasShort: true, Processor: tiny.ProcessorFast2},
		"t32,fast-2":               {Processor: tiny.ProcessorFast2},
		"t32c_plodder,-c,+c,-wide": {HasShort: true, Processor: tiny.ProcessorPlodder},
	} {
		want.IsFast = true
		equal(t, features, selector(t, features).Subtarget, want)
	}
	equal(t, "a feature that clears a field", selector(t, "t32,slow").Subtarget, tiny.Subtarget{})

	for features, want := range map[string]string{
		"":             "must start with one of t32, t64, tiny-v2",
		"tiny-v3":      "must start with one of t32, t64, tiny-v2; did you mean tiny-v2?",
		"plodder":      "must start with one of t32, t64, tiny-v2",
		"t32_sqr2":     `no feature or processor is named "sqr2"; did you mean sqrt2?`,
		"t32mé":        `no feature or processor is named "é"`,
		"t32__m":       `no feature or processor is named ""`,
		"t32,t64":      "t64 can only come first",
		"t32,-plodder": "plodder is a processor, and takes no sign",
	} {
		if _, err := tiny.ParseSubtarget(features); err == nil || !strings.HasSuffix(err.Error(), `"`+features+`": `+want) {
			t.Errorf("%q gives %v; want %s", features, err, want)
		}
	}
}

func TestHostOfAnotherArchitecture(t *testing.T) {
	if _, err := tiny.HostSubtarget(); err == nil || !strings.Contains(err.Error(), "the target has no Host record for") {
		t.Errorf("got %v", err)
	}
}
