package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
)

// A project is a directory with both builds. The exported fields come from its
// optional benchmark.json, which README.md describes.
type project struct {
	Edit              string    `json:"edit"`
	SYCLFlagsVariable string    `json:"sycl_flags_variable"`
	CMakeArgs         []string  `json:"cmake_args"`
	BazelTargets      []string  `json:"bazel_targets"`
	Programs          []program `json:"programs"`
	KernelSeconds     string    `json:"kernel_seconds"`

	dir           string
	files         map[string]string
	executables   []string
	digest        string
	kernelSeconds *regexp.Regexp
}

// A program is an executable that both builds make.
type program struct {
	CMake string   `json:"cmake"` // its path in CMake's build directory
	Bazel string   `json:"bazel"` // its path in bazel-bin
	Args  []string `json:"args"`
}

var kernelFile = regexp.MustCompile(`\b(parallel_for|single_task)\b`)

func loadProject(dir string) (*project, error) {
	p := &project{files: map[string]string{}}
	var err error
	if p.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := p.readFiles(); err != nil {
		return nil, fmt.Errorf("reading the project %s: %w", dir, err)
	}
	return p, p.interpret(dir)
}

// generatedProject returns a case whose files small.go or large.go writes.
func generatedProject(name string, files map[string]string) (*project, error) {
	p := &project{dir: name, files: files}
	return p, p.interpret(name)
}

// interpret checks the project's files and fills in the rest.
func (p *project) interpret(dir string) error {
	var err error
	if _, ok := p.files["CMakeLists.txt"]; !ok {
		return fmt.Errorf("%s has no CMakeLists.txt", dir)
	}
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(p.files["benchmark.json"], "{}")))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(p); err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(dir, "benchmark.json"), err)
	}
	if p.KernelSeconds != "" {
		if p.kernelSeconds, err = regexp.Compile(p.KernelSeconds); err != nil || p.kernelSeconds.NumSubexp() != 1 {
			return fmt.Errorf("kernel_seconds %q is not a regular expression with one group", p.KernelSeconds)
		}
	}
	if p.BazelTargets == nil {
		p.BazelTargets = []string{"//..."}
	}

	digest, hasBuildFile := sha256.New(), false
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		fmt.Fprintf(digest, "%q %q", name, p.files[name])
		hasBuildFile = hasBuildFile || strings.TrimSuffix(filepath.Base(name), ".bazel") == "BUILD"
		if p.Edit == "" && slices.Contains([]string{".cpp", ".cc", ".cxx"}, filepath.Ext(name)) && kernelFile.MatchString(p.files[name]) {
			p.Edit = name
		}
	}
	p.digest = fmt.Sprintf("%.8x", digest.Sum(nil))
	if !hasBuildFile {
		return fmt.Errorf("%s has no BUILD file", dir)
	}
	if _, ok := p.files[p.Edit]; !ok {
		return fmt.Errorf(`%s has no kernel file %q to edit: name one as "edit" in benchmark.json`, dir, p.Edit)
	}
	return nil
}

// readFiles loads the project, less its history and earlier builds.
func (p *project) readFiles() error {
	root := os.DirFS(p.dir)
	return fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := fs.Stat(root, name)
		if entry.IsDir() {
			if _, err := fs.Stat(root, filepath.Join(name, "CMakeCache.txt")); name != "." && (err == nil || entry.Name() == ".git") {
				return fs.SkipDir
			}
		}
		if err != nil || !info.Mode().IsRegular() {
			return nil // a directory, or a link such as bazel-out
		}
		if info.Mode()&0o100 != 0 {
			p.executables = append(p.executables, name)
		}
		data, err := fs.ReadFile(root, name)
		p.files[name] = string(data)
		return err
	})
}

// copyTo gives a build its own copy of the project, unless it has one.
func (p *project) copyTo(work, name string) (string, error) {
	return cache.Dir(work).Ensure(name, func(dir string) error {
		err := cache.WriteFiles(dir, p.files)
		for _, name := range p.executables {
			err = errors.Join(err, os.Chmod(filepath.Join(dir, name), 0o755))
		}
		return errors.Join(err, p.editIn(dir))
	})
}

// editIn changes a kernel in a copy of the project to one that no cache has
// seen. Editing a comment would flatter Bazel, which stops at unchanged objects.
func (p *project) editIn(dir string) error {
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s\nvoid benchmark_edit(sycl::queue& queue, int* out) { queue.single_task([=] { *out = %d; }); }\n",
		p.files[p.Edit], 1e9+time.Now().UnixMicro()%1e9)
	return os.WriteFile(filepath.Join(dir, p.Edit), text.Bytes(), 0o644)
}
