// The registers. AH, CH, DH and BH are left out: they cannot share an
// instruction with the newer registers, and nothing needs them.

let Namespace = "X86" in {
  def sub_8bit  : SubRegIndex<8>;
  def sub_16bit : SubRegIndex<16>;
  def sub_32bit : SubRegIndex<32>;
}

// The banks, which the hooks read from a register's encoding.
defvar Bank8 = 0;
defvar Bank16 = 1;
defvar Bank32 = 2;
defvar Bank64 = 3;
defvar BankXMM = 4;
defvar BankOther = 5;

class X86Reg<bits<3> bank, bits<4> number> : Register<!tolower(NAME)> {
  let Namespace = "X86";
  let HWEncoding{6...0} = {bank, number};
}

class Around<SubRegIndex index, string part> {
  list<SubRegIndex> SubRegIndices = [index];
  list<Register> SubRegs = [!cast<Register>(part)];
}

// The general registers in the order of their numbers, each by its four names.
defvar generalNames = !listconcat(
  !foreach(r, ["A", "C", "D", "B"], [r#"L", r#"X", "E"#r#"X", "R"#r#"X"]),
  !foreach(r, ["SP", "BP", "SI", "DI"], [r#"L", r, "E"#r, "R"#r]),
  !foreach(i, !range(8, 16), ["R"#i#"B", "R"#i#"W", "R"#i#"D", "R"#i]));

foreach i = 0...15 in {
  defvar names = generalNames[i];
  def names[Bank8]  : X86Reg<Bank8, i>;
  def names[Bank16] : X86Reg<Bank16, i>, Around<sub_8bit, names[Bank8]>;
  def names[Bank32] : X86Reg<Bank32, i>, Around<sub_16bit, names[Bank16]>;
  def names[Bank64] : X86Reg<Bank64, i>, Around<sub_32bit, names[Bank32]>;
  def XMM#i : X86Reg<BankXMM, i>;
}
def RIP    : X86Reg<BankOther, 0>;
def EFLAGS : X86Reg<BankOther, 1>;

class General<ValueType type, list<int> numbers> : RegisterClass<"X86", [type], type.Size,
  !dag(add, !foreach(i, numbers, !cast<Register>(generalNames[i][!sub(!logtwo(type.Size), 3)])), ?)>;

// In the order of allocation: those that a System V callee may overwrite come first.
defvar allButSP = [0, 1, 2, 6, 7, 8, 9, 10, 11, 3, 14, 15, 12, 13, 5];

foreach type = [i8, i16, i32, i64] in {
  def GR#type.Size : General<type, !listconcat(allButSP, [4])>;
  def GR#type.Size#_NOSP : General<type, allButSP>; // The number of SP means "no index".

  // The fixed operands of multiplication, division and compare-and-swap.
  def GR#type.Size#_A : General<type, [0]>;
  if !ne(type, i8) then def GR#type.Size#_D : General<type, [2]>;
}
def GR8_C : General<i8, [1]>; // The count of a shift.

let isAllocatable = false in
def GR64_RIP : RegisterClass<"X86", [i64], 64, (add GR64, RIP)>;

def FR32 : RegisterClass<"X86", [f32], 32, (sequence "XMM%u", 0, 15)>;
def FR64 : RegisterClass<"X86", [f64], 64, (add FR32)>;

let isAllocatable = false, CopyCost = -1 in
def CCR : RegisterClass<"X86", [i32], 32, (add EFLAGS)>;
