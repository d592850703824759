package legalize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/opaque"
	rt "github.com/tdgo/tdgo/runtime"
)

// An Error reports an operation that can be neither selected nor expanded.
type Error struct {
	Form    Form
	Tag     rt.Tag
	Missing []string // features that would together make it possible
	Reason  string
}

func (e *Error) Error() string {
	return fmt.Sprintf("cannot legalize %s (tag %d): %s", e.Form, e.Tag, e.Reason)
}

// A Legalizer rewrites DAGs so that a target's patterns can select them. A
// generated Selector has one. The zero Legalizer is ready for use.
type Legalizer struct {
	table    *LegalTable
	holds    []bool
	plan     *Plan
	types    *typeRules
	combiner Combiner

	dag   *rt.DAG
	root  rt.SDValue // before this round
	hooks Hooks
	err   error

	tag   rt.Tag        // of the node being legalized, as are the next two
	chain rt.SDValue    // what its access comes after, and then that access
	mem   rt.MemOperand // without regard to Type and Ext

	// unfinished says that the DAG has nodes that a hook has made or has yet to see.
	unfinished bool
	// fused says that some comparison is legal only where it is.
	fused bool

	// deferred has, by NodeID, the comparisons and float constants that are
	// expanded only if a user needs that: at first each itself, then its expansion.
	deferred []rt.SDValue
	values   []rt.SDValue // of the expansions under way
	wanted   []bool       // by NodeID, the nodes to visit

	offered    rt.SDNode
	lowered    rt.Opcode
	loweredTag rt.Tag
}

// maxLowerDepth limits how often lower hooks may be given what lower hooks have made.
const maxLowerDepth = 64

// Legalize simplifies dag, and leaves in it only what the target can select,
// given which of the table's conditions hold. The nodes that dag had must not be
// used again. The error is a [*Error] or a *runtime.BuildError, after
// which dag is good only for Reset.
func (l *Legalizer) Legalize(dag *rt.DAG, table *LegalTable, holds []bool, hooks Hooks) error {
	if err := dag.Err(); err != nil {
		return err
	}
	l.bind(dag, table, holds, hooks)
	if err := l.combiner.Combine(dag, l.plan, BeforeLegalizing); err != nil {
		return err
	}
	made := dag.Len()
	if err := l.settle(); err != nil || dag.Len() == made && !l.combiner.changed {
		return err
	}
	if err := l.combiner.resume(AfterLegalizing); err != nil || !l.fused {
		return err
	}
	return l.settle() // The combiner may have parted a comparison from its user.
}

// BooleanType returns the type that legal comparisons give, and that legal selects and branches take.
func (l *Legalizer) BooleanType(table *LegalTable, holds []bool) rt.MVT {
	l.bind(nil, table, holds, nil)
	return l.types.boolean
}

func (l *Legalizer) bind(dag *rt.DAG, table *LegalTable, holds []bool, hooks Hooks) {
	if l.table != table || !slices.Equal(l.holds, holds) {
		l.table, l.holds, l.plan = table, slices.Clone(holds), NewPlan(table, holds)
		l.types = &l.plan.types
	}
	l.dag, l.hooks, l.err, l.fused = dag, hooks, nil, false
}

// settle rebuilds the DAG until all of it is legal. Only hooks call for a second round.
func (l *Legalizer) settle() error {
	for range maxLowerDepth {
		l.root, l.unfinished, l.deferred = l.dag.Root(), false, l.deferred[:0]
		if !l.survey() {
			return nil
		}
		err := opaque.Open(l.dag).Rebuild(l.wanted, l.visit)
		if l.err != nil {
			return l.err
		}
		if err != nil || !l.unfinished {
			return err
		}
	}
	l.blameHook(fmt.Sprintf("keeps making nodes to lower, past the limit of %d deep", maxLowerDepth))
	return l.err
}

// blameHook records a fault of the last hook that replaced a node, unless the DAG has.
func (l *Legalizer) blameHook(fault string) {
	if l.err == nil && l.dag.Err() == nil {
		l.err = &rt.BuildError{Tag: l.loweredTag, Message: "the lower hook of " + l.dag.Description().OpcodeName(l.lowered) + " " + fault}
	}
}

// visit legalizes one node. A result keeps its type: if that is narrow, it
// becomes a constant, or a Truncate that its users look through.
func (l *Legalizer) visit(old *rt.SDNode, operands, results []rt.SDValue) {
	l.tag = old.Tag
	f := FormOf(old)
	switch shape := f.shape(); {
	case !f.isScalar() || shape == shapeLeaf && f.Op != rt.ConstantFP:
		l.visitOther(f, old, operands, results)
	case shape == shapeControl:
		l.visitControl(f, old, operands, results)
	default:
		l.visitOperation(f, old, operands, results)
	}
	for i, v := range results {
		if l.err != nil {
			results[i] = rt.SDValue{}
		} else if v.IsValid() && old == l.root.Node && i == int(l.root.ResNo) {
			results[i] = l.held(v)
		}
	}
}

func (l *Legalizer) visitOperation(f Form, old *rt.SDNode, operands, results []rt.SDValue) {
	data := operands
	if f.accessesMemory() {
		l.chain, l.mem, data = operands[0], old.Mem, operands[1:]
	}
	if last := len(data) - 1; last >= 0 && data[last].Type == rt.Other {
		data = data[:last]
	}
	l.conform(f, data)
	var args operandValues
	copy(args[:], data)

	c, last := l.plan.choose(f), len(results)-1
	givesBoolean := f.Op == rt.SetCC || f.shape() == shapeChecked
	var made Results
	switch {
	case f.saturates() && operands[1].Node.ValueType() != f.Type:
		made[0] = l.saturate(f, operands[1].Node.ValueType(), args)
	case givesBoolean && old.Result(last).Type != l.types.boolean:
		made = l.make(c, args)
	case c.isOffered && l.offer(f, old, operands, results):
		return
	case f.Op == rt.ConstantFP:
		made[0] = l.floatConstant(c, old.Imm)
	case c.isNative && f.accessesMemory():
		for i, v := range data {
			data[i] = l.force(v)
		}
		opaque.Open(l.dag).Clone(old, operands, results)
		return
	default:
		made = l.makeUnoffered(c, args)
	}
	copy(results, made[:])
	if givesBoolean && l.err == nil {
		results[last] = l.resize(rt.ZeroExtend, old.Result(last).Type, made[last])
	} else if f.accessesMemory() {
		results[last] = l.chain
	}
}

// saturate converts to an integer that is wider than the limits.
func (l *Legalizer) saturate(f Form, limits rt.MVT, args operandValues) rt.SDValue {
	c := l.plan.choose(Form{Op: f.Op, Type: limits, From: f.From})
	v := l.make(c, args)[0]
	if c.wide == f.Op && l.types.holder(limits) == f.Type {
		return l.held(v)
	}
	return l.resize(extensionFor(f.Op == rt.FPToSIntSat), f.Type, v)
}

func (l *Legalizer) visitControl(f Form, old *rt.SDNode, operands, results []rt.SDValue) {
	switch f.Op {
	case rt.BrCond:
		operands[1] = l.resize(rt.ZeroExtend, l.types.boolean, operands[1])
	case rt.BrTable:
		operands[1] = l.resize(rt.ZeroExtend, l.types.pointer, operands[1])
	case rt.BrInd, rt.Call:
		operands[1] = l.address(operands[1])
	}
	switch c := l.plan.choose(f); {
	case l.err != nil || c.isOffered && l.offer(f, old, operands, results):
	case f.Op == rt.BrCond:
		operands[1], _ = l.fuse(Form{Op: rt.BrCond}, operands[1])
		opaque.Open(l.dag).Clone(old, operands, results)
	case f.Op == rt.BrTable && !c.isNative && c.cost != impossible:
		results[0] = l.branchLadder(operands[0], operands[1], operands[2:])
	default:
		l.holdAll(operands)
		opaque.Open(l.dag).Clone(old, operands, results)
	}
}

func (l *Legalizer) branch(chain, condition, block rt.SDValue) rt.SDValue {
	condition, _ = l.fuse(Form{Op: rt.BrCond}, condition)
	return l.dag.Node(rt.BrCond, rt.Chain, chain, condition, block)
}

// branchLadder tries each index in turn.
func (l *Legalizer) branchLadder(chain, index rt.SDValue, blocks []rt.SDValue) rt.SDValue {
	equal := l.plan.choose(Form{Op: rt.SetCC, From: index.Type, Cond: rt.SetEQ})
	last := blocks[len(blocks)-1]
	for i, block := range blocks {
		if block != last {
			chain = l.branch(chain, l.make(equal, operandValues{index, l.dag.Constant(index.Type, int64(i))})[0], block)
		}
	}
	l.unfinished = l.unfinished || l.plan.choose(Form{Op: rt.BrCond}).isOffered || l.plan.choose(Form{Op: rt.Br}).isOffered
	return l.dag.Node(rt.Br, rt.Chain, chain, last)
}

// visitOther handles leaves, copies, and the nodes of which only the target knows more.
func (l *Legalizer) visitOther(f Form, old *rt.SDNode, operands, results []rt.SDValue) {
	if l.plan.isHooked(f.Op) && l.offer(f, old, operands, results) {
		return
	}
	t := old.Type
	switch {
	case l.types.isMissing(t) && (f.shape() == shapeLeaf || f.Op == rt.CopyFromReg):
		l.refuse(f)
	case f.Op == rt.CopyToReg && l.types.isMissing(operands[2].Type):
		l.refuse(Form{Op: f.Op, Type: operands[2].Type})
	case f.Op == rt.CopyToReg:
		l.holdAll(operands)
		opaque.Open(l.dag).Clone(old, operands, results)
	case f.Op == rt.CopyFromReg && l.types.isNarrow(t):
		l.holdAll(operands)
		types := [...]rt.MVT{l.types.holder(t), rt.Chain, rt.Glue}
		n := l.dag.MultiNode(f.Op, types[:len(results)], operands...)
		for i := range results {
			results[i] = n.Result(i)
		}
		results[0] = l.resize(rt.Truncate, t, results[0])
	case l.types.isNarrow(t) && (f.Op == rt.Register || isAddressLeaf(f.Op)):
		results[0] = l.resize(rt.Truncate, t, opaque.Open(l.dag).Leaf(f.Op, l.types.holder(t), old.Imm))
	default:
		for i, v := range operands {
			operands[i] = l.force(v)
		}
		opaque.Open(l.dag).Clone(old, operands, results)
	}
}

func (l *Legalizer) holdAll(operands []rt.SDValue) {
	for i, v := range operands {
		if v.Node.Opcode != rt.TargetConstant {
			operands[i] = l.held(v)
		}
	}
}

// offer reports whether a hook has replaced old.
func (l *Legalizer) offer(f Form, old *rt.SDNode, operands, results []rt.SDValue) bool {
	for i := range l.plan.hooks {
		h := &l.plan.hooks[i]
		if !h.sees(f) || l.err != nil {
			continue
		}
		// A copy, unlike a node of the DAG, is no user of glue and no effect that could be lost.
		l.offered = *old
		l.offered.Operands = operands
		made := l.hooks.Lower(h.method, &l.offered)
		if made == (Results{}) {
			continue
		}
		l.lowered, l.loweredTag = old.Opcode, old.Tag
		copy(results, made[:])
		for i, v := range results {
			if want := old.Result(i).Type; v.Type != want {
				l.blameHook(fmt.Sprintf("gave %s for result %d, which is %s", v.Type, i, want))
			} else if v.Node == &l.offered {
				l.blameHook("gave the node that it was to replace")
			}
		}
		l.unfinished = true
		return true
	}
	return false
}

// refuse records that f cannot be done.
func (l *Legalizer) refuse(f Form) {
	if l.err != nil {
		return
	}
	e := &Error{Form: f, Tag: l.tag, Reason: "no pattern, hook or expansion gives it"}
	if f.isScalar() {
		e.Missing = l.table.missingFeatures(l.holds, f)
	}
	switch len(e.Missing) {
	case 0:
		if constant := (Form{Op: rt.Constant, Type: l.types.pointer}); f != constant && l.plan.Support(constant) == Unsupported {
			e.Reason += "; most expansions need a pattern that takes any " + constant.Type.String() + " constant, and there is none"
		}
	case 1:
		e.Reason = "it needs the feature " + e.Missing[0]
	default:
		e.Reason = "it needs the features " + strings.Join(e.Missing, " and ")
	}
	held := f.registerTypes()
	if i := slices.IndexFunc(held[:], l.types.isMissing); i >= 0 {
		e.Reason = "no register holds an " + held[i].String()
		if isIntegerType(held[i]) {
			e.Reason += ", and the legalizer does not split one into narrower integers"
		}
	}
	if isFloatType(held[0]) || isFloatType(held[1]) {
		e.Reason += "; there is no soft float"
	}
	l.err = e
}
