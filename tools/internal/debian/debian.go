// Package debian unpacks packages of Debian unstable without installing them.
// It needs no root and leaves the machine's own apt state alone. It supplies what
// conda-forge lacks: ocloc, some Bazel modules, and the server for tests/remote.
package debian

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

const keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"

// ErrNoMirror means that this machine has no apt, or that its apt does not use a Debian archive.
var ErrNoMirror = errors.New("apt is not set up with a Debian mirror on this machine")

// Unpack extracts packages, and nothing that they depend on, into dir.
func Unpack(c cache.Dir, dir string, packages ...string) error {
	return withApt(c, func(a apt) error { return a.unpack(dir, packages) })
}

// UnpackWithDependencies extracts packages and all that they need into dir.
func UnpackWithDependencies(c cache.Dir, dir string, packages ...string) error {
	return withApt(c, func(a apt) error {
		plan, err := host.Output(a.command(append([]string{"install", "--simulate", "--no-install-recommends"}, packages...)...))
		if err != nil {
			return err
		}
		var closure []string
		for line := range strings.Lines(plan) {
			if f := strings.Fields(line); len(f) > 1 && f[0] == "Inst" {
				closure = append(closure, f[1])
			}
		}
		return a.unpack(dir, closure)
	})
}

// apt is the directory that holds a private apt state.
type apt string

// withApt calls use with up-to-date package lists. Unstable drops old
// versions, so lists from an earlier run may name files that are gone.
func withApt(c cache.Dir, use func(apt) error) error {
	url, err := mirror()
	if err != nil {
		return err
	}
	a := apt(c.Path("apt"))
	unlock, err := cache.Lock(string(a) + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	err = cache.WriteFiles(string(a), map[string]string{
		"sources.list":                 fmt.Sprintf("deb [signed-by=%s target=Packages] %s unstable main\n", keyring, url),
		"status":                       "",
		"lists/partial/.keep":          "",
		"cache/archives/partial/.keep": "",
		// The machine's hooks would act on the machine's own state.
		"apt.conf": "#clear APT::Update::Pre-Invoke;\n#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n" +
			"Dir::Cache::pkgcache \"pkgcache.bin\";\nAPT::Sandbox::User \"\";\n",
	})
	if err != nil {
		return err
	}
	if err := host.Show(a.command("update", "--error-on=any")); err != nil {
		return err
	}
	return use(a)
}

func (a apt) command(args ...string) *exec.Cmd {
	dir := string(a)
	return exec.Command("apt-get", append([]string{
		"--quiet", "--config-file", dir + "/apt.conf",
		"-o", "Dir::Etc::SourceList=" + dir + "/sources.list",
		"-o", "Dir::Etc::SourceParts=-",
		"-o", "Dir::State::Lists=" + dir + "/lists",
		"-o", "Dir::State::status=" + dir + "/status",
		"-o", "Dir::Cache=" + dir + "/cache",
	}, args...)...)
}

func (a apt) unpack(dir string, packages []string) error {
	downloads := filepath.Join(string(a), "downloads")
	if err := errors.Join(os.RemoveAll(downloads), os.Mkdir(downloads, 0o755), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(downloads)
	download := a.command(append([]string{"download"}, packages...)...)
	download.Dir = downloads
	if err := host.Show(download); err != nil {
		return err
	}
	debs, err := os.ReadDir(downloads)
	if err != nil {
		return err
	}
	for _, deb := range debs {
		if err := host.Show(exec.Command("dpkg-deb", "--extract", filepath.Join(downloads, deb.Name()), dir)); err != nil {
			return err
		}
	}
	return nil
}

// mirror returns the address of the Debian archive that the machine's apt uses.
func mirror() (string, error) {
	if url := os.Getenv("RULES_SYCL_DEBIAN_MIRROR"); url != "" {
		return url, nil
	}
	targets, err := host.Output(exec.Command("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"))
	if err != nil {
		return "", ErrNoMirror
	}
	for _, url := range strings.Fields(targets) {
		if strings.HasSuffix(strings.TrimSuffix(url, "/"), "/debian") {
			return url, nil
		}
	}
	return "", ErrNoMirror
}
