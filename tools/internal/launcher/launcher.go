// Package launcher chooses a Bazel, installs what it lacks, and runs it.
// It is the work behind tools/bazel.
//
// Everything that it adds to a command goes through rc files, so it never
// has to understand the user's arguments.
package launcher

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
	"github.com/rulessycl/rules_sycl/tools/internal/offline"
)

// Exec replaces this process with Bazel. It returns only on failure.
func Exec(h host.Host, args []string) error {
	argv, err := commandLine(h, args)
	if err != nil {
		return err
	}
	return fmt.Errorf("running %s: %w", argv[0], syscall.Exec(argv[0], argv, environ()))
}

func commandLine(h host.Host, args []string) ([]string, error) {
	dir, err := configDir()
	if err != nil {
		return nil, err
	}
	c, err := loadConfig(dir)
	if err != nil {
		return nil, err
	}
	choice := cmp.Or(c.bazel, usersBazel(h), defaultVersion)
	online, err := hasRegistry(h, c, choice)
	if err != nil {
		return nil, err
	}

	var flags []string
	modules, repoEnv := map[string]string{}, map[string]string{}
	if !online {
		choice = cmp.Or(c.bazel, defaultVersion)
		setup, err := offline.Prepare(h)
		if err != nil {
			return nil, err
		}
		registry := url.URL{Scheme: "file", Path: setup.Registry}
		flags = []string{"--registry=" + registry.String(), "--lockfile_mode=off", "--check_direct_dependencies=off", "--noenable_workspace"}
		modules, repoEnv = setup.Modules, setup.RepoEnv
	}
	b, err := resolveBazel(h, choice)
	if err != nil {
		return nil, err
	}
	maps.Copy(modules, c.modules)
	// Bazel's sandbox has a /tmp of its own, which would hide this checkout from a workspace that overrides the module with it.
	if strings.HasPrefix(h.Root, "/tmp/") {
		flags = append(flags, "--sandbox_add_mount_pair=/tmp")
	}
	if h.Conda != "" {
		repoEnv["RULES_SYCL_CONDA"] = h.Conda
	}
	if ocloc := provideOcloc(h.Cache); ocloc != "" {
		repoEnv["RULES_SYCL_OCLOC"] = ocloc
	}
	rc, err := writeRC(h.Cache, slices.Concat(flags, assignments("--override_module", modules), assignments("--repo_env", repoEnv)))
	if err != nil {
		return nil, err
	}
	return b.argv([]string{rc, c.bazelrc}, args...), nil
}

// assignments returns flag=KEY=VALUE for each entry, in a fixed order.
func assignments(flag string, values map[string]string) []string {
	var flags []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		flags = append(flags, flag+"="+key+"="+values[key])
	}
	return flags
}

// writeRC returns an rc file that gives flags to every command that takes them.
func writeRC(c cache.Dir, flags []string) (string, error) {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	var rc strings.Builder
	for _, flag := range flags {
		fmt.Fprintf(&rc, "common \"%s\"\n", quote.Replace(flag))
	}
	dir, err := c.Ensure("rc/"+cache.Key(rc.String()), func(dir string) error {
		return cache.WriteFiles(dir, map[string]string{"bazelrc": rc.String()})
	})
	return filepath.Join(dir, "bazelrc"), err
}
