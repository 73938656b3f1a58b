// Package offline supplies the Bazel modules that rules_sycl depends on to
// machines that cannot reach a Bazel registry. Package launcher passes them to Bazel
// as overrides.
package offline

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/debian"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// Setup is what stands in for the registry.
type Setup struct {
	Registry string            // a directory that is an empty registry
	Modules  map[string]string // the directory of each module, by name
	RepoEnv  map[string]string // environment for repository rules
}

// Prepare installs the modules, unless they are cached.
func Prepare(h host.Host) (Setup, error) {
	env, err := goRepoEnv(h)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{Modules: map[string]string{}, RepoEnv: env}
	for _, source := range []func(host.Host) (map[string]string, error){stubModules, debianModules, goModules} {
		modules, err := source(h)
		if err != nil {
			return Setup{}, err
		}
		maps.Copy(setup.Modules, modules)
	}
	setup.Registry, err = h.Cache.Ensure("modules/empty-registry", func(dir string) error {
		return cache.WriteFiles(dir, map[string]string{"bazel_registry.json": "{}\n"})
	})
	return setup, err
}

// debianPackages lists the modules that Debian ships, with their place under /usr/share/bazel.
var debianPackages = []struct{ module, pkg, dir string }{
	{"bazel_features", "bazel-features", "tools/features"},
	{"bazel_skylib", "bazel-skylib", "tools/skylib"},
	{"platforms", "bazel-platforms", "tools/platforms"},
	{"rules_cc", "bazel-rules-cc", "rules/cc"},
	{"rules_license", "bazel-rules-license", "rules/license"},
	{"rules_shell", "bazel-rules-shell", "rules/shell"},
}

func debianModules(h host.Host) (map[string]string, error) {
	var packages []string
	for _, p := range debianPackages {
		packages = append(packages, p.pkg)
	}
	root, err := h.Cache.Ensure("modules/debian-"+cache.Key(packages...), func(dir string) error {
		cache.Progress("unpacking Bazel modules from Debian unstable into %s", dir)
		return debian.Unpack(h.Cache, dir, packages...)
	})
	if errors.Is(err, debian.ErrNoMirror) {
		return nil, fmt.Errorf("no Bazel registry is in use, and the modules cannot come from Debian either: %w; see \"Without the Bazel registry\" in docs/bazel.md", err)
	}
	if err != nil {
		return nil, err
	}
	modules := map[string]string{}
	for _, p := range debianPackages {
		modules[p.module] = filepath.Join(root, "usr/share/bazel", p.dir)
	}
	return modules, nil
}
