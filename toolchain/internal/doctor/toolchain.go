package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/features"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
	"github.com/rulessycl/rules_sycl/toolchain/internal/workspace"
)

// A Toolchain is what the rules resolve in a workspace. Its paths are absolute.
type Toolchain struct {
	Compiler Tool `json:"compiler"`
	// Toolkits has those that the settings need, by backend: nvidia, amd or intel.
	Toolkits map[string]Tool `json:"toolkits"`
	// Adapters are the runtime libraries that MODULE.bazel adds.
	Adapters []string `json:"adapters"`
	// HostArch is empty for the compiler's default.
	HostArch string   `json:"host_arch"`
	Targets  []string `json:"targets"`

	// runtimeEnv makes a program see the runtime as one built by the rules does.
	runtimeEnv []string
}

// A Tool is a compiler or a toolkit.
type Tool struct {
	Kind    string `json:"kind,omitempty"`
	Version string `json:"version"`
	Root    string `json:"root"`
	Path    string `json:"path,omitempty"`
}

// description is what sycl/private/description.bzl writes.
type description struct {
	Toolchain
	Error        string
	Environment  map[string]string
	HostFeatures []string `json:"host_features"`
	Runtime      []string
}

// An unresolved error is the workspace's reason for having no usable toolchain.
type unresolved struct{ message string }

func (e unresolved) Error() string { return e.message }

func describe(ctx context.Context, w *workspace.Workspace) (*Toolchain, error) {
	file, paths, err := buildDescription(ctx, w)
	if failure := new(workspace.Failure); errors.As(err, &failure) {
		return nil, unresolved{bazelErrors(failure.Stderr)}
	} else if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var d description
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if d.Error != "" {
		return nil, unresolved{d.Error}
	}
	return d.resolve(paths), nil
}

func buildDescription(ctx context.Context, w *workspace.Workspace) (string, workspace.Paths, error) {
	const target = "@rules_sycl//sycl:description"
	// The links stay as they are, since the program to examine is often behind one.
	if _, err := w.Run(ctx, "build", "--experimental_convenience_symlinks=ignore", "--output_groups=+compiler_checks", target); err != nil {
		return "", workspace.Paths{}, err
	}
	file, err := w.Run(ctx, "cquery", "--output=files", target)
	if err != nil {
		return "", workspace.Paths{}, err
	}
	paths, err := w.Paths(ctx)
	return paths.Abs(strings.TrimSpace(string(file))), paths, err
}

func (d description) resolve(paths workspace.Paths) *Toolchain {
	t := d.Toolchain
	t.Compiler.Root, t.Compiler.Path = paths.Abs(t.Compiler.Root), paths.Abs(t.Compiler.Path)
	for backend, toolkit := range t.Toolkits {
		toolkit.Root = paths.Abs(toolkit.Root)
		t.Toolkits[backend] = toolkit
	}
	for _, feature := range d.HostFeatures {
		t.HostArch = strings.TrimPrefix(feature, features.HostFeature(""))
	}
	var dirs []string
	for _, file := range slices.Concat(t.Adapters, d.Runtime) {
		if dir := filepath.Dir(paths.Abs(file)); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	for i := range t.Adapters {
		t.Adapters[i] = paths.Abs(t.Adapters[i])
	}
	t.runtimeEnv = []string{"LD_LIBRARY_PATH=" + strings.Join(append(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), dirs...), ":")}
	for name, file := range d.Environment {
		if _, set := os.LookupEnv(name); !set && file != "" {
			t.runtimeEnv = append(t.runtimeEnv, name+"="+paths.Abs(file))
		}
	}
	return &t
}

func (t *Toolchain) buildsFor(vendor string) bool {
	return slices.ContainsFunc(t.Targets, func(name string) bool { return settings.TargetNamed(name).Backend == catalogue.Backend(vendor) })
}

// checkToolchain finds what analysis cannot: a tool that is there but does not start.
func (r *Report) checkToolchain(ctx context.Context) {
	t := r.Toolchain
	commands := [][]string{{t.Compiler.Path, "--version"}}
	if cuda, ok := t.Toolkits[string(catalogue.NVIDIA)]; ok {
		commands = append(commands, []string{filepath.Join(cuda.Root, "bin", "ptxas"), "--version"})
	}
	if ocloc, ok := t.Toolkits[string(catalogue.Intel)]; ok {
		commands = append(commands, []string{filepath.Join(ocloc.Root, "bin", "ocloc"), "--help"})
	}
	for _, command := range commands {
		if _, _, err := runTool(ctx, nil, command[0], command[1:]...); err != nil {
			r.add(Error, fmt.Sprintf("A tool of the toolchain does not run: %v", err),
				"Install what it lacks, or name another installation in MODULE.bazel. If it has moved, run bazel clean --expunge.")
		}
	}
}
