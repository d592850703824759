// The integer registers.

let Namespace = "RISCV" in {
  def ABIName : RegAltNameIndex;

  defvar abiNames = [
    "zero", "ra", "sp",  "gp",  "tp", "t0", "t1", "t2",
    "s0",   "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
    "a6",   "a7", "s2",  "s3",  "s4", "s5", "s6", "s7",
    "s8",   "s9", "s10", "s11", "t3", "t4", "t5", "t6"];

  foreach i = 0...31 in
  def X#i : Register<"x"#i, [abiNames[i]]>, DwarfRegNum<[i]> {
    let HWEncoding = i;
    let RegAltNameIndices = [ABIName];
    let isConstant = !eq(i, 0);
  }
}

// In the order of allocation: those that are free to use come first.
def GPR : RegisterClass<"RISCV", [XLenVT], 32, (add
    (sequence "X%u", 10, 17),                          // Arguments.
    (sequence "X%u", 5, 7), (sequence "X%u", 28, 31),  // Temporaries.
    (sequence "X%u", 8, 9), (sequence "X%u", 18, 27),  // Saved by the callee.
    (sequence "X%u", 0, 4))> {                         // Fixed roles.
  let RegInfos = XLenRI;
}
