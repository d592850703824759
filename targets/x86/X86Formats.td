// The instruction formats, as fields for the encoder. An operand's name says
// where its bits go:
//
//   reg, rm    the fields of the ModRM byte, as a register
//   mem, pool  the rm field, as an address or an entry of the constant pool
//   vvvv       the field of the VEX prefix
//   low, cc    the low bits of the opcode, as a register or a condition
//   imm, is4   the last bytes, as a number or a register
//   target     the last bytes, as a distance
//   tied       nowhere: it is the same register as the first output

// Where the operand of some name is among all the parts of an instruction's
// operands, counting from 1. It is 0 if there is none.
class Position<list<string> parts, string name> {
  int At = !foldl(0, !range(parts), at, i, !if(!eq(parts[i], name), !add(i, 1), at));
}

class X86Base<dag results, dag operands, string asm> : Instruction {
  let Namespace = "X86";
  let OutOperandList = results;
  let InOperandList = operands;
  let AsmString = asm;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}

// opcode is as the manuals write it, with its escape bytes: 0x90, 0x0FAF, 0x0F38F2.
class X86Inst<int opcode, dag results, dag operands, string asm>
    : X86Base<results, operands, asm>,
      EncodedBy<"encodeInstruction", [
        "Opcode", "Map", "Prefix", "Digit", "HasFixedModRM", "Lock", "Narrow", "Wide", "Vex", "HasByteRegister", "ImmBytes",
        "RegAt", "RmAt", "MemAt", "PoolAt", "VexAt", "LowAt", "ImmAt", "TargetAt",
        "ByteOpcode", "AccumulatorOpcode", "OneOpcode", "ReversedOpcode", "Swaps"]> {
  bits<8> Opcode = !and(opcode, 0xff);
  defvar escape = !srl(opcode, 8);
  bits<2> Map = !cond(!eq(escape, 0): 0, !eq(escape, 0x0F): 1, !eq(escape, 0x0F38): 2, !eq(escape, 0x0F3A): 3);
  bits<8> Prefix = 0; // 0x66, 0xF2 or 0xF3, as a part of the opcode.
  bits<3> Digit = 0; // The reg field, if no operand fills it.
  bit HasFixedModRM = false; // It has the byte, though no operand for rm.
  bit Lock = false;
  bit Narrow = false; // 16-bit operands.
  bit Wide = false; // REX.W or VEX.W.
  bit Vex = false;

  defvar all = !con(!setdagop(results, ins), operands);
  defvar names = !foreach(i, !range(!size(all)), !getdagname(all, i));
  defvar kinds = !foreach(i, !range(!size(all)), !getdagarg<DAGOperand>(all, i));
  bit HasByteRegister = !not(!empty(!filter(kind, kinds, !eq(kind, GR8))));
  bits<4> ImmBytes = !foldl(0, !range(names), bytes, i, !cond(
    !eq(names[i], "imm"): !if(!isa<Immediate>(kinds[i]), !cast<Immediate>(kinds[i]).Bytes, 0),
    !eq(names[i], "is4"): 1,
    true: bytes));

  list<string> Parts = !listflatten(!foreach(name, names, !if(!eq(name, "mem"), [name, "", "", ""], [name])));
  bits<4> RegAt    = Position<Parts, "reg">.At;
  bits<4> RmAt     = Position<Parts, "rm">.At;
  bits<4> MemAt    = Position<Parts, "mem">.At;
  bits<4> PoolAt   = Position<Parts, "pool">.At;
  bits<4> VexAt    = Position<Parts, "vvvv">.At;
  bits<4> LowAt    = !or(Position<Parts, "low">.At, Position<Parts, "cc">.At);
  bits<4> ImmAt    = !or(Position<Parts, "imm">.At, Position<Parts, "is4">.At);
  bits<4> TargetAt = Position<Parts, "target">.At;
  let Constraints = !if(Position<Parts, "tied">.At, "$tied = $"#!head(!listconcat(Parts, [""])), "");

  // Shorter encodings, which the encoder takes where it can. 0 is none.
  bits<8> ByteOpcode = 0; // With an immediate or a distance that fits a signed byte.
  bits<8> AccumulatorOpcode = 0; // With register 0 as rm, and no ModRM byte.
  bits<8> OneOpcode = 0; // With 1 as the immediate, which is left out.
  // The two-byte VEX prefix cannot name an upper register in rm. These move it.
  bits<8> ReversedOpcode = 0; // With reg and rm exchanged.
  bit Swaps = false; // vvvv and rm may be exchanged.
}

// An integer instruction, whose mnemonic ends with its width.
class IntInst<Width w, int opcode, string name, dag results, dag operands, string asm>
    : X86Inst<opcode, results, operands, name#w.Suffix#" "#asm> {
  let Narrow = !eq(w, Word);
  let Wide = !eq(w, Qword);
}

// One that has a form for bytes at opcode, and for the other widths at the next.
class PairedInst<Width w, int opcode, string name, dag results, dag operands, string asm>
    : IntInst<w, !add(opcode, w.Full), name, results, operands, asm>;

// reg = name(source).
class UnaryInst<Width w, int opcode, string name, Source s>
    : IntInst<w, opcode, name, (outs w.RC:$reg), s.Ins, s.Asm#", $reg"> {
  let mayLoad = s.Loads;
}

// An instruction that a hook replaces with others, once it has its registers.
class Pseudo<string hook, dag results, dag operands, string asm>
    : X86Base<results, operands, asm>, ExpandedBy<hook> {
  let isPseudo = true;
  let isCodeGenOnly = true;
}

// Mix-ins.
class Slash<bits<3> digit> { bits<3> Digit = digit; }
class Prefixed<bits<8> prefix> { bits<8> Prefix = prefix; }
class VEX<bits<8> prefix = 0> : Prefixed<prefix> { bit Vex = true; }
class Loads { bit mayLoad = true; }
class Stores { bit mayStore = true; }
class Updates : Loads, Stores;
class ClobbersFlags { list<Register> Defs = [EFLAGS]; }

// What becomes of the flags that an arithmetic instruction sets. Most often they
// are only clobbered. The twin that ends in _F gives them as its last output.
class FlagUse<string suffix, dag results, list<Register> clobbers> {
  string Suffix = suffix;
  dag Outs = results;
  list<Register> Clobbers = clobbers;
}
def Clobbered : FlagUse<"", (outs), [EFLAGS]>;
def Given     : FlagUse<"_F", (outs CCR:$flags), []>;
class Flags<FlagUse f> {
  list<Register> Defs = f.Clobbers;
  bit isCodeGenOnly = !eq(f, Given);
}

// The patterns for an operation of one operand, which may be in memory.
multiclass UnaryPats<SDPatternOperator op, string family, Width w> {
  foreach s = w.RegOrMem in
  def : Pat<(w.VT (op s.Match)), (!cast<Instruction>(family#w.Bits#"r"#s.Suffix) s.Use)>;
}
