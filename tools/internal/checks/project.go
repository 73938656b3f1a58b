package checks

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/tools/internal/conda"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// project is the checkout being checked.
type project struct {
	host.Host
	options
	files []string // tracked, or new and not ignored; relative to the root
}

func newProject(h host.Host, o options) (*project, error) {
	// Linters and tests call the go on PATH, which must be the one in use.
	goroot, err := host.Output(h.GoCommand("env", "GOROOT"))
	if err != nil {
		return nil, err
	}
	if err := os.Setenv("PATH", filepath.Join(goroot, "bin")+":"+os.Getenv("PATH")); err != nil {
		return nil, err
	}
	if err := os.Setenv("GOWORK", filepath.Join(h.Root, "go.work")); err != nil {
		return nil, err
	}
	if err := os.Chdir(h.Root); err != nil {
		return nil, err
	}
	list, err := host.Output(exec.Command("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(strings.Split(list, "\x00"), func(file string) bool {
		info, err := os.Lstat(file)
		return err != nil || !info.Mode().IsRegular()
	})
	return &project{h, o, files}, nil
}

// goPackages matches the packages of every module in go.work.
var goPackages = []string{"./...", "./tests/...", "./tools/..."}

// byHand needs an AdaptiveCpp, which the tests cannot install.
const byHand = "tests/adaptivecpp"

// stages returns every stage. The first fetches the compiler and builds Go's standard
// library for all the tests, while the quick stages run beside it.
func (p *project) stages() []stage {
	stages := []stage{
		{name: "bazel", run: p.bazelTests},
		{name: "gofmt", quick: true, fixes: true, run: p.gofmt},
		{name: "gazelle", quick: true, fixes: true, run: p.gazelle},
		{name: "buildifier", quick: true, fixes: true, run: p.buildifier},
		{name: "shellcheck", quick: true, run: p.shellcheck},
		{name: "actionlint", quick: true, run: p.actionlint},
		{name: "modules", quick: true, run: oldestGoBuildsRequirements},
		{name: "vet", quick: true, run: func() error { return run("go", append([]string{"vet"}, goPackages...)...) }},
		{name: "staticcheck", quick: true, run: p.staticcheck},
		{name: "unit", quick: true, run: p.unitTests},
	}
	// The longest start first, so that none runs alone at the end.
	long := []string{"tests/remote", "tests/toolchains", "tests/e2e"}
	packages := p.testPackages(true)
	slices.SortStableFunc(packages, func(a, b string) int { return slices.Index(long, b) - slices.Index(long, a) })
	for _, pkg := range packages {
		stages = append(stages, stage{name: pkg, named: pkg == byHand, run: func() error { return p.endToEndTests(pkg) }})
	}
	return stages
}

// neededPrograms are what some tests run, as packages of conda-forge. A test that needs
// that very version gets its path in a variable. Otherwise any version on the PATH will do.
var neededPrograms = map[string][]struct{ name, version, variable string }{
	"tests/cmake":     {{"cmake", "3.20", "OLDEST_CMAKE"}, {"cmake", "4.4", "NEWEST_CMAKE"}, {"ninja", "1.12", ""}, {"make", "4.4", ""}},
	"tests/cxx":       {{"clangxx", "19.1.7", ""}},
	"tests/debugging": {{"gdb", "16.3", ""}},
	"tests/tuning":    {{"cuda-cuobjdump", "12.9", ""}},
}

func (p *project) endToEndTests(pkg string) error {
	for _, needed := range neededPrograms[pkg] {
		if _, err := exec.LookPath(conda.Program(needed.name)); err == nil && needed.variable == "" {
			continue
		}
		prefix, err := conda.Install(p.Host, needed.name, needed.version)
		if err != nil {
			return err
		}
		if needed.variable != "" {
			err = os.Setenv(needed.variable, filepath.Join(prefix, "bin", needed.name))
		} else {
			// Last, so that the package's other programs hide none of the machine's.
			err = os.Setenv("PATH", os.Getenv("PATH")+":"+filepath.Join(prefix, "bin"))
		}
		if err != nil {
			return err
		}
	}
	return p.goTest("-count=1", "-timeout=80m", "./"+pkg)
}

// matching returns the files whose base name matches one of the patterns.
func (p *project) matching(patterns ...string) []string {
	return slices.DeleteFunc(slices.Clone(p.files), func(file string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool {
			ok, _ := path.Match(pattern, path.Base(file))
			return ok
		})
	})
}

// testPackages returns the directories of Go tests: those under tests/, which
// drive Bazel, or all the others.
func (p *project) testPackages(endToEnd bool) []string {
	var dirs []string
	for _, file := range p.matching("*_test.go") {
		if strings.HasPrefix(file, "tests/") == endToEnd && !strings.Contains(file, "/testdata/") {
			dirs = append(dirs, path.Dir(file))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func (p *project) unitTests() error {
	var packages []string
	for _, dir := range p.testPackages(false) {
		packages = append(packages, "./"+dir)
	}
	return p.goTest(packages...)
}

func (p *project) goTest(args ...string) error {
	return run("go", append([]string{"test", "-run=" + p.run, fmt.Sprint("-v=", p.verbose)}, args...)...)
}

// bazelTests shares the disk cache of the tests under tests/. It downloads every
// output, since later commands in the checkout do not use that cache.
func (p *project) bazelTests() error {
	return run("tools/bazel", "test", "--disk_cache="+p.Cache.Path("disk"), "--remote_download_all", "--keep_going", "--show_progress_rate_limit=30", "//...")
}

// run runs a program with its output shown.
func run(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(program), err)
	}
	return nil
}
