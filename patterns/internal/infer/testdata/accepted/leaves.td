include "base.td"

def WOp : RegisterOperand<W>;
def Ptr : RegClassByHwMode<[DefaultMode, Wide], [W, D]>;
def addr : ComplexPattern<iPTR, 2, "selectAddr", [frameindex]>;
def mem : Operand<iPTR> { let MIOperandInfo = (ops W, i32imm); }
def VOP : I<(outs V:$d), (ins V:$a)>;
def LOAD : I<(outs W:$d), (ins mem:$m)>;
def LEA : I<(outs W:$d), (ins mem:$m)>;
def PLOAD : I<(outs F:$d), (ins Ptr:$p)>;
def ANY : I<(outs W:$d), (ins unknown:$a)>;

def : Pat<(ctpop WOp:$a), (OP1 WOp:$a)>;
def : Pat<(ctlz i32:$a), (OP1 $a)>;
def : Pat<(sub W:$a, (i32 srcvalue)), (OP2 W:$a, (i32 zero_reg))>;
def : Pat<(shl W:$a, W3), (OP2 W:$a, W0)>;
def : Pat<(srl W:$a, (i32 0b101)), (OPI W:$a, -5)>;
def : Pat<(sra W:$a, (i32 true)), (OPI W:$a, 0xffffffff)>;
def : Pat<(sext_inreg W:$a, i8), (OPI W:$a, 8)>;
def : Pat<(i32 (setcc W:$a, W:$b, SETLT)), (OP2 W:$a, W:$b)>;
def : Pat<(v4i32 (vnot V:$a)), (VOP V:$a)>;
def : Pat<(v2i64 (sub immAllZerosV, V:$a)), (VOP V:$a)>;
def : Pat<(i32 (load addr:$m)), (LOAD addr:$m)>;
def : Pat<(i32 (sextloadi8 (addr W:$base, i32imm:$offset))), (LOAD $base, $offset)>;
def : Pat<(i32 addr:$m), (LEA addr:$m)>;
def : Pat<(f32 (load Ptr:$p)), (PLOAD Ptr:$p)>;
def : Pat<(i32 (bswap i32:$a)), (ANY $a)>;
def : Pat<(i32 -1), (OPI (i32 (IMPLICIT_DEF)), 1)>;
