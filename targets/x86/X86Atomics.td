// Atomic operations. The machine orders all accesses but a store before a load,
// so only sequential consistency costs anything; a locked instruction gives it.

//
// Instructions
//

class Locked<Width w, int opcode, string name, dag results, dag operands, string asm>
    : PairedInst<w, opcode, "lock "#name, results, operands, asm>, Updates, ClobbersFlags {
  let Lock = true;
}

// The operations of ATOMIC_LOOP, in the order that its hook numbers them.
defvar loopOperations = ["and", "or", "xor", "nand", "min", "max", "umin", "umax"];
def loop_operation : Immediate<i8, 0>, ImmNames<loopOperations>;

foreach w = AllWidths in {
  defvar A = !cast<RegisterClass>("GR"#w.Bits#"_A");
  def XCHG#w.Bits#rm : PairedInst<w, 0x86, "xchg", (outs w.RC:$reg), (ins w.RC:$tied, memory:$mem),
                                  "$reg, $mem">, Updates;
  def LOCK_XADD#w.Bits#rm : Locked<w, 0x0FC0, "xadd", (outs w.RC:$reg), (ins w.RC:$tied, memory:$mem), "$reg, $mem">;
  def LOCK_CMPXCHG#w.Bits#mr : Locked<w, 0x0FB0, "cmpxchg", (outs A:$old), (ins A:$tied, memory:$mem, w.RC:$reg),
                                      "$reg, $mem">;

  // Retries a compare-and-swap, for the operations that have no instruction to give the old value.
  let Constraints = "@earlyclobber $old,@earlyclobber $new" in
  def ATOMIC_LOOP#w.Bits : Pseudo<"expandAtomicLoop", (outs A:$old, w.RC:$new),
                                  (ins memory:$mem, w.RC:$value, loop_operation:$operation),
                                  "atomic_${operation}"#w.Suffix#" $value, $mem, $new, $old">, Updates, ClobbersFlags;
}

// Arithmetic whose old value is not wanted. $unused stands in for that, and is not written.
multiclass LockedArithmetic<string name, int digit> {
  foreach w = AllWidths in {
    def w.Bits#"mr" : Locked<w, !mul(digit, 8), name, (outs w.RC:$unused), (ins memory:$mem, w.RC:$reg), "$reg, $mem">;
    def w.Bits#"mi" : Locked<w, 0x80, name, (outs w.RC:$unused), (ins memory:$mem, w.ImmOperand:$imm), "$imm, $mem">,
                      WithImmediate<w, digit>;
    foreach s = w.RegOrImm in
    def : LossyOperand<!cast<Instruction>(NAME#w.Bits#"m"#s.Suffix), "unused">;

    let HasNoUse = true in
    def w.Bits#"_unused" : PatFrag<(ops node:$p, node:$value),
                                   (!cast<PatFrag>("atomic_load_"#name#"_"#w.VT) node:$p, node:$value)>;
    foreach s = w.RegOrImm in let AddedComplexity = 1 in
    def : Pat<(!cast<PatFrag>(NAME#w.Bits#"_unused") addr:$p, s.Match),
              (!cast<Instruction>(NAME#w.Bits#"m"#s.Suffix) addr:$p, s.Use)>;
  }
}
defm LOCK_ADD : LockedArithmetic<"add", 0>;
defm LOCK_OR  : LockedArithmetic<"or",  1>;
defm LOCK_AND : LockedArithmetic<"and", 4>;
defm LOCK_SUB : LockedArithmetic<"sub", 5>;
defm LOCK_XOR : LockedArithmetic<"xor", 6>;

let hasSideEffects = true in {
  let Digit = 6, HasFixedModRM = true in
  def MFENCE : X86Inst<0x0FAE, (outs), (ins), "mfence">;

  // Keeps accesses in order, and is no code at all.
  def BARRIER : Pseudo<"expandToNothing", (outs), (ins), "# barrier">;
}

//
// Patterns
//

foreach w = AllWidths in {
  defvar value = w.Reg.Match;
  defvar load = !cast<PatFrag>("atomic_load_nonext_"#w.Bits);
  def : Pat<(w.VT (load addr:$p)), (!cast<Instruction>("MOV"#w.Bits#"rm") addr:$p)>;

  defvar store = (!cast<PatFrag>("atomic_store_"#w.Bits) node:$value, node:$p);
  let IsAtomic = true in {
    let IsAtomicOrderingMonotonic = true in def monotonic_store#w.Bits : PatFrag<(ops node:$value, node:$p), store>;
    let IsAtomicOrderingRelease = true in def release_store#w.Bits : PatFrag<(ops node:$value, node:$p), store>;
  }
  foreach ordering = ["monotonic", "release"] in foreach s = w.RegOrImm in let AddedComplexity = 1 in
  def : Pat<(!cast<PatFrag>(ordering#"_store"#w.Bits) s.Match, addr:$p),
            (!cast<Instruction>("MOV"#w.Bits#"m"#s.Suffix) addr:$p, s.Use)>;

  defvar exchange = (!cast<Instruction>("XCHG"#w.Bits#"rm") value, addr:$p);
  def : Pat<(!cast<PatFrag>("atomic_store_"#w.Bits) value, addr:$p), exchange>;
  def : Pat<(!cast<PatFrag>("atomic_swap_"#w.VT) addr:$p, value), exchange>;

  def : Pat<(!cast<PatFrag>("atomic_cmp_swap_"#w.VT) addr:$p, w.RC:$a, value),
            (!cast<Instruction>("LOCK_CMPXCHG"#w.Bits#"mr") w.RC:$a, addr:$p, value)>;

  defvar xadd = !cast<Instruction>("LOCK_XADD"#w.Bits#"rm");
  def : Pat<(!cast<PatFrag>("atomic_load_add_"#w.VT) addr:$p, value), (xadd value, addr:$p)>;
  def : Pat<(!cast<PatFrag>("atomic_load_sub_"#w.VT) addr:$p, value),
            (xadd (!cast<Instruction>("NEG"#w.Bits#"r") value), addr:$p)>;

  foreach i = !range(loopOperations) in
  def : Pat<(!cast<PatFrag>(!interleave(["atomic_load", loopOperations[i], !cast<string>(w.VT)], "_")) addr:$p, value),
            (!cast<Instruction>("ATOMIC_LOOP"#w.Bits) addr:$p, value, i)>;
}

defvar sequentiallyConsistent = 7;
def : Pat<(atomic_fence (i64 sequentiallyConsistent), (i64 timm)), (MFENCE)>;
def : Pat<(atomic_fence (i64 timm), (i64 timm)), (BARRIER)>;
