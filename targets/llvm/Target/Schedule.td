// Timings: what each kind of result costs on a SchedMachineModel. Give each
// record its model with `let SchedModel = ... in`.

#ifndef TDGO_PRELUDE_SCHEDULE
#define TDGO_PRELUDE_SCHEDULE

class ProcResourceKind;

class ProcResourceUnits<ProcResourceKind kind, int num> {
  ProcResourceKind Kind = kind;
  int NumUnits = num;
  int BufferSize = -1;
  SchedMachineModel SchedModel = ?;
}

// A part of a processor, of which it has num.
class ProcResource<int num>
    : ProcResourceKind, ProcResourceUnits<!cast<ProcResourceKind>(NAME), num>;

// Any one of several resources.
class ProcResGroup<list<ProcResource> resources> : ProcResourceKind {
  list<ProcResource> Resources = resources;
  SchedMachineModel SchedModel = ?;
}

class ProcWriteResources<list<ProcResourceKind> resources> {
  list<ProcResourceKind> ProcResources = resources;
  list<int> ReleaseAtCycles = []; // How long each resource is held; 1 if not given.
  int Latency = 1;
  int NumMicroOps = 1;
  bit Unsupported = false;
  SchedMachineModel SchedModel = ?;
}

// The timing of a SchedWrite.
class WriteRes<SchedWrite write, list<ProcResourceKind> resources>
    : ProcWriteResources<resources> {
  SchedWrite WriteType = write;
}

// A SchedWrite of one model, with its timing.
class SchedWriteRes<list<ProcResourceKind> resources>
    : SchedWrite, ProcWriteResources<resources>;

// Several writes, one after another, rep times over.
class WriteSequence<list<SchedWrite> writes, int rep = 1> : SchedWrite {
  list<SchedWrite> Writes = writes;
  int Repeat = rep;
  SchedMachineModel SchedModel = ?;
}

// On one model, match has the timing of alias.
class SchedAlias<SchedReadWrite match, SchedReadWrite alias> {
  SchedReadWrite MatchRW = match;
  SchedReadWrite AliasRW = alias;
  SchedMachineModel SchedModel = ?;
}

// On one model, rw replaces the SchedRW of (instrs A, B) or (instregex "^A").
def instrs;
def instregex;
class InstRW<list<SchedReadWrite> rw, dag instrlist> {
  list<SchedReadWrite> OperandReadWrites = rw;
  dag Instrs = instrlist;
  SchedMachineModel SchedModel = ?;
}

#endif
