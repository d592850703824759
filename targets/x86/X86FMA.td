// FMA: a product and a sum, with one rounding.
//
// The digits of a name give the roles of its operands: 213 is the second times
// the first plus the third, and 132 the first times the third plus the second.

class FusedInst<int opcode, string name, Float t, Source s>
    : SSEInst<Vex, 0x66, opcode, name#t.Scalar, (outs t.RC:$reg), !con((ins t.RC:$tied, t.RC:$vvvv), s.Ins),
              s.Asm#", $vvvv, $reg"> {
  let Wide = !eq(t, Double);
  let mayLoad = s.Loads;
}

class Negated<bit negates, dag x> {
  dag Value = !if(negates, (fneg x), x);
}

multiclass Fused<string name, int opcode, bit negatesProduct, bit negatesAddend> {
  let Predicates = [HasFMA] in foreach t = Floats in foreach s = t.Sources in {
    defvar end = t.S#"rr"#s.Suffix;
    defvar factor = Negated<negatesProduct, (t.VT t.RC:$x)>.Value;

    let isCommutable = true in
    def "213"#end : FusedInst<!add(opcode, 0x10), name#"213", t, s>;
    if !not(!and(negatesAddend, !eq(s, t.Pool))) then
    def : Pat<(fma factor, t.RC:$y, Negated<negatesAddend, s.Match>.Value),
              (!cast<Instruction>(NAME#"213"#end) t.RC:$x, t.RC:$y, s.Use)>;

    if !ne(s, t.Reg) then {
      def "132"#end : FusedInst<opcode, name#"132", t, s>;
      let AddedComplexity = -1 in
      def : Pat<(fma factor, s.Match, Negated<negatesAddend, (t.VT t.RC:$y)>.Value),
                (!cast<Instruction>(NAME#"132"#end) t.RC:$x, t.RC:$y, s.Use)>;
    }
  }
}
defm VFMADD  : Fused<"fmadd",  0x0F3899, false, false>;
defm VFMSUB  : Fused<"fmsub",  0x0F389B, false, true>;
defm VFNMADD : Fused<"fnmadd", 0x0F389D, true,  false>;
defm VFNMSUB : Fused<"fnmsub", 0x0F389F, true,  true>;

// Each half converts exactly, so only the sum rounds.
let Predicates = [HasFMA] in
def : Pat<(f64 (uint_to_fp GR64:$a)),
          (VFMADD132SDrrk (VCVTSI64SDrr (SHR64ri GR64:$a, 32)), (VCVTSI64SDrr (MOVZX64rr32 (Low32 GR64:$a))),
                          PowerOfTwo<Double, 32>.Pooled)>;
