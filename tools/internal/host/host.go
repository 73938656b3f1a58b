// Package host describes the machine that the commands in tools/ run on, as
// run.sh found it.
package host

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
)

// Host is what run.sh hands to a command.
type Host struct {
	Root  string    // the rules_sycl checkout
	Cache cache.Dir // where installs go
	Go    string    // the go command
	Conda string    // the conda client; empty if there is none
}

// FromEnv reads the variables that run.sh sets.
func FromEnv() (Host, error) {
	h := Host{
		Root:  os.Getenv("RULES_SYCL_ROOT"),
		Cache: cache.Dir(os.Getenv("RULES_SYCL_CACHE")),
		Go:    os.Getenv("RULES_SYCL_GO"),
		Conda: os.Getenv("RULES_SYCL_CONDA"),
	}
	if h.Root == "" || h.Cache == "" || h.Go == "" {
		return Host{}, errors.New("start this program through its script in tools/")
	}
	return h, nil
}

// Main runs a command's body and exits with status 1 if it fails.
func Main(run func(h Host, args []string) error) {
	h, err := FromEnv()
	if err == nil {
		err = run(h, os.Args[1:])
	}
	if err != nil {
		cache.Progress("%v", err)
		os.Exit(1)
	}
}

// GoCommand returns a go command that acts on the checkout's module.
func (h Host) GoCommand(args ...string) *exec.Cmd {
	cmd := exec.Command(h.Go, args...)
	cmd.Dir = h.Root
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	return cmd
}

// Output runs cmd and returns its trimmed standard output. The error of a
// failed command holds all that it printed.
func Output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", strings.Join(cmd.Args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

// Show runs cmd with all its output on standard error, as progress.
func Show(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return nil
}
