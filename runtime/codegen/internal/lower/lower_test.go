package lower_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/randomfunc"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/codegen/internal/irtext"
	"github.com/tdgo/tdgo/runtime/codegen/internal/lower"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

type subject struct {
	*testing.T
	desc    *runtime.Description
	lowerer *lower.Lowerer
	out     mir.Function
	dags    int
}

func newSubject(t *testing.T, target codegen.Target, pinned runtime.Reg) *subject {
	s := &subject{T: t, desc: target.Description()}
	var scheduler isel.Scheduler
	translate := func(dag *runtime.DAG, _ runtime.Block, out *mir.Function) error {
		s.dags++
		if err := target.Legalize(dag); err != nil {
			return err
		}
		if err := target.Select(dag); err != nil {
			return err
		}
		return scheduler.Schedule(&out.List, target, dag, &out.Virtuals)
	}
	s.lowerer = lower.New(target, target.Convention(), lower.Options{Pinned: []runtime.Reg{pinned}, Translate: translate})
	return s
}

func onRISCV(t *testing.T) *subject {
	subtarget, err := riscv.ParseSubtarget("rv64gc")
	if err != nil {
		t.Fatal(err)
	}
	return newSubject(t, &riscv.Selector{Subtarget: subtarget}, riscv.X9)
}

func (s *subject) lower(text string) {
	s.Helper()
	functions, mistake := irtext.Parse("test", []byte(text), nil)
	if mistake != nil {
		s.Fatal(mistake)
	}
	s.dags = 0
	if err := s.lowerer.Lower(functions[0], &s.out); err != nil {
		s.Fatal(err)
	}
}

// outline lists the instructions of each block that has more than copies, with a star for each loop that it is in.
func (s *subject) outline() string {
	var blocks []string
	for b, block := range s.out.Blocks {
		var names []string
		for _, instr := range s.out.Instrs(runtime.Block(b)) {
			if name := s.desc.OpcodeName(instr.Opcode); name != "COPY" {
				names = append(names, name)
			}
		}
		if len(names) > 0 {
			blocks = append(blocks, strings.Repeat("*", int(block.Depth))+strings.Join(names, " "))
		}
	}
	return strings.Join(blocks, "; ")
}

func TestWhatCrossesBlocks(t *testing.T) {
	const loop = `func @f(%p i64, %n i32) (i32) {
		%zero = const i32 0; %one = const i32 1; jump loop(%zero, %zero)
	loop(%i i32, %sum i32):
		BODY
		%next = add i32 %i, %one; %more = setcc i1 setlt %next, %n; branch %more, loop(%next, %total), done
	done:
		return %total
	}`
	for _, c := range []struct {
		name, text, want string
		dags             int
	}{
		{"checks and straight lines share a DAG", `func @f(%p i64, %n i64) (i64) {
			%bad = setcc i1 setuge %p, %n; trap_if 16 %bad; jump a
		a:; %x = load i64 %p; %ok = setcc i1 setult %x, %n; branch %ok, b, fail
		b:; %y = load i64 %x; return %y
		fail:; trap 17
		}`, "BGEU LD BGEU LD RET", 1},
		{"comparisons, offsets and constants fold where they are used", `func @f(%p i64, %n i64) (i64) {
			%k = const i64 8; %q = add i64 %p, %k; %less = setcc i1 setlt %p, %n; %same = setcc i1 seteq %p, %n; branch %same, a, b
		a:; branch %less, b, c
		b:; %x = load i64 %q; return %x
		c:; %y = xor i64 %p, %k; return %y
		}`, "BEQ; BLT; XORI RET; LD RET", 4},
		{"an empty block has no DAG", `func @f(%p i64, %n i64) (i64) {
			%same = setcc i1 seteq %p, %n; branch %same, a, b
		a:; jump c(%p)
		b:; jump c(%n)
		c(%x i64):; return %x
		}`, "BEQ; RET", 2},
		{"a loop extends no i32", strings.Replace(loop, "BODY", "%total = xor i32 %sum, %i", 1), "*XOR ADDIW BLT; ADDIW RET", 3},
		{"a loop makes its constants once", strings.Replace(loop, "BODY",
			"%k = const i32 1234567; %x = mul i32 %sum, %k; %total = xor i32 %x, %i", 1), "*MUL XOR ADDIW BLT; ADDIW RET; LUI ADDI", 3},
		{"floats too, and a counter steps after its last use", `func @f(%p i64, %end i64) () {
			jump loop(%p)
		loop(%a i64):; %x = load f64 %a; %k = const f64 1.5; %y = fmul f64 %x, %k; store f64 %y, %a
			%size = const i64 8; %b = add i64 %a, %size; %more = setcc i1 setne %b, %end; branch %more, loop(%b), done
		done:; return
		}`, "*FLD FMUL_D FSD ADDI BNE; RET; FLD_FAR", 3},
		{"a loop that calls keeps its constants", strings.Replace(loop, "BODY",
			"%k = const i32 4096; call @g(); %total = xor i32 %sum, %k", 1), "*CALL LUI XOR ADDIW BLT; ADDIW RET", 4},
		{"guarded loads are used up one by one", `func @f(%p i64, %q i64, %r i64) (i64) {
			%x = load i64 %p; %s = xor i64 %x, %r; %bad = setcc i1 setuge %q, %r; trap_if 16 %bad
			%y = load i64 %q; %t = mul i64 %s, %y; return %t
		}`, "LD XOR BGEU LD MUL RET", 1},
	} {
		s := onRISCV(t)
		if s.lower(strings.ReplaceAll(c.text, ";", "\n")); s.outline() != c.want || s.dags != c.dags {
			t.Errorf("%s:\ngot  %s in %d DAGs\nwant %s in %d", c.name, s.outline(), s.dags, c.want, c.dags)
		}
	}
}

// broken says which of package mir's rules the function breaks, if any.
func (s *subject) broken() string {
	f, defined := &s.out, map[runtime.Reg]bool{}
	var used []runtime.Reg
	for i, block := range f.Blocks {
		b := runtime.Block(i)
		named, defs := []runtime.Block{block.Next}, slices.Clone(f.Params(b))
		for j, instr := range f.Instrs(b) {
			for k, o := range instr.Operands {
				switch {
				case o.Kind == isel.BlockOperand && mir.IsBlock(runtime.Block(o.Imm)):
					if named = append(named, runtime.Block(o.Imm)); j != block.Instrs.Len()-1 {
						return fmt.Sprintf("b%d goes on after a branch", b)
					}
				case !o.Reg.IsVirtual():
				case k < len(s.desc.Instruction(instr.Opcode).Outs):
					defs = append(defs, o.Reg)
				default:
					used = append(used, o.Reg)
				}
			}
		}
		for _, r := range defs {
			if defined[r] {
				return fmt.Sprintf("%%%d is defined twice", r.Number())
			}
			defined[r] = true
		}
		var reached []runtime.Block
		for _, e := range f.Edges(b) {
			if reached, used = append(reached, e.To), append(used, f.Args(e)...); len(f.Args(e)) != len(f.Params(e.To)) {
				return fmt.Sprintf("b%d passes the wrong number of values", b)
			}
		}
		named = slices.DeleteFunc(named, func(b runtime.Block) bool { return !mir.IsBlock(b) })
		slices.Sort(named)
		if slices.Sort(reached); !slices.Equal(slices.Compact(named), reached) {
			return fmt.Sprintf("the edges of b%d are not the blocks that it names", b)
		}
	}
	if i := slices.IndexFunc(used, func(r runtime.Reg) bool { return !defined[r] }); i >= 0 {
		return fmt.Sprintf("%%%d is never defined", used[i].Number())
	}
	return ""
}

func TestRandomFunctionsKeepTheRules(t *testing.T) {
	for _, s := range []*subject{onRISCV(t), newSubject(t, new(x86.Selector), x86.RBX)} {
		for seed := range uint64(30) {
			p, err := randomfunc.New(seed, randomfunc.Options{Pinned: 1})
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range p.Functions {
				if s.lower(f.String()); s.broken() != "" {
					t.Fatalf("seed %d: %s\n%s", seed, s.broken(), s.out.Format(s.desc))
				}
			}
		}
	}
}

func TestWhichDetoursAreCold(t *testing.T) {
	for _, c := range []struct {
		test, detour string
		want         bool
	}{
		{"seteq %x, %zero; branch %c, detour, join", "call @g(); jump join", true},
		{"setne %x, %zero; branch %c, join, detour", "call @g(); jump join", true},
		{"setne %x, %zero; branch %c, detour, join", "call @g(); jump join", false},
		{"seteq %x, %y; branch %c, detour, join", "call @g(); jump join", false},
		{"seteq %x, %zero; branch %c, detour, join", "store i64 %x, %y; jump join", false},
		{"seteq %x, %zero; branch %c, detour, join", "call @g(); return", false},
	} {
		s := onRISCV(t)
		s.lower(strings.ReplaceAll("func @f(%x i64, %y i64) {; %zero = const i64 0; %c = setcc i1 "+c.test+
			"; detour:;"+c.detour+"; join:; store i64 %y, %x; return; }", ";", "\n"))
		if got := slices.ContainsFunc(s.out.Blocks, func(b mir.Block) bool { return b.Cold }); got != c.want {
			t.Errorf("%s, then %s: got %t", c.test, c.detour, got)
		}
	}
}

func TestBranchSkipsBlockThatOnlyJumps(t *testing.T) {
	const diamond = `func @f(%x i64, %y i64) (i64) {
		%less = setcc i1 setlt %x, %y
		branch %less, left, right
	left:
		%seven = const i64 7
		jump done(ARGUMENT)
	right:
		%sum = add i64 %x, %y
		jump done(%sum)
	done(%result i64):
		return %result
	}`
	// A constant is best made on its own side of the branch.
	for argument, want := range map[string]int{"%x": 3, "%seven": 4} {
		s := onRISCV(t)
		if s.lower(strings.Replace(diamond, "ARGUMENT", argument, 1)); len(s.out.Blocks) != want {
			t.Errorf("passing %s takes %d blocks, not %d", argument, len(s.out.Blocks), want)
		}
	}
}
