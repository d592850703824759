class K { int N = 1; }
def k : K;
def op;

def Operators {
  defvar a = /* ERROR division by zero */!div(1, 0);
  defvar b = /* ERROR divided by -1 does not fit in 64 bits */!div(-9223372036854775808, -1);
  defvar c = /* ERROR !logtwo needs a positive number, not 0 */!logtwo(0);
  defvar d = /* ERROR !srl cannot shift by -1 */!srl(1, -1);
  defvar e = /* ERROR no condition of this !cond is true */!cond(0: 1);
  defvar f = /* ERROR op cannot be cast to K */!cast<K>("op");
  defvar g = /* ERROR !head needs a list that is not empty */!head([]<int>);
  defvar h = /* ERROR !listsplat cannot repeat a value -1 times */!listsplat(1, -1);
  defvar i = /* ERROR the step of !range cannot be 0 */!range(0, 1, 0);
  defvar j = /* ERROR !substr cannot start at 2 in a string of 1 bytes */!substr("a", 2);
  defvar l = /* ERROR negative length -1 */!substr("a", 0, -1);
  defvar m = /* ERROR !find cannot start at -1 */!find("a", "a", -1);
  defvar n = /* ERROR !subst cannot replace the empty string */!subst("", "a", "b");
  defvar o = /* ERROR missing closing ) */!match("a", "(");
  defvar back = /* ERROR back-references such as \1 are not supported */!match("aa", "(a)\\1");
  defvar p = /* ERROR same operator, not op and k */!con((op), (k));
  defvar q = /* ERROR which is no K */!getdagop<K>((op));
  defvar r = /* ERROR index 1 is out of range for a dag of 1 arguments */!getdagname((op 1), 1);
  defvar s = /* ERROR this dag has no argument $b */!getdagarg<int>((op 1:$a), "b");
}

def Wide { bits<2> /* ERROR field b cannot be evaluated: 7 does not fit in bits<2> */b = 7; int follows = b; }
def Beyond { list<int> l = [1]; int /* ERROR index 1 is out of range for a list of length 1 */v = l[1]; }
def Open { int a; int /* ERROR field b cannot be evaluated: a has no value */b = !add(a, 1); }
def Odd { int /* ERROR !not("a") is not defined for these operands */v = !not("a"); }
def Cycle { int a; int b = a; let /* ERROR field a cannot be evaluated */a = !add(b, 1); }
def Grows : K { let /* ERROR field N cannot be evaluated: N depends on itself */N = !add(N, 1); }
def Own : K { int v = Own./* ERROR def Own cannot read its own field N through its name */N; }
def UsesOpen { int v = Open.b; }

class Mask<int width> { int v = /* ERROR !shl cannot shift by 64 */!shl(1, width); }
def Fine : Mask<8>;
def Full : Mask<64>;
def AlsoFull : Mask<64>;

multiclass Ratio<int by> { def _r { int v = /* ERROR division by zero */!div(1, by); } }
foreach i = 0...9 in defm Zero#i : Ratio<0>;
def UsesZero { int v = Zero3_r.v; }

def Blank { int n; list<int> l; }
/* ERROR the condition cannot be ? */if Blank.n then def IfBlank;
foreach l = [[1], ?] in /* ERROR the list of the foreach cannot be ? */foreach i = l in def Each#i;

assert /* ERROR assertion failed: one is not 2 */!eq(1, 2), "one is not " # 2;
assert /* ERROR assertion failed: [1] */0, [1];
assert /* ERROR the condition of an assert cannot be "a" */"a", "";
/* ERROR the text of a dump cannot be 1 */dump 1;

class Quiet<int /* WARNING unused template argument n */n>;
multiclass Nameless { def /* WARNING this def is dropped */_x; }
foreach i = [1, 2] in defm : Nameless;
multiclass Takes<dag d> { def _t { list<dag> l = [(op d)]; } }
multiclass Gives : Takes</* WARNING template argument d of Takes has type dag, but is given the classless def op */op>;
class Renames<string s> { dag d = /* WARNING !setdagname leaves no name */!setdagname((op 1), 0, s); }
#define TWICE
/* WARNING macro TWICE is already defined */#define TWICE
/* NOTE k { */dump k;
class Loud<int n> { /* NOTE n is 3 */dump "n is " # n; }
def Three : Loud<3>;
