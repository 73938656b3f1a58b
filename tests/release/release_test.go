// Package release tests the ways in which a user gets a release of rules_sycl: from git, as an archive, and from a registry.
package release

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

const version = "0.1.0"

func TestMain(m *testing.M) { bazeltest.Main(m) }

func TestGitOverride(t *testing.T) {
	repo := newRepository(t)
	commit := strings.TrimSpace(run(t, repo, "git", "rev-parse", "HEAD"))
	override := fmt.Sprintf(`git_override(module_name = "rules_sycl", remote = %q, commit = %q)`, "file://"+repo, commit)
	runSmokeTest(t, "git", bazeltest.Options{Override: override})
}

// The workspace is the archive's own smoke test, the launcher is the archive's,
// and the override is the one that tools/release prints.
func TestArchiveOverride(t *testing.T) {
	repo, out := newRepository(t), t.TempDir()
	printed := run(t, repo, "tools/release", version, out)
	_, override, _ := strings.Cut(printed, "\n")
	run(t, out, "tar", "-xzf", "rules_sycl-"+version+".tar.gz")
	unpacked := bazeltest.Scratch("unpacked")
	if err := os.RemoveAll(unpacked); err != nil {
		t.Fatal(err)
	}
	run(t, out, "mv", "rules_sycl-"+version, unpacked)
	runSmokeTest(t, "archive", bazeltest.Options{Override: override, Checkout: unpacked, Source: filepath.Join(unpacked, "tests/smoke")})
}

// The registry's entry names the archive where it will be published; --distdir supplies it until then.
// Naming a registry replaces the central one, so the launcher must supply the other modules.
func TestTheRegistryEntryInstallsTheArchive(t *testing.T) {
	out := t.TempDir()
	run(t, newRepository(t), "tools/release", version, out)
	runSmokeTest(t, "registry", bazeltest.Options{
		Env:      []string{"RULES_SYCL_REGISTRY=off", "RULES_SYCL_BAZEL=7.7.1"},
		Files:    map[string]string{"MODULE.bazel": strings.Replace(bazeltest.DefaultModule, `"rules_sycl")`, `"rules_sycl", version = "`+version+`")`, 1)},
		Flags:    []string{"--registry=file://" + out + "/registry", "--distdir=" + out},
		Override: "# The registry supplies rules_sycl.",
	})
}

func TestOneCommitGivesOneArchive(t *testing.T) {
	repo := newRepository(t)
	var archives [2][]byte
	for i := range archives {
		out := t.TempDir()
		run(t, repo, "tools/release", version, out)
		var err error
		if archives[i], err = os.ReadFile(filepath.Join(out, "rules_sycl-"+version+".tar.gz")); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(archives[0], archives[1]) {
		t.Error("two archives of one commit differ")
	}
}

func TestReleaseRefusesWhatWouldMislead(t *testing.T) {
	repo := newRepository(t)
	refuses := func(arg, want string) {
		out, err := exec.Command(filepath.Join(repo, "tools/release"), arg, t.TempDir()).CombinedOutput()
		if err == nil || !bytes.Contains(out, []byte(want)) {
			t.Errorf("tools/release %s: %v, %q; want a failure that says %q", arg, err, out, want)
		}
	}
	refuses("v"+version, "usage:")
	refuses("9.9.9", "the version in MODULE.bazel is not 9.9.9")
	if err := os.WriteFile(filepath.Join(repo, "LICENSE"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	refuses(version, "uncommitted changes")
}

// runSmokeTest builds tests/smoke for NVIDIA, AMD and SPIR-V and runs its kernel.
func runSmokeTest(t *testing.T, name string, o bazeltest.Options) {
	if o.Source == "" {
		o.Source = "../smoke"
	}
	if o.Files == nil {
		o.Files = map[string]string{"MODULE.bazel": bazeltest.DefaultModule}
	}
	o.Flags = append(o.Flags, "--@rules_sycl//sycl:cuda_arch=sm_80", "--@rules_sycl//sycl:hip_arch=gfx90a")
	w := bazeltest.Open(t, name, o)
	bazeltest.Contains(t, w.Run(t, "run", "//:square_test").Output(), "12 squared is 144")

	program, err := os.ReadFile(w.Bin("square_test"))
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{"nvptx64", "amdgcn", "spir64"} {
		if !bytes.Contains(program, []byte("__CLANG_OFFLOAD_BUNDLE__sycl-"+target)) {
			t.Errorf("the program has no %s image", target)
		}
	}
	// A local_path_override would leave a symlink to the checkout here.
	fetched, _ := filepath.Glob(w.ExecPath("external/rules_sycl?"))
	if !slices.ContainsFunc(fetched, func(dir string) bool {
		resolved, err := filepath.EvalSymlinks(dir)
		return err == nil && resolved != bazeltest.Root && resolved != o.Checkout
	}) {
		t.Errorf("Bazel did not fetch its own copy of rules_sycl: %q", fetched)
	}
}

// newRepository returns a git repository whose one commit is the working tree.
func newRepository(t *testing.T) string {
	t.Helper()
	repo := t.TempDir()
	bazeltest.CopyCheckout(t, repo)
	run(t, repo, "git", "init", "--quiet")
	run(t, repo, "git", "add", "--all")
	run(t, repo, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgSign=false",
		"commit", "--quiet", "--no-verify", "--message=Snapshot")
	return repo
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}
