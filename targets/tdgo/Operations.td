// The generic operations that LLVM's includes have no record for.

#ifndef TDGO_OPERATIONS
#define TDGO_OPERATIONS

// Checked arithmetic: the result, then 1 if it has wrapped around, else 0.
def SDTChecked : SDTypeProfile<2, 2, [
  SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>, SDTCisInt<0>, SDTCisInt<1>]>;
def saddo : SDNode<"ISD::SADDO", SDTChecked, [SDNPCommutative]>;
def uaddo : SDNode<"ISD::UADDO", SDTChecked, [SDNPCommutative]>;
def ssubo : SDNode<"ISD::SSUBO", SDTChecked>;
def usubo : SDNode<"ISD::USUBO", SDTChecked>;
def smulo : SDNode<"ISD::SMULO", SDTChecked, [SDNPCommutative]>;
def umulo : SDNode<"ISD::UMULO", SDTChecked, [SDNPCommutative]>;

// The index, then the blocks.
def br_table : SDNode<"TDGO::BR_TABLE", SDTypeProfile<0, 1, [SDTCisPtrTy<0>]>,
                      [SDNPHasChain, SDNPSideEffect, SDNPVariadic]>;

// The callee, which is a tglobaladdr or an address, then the registers that
// hold its arguments.
def call : SDNode<"TDGO::CALL", SDTypeProfile<0, 1, [SDTCisPtrTy<0>]>,
                  [SDNPHasChain, SDNPSideEffect, SDNPVariadic, SDNPOptInGlue, SDNPOutGlue]>;

// The registers that hold the results.
def return : SDNode<"TDGO::RETURN", SDTNone,
                    [SDNPHasChain, SDNPSideEffect, SDNPVariadic, SDNPOptInGlue]>;

#endif
