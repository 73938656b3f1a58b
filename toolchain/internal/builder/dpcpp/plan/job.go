package plan

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Job is one command line, program first.
type Job []string

// Runs reports whether the job's program has the given file name.
func (j Job) Runs(tool string) bool {
	return filepath.Base(j[0]) == tool
}

// IsDevicePass reports whether the job compiles source code for a device.
func (j Job) IsDevicePass() bool {
	return slices.Contains(j, "-fsycl-is-device") && j.Value("-x") == "c++"
}

// IsHostPass reports whether the job compiles source code for the host.
func (j Job) IsHostPass() bool {
	return slices.Contains(j, "-fsycl-is-host") && j.Value("-x") == "c++"
}

// Values returns the arguments that follow each use of one of the flags.
func (j Job) Values(flags ...string) []string {
	var values []string
	for i := 1; i+1 < len(j); i++ {
		if slices.Contains(flags, j[i]) {
			i++
			values = append(values, j[i])
		}
	}
	return values
}

// Value returns the argument after the last use of flag, or "".
func (j Job) Value(flag string) string {
	values := j.Values(flag)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// Joined returns the rest of the last argument that starts with prefix, or "".
func (j Job) Joined(prefix string) string {
	for _, arg := range slices.Backward(j) {
		if value, ok := strings.CutPrefix(arg, prefix); ok {
			return value
		}
	}
	return ""
}

// With returns a copy with more arguments at the end.
func (j Job) With(args ...string) Job {
	return slices.Concat(j, args)
}

// WithDepfile returns a copy of a pass that lists all files it opens, for ReadDepfile.
func (j Job) WithDepfile(path string) Job {
	return j.With("-dependency-file", path, "-MT", "output", "-sys-header-deps")
}

// Without returns a copy that lacks the arguments with one of the prefixes.
func (j Job) Without(prefixes ...string) Job {
	return slices.DeleteFunc(slices.Clone(j), func(arg string) bool { return HasPrefix(arg, prefixes...) })
}

// Only returns the arguments with one of the prefixes.
func (j Job) Only(prefixes ...string) Job {
	return slices.DeleteFunc(slices.Clone(j), func(arg string) bool { return !HasPrefix(arg, prefixes...) })
}

// HasPrefix reports whether a text starts with one of the prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// WithoutPairs returns a copy that lacks the flags and the argument after each.
func (j Job) WithoutPairs(flags ...string) Job {
	var kept Job
	for i := 0; i < len(j); i++ {
		if slices.Contains(flags, j[i]) {
			i++
		} else {
			kept = append(kept, j[i])
		}
	}
	return kept
}

// IncludingFirst returns a copy of a pass that includes a file before those that its flags name.
func (j Job) IncludingFirst(path string) Job {
	// The program and -cc1 stay in front.
	return j[:2].With("-include", path).With(j[2:]...)
}
