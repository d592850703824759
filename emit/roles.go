package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

const rolesVar = goname.Reserved + "Roles"

// rolesPart returns the methods that a register allocator calls.
func (b *Backend) rolesPart() part {
	pos := b.tree.Target.Pos
	b.names.global(rolesVar, pos)
	for _, name := range []string{"Description", "Roles", "Copy", "Spill", "Reload", "ResolveSlot", "Expand"} {
		b.names.member(name, pos)
	}
	if b.roles.Framer != nil {
		b.names.member("Framer", pos)
	}
	return part{
		name:    "target",
		declare: func(f *jen.File) { b.declareRoles(f, writer(f)) },
		sketch:  func(f *jen.File) { b.declareRoles(f, sketcher(f)) },
	}
}

func (b *Backend) declareRoles(f *jen.File, write funcWriter) {
	declare := func(name, signature, doc string, body ...jen.Code) {
		write([]string{name + " " + doc}, "(s *Selector) "+name+signature, body...)
	}
	const transfer = "(out *isel.List, r runtime.Reg, class runtime.RegClass, slot runtime.Slot) error"
	const slot = "isel.Operand{Kind: isel.SlotOperand, Imm: int64(slot)}"
	r := b.roles
	declare("Description", "() *runtime.Description", "returns the target's tables.", jen.Return(jen.Op("&").Id(descriptionVar)))
	declare("Roles", "() *isel.Roles", "says which registers have a fixed job.", jen.Return(jen.Op("&").Id(rolesVar)))
	declare("Copy", "(out *isel.List, to, from runtime.Reg) error", "adds a move between physical registers, unless they are the same.",
		tryHook(r.Copy, "to == from", "out, to, from", "copy %s to %s", "from, to")...)
	declare("Spill", transfer, "adds a store of r to a slot.",
		tryHook(r.Spill, "", "out, r, class, "+slot, "spill %s", "r")...)
	declare("Reload", transfer, "adds a load of r from a slot.",
		tryHook(r.Reload, "", "out, r, class, "+slot, "reload %s", "r")...)
	declare("ResolveSlot", "(instr *isel.Instr, operand int, base runtime.Reg, offset int64) error",
		"makes the slot at an index of instr's operands mean the address base+offset.",
		append([]jen.Code{precondition("CheckSlot", "instr, operand")},
			tryHook(r.ResolveSlot, "", "instr, operand, base, offset", "reach that slot from %s in one instruction", "base")...)...)
	declare("Expand", "(out *isel.List, instr *isel.Instr) error", "adds instr to out or, if it is a pseudo-instruction, what it stands for.",
		b.expandBody()...)
	if r.Framer != nil {
		declare("Framer", "() isel.Framer", "returns what whole functions need, or nil if the subtarget cannot have them.",
			jen.Return(jen.Id("s").Dot(r.Framer.Name).Call()))
	}
	f.Var().Id(rolesVar).Op("=").Add(isel("Roles"), lines(b.roleFields()))
}

// precondition returns a statement that passes on the error of a check in package impl.
func precondition(check, args string) jen.Code {
	return jen.If(jen.Err().Op(":=").Add(impl(check)).Call(jen.Op("&").Id(descriptionVar), jen.Op(args)), jen.Err().Op("!=").Nil()).
		Block(jen.Return(jen.Err()))
}

// tryHook returns a body that succeeds if trivial holds or the hook does.
func tryHook(hook *tree.Func, trivial, args, what, registers string) []jen.Code {
	var conditions []string
	if trivial != "" {
		conditions = append(conditions, trivial)
	}
	if hook != nil {
		conditions = append(conditions, "s."+hook.Name+"("+args+")")
	} else {
		what += ": its description has no Machine with a hook for that"
	}
	body := []jen.Code{jen.Return(impl("Cannot").Call(jen.Op("&").Id(descriptionVar), jen.Lit(what), jen.Op(registers)))}
	if len(conditions) == 0 {
		return body
	}
	return append([]jen.Code{jen.If(qualified(strings.Join(conditions, " || "))).Block(jen.Return(jen.Nil()))}, body...)
}

func (b *Backend) expandBody() []jen.Code {
	var cases []jen.Code
	if instr := b.tree.Target.Instruction("COPY"); instr != nil {
		cases = append(cases, jen.Case(b.names.of(&instr.Def)).Block(
			jen.Return(jen.Op("s.Copy(out, instr.Operands[0].Reg, instr.Operands[1].Reg)"))))
	}
	if instr := b.tree.Target.Instruction("IMPLICIT_DEF"); instr != nil {
		cases = append(cases, jen.Case(b.names.of(&instr.Def)).Block(comment("Whatever the register holds will do.")))
	}
	for _, e := range b.roles.Expansions {
		names := mapped(e.Instructions, func(instr *model.Instruction) *jen.Statement { return b.names.of(&instr.Def) })
		cases = append(cases, jen.Case(names...).Block(jen.Id("s").Dot(e.Hook.Name).Call(jen.Id("out"), jen.Id("instr"))))
	}
	return []jen.Code{
		precondition("CheckAllocated", "instr"),
		jen.Op("out.Tag = instr.Tag"),
		jen.Switch(jen.Id("instr").Dot("Opcode")).Block(append(cases, jen.Default().Block(jen.Op("out.Append(instr)")))...),
		jen.Return(jen.Nil()),
	}
}

func (b *Backend) roleFields() []jen.Code {
	fields := []jen.Code{field("Reserved", jen.Index().Add(rt("Reg")).Values(b.registerList(b.roles.Reserved)...))}
	if sp := b.roles.StackPointer; sp != nil {
		fields = append(fields, field("StackPointer", b.names.of(&sp.Def)))
	}
	for _, role := range []struct{ field, instruction string }{
		{"Copy", "COPY"}, {"ImplicitDef", "IMPLICIT_DEF"}, {"CopyToClass", "COPY_TO_REGCLASS"},
		{"ExtractSubReg", "EXTRACT_SUBREG"}, {"InsertSubReg", "INSERT_SUBREG"},
		{"SubRegToReg", "SUBREG_TO_REG"}, {"RegSequence", "REG_SEQUENCE"},
	} {
		if instr := b.tree.Target.Instruction(role.instruction); instr != nil {
			fields = append(fields, field(role.field, b.names.of(&instr.Def)))
		}
	}
	return fields
}
