// Comparisons, and their users: SETcc, Jcc and CMOVcc.
//
// A test is a way to get a boolean into the flags. Each is fused with each user.

// tdgo:go

//
// Instructions
//

let isCompare = true in {
  defvar flags = (outs CCR:$flags);
  foreach w = AllWidths in foreach s = w.RegOrMem in let mayLoad = s.Loads in {
    defvar name = w.Bits#s.Suffix;
    def CMP#name#r : PairedInst<w, 0x38, "cmp", flags, !con(s.Ins, (ins w.RC:$reg)), "$reg, "#s.Asm>;
    def CMP#name#i : PairedInst<w, 0x80, "cmp", flags, !con(s.Ins, w.Imm.Ins), "$imm, "#s.Asm>, WithImmediate<w, 7>;
    def TEST#name#r : PairedInst<w, 0x84, "test", flags, !con(s.Ins, (ins w.RC:$reg)), "$reg, "#s.Asm>;
    let AccumulatorOpcode = !add(0xA8, w.Full) in
    def TEST#name#i : PairedInst<w, 0xF6, "test", flags, !con(s.Ins, w.Imm.Ins), "$imm, "#s.Asm>;
  }

  // These copy a bit to the carry flag.
  foreach w = LongWidths in
  def BT#w.Bits#rr : IntInst<w, 0x0FA3, "bt", flags, (ins w.RC:$rm, GR8_Resized:$reg), "${reg:"#w.Bits#"}, $rm">;
  def BT64ri : IntInst<Qword, 0x0FBA, "bt", flags, (ins GR64:$rm, imm8:$imm), "$imm, $rm">, Slash<4>;
}

def SETCC8r : X86Inst<0x0F90, (outs GR8:$rm), (ins condition:$cc, CCR:$flags), "set$cc $rm">;
def SETCC8m : X86Inst<0x0F90, (outs), (ins memory:$mem, condition:$cc, CCR:$flags), "set$cc $mem">, Stores;

foreach w = LongWidths in
def CMOV#w.Bits#rr : IntInst<w, 0x0F40, "cmov${cc}", (outs w.RC:$reg),
                             (ins w.RC:$tied, w.RC:$rm, condition:$cc, CCR:$flags), "$rm, $reg">;

// There is no conditional move of a float, so these jump over a plain one.
let Constraints = "$tied = $reg" in foreach registers = [FR32, FR64] in
def CMOV_#registers : Pseudo<"expandFloatMove", (outs registers:$reg),
                             (ins registers:$tied, registers:$rm, condition:$cc, CCR:$flags), "fcmov$cc $rm, $reg">;

//
// Users
//

class Choice<RegisterClass registers, Instruction move> {
  RegisterClass RC = registers;
  Instruction Move = move;
}
defvar IntChoices = [Choice<GR32, CMOV32rr>, Choice<GR64, CMOV64rr>];
defvar AllChoices = IntChoices # [Choice<FR32, CMOV_FR32>, Choice<FR64, CMOV_FR64>];

// The boolean test is true if the condition cc holds of flags.
multiclass Steers<dag test, dag cc, dag flags, list<Choice> choices = IntChoices> {
  def : Pat<(brcond (i8 test), bb:$target), (JCC bb:$target, cc, flags)>;
  foreach c = choices in
  def : Pat<(select (i8 test), c.RC:$yes, c.RC:$no), (c.Move c.RC:$no, c.RC:$yes, cc, flags)>;
}

multiclass Test<dag test, dag cc, dag flags, list<Choice> choices = IntChoices>
    : Steers<test, cc, flags, choices> {
  def : Pat<(i8 test), (SETCC8r cc, flags)>;
}

// A move overwrites one arm. This is a select where that had better be the first,
// which is made just for it, than the second, which would have to be copied.
def select_over_first : PatFrag<(ops node:$c, node:$yes, node:$no), (select node:$c, node:$yes, node:$no), [{
  isSpare := func(v runtime.SDValue) bool {
    return v.Node.Opcode == runtime.Constant || v.Uses() == 1 && v.Node.Opcode != runtime.CopyFromReg
  }
  return isSpare(N.Operand(1)) && !isSpare(N.Operand(2))
}]>;
def Inverse : SDNodeXForm<imm, [{ return DAG.TargetConstant(N.Type, Imm^1) }]>;

// The commonest tests get the most users.
multiclass CommonTest<dag test, dag cc, dag flags> : Test<test, cc, flags, AllChoices> {
  def : Pat<(store (i8 test), addr:$p), (SETCC8m addr:$p, cc, flags)>;
  foreach c = IntChoices in
  def : Pat<(select_over_first (i8 test), c.RC:$yes, c.RC:$no), (c.Move c.RC:$yes, c.RC:$no, (Inverse (i8 cc)), flags)>;
}

//
// Tests of integers
//

// The condition under which a comparison holds, after CMP of its operands.
def IntCode : SDNodeXForm<cond, [{
  const b, ae, e, ne, be, a, l, ge, le, g = 2, 3, 4, 5, 6, 7, 12, 13, 14, 15
  return DAG.TargetConstant(runtime.I8, [...]int64{
    runtime.SetEQ: e, runtime.SetNE: ne,
    runtime.SetLT: l, runtime.SetLE: le, runtime.SetGT: g, runtime.SetGE: ge,
    runtime.SetULT: b, runtime.SetULE: be, runtime.SetUGT: a, runtime.SetUGE: ae,
  }[N.CondCode()])
}]>;
def Swapped : SDNodeXForm<cond, [{ return DAG.Condition(N.CondCode().Swapped()) }]>;

// Whether a flag is set, for a comparison of that flag with zero.
def equality : PatLeaf<(cond), [{ return N.CondCode() == runtime.SetEQ || N.CondCode() == runtime.SetNE }]>;
def CarryCode : SDNodeXForm<cond, [{
  const b, ae = 2, 3
  return DAG.TargetConstant(runtime.I8, [...]int64{runtime.SetNE: b, runtime.SetEQ: ae}[N.CondCode()])
}]>;
def OverflowCode : SDNodeXForm<cond, [{
  const o, no = 0, 1
  return DAG.TargetConstant(runtime.I8, [...]int64{runtime.SetNE: o, runtime.SetEQ: no}[N.CondCode()])
}]>;

// An operation whose value is needed for nothing else.
let HasOneUse = true in foreach op = [and, or, add] in
def only_#op : PatFrag<(ops node:$a, node:$b), (op node:$a, node:$b)>;

defm : Steers<(i8 GR8:$c), CC<"ne">.Code, (TEST8rr GR8:$c, GR8:$c), AllChoices>;
defm : Steers<(and GR8:$c, 1), CC<"ne">.Code, (TEST8ri GR8:$c, 1), AllChoices>;
defm : Steers<(only_and GR8:$a, GR8:$b), CC<"ne">.Code, (TEST8rr GR8:$a, GR8:$b)>;
defm : Steers<(only_or GR8:$a, GR8:$b), CC<"ne">.Code, (FlagsOf (OR8rr_F GR8:$a, GR8:$b))>;

foreach w = AllWidths in {
  defvar cc = (IntCode $cc);
  defvar a = (w.VT w.RC:$a);
  foreach s = w.RegOrImm in {
    defvar form = s.Suffix;
    defm : CommonTest<(setcc a, s.Match, cond:$cc), cc, (!cast<Instruction>("CMP"#w.Bits#"r"#form) a, s.Use)>;
    defm : Test<(setcc w.Mem.Match, s.Match, cond:$cc), cc, (!cast<Instruction>("CMP"#w.Bits#"m"#form) addr:$p, s.Use)>;

    // Logic leaves the flags as a comparison of its result with zero would.
    defm : Test<(setcc (only_and a, s.Match), 0, cond:$cc), cc, (!cast<Instruction>("TEST"#w.Bits#"r"#form) a, s.Use)>;
  }
  defm : CommonTest<(setcc a, 0, cond:$cc), cc, (!cast<Instruction>("TEST"#w.Bits#"rr") a, a)>;
  defm : Test<(setcc (only_and w.Mem.Match, w.Imm.Match), 0, cond:$cc), cc,
              (!cast<Instruction>("TEST"#w.Bits#"mi") addr:$p, w.Imm.Use)>;
  let AddedComplexity = -1 in
  defm : Test<(setcc a, w.Mem.Match, cond:$cc), (IntCode (OtherVT (Swapped $cc))),
              (!cast<Instruction>("CMP"#w.Bits#"mr") addr:$p, a)>;
}

foreach w = LongWidths in {
  defvar a = (w.VT w.RC:$a);
  defm : Test<(setcc (only_or a, w.RC:$b), 0, cond:$cc), (IntCode $cc),
              (FlagsOf (!cast<Instruction>("OR"#w.Bits#"rr_F") a, w.RC:$b))>;
  defm : Test<(setcc (only_add a, w.RC:$b), 0, equality:$cc), (IntCode $cc),
              (FlagsOf (!cast<Instruction>("ADD"#w.Bits#"rr_F") a, w.RC:$b))>;

  foreach n = Counts<w>.Each in foreach single = [(and (srl a, n), 1), (and a, (shl 1, n))] in
  defm : Test<(setcc single, 0, equality:$cc), (CarryCode $cc), (!cast<Instruction>("BT"#w.Bits#"rr") a, GR8:$n)>;
}
defm : Test<(setcc (and GR64:$a, high_bit:$i), 0, equality:$cc), (CarryCode $cc), (BT64ri GR64:$a, (SetBit imm:$i))>;

// Equality can be tested at the width that the bits in question have.
defm : Test<(setcc (only_and GR64:$a, high_uimm32:$i), 0, equality:$cc), (IntCode $cc),
            (TEST32ri (Low32 GR64:$a), (LowHalf imm:$i))>;
def LowByte : SDNodeXForm<imm, [{ return DAG.TargetConstant(runtime.I8, Imm) }]>;
foreach w = LongWidths in {
  def byte_in_#w.Bits : ImmLeaf<w.VT, [{ return Imm >= 0 && Imm <= 255 }]>;
  defvar byte = !cast<ImmLeaf>("byte_in_"#w.Bits);
  defm : Test<(setcc (w.VT (zextloadi8 addr:$p)), byte:$i, equality:$cc), (IntCode $cc),
              (CMP8mi addr:$p, (LowByte imm:$i))>;
  let AddedComplexity = -2 in
  defm : Test<(setcc (only_and w.RC:$a, 255), byte:$i, equality:$cc), (IntCode $cc),
              (CMP8ri (Low8 w.RC:$a), (LowByte imm:$i))>;
}

// Some instructions take the carry flag as a number.
multiclass CarryPats<dag test, dag carry> {
  foreach w = LongWidths in let AddedComplexity = 1 in {
    defvar bit01 = (w.VT (zext (i8 test)));
    def : Pat<(add w.RC:$x, bit01), (!cast<Instruction>("ADC"#w.Bits#"ri") w.RC:$x, 0, carry)>;
    def : Pat<(sub w.RC:$x, bit01), (!cast<Instruction>("SBB"#w.Bits#"ri") w.RC:$x, 0, carry)>;
    def : Pat<(ineg bit01), (!cast<Instruction>("CARRY"#w.Bits#"r") carry)>;
  }
}
foreach w = LongWidths in {
  foreach s = w.RegOrImm in
  defm : CarryPats<(setult w.RC:$a, s.Match), (!cast<Instruction>("CMP"#w.Bits#"r"#s.Suffix) w.RC:$a, s.Use)>;
  defm : CarryPats<(setugt w.RC:$a, w.RC:$b), (!cast<Instruction>("CMP"#w.Bits#"rr") w.RC:$b, w.RC:$a)>;
  defm : CarryPats<(seteq w.RC:$a, 0), (!cast<Instruction>("CMP"#w.Bits#"ri") w.RC:$a, 1)>;
}

// Division by a power of two first adds a mask of low bits to a negative number.
def bias_count32 : ImmLeaf<i8, [{ return Imm >= 1 && Imm <= 31 }]>;
def bias_count64 : ImmLeaf<i8, [{ return Imm >= 33 && Imm <= 63 }]>;
def Bias : SDNodeXForm<imm, [{ return DAG.TargetConstant(runtime.I32, int64(uint32(math.MaxUint32)>>(Imm&31))) }]>;

foreach w = LongWidths in {
  defvar a = (w.VT w.RC:$a);
  defvar count = !cast<ImmLeaf>("bias_count"#w.Bits);
  def : Pat<(add a, (srl (sra a, (i8 !sub(w.Bits, 1))), count:$i)),
            (!cast<Instruction>("CMOV"#w.Bits#"rr") (!cast<Instruction>("LEA"#w.Bits#"r") a, 1, zero_reg, (Bias imm:$i)),
                                                    a, CC<"ns">.Code, (!cast<Instruction>("TEST"#w.Bits#"rr") a, a))>;

  defvar negated = (!cast<Instruction>("NEG"#w.Bits#"r_F") w.RC:$a);
  def : Pat<(abs w.RC:$a), (!cast<Instruction>("CMOV"#w.Bits#"rr") negated, w.RC:$a, CC<"s">.Code, (FlagsOf negated))>;
}

//
// Checked arithmetic
//

// A pattern cannot name the second result of a node. So a hook splits saddo into
// x = (x86_saddo a, b) and (setne (x86_overflowed x), 0), and its kin likewise.
def x86_overflowed : SDNode<"X86ISD::OVERFLOWED", SDTypeProfile<1, 1, [SDTCisVT<0, i8>, SDTCisInt<1>]>>;

multiclass Checked<SDNode op, string family, string form, string flag, list<Width> widths, bit takesImm> {
  def "" : SDNode<"X86ISD::"#!toupper(!cast<string>(op)), SDTIntBinOp>;
  let Types = !foreach(w, widths, w.VT) in def : LowerHook<op, "splitChecked">, Total;

  foreach w = widths in foreach s = !if(takesImm, w.RegOrImm, [w.Reg]) in {
    defvar value = (!cast<SDNode>(NAME) w.RC:$a, s.Match);
    defvar inst = (!cast<Instruction>(family#w.Bits#!subst("?", s.Suffix, form)) w.RC:$a, s.Use);
    def : Pat<value, inst>;
    def : Pat<(x86_overflowed value), (SETCC8r CC<flag>.Code, (FlagsOf inst))>;
    defm : Test<(setcc (x86_overflowed value), 0, equality:$cc),
                !if(!eq(flag, "o"), (OverflowCode $cc), (CarryCode $cc)), (FlagsOf inst)>;
  }
}
defm x86_saddo : Checked<saddo, "ADD",  "r?_F", "o", AllWidths,  true>;
defm x86_uaddo : Checked<uaddo, "ADD",  "r?_F", "b", AllWidths,  true>;
defm x86_ssubo : Checked<ssubo, "SUB",  "r?_F", "o", AllWidths,  true>;
defm x86_usubo : Checked<usubo, "SUB",  "r?_F", "b", AllWidths,  true>;
defm x86_smulo : Checked<smulo, "IMUL", "r?_F", "o", FullWidths, false>;
defm x86_umulo : Checked<umulo, "MUL",  "?",    "o", FullWidths, false>;
