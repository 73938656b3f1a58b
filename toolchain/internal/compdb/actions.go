package compdb

import (
	"encoding/json"
	"fmt"
	"slices"
)

// mnemonics are those of the actions that stand for a source, the preferred first.
var mnemonics = []string{"SyclHostCompile", "SyclAdaptiveCppCompile", "CppCompile"}

// A compile is how Bazel compiles one source, with paths as actions have them.
type compile struct {
	compiler, source string
	flags            []string
	sycl             bool
}

// actionGraph is the part of aquery's JSON that is needed.
type actionGraph struct {
	Actions       []action
	Configuration []struct {
		ID     int
		IsTool bool
	}
}

type action struct {
	Mnemonic        string
	ConfigurationID int
	Arguments       []string
	ParamFiles      []struct {
		ExecPath  string
		Arguments []string
	}
}

// parseActionGraph returns one compile for each source.
func parseActionGraph(data []byte) ([]compile, error) {
	var graph actionGraph
	if err := json.Unmarshal(data, &graph); err != nil {
		return nil, fmt.Errorf("reading the output of bazel aquery: %w", err)
	}
	isTool := map[int]bool{}
	for _, c := range graph.Configuration {
		isTool[c.ID] = c.IsTool
	}
	// A source may be compiled many times, in an order that Bazel does not fix.
	rank := func(a action) int {
		if isTool[a.ConfigurationID] {
			return len(mnemonics) + slices.Index(mnemonics, a.Mnemonic)
		}
		return slices.Index(mnemonics, a.Mnemonic)
	}
	slices.SortFunc(graph.Actions, func(a, b action) int {
		if rank(a) != rank(b) {
			return rank(a) - rank(b)
		}
		return slices.Compare(a.Arguments, b.Arguments)
	})

	var compiles []compile
	seen := map[string]bool{}
	for _, a := range graph.Actions {
		if !slices.Contains(mnemonics, a.Mnemonic) {
			continue
		}
		c := a.compile()
		if c.compiler == "" || c.source == "" {
			return nil, fmt.Errorf("found no compiler or no source in the %s action %q: leave its target out with --exclude", a.Mnemonic, a.Arguments)
		}
		if !seen[c.source] {
			seen[c.source] = true
			compiles = append(compiles, c)
		}
	}
	return compiles, nil
}

func (a action) compile() compile {
	var args []string
	for _, arg := range a.Arguments {
		expanded := []string{arg}
		for _, file := range a.ParamFiles {
			if arg == "@"+file.ExecPath {
				expanded = file.Arguments
			}
		}
		args = append(args, expanded...)
	}
	if len(args) == 0 {
		return compile{}
	}
	if a.Mnemonic == "CppCompile" || a.Mnemonic == "SyclAdaptiveCppCompile" {
		return compile{compiler: args[0], source: valueOf(args, "-c"), flags: args[1:], sycl: a.Mnemonic != "CppCompile"}
	}
	// builder VERB FLAGS -- COMPILER_FLAGS
	own := args
	c := compile{sycl: true}
	if i := slices.Index(args, "--"); i >= 0 {
		own, c.flags = args[:i], args[i+1:]
	}
	c.compiler, c.source = valueOf(own, "-compiler"), valueOf(own, "-source")
	return c
}

// valueOf returns what follows the last flag in args.
func valueOf(args []string, flag string) string {
	for i := len(args) - 2; i >= 0; i-- {
		if args[i] == flag {
			return args[i+1]
		}
	}
	return ""
}
