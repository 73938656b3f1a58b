package toolchains_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestASpirvBuildFetchesAndCarriesOnlyWhatItNeeds(t *testing.T) {
	w := open(t, conda, "sycl.cuda("+unfetchable("cuda.tar")+")", "sycl.rocm("+unfetchable("rocm.tar")+")", "sycl.ocloc("+unfetchable("ocloc.tar")+")")
	message := refusal(t, w, "//devices:gfx90a")
	bazeltest.Contains(t, message, "/absent/rocm.tar")
	lacks(t, message, "cuda.tar", "ocloc.tar")

	w.Clean(t)
	result, log := w.Logged(t, "run", "//:app")
	bazeltest.Contains(t, result.Stdout, "answer: 42")
	passes := log.Mnemonic("SyclDeviceCompile", "SyclHostCompile")
	if len(passes) != 2 {
		t.Fatalf("want a device and a host pass in:\n%s", log)
	}
	// Everything else of the compiler's is a header.
	binary := regexp.MustCompile(`sycl_2025_3_2/(bin/|lib/.*\.(so|bc|a|o|rtl|spv)\b)`)
	for _, pass := range passes {
		var binaries []string
		for _, input := range pass.Inputs {
			if binary.MatchString(input.Path) {
				binaries = append(binaries, path.Base(input.Path))
			}
		}
		if got := fmt.Sprint(binaries); got != "[append-file clang++ libz.so.1]" {
			t.Errorf("%s carries %s", pass, got)
		}
	}
}

// The tests of installing use the ROCm device libraries, which are one small package.

func TestAWrongDigestIsRefusedAndACorruptCacheIsNotUsed(t *testing.T) {
	cache := t.TempDir()
	private := "--repo_env=CONDA_PKGS_DIRS=" + cache
	w := open(t, conda, `sycl.rocm(version = "6.4.3", packages = {"rocm-device-libs=6.4.3=hc43e286_0": "`+noDigest+`"})`)
	for range 2 { // the first attempt leaves nothing for the second to use
		bazeltest.Contains(t, refusal(t, w, private, "//devices:gfx90a"), "rocm-device-libs=6.4.3=hc43e286_0 has the SHA-256", noDigest+" is pinned")
	}

	var original []byte
	must(t, filepath.WalkDir(cache, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() != "ockl.bc" && path.Ext(file) != ".conda" {
			return err
		}
		content, err := os.ReadFile(file)
		must(t, err)
		if entry.Name() == "ockl.bc" {
			original = bytes.Clone(content)
		}
		content[len(content)/2]++
		return os.WriteFile(file, content, 0o644)
	}))
	installed, err := os.ReadFile(linkInputs(t, open(t, conda), "//devices:gfx90a", private)["ockl.bc"])
	if err != nil || len(original) == 0 || !bytes.Equal(installed, original) {
		t.Errorf("the installed ockl.bc is not the package's (%v)", err)
	}
}

func TestAnInterruptedInstallIsRepeated(t *testing.T) {
	dir := directory(t, map[string]string{
		// micromamba exits with 0 when it alone is interrupted.
		"gives_up": "#!/bin/sh\nmkdir -p \"$4/conda-meta\"\n",
		"stalls":   fmt.Sprintf("#!/bin/sh\n'%s' \"$@\" && rm \"$4/lib/amdgcn/bitcode/opencl.bc\" && touch \"$0.now\" && exec sleep 100\n", bazeltest.CondaClient(t)),
	})
	w := open(t, conda)
	describe(t, w) // the compiler is not the subject
	open(t, conda, `sycl.rocm(version = "6.4")`)
	bazeltest.Contains(t, refusal(t, w, "--repo_env=RULES_SYCL_CONDA="+dir+"/gives_up", "//devices:gfx90a"), "ended without installing rocm-device-libs=6.4")

	open(t, conda)
	doomed := w.Command("build", "--nobuild", "--repo_env=RULES_SYCL_CONDA="+dir+"/stalls", "//devices:gfx90a")
	must(t, doomed.Start())
	done := make(chan error, 1)
	go func() { done <- doomed.Wait() }()
	for _, err := os.Stat(dir + "/stalls.now"); err != nil; _, err = os.Stat(dir + "/stalls.now") {
		select {
		case err := <-done:
			t.Fatalf("Bazel ended (%v) before it could be interrupted", err)
		case <-time.After(20 * time.Millisecond):
		}
	}
	must(t, doomed.Process.Signal(os.Interrupt))
	if <-done == nil {
		t.Fatal("Bazel outlived the interrupt")
	}
	comesFrom(t, linkInputs(t, w, "//devices:gfx90a")["opencl.bc"], w.OutputBase)
}

func TestAVersionWithNoLockPrintsOneThatWorks(t *testing.T) {
	w := open(t, conda, `sycl.rocm(version = "6.4")`)
	message := w.Run(t, "build", "--nobuild", "//devices:gfx90a").Stderr
	lock := regexp.MustCompile(`(?s)packages = \{.*?\}`).FindString(message)
	bazeltest.Contains(t, lock, `"rocm-device-libs=6.4.`)

	open(t, conda, `sycl.rocm(version = "6.4", `+lock+")")
	lacks(t, w.Run(t, "build", "--nobuild", "//devices:gfx90a").Stderr, "not pinned")
}
