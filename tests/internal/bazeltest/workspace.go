// Package bazeltest runs real Bazel, through tools/bazel, in workspaces that
// depend on this checkout the way a user's would.
//
// A test package calls [Main] from TestMain and [Open] from its tests.
//
// All workspaces of a checkout's tests take turns in one directory, with one
// output base and one Bazel server, which stays for the next test package.
// Packages that run at the same time get one such slot each, and all share a
// disk cache. So tests must not run in parallel, and a test that returns to a
// workspace after using another calls [Open] again.
//
// Run the tests with -count=1: go test cannot see what Bazel reads.
package bazeltest

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// DefaultModule is the MODULE.bazel of a workspace that has none of its own.
const DefaultModule = `bazel_dep(name = "rules_cc", version = "0.2.14")
bazel_dep(name = "rules_sycl")

sycl = use_extension("@rules_sycl//sycl:extensions.bzl", "sycl")
sycl.conda(version = "2025.3.2")
`

// GoFlags are for workspaces that build a go_binary. With them, Go's standard
// library comes from the disk cache, whichever configuration first built it.
var GoFlags = []string{pureGo, "--experimental_output_paths=strip"}

const pureGo = "--@rules_go//go/config:pure"

// startup suits a server that runs many short commands on few cores. The idle
// limit ends it soon after the last test package.
const startup = "startup --max_idle_secs=300 --noidle_server_tasks --host_jvm_args=-XX:+UseParallelGC --host_jvm_args=-Xms1500m\n"

// Options adjust a workspace. The zero value suits most tests.
type Options struct {
	// Source is the directory to copy. The default is testdata/<name>, if there is one.
	Source string
	// Files are written over the copy, keyed by relative path.
	Files map[string]string
	// Checkout is the rules_sycl whose tools/bazel runs. The default is this one.
	Checkout string
	// Override ends MODULE.bazel. The default is a local_path_override that
	// points rules_sycl at Checkout.
	Override string
	// Apart gives the workspace a directory, an output base and a server of its
	// own, which costs about a minute.
	Apart bool
	// NoDiskCache turns the shared disk cache off.
	NoDiskCache bool
	// Flags are added to every command that takes them.
	Flags []string
	// Env holds KEY=VALUE entries added to Bazel's environment.
	Env []string
}

// A Workspace is a Bazel workspace outside the checkout.
type Workspace struct {
	Dir        string // the workspace's root
	OutputBase string

	options Options
	bazelrc string
	slot    *slot
	files   map[string]file
}

var (
	// Root is the rules_sycl checkout under test.
	Root string
	// Cache is the directory in which tools/bazel installs things.
	Cache string

	scratch    string // holds this test package's own files
	shared     *slot
	workspaces = map[string]*Workspace{}
)

// Main runs a package's tests, stops the servers of workspaces that are
// [Options.Apart], and calls the cleanup functions.
func Main(m *testing.M, cleanups ...func() error) {
	held, err := setUp()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bazeltest:", err)
		os.Exit(1)
	}
	code := m.Run()
	for _, w := range workspaces {
		if w.options.Apart {
			cleanups = append([]func() error{w.shutdown}, cleanups...)
		}
	}
	for _, cleanup := range cleanups {
		if err := cleanup(); err != nil {
			fmt.Fprintln(os.Stderr, "bazeltest:", err)
			code = 1
		}
	}
	held.Close()
	os.Exit(code)
}

// setUp finds the directories, and locks the package's against a second run.
func setUp() (*os.File, error) {
	pkg, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	for Root = pkg; !exists(filepath.Join(Root, "tools/bazel")); Root = filepath.Dir(Root) {
		if Root == "/" {
			return nil, fmt.Errorf("%s is not in a rules_sycl checkout", pkg)
		}
	}
	if Cache = os.Getenv("RULES_SYCL_CACHE"); Cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		Cache = filepath.Join(dir, "rules_sycl")
	}
	// Another checkout, or another Bazel, would make each run undo the last.
	key := sha256.Sum256([]byte(Root + os.Getenv("RULES_SYCL_CONFIG") + os.Getenv("RULES_SYCL_BAZEL")))
	dir := filepath.Join(Cache, "tests", fmt.Sprintf("%s-%.4x", filepath.Base(Root), key))
	if err := (file{Root, 0o644}).write(filepath.Join(dir, "owner")); err != nil {
		return nil, err
	}
	if err := removeOrphans(); err != nil {
		return nil, err
	}
	scratch = filepath.Join(dir, filepath.Base(pkg))
	held, err := lock(scratch, 0)
	if err != nil {
		return nil, err
	}
	shared, err = claimSlot(dir)
	return held, err
}

// removeOrphans deletes what the tests of checkouts that no longer exist left
// in the cache, which is gigabytes for each.
func removeOrphans() error {
	owners, err := filepath.Glob(filepath.Join(Cache, "tests/*/owner"))
	for _, owner := range owners {
		if root, _ := os.ReadFile(owner); len(root) > 0 && !exists(string(root)) {
			err = errors.Join(err, removeTree(filepath.Dir(owner)))
		}
	}
	return err
}

// DiskCacheFlag names the cache that all tests share. Commands that run in the checkout itself need it too.
func DiskCacheFlag() string {
	return "--disk_cache=" + filepath.Join(Cache, "disk")
}

// Scratch returns a path that belongs to the test package and outlives the run.
func Scratch(name string) string {
	return filepath.Join(scratch, name)
}

// Open returns the workspace called name, a copy of testdata/<name>. The first
// call for a name creates it, with the options if given; later calls share it.
func Open(t testing.TB, name string, options ...Options) *Workspace {
	t.Helper()
	if scratch == "" {
		t.Fatal("bazeltest: TestMain must call bazeltest.Main")
	}
	w := workspaces[name]
	if w == nil {
		w = &Workspace{bazelrc: Scratch("bazelrc/" + name), slot: shared}
		if len(options) > 0 {
			w.options = options[0]
		}
		if err := w.create(name); err != nil {
			t.Fatalf("creating workspace %s: %v", name, err)
		}
		workspaces[name] = w
	}
	if err := w.moveIn(); err != nil {
		t.Fatalf("writing workspace %s: %v", name, err)
	}
	return w
}

func (w *Workspace) create(name string) error {
	w.options.Checkout = cmp.Or(w.options.Checkout, Root)
	o := w.options
	if o.Apart {
		w.slot = &slot{dir: Scratch(name)}
	}
	w.Dir, w.OutputBase = filepath.Join(w.slot.dir, "workspace"), filepath.Join(w.slot.dir, "output")

	files, err := readTree(cmp.Or(o.Source, filepath.Join("testdata", name)))
	if err != nil && !(errors.Is(err, fs.ErrNotExist) && o.Source == "" && o.Files != nil) {
		return err
	}
	for path, content := range o.Files {
		files[filepath.Clean(path)] = file{content, 0o644}
	}
	override := cmp.Or(o.Override, fmt.Sprintf(`local_path_override(module_name = "rules_sycl", path = %q)`, o.Checkout))
	module := cmp.Or(files["MODULE.bazel"].content, DefaultModule) + "\n"
	if slices.Contains(o.Flags, pureGo) && !strings.Contains(module, `"rules_go"`) {
		module += `bazel_dep(name = "rules_go", version = "0.63.0")` + "\n"
	}
	files["MODULE.bazel"] = file{module + override + "\n", 0o644}
	w.files = files

	diskCache := DiskCacheFlag()
	if o.NoDiskCache {
		diskCache = "--disk_cache="
	}
	flags := append([]string{
		diskCache,
		"--incompatible_strict_action_env",
		"--color=no", "--curses=no", "--noshow_progress",
		"--test_output=errors",
	}, o.Flags...)
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	rc := startup
	for _, flag := range flags {
		rc += `common "` + quote.Replace(flag) + "\"\n"
	}
	return file{rc, 0o644}.write(w.bazelrc)
}

// Path returns the absolute path of a file in the workspace.
func (w *Workspace) Path(name string) string {
	return filepath.Join(w.Dir, name)
}

// Read returns the content of a file in the workspace.
func (w *Workspace) Read(t testing.TB, name string) string {
	t.Helper()
	w.mustBeOpen(t)
	content, err := os.ReadFile(w.Path(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// Write replaces or creates a file in the workspace until the test ends.
func (w *Workspace) Write(t testing.TB, name, content string) {
	t.Helper()
	w.mustBeOpen(t)
	path := w.Path(name)
	restore, mode := func() error { return os.RemoveAll(path) }, fs.FileMode(0o644)
	if old, err := readFile(path); err == nil {
		restore, mode = func() error { return old.write(path) }, old.mode
	}
	if err := (file{content, mode}).write(path); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(w.moveIn(), restore()); err != nil {
			t.Error(err)
		}
	})
}

func (w *Workspace) mustBeOpen(t testing.TB) {
	t.Helper()
	if w.slot.tenant != w {
		t.Fatal("bazeltest: another workspace has been opened since this one; call Open again")
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
