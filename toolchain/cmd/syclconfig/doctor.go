package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rulessycl/rules_sycl/toolchain/internal/doctor"
	"github.com/rulessycl/rules_sycl/toolchain/internal/workspace"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [PROGRAM] [-- BAZEL_FLAG...]",
		Short: "Find out why SYCL does not build or run here",
		Long: `Find out why SYCL does not build or run here.

Shows the workspace's compiler, toolkits and configuration, the runtime's
adapters and the devices that it sees. Given a program, it asks the runtime
that the program loads, and shows which code each device would run; the program
is not started. Each problem comes with its fix.
Outside a workspace, only the machine and the program are examined.

Exits with 1 if a problem is an error; warnings do not count.`,
		Example: `  syclconfig doctor
  syclconfig doctor bazel-bin/app
  syclconfig doctor -- --config=cluster`,
		Args: func(cmd *cobra.Command, args []string) error { return cobra.MaximumNArgs(1)(cmd, ownArgs(cmd, args)) },
	}
	asJSON := jsonFlag(cmd)
	findWorkspace := bazelFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		own := ownArgs(cmd, args)
		w, err := findWorkspace(args)
		// Bazel's flags mean that the user expects a workspace.
		if err != nil && (!errors.Is(err, workspace.ErrNone) || len(args) > len(own)) {
			return err
		}
		program := ""
		if len(own) > 0 {
			program = programPath(own[0])
		}
		if w != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "Asking Bazel for the toolchain; the first time, this installs it.")
		}
		report, err := doctor.Examine(cmd.Context(), w, program)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd.OutOrStdout(), report)
		} else {
			err = printReport(cmd.OutOrStdout(), report)
		}
		if err == nil && !report.Healthy() {
			err = errors.New("doctor found errors")
		}
		return err
	}
	return cmd
}

func printReport(w io.Writer, r *doctor.Report) error {
	table := newTable(w)
	heading := func(text string) { fmt.Fprintln(table, paint(w, bold, text)) }
	line := func(key, value string) { fmt.Fprintf(table, "  %s\t%s\n", printable(key), printable(value)) }

	if t := r.Toolchain; t != nil {
		heading("Toolchain")
		line("compiler", strings.TrimSpace(t.Compiler.Kind+" "+t.Compiler.Version)+" at "+t.Compiler.Path)
		for _, kit := range [][2]string{{"nvidia", "CUDA"}, {"amd", "ROCm"}, {"intel", "ocloc"}} {
			if tool, ok := t.Toolkits[kit[0]]; ok {
				line(kit[1], strings.TrimSpace(tool.Version+" at "+tool.Root))
			} else {
				line(kit[1], "not needed by these settings")
			}
		}
		for _, adapter := range t.Adapters {
			line("added to the runtime", adapter)
		}
		heading("Configuration")
		line("host CPU", cmp.Or(t.HostArch, "the compiler's default"))
		line("device targets", strings.Join(t.Targets, ", "))
	}
	if len(r.Adapters) > 0 {
		heading(strings.TrimSuffix("Runtime adapters in "+printable(r.Runtime), " in "))
	}
	for _, a := range r.Adapters {
		switch {
		case a.Loaded:
			line(a.Name, "loaded")
		case a.Fatal:
			line(a.Name, "crashes or hangs")
		case a.Error != "":
			line(a.Name, "does not load: "+a.Error)
		case a.Path != "":
			line(a.Name, "installed")
		case a.Name == "cuda" || a.Name == "hip":
			line(a.Name, "not installed")
		}
	}
	if len(r.Devices) > 0 {
		heading("Devices")
	}
	unlisted := "not seen by the runtime"
	if !r.RuntimeAsked {
		unlisted = "the runtime was not asked"
	}
	for _, d := range r.Devices {
		selector := cmp.Or(d.Selector, unlisted)
		d.Selector = ""
		line(selector, d.String())
	}
	if p := r.Program; p != nil {
		heading("Program " + printable(p.File))
		line("architectures", cmp.Or(strings.Join(p.Architectures, ", "), "none"))
		for _, run := range p.Runs {
			for _, c := range run.Choices {
				line(run.Device, c.Summary()+": "+c.String())
			}
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}

	var text strings.Builder
	for _, p := range r.Problems {
		label := paint(w, map[string]colour{doctor.Error: red, doctor.Warning: yellow}[p.Severity], p.Severity+":")
		fmt.Fprintf(&text, "\n%s %s\n  %s %s\n", label, strings.ReplaceAll(p.Message, "\n", "\n    "), paint(w, bold, "fix:"), p.Fix)
	}
	if len(r.Problems) == 0 {
		fmt.Fprintf(&text, "\n%s\n", paint(w, green, "No problems found."))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
