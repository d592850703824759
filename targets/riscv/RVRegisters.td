// Registers. Each class is in the order of allocation: arguments, temporaries,
// those that the callee saves, and last any with fixed roles.

let Namespace = "RISCV" in def ABIName : RegAltNameIndex;

class RVRegister<string prefix, int number, list<string> abiNames>
    : Register<prefix#number, [abiNames[number]]> {
  let Namespace = "RISCV";
  let HWEncoding = number;
  let RegAltNameIndices = [ABIName];
}

foreach i = 0...31 in let isConstant = !eq(i, 0) in
def X#i : RVRegister<"x", i, [
  "zero", "ra", "sp",  "gp",  "tp", "t0", "t1", "t2",
  "s0",   "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
  "a6",   "a7", "s2",  "s3",  "s4", "s5", "s6", "s7",
  "s8",   "s9", "s10", "s11", "t3", "t4", "t5", "t6"]>, DwarfRegNum<[i]>;

foreach i = 0...31 in
def F#i : RVRegister<"f", i, [
  "ft0", "ft1", "ft2",  "ft3",  "ft4", "ft5", "ft6",  "ft7",
  "fs0", "fs1", "fa0",  "fa1",  "fa2", "fa3", "fa4",  "fa5",
  "fa6", "fa7", "fs2",  "fs3",  "fs4", "fs5", "fs6",  "fs7",
  "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"]>, DwarfRegNum<[!add(i, 32)]>;

let RegInfos = XLenRI in
class IntegerClass<dag members> : RegisterClass<"RISCV", [XLenVT], 32, members>;
class FloatClass<ValueType type, dag members> : RegisterClass<"RISCV", [type], type.Size, members>;

def GPR : IntegerClass<(add (sequence "X%u", 10, 17),
                            (sequence "X%u", 5, 7), (sequence "X%u", 28, 31),
                            (sequence "X%u", 8, 9), (sequence "X%u", 18, 27),
                            (sequence "X%u", 0, 4))>;

def FPR32 : FloatClass<f32, (add (sequence "F%u", 10, 17),
                                 (sequence "F%u", 0, 7), (sequence "F%u", 28, 31),
                                 (sequence "F%u", 8, 9), (sequence "F%u", 18, 27))>;
def FPR64 : FloatClass<f64, (add FPR32)>;

// What the operands of compressed instructions are limited to.
let isAllocatable = false in {
  def GPRNoX0 : IntegerClass<(sub GPR, X0)>;
  def GPRNoX0X2 : IntegerClass<(sub GPR, X0, X2)>;
  def SP : IntegerClass<(add X2)>;
  def GPRC : IntegerClass<(sequence "X%u", 8, 15)>;
  def FPR32C : FloatClass<f32, (sequence "F%u", 8, 15)>;
  def FPR64C : FloatClass<f64, (add FPR32C)>;
}
