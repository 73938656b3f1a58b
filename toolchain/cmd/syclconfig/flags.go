package main

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/detect"
	"github.com/rulessycl/rules_sycl/toolchain/internal/features"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// flagsReport is what the flags command prints.
type flagsReport struct {
	Targets  []settings.Target `json:"targets"`
	Host     string            `json:"host,omitempty"`
	Features []string          `json:"features"`
	Steps    []features.Step   `json:"steps"`
}

func newFlagsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "flags",
		Short: "Print the features and compiler flags that settings give",
		Long: `Print the features and compiler flags that settings give.

The settings are those of --@rules_sycl//sycl:NAME, and a wrong one is refused
in the same words as in a build, with exit code 2. The rules add file names,
include paths, defines, toolkit paths, the C++ toolchain's flags and your own
copts to the flags shown.`,
		Example: `  syclconfig flags --cuda_arch=sm_80,sm_90 --hip_arch=gfx90a
  syclconfig flags --host_arch=ZEN3 -c opt --features=fast_math
  syclconfig flags --compiler=adaptivecpp --cuda_arch=sm_80
  syclconfig flags --cuda_arch=ON --cuda_version=13.0 --json`,
		Args: cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	items := map[string]*[]string{}
	for _, setting := range settings.Names {
		items[setting] = cmd.Flags().StringArray(setting, nil, "`LIST`, each item "+settings.WordingOf(setting).Kind)
		complete(cmd, setting, slices.Sorted(maps.Keys(settings.Spellings(setting))))
	}
	jit := cmd.Flags().String("jit", "true", "keep a SPIR-V image beside the others (`BOOL`)")
	cmd.Flags().Lookup("jit").NoOptDefVal = "true"
	mode := choiceFlag(cmd, "compilation_mode", "c", "Bazel's compilation mode", features.Modes...)
	compiler := choiceFlag(cmd, "compiler", "", "Intel's compiler, that of intel/llvm, or AdaptiveCpp", features.ICPX, "clang", features.AdaptiveCpp)
	isa := choiceFlag(cmd, "cpu", "", "the instruction set of host code", catalogue.X86, catalogue.ARM, catalogue.POWER, catalogue.RISCV)
	requested := cmd.Flags().StringSlice("features", nil, "`LIST` of features to enable, such as fast_math")
	var env settings.Environment
	cmd.Flags().StringVar(&env.CUDAVersion, "cuda_version", "", "refuse what this `VERSION` of CUDA lacks")
	cmd.Flags().StringVar(&env.CompilerVersion, "compiler_version", "", "refuse what this `VERSION` of icpx lacks")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		withJIT := slices.Contains(settings.OnWords(), strings.ToLower(*jit))
		if !withJIT && !slices.Contains(settings.OffWords(), strings.ToLower(*jit)) {
			return usageError{fmt.Errorf("jit: %q is neither true nor false", *jit)}
		}
		if !versionForm.MatchString(env.CUDAVersion) {
			return usageError{fmt.Errorf("cuda_version: %q is not a version such as 12.9", env.CUDAVersion)}
		}
		if !versionForm.MatchString(env.CompilerVersion) {
			return usageError{fmt.Errorf("compiler_version: %q is not a version such as 2025.3", env.CompilerVersion)}
		}
		if err := features.CheckPublic(*requested); err != nil {
			return usageError{fmt.Errorf("features: %w", err)}
		}
		values := settings.Values{}
		for setting, given := range items {
			values[setting] = *given
		}
		env.ISA = isa.value
		if values.WantsNative() {
			env.Native = detect.Machine{}.Native(cmd.Context())
		}
		report, notes, err := planFlags(compiler.value, values, withJIT, env, append([]string{mode.value}, *requested...))
		if err != nil {
			return usageError{err}
		}
		for _, note := range notes {
			fmt.Fprintln(cmd.ErrOrStderr(), paint(cmd.ErrOrStderr(), yellow, "note:"), note)
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), report)
		}
		return report.print(cmd.OutOrStdout())
	}
	return cmd
}

// planFlags returns a compiler's steps, and the notes on the settings.
func planFlags(compiler string, values settings.Values, jit bool, env settings.Environment, extra []string) (flagsReport, []string, error) {
	if compiler == features.AdaptiveCpp {
		resolved, request, err := features.ResolveAdaptiveCpp(values, jit, env, extra)
		step := features.Step{Action: features.AdaptiveCppCompile, Flags: request.CommandLine(features.AdaptiveCppCompile)}
		return flagsReport{resolved.Targets, resolved.Host, request.Features, []features.Step{step}}, resolved.Notes, err
	}
	resolved, err := settings.Resolve(values, jit, env)
	if err != nil {
		return flagsReport{}, nil, err
	}
	if compiler == features.ICPX {
		extra = append(extra, features.ICPX)
	}
	return flagsReport{resolved.Targets, resolved.Host, features.Enabled(resolved, extra), features.Plan(resolved, extra)}, resolved.Notes, nil
}

var versionForm = regexp.MustCompile(`^([0-9]{1,9}(\.[0-9]{1,9})*)?$`)

func (r flagsReport) print(w io.Writer) error {
	var names []string
	for _, t := range r.Targets {
		names = append(names, t.Name)
	}
	table := newTable(w)
	fmt.Fprintf(table, "targets:\t%s\n", strings.Join(names, " "))
	if r.Host != "" {
		fmt.Fprintf(table, "host CPU:\t%s\n", r.Host)
	}
	fmt.Fprintf(table, "features:\t%s\n", strings.Join(r.Features, " "))
	fmt.Fprintln(table)
	for _, step := range r.Steps {
		action := strings.ReplaceAll(strings.TrimPrefix(step.Action, "sycl-"), "-", " ")
		var words []string
		for _, flag := range step.Flags {
			if strings.Contains(flag, " ") {
				flag = "'" + flag + "'"
			}
			words = append(words, flag)
		}
		fmt.Fprintf(table, "  %s:\t%s\n", strings.TrimSpace(action+" "+step.Target), strings.Join(words, " "))
	}
	return table.Flush()
}
