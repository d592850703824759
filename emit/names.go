package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/legal"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// stateType is a type that the user's package may declare, for the selector's State field.
const stateType = "SelectorState"

// The unexported names that every back end may have.
const (
	descriptionVar    = goname.Reserved + "Description"
	registersVar      = goname.Reserved + "Registers"
	classesVar        = goname.Reserved + "Classes"
	matchMethod       = goname.Reserved + "Match"
	rewriterField     = goname.Reserved + "Rewriter"
	pointerTypeMethod = goname.Reserved + "PointerType"
)

// names gives everything in a description a distinct Go name.
type names struct {
	all              []emitted.Name
	globals, members goname.Scope

	defs  map[*model.Def]string
	nodes map[*tree.NodeKind]string
	parts map[*tree.Part]string

	tables map[*tree.Part]string // of the parts that serve a family

	types      []*model.ValueType // those that the runtime does not know
	intrinsics []*model.Intrinsic // those that patterns use
}

func newNames(t *tree.Tree, table *legal.Table) *names {
	n := &names{
		globals: goname.Scope{stateType: true}, members: goname.Scope{},
		defs: map[*model.Def]string{}, nodes: map[*tree.NodeKind]string{}, parts: map[*tree.Part]string{},
		tables: map[*tree.Part]string{},
	}
	target := t.Target
	for _, name := range append(tableNames(), "Selector", "Subtarget", "NewDAG", descriptionVar, registersVar, classesVar) {
		n.global(name, target.Pos)
	}
	for _, importPath := range blockImports {
		n.all = append(n.all, emitted.Name{Name: emitted.ImportAlias(importPath), IsImport: true, Pos: target.Pos})
	}
	n.nameRecords(t, table)

	for _, name := range []string{"DAG", "Subtarget", "State", "Select", "Reset", "SelectCode", matchMethod, rewriterField, pointerTypeMethod} {
		n.member(name, target.Pos)
	}
	for _, f := range t.Funcs {
		if f.Code != nil {
			n.member(f.Name, f.Def.Pos)
		}
	}
	for _, mode := range t.Modes {
		n.defs[&mode.Def] = n.member(goname.Reserved+"In"+goname.Exported(mode.Name), mode.Pos)
	}
	for _, part := range t.Parts {
		n.parts[part] = n.member(goname.Reserved+"Select"+n.nodeWord(part.Root), target.Pos)
		if hasTable(part) {
			n.tables[part] = n.global(goname.Reserved+"Rows"+n.nodeWord(part.Root), target.Pos)
		}
	}
	return n
}

// nameRecords goes by how often users spell a name, since the first keeps it in a clash.
func (n *names) nameRecords(t *tree.Tree, table *legal.Table) {
	target := t.Target
	for _, instr := range target.Instructions {
		n.def(&instr.Def)
	}
	for _, r := range target.Registers {
		n.def(&r.Def)
	}
	for _, c := range target.RegisterClasses {
		n.def(&c.Def)
	}
	for _, index := range target.SubRegIndices {
		n.def(&index.Def)
	}
	handled := handledNodes(t, table)
	for _, kind := range t.Nodes {
		name := goname.Exported(kind.Enum)
		// The prelude declares many of LLVM's nodes that no user of this target could select.
		if rest, isLLVMs := strings.CutPrefix(name, "ISD_"); isLLVMs && !handled[kind] {
			name = "isd_" + rest
		}
		n.nodes[kind] = n.global(name, kind.Pos)
	}
	for _, vt := range t.Types {
		if _, ok := builtinType(vt); !ok && vt.Kind != model.PointerType {
			n.types = append(n.types, vt)
			n.def(&vt.Def)
		}
	}
	for _, p := range target.Patterns {
		for node := range p.Source.All() {
			if in := node.Intrinsic; in != nil && n.defs[&in.Def] == "" {
				n.intrinsics = append(n.intrinsics, in)
				n.def(&in.Def)
			}
		}
	}
}

// handledNodes returns those that a pattern or hook takes.
func handledNodes(t *tree.Tree, table *legal.Table) map[*tree.NodeKind]bool {
	handled := map[*tree.NodeKind]bool{}
	for _, p := range t.Target.Patterns {
		for node := range p.Source.All() {
			if node.SDNode != nil {
				handled[t.NodeKind(node.SDNode)] = true
			}
			if node.Complex != nil {
				for _, root := range node.Complex.RootNodes {
					handled[t.NodeKind(root)] = true
				}
			}
		}
	}
	for _, hook := range t.Target.SelectHooks {
		handled[t.NodeKind(hook.Node)] = true
	}
	for _, fact := range table.Facts {
		for _, f := range fact.Forms {
			handled[table.Node(f.Op)] = true
		}
	}
	return handled
}

func (n *names) def(d *model.Def) { n.defs[d] = n.global(goname.Exported(d.Name), d.Pos) }

func (n *names) global(name string, pos tdfront.Pos) string {
	name = n.globals.Claim(name)
	n.all = append(n.all, emitted.Name{Name: name, Pos: pos})
	return name
}

func (n *names) member(name string, pos tdfront.Pos) string {
	name = n.members.Claim(name)
	n.all = append(n.all, emitted.Name{Name: name, IsMember: true, Pos: pos})
	return name
}

func (n *names) of(d *model.Def) *jen.Statement { return jen.Id(n.defs[d]) }

func (n *names) nodeWord(kind *tree.NodeKind) string {
	if kind.Generic != runtime.NoOpcode {
		return strings.TrimPrefix(kind.Generic.GoString(), "runtime.")
	}
	return n.nodes[kind]
}

func (n *names) opcode(kind *tree.NodeKind) *jen.Statement {
	if kind.Generic != runtime.NoOpcode {
		return rtConst(kind.Generic)
	}
	return jen.Id(n.nodes[kind])
}

// valueType returns an expression for t, where nil stands for no type in particular.
func (n *names) valueType(t *model.ValueType) *jen.Statement {
	if t == nil {
		return rt("Untyped")
	}
	if t.Kind == model.PointerType {
		return jen.Id("s").Dot(pointerTypeMethod).Call()
	}
	if builtin, ok := builtinType(t); ok {
		return rtConst(builtin)
	}
	return n.of(&t.Def)
}

func builtinType(t *model.ValueType) (runtime.MVT, bool) {
	switch t.Name {
	case "Untyped":
		return runtime.Untyped, true
	case "Glue":
		return runtime.Glue, true
	}
	return runtime.LookupType(t.Name)
}
