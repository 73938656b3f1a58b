package toolchains_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func execute(t *testing.T, program string, args ...string) {
	t.Helper()
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
}

// kept returns a directory that outlives the run, and has create fill it if no run has.
func kept(t *testing.T, name string, create func(dir string)) string {
	t.Helper()
	dir := bazeltest.Scratch("installations/" + name)
	if _, err := os.Stat(dir + ".done"); err != nil {
		must(t, os.RemoveAll(dir))
		must(t, os.MkdirAll(filepath.Dir(dir), 0o755))
		create(dir)
		must(t, os.WriteFile(dir+".done", nil, 0o644))
	}
	return dir
}

func condaClient(t *testing.T) string {
	t.Helper()
	for _, name := range []string{cmp.Or(os.Getenv("RULES_SYCL_CONDA"), "micromamba"), "mamba", "conda"} {
		if client, err := exec.LookPath(name); err == nil {
			return client
		}
	}
	t.Fatal("no conda client")
	return ""
}

// condaEnvironment installs the compiler as a user would, with all its dependencies.
func condaEnvironment(t *testing.T) string {
	return kept(t, "environment", func(dir string) {
		execute(t, condaClient(t), "create", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge", "dpcpp_impl_linux-64=2025.3.2")
		only(t, dir+"/bin/icpx")
	})
}

// pinnedFiles returns the directory into which sycl.conda has installed the compiler.
func pinnedFiles(t *testing.T) string {
	w := open(t, conda)
	return w.ExecPath(describe(t, w).Compiler.Root) + "/files"
}

// assemble fills directories below to with hard links to the files below from that match patterns.
func assemble(t *testing.T, from, to string, layout map[string][]string) {
	t.Helper()
	for dir, patterns := range layout {
		args := []string{"--recursive", "--link", "--dereference", "--target-directory", filepath.Join(to, dir)}
		for _, pattern := range patterns {
			matches, err := filepath.Glob(filepath.Join(from, pattern))
			if len(matches) == 0 {
				t.Fatalf("nothing matches %s in %s (%v)", pattern, from, err)
			}
			args = append(args, matches...)
		}
		must(t, os.MkdirAll(filepath.Join(to, dir), 0o755))
		execute(t, "cp", args...)
	}
}

var cpuDevice = []string{
	"lib/intel-ocl-cpu/cl*", "lib/intel-ocl-cpu/libcommon_clang.so.*", "lib/intel-ocl-cpu/libintelocl.so", "lib/intel-ocl-cpu/libocl_svml_*",
}

// oneAPI arranges conda's files as Intel's installer does.
func oneAPI(t *testing.T) string {
	return kept(t, "oneapi", func(dir string) {
		assemble(t, pinnedFiles(t), dir, map[string][]string{
			"compiler/2025.3":     {"include", "opt"},
			"compiler/2025.3/bin": {"bin/compiler", "bin/icpx", "bin/opencl-aot"},
			"compiler/2025.3/lib": append([]string{
				"lib/clang", "lib/libOpenCL.so*", "lib/libi[mnr]*.so*", "lib/libsvml.so", "lib/libsycl*", "lib/libur_*", "lib/libz.so.1",
			}, cpuDevice...),
			"tbb/2022.1/lib": {"lib/libtbb*"},
			"tcm/1.4/lib":    {"lib/libhwloc.so*", "lib/libiconv.so*", "lib/liblzma.so*", "lib/libxml2.so*"},
			"umf/1.0/lib":    {"lib/libumf.so*"},
		})
		for component, version := range map[string]string{"compiler": "2025.3", "tbb": "2022.1", "tcm": "1.4", "umf": "1.0"} {
			must(t, os.Symlink(version, filepath.Join(dir, component, "latest")))
		}
	})
}

// compilerArchive packs, below dpcpp/, only what builds SPIR-V and runs it on the CPU device.
func compilerArchive(t *testing.T) string {
	return kept(t, "archive", func(dir string) {
		var tools []string
		for _, name := range []string{
			"append-file", "clang++", "clang-offload-bundler", "clang-offload-wrapper", "file-table-tform",
			"llvm-foreach", "llvm-link", "llvm-objcopy", "llvm-spirv", "spirv-to-ir-wrapper", "sycl-post-link",
		} {
			tools = append(tools, "bin/compiler/"+name)
		}
		assemble(t, pinnedFiles(t), dir+"/dpcpp", map[string][]string{
			".":            {"include", "opt"},
			"bin/compiler": tools,
			"lib": append([]string{
				"lib/libOpenCL.so.1", "lib/libhwloc.so.15", "lib/libiconv.so.2", "lib/libimf.so", "lib/libintlc.so.5", "lib/libirng.so",
				"lib/liblzma.so.5", "lib/libsvml.so", "lib/libsycl-*.bc", "lib/libsycl-devicelib-host.a", "lib/libsycl.so.8", "lib/libtbb.so.12",
				"lib/libtbbmalloc.so.2", "lib/libumf.so.1", "lib/libur_adapter_opencl.so.0", "lib/libur_loader.so.0", "lib/libxml2.so.2", "lib/libz.so.1",
			}, cpuDevice...),
			"lib/clang/21": {"lib/clang/21/include", "lib/clang/21/share"},
		})
		pack(t, dir+"/dpcpp", dir+"/dpcpp.tar")
	}) + "/dpcpp.tar"
}

// pack writes a directory to an archive that depends only on its content, so that Bazel's download cache keeps one copy.
func pack(t *testing.T, dir, archive string) {
	execute(t, "tar", "--create", "--sort=name", "--mtime=@0", "--hard-dereference", "--file", archive, "--directory", filepath.Dir(dir), filepath.Base(dir))
}

// archiveAttributes returns urls and sha256 for a file.
func archiveAttributes(t *testing.T, archive string) string {
	t.Helper()
	file, err := os.Open(archive)
	must(t, err)
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	must(t, err)
	return fmt.Sprintf(`urls = [%q], sha256 = "%x"`, "file://"+archive, digest.Sum(nil))
}
