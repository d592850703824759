// How each operator is printed while it waits for its operands.
def op;
class Base { int N = 1; }
class Sub : Base;
def sub : Sub;
class Waiting<int i, string s, list<int> l, dag d, Base b> {
  list<int> Arithmetic = [!add(i, 1, 2), !sub(i, 1), !mul(i, 2), !div(i, 2), !xor(i, 1), !shl(i, 1), !sra(i, 1),
                          !srl(i, 1), !not(i), !logtwo(i), !and(0, i), !or(-1, i)];
  list<bit> Tests = [!eq(i, 1), !ne(s, "a"), !lt(i, 1), !le(i, 1), !gt(i, 1), !ge(i, 1), !match(s, "b+")];
  list<int> Questions = [!isa<Sub>(b), !exists<Base>(s), !initialized(i), !empty(l), !size(d), !find(s, "b")];
  list<string> Strings = [s # i # b, !substr(s, 1), !subst("a", "z", s), !tolower(s), !toupper(s), !repr(l),
                          !interleave(l, s), !getdagname(d, 0), !getdagopname(d)];
  list<list<int>> Lists = [l # l, !listremove(l, [2]), !listsplat(i, 2), !listflatten([l]), !tail(l), !range(l),
                           l[1, 0], l[0...i, 1], l[0,], !foreach(x, l, !add(x, i)), !filter(x, l, !ne(x, i))];
  list<int> Elements = [!head(l), l[i], b.N, !foldl(0, l, sum, x, !add(sum, x)), !getdagarg<int>(d, "a"),
                        !if(i, 1, 2), !cond(!eq(i, 0): 5, true: 6)];
  list<dag> Dags = [!con(d, d), !dag(op, l, ?), !setdagop(d, sub), !setdagopname(d, s), !setdagarg(d, 0, i),
                    !setdagname(d, 0, "z"), (!getdagop(d) b:$b, $c)];
  list<Base> Records = !instances<Base>(s);
}
class Passing<int j> : Waiting<j, "ab", [1, 2, 3], (op:$n 7:$a), sub>;
def Done : Passing<2>;
