// Package compdb makes a compile_commands.json for clangd from Bazel's action graph.
// It is the work behind "syclconfig compdb": actions.go picks one action for each source,
// flags.go removes the flags that clangd does not take, and view.go adds those for SYCL.
package compdb

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
	"github.com/rulessycl/rules_sycl/toolchain/internal/workspace"
)

// An Entry is one element of compile_commands.json.
type Entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Arguments []string `json:"arguments"`
}

// BuildInputs builds the generated headers and sources that the targets' files need, and compiles nothing else.
func BuildInputs(ctx context.Context, w *workspace.Workspace, patterns []string) error {
	_, err := w.Run(ctx, "build", append([]string{"--aspects=@rules_sycl//sycl/private:editor_aspect.bzl%editor_aspect",
		"--output_groups=sycl_editor_inputs", "--keep_going", "--show_result=0", "--"}, patterns...)...)
	return err
}

// Generate returns an entry for each source of the targets and of their
// dependencies. SYCL files are seen as the host pass sees them or, if device is
// not nil, with that device's macros.
func Generate(ctx context.Context, w *workspace.Workspace, patterns []string, device *settings.Target) ([]Entry, error) {
	expression, err := query(patterns)
	if err != nil {
		return nil, err
	}
	graph, err := w.Run(ctx, "aquery", "--output=jsonproto", "--noinclude_artifacts", "--include_param_files", "--", expression)
	if err != nil {
		return nil, err
	}
	compiles, err := parseActionGraph(graph)
	if err != nil {
		return nil, err
	}
	if len(compiles) == 0 {
		return nil, fmt.Errorf("no C, C++ or SYCL source is compiled for %s", strings.Join(patterns, " "))
	}
	paths, err := w.Paths(ctx)
	if err != nil {
		return nil, err
	}

	views := map[string][]string{} // by compiler
	var entries []Entry
	for _, c := range compiles {
		compiler := c.compiler
		if strings.Contains(compiler, "/") {
			compiler = paths.Abs(compiler)
		}
		if c.sycl && views[compiler] == nil {
			if views[compiler], err = viewFlags(ctx, compiler, device, filepath.Join(paths.OutputBase, "rules_sycl_views")); err != nil {
				return nil, err
			}
		}
		arguments := []string{compiler}
		if c.sycl {
			arguments = append(arguments, views[compiler]...)
		}
		file := paths.Abs(c.source)
		entries = append(entries, Entry{paths.Root, file, slices.Concat(arguments, editorFlags(c.flags, paths), []string{"-c", file})})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.File, b.File) })
	return entries, nil
}

// query returns the aquery expression for the compile actions under target
// patterns, of which those that start with - subtract, as in bazel build.
func query(patterns []string) (string, error) {
	set := "set()"
	for _, pattern := range patterns {
		operator, quote := "+", `"`
		if rest, ok := strings.CutPrefix(pattern, "-"); ok {
			operator, pattern = "-", rest
		}
		if strings.Contains(pattern, quote) {
			quote = "'"
		}
		if strings.Contains(pattern, quote) {
			return "", fmt.Errorf("a Bazel query cannot hold the pattern %s, which has both kinds of quotes", pattern)
		}
		set += " " + operator + " " + quote + pattern + quote
	}
	return fmt.Sprintf(`mnemonic("%s", deps(%s))`, strings.Join(mnemonics, "|"), set), nil
}

// Write replaces the file at path in one step, so that an editor never reads half of it.
func Write(path string, entries []Entry) error {
	data, err := json.MarshalIndent(entries, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(path, append(data, '\n'))
}

func replaceFile(path string, data []byte) error {
	// Keep a link, such as one into a build directory, and replace what it names.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file: name another with --output", path)
	}
	temporary := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	err := os.WriteFile(temporary, data, 0o666)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		os.Remove(temporary)
		return fmt.Errorf("writing %s: %w", path, errors.Unwrap(err))
	}
	return nil
}
