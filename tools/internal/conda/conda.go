// Package conda installs programs from conda-forge with the user's conda client:
// Bazel for tools/bazel, and the linters and other programs that tools/test needs.
package conda

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

//go:embed missing.txt
var missing string

// Program returns the name of a package's program.
func Program(name string) string { return strings.TrimSuffix(strings.TrimPrefix(name, "cuda-"), "xx") }

// Install returns the prefix of an environment that holds one version of a package.
func Install(h host.Host, name, version string) (string, error) {
	return h.Cache.Ensure(name+"-"+version, func(prefix string) error {
		if h.Conda == "" {
			return fmt.Errorf("cannot install %s %s: %s", name, version, missing)
		}
		cache.Progress("installing %s %s from conda-forge into %s", name, version, prefix)
		err := host.Show(exec.Command(h.Conda, "create", "--yes", "--quiet", "--prefix", prefix,
			"--override-channels", "--channel", "conda-forge", name+"="+version))
		if err != nil {
			return err
		}
		// micromamba exits with 0 when it is interrupted.
		if _, err := os.Stat(filepath.Join(prefix, "bin", Program(name))); err != nil {
			return fmt.Errorf("the install of %s did not finish: %w", name, err)
		}
		return nil
	})
}
