// Bits: literals, slices, and references to fields that have no value.
class Encoding<bits<7> opcode, int function> {
  field bits<32> Inst;
  bits<12> imm;
  bit flag;
  let Inst{31-20} = imm{11-0};
  let Inst{19...17} = function;
  let Inst{16} = flag;
  let Inst{7, 9, 8} = { 1, 0, ? };
  let Inst{6-0} = opcode;
}
def Open : Encoding<0b0010011, 5>;
def Fixed : Encoding<3, -1> { let imm = 0xABC; let flag = 1; }

let imm<3-0> = 0b1001, flag = 0 in
def Partly : Encoding<0, 0>;

def Conversions {
  bits<4> Nibble = 10;
  bits<4> Reversed = Nibble{0...3};
  bits<6> Joined = { Nibble, 0b01 };
  bits<3> OfInt = 0x2C{5-3};
  int Number = Joined;
  bit One = { 1 };
  bits<1> Wrapped = One;
  bits<70> Wide = -1;
  bits<0> None = {};
  list<bit> Flags = [1, 0];
  list<bits<2>> Pairs = [2, 0b01];
  int Missing;
  field int Unknown = !add(Missing, 1);
  field int Same = Missing;
}
class Computed<int n> {
  bits<2> Low = !and(n, 3);
  bits<2> Chosen = { !cond(n: !eq(n, 2), true: !lt(n, 0)), !ne(n, 0) };
}
class Derived<int m> : Computed<m>;
def Two : Derived<2>;
