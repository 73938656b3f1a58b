package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/rulessycl/rules_sycl/toolchain/internal/workspace"
)

// bazelFlags gives cmd the flags that say how to run Bazel. The function that
// it returns finds the user's workspace, with Bazel's flags from after "--".
func bazelFlags(cmd *cobra.Command) func(args []string) (*workspace.Workspace, error) {
	program := cmd.Flags().String("bazel", "", "the Bazel `command` (default bazel or bazelisk on PATH)")
	startup := cmd.Flags().StringArray("startup_option", nil, "a Bazel startup `option`, such as --output_base=DIR; may be repeated")
	return func(args []string) (*workspace.Workspace, error) {
		w, err := workspace.Find(userPath("."))
		if err != nil {
			return nil, err
		}
		w.Bazel, w.Startup, w.Flags = *program, *startup, args[len(ownArgs(cmd, args)):]
		if strings.Contains(w.Bazel, "/") {
			w.Bazel = userPath(w.Bazel)
		}
		return w, nil
	}
}

// ownArgs returns the arguments before "--".
func ownArgs(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}
