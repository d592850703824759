package iseltest_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

func frozen(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../testdata/formats/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func parseDAG(t *testing.T, b *backend.Backend, text string) *sample.Sample {
	t.Helper()
	s, err := sample.Parse(b, text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return s
}

// lastResults runs a DAG, and spells the values of its last line.
func lastResults(t *testing.T, b *backend.Backend, text string) string {
	t.Helper()
	s, dag := parseDAG(t, b, text), runtime.NewDAG(b.Desc)
	last := len(s.Nodes) - 1
	var results []string
	for i, typ := range s.Nodes[last].Types {
		if typ == runtime.Chain {
			continue
		}
		reg := s.Add(sample.Node{Op: runtime.Register, Types: []runtime.MVT{typ}, Imm: int64(runtime.Virtual(0))})
		s.Add(sample.Node{Op: runtime.CopyToReg, Types: []runtime.MVT{runtime.Chain}, Operands: []sample.Ref{{}, reg, {Node: last, Result: i}}})
		m := interp.Machine{Memory: interp.NewRegion(0x1000, make([]byte, 16))}
		if err := s.Build(dag); err != nil {
			t.Fatal(err)
		} else if _, err := m.Run(dag); err != nil {
			t.Fatal(err)
		}
		results = append(results, fmt.Sprintf("%#x", m.Registers[runtime.Virtual(0)].Bits))
	}
	return strings.Join(results, ", ")
}

func TestFrozenDAGsKeepTheirMeaning(t *testing.T) {
	b := backendOf(t, walkerSuite(t, small, whole))
	for name, linesStandAlone := range map[string]bool{"operations.dag": true, "memory.dag": false} {
		text, checked := "", 0
		for line := range strings.Lines(frozen(t, name)) {
			if text += line; linesStandAlone {
				text = line
			}
			if node, want, ok := strings.Cut(strings.TrimSpace(line), " // = "); ok {
				if checked++; lastResults(t, b, text) != want {
					t.Errorf("%s: %s gives %s, want %s", name, node, lastResults(t, b, text), want)
				}
			}
		}
		if checked == 0 {
			t.Errorf("%s says nothing of its meaning", name)
		}
	}
}

// What running cannot show is compared with the constants that the words stand for.
func TestFrozenFormsOfADAG(t *testing.T) {
	const i32, i64, ch, glue, other = runtime.I32, runtime.I64, runtime.Chain, runtime.Glue, runtime.Other
	type mem = runtime.MemOperand
	b := backendOf(t, walkerSuite(t, small+"def : Pat<(add i64:$a, i64:$b), (OUT 4, $a, $b)>, Requires<[HasA]>;", whole))
	b.Desc.Registers = []runtime.RegInfo{{Name: "R1"}, {Name: "R0"}}
	b.Names = plain.NewNames(b.Desc)
	want := sample.New(b.Named([]string{"A"}))
	want.Gone, want.Legalizes, want.Seed = []string{"Gone"}, true, 1<<64-1
	leaf := func(op runtime.Opcode, t runtime.MVT, imm int64) sample.Ref {
		return want.Add(sample.Node{Op: op, Types: []runtime.MVT{t}, Imm: imm})
	}
	symbol := func(op runtime.Opcode, name string, offset int64) sample.Ref {
		return want.Add(sample.Node{Op: op, Types: []runtime.MVT{i64}, Symbol: name, Imm: offset})
	}
	node := func(op runtime.Opcode, types []runtime.MVT, m mem, operands ...sample.Ref) sample.Ref {
		return want.Add(sample.Node{Op: op, Types: types, Mem: m, Operands: operands})
	}
	second := func(r sample.Ref) sample.Ref { return sample.Ref{Node: r.Node, Result: 1} }
	block := func(n int64) sample.Ref { return leaf(runtime.BasicBlock, other, n) }
	entry, r0 := sample.Ref{}, int64(b.Names.Register("R0"))
	value, chained, chain, glued := []runtime.MVT{i64}, []runtime.MVT{i64, ch}, []runtime.MVT{ch}, []runtime.MVT{ch, glue}

	in := node(runtime.CopyFromReg, chained, mem{}, entry, leaf(runtime.Register, i64, int64(runtime.Virtual(3))))
	t2 := node(runtime.CopyFromReg, []runtime.MVT{i32, ch}, mem{}, second(in), leaf(runtime.Register, i32, r0))
	t3 := node(runtime.Load, chained, mem{Type: runtime.I8, Ext: runtime.AnyExt, Volatile: true, Align: 2, AddrSpace: 1}, second(t2), leaf(runtime.FrameIndex, i64, 4))
	t4 := node(runtime.AtomicLoad, chained, mem{Type: runtime.I16, Ext: runtime.ZeroExt, Ordering: runtime.Monotonic}, entry, symbol(runtime.GlobalAddress, "a:b", -8))
	t5 := node(runtime.AtomicStore, chain, mem{Type: i64, Ordering: runtime.Release}, second(t4), leaf(runtime.Constant, i64, -5), leaf(runtime.ConstantPool, i64, 16))
	t6 := node(runtime.AtomicLoad, chained, mem{Type: i32, Ext: runtime.SignExt, Ordering: runtime.Acquire}, t5, in)
	t7 := node(runtime.AtomicSwap, chained, mem{Type: i64, Ordering: runtime.AcquireRelease}, second(t6), in, t3)
	t8 := node(runtime.AtomicSwap, chained, mem{Type: i64, Ordering: runtime.SequentiallyConsistent}, second(t7), in, t7)
	t9 := node(runtime.TokenFactor, chain, mem{}, second(t3), second(t8))
	node(runtime.Add, value, mem{}, in, leaf(runtime.Undef, i64, 0))
	u2 := node(runtime.AnyExtend, value, mem{}, t2)
	node(b.Names.Opcode("OUT"), value, mem{}, leaf(runtime.TargetConstant, i32, 2), leaf(runtime.TargetConstantFP, runtime.F32, 0x3f800000),
		leaf(runtime.TargetFrameIndex, i64, 1), symbol(runtime.TargetGlobalAddress, "g", 8), leaf(runtime.TargetConstantPool, i64, 3),
		leaf(runtime.Register, i64, int64(runtime.NoReg)))
	node(b.Names.Opcode("OUT"), value, mem{}, leaf(runtime.TargetConstant, i32, 1))
	c1 := node(runtime.CopyToReg, glued, mem{}, t9, leaf(runtime.Register, i64, r0), u2)
	c2 := node(runtime.Call, glued, mem{}, c1, symbol(runtime.TargetGlobalAddress, "f", 0), leaf(runtime.Register, i64, r0), second(c1))
	c3 := node(runtime.BrCond, chain, mem{}, c2, leaf(runtime.Constant, runtime.I1, 1), block(1))
	node(runtime.BrTable, chain, mem{}, c3, in, block(1), block(2))
	node(runtime.BrInd, chain, mem{}, c3, in)
	node(runtime.Trap, chain, mem{}, c3)
	node(runtime.Return, chain, mem{}, c3)
	node(runtime.Br, chain, mem{}, c3, block(2))
	if diff := cmp.Diff(want, parseDAG(t, b, frozen(t, "forms.dag"))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Each line of the sample that starts a pattern accepts that one, and no other.
func TestFrozenWaivers(t *testing.T) {
	lines := strings.Split(frozen(t, "waived.txt"), "\n")
	t.Chdir(t.TempDir())
	suite := walkerSuite(t, small+`let AddedComplexity = -99 in {
  def : Pat<(sub i64:$x, (i64 7)), (OUT 4, $x)>;
  def : Pat<(sub i64:$a, (i64 small:$i)), (OUT 5, $a, imm:$i)>;
  def : Pat<(sub i64:$a, odd64:$b), (OUT 6, $a, $b)>;
  def : Pat<(i64 (sub R:$a, (not i64:$b))), (OUT 7, $a, $b)>;
  def : Pat<(lone_sub i64:$a, (load i64:$p)), (OUT 8, $a, $p)>;
}`, whole)
	unwaived := func(lines ...string) string {
		write(t, "testdata/tdgo/waived.txt", strings.Join(lines, "\n"))
		return record(t, suite).errors
	}
	if got := unwaived(lines...) + unwaived("*"); got != "" {
		t.Fatal(got)
	}
	for i, line := range lines {
		if source := strings.TrimSpace(line); strings.HasPrefix(source, "(") {
			got := unwaived(slices.Delete(slices.Clone(lines), i, i+1)...)
			if strings.Count(got, "never fired") != 1 || !strings.Contains(got, source) {
				t.Errorf("without %s: %s", source, got)
			}
		}
	}
}
