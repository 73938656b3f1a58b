// Package detect finds the architectures of this machine's GPUs and CPU, by
// running sycl/private/settings/probe.bzl as Bazel does for the value "native".
// The commands detect, flags and doctor of syclconfig use it.
package detect

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rulessycl/rules_sycl/toolchain/internal/bzl"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// A Machine is the computer to probe. The zero value is this one.
type Machine struct {
	// Root is the directory that holds proc and sys, if that is not /.
	Root string
}

// Native returns what "native" stands for in each setting, sorted. A setting
// whose hardware is absent has no entry.
func (m Machine) Native(ctx context.Context) settings.Values {
	command := func(argv []string) string { return run(ctx, argv) }
	return bzl.As[settings.Values](bzl.Call("settings/probe.bzl", "probe", bzl.Function(m.read), bzl.Function(command)))
}

// Timeout returns how long a command may take. One that hangs finds nothing.
func Timeout() time.Duration {
	return bzl.As[time.Duration](bzl.Global("settings/probe.bzl", "TIMEOUT_SECONDS")) * time.Second
}

func (m Machine) read(pattern string) string {
	paths, _ := filepath.Glob(m.Root + pattern)
	var text strings.Builder
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		fmt.Fprintf(&text, "%s\n", content)
	}
	return text.String()
}

func run(ctx context.Context, argv []string) string {
	ctx, cancel := context.WithTimeout(ctx, Timeout())
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.WaitDelay = time.Second
	out, _ := cmd.Output()
	return string(out)
}
