package x86_test

import (
	"testing"

	"github.com/tdgo/tdgo/internal/mctest"
)

func TestEncodingAgreesWithLLVM(t *testing.T) {
	result := mctest.Compare(t, mctest.Config{Target: selector(t, v3), Triple: "x86_64"})
	if len(result.Unavailable) > 0 {
		t.Errorf("%d instructions are beyond %s", len(result.Unavailable), v3)
	}
}
