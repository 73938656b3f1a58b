package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/features"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("../../..", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestGeneratedFilesAreFresh(t *testing.T) {
	for path, content := range outputs {
		if read(t, path) != content() {
			t.Errorf("%s is stale; run: go generate ./toolchain/...", path)
		}
	}
}

func TestTheManualHasEveryPublicFeature(t *testing.T) {
	manual := read(t, "docs/settings.md")
	for _, f := range features.Public() {
		if row := "| `" + f.Name + "` | " + f.Doc + " |"; !strings.Contains(manual, row) {
			t.Errorf("docs/settings.md lacks the row\n%s", row)
		}
	}
}
