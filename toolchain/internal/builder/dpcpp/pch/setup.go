package pch

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// The macros and include directories of a pass may change what the header's
// files say. The index rules that out for nearly all of them. For the rest the
// preprocessor reads the files again, and must print what it printed before.

// A setup holds the macros that a pass has defined by the time that it reads the header.
type setup struct {
	index    *Index
	given    map[string]string // the #define line of each macro of the compiler and the command line
	replayed []line            // the user's definitions that the header's files mention
}

func newSetup(index *Index) *setup {
	return &setup{index: index, given: map[string]string{}}
}

// note takes a #define or #undef of the command line or the user.
func (s *setup) note(name string, l line) *Refusal {
	defines := strings.HasPrefix(l.text, "#define")
	switch x := s.index; {
	case l.file.origin == commandLine && defines:
		s.given[name] = l.text
	case l.file.origin == commandLine:
		delete(s.given, name)
	case !x.mentions(name):
	case !defines && (has(s.given, name) || x.defines(name)), defines && has(x.Macros, name) && x.Macros[name] != l.text:
		return refuse(includeFirst, "%s changes the macro %s, which the precompiled headers also set", l.place(), name)
	case defines:
		s.replayed = append(s.replayed, l)
	}
	return nil
}

// mentions reports whether a macro could change the header's text.
func (x *Index) mentions(macro string) bool {
	// The libraries also form names with these prefixes by token pasting.
	return has(x.Names, macro) || plan.HasPrefix(macro, "__SYCL_", "_GLIBCXX_USE", "__GLIBC_USE")
}

// check says how the setup changes the header, if it does.
func (s *setup) check(c *plan.Compiler, options plan.Job) *Refusal {
	x := s.index
	var suspects []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(sortedKeys(s.given), sortedKeys(x.Predefined))))) {
		if s.given[name] == x.Predefined[name] || !x.mentions(name) {
			continue
		}
		if has(x.Macros, name) && x.Macros[name] != s.given[name] {
			return refuse(shareFlags, "the command line changes the macro %s, which the precompiled headers also set", name)
		}
		suspects = append(suspects, fmt.Sprintf("the macro %s on the command line", name))
	}
	var replay strings.Builder
	for _, l := range s.replayed {
		name, _ := macroName(l.text)
		suspects = append(suspects, fmt.Sprintf("the macro %s from %s", name, l.place()))
		replay.WriteString(l.text + "\n")
	}
	if found := x.found(options); !slices.Equal(found, x.Found) {
		found = slices.DeleteFunc(found, func(path string) bool { return slices.Contains(x.Found, path) })
		suspects = append(suspects, strings.Join(append([]string{"an include directory"}, found[:min(1, len(found))]...), " with "))
	}
	if len(suspects) == 0 {
		return nil
	}

	path := c.Temp("replay.h")
	err := os.WriteFile(path, []byte(replay.String()), 0o666)
	digest := ""
	if err == nil {
		digest, err = x.reread(c, options.WithoutPairs(includeFlags...).With("-include", path), func(l line) {
			if l.enters && l.file.origin != commandLine && !has(x.Read, l.file.path) {
				x.copies = append(x.copies, l.file.path)
			}
		})
	}
	if err == nil && digest == x.Digest {
		return nil
	}
	return refuse("Remove it, or give it to a sycl_precompiled_header that the target names.",
		"the precompiled headers would say something else with %s", strings.Join(suspects, " or "))
}

// reread preprocesses the header, shows visit every line, and returns a digest of those that are the header's.
func (x *Index) reread(c *plan.Compiler, options plan.Job, visit func(line)) (string, error) {
	source := c.Temp("counter.cpp")
	if err := os.WriteFile(source, []byte("__COUNTER__\n"), 0o666); err != nil {
		return "", err
	}
	digest, started := fnv.New128a(), false
	err := preprocess(c, x.selecting(options).With("-include", x.Source), source, placesOf(c, options), func(l line) bool {
		started = started || l.file.path == x.Source
		if started && !l.enters {
			digest.Write([]byte(l.text + "\n"))
		}
		visit(l)
		return true
	})
	if err == nil && !started {
		err = errUnrecognised
	}
	return fmt.Sprintf("%x", digest.Sum(nil)), err
}

// found lists the files in the user's directories that a directive of the
// header spells, be it to include them or to ask whether they exist.
func (x *Index) found(options plan.Job) []string {
	byTop := map[string][]string{}
	for _, spelling := range sortedKeys(x.Spellings) {
		top, _, _ := strings.Cut(spelling, "/")
		byTop[top] = append(byTop[top], spelling)
	}
	var found []string
	seen := set{}
	for _, dir := range append(sortedKeys(x.Directories), directories(options)...) {
		entries, _ := os.ReadDir(dir) // a directory that is not there holds nothing
		spellings := slices.Concat(byTop["."], byTop[".."])
		for _, entry := range entries {
			spellings = append(spellings, byTop[entry.Name()]...)
		}
		for _, spelling := range spellings {
			path := plan.Normalize(filepath.Join(dir, spelling))
			if info, err := os.Stat(path); err == nil && !info.IsDir() && !seen[path] {
				found, seen[path] = append(found, path), true
			}
		}
	}
	return found
}

// CheckSetup says how the macros and include directories of a pass would
// change a header that comes before all of the source.
func (x *Index) CheckSetup(c *plan.Compiler, options plan.Job) *Refusal {
	s := newSetup(x)
	err := preprocess(c, options.WithoutPairs(includeFlags...), os.DevNull, placesOf(c, options), func(l line) bool {
		if name, ok := macroName(l.text); ok {
			s.note(name, l)
		}
		return true
	})
	if err != nil {
		return &Refusal{Reason: err.Error()}
	}
	return s.check(c, options)
}

// CheckIntegration says why a host pass must read its integration header before the precompiled one. It is
// given the macros that the integration header defines, and the types that it declares on behalf of functions.
func (x *Index) CheckIntegration(macros, types []string) *Refusal {
	for _, name := range macros {
		if !has(x.Predefined, name) && x.mentions(name) {
			return refuse("Give the host and the devices the same -O flag.", "the device pass asks the host to define %s, which the precompiled headers test", name)
		}
	}
	for _, name := range types {
		if x.Classes[name] && !strings.Contains(x.KernelNames, " "+name+";") {
			return refuse("Declare that class outside the function.", "%s may declare the kernel name %s inside a function", x.Named, name)
		}
	}
	return nil
}
