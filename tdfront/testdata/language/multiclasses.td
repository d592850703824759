// Multiclasses, and the statements that repeat or enclose defs.
class Op<string text, int size = 4> { string Text = text; int Size = size; bit Fast = 0; }
class Rare { bit IsRare = 1; }

multiclass Forms<string text, int size = 2> {
  def _r : Op<text # " r">;
  let Fast = 1 in
  def _i : Op<text # " i", size>;
  def Pre#NAME#Post : Op<NAME>;
  def "" : Op<!cast<Op>(NAME # _r).Text>;
  def : Op<"anonymous " # text>;
}
multiclass Sized<list<int> sizes> {
  foreach size = sizes in {
    defvar bytes = !div(size, 8);
    if !gt(bytes, 1) then
      defm _#size : Forms<"wide", size = bytes>;
    else
      def _byte : Op<"byte", bytes>;
  }
}
multiclass All<string text> : Forms<text>, Sized<[8]>;
multiclass More<string text> : All<text # "!"> { defm : Forms<"inner">; }

defm ADD : Forms<"add">;
let Size = 1 in
defm LD : Sized<[8, 16]>, Rare;
defm X : More<"x">;
defm : Forms<"nameless">;

foreach i = 1...2 in def Dots#i;
foreach i = 4-3 in def Dash#i#;
foreach i = {0, 2-3} in def Braces#i;
foreach i = 7 in def Single#i;
foreach op = [ADD_r, ADD_i] in def op#_copy : Op<op.Text>;

// A global variable is only a spelling in a name; a local one is a value.
defvar global = "G";
def global#1 { string S = global # global; }
let Size = 0 in { defvar local = "L"; def local#1 : Op<local>; }

defset list<Op> Outer = {
  def First : Op<"1">;
  defset list<Rare> Inner = { def Second : Op<"2">, Rare; }
}
def Sets { list<Op> O = Outer; list<Rare> I = Inner; list<Rare> Found = !instances<Rare>("^LD_1"); }

if !exists<Op>("First") then def HasFirst;
if !exists<Op>("Nothing") then def HasNothing; else if 0 then def Never; else def Otherwise;

class Positive<int n> { assert !gt(n, 0), "not positive: " # n; }
def Checked : Positive<1>;
foreach i = [1, 2] in assert i, "zero";
multiclass Even<int n> { assert !not(!and(n, 1)), "odd"; def _ok; }
defm Four : Even<4>;
