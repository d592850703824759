package legalize

import (
	"math"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
)

// A Phase says which nodes the combiner may make.
type Phase uint8

// The phases.
const (
	BeforeLegalizing Phase = iota // any that the legalizer can deal with
	AfterLegalizing               // only native ones
)

// A Combiner rewrites DAGs into simpler and more regular ones, so that few
// patterns cover many ways to say a thing. The zero Combiner is ready for use,
// and keeps its memory from one DAG to the next.
//
// A pass first goes from users to operands, to learn which bits of each value
// matter. It then offers to the rules for its opcode each node that they have not
// seen, or not with such users.
type Combiner struct {
	dag    *runtime.DAG
	target Legality
	phase  Phase

	// These are by NodeID.
	usage  []usage
	notes  []note
	wanted []bool
	facts  []facts // filled in when asked for

	underived []*runtime.SDNode

	use     usage // of the node that the rules are looking at
	depth   int   // of rules that are making nodes
	changed bool
}

// Both limits keep the cost linear, whatever the rules do.
const (
	maxCombinePasses = 4
	maxRuleDepth     = 8
)

// Combine simplifies dag. Nodes and values from before must not be used again.
// A node that takes the place of another has its tag.
func (c *Combiner) Combine(dag *runtime.DAG, target Legality, phase Phase) error {
	c.dag, c.target, c.facts, c.notes = dag, target, c.facts[:0], c.notes[:0]
	return c.resume(phase)
}

// resume is Combine of the same DAG, which has at most been rebuilt since.
func (c *Combiner) resume(phase Phase) error {
	c.phase, c.changed = phase, true
	err := opaque.Open(c.dag).Sweep()
	for pass := 0; err == nil && c.changed && pass < maxCombinePasses; pass++ {
		if c.changed = false; c.survey() {
			err = opaque.Open(c.dag).Rebuild(c.wanted, c.visit)
		}
	}
	return err
}

func (c *Combiner) visit(old *runtime.SDNode, operands, results []runtime.SDValue) {
	c.use = c.usage[old.ID]
	isSimplest := !c.rewriteWhole(old, operands, results)
	if isSimplest {
		if opaque.Open(c.dag).Clone(old, operands, results); len(results) == 1 && results[0].Type != runtime.Chain && len(operands) > 0 &&
			!isPlain(results[0].Node, &c.use) {
			if simpler := c.simplify(term(results[0])); simpler.exists() {
				results[0], isSimplest = simpler.value(), false
			}
		}
	}
	first := results[0]
	if c.changed = c.changed || !isSimplest; !first.IsValid() {
		return
	}
	note := c.noteOf(first.Node)
	if isSimplest {
		note.seenWith = c.use.summary()
	}
	if first.Node != old {
		note.users += c.use.users
		for _, v := range operands {
			if v == first {
				note.users-- // old is no longer among them
			}
		}
	}
}

// A rule returns a value that agrees with n in the bits that c.use demands, or no term.
// It need not ask what is legal: a node that is not, or has no term as an operand, is no term.
type rule func(c *Combiner, n term) term

func (c *Combiner) first(n term, rules ...rule) term {
	for _, r := range rules {
		if simpler := r(c, n); simpler.exists() && simpler != n {
			return simpler
		}
	}
	return term{}
}

// simplify returns what should take the place of n, or no term.
func (c *Combiner) simplify(n term) term {
	op := n.op()
	if op < runtime.Add || op >= runtime.FirstTargetNode || !isScalar(n.Node) {
		return term{}
	}
	if simpler := c.first(n, (*Combiner).known, (*Combiner).commute, (*Combiner).reassociate, (*Combiner).intoChoice); simpler.exists() {
		return simpler
	}
	switch op {
	case runtime.Add:
		return c.first(n, (*Combiner).add, (*Combiner).rotation, (*Combiner).shortenConstant)
	case runtime.Sub:
		return c.first(n, (*Combiner).sub, (*Combiner).negation)
	case runtime.Mul:
		return c.first(n, (*Combiner).mul, (*Combiner).distribute, (*Combiner).shortenConstant)
	case runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem:
		return c.first(n, (*Combiner).divideNaturals, (*Combiner).divisibility, (*Combiner).divide)
	case runtime.And, runtime.Or, runtime.Xor:
		return c.first(n, (*Combiner).idleOperand, (*Combiner).absorb, (*Combiner).mask, (*Combiner).xor,
			(*Combiner).rotation, (*Combiner).hoist, (*Combiner).joinComparisons, (*Combiner).joinBounds, (*Combiner).shortenConstant)
	case runtime.SMin, runtime.SMax, runtime.UMin, runtime.UMax, runtime.Abs:
		return c.first(n, (*Combiner).extreme)
	case runtime.Shl, runtime.Srl, runtime.Sra:
		return c.first(n, (*Combiner).shiftTwice, (*Combiner).shiftBack, (*Combiner).shiftSign, (*Combiner).shiftMask,
			(*Combiner).shiftField, (*Combiner).shiftByComplement, (*Combiner).distribute)
	case runtime.Rotl, runtime.Rotr:
		return c.first(n, (*Combiner).rotate)
	case runtime.BSwap, runtime.BitReverse, runtime.FNeg, runtime.Bitcast:
		return c.first(n, (*Combiner).undo, (*Combiner).foldFloat, (*Combiner).signByMask)
	case runtime.SignExtend, runtime.ZeroExtend, runtime.AnyExtend:
		return c.first(n, (*Combiner).extendTwice, (*Combiner).extendTruncated, (*Combiner).testAsValue, (*Combiner).weakenExtension)
	case runtime.Truncate:
		return c.first(n, (*Combiner).truncate, (*Combiner).narrow)
	case runtime.SignExtendInReg:
		return c.first(n, (*Combiner).extendInRegister)
	case runtime.SetCC:
		return c.first(n, (*Combiner).decide, (*Combiner).orderComparison, (*Combiner).equality, (*Combiner).cancelInEquality,
			(*Combiner).narrowComparison, (*Combiner).testAsValue)
	case runtime.Select:
		return c.first(n, (*Combiner).choose, (*Combiner).chooseExtreme, (*Combiner).chooseReduced,
			(*Combiner).chooseClamped, (*Combiner).chooseByBit, (*Combiner).chooseConstants, (*Combiner).chooseOperand)
	}
	if op <= runtime.FPToUIntSat {
		return c.first(n, (*Combiner).foldFloat, (*Combiner).floatSign, (*Combiner).floatScale, (*Combiner).toFloat)
	}
	return term{}
}

// isScalar reports whether n involves only types that every target has.
func isScalar(n *runtime.SDNode) bool {
	for _, v := range n.Operands {
		if v.Type.Bits() == 0 && v.Type > runtime.Other {
			return false
		}
	}
	return n.Type.Bits() != 0 || n.Type == runtime.Chain
}

// known replaces an integer by a constant if all that matters of it is known.
func (c *Combiner) known(n term) term {
	if f := c.about(n); n.isInteger() && c.use.bits&n.ones()&^(f.Zero|f.One) == 0 {
		return c.constant(n.Type, f.One)
	}
	return term{}
}

// commute puts a constant on the right.
func (c *Combiner) commute(n term) term {
	if isLiteral(n.x()) && !isLiteral(n.y()) && c.dag.Description().Properties(n.op()).Has(runtime.Commutative) {
		return c.binary(n.op(), n.y(), n.x())
	}
	return term{}
}

func isLiteral(t term) bool { return t.op() == runtime.Constant || t.op() == runtime.ConstantFP }

// about returns what is known of a value in the new DAG.
func (c *Combiner) about(t term) facts {
	if !t.isInteger() {
		return facts{}
	}
	if id := int(t.Node.ID); id < len(c.facts) && t.ResNo == 0 && c.facts[id].width != 0 {
		return c.facts[id]
	}
	if more := c.dag.Len() - len(c.facts); more > 0 {
		c.facts = append(c.facts, make([]facts, more)...)
	}
	c.derive(t.Node)
	return inquiry{table: c.facts}.of(t)
}

// derive fills in the facts of start, and first of the integers that those depend on.
func (c *Combiner) derive(start *runtime.SDNode) {
	stack := c.underived[:0]
	stack = append(stack, start)
	for len(stack) > 0 {
		n, waiting := stack[len(stack)-1], len(stack)
		if runtime.Add <= n.Opcode && n.Opcode <= runtime.Select {
			for _, v := range n.Operands {
				if term(v).isInteger() && c.facts[v.Node.ID].width == 0 && term(v.Node.Value()).isInteger() {
					stack = append(stack, v.Node)
				}
			}
		}
		if len(stack) == waiting {
			if stack = stack[:waiting-1]; term(n.Value()).isInteger() && c.facts[n.ID].width == 0 {
				c.facts[n.ID] = inquiry{table: c.facts}.derive(term(n.Value()))
			}
		}
	}
	c.underived = stack
}

// sole reports whether t is expected to die if one user lets go of it. A wrong answer costs only speed.
func (c *Combiner) sole(t term) bool {
	return t.exists() && (int(t.Node.ID) >= len(c.notes) || c.notes[t.Node.ID].users <= 1)
}

func (c *Combiner) noteOf(n *runtime.SDNode) *note {
	if more := int(n.ID) + 1 - len(c.notes); more > 0 {
		c.notes = append(c.notes, make([]note, more)...)
	}
	return &c.notes[n.ID]
}

// onlyUser returns the old node that is alone in using the one that the rules are looking at, or no term.
func (c *Combiner) onlyUser() term {
	if c.use.users != 1 || c.use.user == nil {
		return term{}
	}
	return term(c.use.user.Value())
}

// allows reports whether the combiner may make a node of this form.
func (c *Combiner) allows(form Form) bool {
	support := c.target.Support(form)
	return support == Native || c.phase == BeforeLegalizing && support != Unsupported
}

// isCheap reports whether the combiner may make a node of this form, and it will not be expanded.
func (c *Combiner) isCheap(form Form) bool {
	support := c.target.Support(form)
	return support == Native || c.phase == BeforeLegalizing && support >= Promoted
}

func (c *Combiner) isNative(op runtime.Opcode, t runtime.MVT) bool {
	return c.target.Support(Form{Op: op, Type: t}) == Native
}

// node returns the simplest form of a new node, or no term if that is not allowed.
func (c *Combiner) node(op runtime.Opcode, t runtime.MVT, operands ...term) term {
	values := make([]runtime.SDValue, 0, 3)
	for _, operand := range operands {
		if !operand.exists() {
			return term{}
		}
		values = append(values, operand.value())
	}
	n := term(c.dag.Node(op, t, values...))
	if !n.exists() {
		return term{}
	}
	if c.depth < maxRuleDepth {
		use := c.use
		c.use, c.depth = usage{bits: math.MaxUint64, isCondition: true}, c.depth+1
		simpler := c.simplify(n)
		c.use, c.depth = use, c.depth-1
		if simpler.exists() {
			return simpler
		}
	}
	if !c.allows(FormOf(n.Node)) {
		return term{}
	}
	return n
}

// constant returns the integer with the low bits of k.
func (c *Combiner) constant(t runtime.MVT, k uint64) term {
	if t == runtime.NoType || !c.allows(Form{Op: runtime.Constant, Type: t}) {
		return term{}
	}
	return term(c.dag.Constant(t, signedOf(k, t.Bits())))
}

func (c *Combiner) unary(op runtime.Opcode, x term) term { return c.node(op, x.Type, x) }

func (c *Combiner) binary(op runtime.Opcode, x, y term) term { return c.node(op, x.Type, x, y) }

func (c *Combiner) binaryBy(op runtime.Opcode, x term, k uint64) term {
	return c.binary(op, x, c.constant(x.Type, k))
}

func (c *Combiner) shift(op runtime.Opcode, x term, count int) term {
	if count == 0 || !x.exists() {
		return x
	}
	return c.binary(op, x, c.constant(c.target.ShiftType(x.Type), uint64(count)))
}

func (c *Combiner) negate(x term) term { return c.binary(runtime.Sub, c.constant(x.Type, 0), x) }

func (c *Combiner) invert(x term) term { return c.binaryBy(runtime.Xor, x, x.ones()) }

// resize truncates x to the type t, or widens it with extension.
func (c *Combiner) resize(extension runtime.Opcode, t runtime.MVT, x term) term {
	switch {
	case x.Type == t:
		return x
	case x.width() > t.Bits():
		return c.node(runtime.Truncate, t, x)
	}
	return c.node(extension, t, x)
}

func (c *Combiner) compare(t runtime.MVT, x, y term, cc runtime.CondCode) term {
	return c.node(runtime.SetCC, t, x, y, term(c.dag.Condition(cc)))
}
