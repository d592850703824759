package legalize

import rt "github.com/tdgo/tdgo/runtime"

// make returns legal nodes that do a form. A boolean result has the target's
// type for those. After an error it returns values that are merely of the right type.
func (l *Legalizer) make(c *choice, args operandValues) Results {
	if c.isOffered {
		l.unfinished = true
		return l.node(c, c.Op, args)
	}
	return l.makeUnoffered(c, args)
}

func (l *Legalizer) makeUnoffered(c *choice, args operandValues) Results {
	if v := l.simplify(c, &args); v.IsValid() {
		return Results{v}
	}
	switch {
	case c.isNative:
		l.ready(c.Form, &args)
		return l.node(c, c.Op, args)
	case c.Op == rt.SetCC && l.types.isLegal(c.From) && !l.types.lacksTypeOf(c.Form):
		return Results{l.postpone(l.node(c, c.Op, args)[0])}
	case c.wide != rt.NoOpcode:
		return l.widen(c, args)
	}
	return l.expand(c, args, 0)
}

// node makes the one node of a form, or the target's node op in its place.
func (l *Legalizer) node(c *choice, op rt.Opcode, args operandValues) Results {
	count, t := 0, c.Type
	for count < len(args) && args[count].Node != nil {
		count++
	}
	switch {
	case c.Op == rt.SetCC:
		t = l.types.boolean
	case op == c.wide:
		t = l.types.holder(t)
	}
	n := c.node(l.dag, op, t, l.types.boolean, l.chain, l.mem, args[:count])
	if c.accessesMemory() {
		l.chain = n.Chain()
	}
	return Results{n.Value(), n.Result(1)}
}

// conform gives a count, condition or address the type that the patterns expect of it.
func (l *Legalizer) conform(f Form, args []rt.SDValue) {
	switch f.shape() {
	case shapeShift:
		args[1] = l.resize(rt.ZeroExtend, l.types.countType(f.Type), args[1])
	case shapeSelect:
		args[0] = l.resize(rt.ZeroExtend, l.types.boolean, args[0])
	case shapeStore:
		args[1] = l.address(args[1])
	case shapeLoad, shapeModify, shapeExchange:
		args[0] = l.address(args[0])
	}
}

func (l *Legalizer) address(v rt.SDValue) rt.SDValue {
	if l.types.isNarrow(v.Type) {
		return l.resize(rt.ZeroExtend, l.types.pointer, v)
	}
	return v
}

// ready expands the operands of a native form that were postponed, unless its patterns take them in.
func (l *Legalizer) ready(f Form, args *operandValues) {
	for i, v := range args {
		if v.Node != nil && (i > 0 || f.Op != rt.Select) {
			args[i] = l.force(v)
		}
	}
	if f.Op == rt.Select {
		var isInverted bool
		if args[0], isInverted = l.fuse(f, args[0]); isInverted {
			args[1], args[2] = args[2], args[1]
		}
	}
}

// fuse returns a condition in a form that the patterns of its user match whole, if there is one.
func (l *Legalizer) fuse(user Form, condition rt.SDValue) (_ rt.SDValue, isInverted bool) {
	n := condition.Node
	if n.Opcode != rt.SetCC {
		return condition, false
	}
	f := FormOf(n)
	way := l.plan.fusionOf(user, f)
	if !way.exists {
		return l.force(condition), false
	}
	x, y := l.force(n.Operands[0]), l.force(n.Operands[1])
	if way.isSwapped {
		x, y = y, x
	}
	l.fused = l.fused || way.cc != f.Cond || !l.plan.choose(f).isNative
	if way.cc != f.Cond || x != n.Operands[0] || y != n.Operands[1] {
		l.dag.SetTag(n.Tag)
		condition = l.dag.SetCC(n.Type, x, y, way.cc)
		l.dag.SetTag(l.tag)
	}
	return condition, way.isInverted
}

// postpone notes that v is not legal by itself.
func (l *Legalizer) postpone(v rt.SDValue) rt.SDValue {
	for len(l.deferred) <= int(v.Node.ID) {
		l.deferred = append(l.deferred, rt.SDValue{})
	}
	if l.deferred[v.Node.ID].Node == nil {
		l.deferred[v.Node.ID] = v
	}
	return v
}

// force returns v, or its expansion if it was postponed.
func (l *Legalizer) force(v rt.SDValue) rt.SDValue {
	n := v.Node
	if int(n.ID) >= len(l.deferred) || l.deferred[n.ID].Node == nil {
		return v
	}
	if l.deferred[n.ID] == v {
		tag := l.tag
		l.setTag(n.Tag)
		var args operandValues
		if n.Opcode == rt.SetCC {
			copy(args[:], n.Operands[:2])
		}
		made := l.force(l.expand(l.plan.choose(FormOf(n)), args, n.Imm)[0])
		l.deferred[n.ID] = made
		l.setTag(tag)
	}
	return l.deferred[n.ID]
}

func (l *Legalizer) setTag(tag rt.Tag) {
	l.tag = tag
	l.dag.SetTag(tag)
}

// floatConstant postpones a constant that no pattern takes, so that hooks see it as it is.
func (l *Legalizer) floatConstant(c *choice, pattern int64) rt.SDValue {
	v := l.dag.ConstantFPBits(c.Type, uint64(pattern))
	if c.isNative {
		return v
	}
	for _, test := range l.plan.tests {
		if test.Type == c.Type && l.hooks.Accepts(test.method, v.Node) {
			return v
		}
	}
	return l.postpone(v)
}

// widen makes the target's own node for an operation on a narrow type.
func (l *Legalizer) widen(c *choice, args operandValues) Results {
	if (c.Op == rt.Shl || c.Op == rt.Srl || c.Op == rt.Sra) && args[1].Node.IsConstant() {
		// The combiner and the patterns know more of a generic shift.
		wide := l.plan.choose(Form{Op: c.Op, Type: l.types.holder(c.Type)})
		extend := rt.AnyExtend
		if c.Op != rt.Shl {
			extend = extensionFor(c.Op == rt.Sra)
		}
		if wide.isNative {
			args[0] = l.resize(extend, wide.Type, args[0])
			l.conform(wide.Form, args[:])
			return Results{l.resize(rt.Truncate, c.Type, l.make(wide, args)[0])}
		}
	}
	for i, v := range args {
		if v.Node != nil {
			args[i] = l.held(v)
		}
	}
	made := l.node(c, c.wide, args)
	if c.Op != rt.SetCC && c.shape() != shapeStore {
		made[0] = l.resize(rt.Truncate, c.Type, made[0])
	}
	return made
}

// expand replays the expansion of a form. Only a float constant has a pattern.
func (l *Legalizer) expand(c *choice, args operandValues, pattern int64) Results {
	e := c.expansion
	for _, shortcut := range c.shortcuts {
		if shortcut.only(args) {
			e = shortcut
			break
		}
	}
	if e == nil {
		l.refuse(c.Form)
		return l.placeholders(c)
	}
	return l.replay(c.Form, e, args, pattern)
}

// placeholders stand for the results of a form that was refused.
func (l *Legalizer) placeholders(c *choice) Results {
	flag := l.dag.Undef(max(l.types.boolean, rt.I1))
	if c.Op == rt.SetCC {
		return Results{flag}
	}
	return Results{l.dag.Undef(c.Type), flag}
}

func (l *Legalizer) replay(f Form, e *expansion, args operandValues, pattern int64) (made Results) {
	base := len(l.values)
	l.values = append(l.values, args[:]...)
	for i := range e.steps {
		step := &e.steps[i]
		var inputs operandValues
		for j, input := range step.inputs {
			inputs[j] = l.values[base+input]
		}
		v := l.step(step, inputs, pattern)
		l.values = append(l.values, v)
	}
	for i, result := range e.results {
		made[i] = l.values[base+result]
	}
	l.values = l.values[:base]
	if f.Op == rt.SetCC || f.shape() == shapeChecked {
		last := len(e.results) - 1
		made[last] = l.resize(rt.ZeroExtend, l.types.boolean, made[last])
	}
	return made
}

func (l *Legalizer) step(step *expansionStep, inputs operandValues, pattern int64) rt.SDValue {
	switch {
	case step.copied:
		return l.dag.Constant(step.Type, pattern)
	case step.Op == rt.Constant:
		return l.dag.Constant(step.Type, step.imm)
	case step.Op == rt.ConstantPool:
		l.unfinished = l.unfinished || step.need.isOffered
		return l.dag.ConstantPool(step.Type, uint64(pattern))
	case step.Op == rt.ConstantFP && step.need.isOffered:
		l.unfinished = true
		return l.dag.ConstantFPBits(step.Type, uint64(step.imm))
	case step.Op == rt.ConstantFP:
		return l.floatConstant(step.need, step.imm)
	case step.pooled:
		chain, mem := l.chain, l.mem
		l.chain, l.mem = l.dag.Entry(), rt.MemOperand{Align: 16}
		v := l.make(step.need, inputs)[0]
		l.chain, l.mem = chain, mem
		return v
	}
	l.conform(step.Form, inputs[:])
	v := l.make(step.need, inputs)[0]
	if step.Op == rt.SetCC {
		v = l.resize(rt.Truncate, rt.I1, v)
	}
	return v
}
