package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/tools/internal/conda"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// cmake builds with CMake, Ninja and the stock compiler driver.
type cmake struct {
	ctx          context.Context
	project      *project
	toolchain    toolchain
	cmake, ninja string
	sources, out string
	jobs         int
}

func newCMake(ctx context.Context, h host.Host, p *project, o options, t toolchain, saved *results) (*cmake, error) {
	c := &cmake{ctx: ctx, project: p, toolchain: t, out: filepath.Join(o.work, "cmake-out"), jobs: o.Jobs}
	var err error
	if c.cmake, err = findProgram(h, "cmake", "4", saved); err != nil {
		return nil, err
	}
	if c.ninja, err = findProgram(h, "ninja", "1", saved); err != nil {
		return nil, err
	}
	c.sources, err = p.copyTo(o.work, "cmake-sources")
	return c, err
}

// findProgram takes a program from PATH or else from conda-forge, and notes its version.
func findProgram(h host.Host, name, condaVersion string, saved *results) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		prefix, err := conda.Install(h, name, condaVersion)
		if err != nil {
			return "", err
		}
		path = filepath.Join(prefix, "bin", name)
	}
	output, err := host.Output(exec.Command(path, "--version"))
	version, _, _ := strings.Cut(output, "\n")
	saved.Versions[name] = strings.TrimPrefix(version, name+" version ")
	return path, err
}

func (c *cmake) clean() error { return os.RemoveAll(c.out) }

func (c *cmake) settle(cfg config) error {
	_, err := c.build(cfg)
	return err
}

// build configures, if the flags have changed, and runs Ninja.
func (c *cmake) build(cfg config) (sample, error) {
	args := c.configureArgs(cfg)
	stamp, configured := filepath.Join(c.out, "benchmark-args"), strings.Join(args, "\n")
	var configure sample
	if last, err := os.ReadFile(stamp); err != nil || string(last) != configured {
		if err := os.RemoveAll(stamp); err != nil {
			return sample{}, err
		}
		if configure, _, err = measure(c.command(c.cmake, args...), 0); err != nil {
			return sample{}, err
		}
		if err := os.WriteFile(stamp, []byte(configured), 0o644); err != nil {
			return sample{}, err
		}
	}
	compile, _, err := measure(c.command(c.ninja, "-C", c.out, "-j", strconv.Itoa(c.jobs)), 0)
	return configure.then(compile), err
}

func (c *cmake) configureArgs(cfg config) []string {
	args := []string{"-S", c.sources, "-B", c.out, "-G", "Ninja", "-DCMAKE_MAKE_PROGRAM=" + c.ninja,
		"-DCMAKE_CXX_COMPILER=" + c.toolchain.compiler,
		// A build type that adds no flags of its own.
		"-DCMAKE_BUILD_TYPE=Benchmark"}
	cxx, sycl := slices.Concat(c.toolchain.cxxFlags, cfg.cxxFlags()), slices.Concat(cfg.syclFlags(), c.toolchain.syclFlags)
	if variable := c.project.SYCLFlagsVariable; variable != "" {
		args = append(args, "-D"+variable+"="+shellWords(sycl))
	} else {
		// Unlike CMAKE_CXX_FLAGS, these stay out of CMake's own compiler checks.
		args = append(args, "-DCMAKE_CXX_FLAGS_BENCHMARK="+shellWords(sycl))
	}
	return slices.Concat(args, []string{"-DCMAKE_CXX_FLAGS=" + shellWords(cxx)}, c.project.CMakeArgs)
}

func (c *cmake) edit() error { return c.project.editIn(c.sources) }

func (c *cmake) program(p program) *exec.Cmd {
	return c.command(filepath.Join(c.out, p.CMake), p.Args...)
}

func (c *cmake) command(name string, args ...string) *exec.Cmd {
	cmd := command(c.ctx, c.sources, name, args...)
	cmd.Env = append(cmd.Environ(), c.toolchain.env...)
	return cmd
}

func shellWords(words []string) string {
	var quoted []string
	for _, word := range words {
		if strings.ContainsAny(word, " \t\n'\"\\$`&|;<>()*?[]#~") {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}
