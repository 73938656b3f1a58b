package directive

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
	"github.com/bmatcuk/doublestar/v4"
)

// ArchitectureAttrs are the list attributes that gazelle:sycl_arch sets.
var ArchitectureAttrs = []string{"cuda_arch", "hip_arch", "intel_arch", "cpu_arch", "host_arch", "targets"}

// directives holds the form and the effect of each directive.
var directives = map[string]struct {
	form  string
	apply func(e *editor, words []string) error
}{
	"sycl_generate":         {"true|false", (*editor).generate},
	"sycl_group":            {"directory|unit", (*editor).group},
	"sycl_cc_rules":         {"related|all", (*editor).ccRules},
	"sycl_files":            {"PATTERN...", func(e *editor, words []string) error { return e.files(words, true) }},
	"sycl_plain_files":      {"PATTERN...", func(e *editor, words []string) error { return e.files(words, false) }},
	"sycl_test_files":       {"[PATTERN...]", (*editor).testFiles},
	"sycl_include_root":     {"[DIRECTORY...], each relative to this one or starting with //", (*editor).includeRoot},
	"sycl_define":           {"[NAME[=VALUE]...]", (*editor).define},
	"sycl_header":           {"[PATTERN...]", (*editor).header},
	"sycl_unresolved":       {"warn|error|ignore [PATTERN...]", (*editor).onUnresolved},
	"sycl_copts":            {"[FLAG...]", func(e *editor, words []string) error { return flags(&e.Copts, words) }},
	"sycl_linkopts":         {"[FLAG...]", func(e *editor, words []string) error { return flags(&e.Linkopts, words) }},
	"sycl_omit":             {"[PATH...]", (*editor).omit},
	"sycl_indexfile":        {"[FILE], relative to the workspace's root", (*editor).indexFile},
	"cc_indexfile":          {"[FILE], relative to the workspace's root", (*editor).indexFile},
	"sycl_compile_commands": {"FILE, relative to this directory or starting with //", (*editor).compileCommands},
	"sycl_arch": {
		"[SETTING=VALUE,...]..., where SETTING is " + strings.Join(ArchitectureAttrs, ", ") + " or jit",
		(*editor).arch,
	},
}

// Names returns the directives that Apply understands, sorted. The
// first is cc_indexfile, which belongs to gazelle_cc.
func Names() []string { return slices.Sorted(maps.Keys(directives)) }

// Apply returns the settings for dir, whose build file is f, given those of
// its parent. isDir says whether a workspace-relative directory exists. The
// error has one line for each wrong directive.
func (s *Settings) Apply(dir string, f *rule.File, isDir func(rel string) bool) (*Settings, error) {
	var e *editor
	var errs []error
	for _, d := range f.Directives {
		if !strings.HasPrefix(d.Key, "sycl") && d.Key != "cc_indexfile" {
			continue
		}
		if e == nil {
			copied := *s
			e = &editor{Settings: &copied, dir: dir, isDir: isDir}
		}
		if err := e.apply(d); err != nil {
			errs = append(errs, fmt.Errorf("%s:%d: gazelle:%s: %w", path.Join(dir, path.Base(f.Path)), lineOf(f, d), d.Key, err))
		}
	}
	if e == nil {
		return s, nil
	}
	return e.Settings, errors.Join(errs...)
}

// lineOf returns the line of a directive, or of the gazelle:directive_file
// that brought it in.
func lineOf(f *rule.File, d rule.Directive) int {
	line := 1
	for _, stmt := range f.File.Stmt {
		for _, c := range slices.Concat(stmt.Comment().Before, stmt.Comment().After) {
			alone := &bzl.CommentBlock{Comments: bzl.Comments{Before: []bzl.Comment{c}}}
			for _, found := range rule.ParseDirectives(&bzl.File{Stmt: []bzl.Expr{alone}}) {
				if found == d {
					return c.Start.Line
				}
				if found.Key == "directive_file" {
					line = c.Start.Line
				}
			}
		}
	}
	return line
}

// An editor changes a copy of the parent's settings. It replaces the slices
// and maps that it shares with the parent, and never writes to them. It has a
// method for each directive, which takes the words of the directive's value.
type editor struct {
	*Settings
	dir   string
	isDir func(rel string) bool
	// ownRoots counts the include roots that this build file has added.
	ownRoots int
}

func (e *editor) apply(d rule.Directive) error {
	known, ok := directives[d.Key]
	if !ok {
		return fmt.Errorf("no such directive; the SYCL directives are %s", strings.Join(Names()[1:], ", "))
	}
	words, err := split(d.Value)
	if err == nil {
		err = known.apply(e, words)
	}
	if err != nil {
		return fmt.Errorf("%w; write \"# gazelle:%s %s\"", err, d.Key, known.form)
	}
	return nil
}

// split divides a value at the spaces outside double quotes, up to a comment.
// The quotes stay.
func split(value string) ([]string, error) {
	var words []string
	for {
		value = strings.TrimLeft(value, " \t")
		if value == "" || value[0] == '#' {
			return words, nil
		}
		word := wordPattern.FindString(value)
		if value = value[len(word):]; strings.HasPrefix(value, `"`) {
			return nil, errors.New("a quote is not closed")
		}
		words = append(words, word)
	}
}

var wordPattern = regexp.MustCompile(`^(?:[^ \t"]|"(?:[^"\\]|\\.)*")*`)

func unquoted(word string) string { return strings.ReplaceAll(word, `"`, "") }

// oneOf returns the index among options of the only word.
func oneOf(words []string, options ...string) (int, error) {
	if len(words) == 0 {
		return 0, errors.New("the value is missing")
	}
	value := strings.Join(words, " ")
	i := slices.Index(options, strings.ToLower(value))
	if i < 0 {
		return 0, fmt.Errorf("%q is not valid", value)
	}
	return i, nil
}

func (e *editor) generate(words []string) error {
	i, err := oneOf(words, "true", "false")
	e.Generate = i == 0
	return err
}

func (e *editor) group(words []string) error {
	i, err := oneOf(words, "directory", "unit")
	e.ByUnit = i == 1
	return err
}

func (e *editor) ccRules(words []string) error {
	i, err := oneOf(words, "related", "all")
	e.AllPlain = i == 1
	return err
}

// headerPatterns parses globs for the operands of #include.
func headerPatterns(words []string) ([]pattern, error) {
	var patterns []pattern
	for _, word := range words {
		glob := strings.Trim(unquoted(word), "<>")
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("%q is not a valid pattern", word)
		}
		patterns = append(patterns, pattern{glob: glob})
	}
	return patterns, nil
}

// filePatterns parses globs for files in and below the directory.
func (e *editor) filePatterns(words []string) ([]pattern, error) {
	patterns, err := headerPatterns(words)
	for i, p := range patterns {
		if strings.HasPrefix(p.glob, "/") || strings.HasPrefix(p.glob, "../") {
			return nil, fmt.Errorf("%q is outside this directory", p.glob)
		}
		if strings.HasSuffix(p.glob, "/") {
			p.glob += "**"
		}
		patterns[i] = pattern{dir: e.dir, glob: strings.TrimPrefix(p.glob, "./"), anyDepth: !strings.Contains(p.glob, "/")}
	}
	return patterns, err
}

// files carries out gazelle:sycl_files, or gazelle:sycl_plain_files if isSYCL is false.
func (e *editor) files(words []string, isSYCL bool) error {
	if len(words) == 0 {
		return errors.New("the pattern is missing")
	}
	patterns, err := e.filePatterns(words)
	for _, p := range patterns {
		e.syclFiles = append(slices.Clip(e.syclFiles), choice[bool]{p, isSYCL})
	}
	return err
}

func (e *editor) testFiles(words []string) (err error) {
	e.tests, err = e.filePatterns(words)
	return err
}

func (e *editor) header(words []string) error {
	if len(words) == 0 {
		e.headers = nil
	}
	patterns, err := headerPatterns(words)
	e.headers = slices.Concat(e.headers, patterns)
	return err
}

func (e *editor) onUnresolved(words []string) error {
	severity, err := oneOf(words[:min(len(words), 1)], "warn", "error", "ignore")
	if err != nil {
		return err
	}
	if words = words[1:]; len(words) == 0 {
		words = []string{"**"}
	}
	patterns, err := headerPatterns(words)
	for _, p := range patterns {
		e.unresolved = append(slices.Clip(e.unresolved), choice[Severity]{p, Severity(severity)})
	}
	return err
}

// includeRoot puts directories after those that this build file has named, and before those of its parents.
func (e *editor) includeRoot(words []string) error {
	if len(words) == 0 {
		e.IncludeRoots, e.ownRoots = nil, 0
	}
	for _, word := range words {
		word = unquoted(word)
		root := path.Join(".", e.dir, word)
		if rest, ok := strings.CutPrefix(word, "//"); ok {
			root = path.Join(".", rest)
		} else if path.IsAbs(word) {
			return fmt.Errorf("%q is outside the workspace", word)
		}
		switch {
		case root == ".." || strings.HasPrefix(root, "../"):
			return fmt.Errorf("%q is outside the workspace", word)
		case root == ".":
			root = ""
		case !e.isDir(root):
			return fmt.Errorf("there is no directory %s", root)
		}
		e.IncludeRoots = slices.Insert(slices.Clone(e.IncludeRoots), e.ownRoots, root)
		e.ownRoots++
	}
	return nil
}

var macroName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// MacroName returns the NAME of NAME or NAME=VALUE.
func MacroName(define string) string {
	name, _, _ := strings.Cut(define, "=")
	return name
}

func (e *editor) define(words []string) error {
	if len(words) == 0 {
		e.Defines = nil
	}
	for _, word := range words {
		name := MacroName(word)
		if !macroName.MatchString(name) {
			return fmt.Errorf("%q does not start with the name of a macro", word)
		}
		others := slices.DeleteFunc(slices.Clone(e.Defines), func(d string) bool { return MacroName(d) == name })
		e.Defines = append(others, word)
	}
	return nil
}

func (e *editor) arch(words []string) error {
	architectures := map[string][]string{}
	if len(words) == 0 {
		e.JIT = nil
	} else {
		maps.Copy(architectures, e.Architectures)
	}
	e.Architectures = architectures
	for _, word := range words {
		setting, value, ok := strings.Cut(unquoted(word), "=")
		switch {
		case !ok:
			return fmt.Errorf("%q has no \"=\"", word)
		case setting == "jit":
			i, err := oneOf(strings.Fields(value), "true", "false")
			if err != nil {
				return fmt.Errorf("jit is true or false: %w", err)
			}
			jit := i == 0
			e.JIT = &jit
		case slices.Contains(ArchitectureAttrs, setting):
			architectures[setting] = strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
		default:
			return fmt.Errorf("%q is not a setting", setting)
		}
	}
	return nil
}

// flags adds flags to a list, each with the words that are its arguments.
func flags(list *[][]string, words []string) error {
	if len(words) == 0 {
		*list = nil
	} else if !strings.HasPrefix(words[0], "-") {
		return fmt.Errorf("%q is not a flag", words[0])
	}
	var added [][]string
	for _, word := range words {
		if !strings.HasPrefix(word, "-D") {
			word = unquoted(word)
		}
		if last := len(added) - 1; last >= 0 && (!strings.HasPrefix(word, "-") || len(added[last]) == 1 && passesOn(added[last][0])) {
			added[last] = append(added[last], word)
		} else {
			added = append(added, []string{word})
		}
	}
	*list = slices.Concat(*list, added)
	return nil
}

// passesOn reports whether a flag hands the next word to another tool.
func passesOn(flag string) bool { return strings.HasPrefix(flag, "-X") || flag == "-mllvm" }

func (e *editor) omit(words []string) error {
	if e.omitted == nil || e.omitted.dir != e.dir {
		e.omitted = &omissions{e.omitted, e.dir, map[string]bool{}}
	}
	for _, word := range words {
		if text, err := strconv.Unquote(word); err == nil && word[0] == '"' {
			word = text
		}
		if !filepath.IsLocal(word) {
			return fmt.Errorf("%q is outside this directory", word)
		}
		e.omitted.paths[path.Join(e.dir, word)] = true
	}
	return nil
}

func (e *editor) indexFile(words []string) error {
	if len(words) == 0 {
		e.Indexes = nil
	}
	for _, word := range words {
		e.Indexes = append(slices.Clip(e.Indexes), path.Clean(strings.TrimPrefix(unquoted(word), "//")))
	}
	return nil
}

func (e *editor) compileCommands(words []string) error {
	if len(words) == 0 {
		return errors.New("it names no file")
	}
	if e.Import == nil || e.Import.Dir != e.dir {
		e.Import = &Import{Dir: e.dir}
	}
	for _, word := range words {
		file := unquoted(word)
		if rest, ok := strings.CutPrefix(file, "//"); ok {
			file = rest
		} else if !path.IsAbs(file) {
			file = path.Join(e.dir, file)
		}
		e.Import.Files = append(e.Import.Files, file)
	}
	return nil
}
