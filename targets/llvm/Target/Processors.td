// Features, and the processors that have them.

#ifndef TDGO_PRELUDE_PROCESSORS
#define TDGO_PRELUDE_PROCESSORS

// Turning on the feature named n sets the subtarget's field f to v, and turns
// on the features i. d describes it.
class SubtargetFeature<string n, string f, string v, string d,
                       list<SubtargetFeature> i = []> {
  string Name = n;
  string FieldName = f;
  string Value = v;
  string Desc = d;
  list<SubtargetFeature> Implies = i;
}

class FuncUnit;
class Bypass;
class InstrItinData;
class ProcessorItineraries<list<FuncUnit> fu, list<Bypass> bp,
                           list<InstrItinData> iid> {
  list<FuncUnit> FU = fu;
  list<Bypass> BP = bp;
  list<InstrItinData> IID = iid;
}
def NoItineraries : ProcessorItineraries<[], [], []>;

// The shape of a pipeline. -1 leaves a figure unstated.
class SchedMachineModel {
  int IssueWidth = -1;
  int MicroOpBufferSize = -1;
  int LoadLatency = -1;
  int MispredictPenalty = -1;
  bit CompleteModel = true;
  list<Predicate> UnsupportedFeatures = [];
  bit NoModel = false;
}
let NoModel = true, CompleteModel = false in
def NoSchedModel : SchedMachineModel;

// The kinds of result and of operand that a model gives timings for.
class SchedReadWrite;
class SchedWrite : SchedReadWrite;
class SchedRead : SchedReadWrite;
class Sched<list<SchedReadWrite> schedrw> {
  list<SchedReadWrite> SchedRW = schedrw;
}

class Processor<string n, ProcessorItineraries pi, list<SubtargetFeature> f,
                list<SubtargetFeature> tunef = []> {
  string Name = n;
  SchedMachineModel SchedModel = NoSchedModel;
  ProcessorItineraries ProcItin = pi;
  list<SubtargetFeature> Features = f;
  list<SubtargetFeature> TuneFeatures = tunef;
}

class ProcessorModel<string n, SchedMachineModel m, list<SubtargetFeature> f,
                     list<SubtargetFeature> tunef = []>
    : Processor<n, NoItineraries, f, tunef> {
  let SchedModel = m;
}

#endif
