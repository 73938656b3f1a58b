package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

const (
	sideCMake = "cmake"
	sideBazel = "bazel"
	// sideControl runs CMake's programs again, to show what noise alone does.
	sideControl = "cmake-control"
)

// A builder is one of the two build systems, with its own copy of the project.
type builder interface {
	// clean forgets everything that has been built from the project.
	clean() error
	// settle builds for c, untimed, so that the next build starts from there
	// and finds nothing that an earlier measurement of it left behind.
	settle(c config) error
	build(c config) (sample, error)
	edit() error
	// program returns the command that runs p as last built.
	program(p program) *exec.Cmd
}

// A row is one comparison. It takes a sample for each of its sides in turn.
type row struct {
	name, title string
	sides       []string
	// runs is the number of samples for each of -repeat.
	runs int
	take func(b *bench, side string) (sample, error)
}

var bothSides = []string{sideCMake, sideBazel}

// mechanisms are the features that exist for speed alone.
var mechanisms = []string{"precompiled_header", "lean_headers", "omit_host_kernels", "per_source_link"}

// rows are ordered so that each starts from the state that the one before leaves.
var rows = []row{
	{"clean", "clean build", bothSides, 1, (*bench).cleanBuild},
	{"edit", "edit one kernel file, rebuild", bothSides, 1, (*bench).editAndRebuild},
	{"kernel-time", "kernel run time on the CPU device", []string{sideCMake, sideBazel, sideControl}, 15, (*bench).kernelTime},
	{"image-size", "image size", bothSides, 1, (*bench).imageSize},
	{"add-arch", "add one architecture", bothSides, 1, func(b *bench, side string) (sample, error) { return b.change(side, b.base, b.added) }},
	{"return", "return to an earlier set of architectures", bothSides, 1, func(b *bench, side string) (sample, error) { return b.change(side, b.added, b.base) }},
	{"host-arch", "change `host_arch`", bothSides, 1, func(b *bench, side string) (sample, error) { return b.change(side, b.base, b.tuned) }},
	{"mechanisms", "without a feature", mechanisms, 1, (*bench).without},
	{"critical-path", "critical path for one file", []string{"all", "one"}, 1, (*bench).criticalPath},
	{"scaling", "analysis", scalingSides(), 1, (*bench).scaling},
}

func rowNames() []string {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	return names
}

// bench is one run of the benchmark.
type bench struct {
	ctx                context.Context
	host               host.Host
	project            *project
	base, added, tuned config
	bazel              *bazel
	builders           map[string]builder
}

// errNotApplicable marks a row for which the project lacks something.
var errNotApplicable = errors.New("skipped")

func measureRows(ctx context.Context, h host.Host, p *project, o options, saved *results) error {
	b := &bench{ctx: ctx, host: h, project: p,
		base: config{targets: o.Targets}, added: config{targets: o.Targets + "," + o.Add}, tuned: config{targets: o.Targets, hostArch: o.HostArch}}
	var err error
	if b.bazel, err = newBazel(ctx, h, p, o, b.base); err != nil {
		return err
	}
	defer b.bazel.shutdown()
	tools, err := b.bazel.setUp(saved, b.added)
	if err != nil {
		return err
	}
	cmake, err := newCMake(ctx, h, p, o, tools, saved)
	if err != nil {
		return err
	}
	b.builders = map[string]builder{sideCMake: cmake, sideControl: cmake, sideBazel: b.bazel}

	for _, r := range o.rows {
		for _, side := range r.sides {
			if o.redo == "both" || o.redo != "" && (o.redo == sideCMake) == strings.HasPrefix(side, sideCMake) {
				delete(saved.Samples, r.name+"/"+side)
			}
		}
	}
	if err := saved.save(); err != nil {
		return err
	}
	return b.measureRounds(o.rows, o.repeat, saved)
}

// measureRounds goes through all rows again and again, since repeating one row would rebuild its starting state each time.
func (b *bench) measureRounds(rows []row, repeat int, saved *results) error {
	for round := range repeat {
		for _, r := range rows {
			if err := b.measureRow(r, round, saved); errors.Is(err, errNotApplicable) {
				progress("%v", err)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) measureRow(r row, round int, saved *results) error {
	for n := round*r.runs + 1; n <= (round+1)*r.runs; n++ {
		sides := slices.Clone(r.sides)
		if n%2 == 0 {
			slices.Reverse(sides) // neither side always goes first
		}
		for _, side := range sides {
			if err := saved.ensure(r.name+"/"+side, n, func() (sample, error) { return r.take(b, side) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) cleanBuild(side string) (sample, error) {
	if err := b.builders[side].clean(); err != nil {
		return sample{}, err
	}
	return b.builders[side].build(b.base)
}

func (b *bench) editAndRebuild(side string) (sample, error) {
	builder := b.builders[side]
	if err := builder.settle(b.base); err != nil {
		return sample{}, err
	}
	if err := builder.edit(); err != nil {
		return sample{}, err
	}
	return builder.build(b.base)
}

// without measures Bazel's clean build with a feature turned off. The sample's Value is the wall time after an edit.
func (b *bench) without(feature string) (sample, error) {
	c := config{targets: b.base.targets, without: feature}
	if err := b.bazel.clean(); err != nil {
		return sample{}, err
	}
	clean, err := b.bazel.build(c)
	if err := cmp.Or(err, b.bazel.edit()); err != nil {
		return sample{}, err
	}
	edited, err := b.bazel.build(c)
	clean.Value = edited.Wall
	return clean, err
}

func (b *bench) change(side string, from, to config) (sample, error) {
	if err := b.builders[side].settle(from); err != nil {
		return sample{}, err
	}
	return b.builders[side].build(to)
}

// kernelTime also checks the programs, which fail on a wrong answer.
func (b *bench) kernelTime(side string) (sample, error) {
	if b.project.kernelSeconds == nil {
		return sample{}, fmt.Errorf("%w: benchmark.json has no kernel_seconds", errNotApplicable)
	}
	return b.sumOverPrograms(side, func(cmd *exec.Cmd) ([]float64, error) {
		cmd.Env = append(cmd.Environ(), "ONEAPI_DEVICE_SELECTOR=opencl:cpu")
		output, err := host.Output(cmd)
		if err != nil {
			return nil, err
		}
		return numbers(b.project.kernelSeconds, output)
	})
}

func (b *bench) imageSize(side string) (sample, error) {
	return b.sumOverPrograms(side, func(cmd *exec.Cmd) ([]float64, error) {
		inspect := b.host.GoCommand("run", "./toolchain/cmd/syclconfig", "inspect", "--json", cmd.Path)
		inspect.Stderr = os.Stderr
		output, err := inspect.Output()
		if err != nil {
			return nil, fmt.Errorf("inspecting %s: %w", cmd.Path, err)
		}
		var file struct{ Images []struct{ Size float64 } }
		err = json.Unmarshal(output, &file)
		var sizes []float64
		for _, image := range file.Images {
			sizes = append(sizes, image.Size)
		}
		return sizes, err
	})
}

func (b *bench) sumOverPrograms(side string, figures func(*exec.Cmd) ([]float64, error)) (sample, error) {
	var s sample
	if len(b.project.Programs) == 0 {
		return s, fmt.Errorf("%w: benchmark.json names no programs", errNotApplicable)
	}
	if err := b.builders[side].settle(b.base); err != nil {
		return s, err
	}
	for _, p := range b.project.Programs {
		values, err := figures(b.builders[side].program(p))
		if err != nil {
			return s, err
		}
		s.Parts = append(s.Parts, values...)
	}
	s.Value = sum(s.Parts)
	return s, nil
}

// numbers returns those that pattern's group matches in text.
func numbers(pattern *regexp.Regexp, text string) ([]float64, error) {
	matches := pattern.FindAllStringSubmatch(text, -1)
	if len(matches) == 0 {
		return nil, fmt.Errorf("nothing matches %q in:\n%s", pattern, strings.TrimSpace(text))
	}
	var values []float64
	for _, match := range matches {
		value, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
