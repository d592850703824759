// FMA: a product and a sum, with one rounding.
//
// The digits of a name give the roles of its operands: 213 is the second times
// the first plus the third, and 231 the second times the third plus the first.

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
    def "213"#end : FusedInst<opcode, name#"213", t, s>;
    if !not(!and(negatesAddend, !eq(s, t.Pool))) then
    def : Pat<(fma factor, t.RC:$y, Negated<negatesAddend, s.Match>.Value),
              (!cast<Instruction>(NAME#"213"#end) t.RC:$x, t.RC:$y, s.Use)>;

    if !ne(s, t.Reg) then {
      def "231"#end : FusedInst<!add(opcode, 0x10), name#"231", t, s>;
      let AddedComplexity = -1 in
      def : Pat<(fma factor, s.Match, Negated<negatesAddend, (t.VT t.RC:$y)>.Value),
                (!cast<Instruction>(NAME#"231"#end) t.RC:$y, t.RC:$x, s.Use)>;
    }
  }
}
defm VFMADD  : Fused<"fmadd",  0x0F38A9, false, false>;
defm VFMSUB  : Fused<"fmsub",  0x0F38AB, false, true>;
defm VFNMADD : Fused<"fnmadd", 0x0F38AD, true,  false>;
defm VFNMSUB : Fused<"fnmsub", 0x0F38AF, true,  true>;

// Each half converts exactly, so only the sum rounds.
let Predicates = [HasFMA] in
def : Pat<(f64 (uint_to_fp GR64:$a)),
          (VFMADD231SDrrk (VCVTSI64SDrr (MOVZX64rr32 (Low32 GR64:$a))), (VCVTSI64SDrr (SHR64ri GR64:$a, 32)),
                          PowerOfTwo<Double, 32>.Pooled)>;
