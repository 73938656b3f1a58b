package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rulessycl/rules_sycl/toolchain/internal/explain"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [TARGET...] [-- BAZEL_FLAG...]",
		Short: "Say which passes used a precompiled header, and why the others did not",
		Long: `Say, for each pass over a SYCL source of the targets given (by default //...) and
of their dependencies, whether it used a precompiled header and, if not, why and
what to change. Also list the flags of the C++ toolchain and of the build that
were left out. Passes that are not up to date are run or taken from a cache.

A "whole header" is the precompiled header as it was built. A "lean header" is a
form of it that a device pass reads faster.`,
		Example: `  syclconfig explain //app
  syclconfig explain //... -- -c opt`,
	}
	asJSON := jsonFlag(cmd)
	findWorkspace := bazelFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := findWorkspace(args)
		if err != nil {
			return err
		}
		w.Progress = cmd.ErrOrStderr()
		patterns := ownArgs(cmd, args)
		if len(patterns) == 0 {
			patterns = []string{"//..."}
		}
		passes, err := explain.Passes(cmd.Context(), w, patterns)
		switch {
		case err != nil:
			return err
		case len(passes) == 0:
			return fmt.Errorf("%s has no source that DPC++ compiles, and only those use precompiled headers", strings.Join(patterns, " "))
		case *asJSON:
			return printJSON(cmd.OutOrStdout(), map[string]any{"passes": passes})
		}
		return printPasses(cmd.OutOrStdout(), passes)
	}
	return cmd
}

// printPasses prints the passes by target. Those of one source that had the same outcome share a line,
// and lines that have the same reason stand together above it.
func printPasses(w io.Writer, passes []explain.Pass) error {
	var outcomes []explain.Pass
	names, count, repeated := map[explain.Pass][]string{}, map[string]int{}, 0
	for _, pass := range passes {
		name := pass.Pass
		if pass.Pass, pass.Through, pass.Parsed = "", "", 0; names[pass] == nil {
			outcomes = append(outcomes, pass)
		}
		names[pass] = append(names[pass], name)
		if count[pass.Header]++; pass.Repeated {
			repeated++
		}
	}
	slices.SortStableFunc(outcomes, byReason)
	var text strings.Builder
	for i, o := range outcomes {
		if i == 0 || o.Target != outcomes[i-1].Target {
			fmt.Fprintln(&text, paint(w, bold, printable(o.Target)))
			if o.Dropped != "" {
				fmt.Fprintf(&text, "  harmless flags that the SYCL compiler lacks: %s\n", printable(o.Dropped))
			}
			if o.Bodies != "" {
				fmt.Fprintf(&text, "  host passes compile the bodies of kernels: %s\n", printable(o.Bodies))
			}
			if suggestion := explain.SuggestHeader(passes, o.Target); suggestion != "" {
				fmt.Fprintf(&text, "  %s\n", printable(suggestion))
			}
		}
		verdict := map[string]string{
			explain.Lean: "lean header", explain.Whole: "whole header", explain.Unneeded: "needs no header", explain.None: paint(w, yellow, "no precompiled header"),
		}[o.Header]
		if o.Named != "" && o.Header != explain.None {
			verdict += " " + printable(o.Named)
		}
		if o.Repeated {
			verdict += ", at the second attempt"
		}
		fmt.Fprintf(&text, "  %s for %s: %s\n", printable(o.Source), printable(strings.Join(names[o], ", ")), verdict)
		if i+1 < len(outcomes) && byReason(o, outcomes[i+1]) == 0 {
			continue
		}
		if o.Reason != "" && o.Header != explain.Unneeded {
			fmt.Fprintf(&text, "    %s: %s\n", map[string]string{explain.None: "why", explain.Whole: "not lean"}[o.Header], printable(o.Reason))
		}
		if o.Remedy != "" {
			fmt.Fprintf(&text, "    fix: %s\n", printable(o.Remedy))
		}
	}
	used := count[explain.Lean] + count[explain.Whole]
	fmt.Fprintf(&text, "\nPasses over SYCL: %d. With a precompiled header: %d. With a second attempt: %d.\n", used+count[explain.None], used, repeated)
	_, err := io.WriteString(w, text.String())
	return err
}

func byReason(a, b explain.Pass) int {
	return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Remedy, b.Remedy))
}
