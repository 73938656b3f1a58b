package convert

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
)

// A unit is the sources of a target that one rule compiles. They have the same
// macros and include path, and those of one language have the same flags.
type unit struct {
	target *target
	// name is its rule's.
	name string
	sycl bool
	// srcs are paths in the workspace.
	srcs     []string
	defines  []string
	includes []cmake.Include
	// flags holds the other flags, by CMake's name for the language.
	flags map[string][]flag
	// precompiled lists the headers to precompile for SYCL sources.
	precompiled []string
	// resources are the files and targets that the paths in its macros name.
	resources []resource

	// entryFiles are where the search for its headers starts: the absolute paths of its sources, and the headers that flags include.
	entryFiles []string
	included
	// ownHeaders holds the headers that its rule lists, and headerLibraries the rules that list its other headers.
	ownHeaders      headerSet
	headerLibraries []*headerSet
}

// The suffixes by which Bazel tells a file's language.
var (
	sourceSuffixes = map[string][]string{"C": {".c"}, "CXX": {".cpp", ".cc", ".cxx", ".c++", ".C"}, "ASM": {".S", ".s"}}
	headerSuffixes = []string{".h", ".hh", ".hpp", ".hxx", ".h++", ".H", ".inc", ".inl", ".ipp", ".tcc"}
)

func isHeader(file string) bool { return slices.Contains(headerSuffixes, path.Ext(file)) }

func isCode(file string) bool {
	ext := path.Ext(file)
	return isHeader(file) || ext == ".c" || ext == ".sycl" || slices.Contains(sourceSuffixes["CXX"], ext)
}

var optimization = regexp.MustCompile(`^-O[0-3sz]?$`)

// chooseCompilationMode turns CMake's build type into Bazel's "-c opt" or "-c dbg", if
// every source has that mode's flags. It returns the flags that the mode stands for.
func (c *converter) chooseCompilationMode() (modeFlags []string) {
	var common []string
	first := true
	for _, t := range c.targets {
		for _, g := range t.Groups {
			if first {
				common, first = slices.Clone(g.Flags), false
			}
			common = slices.DeleteFunc(common, func(f string) bool { return !slices.Contains(g.Flags, f) })
		}
	}
	switch level := slices.IndexFunc(common, optimization.MatchString); {
	case level >= 0 && slices.Contains(common, "-DNDEBUG"):
		if c.result.Bazelrc = []string{"-c opt"}; common[level] != "-O2" {
			c.result.Bazelrc = append(c.result.Bazelrc, "--copt="+common[level])
		}
		return []string{"-DNDEBUG", common[level]}
	case slices.Contains(common, "-g") && strings.EqualFold(c.project.Config, "Debug"):
		c.result.Bazelrc = []string{"-c dbg"}
		return []string{"-g"}
	}
	return nil
}

// readGroups makes a target's units. There is at least one, which may have no sources.
func (c *converter) readGroups(t *target, modeFlags []string) {
	for _, g := range t.Groups {
		// Bazel puts the mode's flags first, so each goes together with the earlier flags that it overrides.
		for _, word := range modeFlags {
			i := slices.Index(g.Flags, word)
			g.Flags = append(slices.DeleteFunc(slices.Clone(g.Flags[:i]), func(earlier string) bool {
				return word == "-DNDEBUG" && earlier == "-UNDEBUG" || optimization.MatchString(word) && optimization.MatchString(earlier)
			}), g.Flags[i+1:]...)
		}
		if sourceSuffixes[g.Language] == nil {
			c.leaveOut(t, "they have sources in a language other than C, C++ and assembly. Write their rules by hand", g.Language)
			continue
		}
		u := c.readGroup(t, g)
		if !slices.ContainsFunc(t.units, func(other *unit) bool { return other.takeSourcesOf(u) }) {
			t.units = append(t.units, u)
		}
	}
	// A SYCL unit goes first, so that a program with kernels is a sycl_binary.
	if i := slices.IndexFunc(t.units, func(u *unit) bool { return u.sycl }); i > 0 {
		t.units[0], t.units[i] = t.units[i], t.units[0]
	} else if t.units == nil {
		t.units = []*unit{{target: t}}
	}
	t.units[0].name = t.Name
	for _, u := range t.units[1:] {
		u.name = c.buildFile(t.pkg).newName(t.Name + "_part")
	}
}

// takeSourcesOf takes the sources of another unit, if one rule can compile both.
func (u *unit) takeSourcesOf(other *unit) bool {
	for language, flags := range other.flags {
		own, has := u.flags[language]
		switch {
		case !slices.Equal(u.defines, other.defines) || !slices.Equal(u.includes, other.includes):
			return false
		case has && !slices.Equal(own, flags), language == "CXX" && has && (u.sycl != other.sycl || !slices.Equal(u.precompiled, other.precompiled)):
			return false
		case !has && (language == "ASM" || u.flags["ASM"] != nil): // Bazel has no attribute for the flags of assembly alone.
			return false
		}
		u.flags[language] = flags
	}
	u.sycl, u.precompiled = u.sycl || other.sycl, add(u.precompiled, other.precompiled...)
	u.srcs, u.entryFiles = append(u.srcs, other.srcs...), append(u.entryFiles, other.entryFiles...)
	u.resources = add(u.resources, other.resources...)
	return true
}

// readGroup makes a unit of the sources that share one compile command.
func (c *converter) readGroup(t *target, g cmake.Group) *unit {
	u := &unit{target: t, sycl: cmdline.IsSYCL(g.Compiler, g.Flags) && g.Language != "ASM", entryFiles: slices.Concat(g.Sources, g.Precompiled)}
	language := g.Language
	if u.sycl || slices.Contains(g.Flags, "-xc++") || slices.Contains(cmdline.Parse(g.Flags), flag{Name: "-x", Operand: "c++"}) {
		language = "CXX"
	}
	for _, source := range g.Sources {
		c.addSource(u, source, language)
	}
	for _, define := range g.Defines {
		u.defines = append(u.defines, c.relocateMacro(u, define))
	}
	for _, include := range g.Includes {
		u.includes = add(u.includes, cmake.Include{Path: filepath.Clean(include.Path), IsSystem: include.IsSystem})
	}

	flags := []flag{}
	for _, header := range g.Precompiled {
		if u.sycl {
			u.precompiled = append(u.precompiled, c.includedAs(header))
		} else {
			flags = append(flags, flag{Name: "-include", Operand: c.includedAs(header)})
		}
	}
	all := cmdline.Parse(g.Flags)
	if u.sycl {
		all = c.deviceFlags(all)
	}
	for _, f := range all {
		if f, keep := c.readFlag(u, f, g.Dir, language); keep {
			flags = append(flags, f)
		}
	}
	// With no flag, today's compilers take C++17, but Bazel's toolchain may ask for an older standard.
	if language == "CXX" && !u.sycl && !slices.ContainsFunc(flags, func(f flag) bool { return strings.Contains(f.Name, "-std=") }) {
		flags = append(flags, flag{Name: "-std=gnu++17"})
	}
	// The compiler searches system directories last.
	system := slices.DeleteFunc(slices.Clone(u.includes), func(i cmake.Include) bool { return !i.IsSystem })
	u.includes = append(slices.DeleteFunc(u.includes, func(i cmake.Include) bool { return i.IsSystem }), system...)
	u.flags = map[string][]flag{language: flags}
	return u
}

// readFlag returns a flag as the unit's rule takes it, unless the rule says the same in another way or cannot have it.
func (c *converter) readFlag(u *unit, f flag, dir, language string) (flag, bool) {
	switch {
	case provided.MatchString(f.Name):
	case f.Name == "-I" || f.Name == "-iquote" || f.Name == "-isystem" || f.Name == "-idirafter":
		u.includes = add(u.includes, cmake.Include{Path: cmdline.Absolute(dir, f.Operand), IsSystem: f.Name == "-isystem" || f.Name == "-idirafter"})
	case f.Name == "-include" || f.Name == "-imacros":
		if abs := cmdline.Absolute(dir, f.Operand); isFile(abs) {
			f.Operand = abs
		}
		u.entryFiles = append(u.entryFiles, f.Operand)
		return flag{Name: f.Name, Operand: c.includedAs(f.Operand)}, true
	case f.Name == "-D" || f.Name == "-U":
		return flag{Name: f.Name, Operand: c.relocateMacro(u, f.Operand)}, true
	case f.IsOpenMP():
		u.target.labels = add(u.target.labels, openMP)
		if !u.sycl || strings.Contains(f.Name, "=") {
			f.Name = "-fopenmp"
		}
		return f, true
	case mklFlag.MatchString(f.Name):
		u.target.labels = add(u.target.labels, oneMKL)
		c.noteMKLInterface(u.target, f.Name)
	case f.Name == "-Werror":
		c.noteLoss("-Werror was left out of these targets, as Bazel's toolchain turns on other warnings. "+
			"To have it again, add treat_warnings_as_errors to their features", u.target.Name)
	case unsupported.MatchString(f.Name):
		c.loseFlag(u.target, f, unsupportedFlags)
	case strings.Contains(f.String(), c.project.SourceDir), strings.Contains(f.String(), c.project.BuildDir):
		c.loseFlag(u.target, f, "These flags were left out, because they name a file that Bazel does not know of. "+
			"If you need one, add the flag to the rule's copts, and the file to its additional_compiler_inputs")
	case u.sycl:
		return f, true
	default:
		return c.forHostCompiler(u.target, f, language)
	}
	return f, false
}

const unsupportedFlags = "These flags were left out, because they choose link-time optimization, another compiler, linker or target, " +
	"or other steps for the compiler. Bazel's toolchains decide those, and the targets usually build without them"

// includedAs returns the name by which Bazel's compiler finds a header that is given by its path or its name.
func (c *converter) includedAs(header string) string {
	if rel, inside := c.locate(header); inside {
		return rel
	}
	return header
}

func (c *converter) relocateMacro(u *unit, define string) string {
	define, resources := c.relocate(define, "", u.target.Name)
	u.resources = add(u.resources, resources...)
	return define
}

// addSource adds a source to a unit, or leaves the unit's target out if no rule can list that source.
func (c *converter) addSource(u *unit, source, language string) {
	switch rel, inside := c.locate(source); {
	case !inside:
		c.leaveOut(u.target, "they have a source outside the workspace. Put MODULE.bazel in a directory above all sources", source)
	case !isFile(source):
		c.leaveOut(u.target, "a source has not been generated yet. Build them with CMake, and import again", source)
	case !hasLabel(rel) || strings.Contains(rel, `"`):
		c.leaveOut(u.target, "the path of a source cannot be part of a label. Rename it", source)
	case slices.Contains(sourceSuffixes[language], path.Ext(rel)):
		u.srcs = append(u.srcs, c.use(source))
	default:
		// Bazel tells the language by the suffix, so a file with the right suffix includes this one.
		wrapper := c.generated(path.Join("by_language", rel+sourceSuffixes[language][0]))
		c.result.Files[wrapper] = fmt.Sprintf("// Bazel tells a file's language by its suffix, and this file gives another the right one.\n#include \"%s\"\n", rel)
		u.srcs = append(u.srcs, wrapper)
	}
}
