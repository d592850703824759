// What some DAGs may cost, in instructions. A choice that only makes code shorter
// can be lost without a wrong result, so each has an example here.

// Features.
defvar On32 = "";
defvar On64 = "IsRV64";
defvar On64Zba = "IsRV64 HasStdExtZba";
defvar On64Zbs = "IsRV64 HasStdExtZbs";

// The lines go from an input x to a result r.
class CostOf<int cost, string features, list<string> lines,
            string type = !if(!ge(!find(features, "IsRV64"), 0), "i64", "i32")>
    : ExampleDAG<!foreach(line, ["features "#features, "cost "#cost, "x: T,ch = CopyFromReg entry, T:%0"]
                                # lines # ["end: ch = CopyToReg entry, T:%1, r"],
                          !subst("T:", type#":", !subst(": T", ": "#type, line)))>;

//
// Constants
//

multiclass ConstantCosts<int cost, string features, list<string> values> {
  defvar type = !if(!ge(!find(features, "IsRV64"), 0), "i64", "i32");
  foreach value = values in
  def : ExampleDAG<["features "#features, "cost "#cost, "end: ch = CopyToReg entry, "#type#":%0, "#type#":"#value]>;
}

foreach features = [On32, On64] in {
  defm : ConstantCosts<1, features, ["-2048", "2047", "0x1000", "0x7ffff000", "-0x80000000"]>;
  defm : ConstantCosts<2, features, ["2048", "-2049", "0x12345678", "0x7fffffff", "0x7ffff800"]>;
}
defm : ConstantCosts<1, On64Zbs, ["2048", "0x80000000", "0x10000000000", "0x8000000000000000"]>;

// Shifted left or right.
defm : ConstantCosts<2, On64, ["0x80000000", "0x7ff00000000", "0x1234500000000", "0xffedcbb000000000"]>;
defm : ConstantCosts<3, On64, ["0x1234567900", "0x123456790000", "0x1234500000001"]>;
defm : ConstantCosts<2, On64, ["0xffffffff", "0x7fffffffffffffff", "0xffffffffff", "0xfffffffffffff00"]>;
defm : ConstantCosts<3, On64, ["0xfffffffff234567", "0x7ffffffff6e5d4c3"]>;

// 32 bits without a sign, anywhere.
defm : ConstantCosts<3, On64Zba, ["0x87654321", "0x876543210", "0x8765432100000"]>;

// All but one bit.
defm : ConstantCosts<2, On64Zbs, ["0x10000000001", "0xfffffeffffffffff", "0x8000000000000001", "0x7ffffffffffff801", "0x4000000012345000"]>;
defm : ConstantCosts<3, On64Zbs, ["0x10012345678", "0xffffefffedcba987", "0x8000000012345678"]>;

// The same half twice, and no pattern at all.
defm : ConstantCosts<4, On64, ["0x1234567812345678", "0x5555555555555555", "0x0101010101010101", "0xedcba986edcba987"]>;
defm : ConstantCosts<8, On64, ["0x123456789abcdef1"]>;

// A constant goes in the pool only if it would take more than four.
foreach value = ["0x123456789abcdef1", "0x123456789abcd"] in
def : ExampleDAG<["features IsRV64", "legalize", "cost 1", "end: ch = CopyToReg entry, i64:%0, i64:"#value]>;

//
// Immediates, at the ends of their ranges
//

multiclass ImmediateCosts<int cost, string features, string op, list<string> values, string condition = ""> {
  foreach value = values in def : CostOf<cost, features, ["r: T = "#op#" x, T:"#value#condition]>;
}

foreach features = [On32, On64] in {
  foreach op = ["add", "and", "or", "xor"] in defm : ImmediateCosts<1, features, op, ["-2048", "2047"]>;
  defm : ImmediateCosts<2, features, "add", ["-4096", "-2049", "2049", "4094"]>;
  defm : ImmediateCosts<1, features, "sub", ["-2047", "2048"]>;
  defm : ImmediateCosts<2, features, "and", ["0xfff", "0x7fffffff", "-8192"]>;
  defm : ImmediateCosts<2, features, "setcc", ["-2048", "2047"], ", cond:seteq">;
  foreach cc = ["setle", "setule"] in defm : ImmediateCosts<1, features, "setcc", ["-2049", "2046"], ", cond:"#cc>;

  defvar zbs = features#" HasStdExtZbs";
  foreach op = ["or", "xor"] in defm : ImmediateCosts<1, zbs, op, ["0x800", "0x40000000"]>;
  defm : ImmediateCosts<1, zbs, "and", ["-0x801", "-0x40000001"]>;
}
defm : ImmediateCosts<1, "HasStdExtZbs", "or", ["-0x80000000"]>;
defm : ImmediateCosts<1, "HasStdExtZbs", "and", ["0x7fffffff"]>;

// A shift ignores the upper bits of its count anyway.
def : CostOf<1, On32, ["n: T = and x, T:31", "r: T = shl x, n"]>;
def : CostOf<1, On64, ["n: T = and x, T:63", "r: T = shl x, n"]>;

//
// Addresses
//

multiclass LoadCost<int cost, list<string> offsets, string base = "x"> {
  foreach offset = offsets in
  def : CostOf<cost, On64, ["p: T = add "#base#", T:"#offset, "r: T,ch = load<i64> entry, p"]>;
}
defm : LoadCost<1, ["-2048", "2047"]>;
defm : LoadCost<1, ["8"], "frameindex:i64:0">;
defm : LoadCost<2, ["-4096", "-2049", "2048", "4094"]>;
defm : LoadCost<3, ["4095", "0x12345678", "-0x12345678"]>;

// A sum that is needed anyway is not made a second time.
def : CostOf<5, On64, ["p: T = add x, T:0x12345678", "v: T,ch = load<i64> entry, p", "r: T = xor v, p"]>;
def : CostOf<4, On64, ["p: T = add x, T:4000", "v: T,ch = load<i64> entry, p", "r: T = xor v, p"]>;

//
// Pseudo-instructions, which cost what they expand to
//

class EffectCost<int cost, string features, string line>
    : ExampleDAG<["features "#features, "cost "#cost, "x: i64,ch = CopyFromReg entry, i64:%0", line]>;

// An access has only the fences that its ordering needs.
foreach i = 0...2 in {
  defvar cost = !add(i, 1);
  def : EffectCost<cost, "IsRV64 HasStdExtA", "r: i64,ch = atomic_load<i64 "#["monotonic", "acquire", "seq_cst"][i]#"> entry, x">;
  def : EffectCost<cost, "IsRV64 HasStdExtA", "r: ch = atomic_store<i64 "#["monotonic", "release", "seq_cst"][i]#"> entry, x, x">;
}
def : EffectCost<5, On64Zba, "r: ch = br_table entry, x, bb:1, bb:2">;
