include "mistakes/toy.td"

//? [HasMul] (add a (mul b 5)) => (MADD b (ADDI %X0 #5) a)
//? [HasMul] x=(mul a b) (add x x) => (ADD (MUL a b) (MUL a b))
//? (mul a b) => !toy.td:53: (mul GPR:$rs1, GPR:$rs2) => (MUL GPR:$rs1, GPR:$rs2): would match with HasMul
//? (sub a 2048) (and (xor b -1) a) => (ADDI a #-2048) (ANDN a b)
//? (add a 2048) => !cannot select
//? (fadd:f32 a:f32 b:f32) => (FADD a b #7)
//? x=(load (add p 16)) (store x.ch x q) => (SX<> (LX<> p #16) q #0 ^LX)
//? [Is64Bit] (load:i64 (add:i64 p:i64 -8:i64)) => (LX<> p #-8)
//? (load (add p 4096)) => !does not satisfy simm12
