package block_test

import (
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// A nodeCase is a predicate, a value of testdata/nodes.go.tmpl, and the answer on its node.
type nodeCase struct {
	Block sample
	Value string
	want  string
}

// The answers are LLVM's, or false where a block has to give up.
func TestPredicatesOnNodes(t *testing.T) {
	var cases []nodeCase
	for _, test := range [][3]string{
		{"loadWithUsedChain", "return N->hasOneUse();", "false"},
		{"loadWithUsedChain", "return SDValue(N, 0).hasOneUse() && Op.hasOneUse();", "true"},
		{"sumWithUsedFlag", "return N->hasOneUse();", "true"},
		{"sumWithUsedFlag", "return Op.getOpcode() != ISD::SADDO;", "false"},
		{"sumWithUsedFlag", "return Op.getValueType() != MVT::i32;", "false"},
		{"store", "return Op.getOpcode() == ISD::STORE && Op.getOperand(1).getValueType() == MVT::i32;", "true"},
		{"store", "return cast<StoreSDNode>(N)->isTruncatingStore();", "false"},
		{"vector", "return CurDAG->computeKnownBits(Op).countMinLeadingZeros() >= 16;", "false"},
		{"vector", "return CurDAG->computeKnownBits(Op).countMaxActiveBits() == 32;", "true"},
		{"wide", "return CurDAG->computeKnownBits(Op).countMaxActiveBits() <= 64;", "false"},
		{"narrowed", "KnownBits K = CurDAG->computeKnownBits(N->getOperand(0)); return K.countMinLeadingZeros() > 0;", "false"},
		{"narrowed", "return N->getOperand(0)->getAsAPIntVal().countl_zero() > 0;", "false"},
		{"narrowed", "return N->getNumOperands() == 1 || N->getOperand(0)->getAsAPIntVal().isZero();", "true"},
		{"wideZero", "return !N->isExactlyValue(0.0);", "false"},
		{"store", "return !(10 / (N->getNumOperands() - 3));", "false"},
	} {
		cases = append(cases, nodeCase{read(t, "node", test[1]), test[0], test[2]})
	}
	got := strings.Fields(string(testenv.Run(t, "go", "run", write(t, "nodes.go", cases))))
	if len(got) != len(cases) {
		t.Fatalf("%d answers to %d cases", len(got), len(cases))
	}
	for i, c := range cases {
		if got[i] != c.want {
			t.Errorf("%s gives %s on %s", c.Block.Text, got[i], c.Value)
		}
	}
}
