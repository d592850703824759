package isel

import "github.com/tdgo/tdgo/runtime"

// A Phase says which nodes the combiner may make.
type Phase uint8

// The phases.
const (
	BeforeLegalizing Phase = iota // any that the legalizer can deal with
	AfterLegalizing               // only native ones
)

// A Combiner simplifies DAGs. The zero Combiner is ready for use.
type Combiner struct{}

// Combine simplifies dag.
func (c *Combiner) Combine(dag *runtime.DAG, _ Legality, _ Phase) error {
	return dag.Rebuild(dag.Clone)
}
