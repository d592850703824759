// Registers, their parts and their classes. Sizes are in bits.

#ifndef TDGO_PRELUDE_REGISTERS
#define TDGO_PRELUDE_REGISTERS

class SubRegRange<int size, int offset = 0> {
  int Size = size;
  int Offset = offset;
}

class SubRegRangeByHwMode<list<HwMode> Ms = [], list<SubRegRange> Ts = []>
    : HwModeSelect<Ms, !size(Ts)> {
  list<SubRegRange> Objects = Ts;
}

// Names a part of a register, such as its low 32 bits.
class SubRegIndex<int size, int offset = 0> {
  string Namespace = "";
  SubRegRangeByHwMode SubRegRanges;
  int Size = size;
  int Offset = offset;
  list<SubRegIndex> ComposedOf = [];
  list<SubRegIndex> CoveringSubRegIndices = [];
}

// Part B of part A. An offset of -1 is unknown.
class ComposedSubRegIndex<SubRegIndex A, SubRegIndex B>
    : SubRegIndex<B.Size, !if(!or(!eq(A.Offset, -1), !eq(B.Offset, -1)),
                              -1, !add(A.Offset, B.Offset))> {
  let ComposedOf = [A, B];
}

// Names a scheme of other names for registers, such as an ABI's.
class RegAltNameIndex {
  string Namespace = "";
}
def NoRegAltName : RegAltNameIndex;

class Register<string n, list<string> altNames = []> {
  string Namespace = "";
  string AsmName = n;
  list<string> AltNames = altNames; // One for each of RegAltNameIndices.
  list<RegAltNameIndex> RegAltNameIndices = [];
  list<Register> Aliases = [];
  list<Register> SubRegs = []; // One for each of SubRegIndices.
  list<SubRegIndex> SubRegIndices = [];
  bit CoveredBySubRegs = false;
  list<int> DwarfNumbers = [];
  list<int> CostPerUse = [0];
  bits<16> HWEncoding = 0;
  bit isArtificial = false;
  bit isConstant = false;
  int PositionOrder = 0;
}

class RegisterWithSubRegs<string n, list<Register> subregs> : Register<n> {
  let SubRegs = subregs;
}

class DwarfRegNum<list<int> Numbers> {
  list<int> DwarfNumbers = Numbers;
}

// Makes a register of the first members of Regs, one of the second, and so on.
class RegisterTuples<list<SubRegIndex> Indices, list<dag> Regs,
                     list<string> RegNames = []> {
  list<dag> SubRegs = Regs;
  list<SubRegIndex> SubRegIndices = Indices;
  list<string> RegAsmNames = RegNames;
  int PositionOrder = 0;
}

class RegInfo<int RS, int SS, int SA> {
  int RegSize = RS;
  int SpillSize = SS;
  int SpillAlignment = SA;
}

class RegInfoByHwMode<list<HwMode> Ms = [], list<RegInfo> Ts = []>
    : HwModeSelect<Ms, !size(Ts)> {
  list<RegInfo> Objects = Ts;
}

// Anything that can be an operand of an instruction.
class DAGOperand {
  string OperandNamespace = "MCOI";
  string DecoderMethod = "";
}

class RegisterClassLike : DAGOperand;

// Interchangeable registers that hold values of regTypes. regList is an ordered
// set, such as (add A, (sequence "R%u", 0, 7)), and is the allocation order.
class RegisterClass<string namespace, list<ValueType> regTypes, int alignment,
                    dag regList, RegAltNameIndex idx = NoRegAltName>
    : RegisterClassLike {
  string Namespace = namespace;
  list<ValueType> RegTypes = regTypes;
  dag MemberList = regList;
  RegAltNameIndex altNameIndex = idx;
  int Size = 0; // 0 takes the size of the first type.
  int Alignment = alignment;
  RegInfoByHwMode RegInfos; // Overrides Size and Alignment.
  int CopyCost = 1; // -1 if its registers cannot be copied.
  bit isAllocatable = true;
  list<dag> AltOrders = [];
  int AllocationPriority = 0;
  bits<8> TSFlags = 0;
}

class RegClassByHwMode<list<HwMode> Modes, list<RegisterClass> RegClasses>
    : HwModeSelect<Modes, !size(RegClasses)>, RegisterClassLike {
  list<RegisterClass> Objects = RegClasses;
}

// Set operators. The nodes add, sub, and, shl, trunc, rotl and rotr are too.
def sequence;
def decimate;
def interleave;

#endif
