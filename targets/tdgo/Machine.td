// What a register allocator and an assembler need beyond the instructions.

#ifndef TDGO_MACHINE
#define TDGO_MACHINE

// A target has one def of this class. Each string names a hook, which reports
// false for what it cannot do, and must leave the flags alone.
class Machine {
  // Never allocated, nor is any register that overlaps them.
  list<Register> Reserved = [];
  Register StackPointer = ?;

  // func (s *Selector) Copy(out *isel.List, to, from runtime.Reg) bool
  string Copy = "";

  // func (s *Selector) Spill(out *isel.List, r runtime.Reg, class runtime.RegClass, slot isel.Operand) bool
  string Spill = "";
  string Reload = "";

  // Rewrites the slot at an index of the operands, and its displacement.
  // func (s *Selector) ResolveSlot(instr *isel.Instr, operand int, base runtime.Reg, offset int64) bool
  string ResolveSlot = "";

  // Only for runtime/codegen: frames, branches and guards. See docs/new-target.md.
  // func (s *Selector) Framer() isel.Framer
  string Framer = "";
}

// A pseudo-instruction that a hook turns into instructions and labels, after
// allocation. Its scratch registers are early-clobber outs.
//
//   func (s *Selector) Method(out *isel.List, instr *isel.Instr)
class ExpandedBy<string method> {
  string ExpandMethod = method;
}

#endif
