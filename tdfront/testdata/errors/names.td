class Register<string name, int number = 0> { string Name = name; int Number = number; }
def Stack : Register<"sp">;
multiclass Pair { def _lo : Register<"lo">; }

def A : /* ERROR unknown class Regster; did you mean Register? */Regster<"a"> { let Name = "x"; int n = Number; }
def B : Regster<"b">;
def C : Register<"c"> { let /* ERROR unknown field Nmber; did you mean Number? */Nmber = 1; }
let /* ERROR unknown field name; did you mean Name? */name = "" in { def D : Register<"d">; def E : Register<"e">; }
def F { Register r = /* ERROR unknown name Stak; did you mean Stack? */Stak; }
def G { string s = Stack./* ERROR unknown field Nam; did you mean Name? */Nam; }
def H { Register r = /* ERROR unknown def Stac; did you mean Stack? */!cast<Register>("Stac"); }
defm I : /* ERROR unknown multiclass Pairs; did you mean Pair? */Pairs;
def J : Register</* ERROR Register has no template argument nam; did you mean name? */nam = "j">;
class K<int width> { int w = /* ERROR unknown name widht; did you mean width? */widht; }
def Users { list<Register> all = [A]; Register c = C; Register i = I_lo; Register e = !cast<Register>("E"); }
def Asks { bit b = !exists<Register>("D"); }
def Parts { dag d = (/* ERROR unknown name one */one Stack, [/* ERROR unknown name two */two, /* ERROR unknown name three */three], Stack); }
def OfK : K<1>;

def L : /* ERROR Pair is a multiclass, not a class */Pair;
defm M : /* ERROR Register is a class, not a multiclass */Register<"m">;
def N : /* ERROR Stack is a def, not a class */Stack;
def O { Register r = /* ERROR Register is a class, not a value */Register; }
def P { /* ERROR unknown class Regs */Regs r; int n = r.Number; }
class Q</* ERROR unknown class Integer */Integer n> { int v = n; }
def OfQ : Q<1> { let v = 2; }

def /* ERROR def Stack is already defined */Stack;
class Twice { int a; }
class /* ERROR class Twice is already defined */Twice { int b; }
def OfTwice : Twice { let b = 1; }
multiclass Again { def a; }
multiclass /* ERROR multiclass Again is already defined */Again { def b; }
defvar /* ERROR Stack is already defined */Stack = 1;
defset list<Register> /* ERROR Stack is already defined */Stack = {}
deftype /* ERROR there is already a type called Register */Register = int;
deftype Word = int;
class /* ERROR Word is already defined by a deftype */Word;
deftype Reg = /* ERROR a deftype cannot stand for a class */Register;
def OfReg { Reg r; }
class Params<int a, int /* ERROR there is already a template argument called a */a>;
def Locals {
  int a;
  defvar /* ERROR a is already defined */a = 1;
  defvar b = 1;
  int /* ERROR b is already defined by a defvar */b;
  string /* ERROR NAME is reserved */NAME;
  int /* ERROR c cannot be set to itself */c = c;
  list<int> d = !foreach(/* ERROR a is already defined, so it cannot be the variable of !foreach */a, [1], 1);
  list<int> e = !foreach(x, [1], !size(!filter(/* ERROR x is already defined */x, [1], 1)));
}
class Self : /* ERROR class Self cannot inherit from itself */Self;
def Double : Register<"a">, /* ERROR def Double already inherits from Register */Register<"b">;
foreach i = [1] in /* ERROR a class cannot be defined inside a foreach or an if */class Inner;
multiclass Outer { /* ERROR a multiclass cannot be defined inside a multiclass */multiclass Nested { def a; } }

defvar lost = /* ERROR unknown name nowhere */nowhere;
foreach i = lost in def FromLost#i;
if lost then def IfLost; else def ElseLost;
let Number = lost in def UnderLost : Register<"u">;
def AfterLost { list<Register> l = [FromLost1]; Register a = IfLost; Register b = UnderLost; }
