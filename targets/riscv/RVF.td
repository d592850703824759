// The F extension, written once for any precision, so that D can use it too.

// tdgo:go

def rounding_mode : Operand<XLenVT>, ImmNames<["rne", "rtz", "rdn", "rup", "rmm", "?", "?", "dyn"]>;
// That of a conversion that cannot round. GNU as takes none there, and encodes rne.
def idle_mode : Operand<XLenVT>, ImmNames<["", ", rtz", ", rdn", ", rup", ", rmm", "?", "?", ", dyn"]>;
defvar ToNearest  = 0b000;
defvar TowardZero = 0b001;
defvar Downward   = 0b010;
defvar Upward     = 0b011;
defvar Dynamic    = 0b111; // As the frm register says, which is to nearest unless a program sets it.

def positive_zero : PatLeaf<(fpimm), [{ return N.Imm == 0 }]>;

class Precision<ValueType type, RegisterClass regs, string letter, bits<2> fmt, Predicate feature> {
  ValueType Type = type;
  RegisterClass Regs = regs;
  string Letter = letter;
  bits<2> Fmt = fmt;
  Predicate Feature = feature;
}
def Single : Precision<f32, FPR32, "S", 0b00, HasStdExtF>;

class FloatWrite<string op, Precision p> : Sched<[!cast<SchedWrite>("Write"#op#p.Type.Size)]>;

//
// Formats
//

class FloatInst<bits<5> funct5, Precision p, dag results, dag operands, string asm>
    : RVInst<OPC_OP_FP, results, operands, asm> {
  let SchedRW = [WriteFConvert];
  bits<5> rd;
  bits<5> rs1;
  bits<5> rs2;
  bits<3> rm; // Or funct3, where nothing is rounded.
  let Inst{31...7} = {funct5, p.Fmt{1...0}, rs2, rs1, rm, rd};
}

class RoundedBinary<bits<5> funct5, Precision p, string mnemonic>
    : FloatInst<funct5, p, (outs p.Regs:$rd), (ins p.Regs:$rs1, p.Regs:$rs2, rounding_mode:$rm),
                mnemonic#"."#!tolower(p.Letter)#" $rd, $rs1, $rs2, $rm">;

class ExactBinary<bits<5> funct5, bits<3> funct3, Precision p, RegisterClass to, string mnemonic>
    : FloatInst<funct5, p, (outs to:$rd), (ins p.Regs:$rs1, p.Regs:$rs2),
                mnemonic#"."#!tolower(p.Letter)#" $rd, $rs1, $rs2"> {
  let rm = funct3;
}

class RoundedUnary<bits<5> funct5, bits<5> variant, Precision p,
                   RegisterClass to, RegisterClass from, string mnemonic, bit isExact = false>
    : FloatInst<funct5, p, (outs to:$rd), (ins from:$rs1, !if(isExact, idle_mode, rounding_mode):$rm),
                !tolower(mnemonic)#" $rd, $rs1"#!if(isExact, "$rm", ", $rm")> {
  let rs2 = variant;
}

class ExactUnary<bits<5> funct5, bits<3> funct3, Precision p,
                 RegisterClass to, RegisterClass from, string mnemonic>
    : FloatInst<funct5, p, (outs to:$rd), (ins from:$rs1), !tolower(mnemonic)#" $rd, $rs1"> {
  let rs2 = 0;
  let rm = funct3;
}

class Fused<bits<7> opcode, Precision p, string mnemonic>
    : RVInst<opcode, (outs p.Regs:$rd), (ins p.Regs:$rs1, p.Regs:$rs2, p.Regs:$rs3, rounding_mode:$rm),
             mnemonic#"."#!tolower(p.Letter)#" $rd, $rs1, $rs2, $rs3, $rm">,
      FloatWrite<"FMul", p> {
  bits<5> rd;
  bits<5> rs1;
  bits<5> rs2;
  bits<5> rs3;
  bits<3> rm;
  let Inst{31...7} = {rs3, p.Fmt{1...0}, rs2, rs1, rm, rd};
}

let mayLoad = true, SchedRW = [WriteLoad] in
class FarFloatLoad<bits<3> funct3, Precision p, string mnemonic>
    : FarPair<funct3, OPC_LOAD_FP, (outs p.Regs:$rd, GPR:$base), (ins far_target:$target),
              mnemonic#" $rd, $target, $base">;

//
// The instructions of each precision. A defm's name is the precision's letter.
//

multiclass FloatInstructions<Precision p> {
  let Predicates = [p.Feature] in {
    def FADD_#NAME  : RoundedBinary<0b00000, p, "fadd">, FloatWrite<"FAdd", p>;
    def FSUB_#NAME  : RoundedBinary<0b00001, p, "fsub">, FloatWrite<"FAdd", p>;
    def FMUL_#NAME  : RoundedBinary<0b00010, p, "fmul">, FloatWrite<"FMul", p>;
    def FDIV_#NAME  : RoundedBinary<0b00011, p, "fdiv">, FloatWrite<"FDiv", p>;
    def FSQRT_#NAME : RoundedUnary<0b01011, 0, p, p.Regs, p.Regs, "fsqrt."#NAME>, FloatWrite<"FSqrt", p>;

    def FMADD_#NAME  : Fused<OPC_MADD,  p, "fmadd">;
    def FMSUB_#NAME  : Fused<OPC_MSUB,  p, "fmsub">;
    def FNMSUB_#NAME : Fused<OPC_NMSUB, p, "fnmsub">;
    def FNMADD_#NAME : Fused<OPC_NMADD, p, "fnmadd">;

    def FSGNJ_#NAME  : ExactBinary<0b00100, 0b000, p, p.Regs, "fsgnj">,  FloatWrite<"FSign", p>;
    def FSGNJN_#NAME : ExactBinary<0b00100, 0b001, p, p.Regs, "fsgnjn">, FloatWrite<"FSign", p>;
    def FSGNJX_#NAME : ExactBinary<0b00100, 0b010, p, p.Regs, "fsgnjx">, FloatWrite<"FSign", p>;
    def FMIN_#NAME   : ExactBinary<0b00101, 0b000, p, p.Regs, "fmin">,   FloatWrite<"FSign", p>;
    def FMAX_#NAME   : ExactBinary<0b00101, 0b001, p, p.Regs, "fmax">,   FloatWrite<"FSign", p>;

    def FLE_#NAME    : ExactBinary<0b10100, 0b000, p, GPR, "fle">;
    def FLT_#NAME    : ExactBinary<0b10100, 0b001, p, GPR, "flt">;
    def FEQ_#NAME    : ExactBinary<0b10100, 0b010, p, GPR, "feq">;
    def FCLASS_#NAME : ExactUnary<0b11100, 0b001, p, GPR, p.Regs, "fclass."#NAME>;

    def PseudoSelect_#NAME : SelectPseudo<p.Regs>;
  }

  foreach variant = 0...3 in {
    defvar integer = ["W", "WU", "L", "LU"][variant];
    let Predicates = !if(!lt(variant, 2), [p.Feature], [p.Feature, IsRV64]) in {
      def FCVT_#integer#_#NAME : RoundedUnary<0b11000, variant, p, GPR, p.Regs, "fcvt."#integer#"."#NAME>;
      def FCVT_#NAME#_#integer : RoundedUnary<0b11010, variant, p, p.Regs, GPR, "fcvt."#NAME#"."#integer,
                                               !and(!eq(NAME, "D"), !lt(variant, 2))>;
    }
  }
}

//
// The patterns of each precision
//

// Of<"FADD", Single>.Inst is FADD_S.
class Of<string name, Precision p> {
  Instruction Inst = !cast<Instruction>(name#"_"#p.Letter);
}

class RoundedPat<SDNode op, string name, Precision p>
    : Pat<(op p.Regs:$a, p.Regs:$b), (Of<name, p>.Inst $a, $b, Dynamic)>;

class FusedPat<dag source, string name, Precision p>
    : Pat<source, (Of<name, p>.Inst $a, $b, $c, Dynamic)>;

// FMIN and FMAX pass over a NaN, so a sum stands in when just one operand is NaN.
class ExtremePat<SDNode op, string name, Precision p> : Pat<
    (op p.Regs:$a, p.Regs:$b),
    (Of<"PseudoSelect", p>.Inst (Of<"FEQ", p>.Inst $a, $a), (Of<"FEQ", p>.Inst $b, $b), IfEqual,
                                (Of<name, p>.Inst $a, $b), (Of<"FADD", p>.Inst $a, $b, Dynamic))>;

multiclass ComparePats<list<PatFrag> direct, list<PatFrag> swapped, string name, Precision p> {
  foreach op = direct in def : Pat<(XLenVT (op p.Regs:$a, p.Regs:$b)), (Of<name, p>.Inst $a, $b)>;
  foreach op = swapped in def : Pat<(XLenVT (op p.Regs:$a, p.Regs:$b)), (Of<name, p>.Inst $b, $a)>;
}

// FCVT saturates, but gives the greatest integer for NaN. This mask makes that 0.
class UnlessNaN<Precision p> {
  dag Mask = (SUB X0, (Of<"FEQ", p>.Inst $a, $a));
}

class FromIntegerPat<dag source, string integer, Precision p>
    : Pat<(p.Type source), (!cast<Instruction>("FCVT_"#p.Letter#"_"#integer) $a, Dynamic)>;

multiclass IntegerPats<ValueType type, string signed, string unsigned, Precision p> {
  defvar toSigned = (Of<"FCVT_"#signed, p>.Inst $a, TowardZero);
  defvar toUnsigned = (Of<"FCVT_"#unsigned, p>.Inst $a, TowardZero);
  def : Pat<(type (fp_to_sint p.Regs:$a)), toSigned>;
  def : Pat<(type (fp_to_uint p.Regs:$a)), toUnsigned>;
  def : Pat<(type (fp_to_sint_sat p.Regs:$a, type)), (AND toSigned, UnlessNaN<p>.Mask)>;
  def : Pat<(type (fp_to_uint_sat p.Regs:$a, type)), (AND toUnsigned, UnlessNaN<p>.Mask)>;

  def : FromIntegerPat<(sint_to_fp (type GPR:$a)), signed, p>;
  def : FromIntegerPat<(uint_to_fp (type GPR:$a)), unsigned, p>;
}

// Rounds by way of an integer. If its top two bits differ, the float was too
// large to have a fraction, or was a NaN, which FMIN makes quiet.
multiclass RoundingPat<SDNode op, int mode, string integer, Precision p> {
  defvar whole = (Of<"FCVT_"#integer, p>.Inst $a, mode);
  defvar back = (!cast<Instruction>("FCVT_"#p.Letter#"_"#integer) whole, mode);
  def : Pat<(op p.Regs:$a),
            (Of<"PseudoSelect", p>.Inst (XOR whole, (SLLI whole, 1)), X0, IfLess,
                                        (Of<"FMIN", p>.Inst $a, $a), (Of<"FSGNJ", p>.Inst back, $a))>;
}

multiclass RoundingPats<string integer, Precision p> {
  defm : RoundingPat<froundeven, ToNearest,  integer, p>;
  defm : RoundingPat<ftrunc,     TowardZero, integer, p>;
  defm : RoundingPat<ffloor,     Downward,   integer, p>;
  defm : RoundingPat<fceil,      Upward,     integer, p>;
}

def SDTFloatToWord : SDTypeProfile<1, 1, [SDTCisVT<0, i64>, SDTCisFP<1>]>;
def SDTWordToFloat : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisVT<1, i64>]>;
defm fp_to_sint_w : WordOperation<fp_to_sint, SDTFloatToWord>;
defm fp_to_uint_w : WordOperation<fp_to_uint, SDTFloatToWord>;

multiclass FloatPats<Precision p> {
  defvar regs = p.Regs;
  let Predicates = [p.Feature] in {
    def : RoundedPat<fadd, "FADD", p>;
    def : RoundedPat<fsub, "FSUB", p>;
    def : RoundedPat<fmul, "FMUL", p>;
    def : RoundedPat<fdiv, "FDIV", p>;
    def : Pat<(fsqrt regs:$a), (Of<"FSQRT", p>.Inst $a, Dynamic)>;

    def : FusedPat<(fma regs:$a, regs:$b, regs:$c), "FMADD", p>;
    def : FusedPat<(fma regs:$a, regs:$b, (fneg regs:$c)), "FMSUB", p>;
    def : FusedPat<(fma (fneg regs:$a), regs:$b, regs:$c), "FNMSUB", p>;
    def : FusedPat<(fma (fneg regs:$a), regs:$b, (fneg regs:$c)), "FNMADD", p>;

    def : Pat<(fneg regs:$a), (Of<"FSGNJN", p>.Inst $a, $a)>;
    def : Pat<(fabs regs:$a), (Of<"FSGNJX", p>.Inst $a, $a)>;
    def : Pat<(fcopysign regs:$a, regs:$b), (Of<"FSGNJ", p>.Inst $a, $b)>;
    def : Pat<(fcopysign regs:$a, (fneg regs:$b)), (Of<"FSGNJN", p>.Inst $a, $b)>;

    def : ExtremePat<fminimum, "FMIN", p>;
    def : ExtremePat<fmaximum, "FMAX", p>;

    defm : ComparePats<[setoeq, seteq], [], "FEQ", p>;
    defm : ComparePats<[setolt, setlt], [setogt, setgt], "FLT", p>;
    defm : ComparePats<[setole, setle], [setoge, setge], "FLE", p>;
    def : Pat<(XLenVT (seto regs:$a, regs:$a)), (Of<"FEQ", p>.Inst $a, $a)>;

    defm : SelectPats<Of<"PseudoSelect", p>.Inst, regs>;

    def : Pat<(p.Type positive_zero), (!cast<Instruction>("FCVT_"#p.Letter#"_W") X0, ToNearest)>;
  }

  // Only on RV32 does a register hold an i32.
  let Predicates = [p.Feature] in defm : IntegerPats<i32, "W", "WU", p>;

  let Predicates = [p.Feature, IsRV64] in {
    defm : IntegerPats<i64, "L", "LU", p>;
    defm : RoundingPats<"L", p>;

    defvar toSigned = (Of<"FCVT_W", p>.Inst $a, TowardZero);
    defvar toUnsigned = (Of<"FCVT_WU", p>.Inst $a, TowardZero); // Sign-extended, even so.
    defm : ExtendedPats<(fp_to_sint_w regs:$a), toSigned>;
    defm : ExtendedPats<(fp_to_uint_w regs:$a), toUnsigned>;
    def : Pat<(i64 (fp_to_sint_sat regs:$a, i32)), (AND toSigned, UnlessNaN<p>.Mask)>;
    def : Pat<(i64 (fp_to_uint_sat regs:$a, i32)), (AND toUnsigned, (SRLI UnlessNaN<p>.Mask, 32))>;

    def : FromIntegerPat<(sint_to_fp (sext32 GPR:$a)), "W", p>;
    def : FromIntegerPat<(sint_to_fp (zext32 GPR:$a)), "WU", p>;
    def : FromIntegerPat<(uint_to_fp (zext32 GPR:$a)), "WU", p>;
  }
}

//
// Single precision
//

defm S : FloatInstructions<Single>;
defm : FloatPats<Single>;

let Predicates = [HasStdExtF] in {
  def FLW     : Load<0b010, "flw", FPR32, OPC_LOAD_FP>;
  def FLW_FAR : FarFloatLoad<0b010, Single, "flw">;
  def FSW     : Store<0b010, "fsw", FPR32, OPC_STORE_FP>;
  def FMV_X_W : ExactUnary<0b11100, 0b000, Single, GPR, FPR32, "fmv.x.w">;
  def FMV_W_X : ExactUnary<0b11110, 0b000, Single, FPR32, GPR, "fmv.w.x">;

  def : LoadPat<load, FLW, f32>;
  def : StorePat<store, FSW, f32, FPR32>;
  let AddedComplexity = 10 in
  def : Pat<(f32 (load (XLenVT constpool:$entry))), (FLW_FAR (PoolEntry $entry))>;
}

let Predicates = [HasStdExtF, IsRV32] in {
  defm : RoundingPats<"W", Single>;
  def : Pat<(i32 (bitconvert FPR32:$a)), (FMV_X_W $a)>;
  def : Pat<(f32 (bitconvert (i32 GPR:$a))), (FMV_W_X $a)>;
}

defm bits_of_float_w : WordOperation<bitconvert, SDTFloatToWord>;
defm float_of_bits_w : WordOperation<bitconvert, SDTWordToFloat>;
let Predicates = [HasStdExtF, IsRV64] in {
  defm : ExtendedPats<(bits_of_float_w FPR32:$a), (FMV_X_W $a)>;
  def : Pat<(f32 (float_of_bits_w GPR:$a)), (FMV_W_X $a)>;
}
