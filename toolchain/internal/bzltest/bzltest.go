// Package bzltest runs the repository's .bzl files in a Starlark interpreter,
// so that tests can hold them against Go on far more inputs than Bazel has time for.
package bzltest

import (
	"encoding/json"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	starjson "go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"
)

// Root returns the root of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// A Module is a loaded .bzl file.
type Module struct{ globals starlark.StringDict }

// Load loads a file that uses none of Bazel's functions but struct.
func Load(t testing.TB, pkg, file string) Module {
	t.Helper()
	globals, err := load(pkg, ":"+file)
	if err != nil {
		t.Fatal(err)
	}
	return Module{globals}
}

func load(pkg, label string) (starlark.StringDict, error) {
	otherPkg, file, _ := strings.Cut(label, ":")
	if otherPkg != "" {
		pkg = strings.TrimPrefix(otherPkg, "//")
	}
	thread := &starlark.Thread{Load: func(_ *starlark.Thread, label string) (starlark.StringDict, error) {
		return load(pkg, label)
	}}
	predeclared := starlark.StringDict{"struct": starlark.NewBuiltin("struct", starlarkstruct.Make)}
	return starlark.ExecFileOptions(&syntax.FileOptions{}, thread, filepath.Join(Root(), path.Join(pkg, file)), nil, predeclared)
}

// Call calls a function and returns its result. An argument that is not
// already a Starlark value is converted by way of JSON.
func (m Module) Call(t testing.TB, function string, args ...any) starlark.Value {
	t.Helper()
	var values starlark.Tuple
	for _, arg := range args {
		values = append(values, Value(t, arg))
	}
	return call(t, m.globals[function], values...)
}

// Value converts a Go value to Starlark by way of JSON.
func Value(t testing.TB, v any) starlark.Value {
	t.Helper()
	if value, ok := v.(starlark.Value); ok {
		return value
	}
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return call(t, starjson.Module.Members["decode"], starlark.String(text))
}

// Decode converts a Starlark value to Go by way of JSON.
func Decode[T any](t testing.TB, value starlark.Value) T {
	t.Helper()
	text, _ := starlark.AsString(call(t, starjson.Module.Members["encode"], value))
	var result T
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func call(t testing.TB, function starlark.Value, args ...starlark.Value) starlark.Value {
	t.Helper()
	result, err := starlark.Call(&starlark.Thread{}, function, args, nil)
	if failure, ok := err.(*starlark.EvalError); ok {
		t.Fatalf("with %v:\n%s", args, failure.Backtrace())
	} else if err != nil {
		t.Fatal(err)
	}
	return result
}
