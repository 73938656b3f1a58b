package launcher

import (
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/debian"
)

// oclocBundle leaves out the OpenCL C front end, which is more than half of
// the size and is not loaded for SPIR-V input.
var oclocBundle = debian.Bundle{
	Name:     "ocloc",
	Packages: []string{"intel-ocloc", "libigc2"},
	Programs: map[string]string{"ocloc": "usr/bin/ocloc*"},
	Plugins:  []string{"libigc.so.?", "libiga64.so.?"},
}

// oclocRetry is how long a failed install is not tried again.
const oclocRetry = time.Hour

// provideOcloc returns a directory that holds bin/ocloc, or "" if the machine
// has its own or none can be had. Only builds for Intel GPUs need ocloc, but
// BUILD and rc files can ask for those, so the command line cannot tell.
func provideOcloc(c cache.Dir) string {
	if _, err := exec.LookPath("ocloc"); err == nil || os.Getenv("RULES_SYCL_OCLOC") != "" {
		return ""
	}
	failed := c.Path("ocloc.failed")
	if info, err := os.Stat(failed); err == nil && time.Since(info.ModTime()) < oclocRetry {
		return ""
	}
	dir, err := oclocBundle.Install(c)
	if err == nil {
		return dir
	}
	if !errors.Is(err, debian.ErrNoMirror) {
		cache.Progress("going on without ocloc, which only Intel GPU targets need (delete %s to try again now): %v", failed, err)
	}
	// Without this note the next command merely tries again.
	_ = os.WriteFile(failed, []byte(err.Error()+"\n"), 0o644)
	return ""
}
