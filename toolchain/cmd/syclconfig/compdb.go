package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rulessycl/rules_sycl/toolchain/internal/compdb"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
	"github.com/rulessycl/rules_sycl/toolchain/internal/workspace"
)

func newCompdbCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compdb [TARGET...] [-- BAZEL_FLAG...]",
		Short: "Write compile_commands.json for clangd",
		Long: `Write compile_commands.json for clangd, with one entry for each source of the
sycl_* and cc_* targets given (by default //...) and of their dependencies.
Generated headers and sources are built; nothing else is.`,
		Example: `  syclconfig compdb
  syclconfig compdb --device=sm_80 //app:all
  syclconfig compdb --exclude=//third_party/... -- --config=debug`,
	}
	asJSON := jsonFlag(cmd)
	findWorkspace := bazelFlags(cmd)
	deviceName := cmd.Flags().String("device", "", "show SYCL files with the macros of one device `architecture`, not the host's")
	excluded := cmd.Flags().StringArray("exclude", nil, "a target `pattern` to leave out; may be repeated")
	output := cmd.Flags().StringP("output", "o", "", "the `file` to write (default compile_commands.json in the workspace's root)")
	cmd.Flag("json").Usage = "print the database instead of writing it"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *asJSON && *output != "" {
			return usageError{errors.New("--json prints the database and --output writes it: give one of them")}
		}
		var device *settings.Target
		var err error
		if *deviceName != "" {
			if device, err = compdb.ParseDevice(*deviceName); err != nil {
				return usageError{fmt.Errorf("--device: %w", err)}
			}
		}
		w, err := findWorkspace(args)
		if err != nil {
			return err
		}
		stderr := cmd.ErrOrStderr()
		w.Progress = stderr
		patterns := append([]string{}, ownArgs(cmd, args)...)
		if len(patterns) == 0 {
			patterns = []string{"//..."}
		}
		for _, pattern := range *excluded {
			patterns = append(patterns, "-"+pattern)
		}

		entries, err := compdb.Generate(cmd.Context(), w, patterns, device)
		if err != nil {
			return err
		}
		// One broken generator is no reason to go without an editor.
		if err := compdb.BuildInputs(cmd.Context(), w, patterns); errors.As(err, new(*workspace.Failure)) {
			fmt.Fprintln(stderr, paint(stderr, yellow, "warning:"), "some generated files did not build, so clangd will not find them")
		} else if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), entries)
		}
		path := filepath.Join(w.Root, "compile_commands.json")
		if *output != "" {
			path = userPath(*output)
		}
		if err := compdb.Write(path, entries); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %d entries to %s\n", len(entries), path)
		return err
	}
	return cmd
}
