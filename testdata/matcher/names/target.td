// Names that Go cannot spell or already uses, and text that would be Go if it got out.
include "../Base.td"

foreach hostile = ["\"` */\n//go:generate false\n// +build ignore\n/* \\"] in {

let AsmString = hostile in
foreach name = ["func", "1st", "a.b", "a-b", "Selector", "_", "s", "x" # hostile] in
def "" # name : Pure<(outs W:$d), (ins W:$a)>;
def "r" # hostile : Register<hostile>;
def "C" # hostile : RegisterClass<"T", [i32], 32, (add !cast<Register>("r" # hostile))>;
def "F" # hostile : SubtargetFeature<"f", "F" # hostile, "true", hostile>;
def "P" # hostile : Predicate<"Subtarget->hasA()">;
def "L" # hostile : ImmLeaf<i32, [{ return Imm == 1; /* ` " */ }]>;
def "N" # hostile : SDNode<hostile, SDTIntUnaryOp>;
def : Pat<(!cast<SDNode>("N" # hostile) W:$a), (ONE W:$a)>;

defvar names = ["func", "1st", "a.b", "a-b", "Selector", "_", "s"];
foreach i = !range(names) in def : Pat<(sub W:$a, i), (!cast<Instruction>(names[i]) W:$a)>;
//? (sub a 0) (sub a 1) (sub a 2) (sub a 3) => (func a) (1st a) (a.b a) (a-b a)
//? (sub a 4) (sub a 5) (sub a 6) => (Selector a) (_ a) (s a)

let Predicates = [!cast<Predicate>("P" # hostile)] in
def : Pat<(shl W:$a, !cast<ImmLeaf>("L" # hostile)), (!cast<Instruction>("x" # hostile) W:$a)>;
//? (shl a 1) => !would match with P"` */
}
