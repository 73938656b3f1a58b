// Benchmark builds one project with CMake and Ninja and with these rules, using
// the same compiler, flags, targets and job count, and prints the two side by
// side as Markdown. Run it on a quiet machine:
//
//	go run ./tools/benchmark [flags]
//
// Each measurement is saved as it is made, and the next run goes on from there.
// See README.md in this directory for the method and for other projects.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// The projects that come with the benchmark.
const (
	librariesCase = "libraries"
	smallCase     = "small-programs"
	largeCase     = "large-library"
)

// options are the command line.
type options struct {
	builtIn       string
	project, work string
	rows          []row
	repeat        int
	sources       int
	redo, without string
	reportOnly    bool
	conditions
}

// conditions are what all the measurements in one work directory must share.
type conditions struct {
	Targets    string `json:"targets"`
	Add        string `json:"add"`
	HostArch   string `json:"host_arch"`
	Jobs       int    `json:"jobs"`
	BazelFlags string `json:"bazel_flags"`
	Sources    string `json:"sources"` // a digest of the project
}

func main() {
	o, err := parseOptions(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		return
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string) (options, error) {
	var o options
	flags := flag.NewFlagSet("benchmark", flag.ContinueOnError)
	flags.StringVar(&o.project, "project", "", "a `directory` with both builds, in place of a -case")
	flags.StringVar(&o.builtIn, "case", librariesCase, "the project to build: "+librariesCase+", "+smallCase+" or "+largeCase)
	flags.IntVar(&o.sources, "sources", 30, "the number of sources in "+largeCase)
	flags.StringVar(&o.without, "without", strings.Join(mechanisms, ","), "the features that the row mechanisms turns off, one at a time")
	flags.StringVar(&o.work, "work", "", "the `directory` for builds and saved results (default in the user's cache)")
	names := flags.String("rows", strings.Join(rowNames(), ","), "the rows to measure")
	flags.IntVar(&o.repeat, "repeat", 1, "how often to measure each build; the median is reported")
	flags.StringVar(&o.redo, "redo", "", "measure the chosen rows again for `side`: bazel, cmake or both")
	flags.BoolVar(&o.reportOnly, "report", false, "print the saved results and measure nothing")
	flags.StringVar(&o.Targets, "targets", "spir64,sm_80,sm_90,gfx90a", "spir64 and the NVIDIA, AMD and Intel GPUs to build for")
	flags.StringVar(&o.Add, "add", "sm_89", "the architecture that add-arch adds")
	flags.StringVar(&o.HostArch, "host-arch", "znver3", "the -march value that host-arch changes to")
	flags.IntVar(&o.Jobs, "jobs", runtime.NumCPU(), "the job count of both builds")
	flags.StringVar(&o.BazelFlags, "bazel-flags", "", "more flags for bazel build, separated by spaces")
	if err := flags.Parse(args); err != nil {
		return o, err
	}

	chosen, targets := strings.Split(*names, ","), strings.Split(o.Targets, ",")
	for _, name := range chosen {
		if !slices.Contains(rowNames(), name) {
			return o, fmt.Errorf("no row %q; the rows are %s", name, strings.Join(rowNames(), ", "))
		}
	}
	o.rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !slices.Contains(chosen, r.name) })
	off := strings.Split(o.without, ",")
	if i := slices.IndexFunc(o.rows, func(r row) bool { return r.name == "mechanisms" }); i >= 0 {
		o.rows[i].sides = off
	}
	switch {
	case slices.ContainsFunc(off, func(name string) bool { return !slices.Contains(mechanisms, name) }):
		return o, fmt.Errorf("-without takes some of %s", strings.Join(mechanisms, ", "))
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q; a project is given as -project DIRECTORY", flags.Arg(0))
	case o.builtIn != librariesCase && (o.builtIn != smallCase && o.builtIn != largeCase || o.project != ""):
		return o, fmt.Errorf("-case is %s, %s or %s, and does not go with -project", librariesCase, smallCase, largeCase)
	case o.repeat < 1 || o.Jobs < 1 || o.sources < 1:
		return o, errors.New("-repeat, -jobs and -sources must be at least 1")
	case !slices.Contains([]string{"", sideBazel, sideCMake, "both"}, o.redo):
		return o, fmt.Errorf("-redo is bazel, cmake or both, not %q", o.redo)
	case !slices.Contains(targets, jitTarget):
		return o, errors.New("-targets must include spir64, which the CPU device runs")
	case slices.Contains(targets, o.Add):
		return o, fmt.Errorf("-add %s is among the targets already", o.Add)
	}
	return o, nil
}

func run(ctx context.Context, o options) error {
	h, err := findHost()
	if err != nil {
		return err
	}
	var p *project
	switch o.builtIn {
	case smallCase:
		p, err = generatedProject(smallCase, smallPrograms())
	case largeCase:
		p, err = generatedProject(largeCase, largeLibrary(o.sources))
	default:
		p, err = loadProject(cmp.Or(o.project, filepath.Join(h.Root, "tools", "benchmark", "project")))
	}
	if err != nil {
		return err
	}
	o.Sources = p.digest
	if o.work, err = filepath.Abs(cmp.Or(o.work, h.Cache.Path("benchmark", filepath.Base(p.dir)+"-"+cache.Key(fmt.Sprint(o.conditions))))); err != nil {
		return err
	}
	saved, err := openResults(o.work, o.conditions)
	if err != nil {
		return err
	}
	if !o.reportOnly {
		progress("builds and results are in %s", o.work)
		err = measureRows(ctx, h, p, o, saved)
	}
	return errors.Join(err, report(os.Stdout, saved))
}

// findHost finds the checkout and the cache that tools/bazel uses.
func findHost() (host.Host, error) {
	root, err := host.Output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/rulessycl/rules_sycl"))
	if err != nil {
		return host.Host{}, fmt.Errorf("run the benchmark from the rules_sycl checkout: %w", err)
	}
	userCache, err := os.UserCacheDir()
	h := host.Host{Root: root, Go: "go", Conda: os.Getenv("RULES_SYCL_CONDA")}
	h.Cache = cache.Dir(cmp.Or(os.Getenv("RULES_SYCL_CACHE"), filepath.Join(userCache, "rules_sycl")))
	for _, client := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(client); err == nil && h.Conda == "" {
			h.Conda = path
		}
	}
	return h, err
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "benchmark: "+format+"\n", args...)
}
