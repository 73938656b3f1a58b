package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// A workspace is the Bazel module that gets the BUILD files.
type workspace struct {
	root string
	// modules holds the name by which it knows each module that it depends on.
	modules map[string]string
}

// findWorkspace reads the nearest MODULE.bazel in or above a directory.
func findWorkspace(start string) (*workspace, error) {
	dir, err := filepath.EvalSymlinks(start)
	if err != nil {
		return nil, err
	}
	for !exists(filepath.Join(dir, "MODULE.bazel")) {
		if dir == filepath.Dir(dir) {
			return nil, fmt.Errorf("there is no MODULE.bazel in or above %s; create one at the top of the source tree", start)
		}
		dir = filepath.Dir(dir)
	}
	text, err := os.ReadFile(filepath.Join(dir, "MODULE.bazel"))
	if err != nil {
		return nil, err
	}
	file, err := build.ParseModule("MODULE.bazel", text)
	if err != nil {
		return nil, err
	}
	w := &workspace{root: dir, modules: map[string]string{}}
	for _, dep := range file.Rules("bazel_dep") {
		w.modules[dep.AttrString("name")] = cmp.Or(dep.AttrString("repo_name"), dep.AttrString("name"))
	}
	return w, nil
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

var (
	// onlyDirectives matches a BUILD file that holds nothing but directives for Gazelle.
	onlyDirectives = regexp.MustCompile(`^(\s|# *gazelle:.*)*$`)
	// otherImport matches the directive with which Gazelle would import the project again, and less well.
	otherImport = regexp.MustCompile(`# *gazelle:sycl_compile_commands\b.*\n?`)
)

// write puts files into the workspace: all of them, or none. The only existing file that it changes
// is a BUILD file with nothing but directives for Gazelle, which stay at its top, except for otherImport.
func (w *workspace) write(files map[string]string) error {
	texts, old := map[string]string{}, map[string][]byte{}
	var conflicts []string
	for name, text := range files {
		isBuildFile := path.Base(name) == "BUILD.bazel"
		if plain := strings.TrimSuffix(name, ".bazel"); isBuildFile && !exists(w.path(name)) {
			if info, err := os.Stat(w.path(plain)); err == nil && !info.IsDir() {
				name = plain
			}
		}
		switch existing, err := os.ReadFile(w.path(name)); {
		case !exists(w.path(name)):
			texts[name] = text
		case err == nil && strings.HasSuffix(string(existing), text) && (isBuildFile || len(existing) == len(text)):
			// An earlier import wrote the same.
		case err == nil && isBuildFile && onlyDirectives.Match(existing):
			directives := strings.TrimSpace(otherImport.ReplaceAllString(string(existing), ""))
			texts[name], old[name] = strings.TrimLeft(directives+"\n\n", "\n")+text, existing
		default:
			conflicts = append(conflicts, name)
		}
	}
	if conflicts != nil {
		slices.Sort(conflicts)
		return fmt.Errorf("nothing was written, because the import would overwrite these files:\n    %s\n"+
			"Delete those that an earlier import wrote. Move your own aside, run the command again, and copy your rules into the new files",
			strings.Join(conflicts, "\n    "))
	}

	var created []string
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		err := create(w.path(name), texts[name], &created)
		if err == nil {
			continue
		}
		for _, file := range slices.Backward(created) {
			if undo := os.Remove(file); !errors.Is(undo, fs.ErrNotExist) {
				err = errors.Join(err, undo)
			}
		}
		for earlier, text := range old {
			if now, _ := os.ReadFile(w.path(earlier)); string(now) != string(text) {
				err = errors.Join(err, os.WriteFile(w.path(earlier), text, 0o666))
			}
		}
		return fmt.Errorf("nothing was written: %w", err)
	}
	return nil
}

func (w *workspace) path(name string) string { return filepath.Join(w.root, name) }

// create writes a file, and appends it and the directories above it to created if they are new.
func create(file, text string, created *[]string) error {
	var missing []string
	for name := file; !exists(name); name = filepath.Dir(name) {
		missing = append(missing, name)
	}
	slices.Reverse(missing)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	*created = append(*created, missing...)
	return os.WriteFile(file, []byte(text), 0o666)
}
