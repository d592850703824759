// The A extension, and the fences that atomic operations need.

//
// Instructions
//

// The aq and rl bits.
def ordering_bits : Operand<XLenVT>, ImmNames<["", ".rl", ".aq", ".aqrl"]>;

class AtomicInst<bits<5> funct5, bits<3> width, dag operands, string asm>
    : RVInst<OPC_AMO, (outs GPR:$rd), operands, asm> {
  let mayLoad = true;
  let mayStore = true;
  let SchedRW = [WriteAtomic];

  bits<5> rd;
  bits<5> rs1;
  bits<5> rs2;
  bits<2> order;
  let Inst{31...7} = {funct5, order, rs2, rs1, width, rd};
}

let rs2 = 0, mayStore = false, hasSideEffects = true in
class LoadReserved<bits<3> width, string mnemonic>
    : AtomicInst<0b00010, width, (ins GPR:$rs1, ordering_bits:$order),
                 mnemonic#"${order} $rd, (${rs1})">;

class AtomicUpdate<bits<5> funct5, bits<3> width, string mnemonic>
    : AtomicInst<funct5, width, (ins GPR:$rs1, GPR:$rs2, ordering_bits:$order),
                 mnemonic#"${order} $rd, $rs2, (${rs1})">;

multiclass AtomicUpdates<bits<5> funct5, string mnemonic> {
  def _W : AtomicUpdate<funct5, 0b010, mnemonic#".w">, Requires<[HasStdExtA]>;
  def _D : AtomicUpdate<funct5, 0b011, mnemonic#".d">, Requires<[HasStdExtA, IsRV64]>;
}

def LR_W : LoadReserved<0b010, "lr.w">, Requires<[HasStdExtA]>;
def LR_D : LoadReserved<0b011, "lr.d">, Requires<[HasStdExtA, IsRV64]>;

defm SC      : AtomicUpdates<0b00011, "sc">;
defm AMOSWAP : AtomicUpdates<0b00001, "amoswap">;
defm AMOADD  : AtomicUpdates<0b00000, "amoadd">;
defm AMOXOR  : AtomicUpdates<0b00100, "amoxor">;
defm AMOAND  : AtomicUpdates<0b01100, "amoand">;
defm AMOOR   : AtomicUpdates<0b01000, "amoor">;
defm AMOMIN  : AtomicUpdates<0b10000, "amomin">;
defm AMOMAX  : AtomicUpdates<0b10100, "amomax">;
defm AMOMINU : AtomicUpdates<0b11000, "amominu">;
defm AMOMAXU : AtomicUpdates<0b11100, "amomaxu">;

//
// Updates that are one instruction
//

class OrderedUpdatePat<string op, Instruction inst, ValueType type, int order>
    : Pat<(type (!cast<PatFrag>(op) GPR:$address, GPR:$value)),
          (inst GPR:$address, GPR:$value, order)>;

multiclass OrderedUpdatePats<string op, Instruction inst, ValueType type> {
  def : OrderedUpdatePat<op#"_monotonic", inst, type, 0b00>;
  def : OrderedUpdatePat<op#"_release",   inst, type, 0b01>;
  def : OrderedUpdatePat<op#"_acquire",   inst, type, 0b10>;
  def : OrderedUpdatePat<op#"_acq_rel",   inst, type, 0b11>;
  def : OrderedUpdatePat<op#"_seq_cst",   inst, type, 0b11>;
}

multiclass UpdatePats<string op, Instruction word, Instruction doubleword> {
  let Predicates = [HasStdExtA] in defm : OrderedUpdatePats<op#"_i32", word, XLenVT>;
  let Predicates = [HasStdExtA, IsRV64] in defm : OrderedUpdatePats<op#"_i64", doubleword, i64>;
}

defm : UpdatePats<"atomic_swap",      AMOSWAP_W, AMOSWAP_D>;
defm : UpdatePats<"atomic_load_add",  AMOADD_W,  AMOADD_D>;
defm : UpdatePats<"atomic_load_xor",  AMOXOR_W,  AMOXOR_D>;
defm : UpdatePats<"atomic_load_and",  AMOAND_W,  AMOAND_D>;
defm : UpdatePats<"atomic_load_or",   AMOOR_W,   AMOOR_D>;
defm : UpdatePats<"atomic_load_min",  AMOMIN_W,  AMOMIN_D>;
defm : UpdatePats<"atomic_load_max",  AMOMAX_W,  AMOMAX_D>;
defm : UpdatePats<"atomic_load_umin", AMOMINU_W, AMOMINU_D>;
defm : UpdatePats<"atomic_load_umax", AMOMAXU_W, AMOMAXU_D>;

//
// Updates that are a loop around LR and SC
//
// A spill inside such a loop could keep it from ever ending, so it stays one
// instruction until after allocation. Every loop is sequentially consistent.
//

def access_bits : Operand<XLenVT>, ImmRange<8, 64, 8>;

let mayLoad = true, mayStore = true, SchedRW = [WriteAtomic], Predicates = [HasStdExtA] in {
  let Constraints = "@earlyclobber $rd,@earlyclobber $new" in
  class WholeLoop<dag operands, string hook>
      : Pseudo<(outs GPR:$rd, GPR:$new), !con((ins access_bits:$bits, GPR:$address), operands), hook>;

  // Updates a byte or halfword by way of the word that holds it.
  let Constraints = "@earlyclobber $rd,@earlyclobber $new,@earlyclobber $old,"#
                    "@earlyclobber $word,@earlyclobber $shift,@earlyclobber $raised" in
  class PartLoop<dag operands>
      : Pseudo<(outs GPR:$rd, GPR:$new, GPR:$old, GPR:$word, GPR:$shift, GPR:$raised),
               !con((ins access_bits:$bits, GPR:$address), operands), "expandPartLoop">;
}

class UpdateLoopPat<string op, int size, Instruction inst, ValueType type = XLenVT>
    : Pat<(type (!cast<PatFrag>(op#"_i"#size) GPR:$address, GPR:$value)),
          (inst size, GPR:$address, GPR:$value)>;

multiclass PartUpdate<string op> {
  def "" : PartLoop<(ins GPR:$value)>;
  foreach size = [8, 16] in
  def : UpdateLoopPat<op, size, !cast<Instruction>(NAME)>, Requires<[HasStdExtA]>;
}

defm PseudoPartSwap : PartUpdate<"atomic_swap">;
defm PseudoPartAdd  : PartUpdate<"atomic_load_add">;
defm PseudoPartXor  : PartUpdate<"atomic_load_xor">;
defm PseudoPartAnd  : PartUpdate<"atomic_load_and">;
defm PseudoPartOr   : PartUpdate<"atomic_load_or">;
defm PseudoPartNand : PartUpdate<"atomic_load_nand">;
defm PseudoPartMin  : PartUpdate<"atomic_load_min">;
defm PseudoPartMax  : PartUpdate<"atomic_load_max">;
defm PseudoPartMinU : PartUpdate<"atomic_load_umin">;
defm PseudoPartMaxU : PartUpdate<"atomic_load_umax">;

def PseudoNand : WholeLoop<(ins GPR:$value), "expandNand">;
def : UpdateLoopPat<"atomic_load_nand", 32, PseudoNand>, Requires<[HasStdExtA]>;
def : UpdateLoopPat<"atomic_load_nand", 64, PseudoNand, i64>, Requires<[HasStdExtA, IsRV64]>;

def PseudoPartCmpSwap : PartLoop<(ins GPR:$expected, GPR:$value)>;
def PseudoCmpSwap : WholeLoop<(ins GPR:$expected, GPR:$value), "expandCmpSwap">;

class CmpSwapPat<int size, Instruction inst, ValueType type>
    : Pat<(type (!cast<PatFrag>("atomic_cmp_swap_i"#size) GPR:$address, GPR:$expected, GPR:$value)),
          (inst size, GPR:$address, GPR:$expected, GPR:$value)>;
def : CmpSwapPat<8,  PseudoPartCmpSwap, XLenVT>, Requires<[HasStdExtA]>;
def : CmpSwapPat<16, PseudoPartCmpSwap, XLenVT>, Requires<[HasStdExtA]>;
def : CmpSwapPat<32, PseudoCmpSwap, i32>, Requires<[HasStdExtA, IsRV32]>;
def : CmpSwapPat<64, PseudoCmpSwap, i64>, Requires<[HasStdExtA, IsRV64]>;

// LR_W sign-extends what it reads, so the expected value must be extended too.
def : Pat<(i64 (atomic_cmp_swap_i32 GPR:$address, GPR:$expected, GPR:$value)),
          (PseudoCmpSwap 32, GPR:$address, (ADDIW GPR:$expected, 0), GPR:$value)>,
      Requires<[HasStdExtA, IsRV64]>;

//
// Loads, stores and fences
//

// An ordinary access, between the fences that the ordering in its Mem needs.
let hasSideEffects = true, Predicates = [HasStdExtA] in {
  let mayLoad = true, SchedRW = [WriteLoad] in
  def PseudoAtomicLoad : Pseudo<(outs GPR:$rd), (ins GPR:$address, access_bits:$bits), "expandAtomicLoad">;
  let mayStore = true, SchedRW = [WriteStore] in
  def PseudoAtomicStore : Pseudo<(outs), (ins GPR:$value, GPR:$address, access_bits:$bits), "expandAtomicStore">;
}

class AtomicLoadPat<PatFrags op, int size, ValueType type = XLenVT>
    : Pat<(type (op GPR:$address)), (PseudoAtomicLoad GPR:$address, size)>;
class AtomicStorePat<PatFrag op, int size, ValueType type = XLenVT>
    : Pat<(op (type GPR:$value), GPR:$address), (PseudoAtomicStore GPR:$value, GPR:$address, size)>;

let Predicates = [HasStdExtA] in {
  def : AtomicLoadPat<atomic_load_asext_8, 8>;
  def : AtomicLoadPat<atomic_load_asext_16, 16>;
  def : AtomicStorePat<atomic_store_8, 8>;
  def : AtomicStorePat<atomic_store_16, 16>;
  def : AtomicStorePat<atomic_store_32, 32>;
}
def : AtomicLoadPat<atomic_load_nonext_32, 32, i32>, Requires<[HasStdExtA, IsRV32]>;
let Predicates = [HasStdExtA, IsRV64] in {
  def : AtomicLoadPat<atomic_load_asext_32, 32, i64>;
  def : AtomicLoadPat<atomic_load_nonext_64, 64, i64>;
  def : AtomicStorePat<atomic_store_64, 64, i64>;
}

// By ordering: acquire, release, both, and any.
def : Pat<(atomic_fence (XLenVT 4), (XLenVT timm)), (FENCE 0b10, 0b11)>;
def : Pat<(atomic_fence (XLenVT 5), (XLenVT timm)), (FENCE 0b11, 0b01)>;
def : Pat<(atomic_fence (XLenVT 6), (XLenVT timm)), (FENCE_TSO)>;
def : Pat<(atomic_fence (XLenVT timm), (XLenVT timm)), (FENCE 0b11, 0b11)>;
