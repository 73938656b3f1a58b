package monorepo

import (
	"flag"
	"os/exec"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestSourcesOfOtherGPULanguagesAreSentToTheirRules(t *testing.T) {
	result := workspace(t).Fail(t, "build", "--nobuild", "--keep_going", "//sources:all")
	bazeltest.Contains(t, result.Stderr, "//sources:cu has sources/fill.cu", "cuda_library of rules_cuda", "//sources:hip has sources/fill.hip", "hipcc")
}

var rulesCUDA = flag.String("rules_cuda", "", "a `directory` with the module rules_cuda, for a machine without the Bazel registry")

// The program is only built here, since it needs an NVIDIA GPU.
func TestAProgramWithCUDASourcesHasOneCUDARuntime(t *testing.T) {
	byHand(t)
	const recipe = "CUDA beside SYCL"
	options := bazeltest.Options{Files: files(t, recipe)}
	if *rulesCUDA != "" {
		options.Flags = []string{"--override_module=rules_cuda=" + *rulesCUDA}
	}
	w := bazeltest.Open(t, "cuda", options)
	w.Run(t, append([]string{"build", "--remote_download_all"}, commands(t, recipe)[0][1:]...)...)
	loaded, err := exec.Command("ldd", w.Bin("mixed/mixed")).Output()
	must(t, err)
	if strings.Count(string(loaded), "\tlibcudart.") != 1 || !strings.Contains(string(loaded), "rules_sycl/lib/libcudart.") {
		t.Errorf("want only the toolchain's CUDA runtime, got:\n%s", loaded)
	}
}

func TestEachMPIRankRunsAKernel(t *testing.T) {
	byHand(t)
	installed := strings.NewReplacer("/opt/mpich", bazeltest.Conda(t, "mpich", "mpich=4.3"))
	written, command := files(t, "MPI"), commands(t, "MPI")[0]
	for name, content := range written {
		written[name] = installed.Replace(content)
	}
	for i, word := range command {
		command[i] = installed.Replace(word)
	}
	if got := bazeltest.Open(t, "mpi", bazeltest.Options{Files: written}).Run(t, command...).Stdout; got != "25\n" {
		t.Errorf("two ranks print %q, want the sum of 9 and 16", got)
	}
}

func TestAGoTestRunsKernelsOnItsDevice(t *testing.T) {
	byHand(t)
	w := bazeltest.Open(t, "go", bazeltest.Options{Files: files(t, "Go")})
	command := commands(t, "Go")[0]
	w.Run(t, command...)
	bazeltest.Contains(t, w.Fail(t, append(command, setting+"device=cuda")...).Output(), "needs a SYCL device that matches cuda:gpu")
}

func TestClangTidyReadsASYCLSource(t *testing.T) {
	byHand(t)
	tidy := bazeltest.Conda(t, "tidy", "clang-tools=20", "clang=20") + "/bin/clang-tidy"
	syclconfig := bazeltest.Scratch("syclconfig")
	w := workspace(t)
	steps, bazel := commands(t, "clang-tidy"), w.Command().Args
	compdb := append(steps[0], "--bazel="+bazel[0])
	for _, option := range bazel[1:] {
		compdb = append(compdb, "--startup_option="+option)
	}
	var output []byte
	for _, cmd := range []*exec.Cmd{
		exec.Command("go", "-C", bazeltest.Root, "build", "-o", syclconfig, "./toolchain/cmd/syclconfig"),
		exec.Command(syclconfig, compdb...),
		exec.Command(tidy, steps[1]...),
	} {
		var err error
		cmd.Dir = w.Dir
		if output, err = cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
	}
	bazeltest.Contains(t, string(output), "square.cpp:6:16: warning: parameter name 'x' is too short")
}
