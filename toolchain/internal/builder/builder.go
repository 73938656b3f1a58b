// Package builder implements the verbs that the SYCL rules run as actions.
//
// Every user compiles it on their first build, so it and the packages below it
// import only a small part of the standard library.
package builder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

var verbs = map[string]func(*action) error{
	"precompile":  precompile,
	"device-pass": devicePass,
	"host-pass":   hostPass,
	"device-link": deviceLink,
	"wrap":        wrap,
	"compile":     driverCompile,
	"driver-link": driverLink,
	"deploy":      deploy,
}

// Run executes a command line, program name included. That name selects a
// shim if the compiler driver started the builder in place of one of its tools.
func Run(args []string) error {
	switch filepath.Base(args[0]) {
	case fatbinaryTool:
		return fatbinaryShim(args[1:])
	case foreachTool:
		return foreachShim(args[1:])
	case wrapperTool:
		return wrapperShim(args[1:])
	}
	if len(args) < 2 {
		return errors.New("usage: builder VERB [FLAG...] [-- COMPILER_FLAG...]")
	}
	verb, ok := verbs[args[1]]
	if !ok {
		return fmt.Errorf("unknown verb %q", args[1])
	}
	a, err := parseAction(args[2:])
	if err != nil {
		return err
	}
	if err := os.RemoveAll(a.scratch); err != nil {
		return err
	}
	if err := os.MkdirAll(a.scratch, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(a.scratch)
	return verb(a)
}
