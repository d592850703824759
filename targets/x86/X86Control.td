// Jumps, calls and traps.

let isBranch = true, isTerminator = true in {
  let ByteOpcode = 0x70 in
  def JCC : X86Inst<0x0F80, (outs), (ins block_target:$target, condition:$cc, CCR:$flags), "j$cc $target">;

  let isBarrier = true in {
    let ByteOpcode = 0xEB in
    def JMP : X86Inst<0xE9, (outs), (ins block_target:$target), "jmp $target">;
    // Always five bytes long, to be an entry of a table.
    def JMP32 : X86Inst<0xE9, (outs), (ins block_target:$target), "\\{disp32\\} jmp $target">;

    let isIndirectBranch = true in {
      foreach s = Qword.RegOrMem in let mayLoad = s.Loads in
      def JMP64#s.Suffix : X86Inst<0xFF, (outs), s.Ins, "jmpq *"#s.Asm>, Slash<4>;

      // Jumps into a table, which follows it, of jumps to the blocks.
      let Constraints = "@earlyclobber $table,@earlyclobber $entry", hasSideEffects = true in
      def JMP_TABLE : Pseudo<"expandJumpTable", (outs GR64:$table, GR64_NOSP:$entry),
                             (ins GR64_NOSP:$index, variable_ops),
                             "jmp_table $index, $table, $entry">;
    }
  }
}
def : SharedEncoding<[JMP, JMP32]>;

// The registers that hold arguments or results follow as further operands.
class Passes<dag operands> { dag InOperandList = !con(operands, (ins variable_ops)); }

let Uses = [RSP], hasSideEffects = true in {
  let isCall = true, Defs = [EFLAGS] in {
    def CALL    : X86Inst<0xE8, (outs), (ins call_target:$target), "callq $target">, Passes<(ins call_target:$target)>;
    def CALL64r : X86Inst<0xFF, (outs), (ins GR64:$rm), "callq *$rm">, Slash<2>, Passes<(ins GR64:$rm)>;
    def CALL64m : X86Inst<0xFF, (outs), (ins memory:$mem), "callq *$mem">, Slash<2>, Passes<(ins memory:$mem)>, Loads;
  }
  let isReturn = true, isTerminator = true, isBarrier = true in
  def RET : X86Inst<0xC3, (outs), (ins), "retq">, Passes<(ins)>;
}

let hasSideEffects = true in {
  let isTrap = true in
  def UD2 : X86Inst<0x0F0B, (outs), (ins), "ud2">;
  def INT3 : X86Inst<0xCC, (outs), (ins), "int3">;
  let Defs = [RAX, RCX, R11] in
  def SYSCALL : X86Inst<0x0F05, (outs), (ins), "syscall">;
}
def NOP : X86Inst<0x90, (outs), (ins), "nop">;

def : Pat<(br bb:$target), (JMP bb:$target)>;
def : Pat<(brind GR64:$b), (JMP64r GR64:$b)>;
def : Pat<(brind Qword.Mem.Match), (JMP64m addr:$p)>;
def : Pat<(br_table GR64:$index), (JMP_TABLE GR64:$index)>;
def : Pat<(call (i64 tglobaladdr:$callee)), (CALL tglobaladdr:$callee)>;
def : Pat<(call GR64:$callee), (CALL64r GR64:$callee)>;
def : Pat<(return), (RET)>;
def : Pat<(trap), (UD2)>;
