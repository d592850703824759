// Scheduling models. A processor sets the timings, and turns on no feature.

def WriteALU    : SchedWrite;
def WriteJump   : SchedWrite;
def WriteMul    : SchedWrite;
def WriteDiv32  : SchedWrite;
def WriteDiv    : SchedWrite;
def WriteLoad   : SchedWrite;
def WriteStore  : SchedWrite;
def WriteAtomic : SchedWrite;

// Conversions, comparisons and moves between the two kinds of register.
def WriteFConvert : SchedWrite;

// WriteFAdd32, WriteFAdd64 and so on. FSign is also for minimum and maximum.
foreach op = ["FAdd", "FMul", "FDiv", "FSqrt", "FSign"] in foreach size = [32, 64] in
def Write#op#size : SchedWrite;

class Pipelined<SchedWrite write, int latency, list<ProcResourceKind> units>
    : WriteRes<write, units> {
  let Latency = latency;
}

// Takes a slot for one cycle, and keeps a unit until it is done.
class Iterative<SchedWrite write, int latency, ProcResourceKind slot, ProcResourceKind unit>
    : Pipelined<write, latency, [slot, unit]> {
  let ReleaseAtCycles = [1, latency];
}

//
// Rocket issues one instruction a cycle, in order.
//

def RocketModel : SchedMachineModel {
  let IssueWidth = 1;
  let MicroOpBufferSize = 0;
  let CompleteModel = false;
}
def Rocket : ProcessorModel<"rocket", RocketModel, []>;

let SchedModel = RocketModel in {
  def RocketInteger  : ProcResource<1>;
  def RocketMemory   : ProcResource<1>;
  def RocketFloat    : ProcResource<1>;
  def RocketDivider  : ProcResource<1>;
  def RocketFDivider : ProcResource<1>;

  def : Pipelined<WriteALU,      1, [RocketInteger]>;
  def : Pipelined<WriteJump,     1, [RocketInteger]>;
  def : Pipelined<WriteMul,      4, [RocketInteger]>;
  def : Pipelined<WriteLoad,     2, [RocketMemory]>;
  def : Pipelined<WriteStore,    1, [RocketMemory]>;
  def : Pipelined<WriteAtomic,   2, [RocketMemory]>;
  def : Pipelined<WriteFConvert, 2, [RocketFloat]>;
  def : Pipelined<WriteFSign32,  4, [RocketFloat]>;
  def : Pipelined<WriteFSign64,  6, [RocketFloat]>;
  def : Pipelined<WriteFAdd32,   4, [RocketFloat]>;
  def : Pipelined<WriteFAdd64,   6, [RocketFloat]>;
  def : Pipelined<WriteFMul32,   5, [RocketFloat]>;
  def : Pipelined<WriteFMul64,   7, [RocketFloat]>;

  def : Iterative<WriteDiv32,   34, RocketInteger, RocketDivider>;
  def : Iterative<WriteDiv,     33, RocketInteger, RocketDivider>;
  def : Iterative<WriteFDiv32,  20, RocketFloat, RocketFDivider>;
  def : Iterative<WriteFDiv64,  20, RocketFloat, RocketFDivider>;
  def : Iterative<WriteFSqrt32, 20, RocketFloat, RocketFDivider>;
  def : Iterative<WriteFSqrt64, 25, RocketFloat, RocketFDivider>;
}

//
// The SiFive 7 series issues two, in order. Memory takes one pipe; jumps,
// multiplication and floating point take the other; the rest takes either.
//

def SiFive7Model : SchedMachineModel {
  let IssueWidth = 2;
  let MicroOpBufferSize = 0;
  let CompleteModel = false;
}
def SiFive7 : ProcessorModel<"sifive-7", SiFive7Model, []>;

let SchedModel = SiFive7Model in {
  def SiFive7PipeA    : ProcResource<1>;
  def SiFive7PipeB    : ProcResource<1>;
  def SiFive7AnyPipe  : ProcResGroup<[SiFive7PipeA, SiFive7PipeB]>;
  def SiFive7Divider  : ProcResource<1>;
  def SiFive7FDivider : ProcResource<1>;

  def : Pipelined<WriteALU,      1, [SiFive7AnyPipe]>; // By its bypass.
  def : Pipelined<WriteJump,     1, [SiFive7PipeB]>;
  def : Pipelined<WriteMul,      3, [SiFive7PipeB]>;
  def : Pipelined<WriteLoad,     3, [SiFive7PipeA]>;
  def : Pipelined<WriteStore,    1, [SiFive7PipeA]>;
  def : Pipelined<WriteAtomic,   3, [SiFive7PipeA]>;
  def : Pipelined<WriteFConvert, 3, [SiFive7PipeB]>;
  def : Pipelined<WriteFSign32,  3, [SiFive7PipeB]>;
  def : Pipelined<WriteFSign64,  3, [SiFive7PipeB]>;
  def : Pipelined<WriteFAdd32,   5, [SiFive7PipeB]>;
  def : Pipelined<WriteFAdd64,   7, [SiFive7PipeB]>;
  def : Pipelined<WriteFMul32,   5, [SiFive7PipeB]>;
  def : Pipelined<WriteFMul64,   7, [SiFive7PipeB]>;

  def : Iterative<WriteDiv32,   34, SiFive7PipeB, SiFive7Divider>;
  def : Iterative<WriteDiv,     66, SiFive7PipeB, SiFive7Divider>;
  def : Iterative<WriteFDiv32,  27, SiFive7PipeB, SiFive7FDivider>;
  def : Iterative<WriteFDiv64,  56, SiFive7PipeB, SiFive7FDivider>;
  def : Iterative<WriteFSqrt32, 27, SiFive7PipeB, SiFive7FDivider>;
  def : Iterative<WriteFSqrt64, 56, SiFive7PipeB, SiFive7FDivider>;
}
