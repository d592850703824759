// Classes: template arguments, inheritance, fields and instances.
class Later;
class Holder { list<Later> items = []; }

class Shape<int sides, string label = "n" # sides, bit solid = false> {
  int Sides = sides;
  string Label = label;
  bit Solid = solid;
  string Self = NAME;
}
class Painted<code paint = [{ red }]> { code Paint = paint; int Sides = 99; }
class Square : Shape<4> { let Solid = true; }
class Named;
class Later : Named;

def Plain : Shape<3>;
def ByName : Shape<5, solid = 1>;
def AllNamed : Shape<label = "hex", sides = 6>;
// The last parent's value wins.
def Both : Square, Painted<>;
// A class may be reached twice.
class Tile : Shape<8>;
def Diamond : Square, Tile;

// A field follows a later let of the field that it uses.
class Area { int Side = 1; int Size = !mul(Side, Side); }
def Big : Area { let Side = 9; }
// Declaring a field again unsets it.
def Again : Area { int Size; }

// Equal instances are one def, but a named argument is not a positional one.
class Box<int n> { int N = n; }
def Boxes { list<Box> All = [Box<1>, Box<2>, Box<1>, Box<n = 1>]; int Inner = Box<7>.N; }
class Nest<int n> { Box Inside = Box<!add(n, 1)>; Box Same = Box<n = n>; }
def Nested : Nest<1>;

class Factorial<int n> { int V = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.V)); }
def Six : Factorial<3>;

// A default may name the def that the argument then hides.
def store : Named;
class Uses<Named store = store> { Named S = store; }
def User : Uses;

// A def may refer to itself, and by a cast to a def that is not made yet.
class Link { Link Next; string NextName = "Ring"; Link ByName = !cast<Link>(NextName); }
def Ring : Link { let Next = Ring; }

deftype Byte = bits<8>;
deftype Bytes = list<Byte>;
def Typed { Bytes B = [1, 0xFF]; }

// The type of a list is what its elements have in common.
class Common<bit b> { list<Shape> L = [Both, Diamond]; int S = !if(b, Both, Diamond).Sides; }
def 8bit { int Hex = 0x10; int Signed = -5; int Plus = +5; int Wide = 0xFFFFFFFFFFFFFFFF; int Far = 4000000000; }
def Text { string Escapes = "a\tb\\\"\'" "\n" "c"; /* a /* nested */ comment */ }

// The variables of !foldl do not keep an instance waiting, but others do.
class Totals<list<int> l, int k> { Box Sum = Box<!foldl(0, l, sum, x, !add(sum, x, k))>; }
class SomeTotals<int k> : Totals<[1, 2], k>;
class OpenTotals<list<int> l> : Totals<l, 1>;
def Total : SomeTotals<3>;
def Counted { Box Count = Box<!size(!filter(x, !instances<Link>(), !ne(x, Ring)))>; }
