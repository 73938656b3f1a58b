package toolchains_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// condaEnvironment installs the compiler as a user would, with all its dependencies.
func condaEnvironment(t *testing.T) string {
	dir := bazeltest.Conda(t, "environment", "dpcpp_impl_linux-64=2025.3.2")
	only(t, dir+"/bin/icpx")
	return dir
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

// replaceFile edits a file that may be a hard link into the client's cache.
func replaceFile(t *testing.T, file string, edit func([]byte) []byte) {
	t.Helper()
	content, err := os.ReadFile(file)
	must(t, err)
	must(t, os.Remove(file))
	must(t, os.WriteFile(file, edit(content), 0o755))
}

// oneAPI arranges conda's files as Intel's installer does, with the run paths that they have there.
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
		for _, name := range []string{"libur_adapter_opencl.so.0", "libur_loader.so.0"} {
			replaceFile(t, dir+"/compiler/2025.3/lib/"+name, func(library []byte) []byte {
				before, after, found := bytes.Cut(library, []byte("$ORIGIN/../lib:"))
				if !found {
					t.Fatalf("%s lacks conda's run path", name)
				}
				return slices.Concat(before, []byte("$ORIGIN/../lib\x00"), after)
			})
		}
		for component, version := range map[string]string{"compiler": "2025.3", "tbb": "2022.1", "tcm": "1.4", "umf": "1.0"} {
			must(t, os.Symlink(version, filepath.Join(dir, component, "latest")))
		}
	})
}

// intelLLVM arranges, below dpcpp/, what builds SPIR-V and AMD code as intel/llvm 7.2 does, and adds the CPU device.
func intelLLVM(t *testing.T) string {
	return kept(t, "intel_llvm", func(dir string) {
		var tools []string
		for _, name := range []string{
			"append-file", "clang++", "clang-offload-bundler", "clang-offload-wrapper", "file-table-tform", "lld",
			"llvm-foreach", "llvm-link", "llvm-objcopy", "llvm-spirv", "spirv-to-ir-wrapper", "sycl-post-link",
		} {
			tools = append(tools, "bin/compiler/"+name)
		}
		const amd = "lib/clang/21/lib/amdgcn-amd-amdhsa-llvm"
		root := dir + "/dpcpp/"
		assemble(t, pinnedFiles(t), root, map[string][]string{
			"bin":                     tools,
			"include":                 {"include/CL", "include/std", "include/sycl"},
			"include/unified-runtime": {"include/ur_*"},
			"lib": append([]string{
				"lib/libOpenCL.so.1", "lib/libhwloc.so.15", "lib/libiconv.so.2", "lib/libimf.so", "lib/libintlc.so.5", "lib/libirng.so",
				"lib/liblzma.so.5", "lib/libsvml.so", "lib/libsycl-devicelib-host.a", "lib/libsycl.so.8", "lib/libtbb.so.12",
				"lib/libtbbmalloc.so.2", "lib/libumf.so.1", "lib/libur_adapter_opencl.so.0", "lib/libur_loader.so.0", "lib/libxml2.so.2", "lib/libz.so.1",
			}, cpuDevice...),
			"lib/clang/21":     {"lib/clang/21/include", "lib/clang/21/share"},
			"lib/dpcpp-7/sycl": {"lib/devicelib-*.bc", "lib/libsycl-*.bc"},
			amd:                {"lib/clc/remangled-l64-signed_char.libspirv-amdgcn*"},
		})
		must(t, os.Rename(only(t, root+amd+"/*"), root+amd+"/libspirv.l64.signed_char.bc"))
		// The SYCL headers of 2025.3 ask for these by their old names.
		for _, name := range []string{"ur_api.h", "ur_api_funcs.def"} {
			must(t, os.WriteFile(root+"include/"+name, []byte("#include <unified-runtime/"+name+">\n"), 0o644))
		}
		pack(t, dir+"/dpcpp", dir+"/dpcpp.tar")
	})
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
