// What some DAGs may cost, in instructions and in the copies that their tied operands
// need. A choice that only makes code shorter can be lost without a wrong result, so
// each has an example here.

// The lines go from inputs x and y to a result r.
class CostOf<int cost, list<string> lines, string type = "i64", string features = "">
    : ExampleDAG<!foreach(line, ["features "#features, "cost "#cost,
                                 "x: T,ch = CopyFromReg entry, T:%0", "y: T,ch = CopyFromReg entry, T:%1"]
                                # lines # ["end: ch = CopyToReg entry, T:%2, r"],
                          !subst("T:", type#":", !subst(": T", ": "#type, line)))>;

//
// Addresses
//

// One instruction loads from p, and one computes it.
class LoadCost<list<string> lines> : CostOf<1, lines # ["r: T,ch = load<i64> entry, p"]>;
multiclass SumCosts<list<string> lines> {
  def : LoadCost<lines>;
  foreach type = ["i32", "i64"] in def : CostOf<1, !foreach(line, lines, !subst("p:", "r:", line)), type>;
}

def : LoadCost<["p: T = add x, y"]>;
foreach offset = ["-0x80000000", "0x7fffffff"] in {
  def : LoadCost<["p: T = add x, T:"#offset]>;
  defm : SumCosts<["s: T = add x, y", "p: T = add s, T:"#offset]>;
}

foreach scaled = ["shl y, i8:1", "shl y, i8:2", "shl y, i8:3", "mul y, T:2", "mul y, T:4", "mul y, T:8"] in {
  def : LoadCost<["p: T = "#scaled]>;
  defm : SumCosts<["s: T = "#scaled, "p: T = add x, s"]>;
  defm : SumCosts<["s: T = "#scaled, "t: T = add s, x", "p: T = add t, T:24"]>;
}
foreach factor = ["3", "5", "9"] in {
  defm : SumCosts<["p: T = mul x, T:"#factor]>;
  defm : SumCosts<["s: T = add x, T:7", "p: T = mul s, T:"#factor]>;
}
defm : SumCosts<["i: T = add y, T:3", "s: T = shl i, i8:3", "p: T = add x, s"]>;
defm : SumCosts<["s: T = shl y, i8:3", "p: T = or s, T:5"]>;
defm : SumCosts<["a: T = add x, T:1", "b: T = add y, T:2", "p: T = add a, b"]>;

// Only what has no room in the address is computed apart.
def : CostOf<2, ["a: T = shl x, i8:2", "b: T = shl y, i8:3", "p: T = add a, b", "r: T,ch = load<i64> entry, p"]>;
def : CostOf<2, ["a: T = mul x, T:3", "p: T = add a, y", "r: T,ch = load<i64> entry, p"]>;

foreach base = ["frameindex:i64:0", "globaladdr:i64:g:0"] in foreach offset = ["-0xffffff", "0xffffff"] in
def : LoadCost<["p: T = add "#base#", T:"#offset]>;
// A larger offset would put a symbol out of reach.
foreach offset = ["-0x80000000", "0x7fffffff"] in
def : CostOf<2, ["p: T = add globaladdr:i64:g:0, T:"#offset, "r: T,ch = load<i64> entry, p"]>;
def : LoadCost<["p: T = add x, frameindex:i64:0"]>;
def : LoadCost<["s: T = shl y, i8:3", "p: T = add frameindex:i64:0, s"]>;
def : CostOf<1, ["r: T,ch = load<i64> entry, constpool:i64:7"]>;

//
// Conditions
//

// The value of an operation that is needed anyway is tested. To repeat it for its flags would cost a copy of a.
foreach type = ["i32", "i64"] in foreach operation = ["and a, y", "and a, T:24", "or a, y", "add a, y"] in
def : CostOf<6, ["a: T = mul x, T:7", "v: T = "#operation, "f: i8 = setcc v, T:0, cond:seteq",
                 "c: T = select f, x, y", "r: T = xor c, v"], type>;

// A move overwrites the arm that nothing else needs.
def : CostOf<4, ["f: i8 = setcc x, y, cond:setlt", "a: T = mul x, T:7", "b: T = select f, a, y", "r: T = xor b, y"]>;
def : CostOf<4, ["f: i8 = setcc x, y, cond:setlt", "a: T = mul x, T:7", "b: T = select f, y, a", "r: T = xor b, y"]>;
def : CostOf<3, ["f: i8 = setcc x, y, cond:setlt", "r: T = select f, T:7, y"]>;
foreach arms = ["a, b", "b, a"] in
def : CostOf<5, ["f: i8 = setcc x, y, cond:setlt", "a: T = mul x, T:7", "b: T = mul y, T:11", "c: T = select f, "#arms,
                "r: T = xor c, b"]>;

//
// Immediates, at the ends of their ranges
//

multiclass ImmediateCosts<int cost, string op, list<string> values, string features = ""> {
  foreach value = values in
  def : CostOf<!add(cost, 1), ["a: T = mul x, T:7", "r: T = "#op#" a, T:"#value], "i64", features>;
}
foreach op = ["add", "and", "or", "xor"] in defm : ImmediateCosts<1, op, ["-0x80000000", "0x7fffffff"]>;
foreach op = ["or", "xor"] in defm : ImmediateCosts<1, op, ["0x80000000", "0x8000000000000000"]>;
defm : ImmediateCosts<1, "and", ["0x80000000", "0xfffffffe", "-0x80000001", "0x7fffffffffffffff"]>;
