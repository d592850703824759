// Operands, and the widths that families of instructions range over. Imm is
// sign-extended from its type to 64 bits.

// tdgo:go

//
// Immediates
//

let OperandType = "OPERAND_IMMEDIATE" in
class Immediate<ValueType type, int bytes> : Operand<type> {
  int Bytes = bytes;
}
class SignedImmediate<ValueType type, int bytes>
    : Immediate<type, bytes>, SignedImm<!mul(bytes, 8)>;

def imm8   : SignedImmediate<i8, 1>;
def imm16  : SignedImmediate<i16, 2>;
def imm32  : SignedImmediate<i32, 4>;
def imm64  : SignedImmediate<i64, 8>;
def simm32 : SignedImmediate<i64, 4>, ImmLeaf<i64, [{ return Imm == int64(int32(Imm)) }]>;
def uimm32 : Immediate<i64, 4>, UnsignedImm<32>, ImmLeaf<i64, [{ return Imm>>32 == 0 }]>;

def LowHalf : SDNodeXForm<imm, [{ return DAG.TargetConstant(runtime.I32, Imm) }]>;

// The conditions, in the order of their numbers. Each odd one inverts the one before.
defvar conditions = ["o", "no", "b", "ae", "e", "ne", "be", "a",
                     "s", "ns", "p", "np", "l", "ge", "le", "g"];
def condition : Immediate<i8, 0>, ImmNames<conditions>;

class CC<string name> {
  dag Code = (i8 !head(!filter(i, !range(conditions), !eq(conditions[i], name))));
}

// A place, as its distance in bytes from the start of the instruction.
let OperandType = "OPERAND_PCREL" in {
  def block_target : Operand<OtherVT>, SignedImm<32>;
  def call_target  : Operand<i64>, SignedImm<32>;
  def pool_entry   : Operand<i64>, SignedImm<32>;
}

//
// Addresses
//

def scale : Immediate<i8, 0>, ImmNames<["?", "1", "2", "?", "4", "?", "?", "?", "8"]>;
def displacement : SignedImmediate<i32, 4>;

// base + scale*index + displacement. With RIP as the base there is no index, and
// the displacement counts from the start of the instruction.
multiclass Address<ValueType type, RegisterClass bases, RegisterClass indexes> {
  def _base  : RegisterOperand<bases>, OptionalRegister;
  def _index : RegisterOperand<indexes>, OptionalRegister;
  def "" : Operand<type>, PrintedBy<"printAddress"> {
    let OperandType = "OPERAND_MEMORY";
    let MIOperandInfo = (ops !cast<RegisterOperand>(NAME#"_base"), scale,
                             !cast<RegisterOperand>(NAME#"_index"), displacement);
  }
}
defm memory : Address<i64, GR64_RIP, GR64_NOSP>;

// The low bits of a sum depend only on the low bits of its terms, so LEA can add
// narrower values where they are.
defm terms8  : Address<i8, GR8, GR8_NOSP>;
defm terms16 : Address<i16, GR16, GR16_NOSP>;
defm terms32 : Address<i32, GR32, GR32_NOSP>;

// Any value, split into the parts of an address.
def addr : ComplexPattern<i64, 4, "selectAddress">, Total;

// A value that is worth a LEA. It ranks just above an operation with an immediate.
foreach type = [i8, i16, i32, i64] in
def sum#type.Size : ComplexPattern<type, 4, "selectSum", [add, or, shl, mul], [], 5>;

def SlotOf   : SDNodeXForm<frameindex, [{ return DAG.Immediate(N.Value()) }]>;
def SymbolOf : SDNodeXForm<globaladdr, [{ return DAG.Immediate(N.Value()) }]>;
def EntryOf  : SDNodeXForm<constpool, [{ return DAG.Immediate(N.Value()) }]>;

// The entry of the constant pool that holds some bits.
class ToPool<SDNode leaf> : SDNodeXForm<leaf, [{
  return DAG.Immediate(DAG.ConstantPool(runtime.I64, uint64(N.Imm)))
}]>;
def PooledBits  : ToPool<imm>;
def PooledFloat : ToPool<fpimm>;

//
// Registers
//

// A register that an instruction names at another width, as in ${reg:32}.
class Resized<RegisterClass registers> : RegisterOperand<registers>, PrintedBy<"printResized">;
def GR8_Resized  : Resized<GR8>;
def GR64_Resized : Resized<GR64>;

// An instruction in a result stands for its first output. These give the others.
def SecondOf : SDNodeXForm<imm, [{ return N.Result(1) }]>;
def FlagsOf  : SDNodeXForm<imm, [{ return N.Result(N.NumResults() - 1) }]>;

def Low8  : OutPatFrag<(ops node:$x), (i8 (EXTRACT_SUBREG $x, sub_8bit))>;
def Low16 : OutPatFrag<(ops node:$x), (i16 (EXTRACT_SUBREG $x, sub_16bit))>;
def Low32 : OutPatFrag<(ops node:$x), (i32 (EXTRACT_SUBREG $x, sub_32bit))>;

// Every instruction that writes a 32-bit register clears the 32 bits above it.
def ZeroAbove : OutPatFrag<(ops node:$x), (i64 (SUBREG_TO_REG (i64 0), $x, sub_32bit))>;

//
// Families
//

// One form of an instruction's last operand.
class Source<string suffix, dag operand, dag match, dag use = match> {
  string Suffix = suffix;
  dag Ins = operand;
  string Asm = !if(!eq(suffix, "k"), "${pool}(%rip)", "$"#!getdagname(operand, 0));
  dag Match = match; // In the source of a pattern.
  dag Use = use;     // In its result.
  bit Loads = !eq(suffix, "m");
}

class Scalar<ValueType type, RegisterClass registers> {
  ValueType VT = type;
  int Bits = type.Size;
  RegisterClass RC = registers;
  Source Reg = Source<"r", (ins registers:$rm), (type registers:$b)>;
  Source Mem = Source<"m", (ins memory:$mem), (type (load addr:$p)), (i64 addr:$p)>;
}

class Width<ValueType type, string suffix, RegisterClass registers, Immediate immediate,
            Operand terms, SubRegIndex index, OutPatFrag low> : Scalar<type, registers> {
  string Suffix = suffix; // Of a mnemonic.
  int Full = !ne(type, i8); // The low bit of most opcodes.
  Immediate ImmOperand = immediate;
  Operand Terms = terms;
  SubRegIndex Index = index; // Of this much of a wider register.
  OutPatFrag Low = low;

  defvar leaf = !if(!eq(type, i64), simm32, imm);
  Source Imm = Source<"i", (ins immediate:$imm), (type leaf:$i)>;
  list<Source> RegOrMem = [Reg, Mem];
  list<Source> RegOrImm = [Reg, Imm];
}
def Byte  : Width<i8,  "b", GR8,  imm8,   terms8,  sub_8bit,  Low8>;
def Word  : Width<i16, "w", GR16, imm16,  terms16, sub_16bit, Low16>;
def Dword : Width<i32, "l", GR32, imm32,  terms32, sub_32bit, Low32>;
def Qword : Width<i64, "q", GR64, simm32, memory, ?, ?>;

defvar AllWidths = [Byte, Word, Dword, Qword];
defvar FullWidths = [Word, Dword, Qword];
defvar LongWidths = [Dword, Qword];
