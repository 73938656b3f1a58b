package launcher

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/rulessycl/rules_sycl/tools/internal/conda"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// defaultVersion is the Bazel installed for users who have none. It is also
// the newest that works with the modules of package offline.
const defaultVersion = "7.7.1"

var versionPattern = regexp.MustCompile(`^\d+\.\d+\.\d+$`)

// bazel is a Bazel program and the startup options that it needs.
type bazel struct {
	path    string
	startup []string
}

// usersBazel returns the Bazel that the user already has, if any. Bazelisk
// and Bazel's own wrapper run a workspace's tools/bazel with BAZEL_REAL set.
func usersBazel(h host.Host) string {
	found, err := exec.LookPath(cmp.Or(os.Getenv("BAZEL_REAL"), "bazel"))
	if err != nil {
		found, _ = exec.LookPath("bazelisk")
	}
	if target, _ := filepath.EvalSymlinks(found); target == filepath.Join(h.Root, "tools/bazel") {
		return ""
	}
	return found
}

// resolveBazel finds or installs choice, which is a version or a program.
func resolveBazel(h host.Host, choice string) (bazel, error) {
	if versionPattern.MatchString(choice) {
		prefix, err := conda.Install(h, "bazel", choice)
		if err != nil {
			return bazel{}, err
		}
		choice = filepath.Join(prefix, "bin/bazel")
	}
	path, err := exec.LookPath(choice)
	if err != nil {
		return bazel{}, fmt.Errorf("the configured Bazel is neither a version such as %s nor a program: %w", defaultVersion, err)
	}
	if path, err = filepath.Abs(path); err != nil {
		return bazel{}, err
	}

	// conda's bin/bazel is a script that splits arguments at spaces. The real
	// program's helpers find their libraries only from conda's install base.
	prefix := filepath.Dir(filepath.Dir(path))
	bases, _ := filepath.Glob(filepath.Join(prefix, "share/bazel/install/*/A-server.jar"))
	if real := filepath.Join(prefix, "bin/bazel-real"); len(bases) == 1 && exists(real) {
		return bazel{real, []string{
			"--install_base=" + filepath.Dir(bases[0]),
			"--server_javabase=" + filepath.Join(prefix, "lib/jvm"),
		}}, nil
	}
	return bazel{path: path}, nil
}

// argv returns the command line that runs args with the rc files added.
func (b bazel) argv(rcFiles []string, args ...string) []string {
	argv := []string{b.path}
	// Bazel takes --version only as its sole argument.
	if len(args) == 1 && args[0] == "--version" {
		return append(argv, args...)
	}
	argv = append(argv, b.startup...)
	for _, rc := range rcFiles {
		if rc != "" {
			argv = append(argv, "--bazelrc="+rc)
		}
	}
	return append(argv, args...)
}

// environ is Bazel's environment. It keeps Bazelisk from calling tools/bazel again.
func environ() []string {
	return append(os.Environ(), "BAZELISK_SKIP_WRAPPER=true")
}
