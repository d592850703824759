// Branches, jumps, calls, and a select that branches.

// JAL and JALR with their fixed operands filled in.
let isCodeGenOnly = true, SchedRW = [WriteJump] in {
  let rd = 0, isTerminator = true, isBarrier = true in {
    let isBranch = true in {
      def J : JType<OPC_JAL, (outs), "j $target">;

      // An entry of a jump table, which must not be compressed.
      def J_WIDE : JType<OPC_JAL, (outs), ".option push; .option norvc; j $target; .option pop">;

      // Reaches 2 GiB either way, through X31.
      let base = 31, Defs = [X31] in
      def J_FAR : FarPair<0b000, OPC_JALR, (outs), (ins far_target:$target), "${target:jump}">;

      let isIndirectBranch = true in
      def JR : IType<0b000, OPC_JALR, (outs), (ins GPR:$rs1, simm12:$imm12), "jr ${imm12}(${rs1})">;
    }

    let rs1 = 1, imm12 = 0, Uses = [X1], isReturn = true, hasSideEffects = true in
    def RET : IType<0b000, OPC_JALR, (outs), (ins variable_ops), "ret">;
  }

  let rd = 1, Defs = [X1], isCall = true, hasSideEffects = true in {
    let base = 1 in
    def CALL : FarPair<0b000, OPC_JALR, (outs), (ins far_target:$target, variable_ops), "${target:call}">;
    let imm12 = 0 in
    def CALLR : IType<0b000, OPC_JALR, (outs), (ins GPR:$rs1, variable_ops), "jalr $rs1">;
  }
}

//
// Branches
//

class BranchPat<PatFrag op, Instruction inst>
    : Pat<(brcond (XLenVT (op GPR:$rs1, GPR:$rs2)), bb:$target),
          (inst GPR:$rs1, GPR:$rs2, bb:$target)>;
def : BranchPat<seteq,  BEQ>;
def : BranchPat<setne,  BNE>;
def : BranchPat<setlt,  BLT>;
def : BranchPat<setge,  BGE>;
def : BranchPat<setult, BLTU>;
def : BranchPat<setuge, BGEU>;

class SwappedBranchPat<PatFrag op, Instruction inst>
    : Pat<(brcond (XLenVT (op GPR:$rs1, GPR:$rs2)), bb:$target),
          (inst GPR:$rs2, GPR:$rs1, bb:$target)>;
def : SwappedBranchPat<setgt,  BLT>;
def : SwappedBranchPat<setle,  BGE>;
def : SwappedBranchPat<setugt, BLTU>;
def : SwappedBranchPat<setule, BGEU>;

// x >= 0 and x <= 0, as the combiner spells them.
def : Pat<(brcond (XLenVT (setgt GPR:$rs1, -1)), bb:$target), (BGE GPR:$rs1, X0, bb:$target)>;
def : Pat<(brcond (XLenVT (setlt GPR:$rs1, 1)), bb:$target), (BGE X0, GPR:$rs1, bb:$target)>;

def : Pat<(brcond GPR:$cond, bb:$target), (BNE GPR:$cond, X0, bb:$target)>;

def : Pat<(br bb:$target), (J bb:$target)>;
def : Pat<(brind GPR:$rs1), (JR GPR:$rs1, 0)>;
def : Pat<(brind (add GPR:$rs1, simm12:$imm)), (JR GPR:$rs1, simm12:$imm)>;

// The blocks follow the index.
let isBranch = true, isIndirectBranch = true, isTerminator = true, isBarrier = true,
    hasSideEffects = true, Constraints = "@earlyclobber $entry,@earlyclobber $offset" in
def PseudoJumpTable : Pseudo<(outs GPR:$entry, GPR:$offset), (ins GPR:$index, variable_ops),
                             "expandJumpTable">;
def : Pat<(br_table GPR:$index), (PseudoJumpTable GPR:$index)>;

//
// Calls and traps
//

def : Pat<(call (XLenVT tglobaladdr:$callee)), (CALL tglobaladdr:$callee)>;
def : Pat<(call GPR:$callee), (CALLR GPR:$callee)>;
def : Pat<(return), (RET)>;
def : Pat<(trap), (UNIMP)>;

//
// Select
//

// The funct3 of a branch.
def branch_condition : Operand<XLenVT>, ImmNames<["eq", "ne", "?", "?", "lt", "ge", "ltu", "geu"]>;
defvar IfEqual = 0b000;
defvar IfUnequal = 0b001;
defvar IfLess = 0b100;

// A branch over a move of $no into the register of $yes.
let Constraints = "$rd = $yes", isSelect = true in
class SelectPseudo<RegisterClass regs> : Pseudo<
    (outs regs:$rd), (ins GPR:$rs1, GPR:$rs2, branch_condition:$cc, regs:$yes, regs:$no),
    "expandSelect">;

class ComparedSelectPat<PatFrag op, int cc, Instruction inst, RegisterClass regs>
    : Pat<(select (XLenVT (op GPR:$rs1, GPR:$rs2)), regs:$yes, regs:$no),
          (inst GPR:$rs1, GPR:$rs2, cc, regs:$yes, regs:$no)>;

multiclass SelectPats<Instruction inst, RegisterClass regs> {
  def : Pat<(select GPR:$cond, regs:$yes, regs:$no),
            (inst GPR:$cond, X0, IfUnequal, regs:$yes, regs:$no)>;
  def : ComparedSelectPat<seteq,  IfEqual,   inst, regs>;
  def : ComparedSelectPat<setne,  IfUnequal, inst, regs>;
  def : ComparedSelectPat<setlt,  IfLess,    inst, regs>;
  def : ComparedSelectPat<setge,  0b101,     inst, regs>;
  def : ComparedSelectPat<setult, 0b110,     inst, regs>;
  def : ComparedSelectPat<setuge, 0b111,     inst, regs>;
}

def PseudoSelect : SelectPseudo<GPR>;
let Predicates = [NoStdExtZicond] in defm : SelectPats<PseudoSelect, GPR>;
