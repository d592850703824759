package userpkg

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

func TestALaterGoIsAnErrorAndNoPanic(t *testing.T) {
	archive, err := os.ReadFile(strings.TrimSpace(string(testenv.Run(t, "go", "list", "-export", "-f", "{{.Export}}", "math/bits"))))
	if err != nil {
		t.Fatal(err)
	}
	const beforeVersion = "\n$$B\nu"
	archive[bytes.Index(archive, []byte(beforeVersion))+len(beforeVersion)] = 99
	path := filepath.Join(t.TempDir(), "bits.a")
	if err := os.WriteFile(path, archive, 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := readExports(map[string]string{"math/bits": path}); err == nil || !strings.Contains(err.Error(), "version 99") {
		t.Errorf("got %v, want an error about the version", err)
	}
}
