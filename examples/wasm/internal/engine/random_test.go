package engine_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/examples/wasm/internal/engine"
	"github.com/tdgo/tdgo/internal/test/testenv"
)

var randomModules = flag.Int("modules", 3, "how many modules TestRandom compares")

// A generator writes functions that are dense in what the translator reasons about:
// addresses near the memory's end, locals that change, merges and dispatch loops.
type generator struct {
	*rand.Rand
	labels int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) local() string { return g.pick("$a", "$b", "$c", "$pc") }

func (g *generator) access() string {
	address := "(local.get " + g.local() + ")"
	switch addend := g.pick("0", "4", "200", "65535", "65536", "-4"); g.IntN(6) {
	case 0:
		address = g.expression(2)
	case 1:
		address = "(i32.add " + address + " (i32.const " + addend + "))"
	case 2:
		address = "(i32.wrap_i64 (i64.add (i64.extend_i32_u " + g.expression(g.IntN(2)) + ") (i64.const " + addend + ")))"
	}
	return "offset=" + g.pick("0", "0", "0", "1", "4", "8", "60", "63", "156", "200", "201", "632", "636") + " " + address
}

func (g *generator) expression(depth int) string {
	if depth == 0 {
		return g.pick("(local.get "+g.local()+")", "(i32.const "+g.pick("0", "1", "2", "3", "8", "255", "-4", "64900", "65330", "65472", "65524", "65531")+")")
	}
	switch depth--; g.IntN(10) {
	case 0, 1:
		return "(i32." + g.pick("load", "load8_u", "load16_u") + " " + g.access() + ")"
	case 2:
		return "(local.tee " + g.local() + " " + g.expression(depth) + ")"
	case 3:
		return "(i32.eqz " + g.expression(depth) + ")"
	case 4:
		return g.expression(0)
	case 5:
		return "(" + g.pick("i32.wrap_i64 ", "i64.eqz ") + g.wide(depth) + ")"
	case 6:
		return "(i32." + g.pick("lt_u", "ge_s", "eq") + " " + g.expression(depth) + g.expression(depth) + ")"
	}
	return "(i32." + g.pick("add", "and", "and", "or", "xor", "mul", "shl", "shr_u", "lt_u") + " " + g.expression(depth) + g.expression(depth) + ")"
}

// wide returns an i64.
func (g *generator) wide(depth int) string {
	extended := "(i64.extend_i32_u " + g.expression(depth) + ")"
	switch g.IntN(5) {
	case 0:
		return "(i64.load " + g.access() + ")"
	case 1:
		return "(i64.add " + extended + " (i64.const " + g.pick("0", "1", "4", "-1") + "))"
	case 2:
		return "(local.tee $wide " + extended + ")"
	}
	return g.pick(extended, extended, "(local.get $wide)")
}

// statements returns some, inside one more label.
func (g *generator) statements(depth int) string {
	g.labels++
	text := ""
	for range 1 + g.IntN(4) {
		text += g.statement(depth) + "\n"
	}
	g.labels--
	return text
}

func (g *generator) statement(depth int) string {
	// Any branch may go back, so each uses up fuel.
	const spend = "(if (i32.eqz (local.tee $fuel (i32.sub (local.get $fuel) (i32.const 1)))) (then (return (local.get $sum))))"
	label := func() string { return fmt.Sprint(g.IntN(g.labels), " ") }
	switch g.IntN(7 + min(depth, 1)*5) {
	case 0: // $edge is often out of bounds, so it matters which of these accesses comes first.
		probe := "(drop (i32.load offset=" + g.pick("0", "1") + " (local.get $edge)))"
		return g.pick(probe, "(if (local.get "+g.local()+") (then "+probe+"))", "(block (br_if 0 (local.get "+g.local()+"))"+probe+")",
			"(local.set $edge (i32.xor (local.get $edge) (i32.const 1)))",
			"(local.set $edge (i32.add (local.get $edge) (i32.const "+g.pick("1", "2", "4")+")))",
			probe+"(drop (i32.load8_u offset="+g.pick("0", "1", "2", "3")+" (local.tee $a (i32.add (local.get $edge) (i32.const "+g.pick("0", "1", "3")+")))))",
			probe+"(loop "+spend+probe+"(local.set $edge (i32.xor (local.get $edge) (i32.const 1))) (br_if 0 (local.get "+g.local()+")))",
		) + g.pick("", probe)
	case 1:
		return "(local.set " + g.local() + " " + g.expression(g.IntN(2)) + ")"
	case 2, 3:
		return "(local.set $sum (i32.add (i32.rotl (local.get $sum) (i32.const 5)) " + g.expression(2) + "))"
	case 4:
		return "(i32.store8 " + g.access() + g.expression(1) + ")"
	case 5:
		return spend + "(br_if " + label() + g.expression(1) + ")"
	case 6:
		return spend + fmt.Sprintf("(local.set $pc (i32.const %d))", g.IntN(4)) + g.pick("(br "+label()+")", "(br_table "+label()+label()+g.expression(1)+")")
	case 7, 8:
		return g.pick("(block ", "(loop ") + g.statements(depth-1) + ")"
	case 9, 10:
		return "(if " + g.expression(1) + "(then " + g.statements(depth-1) + ")" + g.pick("", "(else "+g.statements(depth-1)+")") + ")"
	}
	g.labels += 2
	text := "(loop (block (block (block (br_table 0 1 2 (local.get $pc)))" + g.statements(depth-1) + ")"
	for range 2 {
		g.labels--
		text += g.statements(depth-1) + ")"
	}
	return text
}

// TestRandom compares results and traps with those of wabt's interpreter.
func TestRandom(t *testing.T) {
	const functions = 200
	for seed := range uint64(*randomModules) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
			text := "(memory 1 1)\n"
			for i := range functions {
				text += fmt.Sprintf(`(func (export "f%d") (result i32) (local $a i32) (local $b i32) (local $c i32)
					(local $pc i32) (local $sum i32) (local $fuel i32) (local $edge i32) (local $wide i64)
					(local.set $fuel (i32.const 30)) (local.set $edge (i32.const 65532))
					(local.set $a %s) (local.set $b %s) (block %s) (local.get $sum))`+"\n", i, g.expression(1), g.expression(1), g.statements(3))
			}
			path := filepath.Join(t.TempDir(), "random")
			if err := os.WriteFile(path+".wat", []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			testenv.Run(t, "wat2wasm", path+".wat", "-o", path+".wasm")
			lines := strings.Split(string(testenv.Run(t, "wasm-interp", "--run-all-exports", path+".wasm")), "\n")
			source, err := os.ReadFile(path + ".wasm")
			if err != nil {
				t.Fatal(err)
			}
			instance := instantiate(t, source)
			for i := range functions {
				name := fmt.Sprint("f", i)
				got := name + "() => error: out of bounds memory access"
				if results, err := instance.Export(name).(*engine.Func).Call(t.Context()); err == nil {
					got = fmt.Sprintf("%s() => i32:%d:", name, results[0])
				} else if !errors.As(err, new(*engine.Trap)) {
					t.Fatal(err)
				}
				if !strings.HasPrefix(lines[i]+":", got) {
					t.Fatalf("got %s, want %s", got, lines[i])
				}
			}
		})
	}
}
