// Package randomtd makes up target descriptions, for tests.
package randomtd

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Hook is the name of the method that the ComplexPatterns of a description
// need. It yields one value.
const Hook = "SelectOdd"

const header = `// tdgo:go
include "llvm/Target/Target.td"
def R0 : Register<"r0">;
def R : RegisterClass<"T", [i32], 32, (add R0)>;
let Namespace = "T", mayLoad = true in def OUT : Instruction {
  let OutOperandList = (outs R:$d);
  let InOperandList = (ins i32imm:$pattern, variable_ops);
}
def Info : InstrInfo;
def Random : Target { let InstructionSet = Info; }
def A : SubtargetFeature<"a", "A", "true", "">;
def B : SubtargetFeature<"b", "B", "true", "">;
def HasA : Predicate<"Subtarget.A">;
def HasB : Predicate<"Subtarget.B">;
def small : ImmLeaf<i32, [{ return Imm < 2 }]>;
def odd : ComplexPattern<i32, 1, "` + Hook + `", [shl, imm]>;
`

// Description returns a target with count patterns that overlap a great deal.
// They are made of add, sub, shl, load and the constants 0 to 3. Pattern i gives (OUT i, ...).
func Description(seed uint64, count int) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	var text strings.Builder
	text.WriteString(header)
	for i := range count {
		g.names = 0
		source := g.operation(2)
		if i%100 == 50 {
			source, g.names = "odd:$r1", 1
		}
		result := fmt.Sprint("OUT ", i)
		for name := range g.names {
			result += fmt.Sprint(", $r", name+1)
		}
		fmt.Fprintf(&text, "let AddedComplexity = %d, Predicates = [%s]<Predicate> in def : Pat<(i32 %s), (%s)>;\n",
			g.IntN(4), g.pick("", "", "HasA", "HasB", "HasA, HasB"), source, result)
	}
	return text.String()
}

type generator struct {
	*rand.Rand
	names int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) operation(depth int) string {
	var left string
	if depth > 0 && g.IntN(3) > 0 {
		left = g.operation(depth - 1)
	} else {
		left = g.register()
	}
	return fmt.Sprintf("(%s %s, (i32 %s))", g.pick("sub", "sub", "sub", "shl", "shl", "add"), left, g.operand(depth))
}

func (g *generator) operand(depth int) string {
	switch choice := g.IntN(10); {
	case choice < 3:
		return fmt.Sprint(g.IntN(4))
	case choice < 5:
		return g.pick("small", "imm", "odd")
	case choice < 6:
		return "(load " + g.register() + ")"
	case choice < 8 && depth > 0:
		return g.operation(depth - 1)
	}
	return g.register()
}

// register now and then repeats a name.
func (g *generator) register() string {
	if g.names == 0 || g.IntN(8) > 0 {
		g.names++
	}
	return fmt.Sprint("R:$r", g.names)
}
