// Package compiledb reads from a compile_commands.json what a Bazel build needs
// in order to compile the same sources with the same meaning. Package importer
// makes targets of the result. "The old build" is the build system that wrote the file.
package compiledb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
)

// A Database is what a compile_commands.json says of one workspace.
type Database struct {
	Commands []*Command
	// Bazelrc holds flags for the whole build: architectures and optimization.
	Bazelrc []string
	// Skipped holds the sources that are outside the workspace, or that the
	// old build has yet to generate.
	Skipped []string
	// BuildDirs holds the workspace's directories that CMake or Meson writes.
	BuildDirs []string
	// FromCMake says that CMake wrote the database.
	FromCMake bool
}

// A Command is one compilation. Its paths are relative to the workspace.
type Command struct {
	Source string
	// Target is the old build's name for the program or library that the
	// object goes into, if the entry shows it. Dir is where the compiler ran.
	Target, Dir string
	// SYCL says that the compiler ran as a SYCL compiler, and OpenMP that it had OpenMP on.
	SYCL, OpenMP bool
	// QuoteRoots are searched for "name", and Roots then for both forms.
	QuoteRoots, Roots []string
	// ForeignRoots are the include directories outside the workspace.
	ForeignRoots []string
	// Forced are the operands of -include.
	Forced []string
	// Defines are macros as NAME or NAME=VALUE.
	Defines []string
	// Flags are the other flags to keep; Features, the rules' features that
	// stand for some.
	Flags, Features []string
	// Dropped are the flags that may matter but cannot be carried over.
	Dropped []string
}

// Options returns a text that is the same for commands that may share a rule.
func (c *Command) Options() string {
	return fmt.Sprintf("%t %t %q %q %q %q", c.SYCL, c.OpenMP, c.Defines, c.Flags, c.Features, c.Forced)
}

type entry struct {
	Directory, File, Command, Output string
	Arguments                        []string
}

// ErrMissing says that a database does not exist.
var ErrMissing = errors.New("there is no such file; Meson writes it when it configures, and \"bear -- make\" does for Make")

// Load reads a database. root is the workspace's directory; both are absolute.
func Load(file, root string) (*Database, error) {
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrMissing
	} else if err != nil {
		return nil, errors.Unwrap(err)
	}
	return parse(text, filepath.Dir(file), root)
}

// parse reads the text of a database that lies in dir.
func parse(text []byte, dir, root string) (*Database, error) {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\xef\xbb\xbf"))))
	if start, _ := decoder.Token(); start != json.Delim('[') {
		return nil, errors.New("it is not a JSON array of compile commands")
	}
	l := &loader{root: root, resolved: map[string]string{}, isBuildDir: map[string]bool{}}
	if rel, inside := l.relative(dir); inside {
		l.inBuildDir(rel)
	}
	count := 0
	for decoder.More() {
		count++
		var e entry
		err := decoder.Decode(&e)
		if err == nil {
			err = l.add(e, dir)
		}
		if err != nil && e.File != "" {
			return nil, fmt.Errorf("entry %d (%s): %w", count, e.File, err)
		} else if err != nil {
			return nil, fmt.Errorf("entry %d: %w", count, err)
		}
	}
	switch _, err := decoder.Token(); {
	case err != nil:
		return nil, fmt.Errorf("it breaks off after entry %d; generate it again", count)
	case decoder.More():
		return nil, fmt.Errorf("text follows the array, after entry %d; merge several databases into one array", count)
	case count == 0:
		return nil, errors.New(`it has no entries; Bear records only what is compiled, so run "make clean" before "bear -- make"`)
	case l.db.Commands == nil && l.db.Skipped != nil:
		return nil, fmt.Errorf("none of its sources is in this workspace: entry 1 is %s; generate it again from the sources in this workspace", l.db.Skipped[0])
	}
	l.moveToBazelrc()
	return &l.db, nil
}

// A loader is the state of parse.
type loader struct {
	root string
	db   Database
	// resolved holds directories with their symbolic links followed.
	resolved   map[string]string
	isBuildDir map[string]bool
	devices    cmdline.Devices
	// optimization is the last -O flag that asks for any.
	optimization string
}

// add adds the commands for one entry. That of a unity build gives one for each of its sources.
func (l *loader) add(e entry, databaseDir string) error {
	args := e.Arguments
	switch {
	case e.File == "":
		return errors.New(`it has no "file"`)
	case e.Directory == "":
		return errors.New(`it has no "directory"`)
	case len(args) == 0:
		var err error
		if args, err = cmdline.Split(e.Command); err != nil {
			return fmt.Errorf("in its command, %w", err)
		} else if len(args) == 0 {
			return errors.New(`it has neither "command" nor "arguments"`)
		}
	}
	dir := cmdline.Absolute(databaseDir, e.Directory)
	file := cmdline.Absolute(dir, e.File)
	if slices.Contains(args, "-cc1") {
		return nil
	}
	sources, err := cmdline.UserSources(dir, file)
	if err != nil {
		sources = []string{file} // It has not been generated yet, as addSource will find.
	}
	for _, source := range sources {
		if err := l.addSource(e, source, dir, args); err != nil {
			return err
		}
	}
	return nil
}

// addSource adds the command that compiles file with args in dir.
func (l *loader) addSource(e entry, file, dir string, args []string) error {
	parent, inside := l.relative(filepath.Dir(file))
	if _, err := os.Stat(file); !inside || err != nil && l.inBuildDir(parent) {
		l.db.Skipped = append(l.db.Skipped, file)
		return nil
	} else if err != nil {
		return errors.New("there is no such source; generate the compile commands again")
	}
	l.inBuildDir(parent)
	args, err := cmdline.ExpandResponseFiles(args, dir)
	if err != nil {
		return err
	}
	c := &Command{Source: filepath.ToSlash(filepath.Join(parent, filepath.Base(file))), Dir: dir}
	output, err := l.readArguments(c, args)
	output = cmp.Or(output, e.Output)
	c.Target = targetOf(output, slices.Contains(args, "-c"))
	l.db.FromCMake = l.db.FromCMake || strings.Contains(output, "CMakeFiles/")
	l.db.Commands = append(l.db.Commands, c)
	return err
}

// objectDir matches the directory in which CMake or Meson puts a target's objects.
var objectDir = regexp.MustCompile(`CMakeFiles/([^/]+)\.dir/|([^/]+)\.p/`)

func targetOf(output string, onlyCompiles bool) string {
	if match := objectDir.FindStringSubmatch(output); match != nil {
		return match[1] + match[2]
	} else if output == "" || onlyCompiles {
		return ""
	}
	return filepath.Base(output)
}

// relative returns the path of a directory in the workspace, if it is there.
func (l *loader) relative(dir string) (string, bool) {
	if _, known := l.resolved[dir]; !known {
		l.resolved[dir] = dir
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			l.resolved[dir] = real
		}
	}
	rel, err := filepath.Rel(l.root, l.resolved[dir])
	if rel == "." {
		return "", true
	}
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// inBuildDir reports whether a directory of the workspace lies in one that the
// old build writes, and notes that one.
func (l *loader) inBuildDir(rel string) bool {
	if rel == "" || rel == "." {
		return false
	}
	is, known := l.isBuildDir[rel]
	if !known {
		is = slices.ContainsFunc([]string{"CMakeCache.txt", "meson-private"}, func(sign string) bool {
			_, err := os.Stat(filepath.Join(l.root, rel, sign))
			return err == nil
		})
		if l.isBuildDir[rel] = is; is {
			l.db.BuildDirs = append(l.db.BuildDirs, rel)
		}
	}
	return is || l.inBuildDir(filepath.Dir(rel))
}

// moveToBazelrc turns what all commands agree on into flags for the whole build,
// where Bazel has a setting for it.
func (l *loader) moveToBazelrc() {
	commands := l.db.Commands
	all := func(holds func(*Command) bool) bool {
		return commands != nil && !slices.ContainsFunc(commands, func(c *Command) bool { return !holds(c) })
	}
	if l.optimization != "" && all(func(c *Command) bool { return slices.Contains(c.Defines, "NDEBUG") }) {
		l.db.Bazelrc = []string{"-c opt"}
		for _, c := range commands {
			c.Defines = slices.DeleteFunc(c.Defines, func(define string) bool { return define == "NDEBUG" })
		}
	} else if l.optimization != "" {
		l.db.Bazelrc = []string{"--copt=" + l.optimization}
	}
	l.db.Bazelrc = append(l.db.Bazelrc, l.devices.Flags()...)
}
