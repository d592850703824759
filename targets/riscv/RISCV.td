// RISC-V: the base integer instructions and the M extension, for 32 and 64 bits.
//
// Every integer is XLenVT, as wide as a register. So is the result of setcc,
// which is 0 or 1, and so is the count of a shift.

include "llvm/Target/Target.td"
include "../tdgo/Backend.td"

include "RVFeatures.td"
include "RVRegisters.td"
include "RVOperands.td"
include "RVFormats.td"

include "RVI.td"
include "RV64I.td"
include "RVM.td"

def RISCVInstrInfo : InstrInfo {
  let guessInstructionProperties = false;
}

def RISCV : Target {
  let InstructionSet = RISCVInstrInfo;
}
