// x86-64: the integer instructions, scalar SSE2, and the extensions up to x86-64-v3.
//
// An instruction is named for its operation, its width and the form of each
// operand, destination first: r is a register, m memory, i an immediate and k a
// constant in the pool. Assembly is in AT&T syntax, with the destination last.

include "llvm/Target/Target.td"
include "../tdgo/Backend.td"

include "X86Features.td"
include "X86Registers.td"
include "X86Operands.td"
include "X86Formats.td"
include "X86Calls.td"

include "X86Moves.td"
include "X86Arithmetic.td"
include "X86Bits.td"
include "X86Multiply.td"
include "X86Control.td"
include "X86Conditions.td"
include "X86Atomics.td"
include "X86SSE2.td"
include "X86SSE2Conditions.td"
include "X86SSE2Conversions.td"

include "X86SSE41.td"
include "X86POPCNT.td"
include "X86AVX.td"
include "X86FMA.td"
include "X86LZCNT.td"
include "X86BMI1.td"
include "X86BMI2.td"
include "X86MOVBE.td"

include "X86Meanings.td"
include "X86FloatMeanings.td"
include "X86Examples.td"

def X86InstrInfo : InstrInfo {
  let guessInstructionProperties = false;
}

def X86 : Target {
  let InstructionSet = X86InstrInfo;
}

def X86Assembler : Assembler {
  let RegisterPrefix = "%";
  let ImmediatePrefix = "$";
}

def X86Machine : Machine {
  let Reserved = [RSP, ESP, SP, SPL, RIP];
  let StackPointer = RSP;
  let Copy = "copyRegister";
  let Spill = "spillRegister";
  let Reload = "reloadRegister";
  let ResolveSlot = "resolveSlotAddress";
  let Framer = "newFramer";
}

def X86OperandTypes : OperandTypes<i8> {
  let ShiftCountType = i8;
}

defvar scalars = [i1, i8, i16, i32, i64, f32, f64];
let Except = [fma] in def BaselinePromise : Promise<[], scalars>;
let Only = [fma] in def FMAPromise : Promise<[HasFMA], scalars>;
