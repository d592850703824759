package machine

import (
	"maps"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/tdfront"
)

func (r *reader) readCompressions() {
	for _, def := range r.records.Instances("CompressPat") {
		c := compressor{reader: r, bound: map[string]span{}}
		if why := c.read(def); why != nil {
			r.complain(why.pos, "%s", why.why)
		}
	}
}

// A compressor reads one CompressPat.
type compressor struct {
	*reader
	bound map[string]span // the operands of the input that each name stands for
}

type span struct{ first, count int }

// A side is the input or the output of a CompressPat.
type side struct {
	instr   *model.Instruction
	parts   []Part
	args    []impl.Arg
	isInput bool
}

func (c compressor) read(def *tdfront.Record) *gap {
	input, why := c.side(c.Dag(def, "Input"), def.Pos(), true)
	if why != nil {
		return why
	}
	output, why := c.side(c.Dag(def, "Output"), def.Pos(), false)
	if why != nil {
		return why
	}
	for i, arg := range input.args {
		kept := slices.ContainsFunc(output.args, func(a impl.Arg) bool { return int(a.Same) == i+1 })
		if !kept && arg.Same == 0 && !arg.Fixed && !c.holdsOne(input.parts[i], arg) {
			return gapAt(def.Pos(), "the output of this CompressPat loses %s of %s", input.parts[i].label(), input.instr.Name)
		}
	}
	for i, arg := range output.args {
		if arg.Same != 0 && arg.Kind == input.args[arg.Same-1].Kind { // The match has checked it.
			output.args[i].Kind = 0
		}
	}
	var predicates []*model.Predicate
	for _, p := range optional.Defs(def, "Predicates") {
		predicates = append(predicates, c.predicates[p])
	}
	conditions, why := c.conditions(predicates)
	if why != nil {
		return why
	}
	encoding := &c.Encoder.Encodings[input.instr.Index]
	encoding.Shorter = append(encoding.Shorter, impl.Compression{
		To: runtime.FirstInstruction + runtime.Opcode(output.instr.Index), Conditions: conditions, Match: input.args, Build: output.args,
	})
	return nil
}

// holdsOne reports whether an operand that matches arg can be only one thing.
func (c compressor) holdsOne(part Part, arg impl.Arg) bool {
	own, _ := c.kind(part.Kind)
	kinds := []impl.Kind{own.Kind}
	if arg.Kind != 0 {
		kinds = append(kinds, c.kinds.all[arg.Kind-1])
	}
	return slices.ContainsFunc(kinds, func(k impl.Kind) bool {
		if k.Class != runtime.NoClass {
			return len(c.target.RegisterClasses[k.Class-1].Members) == 1 && !k.Optional
		}
		return k.Min == k.Max || k.Leaf != 0 && arg.Kind != 0
	})
}

func (c compressor) side(dag tdfront.Dag, pos tdfront.Pos, isInput bool) (*side, *gap) {
	s := &side{instr: c.instructions[dag.Operator()], isInput: isInput}
	if s.instr == nil {
		return nil, gapAt(pos, "%v does not start with an instruction", dag)
	}
	if why := c.Encoder.Layouts[c.Encoder.Encodings[s.instr.Index].Layout].Refusal; why != "" {
		if c.strict && !isPseudo(s.instr) {
			return nil, gapAt(dag.Pos(), "%s cannot be in a CompressPat until it can be encoded", s.instr.Name)
		}
		return nil, gapAt(dag.Pos(), "%s cannot be in a CompressPat: %s", s.instr.Name, why)
	}
	s.parts, _ = Parts(s.instr)
	args := c.flatten(dag)
	written, tied := 0, 0
	for _, arg := range args {
		written += c.width(arg)
	}
	for _, part := range s.parts {
		tied += min(part.TiedTo, 1)
	}
	omitsTied := written != len(s.parts)
	if omitsTied && written != len(s.parts)-tied {
		return nil, gapAt(dag.Pos(), "%s has %d operands, outs and ins, but %d are given", s.instr.Name, len(s.parts), written)
	}
	for len(s.args) < len(s.parts) {
		if out := s.parts[len(s.args)].TiedTo; out != 0 && omitsTied {
			twin := s.args[out-1]
			if isInput {
				twin = impl.Arg{Same: uint8(out)}
			}
			s.args = append(s.args, twin)
			continue
		}
		if len(args) == 0 || len(s.args)+c.width(args[0]) > len(s.parts) {
			return nil, gapAt(dag.Pos(), "the operands given do not line up with those of %s", s.instr.Name)
		}
		if why := c.add(s, args[0]); why != nil {
			return nil, why
		}
		args = args[1:]
	}
	return s, nil
}

// flatten replaces each (kind part, ...) by its parts.
func (c compressor) flatten(dag tdfront.Dag) (args []tdfront.Arg) {
	for _, arg := range dag.Args() {
		if parts, ok := arg.Value.(tdfront.Dag); ok && c.operandKinds[parts.Operator()] != nil {
			args = append(args, c.flatten(parts)...)
		} else {
			args = append(args, arg)
		}
	}
	return args
}

// width returns how many operands an argument stands for.
func (c compressor) width(arg tdfront.Arg) int {
	def, _ := arg.Value.(*tdfront.Record)
	if of := c.operandKinds[def]; of != nil {
		return max(len(of.Sub), 1)
	}
	return max(c.bound[arg.Name].count, 1)
}

func (c compressor) add(s *side, arg tdfront.Arg) *gap {
	at := span{len(s.args), c.width(arg)}
	args, why := c.values(s, arg, at)
	if why != nil {
		return why
	}
	switch earlier, ok := c.bound[arg.Name]; {
	case ok && earlier.count != at.count:
		return gapAt(arg.Pos, "$%s has %d parts here, but %d before", arg.Name, at.count, earlier.count)
	case ok:
		for i := range args {
			args[i].Same = uint8(earlier.first + i + 1)
		}
	case !s.isInput && !args[0].Fixed:
		return gapAt(arg.Pos, "$%s is not in the input%s", arg.Name, suggest.Hint(arg.Name, maps.Keys(c.bound)))
	case s.isInput && arg.Name != "":
		c.bound[arg.Name] = at
	}
	s.args = append(s.args, args...)
	return nil
}

// values reads what an argument says apart from its name.
func (c compressor) values(s *side, arg tdfront.Arg, at span) ([]impl.Arg, *gap) {
	args, part := make([]impl.Arg, at.count), s.parts[at.first]
	misfit := func() ([]impl.Arg, *gap) {
		return nil, gapAt(arg.Pos, "%v cannot be %s of %s, which takes %s", arg.Value, part.label(), s.instr.Name, part.Kind.Name)
	}
	def, _ := arg.Value.(*tdfront.Record)
	number, isNumber := tdfront.AsInt(arg.Value)
	switch register, of, class := c.registers[def], c.operandKinds[def], part.Kind.Class.In(nil); {
	case arg.Value == tdfront.Unset{}:
	case isNumber && class == nil:
		args[0] = impl.Arg{Fixed: true, Imm: number}
	case register != nil && class != nil && slices.Contains(class.Members, register):
		args[0] = impl.Arg{Fixed: true, Reg: Reg(register)}
	case of != nil:
		for i := range args {
			each := of
			if len(of.Sub) > 0 {
				each = of.Sub[i].Kind
			}
			k, why := c.kind(each)
			if why != nil {
				return nil, why
			}
			if part = s.parts[at.first+i]; !k.Any && each.Form != part.Kind.Form {
				return misfit()
			}
			args[i].Kind = c.kinds.add(k.Kind) + 1
		}
	default:
		return misfit()
	}
	return args, nil
}
