package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// defaultModule is the MODULE.bazel of a project that has none.
const defaultModule = `bazel_dep(name = "rules_cc", version = "0.2.14")
bazel_dep(name = "rules_sycl")

sycl = use_extension("@rules_sycl//sycl:extensions.bzl", "sycl")
sycl.conda(version = "2025.3.2")
`

// ownPackage holds the targets that the benchmark adds to the workspace.
const ownPackage = "_benchmark"

const helperTarget = "@rules_sycl//sycl/private/toolchain:builder"

// The disk cache is on in every build. So that it holds only what a row allows,
// it is reset before each measurement to one of these saved states.
const (
	diskCache   = "disk-cache"
	helperState = "disk-cache-helper" // the Go helper only
	baseState   = "disk-cache-base"   // that and the base configuration
)

// bazel builds with these rules, in an output base and a disk cache of its own.
type bazel struct {
	ctx           context.Context
	project       *project
	launcher      string
	work, sources string
	flags         []string
	base          config
	// built is the configuration that the project's outputs are up to date for, if any.
	built config
	// pure says that only the base configuration has been built since the last clean.
	pure bool
}

func newBazel(ctx context.Context, h host.Host, p *project, o options, base config) (*bazel, error) {
	sources, err := p.copyTo(o.work, "bazel-sources")
	if err != nil {
		return nil, err
	}
	module, ok := p.files["MODULE.bazel"]
	if !ok {
		module = defaultModule + fmt.Sprintf("local_path_override(module_name = \"rules_sycl\", path = %q)\n", h.Root)
	}
	b := &bazel{ctx: ctx, project: p, launcher: filepath.Join(h.Root, "tools", "bazel"), work: o.work, sources: sources, base: base}
	b.flags = append([]string{"--override_module=rules_sycl=" + h.Root, "--disk_cache=" + filepath.Join(o.work, diskCache),
		"--jobs=" + strconv.Itoa(o.Jobs), "--incompatible_strict_action_env"}, strings.Fields(o.BazelFlags)...)
	return b, cache.WriteFiles(sources, map[string]string{"MODULE.bazel": module, ownPackage + "/BUILD.bazel": ""})
}

var releaseNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// setUp pays the one-time costs, and measures them if this is the first run.
// widest is the configuration that needs the most toolkits.
func (b *bazel) setUp(saved *results, widest config) (toolchain, error) {
	var tools toolchain
	steps := []func() (sample, error){
		func() (sample, error) {
			s, output, err := measure(b.command("version", "--gnu_format"), 0)
			// The server did not exist before, so all that it has used counts.
			after := readProcesses()
			s.CPU, s.Memory = s.CPU+after.treeCPU(b.server()), s.Memory+after.treeMemory(b.server())
			saved.Versions["bazel"] = releaseNumber.FindString(output[strings.LastIndex(output, "bazel ")+1:])
			return s, err
		},
		func() (sample, error) {
			s, _, err := b.buildProject(widest, "--nobuild")
			return s, err
		},
		b.buildHelper,
	}
	b.shutdown()
	for i, step := range steps {
		key := "once/" + oneTimeCosts[i].name
		var err error
		if len(saved.Samples[key]) == 0 {
			err = saved.ensure(key, 1, step)
		} else {
			_, err = step()
		}
		if err != nil {
			return tools, err
		}
	}
	tools, err := b.describeToolchain(widest)
	saved.Versions["icpx"] = tools.version
	return tools, err
}

// oneTimeCosts are the steps of setUp.
var oneTimeCosts = []struct{ name, title string }{
	{"start", "starting Bazel"},
	{"install", "installing the compiler and toolkits, and the first analysis"},
	{"helper", "building the Go helper"},
}

func (b *bazel) buildHelper() (sample, error) {
	if err := b.copyCache(helperState, diskCache); err != nil {
		return sample{}, err
	}
	if _, _, err := b.run("clean"); err != nil {
		return sample{}, err
	}
	s, _, err := b.buildTargets(b.base, helperTarget)
	if err != nil {
		return s, err
	}
	return s, b.copyCache(diskCache, helperState)
}

func (b *bazel) clean() error { return b.reset(helperState) }

// reset drops all outputs, and all of the disk cache but a saved state.
func (b *bazel) reset(state string) error {
	b.built, b.pure = config{}, true
	if _, _, err := b.run("clean"); err != nil {
		return err
	}
	return b.copyCache(state, diskCache)
}

func (b *bazel) settle(c config) error {
	if b.built == c && (b.pure || c != b.base) {
		return nil
	}
	state := baseState
	if _, err := os.Stat(filepath.Join(b.work, state)); err != nil {
		state = helperState
	}
	if err := b.reset(state); err != nil {
		return err
	}
	if _, err := b.build(b.base); err != nil || c == b.base {
		return err
	}
	_, err := b.build(c)
	return err
}

func (b *bazel) build(c config) (sample, error) {
	s, _, err := b.buildProject(c)
	if err != nil {
		return s, err
	}
	b.built = c
	if b.pure {
		err = b.copyCache(diskCache, baseState)
	}
	return s, err
}

func (b *bazel) buildProject(c config, flags ...string) (sample, string, error) {
	return b.buildTargets(c, slices.Concat(flags, []string{"--"}, b.project.BazelTargets, []string{"-//" + ownPackage + "/..."})...)
}

func (b *bazel) buildTargets(c config, args ...string) (sample, string, error) {
	b.built, b.pure = config{}, b.pure && c == b.base
	return b.run(slices.Concat([]string{"build"}, b.flags, c.bazelFlags(), args)...)
}

func (b *bazel) edit() error { return b.project.editIn(b.sources) }

func (b *bazel) program(p program) *exec.Cmd {
	return command(b.ctx, b.sources, filepath.Join(b.sources, "bazel-bin", p.Bazel), p.Args...)
}

func (b *bazel) run(args ...string) (sample, string, error) {
	return measure(b.command(args...), b.server())
}

func (b *bazel) command(args ...string) *exec.Cmd {
	// With its default stack, Bazel 7 crashes on the deepest graph of the row scaling.
	return command(b.ctx, b.sources, b.launcher, append([]string{"--output_base=" + b.outputBase(), "--host_jvm_args=-Xss64m"}, args...)...)
}

func (b *bazel) outputBase() string { return filepath.Join(b.work, "bazel-out") }

// server returns the process id of Bazel's server, or 0 if it has none.
func (b *bazel) server() int {
	text, _ := os.ReadFile(filepath.Join(b.outputBase(), "server", "server.pid.txt"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}

// shutdown stops the server, even after an interrupt.
func (b *bazel) shutdown() {
	cmd := exec.Command(b.launcher, "--output_base="+b.outputBase(), "shutdown")
	cmd.Dir = b.sources
	if _, err := host.Output(cmd); err != nil {
		progress("%v", err)
	}
}

// copyCache replaces one disk cache with another, which may not exist yet.
// Bazel never changes a cache file in place, so links will do.
func (b *bazel) copyCache(from, to string) error {
	from, to = filepath.Join(b.work, from), filepath.Join(b.work, to)
	if err := os.RemoveAll(to); err != nil {
		return err
	}
	if _, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if entry.IsDir() {
			return os.Mkdir(filepath.Join(to, name), 0o755)
		}
		return os.Link(filepath.Join(from, name), filepath.Join(to, name))
	})
}
