package offline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

const (
	rulesGoPath   = "github.com/bazelbuild/rules_go"
	gazellePath   = "github.com/bazelbuild/bazel-gazelle"
	gazelleV2Path = "github.com/bazel-contrib/bazel-gazelle/v2"
)

// hostSDK replaces the function of rules_go that downloads a Go SDK.
const hostSDK = `def _download_sdk(*, name, **_):
    go_host_sdk_rule(name = name)

def _replaced_download_sdk(`

// goModules makes Bazel modules of the rules_go and Gazelle that go.mod requires.
func goModules(h host.Host) (map[string]string, error) {
	versions, err := requiredVersions(h)
	if err != nil {
		return nil, err
	}
	rulesGo, err := h.Cache.Ensure("modules/rules_go-"+cache.Key(versions[rulesGoPath], hostSDK), func(dir string) error {
		if err := copyGoModule(h, rulesGoPath, dir); err != nil {
			return err
		}
		return replaceOnce(filepath.Join(dir, "go/private/extensions.bzl"), "def _download_sdk(", hostSDK)
	})
	if err != nil {
		return nil, err
	}
	gazelle, err := h.Cache.Ensure("modules/gazelle-"+cache.Key(versions[gazellePath], versions[gazelleV2Path]), func(dir string) error {
		if err := copyGoModule(h, gazellePath, dir); err != nil {
			return err
		}
		// One Bazel module, but two Go modules.
		if err := copyGoModule(h, gazelleV2Path, filepath.Join(dir, "v2")); err != nil {
			return err
		}
		return cache.WriteFiles(dir, map[string]string{"v2/go.sum": ""})
	})
	return map[string]string{"rules_go": rulesGo, "gazelle": gazelle}, err
}

// requiredVersions reads the checkout's go.mod, without using the network.
func requiredVersions(h host.Host) (map[string]string, error) {
	out, err := host.Output(h.GoCommand("mod", "edit", "-json"))
	if err != nil {
		return nil, err
	}
	var mod struct {
		Require []struct{ Path, Version string }
	}
	if err := json.Unmarshal([]byte(out), &mod); err != nil {
		return nil, fmt.Errorf("reading go.mod: %w", err)
	}
	versions := map[string]string{}
	for _, r := range mod.Require {
		versions[r.Path] = r.Version
	}
	return versions, nil
}

// copyGoModule copies a requirement of go.mod, checked against go.sum, to dir.
func copyGoModule(h host.Host, path, dir string) error {
	cache.Progress("copying the Go module %s into %s", path, dir)
	out, err := host.Output(h.GoCommand("mod", "download", "-json", path))
	if err != nil {
		return err
	}
	var module struct{ Dir string }
	if err := json.Unmarshal([]byte(out), &module); err != nil {
		return fmt.Errorf("downloading %s: %w", path, err)
	}
	if err := os.CopyFS(dir, os.DirFS(module.Dir)); err != nil {
		return err
	}
	// Go modules do not record which files are executable.
	return filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
		if err == nil && (strings.HasSuffix(file, ".sh") || strings.HasSuffix(file, ".bash")) {
			return os.Chmod(file, 0o755)
		}
		return err
	})
}

func replaceOnce(file, old, replacement string) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if n := bytes.Count(content, []byte(old)); n != 1 {
		return fmt.Errorf("%s holds %q %d times, not once: this version needs another edit", file, old, n)
	}
	return os.WriteFile(file, bytes.Replace(content, []byte(old), []byte(replacement), 1), 0o644)
}

// goRepoEnv makes rules_go use the machine's Go, and Gazelle the machine's
// module cache and proxy. Gazelle checks each module against go.sum itself.
func goRepoEnv(h host.Host) (map[string]string, error) {
	out, err := host.Output(h.GoCommand("env", "-json", "GOROOT", "GOPROXY"))
	if err != nil {
		return nil, err
	}
	env := map[string]string{"GO_REPOSITORY_USE_HOST_CACHE": "1", "GOSUMDB": "off"}
	return env, json.Unmarshal([]byte(out), &env)
}
