package flags_test

import (
	"fmt"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/model"
	pt "github.com/tdgo/tdgo/internal/test/patterntest"
)

func TestInferredFlags(t *testing.T) {
	const own = `def op : SDNode<"T::OP", SDTIntUnaryOp, [%s]>;
		def NEW : I<(outs W:$d), (ins W:$a), [(set W:$d, (op W:$a))]>;`
	const intrinsic = `include "intrinsics.td"
		def int_op : Intrinsic<[LLVMType<i32>], [], [%s]>;
		def NEW : I<(outs W:$d), (ins), [(set W:$d, (int_op))]>;`
	const plain = "def NEW : I<(outs W:$d), (ins W:$a)>;"
	const memory = model.HasChain | model.MayLoad | model.MayStore
	for text, want := range map[string]model.Flags{
		fmt.Sprintf(own, ""):                                    0,
		fmt.Sprintf(own, "SDNPMayLoad"):                         model.MayLoad,
		fmt.Sprintf(own, "SDNPMayStore"):                        model.MayStore,
		fmt.Sprintf(own, "SDNPSideEffect"):                      model.HasSideEffects,
		fmt.Sprintf(own, "SDNPHasChain"):                        model.HasChain,
		fmt.Sprintf(intrinsic, ""):                              memory | model.HasSideEffects,
		fmt.Sprintf(intrinsic, "IntrNoMem"):                     0,
		fmt.Sprintf(intrinsic, "IntrNoMem, IntrHasSideEffects"): model.HasChain | model.HasSideEffects,
		fmt.Sprintf(intrinsic, "IntrReadMem"):                   model.HasChain | model.MayLoad,
		fmt.Sprintf(intrinsic, "IntrWriteMem"):                  model.HasChain | model.MayStore,
		fmt.Sprintf(intrinsic, "IntrArgMemOnly"):                memory,

		plain: model.HasSideEffects,
		plain + "def : Pat<(i32 (load W:$p)), (NEW $p)>;":                                       model.MayLoad,
		plain + "def : Pat<(abs W:$a), (NEW (NEW $a))>;":                                        model.HasSideEffects,
		plain + `def : Pat<(abs ComplexPattern<i32, 1, "f", [], [SDNPMayLoad]>:$a), (NEW $a)>;`: model.MayLoad,

		"def NEW : I<(outs F:$d), (ins W:$a), [(set F:$d, (bitconvert W:$a))]>;":                model.IsBitcast,
		"let mayLoad = true in def NEW : I<(outs W:$d), (ins W:$a), [(set W:$d, (abs W:$a))]>;": model.MayLoad,
	} {
		if got := pt.Named(t, pt.Load(t, pt.Base+text).Instructions, "NEW").Flags; got != want {
			t.Errorf("%s\nhas the flags %q, want %q", text, got, want)
		}
	}
}

func TestMistakes(t *testing.T) { pt.Mistakes(t, "testdata/mistakes.txtar") }
