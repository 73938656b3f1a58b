// Package checks runs the project's formatters, linters and tests as named stages.
// It is the work behind tools/test; project.go lists the stages.
package checks

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// A stage is one check that can be run alone.
type stage struct {
	name  string
	quick bool // starts no Bazel
	fixes bool // can rewrite what it finds wrong
	named bool // runs only when it is named
	run   func() error
}

// options are the command line.
type options struct {
	quick, fix, list, verbose bool
	bare                      bool
	jobs                      int
	run                       string
	names                     []string
}

func parseOptions(args []string) options {
	var o options
	flags := flag.NewFlagSet("tools/test", flag.ExitOnError)
	flags.BoolVar(&o.quick, "quick", false, "run only the stages that start no Bazel")
	flags.BoolVar(&o.fix, "fix", false, "format the sources and update the BUILD files of Go packages")
	flags.BoolVar(&o.list, "list", false, "print the stages instead of running them")
	flags.BoolVar(&o.verbose, "v", false, "print each Go test as it runs")
	flags.IntVar(&o.jobs, "j", 2, "run this `number` of stages at a time")
	flags.BoolVar(&o.bare, "bare", false, "run one stage, with no heading and no summary")
	flags.StringVar(&o.run, "run", "", "run only the Go tests that match `regexp`")
	flags.Usage = func() {
		fmt.Fprintln(flags.Output(), "usage: tools/test [options] [STAGE...]\n\nWith no stage, runs them all.")
		flags.PrintDefaults()
	}
	// Options may follow stages. Parse exits on an error.
	for _ = flags.Parse(args); flags.NArg() > 0; _ = flags.Parse(flags.Args()[1:]) {
		o.names = append(o.names, filepath.Clean(flags.Arg(0)))
	}
	return o
}

// Main runs the stages that args select.
func Main(h host.Host, args []string) error {
	o := parseOptions(args)
	p, err := newProject(h, o)
	if err != nil {
		return err
	}
	stages, err := choose(p.stages(), o)
	if err != nil {
		return err
	}
	if o.list {
		fmt.Println(strings.Join(names(stages), "\n"))
		return nil
	}
	if o.bare {
		return stages[0].run()
	}
	// Fixers rewrite each other's files.
	if o.fix || o.jobs <= 1 || len(stages) == 1 {
		return runAll(os.Stdout, stages, 1, func(s stage) (string, error) { return "", s.run() })
	}
	return runAll(os.Stdout, stages, o.jobs, o.runApart)
}

// runApart runs a stage in a process of its own, and returns what it printed.
func (o options) runApart(s stage) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	output, err := exec.Command(self, "--bare", "--run="+o.run, fmt.Sprint("-v=", o.verbose), s.name).CombinedOutput()
	return string(output), err
}

func choose(all []stage, o options) ([]stage, error) {
	for _, name := range o.names {
		if !slices.Contains(names(all), name) {
			return nil, fmt.Errorf("there is no stage %q; the stages are %s", name, strings.Join(names(all), ", "))
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(all), func(s stage) bool {
		return o.quick && !s.quick || o.fix && !s.fixes || (len(o.names) > 0 || s.named) && !slices.Contains(o.names, s.name)
	})
	if len(chosen) == 0 {
		return nil, errors.New("--quick or --fix excludes every stage that was named")
	}
	return chosen, nil
}

func names(stages []stage) []string {
	var list []string
	for _, s := range stages {
		list = append(list, s.name)
	}
	return list
}

// runAll goes on after a failure, so that one run shows everything that is wrong. A
// stage often waits for the network or for one thread, so a second at the same time saves minutes.
func runAll(out io.Writer, stages []stage, jobs int, run func(stage) (output string, err error)) error {
	var summary strings.Builder
	var failed []string
	var printing sync.Mutex
	running := make(chan struct{}, jobs)
	begin := time.Now()
	for _, s := range stages {
		running <- struct{}{}
		printing.Lock()
		fmt.Fprintf(out, "=== %s\n", s.name)
		printing.Unlock()
		go func() {
			defer func() { <-running }()
			start, verdict := time.Now(), "ok"
			output, err := run(s)
			printing.Lock()
			defer printing.Unlock()
			if output != "" {
				fmt.Fprintf(out, "--- %s printed:\n%s", s.name, output)
			}
			if err != nil {
				fmt.Fprintf(out, "%s: %v\n", s.name, err)
				verdict, failed = "FAILED", append(failed, s.name)
			}
			fmt.Fprintf(&summary, "%7.1fs  %-6s  %s\n", time.Since(start).Seconds(), verdict, s.name)
		}()
	}
	for range jobs {
		running <- struct{}{}
	}
	fmt.Fprintf(out, "\n%s%7.1fs  in all\n", &summary, time.Since(begin).Seconds())
	fmt.Fprintf(out, "stages: %d passed, %d failed\n", len(stages)-len(failed), len(failed))
	if len(failed) > 0 {
		return fmt.Errorf("to repeat what failed: tools/test %s", strings.Join(failed, " "))
	}
	return nil
}
