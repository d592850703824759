// The built-in predicates on memory, and folding.

defvar loads = [load, extloadi8, sextloadi8, zextloadi8, sextloadi16];
foreach i = !range(loads) in {
  defvar op = loads[i];
  def : Pat<(i32 (op W:$p)), (LOAD W:$p, i)>;
}
//? (load p) (load<anyext,i8> p) (load<sext,i8> p) => (LOAD<> p #0) (LOAD<> p #1) (LOAD<> p #2)
//? (load<zext,i8> p) (load<sext,i16> p) => (LOAD<> p #3) (LOAD<> p #4)
//? (load<zext,i16> p) => !cannot select

def : Pat<(store W:$v, W:$p), (STORE W:$v, W:$p, 0)>;
def : Pat<(truncstorei8 W:$v, W:$p), (STORE W:$v, W:$p, 1)>;
//? (store v p) (store<i8> v p) => (STORE<> v p #0) (STORE<> v p #1)
//? (store<i16> v p) => !cannot select

let IsLoad = true in {
  let AddressSpaces = [1, 3] in def farload : PatFrag<(ops node:$p), (load node:$p)>;
  let MinAlignment = 8 in def alignedload : PatFrag<(ops node:$p), (load node:$p)>;
  let MemoryVT = i16 in def neverload : PatFrag<(ops node:$p), (sextloadi8 node:$p)>;
}
let AddedComplexity = 1 in {
  def : Pat<(i32 (farload W:$p)), (LOAD W:$p, 5)>;
  def : Pat<(i32 (alignedload W:$p)), (LOAD W:$p, 6)>;
  def : Pat<(i32 (neverload W:$p)), (LOAD W:$p, 7)>;
}
//? (load<space1> p) (load<space2> p) (load<space3> p) => (LOAD<> p #5) (LOAD<> p #0) (LOAD<> p #5)
//? (load<align4> p) (load<align8> p) (load<align16> p) => (LOAD<> p #0) (LOAD<> p #6) (LOAD<> p #6)

let mayLoad = true in def VLOAD : I<(outs V:$d), (ins W:$p, i32imm:$kind)>;
let mayStore = true in def VSTORE : I<(outs), (ins V:$v, W:$p)>;
let IsLoad = true, MemoryVT = v4i16 in def sextloadv4i16 : PatFrag<(ops node:$p), (sextload node:$p)>;
def : Pat<(v4i32 (sextloadv4i16 W:$p)), (VLOAD W:$p, 1)>;
let IsLoad = true, MemoryVT = v4i1 in def sextloadv4i1 : PatFrag<(ops node:$p), (sextload node:$p)>;
def : Pat<(v4i32 (sextloadv4i1 W:$p)), (VLOAD W:$p, 0)>;
def : Pat<(v4i32 (zextloadvi16 W:$p)), (VLOAD W:$p, 2)>;
def : Pat<(truncstorevi16 (v4i32 V:$v), W:$p), (VSTORE V:$v, W:$p)>;
//? (load:v4i32<sext,v4i16> p) (load:v4i32<zext,v4i16> p) => (VLOAD<> p #1) (VLOAD<> p #2)
//? (load:v4i32<zext,v4i1> p) => !does not access i16
//? (store<v4i16> v:v4i32 p) => (VSTORE<> v p)
//? (store v:v4i32 p) => !does not truncate

def : Pat<(i32 (atomic_load_nonext_32 W:$p)), (LOAD W:$p, 10)>;
def : Pat<(i32 (atomic_load_asext_8 W:$p)), (LOAD W:$p, 11)>;
def : Pat<(i32 (atomic_load_zext_8 W:$p)), (LOAD W:$p, 12)>;
def : Pat<(atomic_store_16 W:$v, W:$p), (STORE W:$v, W:$p, 10)>;
//? (atomic_load<acquire> p) (atomic_load<acquire,zext,i8> p) => (LOAD<> p #10) (LOAD<> p #12)
//? (atomic_load<acquire,sext,i8> p) (atomic_load<acquire,anyext,i8> p) => (LOAD<> p #11) (LOAD<> p #11)
//? (atomic_store<release,i16> v p) => (STORE<> v p #10)
//? (atomic_store<release> v p) => !cannot select

let mayLoad = true, mayStore = true in def AMO : I<(outs W:$d), (ins W:$p, W:$v, i32imm:$kind)>;
defvar orders = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"];
foreach i = !range(orders) in
def : Pat<(!cast<PatFrag>(!strconcat("atomic_swap_i32_", orders[i])) W:$p, W:$v), (AMO W:$p, W:$v, i)>;
//? (atomic_swap<monotonic> p v) (atomic_swap<acquire> p v) (atomic_swap<release> p v) => (AMO<> p v #0) (AMO<> p v #1) (AMO<> p v #2)
//? (atomic_swap<acq_rel> p v) (atomic_swap<seq_cst> p v) => (AMO<> p v #3) (AMO<> p v #4)
//? (atomic_swap<seq_cst,i8> p v) => !cannot select

// Bit 0 of the kind acquires, and bit 1 releases.
foreach kind = 0...3 in {
  let IsAtomic = true, IsAtomicOrderingAcquireOrStronger = !and(kind, 1),
      IsAtomicOrderingReleaseOrStronger = !srl(kind, 1) in
  def amoadd#kind : PatFrag<(ops node:$p, node:$v), (atomic_load_add node:$p, node:$v)>;
  def : Pat<(!cast<PatFrag>("amoadd" # kind) W:$p, W:$v), (AMO W:$p, W:$v, kind)>;
}
//? (atomic_load_add<monotonic> p v) (atomic_load_add<acquire> p v) (atomic_load_add<release> p v) => (AMO<> p v #0) (AMO<> p v #1) (AMO<> p v #2)
//? (atomic_load_add<acq_rel> p v) (atomic_load_add<seq_cst> p v) => (AMO<> p v #3) (AMO<> p v #3)

let HasNoUse = true in def amoor_unused : PatFrag<(ops node:$p, node:$v), (atomic_load_or node:$p, node:$v)>;
let mayLoad = true, mayStore = true in def ORMEM : I<(outs), (ins W:$p, W:$v)>;
def : Pat<(amoor_unused W:$p, W:$v), (ORMEM W:$p, W:$v)>;
def : Pat<(atomic_load_or W:$p, W:$v), (AMO W:$p, W:$v, 9)>;
//? x=(atomic_load_or<acquire> p v) x.ch => (ORMEM<> p v)
//? (atomic_load_or<acquire> p v) => (AMO<> p v #9)

def SUB : Pure<(outs W:$d), (ins W:$a, W:$b), [(set W:$d, (sub W:$a, W:$b))]>;
def SUBM : I<(outs W:$d), (ins W:$a, W:$p), [(set W:$d, (sub W:$a, (load W:$p)))]>;
def RMW : I<(outs), (ins W:$p, W:$b), [(store (sub (load W:$p), W:$b), W:$p)]>;
def ADDEM : I<(outs W:$d), (ins W:$a, W:$p), [(set W:$d, (adde W:$a, (load W:$p)))]>;
//? x=(load p) (sub a x) (store x.ch v p) => (SUBM<> a p) (STORE<> v p #0 ^SUBM)
//? x=(load p) s=(store x.ch v p) (sub (tick s a) x) => (SUB (TICK a ^STORE) (LOAD<> p #0))
//? x=(load p) (store x.ch (sub x b) p) => (RMW<> p b)
//? x=(load p) (store x.ch (sub x b) q) => (STORE<> (SUB (LOAD<> p #0) b) q #0 ^LOAD)
//? x=(load p) (store (store x.ch v q) (sub x b) p) => (STORE<> (SUB (LOAD<> p #0) b) p #0 ^STORE)
//? x=(load p) (store (TokenFactor x.ch (store v q)) (sub x b) p) => (RMW<> p b ^[STORE EntryToken])
//? x=(load p) y=(addc a b) (adde c x y.glue) x.ch => (ADDEM<> c p ~(ADDC a b)) (ADDEM<> c p ~(ADDC a b))
//? x=(load p) y=(addc (tick x.ch a) b) (adde c x y.glue) => (ADDE c (LOAD<> p #0) ~(ADDC (TICK a ^LOAD) b))
