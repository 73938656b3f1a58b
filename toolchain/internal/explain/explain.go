// Package explain gathers what the passes of a build say about their use of precompiled headers.
// Each pass writes a small report beside its output. "syclconfig explain" has Bazel build
// those, and prints what this package reads from them.
package explain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/workspace"
)

// The kinds of precompiled header that a pass can have used. A lean one is a form of
// the whole one that a device pass reads faster; docs/precompiled-headers.md explains it.
const (
	None     = "none"
	Whole    = "whole"
	Lean     = "lean"
	Unneeded = "unneeded" // the source has no SYCL
)

// A Pass is the report that builder/dpcpp/pass/report.go writes.
type Pass struct {
	Target   string `json:"target"`
	Source   string `json:"source"`
	Pass     string `json:"pass"`
	Header   string `json:"header"`
	Named    string `json:"precompiled_header,omitempty"`
	Repeated bool   `json:"repeated"`
	Reason   string `json:"reason,omitempty"`
	Remedy   string `json:"remedy,omitempty"`
	Dropped  string `json:"dropped_flags,omitempty"`
	// Bodies says why the compiler check makes host passes compile the bodies of kernels.
	Bodies string `json:"host_kernels,omitempty"`
	// Through has a line for each of the user's headers through which the source reaches SYCL, the outermost first.
	Through string `json:"-"`
	// Parsed is the size in bytes of the files that the pass read beside those of its precompiled header.
	Parsed int64 `json:"-"`
}

// Passes has Bazel run the passes of some targets and their dependencies, or
// fetch their reports from a cache, and returns those in order.
func Passes(ctx context.Context, w *workspace.Workspace, patterns []string) ([]Pass, error) {
	dir, err := os.MkdirTemp("", "syclconfig")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	log := filepath.Join(dir, "events.json")
	if _, err := w.Run(ctx, "build", append([]string{"--aspects=@rules_sycl//sycl/private:explain_aspect.bzl%explain_aspect",
		"--output_groups=sycl_all_reports", `--remote_download_regex=.*\.report$`, "--norun_validations", "--show_result=0",
		"--build_event_json_file=" + log, "--"}, patterns...)...); err != nil {
		return nil, err
	}
	events, err := os.Open(log)
	if err != nil {
		return nil, err
	}
	defer events.Close()
	reports, err := reportsIn(events)
	if err != nil {
		return nil, fmt.Errorf("reading Bazel's build events: %w", err)
	}
	paths, err := w.Paths(ctx)
	if err != nil {
		return nil, err
	}
	var passes []Pass
	for _, report := range reports {
		text, err := os.ReadFile(paths.Abs(report))
		if err != nil {
			return nil, err
		}
		pass, err := Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; use the syclconfig of the workspace's rules_sycl, with bazel run", report, err)
		}
		passes = append(passes, pass)
	}
	slices.SortFunc(passes, func(a, b Pass) int {
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(passes), nil
}

// reportsIn returns the paths of the reports that build events name.
func reportsIn(events io.Reader) ([]string, error) {
	var reports []string
	for decoder := json.NewDecoder(events); ; {
		var event struct {
			NamedSetOfFiles struct {
				Files []struct {
					Name       string
					PathPrefix []string
				}
			}
		}
		if err := decoder.Decode(&event); errors.Is(err, io.EOF) {
			return slices.Compact(slices.Sorted(slices.Values(reports))), nil
		} else if err != nil {
			return nil, err
		}
		for _, file := range event.NamedSetOfFiles.Files {
			if strings.HasSuffix(file.Name, ".report") {
				reports = append(reports, path.Join(append(file.PathPrefix, file.Name)...))
			}
		}
	}
}

// Parse reads a report.
func Parse(text []byte) (Pass, error) {
	var report struct {
		Pass
		// --json leaves these out.
		Through string
		Parsed  int64
	}
	if json.Unmarshal(text, &report) != nil || !slices.Contains([]string{None, Whole, Lean, Unneeded}, report.Header) {
		return Pass{}, errors.New("this is not the report of a pass")
	}
	report.Pass.Through, report.Pass.Parsed = report.Through, report.Parsed
	return report.Pass, nil
}
