package convert

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
)

// Bazel lets the compiler see only the files that a rule lists, and CMake does not
// know which headers a source includes. This file finds them with Gazelle's scanner.

// included is what the sources of a unit include.
type included struct {
	// headers are files of the workspace, included under any condition.
	headers []string
	// orderMatters says that some name is in two directories of the include path.
	orderMatters bool
	// shadowedByRoot holds the names that Bazel would find at the workspace's root, which it searches first, and CMake elsewhere.
	shadowedByRoot []string
	// foreignDirs holds the directories outside the workspace whose headers no label provides.
	foreignDirs []string
	// exportsDeviceCode says that a file has SYCL_EXTERNAL, so kernels in other targets may call into this one.
	exportsDeviceCode bool
}

// A source is a scanned file.
type source struct {
	outline *cpp.Outline
	// facts hold if every condition is true. They are empty if the file could not be scanned.
	facts        cpp.Facts
	syclExternal bool
}

// scan parses a file, or returns what an earlier call found.
func (c *converter) scan(file string) *source {
	if c.sources[file] != nil {
		return c.sources[file]
	}
	s := &source{}
	c.sources[file] = s
	text, err := cpp.ReadFile(file)
	if err == nil {
		s.outline, err = cpp.Parse(text)
	}
	if err != nil {
		c.noteLoss("These files are too large or malformed to scan. Add the headers that they include to their rules", file)
		return s
	}
	s.facts = s.outline.Evaluate(cpp.Environment{Passes: cpp.Host, Lookup: unknownMacro})
	s.syclExternal = strings.Contains(text, "SYCL_EXTERNAL")
	return s
}

func unknownMacro(name string) (cpp.Macro, bool) {
	return cpp.Macro{Name: name, Defined: cpp.Maybe, Opaque: true}, true
}

// A search finds headers as one unit's compiler does.
type search struct {
	*converter
	unit *unit
	// onPath holds the files that each name has in the directories of the include path.
	onPath map[string][]string
}

// find returns the files that an include may name. The compiler takes the first, and #include_next the others.
func (s *search) find(include cpp.Include, from string) []string {
	if own := cmdline.Absolute(filepath.Dir(from), include.Name); (!include.Angled || filepath.IsAbs(include.Name)) && isFile(own) {
		return []string{own}
	}
	files, known := s.onPath[include.Name]
	if !known {
		for _, dir := range s.unit.includes {
			if file := filepath.Join(dir.Path, include.Name); isFile(file) {
				files = add(files, file)
			}
		}
		s.onPath[include.Name] = files
		s.unit.orderMatters = s.unit.orderMatters || len(files) > 1
	}
	if atRoot := filepath.Join(s.root, include.Name); !include.Angled && len(files) > 0 && s.includedAs(files[0]) != s.includedAs(atRoot) && isFile(atRoot) {
		s.unit.shadowedByRoot = add(s.unit.shadowedByRoot, include.Name)
	}
	return files
}

// walk visits each file of the workspace that some files reach by the includes that
// visit returns, and returns the names of the includes that lead out of the workspace.
func (s *search) walk(starts []string, visit func(file string) []cpp.Include) (outside []string) {
	seen := map[string]bool{}
	var pending []string
	follow := func(includes []cpp.Include, from string) {
		for _, include := range includes {
			files := s.find(include, from)
			for _, file := range files {
				if rel, inside := s.locate(file); inside && !seen[file] && hasLabel(rel) {
					seen[file], pending = true, append(pending, file)
				}
			}
			if len(files) == 0 || filepath.IsAbs(s.includedAs(files[0])) {
				outside = add(outside, include.Name)
			}
		}
	}
	for _, name := range starts {
		follow([]cpp.Include{{Name: name, Angled: true}}, "")
	}
	for ; len(pending) > 0; pending = pending[1:] {
		follow(visit(pending[0]), pending[0])
	}
	return outside
}

// guesses returns all that a computed include, such as "#include CONFIG", could name: the
// value of a macro, or any header beside the file or below a directory of the include path.
func (s *search) guesses(file string, macros []cpp.Macro) (includes []cpp.Include) {
	for _, m := range macros {
		includes = append(includes, cpp.Include{Name: strings.Trim(m.Body, `"<>`)})
	}
	for _, dir := range append([]cmake.Include{{Path: filepath.Dir(file)}}, s.unit.includes...) {
		if _, inside := s.locate(dir.Path); inside {
			s.converter.walk(dir.Path, func(header string) {
				if isHeader(header) {
					includes = append(includes, cpp.Include{Name: header})
				}
			})
		}
	}
	return includes
}

// macros returns those that a unit's command defines.
func (u *unit) macros() (macros []cpp.Macro) {
	for _, define := range u.defines {
		macros = append(macros, cpp.ParseDefine(define))
	}
	for _, f := range slices.Concat(u.flags["C"], u.flags["CXX"]) {
		if f.Name == "-D" {
			macros = append(macros, cpp.ParseDefine(f.Operand))
		} else if f.Name == "-U" {
			macros = append(macros, cpp.Macro{Name: f.Operand})
		}
	}
	return macros
}

// scanTargets finds the headers of each unit, and the labels for those outside the workspace.
func (c *converter) scanTargets() {
	var linked []string
	for _, t := range c.targets {
		linked = add(linked, t.labels...)
	}
	for _, t := range c.targets {
		for _, u := range t.units {
			s := &search{c, u, map[string][]string{}}
			for _, name := range s.usedOutside(s.findHeaders()) {
				s.provide(name, linked)
			}
		}
	}
}

// findHeaders lists every header that the unit may include. One too many does no harm, so conditions are
// ignored. It returns, for each macro that those files define, the files that do.
func (s *search) findHeaders() (definers map[string][]string) {
	u, guessed := s.unit, false
	definers = map[string][]string{}
	// A header that the target lists may be there for dependents that the project does not have.
	starts := slices.Clone(u.entryFiles)
	if u == u.target.units[0] {
		starts = append(starts, slices.DeleteFunc(slices.Clone(u.target.Files), func(file string) bool { return !isHeader(file) })...)
	}
	for _, file := range starts {
		if filepath.IsAbs(file) && !isFile(file) {
			s.noteLoss("These headers have not been generated yet, so no rule has them. Build their targets with CMake, and import again", file)
		}
	}
	s.walk(starts, func(file string) []cpp.Include {
		if rel := s.use(file); !slices.Contains(u.srcs, rel) {
			u.headers = append(u.headers, rel)
		}
		scanned := s.scan(file)
		u.exportsDeviceCode = u.exportsDeviceCode || scanned.syclExternal
		for _, m := range scanned.facts.Defines {
			definers[m.Name] = append(definers[m.Name], file)
		}
		includes := slices.Concat(scanned.facts.Includes, scanned.facts.Inactive)
		if !guessed && slices.ContainsFunc(includes, func(i cpp.Include) bool { return i.Computed }) {
			guessed, includes = true, append(includes, s.guesses(file, append(u.macros(), scanned.facts.Defines...))...)
		}
		return includes
	})
	return definers
}

// usedOutside returns the headers outside the workspace that the unit includes. A dependency too many
// could fail the build, so conditions count here. A macro that another file defines may have any value.
func (s *search) usedOutside(definers map[string][]string) []string {
	env := cpp.Environment{Passes: cpp.PlainC, Macros: s.unit.macros()}
	if s.unit.sycl {
		env.Passes = cpp.SYCL
	} else if s.unit.flags["CXX"] != nil {
		env.Passes = cpp.PlainCxx
	}
	return s.walk(s.unit.entryFiles, func(file string) []cpp.Include {
		env.Lookup = func(name string) (cpp.Macro, bool) {
			m, _ := unknownMacro(name)
			return m, slices.ContainsFunc(definers[name], func(definer string) bool { return definer != file })
		}
		if outline := s.scan(file).outline; outline != nil {
			return outline.Evaluate(env).Includes
		}
		return nil
	})
}

// provide gives the unit a header from outside the workspace. linked holds the labels that any link command asks for.
func (s *search) provide(header string, linked []string) {
	t, files := s.unit.target, s.onPath[header]
	switch label := labelOfHeader(header); {
	case label == "" && len(files) > 0:
		for _, dir := range s.unit.includes {
			if filepath.Join(dir.Path, header) == files[0] {
				s.unit.foreignDirs = add(s.unit.foreignDirs, dir.Path)
			}
		}
	case label == "", label == syclRuntime && (s.unit.sycl || s.unit.flags["CXX"] == nil), label == openMP:
	case label == oneMKL && slices.ContainsFunc(linked, isMKL):
		// The header is for all of oneMKL, and the link commands say which parts are used.
		if !slices.ContainsFunc(t.labels, isMKL) {
			t.labels = add(t.labels, slices.DeleteFunc(slices.Clone(linked), func(l string) bool { return !isMKL(l) })...)
		}
	case label == syclRuntime, label == oneDPL, label == intelMath, len(files) > 0, slices.Contains(linked, label):
		t.labels = add(t.labels, label)
	}
}

func isMKL(label string) bool { return strings.HasPrefix(label, oneMKL) }
