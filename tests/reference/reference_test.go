// Package reference_test checks docs/rules.md against the docstrings that it is made from.
package reference_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../.."

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestThePageIsFreshAndComplete(t *testing.T) {
	fresh := filepath.Join(t.TempDir(), "rules.md")
	cmd := exec.Command("go", "run", "./tools/internal/cmd/ruledocs", "-o", fresh)
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	want := read(t, fresh)
	for line := range strings.Lines(want) {
		if strings.HasSuffix(line, "|  |\n") {
			t.Errorf("an attribute has no docstring: %s", line)
		}
	}
	if read(t, filepath.Join(root, "docs/rules.md")) != want {
		t.Error("docs/rules.md is stale; run: go run ./tools/internal/cmd/ruledocs")
	}
}
