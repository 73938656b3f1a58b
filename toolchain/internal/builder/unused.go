package builder

import (
	"os"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/driver"
)

func depfileFlags(path string) []string {
	return []string{"-dependency-file", path, "-MT", "output", "-sys-header-deps"}
}

// listUnused tells Bazel which declared inputs the compiler did not read, so
// that editing them does not repeat the action.
func (a *action) listUnused(read []string) error {
	used := make(map[string]bool, len(read))
	for _, path := range read {
		used[driver.Normalize(path)] = true
	}
	var unused strings.Builder
	for _, path := range a.declared {
		if !used[path] && path != a.source {
			unused.WriteString(path + "\n")
		}
	}
	if a.pch != "" && !used[a.pch] {
		unused.WriteString(a.pch + "\n")
	}
	return writeFile(a.unused, unused.String())
}

func (a *action) listUnusedByDepfiles(depfiles []string, read ...string) error {
	for _, path := range depfiles {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		read = append(read, driver.Dependencies(string(text))...)
	}
	return a.listUnused(read)
}
