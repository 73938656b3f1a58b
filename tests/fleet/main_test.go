// Package fleet tests programs that are built for several GPUs of one vendor.
// No GPU is needed: the programs run on the CPU device, and their images are read.
package fleet

import (
	"slices"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

func workspace(t *testing.T) *bazeltest.Workspace { return bazeltest.Open(t, "fleet") }

// An image is what `syclconfig inspect --json` says about one.
type image bazeltest.Image

// code lists "architecture kind" for everything in the image, sorted.
func (i image) code() []string {
	var code []string
	for _, c := range i.Code {
		code = append(code, c.Architecture+" "+c.Kind)
	}
	slices.Sort(code)
	return code
}

// inspect returns a file's images by vendor, in the order of their registration.
func inspect(t *testing.T, file string) map[string][]image {
	t.Helper()
	images := map[string][]image{}
	for _, i := range bazeltest.Inspect(t, file).Images {
		images[i.Vendor] = append(images[i.Vendor], image(i))
	}
	return images
}
