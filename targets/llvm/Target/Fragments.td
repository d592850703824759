// Fragments that are of use to every target.
//
// How deeply a fragment nests counts towards a pattern's priority and shows in
// its printed form, so each nests as LLVM's of the same name does.

#ifndef TDGO_PRELUDE_FRAGMENTS
#define TDGO_PRELUDE_FRAGMENTS

def not : PatFrag<(ops node:$in), (xor node:$in, -1)>;
def vnot : PatFrag<(ops node:$in), (xor node:$in, immAllOnesV)>;
def ineg : PatFrag<(ops node:$in), (sub 0, node:$in)>;
def zanyext : PatFrags<(ops node:$op), [(zext node:$op), (anyext node:$op)]>;

// seteq, setult, setoge and so on: one for each condition code.
foreach cc = [SETEQ, SETNE, SETGT, SETGE, SETLT, SETLE,
              SETUEQ, SETUNE, SETUGT, SETUGE, SETULT, SETULE, SETUO,
              SETOEQ, SETONE, SETOGT, SETOGE, SETOLT, SETOLE, SETO] in
def !tolower(!cast<string>(cc))
    : PatFrag<(ops node:$lhs, node:$rhs), (setcc node:$lhs, node:$rhs, cc)>;

let IsLoad = true in {
  let IsUnindexed = true in
  def unindexedload : PatFrag<(ops node:$ptr), (ld node:$ptr)>;

  defvar loaded = (unindexedload node:$ptr);
  let IsNonExtLoad = true in def load : PatFrag<(ops node:$ptr), loaded>;
  let IsAnyExtLoad = true in def extload : PatFrag<(ops node:$ptr), loaded>;
  let IsSignExtLoad = true in def sextload : PatFrag<(ops node:$ptr), loaded>;
  let IsZeroExtLoad = true in def zextload : PatFrag<(ops node:$ptr), loaded>;

  // sextloadi8 reads an i8; sextloadvi8 reads a vector of them.
  foreach kind = [extload, sextload, zextload] in {
    foreach type = [i1, i8, i16, i32, i64] in let MemoryVT = type in
    def kind#type : PatFrag<(ops node:$ptr), (kind node:$ptr)>;
    foreach type = [i1, i8, i16, i32] in let ScalarMemoryVT = type in
    def kind#v#type : PatFrag<(ops node:$ptr), (kind node:$ptr)>;
  }
  foreach type = [f16, f32, f64] in let MemoryVT = type in
  def extload#type : PatFrag<(ops node:$ptr), (extload node:$ptr)>;
}

let IsStore = true in {
  let IsUnindexed = true in
  def unindexedstore : PatFrag<(ops node:$val, node:$ptr), (st node:$val, node:$ptr)>;

  let IsTruncStore = false in
  def store : PatFrag<(ops node:$val, node:$ptr), (unindexedstore node:$val, node:$ptr)>;
  let IsTruncStore = true in
  def truncstore : PatFrag<(ops node:$val, node:$ptr), (unindexedstore node:$val, node:$ptr)>;

  foreach type = [i8, i16, i32, i64, f16, f32, f64] in let MemoryVT = type in
  def truncstore#type : PatFrag<(ops node:$val, node:$ptr), (truncstore node:$val, node:$ptr)>;
  foreach type = [i8, i16, i32] in let ScalarMemoryVT = type in
  def truncstorev#type : PatFrag<(ops node:$val, node:$ptr), (truncstore node:$val, node:$ptr)>;
}

let IsAtomic = true in {
  defvar loaded = (atomic_load node:$ptr);
  let IsNonExtLoad = true in def atomic_load_nonext : PatFrag<(ops node:$ptr), loaded>;
  let IsAnyExtLoad = true in def atomic_load_aext : PatFrag<(ops node:$ptr), loaded>;
  let IsSignExtLoad = true in def atomic_load_sext : PatFrag<(ops node:$ptr), loaded>;
  let IsZeroExtLoad = true in def atomic_load_zext : PatFrag<(ops node:$ptr), loaded>;

  // atomic_load_32, atomic_load_sext_8, atomic_store_64 and so on.
  foreach type = [i8, i16, i32, i64] in let MemoryVT = type in {
    defvar extending = !if(!eq(type, i64), []<SDPatternOperator>,
                           [atomic_load_aext, atomic_load_sext, atomic_load_zext]);
    foreach kind = !listconcat([atomic_load, atomic_load_nonext], extending) in
    def kind#_#type.Size : PatFrag<(ops node:$ptr), (kind node:$ptr)>;

    def atomic_store_#type.Size
        : PatFrag<(ops node:$val, node:$ptr), (atomic_store node:$val, node:$ptr)>;
  }

  // atomic_swap_i32, atomic_load_add_i64_acquire and so on.
  foreach op = [atomic_cmp_swap, atomic_swap, atomic_load_add, atomic_load_sub,
                atomic_load_and, atomic_load_or, atomic_load_xor, atomic_load_nand,
                atomic_load_min, atomic_load_max, atomic_load_umin, atomic_load_umax] in
  foreach type = [i8, i16, i32, i64] in {
    defvar args = !if(!eq(op, atomic_cmp_swap), (ops node:$ptr, node:$cmp, node:$val),
                                                (ops node:$ptr, node:$val));
    let MemoryVT = type in def op#_#type : PatFrag<args, !setdagop(args, op)>;

    defvar sized = !setdagop(args, !cast<PatFrag>(op#"_"#type));
    let IsAtomicOrderingMonotonic = true in def op#_#type#_monotonic : PatFrag<args, sized>;
    let IsAtomicOrderingAcquire = true in def op#_#type#_acquire : PatFrag<args, sized>;
    let IsAtomicOrderingRelease = true in def op#_#type#_release : PatFrag<args, sized>;
    let IsAtomicOrderingAcquireRelease = true in def op#_#type#_acq_rel : PatFrag<args, sized>;
    let IsAtomicOrderingSequentiallyConsistent = true in
    def op#_#type#_seq_cst : PatFrag<args, sized>;
  }
}

// Atomic loads for an instruction that sign-extends, and that zero-extends.
foreach size = [8, 16, 32] in foreach ext = ["sext", "zext"] in
def atomic_load_a#ext#_#size : PatFrags<(ops node:$op), [
  (!cast<PatFrag>("atomic_load_aext_"#size) node:$op),
  (!cast<PatFrag>("atomic_load_"#ext#"_"#size) node:$op)]>;

#endif
