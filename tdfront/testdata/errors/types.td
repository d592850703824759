class Reg<int n, string s = ""> { int N = n; string S = s; }
class Other { string N = "n"; }
def r : Reg<1>;
def o : Other;

def Few : /* ERROR Reg needs a value for its template argument n */Reg;
def Many : Reg<1, "", /* ERROR Reg takes at most 2 template arguments, but has 3 */3>;
def Swapped : Reg</* ERROR template argument n of Reg has type int, but is given "a" of type string */"a", /* ERROR template argument s */1>;
def Twice : Reg<1, /* ERROR template argument n is given twice */n = 2>;
def Order : Reg<s = "", /* ERROR without a name cannot follow one with a name */1>;
def Unset : Reg<n = /* ERROR given by name cannot be ? */?>;
def Clash : Reg<1>, /* ERROR field N has type string here, but already has type int */Other;
def /* ERROR the name of a record must be a string, not 1 of type int */1;
defset /* ERROR the type of a defset must be a list */Reg NoList = {}
defset list<Reg> Regs = { def /* ERROR def Stranger is no Reg */Stranger; }
foreach i = /* ERROR foreach needs a list or a range of constant integers, not "a" */"a" in def Each#i;
foreach i = 1.../* ERROR a range cannot hold the negative number -2 */-2 in def Range#i;

def Fields {
  int a = /* ERROR a has type int, so it cannot be "s" of type string */"s";
  Reg b = /* ERROR b has type Reg, so it cannot be o of type Other */o;
  bits<2> c = /* ERROR c has type bits<2>, so it cannot be { 1, 0, 1 } of type bits<3> */0b101;
  /* ERROR negative width */bits<-1> d;
  let /* ERROR a is not of type bits */a{0} = 1;
  let /* ERROR c has type bits<2>, so it has no bit 2 */c{2} = 1;
  let /* ERROR bit 0 of c is set twice */c{0, 0} = 1;
  let /* ERROR these bits of c have type bits<1>, so they cannot be "" */c{0} = "";
  let c{/* ERROR a range needs a constant integer, not a of type int */a} = 1;
  bits<2> e = { 1, /* ERROR expected a bit */"" };
  int f = /* ERROR expected a value of type int, not a list */[1];
  list<int> g = [1, /* ERROR "a" of type string does not go with the other elements */"a"];
  list<Reg> h = [r, /* ERROR expected an element of type Reg, not o of type Other */o];
  list<int> i = /* ERROR expected a list<int>, not a list<string> */[]<string>;
  list<int> j = [1]</* ERROR the elements have type int, not string */string>;
  defvar k = /* ERROR the type of this list is not known */[];
  bit l = a/* ERROR bits can be selected from bits or a constant integer */{0};
  bit m = c/* ERROR has no bit 5 */{5};
  int n = a/* ERROR elements can be selected from a list */[0];
  int p = g[/* ERROR an index must be an int */"0"];
  int q = a./* ERROR a of type int is not a record */N;
  string s = "" /* ERROR ? cannot be pasted */# ?;
  list<int> t = g # /* ERROR does not go with the list before # */"a";
}

def Operands {
  defvar a = /* ERROR the number of operands of !sub must be 2, not 3 */!sub(1, 2, 3);
  defvar b = /* ERROR the number of operands of !add must be 2 or more, not 1 */!add(1);
  defvar c = /* ERROR the number of operands of !range must be 1 to 3, not 0 */!range();
  defvar d = /* ERROR !cast needs a type */!cast(1);
  defvar e = !add</* ERROR !add takes no type */int>(1, 2);
  defvar f = !exists</* ERROR !exists needs a class */int>("");
  string g = /* ERROR expected a value of type string, but !add gives int */!add(1, 2);
  defvar h = !add(1, /* ERROR !add needs a value of type int here, not "a" of type string */"a");
  defvar i = !eq(1, /* ERROR !eq needs a value here, not ? */?);
  defvar j = !eq(/* ERROR !eq needs a number, a string or a record */[1], [1]);
  defvar k = !lt(/* ERROR !lt needs a number or a string */r, r);
  defvar l = !if(1, 1, /* ERROR does not go with the other arms */"");
  defvar m = /* ERROR all its arms are ? */!if(1, ?, ?);
  defvar n = !size(/* ERROR a list, a string or a dag */1);
  defvar p = !head(/* ERROR !head needs a list */1);
  defvar q = !listconcat(/* ERROR !listconcat needs a list */1, 2);
  defvar s = !listsplat(1, /* ERROR of type int */"2");
  defvar t = !interleave(/* ERROR a list of strings or numbers */[r], "");
  defvar u = !range(/* ERROR of type int */[1], 2);
  defvar v = !dag(r, /* ERROR !dag needs a list */?, ?);
  defvar w = !substr(/* ERROR of type string */1, 0);
  defvar x = !setdagop((r), /* ERROR !setdagop needs a record */1);
  defvar y = !filter(it, /* ERROR !filter needs a list */(r), 1);
  int z = /* ERROR but !foreach gives a list */!foreach(it, [1], it);
  defvar aa = !foreach(/* ERROR needs the name of a new variable */1, [1], 1);
  defvar ab = !foldl(0, [1], sum, it, /* ERROR as its first operand is */"");
}
