package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestFindTakesTheNearestModule(t *testing.T) {
	outer := t.TempDir()
	inner := filepath.Join(outer, "inner")
	dir := filepath.Join(inner, "package")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := Find(dir); !errors.Is(err, ErrNone) {
		t.Errorf("with no MODULE.bazel: got %v", err)
	}
	for _, root := range []string{outer, inner} {
		if err := os.WriteFile(filepath.Join(root, "MODULE.bazel"), nil, 0o644); err != nil {
			t.Fatal(err)
		}
		if w, err := Find(dir); err != nil || w.Root != root || w.Dir != dir {
			t.Errorf("got %+v and %v, want the root %s", w, err, root)
		}
	}
}
