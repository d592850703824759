package backend

import (
	"reflect"
	"slices"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Subtarget is a selector with its features chosen.
type Subtarget struct {
	*Backend
	Features Features
	Selector Selector

	Pointer runtime.MVT
	Types   []runtime.MVT // those that registers hold

	classOf map[runtime.MVT]runtime.RegClass
	forms   []isel.Form
}

// maxSubtargets bounds the memory that selectors hold, each with its plan for legalizing.
const maxSubtargets = 1024

// Subtarget returns the subtarget with some features.
func (b *Backend) Subtarget(f Features) *Subtarget {
	if s := b.subtargets[f]; s != nil {
		return s
	}
	if len(b.subtargets) == maxSubtargets {
		clear(b.subtargets)
	}
	s := &Subtarget{Backend: b, Selector: b.newSelector(), classOf: map[runtime.MVT]runtime.RegClass{}}
	s.choose(f)
	s.findTypes()
	b.subtargets[f] = s
	return s
}

func (s *Subtarget) findTypes() {
	if s.pointerType != nil {
		s.Pointer = s.pointerType(s.Selector)
	}
	widest := runtime.NoType
	for i, held := range s.Table.Classes {
		class := &s.Desc.Classes[i]
		for _, h := range held {
			t := s.Type(h.Type)
			if !class.Allocatable || class.CopyCost < 0 || t <= runtime.Other || !s.Holds(h.Needs) {
				continue
			}
			best := s.Desc.Class(s.classOf[t])
			if best == nil {
				s.Types = append(s.Types, t)
			}
			if best == nil || len(class.Registers) > len(best.Registers) {
				s.classOf[t] = runtime.RegClass(i + 1)
			}
			if runtime.I1 <= t && t <= runtime.I64 {
				widest = max(widest, t)
			}
		}
	}
	switch {
	case s.Pointer != runtime.NoType:
	case widest != runtime.NoType:
		s.Pointer = widest
	default:
		s.Pointer = runtime.I64
	}
}

// Type returns the number of t.
func (s *Subtarget) Type(t plain.Type) runtime.MVT {
	if t.Number == runtime.NoType && t.IsPointer() {
		return s.Pointer
	}
	return t.Number
}

// ClassOf returns the largest class that can be allocated for t, or NoClass.
func (s *Subtarget) ClassOf(t runtime.MVT) runtime.RegClass { return s.classOf[t] }

// ClassHolds reports whether a register of a class can hold t.
func (s *Subtarget) ClassHolds(class runtime.RegClass, t runtime.MVT) bool {
	return slices.ContainsFunc(s.Table.Classes[class-1], func(h plain.HeldType) bool { return s.Type(h.Type) == t && s.Holds(h.Needs) })
}

// Promised returns the operations that the description promises.
func (s *Subtarget) Promised() []isel.Form {
	if s.forms == nil {
		s.forms = append([]isel.Form{}, s.Selector.Promised()...)
	}
	return s.forms
}

// Holds reports whether all of needs do.
func (s *Subtarget) Holds(needs []*plain.Need) bool { return s.Unmet(needs) == nil }

// Unmet returns the first of needs that does not hold, or nil.
func (s *Subtarget) Unmet(needs []*plain.Need) *plain.Need {
	for _, need := range needs {
		all := true
		for _, m := range need.Conditions {
			all = all && s.code[m.Name].condition(s.Selector)
		}
		if all == need.IsNegated {
			return need
		}
	}
	return nil
}

// Accepts calls a predicate. Like the methods that follow, it needs the selector to be bound to n's DAG.
func (s *Subtarget) Accepts(m *plain.Method, n *runtime.SDNode, operands ...runtime.SDValue) bool {
	return s.code[m.Name].predicate(s.Selector, n, operands)
}

// Transform calls a transform.
func (s *Subtarget) Transform(m *plain.Method, n *runtime.SDNode) runtime.SDValue {
	return s.code[m.Name].transform(s.Selector, n)
}

// Offer calls a select hook.
func (s *Subtarget) Offer(m *plain.Method, n *runtime.SDNode) *runtime.SDNode {
	return s.code[m.Name].selects(s.Selector, n)
}

// Split calls the hook of the ComplexPattern at c.
func (s *Subtarget) Split(c *plain.Node, root, parent *runtime.SDNode, v runtime.SDValue) (outputs []runtime.SDValue, ok bool) {
	args := append(make([]reflect.Value, 0, 4), reflect.ValueOf(s.Selector))
	if c.WantsRoot {
		args = append(args, reflect.ValueOf(root))
	}
	if c.WantsParent {
		args = append(args, reflect.ValueOf(parent))
	}
	results := s.code[c.Method.Name].method.Call(append(args, reflect.ValueOf(v)))
	for _, r := range results[:len(results)-1] {
		output, _ := r.Interface().(runtime.SDValue)
		outputs = append(outputs, output)
	}
	return outputs, results[len(results)-1].Bool()
}
