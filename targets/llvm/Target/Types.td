// Value types, and the hardware modes that choose between them.

#ifndef TDGO_PRELUDE_TYPES
#define TDGO_PRELUDE_TYPES

class ValueType<int size, string llvm_name = NAME> {
  string Namespace = "MVT";
  string LLVMName = llvm_name;
  int Size = size; // In bits; the least size, for a scalable vector.
  int nElem = 1;
  ValueType ElementType = ?;
  bit isOverloaded = false;
  bit isInteger = false;
  bit isFP = false;
  bit isVector = false;
  bit isScalable = false;
  bit isNormalValueType = true; // False for a stand-in for other types.
}

let isOverloaded = true in class VTAny : ValueType<0>;
let isInteger = true in class VTInt<int size> : ValueType<size>;
let isFP = true in class VTFP<int size> : ValueType<size>;

class VTVec<int nelem, ValueType elt, string llvm_name = NAME>
    : ValueType<!mul(nelem, elt.Size), llvm_name> {
  let nElem = nelem;
  let ElementType = elt;
  let isInteger = elt.isInteger;
  let isFP = elt.isFP;
  let isVector = true;
}

// Its length is nelem times a number that is known only at run time.
let isScalable = true in
class VTScalableVec<int nelem, ValueType elt> : VTVec<nelem, elt>;

// The type of chains, blocks, condition codes and type operands.
def OtherVT : ValueType<0, "Other">;

foreach size = [1, 8, 16, 32, 64, 128] in def i#size : VTInt<size>;
def bf16 : VTFP<16>;
foreach size = [16, 32, 64, 80, 128] in def f#size : VTFP<size>;

// Masks, then vectors of 64, 128 and 256 bits.
foreach n = [2, 4, 8, 16, 32] in def v#n#i1 : VTVec<n, i1>;
foreach elt = [i8, i16, i32, i64, f16, f32, f64] in foreach size = [64, 128, 256] in {
  defvar n = !div(size, elt.Size);
  def v#n#elt : VTVec<n, elt>;
}

// Masks, then vectors of a multiple of 64 and of 128 bits.
foreach n = [1, 2, 4, 8, 16] in def nxv#n#i1 : VTScalableVec<n, i1>;
foreach elt = [i8, i16, i32, i64, f16, f32, f64] in foreach size = [64, 128] in {
  defvar n = !div(size, elt.Size);
  def nxv#n#elt : VTScalableVec<n, elt>;
}

def Glue : ValueType<0>; // Keeps two nodes next to each other.
def isVoid : ValueType<0>;
def untyped : ValueType<8, "Untyped">;

let isNormalValueType = false in {
  def pAny : VTAny;
  def vAny : VTAny;
  def fAny : VTAny;
  def iAny : VTAny;
  def iPTR : ValueType<0>; // The integer that is as wide as a pointer.
  def Any : VTAny;
}

// A condition on the subtarget, as an expression.
class Predicate<string cond> {
  string CondString = cond;
  string PredicateName = "";
}

class Requires<list<Predicate> preds> {
  list<Predicate> Predicates = preds;
}

// A variant of the target, such as its 64-bit form, in force when all of its
// predicates hold. DefaultMode is in force when no other is.
class HwMode<list<Predicate> Ps> {
  list<Predicate> Predicates = Ps;
}
def DefaultMode : HwMode<[]>;

// The base of the ByHwMode classes, which give one of Objects to each of Modes.
class HwModeSelect<list<HwMode> Ms, int ObjectsLength> {
  list<HwMode> Modes = Ms;
  assert !eq(!size(Ms), ObjectsLength),
         "there are " # !size(Ms) # " modes but " # ObjectsLength # " values";
}

class ValueTypeByHwMode<list<HwMode> Ms, list<ValueType> Ts>
    : HwModeSelect<Ms, !size(Ts)>, ValueType<0, "INVALID_SIMPLE_VALUE_TYPE"> {
  list<ValueType> Objects = Ts;
}

#endif
