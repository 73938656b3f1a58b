package pass

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// inputs are the files that a pass may read besides its source.
type inputs struct {
	declared, readable, toolchainDirs []string
	unused                            string
	hasTargetMacros                   bool
}

// identify sorts the files that a compiler has read into the action's inputs, by Bazel's names, and the others.
func (p *pass) identify(read []string) (used map[string]bool, others []string) {
	known := map[string]bool{}
	for _, path := range slices.Concat([]string{p.source, p.header, p.footer, p.pch}, p.declared, p.readable) {
		known[path] = true
	}
	used, trusted := make(map[string]bool, len(read)), p.toolchainTest()
	var byRealPath map[string][]string
	for _, path := range read {
		path = plan.Normalize(path)
		if used[path] {
			continue
		}
		if used[path] = true; known[path] {
			continue
		}
		var names []string
		if !trusted(path) {
			if byRealPath == nil {
				byRealPath = map[string][]string{}
				for name := range known {
					byRealPath[realPath(name)] = append(byRealPath[realPath(name)], name)
				}
			}
			names = byRealPath[realPath(path)]
		}
		for _, name := range names {
			used[name] = true
		}
		if names == nil {
			others = append(others, path)
		}
	}
	return used, others
}

// toolchainTest returns a test for the headers of the compiler, the toolkits and the C++ toolchain, which no target declares.
func (p *pass) toolchainTest() func(path string) bool {
	dirs := slices.Concat(p.Options.Values("-internal-isystem", "-internal-externc-isystem", "-idirafter", "-resource-dir"), p.toolchainDirs, []string{p.Root, p.TempDir})
	for i, dir := range dirs {
		dirs[i] = plan.Normalize(dir) + "/"
	}
	return func(path string) bool { return plan.HasPrefix(path+"/", dirs...) }
}

// checkUndeclared fails if the compiler read a file of the workspace that Bazel does not watch
// for this action, which only a sandbox would otherwise prevent, and then only for a relative path.
func (p *pass) checkUndeclared(others []string) error {
	var undeclared, outside []string
	for _, path := range slices.DeleteFunc(slices.Clone(others), p.toolchainTest()) {
		if filepath.IsLocal(path) || p.isInWorkspace(realPath(path)) {
			undeclared = append(undeclared, path)
		} else {
			outside = append(outside, path)
		}
	}
	if len(undeclared) > 0 {
		return fmt.Errorf("undeclared inclusion(s) in rule '%s':\n%s includes files that are not in its srcs or hdrs, or in the hdrs of a dependency:\n  %s\nList each in srcs or hdrs, or add the library that has it to deps",
			p.Label, p.source, strings.Join(undeclared, "\n  "))
	}
	// The host pass speaks for all.
	if len(outside) > 0 && p.target == "" {
		fmt.Fprintf(os.Stderr, "warning: %s includes %s, which lies outside the workspace and the toolchains. "+
			"Bazel will not rebuild when it changes; declare its directory with new_local_repository.\n", p.source, outside[0])
	}
	return p.checkUndeclaredTesters(others)
}

// listUnused tells Bazel which declared inputs the compiler did not read, so
// that editing them does not repeat the action.
func (p *pass) listUnused(read []string) error {
	used, others := p.identify(read)
	if err := p.checkUndeclared(others); err != nil {
		return err
	}
	used[p.source], used[p.pch], used[p.targetMacros], used[""] = true, p.used != "", p.hasTargetMacros, true
	var unused strings.Builder
	for _, path := range append(p.declared, p.pch, p.targetMacros) {
		if !used[path] {
			unused.WriteString(path + "\n")
		}
	}
	return action.WriteFile(p.unused, unused.String())
}

// isInWorkspace reports whether a real path lies in the tree that the source comes from.
func (p *pass) isInWorkspace(path string) bool {
	root, found := strings.CutSuffix(realPath(p.source), "/"+p.source)
	return found && strings.HasPrefix(path, root+"/")
}

func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	if real, err := filepath.EvalSymlinks(absolute); err == nil {
		return real
	}
	return absolute
}
