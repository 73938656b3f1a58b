package buildfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"
)

// maxSteps bounds the work on one build file or .bzl file.
const maxSteps = 10_000_000

// An Evaluator finds the rules that build files declare. It runs their
// variables, comprehensions and the macros of the workspace as Starlark. What
// comes from Bazel or another repository is an unknown value.
type Evaluator struct {
	// Root is the workspace's directory, and Module its name, if it has one.
	Root, Module string

	modules map[string]*module
}

// A Glob returns the files of a package that match.
type Glob func(include, exclude []string) []string

// A module is the result of evaluating a .bzl file.
type module struct {
	globals starlark.StringDict
	err     error
}

// An evaluation collects the calls of one build file.
type evaluation struct {
	pkg   string
	glob  Glob
	calls []Call
}

// Calls returns the calls that a build file makes. If it cannot be evaluated,
// the error says why, and the calls are those that stand in its text.
func (e *Evaluator) Calls(f *rule.File, glob Glob) (calls []Call, err error) {
	run := &evaluation{pkg: f.Pkg, glob: glob}
	if _, err = e.execute(path.Join(f.Pkg, filepath.Base(f.Path)), f.Pkg, f.Content, run); err == nil {
		attach(run.calls, f)
		return run.calls, nil
	}
	for _, r := range f.Rules {
		c := Call{Kind: r.Kind(), Rule: r, values: map[string]List{}}
		for _, attr := range r.AttrKeys() {
			c.values[attr] = Read(r, attr)
		}
		calls = append(calls, c)
	}
	return calls, err
}

func (e *Evaluator) isLocal(repo string) bool { return repo == "" || repo == "@" || repo == e.Module }

// attach sets the Rule of each call whose name stands in the build file. Evaluation loses comments,
// so it also copies from that statement which entries have a mark or "# keep".
func attach(calls []Call, f *rule.File) {
	statements := map[string]*rule.Rule{}
	for _, r := range f.Rules {
		if r.Name() != "" {
			statements[r.Name()] = r
		}
	}
	for i := range calls {
		c := &calls[i]
		if c.Rule = statements[c.String("name")]; c.Rule == nil {
			continue
		}
		for attr, list := range c.values {
			written := map[string][]Entry{} // A value may repeat, with different marks.
			for _, e := range Read(c.Rule, attr).Entries {
				written[e.Value] = append(written[e.Value], e)
			}
			for j, e := range list.Entries {
				if same := written[e.Value]; len(same) > 0 && !e.Conditional {
					list.Entries[j], written[e.Value] = same[0], same[1:]
				}
			}
		}
	}
}

const evaluationKey = "evaluation"

// execute runs a file of a package. For a .bzl file, run is nil.
func (e *Evaluator) execute(name, pkg string, src []byte, run *evaluation) (starlark.StringDict, error) {
	if bytes.HasPrefix(src, []byte("\xef\xbb\xbf")) {
		return nil, fmt.Errorf("%s starts with a byte-order mark, which Starlark does not allow; save it as UTF-8 without one", name)
	}
	options := &syntax.FileOptions{Set: true, GlobalReassign: run != nil}
	file, err := options.Parse(name, src, 0)
	if err != nil {
		return nil, err
	}
	predeclared := starlark.StringDict{}
	program, err := starlark.FileProgram(file, func(name string) bool {
		if starlark.Universe.Has(name) {
			return false
		}
		predeclared[name] = builtin(name)
		return true
	})
	if err != nil {
		return nil, err
	}
	thread := &starlark.Thread{Print: func(*starlark.Thread, string) {}}
	thread.SetMaxExecutionSteps(maxSteps)
	thread.SetLocal(evaluationKey, run)
	thread.Load = func(_ *starlark.Thread, from string) (starlark.StringDict, error) {
		m := e.load(pkg, from)
		symbols := starlark.StringDict{}
		for _, stmt := range file.Stmts {
			if load, ok := stmt.(*syntax.LoadStmt); ok && load.ModuleName() == from {
				for _, id := range load.From {
					if symbols[id.Name] = m.globals[id.Name]; symbols[id.Name] == nil {
						symbols[id.Name] = unknown{name: id.Name, err: m.err}
					}
				}
			}
		}
		return symbols, nil
	}
	globals, err := program.Init(thread, predeclared)
	for name, value := range globals {
		if u, ok := value.(unknown); ok && u.name == "" {
			globals[name] = unknown{name: name} // A rule is called by its variable.
		}
	}
	globals.Freeze()
	var failure *starlark.EvalError
	if errors.As(err, &failure) {
		for _, frame := range slices.Backward(failure.CallStack) {
			if frame.Pos.Line > 0 {
				return nil, fmt.Errorf("%s:%d: %s", frame.Pos.Filename(), frame.Pos.Line, failure.Msg)
			}
		}
	}
	return globals, err
}

// load returns a .bzl file. One that is not in the workspace has no globals.
func (e *Evaluator) load(pkg, from string) *module {
	l, err := label.Parse(from)
	if l = l.Abs("", pkg); err != nil || !e.isLocal(l.Repo) {
		return &module{}
	}
	name := path.Join(l.Pkg, l.Name)
	m := e.modules[name]
	if m != nil {
		return m
	}
	if m = (&module{}); e.modules == nil {
		e.modules = map[string]*module{}
	}
	e.modules[name] = m
	src, err := os.ReadFile(filepath.Join(e.Root, name))
	if err == nil {
		m.globals, m.err = e.execute(name, l.Pkg, src, nil)
	} else if !errors.Is(err, fs.ErrNotExist) {
		m.err = err
	}
	return m
}

// builtin returns the value of a name that Bazel defines, such as glob or cc_library.
func builtin(name string) starlark.Value {
	function := func(fn func(run *evaluation, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error)) starlark.Value {
		return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			run := thread.Local(evaluationKey).(*evaluation)
			if run == nil && name != "select" && name != "Label" {
				return nil, fmt.Errorf("%s is called outside a build file", name)
			}
			return fn(run, args, kwargs)
		})
	}
	switch name {
	case "struct":
		return starlark.NewBuiltin(name, starlarkstruct.Make)
	case "glob":
		return function((*evaluation).callGlob)
	case "package_name":
		return function(func(run *evaluation, _ starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			return starlark.String(run.pkg), nil
		})
	case "existing_rule":
		return function(func(*evaluation, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) { return starlark.None, nil })
	case "select", "Label":
		return function(func(_ *evaluation, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			if len(args) > 0 {
				if branches, ok := args[0].(*starlark.Dict); ok {
					return selection(branches), nil
				} else if text, ok := args[0].(starlark.String); ok && strings.Contains(string(text), "//") {
					return text, nil
				}
			}
			return unknown{}, nil
		})
	}
	return unknown{name: name}
}

func (run *evaluation) callGlob(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var include, exclude, ignored starlark.Value
	if err := starlark.UnpackArgs("glob", args, kwargs, "include?", &include, "exclude?", &exclude, "exclude_directories?", &ignored, "allow_empty?", &ignored); err != nil {
		return nil, err
	}
	patterns, exceptions := flatten(include), flatten(exclude)
	if patterns.Opaque || exceptions.Opaque {
		return nil, errors.New("the patterns of a glob come from outside the workspace")
	}
	var files []starlark.Value
	for _, name := range run.glob(patterns.Values(), exceptions.Values()) {
		files = append(files, starlark.String(name))
	}
	return starlark.NewList(files), nil
}
