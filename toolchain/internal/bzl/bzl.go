// Package bzl runs the rules' own Starlark, so that syclconfig and a build
// cannot disagree. Packages settings, features and detect call the files that
// sycl/private/embed.go embeds.
//
// That code reports wrong input in its results, so a failure
// here is a bug, and panics.
package bzl

import (
	"encoding/json"
	"path"
	"strings"
	"sync"

	starjson "go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"github.com/rulessycl/rules_sycl/sycl/private"
)

var (
	loading sync.Mutex
	loaded  = map[string]starlark.StringDict{}

	predeclared = starlark.StringDict{
		"struct": starlark.NewBuiltin("struct", starlarkstruct.Make),
		"visibility": starlark.NewBuiltin("visibility", func(*starlark.Thread, *starlark.Builtin, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
			return starlark.None, nil
		}),
	}
)

// Global returns a definition of a file, whose path starts at sycl/private.
func Global(file, name string) starlark.Value {
	loading.Lock()
	defer loading.Unlock()
	return load(".", file)[name]
}

// load takes the label of a load statement in the Bazel package pkg.
func load(pkg, label string) starlark.StringDict {
	if rest, absolute := strings.CutPrefix(label, "//sycl/private"); absolute {
		pkg, label, _ = strings.Cut("."+rest, ":")
	} else if dir, file, named := strings.Cut(label, ":"); named {
		pkg, label = path.Join(pkg, dir), file
	}
	file := path.Join(pkg, label)
	if loaded[file] == nil {
		thread := &starlark.Thread{Load: func(_ *starlark.Thread, label string) (starlark.StringDict, error) { return load(pkg, label), nil }}
		loaded[file] = must(starlark.ExecFileOptions(&syntax.FileOptions{}, thread, file, must(private.Starlark.ReadFile(file)), predeclared))
	}
	return loaded[file]
}

// Call calls a function of a file. Arguments that are not Starlark values are converted by way of JSON.
func Call(file, function string, args ...any) starlark.Value {
	var values starlark.Tuple
	for _, arg := range args {
		value, ok := arg.(starlark.Value)
		if !ok {
			value = call(starjson.Module.Members["decode"], starlark.String(must(json.Marshal(arg))))
		}
		values = append(values, value)
	}
	return call(Global(file, function), values...)
}

// Function lets Starlark call a Go function of one argument.
func Function[T any](f func(T) string) starlark.Value {
	return starlark.NewBuiltin("function", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		return starlark.String(f(As[T](args[0]))), nil
	})
}

// As converts a Starlark value to Go by way of JSON.
func As[T any](value starlark.Value) (result T) {
	text, _ := starlark.AsString(call(starjson.Module.Members["encode"], value))
	err := json.Unmarshal([]byte(text), &result)
	return must(result, err)
}

func call(function starlark.Value, args ...starlark.Value) starlark.Value {
	return must(starlark.Call(&starlark.Thread{}, function, args, nil))
}

func must[T any](value T, err error) T {
	if failure, ok := err.(*starlark.EvalError); ok {
		panic(failure.Backtrace())
	} else if err != nil {
		panic(err)
	}
	return value
}
