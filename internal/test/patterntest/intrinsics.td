// As much of a description of intrinsics as inference reads.
class LLVMType<ValueType vt> { ValueType VT = vt; }
class LLVMMatchType<int n> : LLVMType<OtherVT> { int Number = n; }
class IntrinsicProperty;
foreach name = ["IntrNoMem", "IntrReadMem", "IntrWriteMem", "IntrArgMemOnly", "IntrHasSideEffects", "Commutative"] in
  def "" # name : IntrinsicProperty;

class Intrinsic<list<LLVMType> results, list<LLVMType> params, list<IntrinsicProperty> props = []>
    : SDPatternOperator {
  string LLVMName = "";
  string TargetPrefix = "";
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = params;
  list<IntrinsicProperty> IntrProperties = props;
}

def intrinsic_void : SDNode<"ISD::INTRINSIC_VOID", SDTypeProfile<0, -1, []>, [SDNPHasChain]>;
def intrinsic_w_chain : SDNode<"ISD::INTRINSIC_W_CHAIN", SDTypeProfile<1, -1, []>, [SDNPHasChain]>;
def intrinsic_wo_chain : SDNode<"ISD::INTRINSIC_WO_CHAIN", SDTypeProfile<1, -1, []>>;
