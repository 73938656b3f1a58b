package cmdline

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
)

// CMake and Meson write files for unity builds and precompiled headers. Each does
// nothing but include the user's own files, which are what the rules need.

var (
	unitySource = regexp.MustCompile(`\.dir/Unity/unity_[^/]*$|\.p/[^/]*-unity\d*\.\w+$`)
	pchFile     = regexp.MustCompile(`(^|/)cmake_pch\.[^/]*$`)
)

// IsPCHFile reports whether CMake wrote a file in order to precompile headers.
func IsPCHFile(file string) bool { return pchFile.MatchString(file) }

func includedBy(file string) (names []string, err error) {
	text, err := cpp.ReadFile(file)
	if outline, err := cpp.Parse(text); err == nil {
		for _, inc := range outline.Evaluate(cpp.Environment{Passes: cpp.All}).Includes {
			names = append(names, inc.Name)
		}
	}
	return names, err
}

// UserSources returns the user's sources that a compiled file stands for. That is the
// file itself, unless the build system wrote it. The compiler runs in dir.
func UserSources(dir, file string) (sources []string, err error) {
	if IsPCHFile(file) {
		return nil, nil
	} else if !unitySource.MatchString(file) {
		return []string{file}, nil
	}
	sources, err = includedBy(file)
	for i, name := range sources {
		sources[i] = Absolute(dir, name)
	}
	return sources, err
}

// CutPrecompiled takes out of some arguments those that load CMake's precompiled header, and
// returns the user's headers in it. Each is a path, or a name to find on the include path.
func CutPrecompiled(dir string, args []string) (rest, headers []string, err error) {
	for _, word := range args {
		if !IsPCHFile(word) {
			rest = append(rest, word)
			continue
		}
		for len(rest) > 0 && slices.Contains([]string{"-Winvalid-pch", "-Xclang", "-include", "-include-pch"}, rest[len(rest)-1]) {
			rest = rest[:len(rest)-1]
		}
		if ext := filepath.Ext(word); ext == ".h" || ext == ".hxx" {
			headers, err = includedBy(Absolute(dir, word))
		}
	}
	return rest, headers, err
}
