// Scalar floating point. Each instruction has its original encoding, which
// overwrites its first operand, and with AVX a VEX one, whose name starts with V.

// tdgo:go

//
// Formats
//

class Float<ValueType type, RegisterClass registers, string letter, Width integer, int fraction>
    : Scalar<type, registers> {
  string Scalar = "s"#letter; // The ends of mnemonics.
  string Packed = "p"#letter;
  string S = !toupper(Scalar); // And of names.
  string P = !toupper(Packed);
  int ScalarPrefix = !if(!eq(type, f32), 0xF3, 0xF2);
  int PackedPrefix = !if(!eq(type, f32), 0, 0x66);
  Width Int = integer; // Of the same size.
  int FractionBits = fraction;
  int Sign = !shl(1, !sub(type.Size, 1));

  // The pool never changes, so reading it needs no place among loads and stores.
  Source Pool = Source<"k", (ins pool_entry:$pool), (type fpimm:$k), (PooledFloat fpimm:$k)>;
  list<Source> Sources = [Reg, Mem, Pool];
}
def Single : Float<f32, FR32, "s", Dword, 23>;
def Double : Float<f64, FR64, "d", Qword, 52>;
defvar Floats = [Single, Double];

class PowerOfTwo<Float t, int exponent> {
  defvar bias = !sub(!shl(1, !sub(!sub(t.Bits, t.FractionBits), 2)), 1);
  dag Pooled = (PooledBits (i64 !shl(!add(bias, exponent), t.FractionBits)));
}

class Encoding<string v, list<Predicate> needs, Predicate chosen> {
  string V = v; // The start of a name.
  bit IsVex = !eq(v, "V");
  list<Predicate> Needs = needs;
  list<Predicate> Chosen = [chosen]; // Mixing the encodings is slow.
}
def Legacy : Encoding<"", [], NoAVX>;
def Vex    : Encoding<"V", [HasAVX], HasAVX>;
defvar Encodings = [Legacy, Vex];

class SSEInst<Encoding e, int prefix, int opcode, string name, dag results, dag operands, string asm>
    : X86Inst<opcode, results, operands, !tolower(e.V)#name#" "#asm> {
  let Prefix = prefix;
  let Vex = e.IsVex;
  let Predicates = e.Needs;
}

// reg = name(left, source), with any further operands in last.
class SSEBinary<Encoding e, int prefix, int opcode, string name, Float t, Source s, dag last = (ins)>
    : SSEInst<e, prefix, opcode, name, (outs t.RC:$reg),
              !con(!if(e.IsVex, (ins t.RC:$vvvv), (ins t.RC:$tied)), s.Ins, last),
              s.Asm#!if(e.IsVex, ", $vvvv", "")#", $reg"> {
  let mayLoad = s.Loads;
}

// reg = name(source). The VEX form takes the rest of reg from a further register,
// and so waits for it; that is the source where it can be.
class SSEUnary<Encoding e, int prefix, int opcode, string name, Float t, Source s, bit fromFloat = true,
               dag last = (ins)>
    : SSEInst<e, prefix, opcode, name, (outs t.RC:$reg), !con(s.Ins, last),
              !if(!empty(last), "", "$imm, ")#s.Asm#
              !cond(!not(e.IsVex): "", !and(fromFloat, !eq(s.Suffix, "r")): ", $rm", true: ", $reg")#", $reg"> {
  let mayLoad = s.Loads;
  let VexAt = !cond(!not(e.IsVex): 0, !and(fromFloat, !eq(s.Suffix, "r")): 2, true: 1);
}

// The instruction for an encoding and a type: OnScalar<Vex, "ADD", Double, "rr"> is VADDSDrr.
class OnScalar<Encoding e, string family, Float t, string form> {
  Instruction Inst = !cast<Instruction>(e.V#family#t.S#form);
}
class OnPacked<Encoding e, string family, Float t, string form> {
  Instruction Inst = !cast<Instruction>(e.V#family#t.P#form);
}

//
// Instructions
//

// The predicates of CMPSS and CMPSD. The last eight need VEX.
defvar predicates = ["eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord",
                     "eq_uq", "nge", "ngt", "false", "neq_oq", "ge", "gt", "true"];
def sse_predicate : Immediate<i8, 1>, ImmNames<predicates[0...7]>;
def avx_predicate : Immediate<i8, 1>, ImmNames<predicates>;
defvar MaskEqual = 0;
defvar MaskUnordered = 3;
defvar MaskUnequal = 4;

foreach e = Encodings in {
  let isMoveReg = true, ReversedOpcode = 0x29 in
  def e.V#"MOVAPSrr" : SSEInst<e, 0, 0x0F28, "movaps", (outs FR64:$reg), (ins FR64:$rm), "$rm, $reg">;

  foreach t = Floats in {
    foreach s = [t.Mem, t.Pool] in let mayLoad = s.Loads, isReMaterializable = !not(s.Loads) in
    def e.V#"MOV"#t.S#"r"#s.Suffix : SSEInst<e, t.ScalarPrefix, 0x0F10, "mov"#t.Scalar, (outs t.RC:$reg), s.Ins,
                                             s.Asm#", $reg">;
    def e.V#"MOV"#t.S#"mr" : SSEInst<e, t.ScalarPrefix, 0x0F11, "mov"#t.Scalar, (outs), (ins memory:$mem, t.RC:$reg),
                                     "$reg, $mem">,
                             Stores;

    let RmAt = 1, VexAt = !if(e.IsVex, 1, 0), isReMaterializable = true, isAsCheapAsAMove = true, isCodeGenOnly = true in
    def e.V#"ZERO"#t.S#"r" : SSEInst<e, 0, 0x0F57, "xorps", (outs t.RC:$reg), (ins),
                                     !if(e.IsVex, "$reg, ", "")#"$reg, $reg">;

    defvar move = !if(!eq(t, Single), "movd", "movq");
    let Wide = !eq(t, Double), isBitcast = true in {
      def e.V#"MOVTO"#t.S#"rr"   : SSEInst<e, 0x66, 0x0F6E, move, (outs t.RC:$reg), (ins t.Int.RC:$rm), "$rm, $reg">;
      def e.V#"MOVFROM"#t.S#"rr" : SSEInst<e, 0x66, 0x0F7E, move, (outs t.Int.RC:$rm), (ins t.RC:$reg), "$reg, $rm">;
    }

    foreach s = t.Sources in {
      defvar end = t.S#"r"#s.Suffix;
      let isCommutable = !eq(s, t.Reg) in {
        def e.V#"ADD"#end : SSEBinary<e, t.ScalarPrefix, 0x0F58, "add"#t.Scalar, t, s>;
        def e.V#"MUL"#end : SSEBinary<e, t.ScalarPrefix, 0x0F59, "mul"#t.Scalar, t, s>;
      }
      def e.V#"SUB"#end : SSEBinary<e, t.ScalarPrefix, 0x0F5C, "sub"#t.Scalar, t, s>;
      def e.V#"DIV"#end : SSEBinary<e, t.ScalarPrefix, 0x0F5E, "div"#t.Scalar, t, s>;

      // These give the second operand if the two are equal or unordered, so they do not commute.
      def e.V#"MIN"#end : SSEBinary<e, t.ScalarPrefix, 0x0F5D, "min"#t.Scalar, t, s>;
      def e.V#"MAX"#end : SSEBinary<e, t.ScalarPrefix, 0x0F5F, "max"#t.Scalar, t, s>;

      // All ones if the predicate holds, else zero.
      def e.V#"CMP"#end : SSEBinary<e, t.ScalarPrefix, 0x0FC2, "cmp${imm}"#t.Scalar, t, s,
                                    !if(e.IsVex, (ins avx_predicate:$imm), (ins sse_predicate:$imm))>;

      // Sets the flags as CMP of unsigned integers does, or Z, P and C if either operand is NaN.
      let mayLoad = s.Loads, isCompare = true in
      def e.V#"UCOMI"#end : SSEInst<e, t.PackedPrefix, 0x0F2E, "ucomi"#t.Scalar, (outs CCR:$flags),
                                    !con((ins t.RC:$reg), s.Ins), s.Asm#", $reg">;
    }

    // Logic reads 16 bytes, which only an entry of the pool is sure to have.
    foreach s = [t.Reg, t.Pool] in let isCommutable = !eq(s, t.Reg), Swaps = !and(e.IsVex, !eq(s, t.Reg)) in {
      def e.V#"AND"#t.P#"r"#s.Suffix : SSEBinary<e, t.PackedPrefix, 0x0F54, "and"#t.Packed, t, s>;
      def e.V#"OR"#t.P#"r"#s.Suffix  : SSEBinary<e, t.PackedPrefix, 0x0F56, "or"#t.Packed, t, s>;
      def e.V#"XOR"#t.P#"r"#s.Suffix : SSEBinary<e, t.PackedPrefix, 0x0F57, "xor"#t.Packed, t, s>;
    }

    defvar other = !if(!eq(t, Single), Double, Single);
    foreach s = [t.Reg, t.Mem] in {
      defvar end = t.S#"r"#s.Suffix;
      def e.V#"SQRT"#end : SSEUnary<e, t.ScalarPrefix, 0x0F51, "sqrt"#t.Scalar, t, s>;
      def e.V#"CVTFROM"#end : SSEUnary<e, t.ScalarPrefix, 0x0F5A, "cvt"#t.Scalar#"2"#other.Scalar, other, s>;

      // The least integer stands for whatever is out of range.
      foreach w = LongWidths in let Wide = !eq(w, Qword), mayLoad = s.Loads in
      def e.V#"CVTT"#w.Bits#end : SSEInst<e, t.ScalarPrefix, 0x0F2C, "cvtt"#t.Scalar#"2si", (outs w.RC:$reg), s.Ins,
                                          s.Asm#", $reg">;
    }
    foreach w = LongWidths in foreach s = w.RegOrMem in let Wide = !eq(w, Qword) in
    def e.V#"CVTSI"#w.Bits#t.S#"r"#s.Suffix : SSEUnary<e, t.ScalarPrefix, 0x0F2A, "cvtsi2"#t.Scalar#w.Suffix, t, s,
                                                       false>;
  }
}

//
// Moves and arithmetic
//

def positive_zero : PatLeaf<(fpimm), [{ return N.Imm == 0 }]>;
def SingleBits : SDNodeXForm<fpimm, [{ return DAG.TargetConstant(runtime.I32, N.Imm) }]>;
def : Pat<(store (f32 fpimm:$k), addr:$p), (MOV32mi addr:$p, (SingleBits fpimm:$k))>;
def : Pat<(store (f64 positive_zero), addr:$p), (MOV64mi addr:$p, 0)>;

multiclass FloatPats<SDNode op, Encoding e, string family, Float t> {
  foreach s = t.Sources in
  def : Pat<(op t.RC:$a, s.Match), (OnScalar<e, family, t, "r"#s.Suffix>.Inst t.RC:$a, s.Use)>;
}

foreach e = Encodings in foreach t = Floats in let Predicates = e.Chosen in {
  defvar a = (t.VT t.RC:$a);
  defvar b = t.Reg.Match;

  def : Pat<(t.VT positive_zero), (OnScalar<e, "ZERO", t, "r">.Inst)>;
  foreach s = [t.Mem, t.Pool] in
  def : Pat<s.Match, (OnScalar<e, "MOV", t, "r"#s.Suffix>.Inst s.Use)>;
  def : Pat<(store a, addr:$p), (OnScalar<e, "MOV", t, "mr">.Inst addr:$p, a)>;

  def : Pat<(t.VT (bitconvert t.Int.RC:$a)), (OnScalar<e, "MOVTO", t, "rr">.Inst t.Int.RC:$a)>;
  def : Pat<(t.Int.VT (bitconvert a)), (OnScalar<e, "MOVFROM", t, "rr">.Inst a)>;

  defm : FloatPats<fadd, e, "ADD", t>;
  defm : FloatPats<fsub, e, "SUB", t>;
  defm : FloatPats<fmul, e, "MUL", t>;
  defm : FloatPats<fdiv, e, "DIV", t>;
  foreach s = [t.Reg, t.Mem] in
  def : Pat<(fsqrt s.Match), (OnScalar<e, "SQRT", t, "r"#s.Suffix>.Inst s.Use)>;

  defvar sign = (PooledBits (i64 t.Sign));
  defvar keep = OnPacked<e, "AND", t, "rk">.Inst;
  defvar magnitude = (keep a, (PooledBits (i64 !sub(t.Sign, 1))));
  def : Pat<(fneg a), (OnPacked<e, "XOR", t, "rk">.Inst a, sign)>;
  def : Pat<(fabs a), magnitude>;
  def : Pat<(fneg (fabs a)), (OnPacked<e, "OR", t, "rk">.Inst a, sign)>;
  def : Pat<(fcopysign a, b), (OnPacked<e, "OR", t, "rr">.Inst magnitude, (keep b, sign))>;
}
