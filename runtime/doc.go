// Package runtime is the SelectionDAG that generated selectors work on.
//
// A [DAG] holds the operations of one basic block. Each [SDNode] takes
// [SDValue] operands and gives one or more typed results. Values of type
// [Chain] order side effects, and values of type [Glue] keep two nodes next to
// each other. Only what the DAG's root depends on is live.
//
// Build a DAG with the NewDAG function of a generated package and the methods
// here. They check types; after the first mistake they return invalid values,
// and [DAG.Err] and the selector report it. Selection then rewrites the
// generic nodes, users before operands, into the target's instructions.
//
// A DAG belongs to one goroutine at a time. [DAG.Reset] keeps its memory, so a
// reused DAG soon stops allocating.
//
// The methods of [DAG] fall into three groups, of which most compilers need only the first two:
//
//   - Building: [DAG.Input], [DAG.Constant], [DAG.Binary], [DAG.Load], [DAG.Call] and their like,
//     or [DAG.Node] for any opcode; then [DAG.SetRoot].
//   - Reading: [DAG.Nodes], [DAG.String] and [DAG.Err].
//   - Selecting: hooks use [DAG.TargetConstant], [DAG.Immediate], [DAG.Morph] and [DAG.Replace],
//     and [DAG.SelectWith] lets you step in at each node.
//
// A [Description] holds a target's registers, instructions and timings. Package
// [github.com/tdgo/tdgo/runtime/isel] takes a selected DAG on to machine code.
package runtime
