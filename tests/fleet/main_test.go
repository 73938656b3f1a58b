// Package fleet tests programs that are built for several GPUs of one vendor.
// No GPU is needed: the programs run on the CPU device, and their images are read.
package fleet

import (
	"encoding/json"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

func workspace(t *testing.T) *bazeltest.Workspace { return bazeltest.Open(t, "fleet") }

// An image is what `syclconfig inspect --json` says about one.
type image struct {
	Vendor     string
	Compressed bool
	Aspects    []string
	Code       []struct{ Kind, Architecture string }
	Kernels    []struct{ Name, Symbol string }
}

// code lists "architecture kind" for everything in the image, sorted.
func (i image) code() []string {
	var code []string
	for _, c := range i.Code {
		code = append(code, c.Architecture+" "+c.Kind)
	}
	slices.Sort(code)
	return code
}

var buildSyclconfig = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "-C", bazeltest.Root, "build", "-o", bazeltest.Scratch("syclconfig"), "./toolchain/cmd/syclconfig").CombinedOutput()
})

// inspect returns a file's images by vendor, in the order of their registration.
func inspect(t *testing.T, file string) map[string][]image {
	t.Helper()
	if output, err := buildSyclconfig(); err != nil {
		t.Fatalf("building syclconfig: %v\n%s", err, output)
	}
	output, err := exec.Command(bazeltest.Scratch("syclconfig"), "inspect", "--json", file).CombinedOutput()
	if err != nil {
		t.Fatalf("inspecting %s: %v\n%s", file, err, output)
	}
	var report struct{ Images []image }
	if err := json.Unmarshal(output, &report); err != nil {
		t.Fatalf("%v in:\n%s", err, output)
	}
	images := map[string][]image{}
	for _, i := range report.Images {
		images[i.Vendor] = append(images[i.Vendor], i)
	}
	return images
}
