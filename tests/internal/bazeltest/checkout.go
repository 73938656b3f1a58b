package bazeltest

import (
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// CopyCheckout makes dir a copy of the checkout as it is now, uncommitted
// work included and ignored files left out.
func CopyCheckout(t testing.TB, dir string) {
	t.Helper()
	list, err := exec.Command("git", "-C", Root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	if err != nil {
		t.Fatalf("listing the files of %s: %v", Root, err)
	}
	files := map[string]file{}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(list), "\x00"), "\x00") {
		f, err := readFile(filepath.Join(Root, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue // deleted, but not yet committed
		} else if err != nil {
			t.Fatal(err)
		}
		files[name] = f
	}
	if err := syncTree(dir, files); err != nil {
		t.Fatal(err)
	}
}
