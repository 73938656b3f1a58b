// Package workspace runs Bazel in the user's workspace, for the commands of syclconfig
// that ask about a build: compdb, doctor and explain.
package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ErrNone is returned by Find for a directory that is in no workspace.
var ErrNone = errors.New("not in a Bazel workspace: no MODULE.bazel here or in a directory above; run this command inside your workspace")

// A Workspace is a Bazel workspace and the way to run Bazel in it.
type Workspace struct {
	Root string
	// Dir is where Bazel runs, and so what relative target patterns start from.
	Dir string
	// Bazel is the command to run. Empty means bazel or bazelisk on PATH, or
	// else the workspace's tools/bazel.
	Bazel   string
	Startup []string
	// Flags are given to every command.
	Flags []string
	// Progress receives Bazel's messages as they come, if it is not nil.
	Progress io.Writer
}

// Find returns the workspace that holds dir.
func Find(dir string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for root := dir; ; root = filepath.Dir(root) {
		if info, err := os.Stat(filepath.Join(root, "MODULE.bazel")); err == nil && !info.IsDir() {
			return &Workspace{Root: root, Dir: dir}, nil
		}
		if root == filepath.Dir(root) {
			return nil, ErrNone
		}
	}
}

// A Failure is a Bazel command that ran and failed.
type Failure struct {
	Verb   string
	Stderr string
	// shown says that the user has seen Stderr already.
	shown bool
}

func (f *Failure) Error() string {
	if f.shown {
		return fmt.Sprintf("bazel %s failed; its message is above", f.Verb)
	}
	return fmt.Sprintf("bazel %s failed:\n%s", f.Verb, strings.TrimSpace(f.Stderr))
}

// Run runs one Bazel command and returns its standard output.
func (w *Workspace) Run(ctx context.Context, verb string, args ...string) ([]byte, error) {
	program, err := w.program()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, slices.Concat(w.Startup, []string{verb}, w.Flags, args)...)
	cmd.Dir = w.Dir
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if w.Progress != nil {
		cmd.Stderr = io.MultiWriter(&stderr, w.Progress)
	}
	stdout, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if errors.As(err, new(*exec.ExitError)) {
		err = &Failure{verb, stderr.String(), w.Progress != nil}
	}
	return stdout, err
}

func (w *Workspace) program() (string, error) {
	if w.Bazel != "" {
		return w.Bazel, nil
	}
	// Bazelisk runs a workspace's tools/bazel itself, and such wrappers often need it to.
	candidates := []string{"bazel", "bazelisk", filepath.Join(w.Root, "tools", "bazel")}
	// The tools/bazel of a rules_sycl checkout sets this for what it runs.
	if checkout := os.Getenv("RULES_SYCL_ROOT"); checkout != "" {
		candidates = slices.Insert(candidates, 0, filepath.Join(checkout, "tools", "bazel"))
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("found no bazel or bazelisk on PATH: name the command with --bazel")
}

// Paths turns the paths that actions use into absolute ones that stay valid. The symbolic
// links in the execution root do not, as each build makes them anew.
type Paths struct {
	Root, OutputBase, ExecRoot string
}

// Paths asks Bazel where the workspace's files are.
func (w *Workspace) Paths(ctx context.Context) (Paths, error) {
	// bazel info rejects Starlark flags, and the answer does not depend on flags.
	plain := *w
	plain.Flags = nil
	output, err := plain.Run(ctx, "info", "output_base")
	base := strings.TrimSpace(string(output))
	return Paths{w.Root, base, filepath.Join(base, "execroot", "_main")}, err
}

// Abs returns the absolute form of a path that is relative to the execution root.
func (p Paths) Abs(path string) string {
	switch first, _, _ := strings.Cut(path, "/"); first {
	case "":
		return path
	case "external":
		return filepath.Join(p.OutputBase, path)
	case "bazel-out":
		return filepath.Join(p.ExecRoot, path)
	}
	return filepath.Join(p.Root, path)
}
