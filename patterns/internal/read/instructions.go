package read

import (
	"context"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/patterns/internal/batch"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// An instructionReader reads one instruction. It changes nothing that is shared.
type instructionReader struct {
	fields
	r  *reader
	in model.Instruction
	op Operator
}

func (r *reader) readInstructions(ctx context.Context) {
	// A specialized pseudo-instruction restates the operands of a standard one.
	restated := map[*tdfront.Record]*tdfront.Record{}
	defs := slices.DeleteFunc(r.Records.Instances("Instruction"), func(def *tdfront.Record) bool {
		if !def.IsA("TargetSpecializedStandardPseudoInstruction") {
			return false
		}
		restated[r.Def(def, "Instruction")] = def
		return true
	})
	var flagFields []string
	for flag := model.MayLoad; flag < model.HasChain; flag <<= 1 {
		flagFields = append(flagFields, flag.String())
	}

	readers := make([]instructionReader, len(defs))
	read := func(i int) bool {
		def, ir := defs[i], &readers[i]
		ir.r, ir.in = r, model.Instruction{Def: model.DefOf(def), Index: i}
		ir.readFields(flagFields)
		if other := restated[def]; other != nil {
			def = other
		}
		ir.readOperands(def)
		return true
	}
	if batch.Run(ctx, len(defs), func() func(int) bool { return read }) != nil {
		return
	}
	for i := range readers {
		ir := &readers[i]
		r.Diagnostics = append(r.Diagnostics, ir.Diagnostics...)
		ir.op.Op = model.Op{Kind: model.InstructionOp, Instruction: &ir.in}
		r.define(defs[i], &ir.op)
		r.Target.Instructions = append(r.Target.Instructions, &ir.in)
		ir.r = nil
	}
}

func (ir *instructionReader) readFields(flagFields []string) {
	in, def := &ir.in, ir.in.Record
	in.Namespace = optional.Text(def, "Namespace")
	in.AsmString = optional.Text(def, "AsmString")
	in.Constraints = optional.Text(def, "Constraints")
	in.Size = optional.Int(def, "Size", 0)
	in.CodeSize = optional.Int(def, "CodeSize", 0)
	in.Defs = lookUp(&ir.fields, def, "Defs", ir.r.registers)
	in.Uses = lookUp(&ir.fields, def, "Uses", ir.r.registers)
	in.Predicates = lookUp(&ir.fields, def, "Predicates", ir.r.predicates)
	for i, field := range flagFields {
		switch value, known := tdfront.AsInt(def.Value(field)); {
		case !known:
			in.Unset |= 1 << i
		case value != 0:
			in.Declared |= 1 << i
		}
	}
	in.Unset &= model.MayLoad | model.MayStore | model.HasSideEffects
	in.Flags = in.Declared
}

func (ir *instructionReader) readOperands(def *tdfront.Record) {
	in := &ir.in
	outs, ins := ir.operandList(def, "OutOperandList", "outs"), ir.operandList(def, "InOperandList", "ins")
	operands := make([]model.Operand, 0, outs.Len()+ins.Len())
	all := make([]*model.Operand, 0, cap(operands))
	ir.op.Params = make([]Param, 0, ins.Len())
	index := 0
	for side, list := range [...]tdfront.Dag{outs, ins} {
		isOut := side == 0
		for _, arg := range list.Args() {
			if record, ok := arg.Value.(*tdfront.Record); ok && record.Name() == "variable_ops" {
				in.Variadic, in.VariadicOuts = true, in.VariadicOuts || isOut
				continue
			}
			operand, kind := ir.readOperand(arg, index)
			if kind == nil {
				continue
			}
			if slices.ContainsFunc(all, func(o *model.Operand) bool { return o.Name == arg.Name && o.Name != "" }) {
				ir.errorAt(def, arg.Pos, "%s has two operands named $%s", in.Name, arg.Name)
			}
			operands = append(operands, operand)
			all = append(all, &operands[len(operands)-1])
			index += max(1, len(operand.Sub))
			if !isOut {
				ir.op.Params = append(ir.op.Params, kind.Param)
			} else if !kind.HasDefault {
				ir.op.Results = append(ir.op.Results, kind.Types)
			}
		}
		if isOut {
			in.Outs = slices.Clip(all)
		}
	}
	in.Ins = all[len(in.Outs):]
	if implicit := ir.implicitResult(); implicit != nil {
		ir.op.Results = append(ir.op.Results, implicit)
	}
	if len(ir.Diagnostics) == 0 {
		ir.readConstraints(all)
	}
}

// maxOperands bounds the work on one instruction, which is quadratic.
const maxOperands = 4096

func (ir *instructionReader) operandList(def *tdfront.Record, field, operator string) tdfront.Dag {
	list, ok := def.Value(field).(tdfront.Dag)
	switch {
	case !ok:
		ir.errorAt(def, def.Pos(), "%s does not set %s; write (%s) if it has none", def.Name(), field, operator)
	case list.Operator() == nil || list.Operator().Name() != operator:
		ir.errorAt(def, list.Pos(), "%s of %s must start with %s", field, def.Name(), operator)
	case list.Len() > maxOperands:
		ir.errorAt(def, list.Pos(), "%s of %s is past the limit of %d operands", field, def.Name(), maxOperands)
		return tdfront.Dag{}
	}
	return list
}

// readOperand reads kind:$name, or (kind $part, ...):$name.
func (ir *instructionReader) readOperand(arg tdfront.Arg, index int) (model.Operand, *operandKind) {
	def := ir.in.Record
	partNames, namesParts := arg.Value.(tdfront.Dag)
	if namesParts {
		arg.Value = partNames.Head().Value
	}
	kind := ir.r.kindOf(&ir.fields, def, arg)
	switch {
	case kind == nil:
		return model.Operand{}, nil
	case namesParts && partNames.Len() != len(kind.Sub):
		ir.errorAt(def, arg.Pos, "%s has %d parts, but %d are named", kind.Name, len(kind.Sub), partNames.Len())
		return model.Operand{}, nil
	case !namesParts && arg.Name == "":
		ir.errorAt(def, arg.Pos, "an operand of %s has no name; write %s:$name", def.Name(), kind.Name)
	}
	operand := model.Operand{Name: arg.Name, Kind: &kind.OperandKind, Index: index, FieldBits: fieldBits(def, arg.Name)}
	if len(kind.Sub) > 0 {
		parts := make([]model.Operand, len(kind.Sub))
		operand.Sub = make([]*model.Operand, len(parts))
		for i, part := range kind.Sub {
			parts[i] = model.Operand{Name: part.Name, Kind: part.Kind, Index: index + i}
			if namesParts {
				parts[i].Name = partNames.Arg(i).Name
				parts[i].FieldBits = fieldBits(def, parts[i].Name)
			}
			operand.Sub[i] = &parts[i]
		}
	}
	return operand, kind
}

func fieldBits(def *tdfront.Record, name string) int {
	bits, _ := def.Value(name).(tdfront.Bits)
	return bits.Len()
}

// implicitResult returns the type of the first of Defs, if it has only one.
func (ir *instructionReader) implicitResult() *typeset.Set {
	if len(ir.in.Defs) == 0 {
		return nil
	}
	types := ir.r.Operators[ir.in.Defs[0].Record].Results[0]
	if !types.Exact() || len(types.Modes()) > 1 {
		return nil
	}
	return types
}
