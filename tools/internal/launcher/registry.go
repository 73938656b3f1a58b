package launcher

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// probeTimeout bounds the probe on networks that drop packets silently.
const probeTimeout = 90 * time.Second

var registryError = regexp.MustCompile(`accessing registry|fetch registry|in registries`)

// hasRegistry reports whether Bazel can resolve modules. Bazel itself is
// asked, so that the user's mirrors, proxies and certificates count. The
// answer is remembered.
func hasRegistry(h host.Host, c config, choice string) (bool, error) {
	if c.registry != "" {
		return c.registry == "on", nil
	}
	dir, err := h.Cache.Ensure("registry", func(dir string) error {
		b, err := resolveBazel(h, choice)
		if err != nil {
			return err
		}
		cache.Progress("checking, once, whether Bazel can reach its registry")
		failure, err := probe(b, c.bazelrc)
		if err != nil {
			return err
		}
		if failure == "" {
			return cache.WriteFiles(dir, map[string]string{"on": ""})
		}
		cache.Progress("it cannot, so modules come from elsewhere; the reason is in %s/off, and deleting that directory checks again", dir)
		return cache.WriteFiles(dir, map[string]string{"off": failure})
	})
	return exists(filepath.Join(dir, "on")), err
}

// probe resolves the modules of an empty workspace, which depends on Bazel's
// built-in ones, and returns why that failed or "".
func probe(b bazel, bazelrc string) (failure string, err error) {
	dir, err := os.MkdirTemp("", "rules_sycl-probe")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	if err := cache.WriteFiles(dir, map[string]string{"workspace/MODULE.bazel": "", "workspace/BUILD.bazel": ""}); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	argv := b.argv([]string{bazelrc}, "--batch", "--output_base="+filepath.Join(dir, "output"),
		"query", "--noenable_workspace", "--lockfile_mode=off", "--repository_cache=", "//:BUILD.bazel")
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = filepath.Join(dir, "workspace"), environ(), time.Second
	_, err = host.Output(cmd)
	if err == nil {
		return "", nil
	}
	if ctx.Err() != nil || registryError.MatchString(err.Error()) {
		return err.Error(), nil
	}
	// Bazel checks the user's overrides only after it has resolved the modules.
	if strings.Contains(err.Error(), "overrides on nonexistent module") {
		return "", nil
	}
	// An interrupt or a mistake in the user's flags says nothing about the network.
	return "", fmt.Errorf("%w\nRULES_SYCL_REGISTRY=on or off skips this check; RULES_SYCL_BAZEL=%s replaces a Bazel that is too old", err, defaultVersion)
}
