package runtime

// A SchedClass is a set of instructions that have the same timing on each processor.
type SchedClass uint16

// SchedClassInfo describes a SchedClass.
type SchedClassInfo struct {
	SchedRW []string // the names of the instructions' SchedWrites and SchedReads
}

// A SchedModel gives the timing of instructions on a processor. It must not be changed.
type SchedModel struct {
	Name        string
	IssueWidth  int // how many instructions can start in a cycle; at least 1
	LoadLatency int // of a load that has no timing
	Resources   []Resource

	Description *Description
	Timings     []Timing // the first stands for no timing
	TimingOf    []uint16 // for each SchedClass from 1, an index in Timings
}

// A Resource is a part of a processor that instructions compete for.
type Resource struct {
	Name  string
	Units int
}

// A ResourceUse says that an instruction holds one unit of a resource.
type ResourceUse struct {
	Resource int // an index in SchedModel.Resources
	Cycles   int
}

// A Timing is the cost of an instruction.
type Timing struct {
	Latency int
	Usage   []ResourceUse
}

// Latency returns how many cycles after op starts its results are ready. If
// the model has no timing for op, that is LoadLatency for a load and else 1.
func (m *SchedModel) Latency(op Opcode) int {
	if t := m.timing(op); t != nil {
		return t.Latency
	}
	if m.Description != nil && m.Description.Properties(op).Has(MayLoad) {
		return max(m.LoadLatency, 1)
	}
	return 1
}

// Usage returns the resources that op holds.
func (m *SchedModel) Usage(op Opcode) []ResourceUse {
	if t := m.timing(op); t != nil {
		return t.Usage
	}
	return nil
}

func (m *SchedModel) timing(op Opcode) *Timing {
	if m.Description == nil {
		return nil
	}
	if instr := m.Description.Instruction(op); instr != nil {
		if i := entry(m.TimingOf, uint32(instr.Sched)-1); i != nil && *i != 0 {
			return &m.Timings[*i]
		}
	}
	return nil
}
