// Package cmake asks CMake and CTest what a configured build directory holds:
// its targets, how each is compiled and linked, and its tests.
//
// It is the first step of the command import-cmake, and knows nothing of Bazel.
// Package convert turns its answer into BUILD files.
package cmake

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Project is one configuration of a build directory. All its paths are absolute.
type Project struct {
	SourceDir, BuildDir string
	// Config is the build type, such as "Release". It may be empty.
	Config string
	// OtherConfigs are the further build types of a multi-configuration generator.
	OtherConfigs []string
	// Installs says that the project has install() rules.
	Installs bool
	Targets  []*Target
	Tests    []Test
}

// The types of target, as CMake names them.
const (
	Executable = "EXECUTABLE"
	Static     = "STATIC_LIBRARY"
	Shared     = "SHARED_LIBRARY"
	Module     = "MODULE_LIBRARY"
	Object     = "OBJECT_LIBRARY"
	Custom     = "UTILITY"
)

// A Target is a program, a library or a custom target.
type Target struct {
	Name, Type string
	// Project is the name in the nearest project() command.
	Project string
	// Dir holds the CMakeLists.txt that defines the target.
	Dir string
	// Artifacts are the files that it makes: the objects of an object library, and otherwise one file.
	Artifacts []string
	Groups    []Group
	// Files are all that it lists as sources, with headers and the objects of object libraries.
	Files []string
	// Link holds the flags and libraries of its link command, in order. Static
	// and object libraries have none.
	Link []string
	// Prerequisites lists the targets that are built before it. CMake does not say which
	// of them it links, and where static libraries form a cycle it leaves an edge out.
	Prerequisites []*Target
}

// A Group is those sources of a target that have the same compile command.
type Group struct {
	// Language is CMake's name for it, such as C, CXX or Fortran.
	Language, Compiler string
	// Dir is where the compiler runs.
	Dir      string
	Sources  []string
	Flags    []string
	Defines  []string
	Includes []Include
	// Precompiled lists the headers of target_precompile_headers. Each is a path,
	// or a name such as "vector" to find on the include path.
	Precompiled []string
}

// An Include is a directory of the include path.
type Include struct {
	Path     string
	IsSystem bool
}

// A Build is a configured build directory.
type Build struct {
	SourceDir string
	dir       string
	cache     map[string]string
}

// Open reads the cache of a build directory, and changes nothing.
func Open(dir string) (*Build, error) {
	text, err := os.ReadFile(filepath.Join(dir, "CMakeCache.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no CMakeCache.txt, so it is not a build directory; make one with \"cmake -S SOURCE_DIR -B BUILD_DIR\"", dir)
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a build directory of CMake: %w", dir, err)
	}
	b := &Build{cache: map[string]string{}}
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		name, _, _ := strings.Cut(key, ":")
		b.cache[name] = value
	}
	b.SourceDir, b.dir = b.cache["CMAKE_HOME_DIRECTORY"], b.cache["CMAKE_CACHEFILE_DIR"]
	switch {
	case b.SourceDir == "":
		return nil, fmt.Errorf("CMake did not finish configuring %s; run \"cmake -S SOURCE_DIR -B BUILD_DIR\" again", dir)
	case !sameFile(dir, b.dir):
		return nil, fmt.Errorf("%s was configured as %s, and CMake cannot use a moved or copied build directory; configure a new one", dir, b.dir)
	case sameFile(dir, b.SourceDir):
		return nil, fmt.Errorf("%s is both the source and the build directory, so generated files look like sources; configure with \"cmake -B build\" in a clean tree", dir)
	}
	return b, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Read has CMake configure the directory again and describe it. Nothing is built.
func (b *Build) Read() (*Project, error) {
	p, err := b.readTargets()
	if err != nil {
		return nil, err
	}
	p.Tests, err = b.readTests(p.Config)
	return p, err
}

// program returns the cmake or ctest that configured the build. If that is gone, it is the one on the PATH.
func (b *Build) program(variable, name string) (string, error) {
	if path, err := exec.LookPath(b.cache[variable]); err == nil {
		return path, nil
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is neither at %s nor on the PATH; install CMake 3.20 or later", name, b.cache[variable])
	}
	return path, nil
}

// output runs a program in a directory with some more variables, and returns what it prints.
func output(dir string, variables []string, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), variables...)
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, strings.TrimSpace(stderr.String()))
	}
	return out, nil
}
