package doctor

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A syclRuntime is an installation of the SYCL runtime. It is asked in a process
// of its own, by the sycl-ls that was built for it, since an adapter can crash or hang.
type syclRuntime struct {
	// dir holds libsycl. It is empty if only sycl-ls is known.
	dir    string
	syclLs string
	// env makes sycl-ls see what a program does.
	env []string
}

// runtimeOf returns the runtime that a program loads as libsycl.
func runtimeOf(libsycl string) syclRuntime {
	dir := filepath.Dir(libsycl)
	r := syclRuntime{dir: dir, env: []string{"LD_LIBRARY_PATH=" + strings.TrimSuffix(dir+":"+os.Getenv("LD_LIBRARY_PATH"), ":")}}

	// The rules put sycl-ls beside the library. Under bazel-bin that is a link into the compiler's lib.
	real, _ := filepath.EvalSymlinks(libsycl)
	r.syclLs = firstProgram(filepath.Join(dir, "sycl-ls"), filepath.Join(real, "../../bin/sycl-ls"), "sycl-ls")

	// As sycl/private/dpcpp/runtime/cpu_device.c does.
	for _, offer := range []struct{ file, variable string }{{"librules_sycl_opencl.so", "OCL_ICD_VENDORS"}, {"libintelocl.so", "OCL_ICD_FILENAMES"}} {
		if _, err := os.Stat(filepath.Join(dir, offer.file)); err == nil {
			if _, set := os.LookupEnv(offer.variable); !set {
				r.env = append(r.env, offer.variable+"="+filepath.Join(dir, offer.file))
			}
			break
		}
	}
	return r
}

func firstProgram(candidates ...string) string {
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

// list returns what the runtime sees. If that fails, it asks each adapter by
// itself, and the error is nil only if the fault then lies with some of them.
func (r syclRuntime) list(ctx context.Context) ([]Device, []Adapter, error) {
	devices, adapters, err := r.listWith(ctx)
	if err == nil {
		return devices, adapters, nil
	}
	devices, adapters = nil, r.adapterFiles()
	seen := make([][]Device, len(adapters))
	var running sync.WaitGroup
	for i := range adapters {
		running.Add(1)
		go func() {
			defer running.Done()
			a := &adapters[i]
			found, log, err := r.listWith(ctx, "UR_ADAPTERS_FORCE_LOAD="+a.Path)
			if err != nil {
				a.Error, a.Fatal = err.Error(), true
			} else if seen[i] = found; len(log) == 1 {
				a.Loaded, a.Error = log[0].Loaded, log[0].Error
			}
		}()
	}
	running.Wait()
	// Level Zero has two adapters for the same devices.
	for _, device := range slices.Concat(seen...) {
		if !slices.ContainsFunc(devices, func(d Device) bool { return d.Selector == device.Selector && d.Name == device.Name }) {
			devices = append(devices, device)
		}
	}
	fatal := func(a Adapter) bool { return a.Fatal }
	if !slices.ContainsFunc(adapters, fatal) || len(slices.DeleteFunc(slices.Clone(adapters), fatal)) == 0 {
		return nil, nil, err
	}
	return devices, adapters, nil
}

func (r syclRuntime) listWith(ctx context.Context, env ...string) ([]Device, []Adapter, error) {
	stdout, stderr, err := runTool(ctx, slices.Concat(r.env, env), r.syclLs, "--verbose")
	return parseDevices(stdout), parseAdapters(stderr), err
}

var adapterFile = regexp.MustCompile(`^libur_adapter_(\w+)\.so\.\d+$`)

// adapterFiles returns the adapters that lie in the runtime's search path.
func (r syclRuntime) adapterFiles() (adapters []Adapter) {
	dirs := []string{r.dir}
	for _, assignment := range append(os.Environ(), r.env...) {
		if path, ok := strings.CutPrefix(assignment, "LD_LIBRARY_PATH="); ok {
			dirs = append(dirs, filepath.SplitList(path)...)
		}
	}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			match := adapterFile.FindStringSubmatch(entry.Name())
			if match != nil && !slices.ContainsFunc(adapters, func(a Adapter) bool { return a.Name == match[1] }) {
				adapters = append(adapters, Adapter{Name: match[1], Path: filepath.Join(dir, entry.Name())})
			}
		}
	}
	return adapters
}

var errNoSyclLs = errors.New("no sycl-ls")
