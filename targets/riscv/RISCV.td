// RISC-V, for 32 and 64 bits.
//
// Every integer is XLenVT, as wide as a register. So is the result of setcc,
// which is 0 or 1, and so is the count of a shift. The legalizer promotes
// narrower integers.

include "llvm/Target/Target.td"
include "../tdgo/Backend.td"

include "RVFeatures.td"
include "RVRegisters.td"
include "RVOperands.td"
include "RVProcessors.td"
include "RVFormats.td"
include "RVCalls.td"

include "RVI.td"
include "RV64I.td"
include "RVControl.td"
include "RVM.td"
include "RVA.td"
include "RVF.td"
include "RVD.td"
include "RVC.td"
include "RVZba.td"
include "RVZbb.td"
include "RVZbs.td"
include "RVZicond.td"
include "RVShared.td"
include "RVMeanings.td"
include "RVExamples.td"

def RISCVInstrInfo : InstrInfo {
  let guessInstructionProperties = false;
}

def RISCV : Target {
  let InstructionSet = RISCVInstrInfo;
}

def : Assembler {
  let RegisterNames = ABIName;
  let Here = "";
}

def : Machine {
  let Reserved = [X0, X1, X2, X3, X4];
  let StackPointer = X2;
  let Copy = "copyRegister";
  let Spill = "spillRegister";
  let Reload = "reloadRegister";
  let ResolveSlot = "addressSlot";
  let Framer = "newFramer";
}

def : OperandTypes<XLenVT> {
  let ShiftCountType = XLenVT;
}

// RV32 does not split an i64 into halves.
def : Promise<[IsRV32, HasStdExtM, HasStdExtA, HasStdExtF, HasStdExtD], [i1, i8, i16, i32, f32, f64]>;
def : Promise<[IsRV64, HasStdExtM, HasStdExtA, HasStdExtF, HasStdExtD], [i1, i8, i16, i32, i64, f32, f64]>;
