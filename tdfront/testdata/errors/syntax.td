// Each mistake is reported, and nothing that follows from it.
class Base<int n> { int N = n; }
def A /* ERROR expected ';' or a body in braces, found '=' */= Base<1>;
def UsesA { Base b = A; }
/* ERROR expected a statement, found clas; did you mean class? */clas Typo { int x; }
def UsesTypo : Typo;
def NoSemi : Base<1>
/* ERROR expected ';' or a body in braces, found the keyword def */def AfterNoSemi : Base<2>;
def Items {
  int a = /* ERROR expected a value, found ';' */;
  int b = a;
  int c = 1
  /* ERROR expected ';' after the declaration, found the keyword int */int d = c;
  /* ERROR e needs a type before it to be declared, or let to be set */e = 1;
  bits<2> f = { 1, 0 /* ERROR expected '}' or ',' after the value, found ';' */;
  int /* ERROR expected a name after the type, found the keyword in */in = 1;
  string g = "a/* ERROR unknown escape */\qb";
  int h = /* ERROR does not fit in 64 bits */99999999999999999999;
  int i = /* ERROR unknown operator !ad; did you mean !add? */!ad(1, 2);
  int j = /* ERROR unexpected character '@' */@;
  int k = /* ERROR expected a name straight after $ */$ 1;
  bits<2> l = c{1/* ERROR three dots */..0};
  bits<2> m = c{1 /* ERROR between the numbers, found a number */2};
  dag n = (/* ERROR expected the operator of a dag, found a string */"op" 1);
  dag o = (A 1:/* ERROR expected a $name after ':', found x */x);
  bits</* ERROR expected the number of bits, found $n */$n> p;
  list /* ERROR expected '<' and a type after list */q;
  string r = !cast</* ERROR cannot take the type code */code>("");
  int s = Base</* ERROR expected the name of a template argument */1 = 2>.N;
  int t /* ERROR found a code block */[{ }];
  int u /* ERROR found !add */!add;
}
def Extra { }/* ERROR no ';' follows a body in braces */;
def Unclosed { int x = 1;
/* ERROR expected '}', found the keyword def */def AfterUnclosed;
multiclass Empty { /* ERROR multiclass Empty is empty */}
multiclass Bodiless/* ERROR expected '{' to start the multiclass */;
multiclass Half { def _a : Base</* ERROR expected a value */,>; def _b; }
defm H : Half;
def UsesHalf { Base b = H_a; }
defm Alone/* ERROR expected ':' and a multiclass */;
defset list<Base> S = /* ERROR expected '{' to start the defset */1;
foreach i = [1] /* ERROR expected 'in' after the values of the loop */def Loop#i;
def UsesLoop { Base b = Loop1; }
let N = 1 in {
  def /* ERROR expected a value, found ')' */) ;
  def Inside : /* ERROR unknown class Bse; did you mean Base? */Bse<1>;
}
/* ERROR include takes no # */#pragma once;
def Between;
/* ERROR expected a statement, found '}' */}
def Open { string s = /* ERROR no closing quote */"open; }
def Single : Base</* ERROR a string is written in double quotes */'a'>;
