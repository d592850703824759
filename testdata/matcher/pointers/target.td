// The pointer type is needed though no value has it.
include "../Base.td"

def shape : SDNode<"N::shape", SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, OtherVT>]>>;
def : Pat<(shape W:$a, iPTR), (ONE W:$a)>;

let IsLoad = true, MemoryVT = iPTR in def loadptr : PatFrag<(ops node:$p), (load node:$p)>;
def : Pat<(i32 (loadptr W:$p)), (LOAD W:$p, 0)>;

//? [PointerType] (shape (load p) i32) => (ONE (LOAD<> p #0))
//? [PointerType] (shape a i16) => !is not the type iPTR
