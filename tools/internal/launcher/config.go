package launcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// config is the user's untracked configuration, described in docs/bazel.md.
type config struct {
	bazel    string            // a program, or a version to install; empty to choose
	registry string            // "on", "off", or empty to find out
	bazelrc  string            // a file of extra flags; empty if there is none
	modules  map[string]string // the directory that overrides each module
}

func configDir() (string, error) {
	if dir := os.Getenv("RULES_SYCL_CONFIG"); dir != "" {
		if _, err := os.Stat(dir); err != nil {
			return "", fmt.Errorf("RULES_SYCL_CONFIG: %w", err)
		}
		return filepath.Abs(dir)
	}
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "rules_sycl"), err
}

func loadConfig(dir string) (config, error) {
	c := config{modules: map[string]string{}}
	var err error
	if c.bazel, err = setting(dir, "bazel"); err != nil {
		return config{}, err
	}
	if c.registry, err = setting(dir, "registry"); err != nil {
		return config{}, err
	}
	if c.registry != "" && c.registry != "on" && c.registry != "off" {
		return config{}, fmt.Errorf("RULES_SYCL_REGISTRY or %s says %q; want on or off", filepath.Join(dir, "registry"), c.registry)
	}
	if rc := filepath.Join(dir, "bazelrc"); exists(rc) {
		c.bazelrc = rc
	}
	entries, err := os.ReadDir(filepath.Join(dir, "modules"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config{}, err
	}
	for _, entry := range entries {
		module := filepath.Join(dir, "modules", entry.Name())
		if !exists(filepath.Join(module, "MODULE.bazel")) {
			return config{}, fmt.Errorf("%s is not a Bazel module: it has no MODULE.bazel", module)
		}
		c.modules[entry.Name()] = module
	}
	return c, nil
}

// setting reads the variable RULES_SYCL_<NAME>, or else the one-line file name in dir.
func setting(dir, name string) (string, error) {
	if value := os.Getenv("RULES_SYCL_" + strings.ToUpper(name)); value != "" {
		return value, nil
	}
	content, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(content)), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
