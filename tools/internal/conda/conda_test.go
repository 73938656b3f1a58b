package conda

import (
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

func TestAClientThatSucceedsWithoutInstallingIsNotBelieved(t *testing.T) {
	h := host.Host{Cache: cache.Dir(t.TempDir()), Conda: "true"}
	if _, err := Install(h, "bazel", "7.7.1"); err == nil || !strings.Contains(err.Error(), "did not finish") {
		t.Errorf("got %v", err)
	}
}
