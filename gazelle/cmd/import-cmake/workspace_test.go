package main

import (
	"os"
	"testing"
)

func TestAFailedWriteIsUndone(t *testing.T) {
	w := &workspace{root: t.TempDir()}
	const directive = "# gazelle:sycl_group unit\n"
	for name, text := range map[string]string{"BUILD.bazel": directive, "z": "a file, where a directory is needed"} {
		if err := os.WriteFile(w.path(name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if w.write(map[string]string{"BUILD.bazel": "rules", "a/b/BUILD.bazel": "rules", "z/BUILD.bazel": "rules"}) == nil {
		t.Fatal("the write succeeded")
	}
	if text, _ := os.ReadFile(w.path("BUILD.bazel")); string(text) != directive || exists(w.path("a")) {
		t.Errorf("BUILD.bazel holds %q, and the directory a exists: %t", text, exists(w.path("a")))
	}
}
