package isel_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

func TestEachPassRefusesADAGThatNewDAGDidNotMake(t *testing.T) {
	target := new(x86.Selector)
	node := x86.NewDAG().Constant(runtime.I32, 1).Node
	for _, dag := range []*runtime.DAG{nil, new(runtime.DAG)} {
		for pass, err := range map[string]error{
			"Legalize": target.Legalize(dag),
			"Select":   target.Select(dag),
			"Schedule": new(isel.Scheduler).Schedule(new(isel.List), target, dag, new(isel.VirtualRegs)),
		} {
			if !errors.As(err, new(*runtime.BuildError)) || !strings.Contains(err.Error(), "make one with NewDAG") {
				t.Errorf("%s gives %v, want a BuildError that names NewDAG", pass, err)
			}
		}
		if target.Reset(dag); target.SelectCode(node) != nil || target.Explain(node).Attempts != nil {
			t.Error("a node was selected or explained with no DAG")
		}
	}
}
